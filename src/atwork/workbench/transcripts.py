"""Each participant's transcript, with what the seeds say of its coding."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from atwork.coding.material import BadRow, Material, Place, Utterance, flag, place_of, read_material
from atwork.coding.passes import stretch_of
from atwork.errors import AtworkError
from atwork.importing.codes.locate import quoted_span, trimmed
from atwork.importing.draft import Draft
from atwork.importing.table import Cells
from atwork.study.cache import digest
from atwork.study.labels import blind_lot
from atwork.study.settings import study_settings
from atwork.workbench.serving import Refused

TEXT_SEEDS = ("participants", "utterances", "subtasks", "codebook")
WORK_SEEDS = ("codes", "coverage", "settlements")

Span = tuple[int, int]


def blind_sample(participants: Iterable[str], share: float) -> list[str]:
    """Each id has a lot of its own, so newcomers hardly move the sample. Any start of it is
    a random sample too, so coders take it in this order."""
    drawn = sorted(participants, key=blind_lot)
    return drawn[: math.ceil(round(share * len(drawn), 6))]


@dataclass(frozen=True)
class Texts:
    material: Material
    # An import may renumber the turns under an open page, so it knows an utterance by a key.
    dialogues: dict[str, dict[str, Utterance]]
    sample: list[str]


def read_texts(folder: Path) -> Texts:
    material, dialogues = read_material(folder), defaultdict[str, dict[str, Utterance]](dict)
    seen = Counter[tuple[str, ...]]()
    for said in material.utterances:
        who, _, speaker = said.place
        seen[same := (who, said.conversation, speaker, said.text)] += 1
        dialogues[who][digest(*same, seen[same]).hex()] = said
    share = study_settings(folder, "blind_share")["blind_share"]
    return Texts(material, dict(dialogues), blind_sample(dialogues, share))


@dataclass
class Transcript:
    who: str
    utterances: dict[str, Utterance]
    is_sampled: bool
    codes: list[Cells]
    coverage: list[Cells]
    settlements: list[Cells]

    @cached_property
    def readings(self) -> dict[str, set[Place]]:
        """What each coder has read. With no coverage, that is each attempt that they coded."""
        tasks = {said.place: said.task for said in self.utterances.values()}
        coded = {(row.get("coder") or "", tasks.get(place_of(row))) for row in self.codes}
        read = {
            coder: {place for place, task in tasks.items() if (coder, task) in coded}
            for coder in {coder for coder, _ in coded} - {row["coder"] for row in self.coverage}
        }
        for stretch in map(stretch_of, self.coverage):
            read.setdefault(stretch.coder, set()).update(filter(stretch.covers, tasks))
        return read

    def closed_to(self, coder: str) -> set[Place]:
        """Once coders have seen each other's codes, their own stay as they gave them."""
        others = (read for name, read in self.readings.items() if name != coder)
        return set().union(*others) if self.settlements else set()

    def read_by(self, coder: str) -> set[Place]:
        return self.readings.get(coder, set())

    def is_left_by(self, coder: str) -> bool:
        """Whether they began it and have not finished."""
        read = self.read_by(coder)
        return bool(read) and len(read | self.closed_to(coder)) < len(self.utterances)

    def is_blind_for(self, coder: str) -> bool:
        """Work goes on as it began, even if the sample has moved since."""
        rows = [*self.codes, *self.coverage]
        if own := [row for row in rows if row.get("coder") == coder]:
            return all(flag(row, "blind") for row in own)
        return not self.settlements and (self.is_sampled or any(flag(row, "blind") for row in rows))

    def utterance(self, key: str) -> Utterance:
        if key not in self.utterances:
            raise Refused("An import has changed that utterance. Code it again as it is now.")
        return self.utterances[key]

    def codes_of(self, coder: str) -> dict[Place, list[Cells]]:
        found = defaultdict(list)
        for row in self.codes:
            if (row.get("coder") or "") == coder:
                found[place_of(row)].append(row)
        return found


def span_of(text: str, row: Cells) -> Span | None:
    """Where a code's words are; None if it is on the whole utterance."""
    if not (quote := row.get("quote")):
        return None
    if (start := row.get("quote_start") or "").isdecimal() and text.startswith(quote, int(start)):
        return trimmed(text, int(start), int(start) + len(quote))
    return quoted_span(text, row)


class Transcripts:
    """They share the draft's rows, so a change to one of those is a change to the seeds."""

    def __init__(self, texts: Texts, draft: Draft) -> None:
        self.texts, self._sample = texts, set(texts.sample)
        self._rows = [draft.table(seed).by("participant_id") for seed in WORK_SEEDS]

    def of(self, who: str) -> Transcript:
        if who not in self.texts.dialogues:
            raise Refused("That participant has no transcript, or has left the study.")
        rows = (by_person.get(who, []) for by_person in self._rows)
        transcript = Transcript(who, self.texts.dialogues[who], who in self._sample, *rows)
        try:
            _ = (
                transcript.readings,
                transcript.is_blind_for(""),
                [*map(place_of, transcript.settlements)],
            )
        except BadRow as error:
            raise AtworkError(
                f"A row of {who}'s coding is faulty. {error} `atwork check` gives the row."
            ) from None
        return transcript

    @cached_property
    def all(self) -> dict[str, Transcript]:
        """The blind sample comes first, while there is little to learn suggestions from."""
        return {
            who: self.of(who) for who in dict.fromkeys([*self.texts.sample, *self.texts.dialogues])
        }

    @cached_property
    def kinds(self) -> defaultdict[str, set[bool]]:
        """For each coder, True if they give subtasks, and False if they give inductive codes."""
        subtasks = {code.code for code in self.texts.material.codes if code.is_subtask}
        found = defaultdict(set)
        for transcript in self.all.values():
            for row in transcript.codes:
                found[row.get("coder") or ""].add(row["code"] in subtasks)
        return found

    def covered(self, coder: str) -> dict[str, int]:
        """The utterances of each transcript that someone has read for this coder's main kind."""
        kind = max(self.kinds[coder] or {c.is_subtask for c in self.texts.material.codes} or {True})
        return {
            who: len(
                set().union(
                    *(
                        read
                        for name, read in one.readings.items()
                        if kind in (self.kinds[name] or {kind})
                    )
                )
            )
            for who, one in self.all.items()
        }
