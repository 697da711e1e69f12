"""What the coding page asks for. Nothing of another coder's is sent outside a comparison, and
no suggestion for a blind transcript."""

from pathlib import Path
from typing import Any

from flask import Blueprint, request

from atwork.coding.material import Utterance
from atwork.coding.passes import UNNAMED
from atwork.errors import AtworkError
from atwork.importing.draft import Draft, drafting
from atwork.study.cache import digest
from atwork.workbench import decisions, disagreements, outline
from atwork.workbench.learning import Learner
from atwork.workbench.rendering import as_markdown, as_plain
from atwork.workbench.serving import known_spelling, new_page
from atwork.workbench.transcripts import (
    TEXT_SEEDS,
    WORK_SEEDS,
    Transcript,
    Transcripts,
    read_texts,
    span_of,
)
from atwork.workbench.watching import Watched

SIGHTINGS = ".atwork-seen"
KINDS = {True: "subtasks", False: "inductive codes"}

Json = dict[str, Any]


class CodingPage:
    def __init__(self, folder: Path, coder: str) -> None:
        self.folder, seeds = folder, (*TEXT_SEEDS, *WORK_SEEDS)
        self.texts = Watched(folder, TEXT_SEEDS, lambda: read_texts(folder))
        self.transcripts = Watched(folder, seeds, lambda: Transcripts(self.texts(), Draft(folder)))
        self.vocabulary = Watched(folder, ("subtasks", "codebook"), self._vocabulary)
        self.disputed = Watched(
            folder, seeds, lambda: disagreements.find(folder, self.texts().material)
        )
        self.learner = Learner(folder, self.transcripts)
        if not (everyone := self.transcripts().all.values()):
            raise AtworkError("The study has no transcripts. Run `atwork import transcripts`.")
        self.coders = sorted({name for one in everyone for name in one.readings if name})
        self.coder = known_spelling(coder, self.coders)
        if self.coder in ("any", "majority"):
            raise AtworkError(f"'{self.coder}' is a value of coder_rule. Give another name.")

    def blueprint(self) -> Blueprint:
        page = new_page("code", self.folder, decisions.Decision, self.decide)
        for view in (self.overview, self.text, self.work, self.disputes):
            page.add_url_rule(f"/{view.__name__}", view_func=view)
        page.add_url_rule("/comparison", view_func=self.comparison, methods=["POST"])
        return page

    def decide(self, draft: Draft, decision: decisions.Decision) -> None:
        if isinstance(decision, decisions.Defining):
            return decisions.define(draft, decision)
        transcript = Transcripts(self.texts(), draft).of(decision.who)
        if isinstance(decision, decisions.Settling):
            return decisions.settle(transcript, self.coder, decision)
        return decisions.mark(draft, transcript, self.coder, decision)

    def _vocabulary(self) -> list[Json]:
        draft = Draft(self.folder)
        nodes = (*outline.subtasks(draft), *outline.inductive_codes(draft))
        return [node._asdict() for node in nodes]

    def overview(self) -> Json:
        everyone = self.transcripts()
        covered = everyone.covered(self.coder)
        rows = [self._progress(one, covered[who]) for who, one in everyone.all.items()]
        return {"study": self.folder.resolve().name, "coder": self.coder, "transcripts": rows}

    def _is_blind(self, transcript: Transcript) -> bool:
        return transcript.is_blind_for(self.coder) and not self._sighting(transcript).exists()

    def _sighting(self, transcript: Transcript) -> Path:
        """An empty file, made when suggestions are shown, since the sample may grow later."""
        return self.folder / SIGHTINGS / digest(self.coder, transcript.who).hex()

    def _progress(self, transcript: Transcript, n_covered: int) -> Json:
        own, is_blind = transcript.read_by(self.coder), self._is_blind(transcript)
        others = transcript.readings.keys() - {self.coder}
        # Every coder does the blind ones, which gives their agreement. They share the rest.
        is_wanted = is_blind or not (n_covered or transcript.settlements)
        return {
            "who": transcript.who,
            "size": len(transcript.utterances),
            "read": len(own),
            "blind": is_blind,
            "others": sorted(name or UNNAMED for name in others),
            "due": transcript.is_left_by(self.coder) if own else is_wanted,
        }

    def text(self) -> Json:
        transcript = self.transcripts().of(request.args["who"])
        draw = as_plain if "plain" in request.args else as_markdown
        return {
            "utterances": [
                said.place._asdict()
                | {
                    "key": key,
                    "task": said.task,
                    "conversation": said.conversation,
                    "attached": said.attached_from,
                    "sentences": said.spans,
                    "html": (draw if said.place.speaker == "assistant" else as_plain)(said.text),
                }
                for key, said in transcript.utterances.items()
            ]
        }

    def work(self) -> Json:
        everyone = self.transcripts()
        transcript = everyone.of(request.args["who"])
        is_blind, read = self._is_blind(transcript), transcript.read_by(self.coder)
        codes, closed = transcript.codes_of(self.coder), transcript.closed_to(self.coder)
        if not is_blind and not (sighting := self._sighting(transcript)).exists():
            sighting.parent.mkdir(exist_ok=True)
            sighting.touch()
        covered = everyone.covered(self.coder)
        finished = sum(covered[who] == len(one.utterances) for who, one in everyone.all.items())
        return {
            "blind": is_blind,
            "notice": None if is_blind else self.learner.notice,
            "vocabulary": self.vocabulary(),
            "finished": [finished, len(everyone.all)],
            "kinds": [KINDS[kind] for kind in everyone.kinds[self.coder]],
            "begun": sum(self.coder in one.readings for one in everyone.all.values()),
            "marks": [
                {
                    "key": key,
                    "read": said.place in read,
                    "compared": said.place in closed,
                    "codes": [
                        {"code": row["code"], "span": span_of(said.text, row)}
                        for row in codes[said.place]
                    ],
                    "suggestions": [] if is_blind else self._suggestions(said),
                }
                for key, said in transcript.utterances.items()
            ],
        }

    def _suggestions(self, said: Utterance) -> list[Json]:
        return [
            {
                "code": code,
                "probability": round(probability, 2),
                "chosen": chosen,
                "span": [start, start + len(quote)]
                if quote and quote != said.text.strip()
                else None,
            }
            for _, code, probability, chosen, quote, start in self.learner.suggestions(said)
        ]

    def disputes(self) -> Json:
        """Even their number would guide a coder, so it is not given before the comparison."""
        everyone, rows = self.transcripts(), list[Json]()
        coders = {name for one in everyone.all.values() for name in one.readings if name}
        for who, transcript in everyone.all.items():
            if transcript.settlements and (cells := self.disputed().get(who)):
                known = disagreements.verdicts(transcript)
                n_open = sum(known.get(cell) is None for cell in cells)
                rows.append({"who": who, "size": len(cells), "open": n_open})
            elif len(transcript.readings) > 1:
                absent = sorted(
                    filter(transcript.is_blind_for, coders - transcript.readings.keys())
                )
                waiting = disagreements.unfinished(transcript)
                rows.append({"who": who, "waiting": waiting, "absent": absent})
        return {"transcripts": rows}

    def comparison(self) -> Json:
        who = request.args["who"]
        with drafting(self.folder) as draft:
            disputed = self.disputed().get(who, {})
            disagreements.open_up(draft, Transcripts(self.texts(), draft).of(who), disputed)
            draft.save()
        disputes = disagreements.side_by_side(self.transcripts().of(who), disputed)
        return {"disputes": disputes, "vocabulary": self.vocabulary()}
