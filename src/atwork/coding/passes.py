"""What people have decided so far, by the rules of `int_readings` and `int_codes`."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from atwork.coding.material import (
    SPEAKERS,
    BadRow,
    Cells,
    Material,
    Place,
    Utterance,
    flag,
    place_of,
    rows_of,
    whole_number,
)
from atwork.coding.sentences import Span
from atwork.errors import AtworkError

UNNAMED = "(unnamed)"


class Coding(NamedTuple):
    """Numbers count through the material's utterances and codes, and the utterance's sentences."""

    coder: str
    code: int
    utterance: int | None  # none for an excluded person, whose codes only show the coder's passes
    sentences: Sequence[int] = ()
    is_blind: bool = False


class Stretch(NamedTuple):
    coder: str
    participant_id: str
    first_turn: int | None = None
    last_turn: int | None = None
    speaker: str | None = None
    is_blind: bool = False

    def covers(self, place: Place) -> bool:
        _, turn, speaker = place
        first, last = (turn if end is None else end for end in (self.first_turn, self.last_turn))
        return first <= turn <= last and self.speaker in (None, speaker)


# Whether the code applies, by the numbers of an utterance and a code.
Settlements = dict[tuple[int, int], bool]


class Pass(NamedTuple):
    """The coding for one kind of code. The tables have a column for each of `codes`."""

    codes: NDArray[np.intp]
    is_open: NDArray[np.bool_]  # nobody has read the utterance
    is_example: NDArray[np.bool_]  # someone who counts has, so a code that it lacks is a no
    by_utterance: NDArray[np.bool_]
    by_sentence: NDArray[np.bool_]
    is_blind: NDArray[np.bool_]  # someone who counts read the utterance blind
    readers: list[set[str]]  # of each utterance, whether they count or not


def read_passes(folder: Path, material: Material, coder_rule: str) -> list[Pass]:
    decided = read_codings(folder, material), read_coverage(folder, material)
    return list(passes(material, *decided, coder_rule, read_settlements(folder, material)))


def read_codings(folder: Path, material: Material) -> list[Coding]:
    numbers = {code.code: number for number, code in enumerate(material.codes)}

    def coding(row: Cells) -> Coding:
        place, coder = place_of(row), row.get("coder") or UNNAMED
        if (code := numbers.get(row["code"] or "")) is None:
            raise BadRow("Its code is neither a subtask nor in the codebook.")
        if place.participant_id in material.excluded:
            return Coding(coder, code, None)
        if (number := material.index.get(place)) is None:
            raise BadRow("No utterance has its participant, turn and speaker.")
        start = whole_number(row, "quote_start") or 0
        quoted = quoted_sentences(material.utterances[number], row.get("quote") or "", start)
        return Coding(coder, code, number, quoted, bool(flag(row, "blind")))

    return list(rows_of(folder, "codes", coding))


def read_coverage(folder: Path, material: Material) -> list[Stretch]:
    def stretch(row: Cells) -> Stretch:
        if not row["coder"] or row["participant_id"] not in material.participants:
            raise BadRow("It needs a coder, and someone in participants.csv.")
        return stretch_of(row)

    return list(rows_of(folder, "coverage", stretch))


def stretch_of(row: Cells) -> Stretch:
    if (speaker := (row.get("speaker") or "").lower() or None) not in (None, *SPEAKERS):
        raise BadRow("Its speaker must be user, assistant or blank.")
    first, last = (whole_number(row, column) for column in ("first_turn", "last_turn"))
    coder, who = row["coder"] or "", row["participant_id"] or ""
    return Stretch(coder, who, first, last, speaker, bool(flag(row, "blind")))


def read_settlements(folder: Path, material: Material) -> Settlements:
    numbers = {code.code: number for number, code in enumerate(material.codes)}
    rows = rows_of(
        folder, "settlements", lambda row: (place_of(row), row["code"], flag(row, "applies"))
    )
    return {
        (material.index[place], numbers[code]): applies
        for place, code, applies in rows
        if applies is not None and place in material.index and code in numbers
    }


def quoted_sentences(utterance: Utterance, quote: str, start: int) -> Sequence[int]:
    """Those that a quote touches, less any at its ends that it only clips."""
    if not (sought := _visible(quote)):
        return range(len(utterance.spans))
    whole, ends = _visible_sentences(utterance.text, tuple(utterance.spans))
    at = len(_visible(utterance.text[:start]))
    if not whole.startswith(sought, at) and (at := whole.find(sought)) < 0:
        raise BadRow("Its quote is not in the utterance.")
    stop = at + len(sought)
    shares = {
        number: (min(end, stop) - max(begin, at)) / min(end - begin, len(sought))
        for number, (begin, end) in enumerate(pairwise(ends))
        if begin < stop and end > at
    }
    least = min(0.5, max(shares.values()))
    return [number for number, share in shares.items() if share >= least]


@lru_cache(maxsize=1)  # an utterance's codes mostly follow one another
def _visible_sentences(text: str, spans: tuple[Span, ...]) -> tuple[str, list[int]]:
    pieces = [_visible(text[start:end]) for start, end in spans]
    return "".join(pieces), list(accumulate(map(len, pieces), initial=0))


def _visible(text: str) -> str:
    return "".join(text.split())


def passes(
    material: Material,
    codings: Sequence[Coding],
    coverage: Sequence[Stretch],
    coder_rule: str,
    settlements: Settlements | None = None,
) -> Iterator[Pass]:
    """One for the subtasks and one for the inductive codes, where the study has any."""
    coders = {given.coder for given in codings}
    if coders and coder_rule not in ("any", "majority", *coders):
        raise AtworkError(f"coder_rule is '{coder_rule}', but no coder in codes.csv has that name.")
    settled = (settlements or {}) if coder_rule in ("any", "majority") else {}
    sighted = _sighted(material, codings, coverage)
    for is_subtask in (True, False):
        codes = [n for n, code in enumerate(material.codes) if code.is_subtask == is_subtask]
        if not codes:
            continue
        given = [found for found in codings if material.codes[found.code].is_subtask == is_subtask]
        # A coder makes the passes that they have a code of; one with no code at all makes both.
        makers = {found.coder for found in given} | ({row.coder for row in coverage} - coders)
        readers = _readers(material, given if is_subtask else codings, coverage, is_subtask)
        readers = [names & makers for names in readers]
        yield _count(material, codes, given, readers, coder_rule, settled, sighted)


def _sighted(
    material: Material, codings: Sequence[Coding], coverage: Sequence[Stretch]
) -> dict[str, set[str]]:
    """For each participant, the coders whose work on them was not all blind."""
    found = defaultdict(set)
    for coding in codings:
        if coding.utterance is not None and not coding.is_blind:
            found[material.utterances[coding.utterance].place.participant_id].add(coding.coder)
    for stretch in coverage:
        if not stretch.is_blind:
            found[stretch.participant_id].add(stretch.coder)
    return found


def _readers(
    material: Material, codings: Sequence[Coding], coverage: Sequence[Stretch], by_task: bool
) -> list[set[str]]:
    """Without a row in coverage, a coder has read all of an attempt or a person that they coded."""

    def whole(utterance: Utterance) -> tuple[str, str | None]:
        return utterance.place.participant_id, utterance.task if by_task else None

    implied, declared = defaultdict(set), defaultdict(list)
    for coding in codings:
        if coding.utterance is not None:
            implied[whole(material.utterances[coding.utterance])].add(coding.coder)
    for stretch in coverage:
        declared[stretch.participant_id].append(stretch)
    return [
        (implied[whole(utterance)] - {stretch.coder for stretch in stretches})
        | {stretch.coder for stretch in stretches if stretch.covers(utterance.place)}
        for utterance in material.utterances
        for stretches in [declared[utterance.place.participant_id]]
    ]


def _count(
    material: Material,
    codes: list[int],
    codings: Sequence[Coding],
    readers: list[set[str]],
    coder_rule: str,
    settled: Settlements,
    sighted: dict[str, set[str]],
) -> Pass:
    givers: defaultdict[tuple[int, int], list[Coding]] = defaultdict(list)
    for coding in codings:
        if coding.utterance is not None:
            if coding.coder not in readers[coding.utterance]:
                raise AtworkError(
                    f"{coding.coder} gave a code outside their rows of coverage.csv. "
                    "`atwork check` says where."
                )
            givers[coding.utterance, codes.index(coding.code)].append(coding)
    is_open, everyone = np.array([not names for names in readers]), readers
    if coder_rule not in ("any", "majority"):
        readers = [names & {coder_rule} for names in readers]
    by_utterance = np.zeros((len(readers), len(codes)), bool)
    by_sentence = np.zeros((material.starts[-1], len(codes)), bool)
    for (number, column), given in givers.items():
        counted = [coding for coding in given if coding.coder in readers[number]]
        needed = len(readers[number]) / 2 if coder_rule == "majority" else 0
        if settled.get((number, codes[column]), len({one.coder for one in counted}) > needed):
            by_utterance[number, column] = True
            for coding in counted:
                by_sentence[material.starts[number] + np.array(coding.sentences), column] = True
    is_example = np.array([bool(names) for names in readers])
    is_blind = np.array(
        [
            bool(names - sighted[said.place.participant_id])
            for names, said in zip(readers, material.utterances, strict=True)
        ]
    )
    return Pass(np.array(codes), is_open, is_example, by_utterance, by_sentence, is_blind, everyone)
