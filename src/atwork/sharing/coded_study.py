"""A study's transcripts and codings, read from its seeds with no build and no change."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import networkx as nx

from atwork.errors import AtworkError
from atwork.importing.codes import entries, headings
from atwork.importing.codes.entries import Entry
from atwork.importing.codes.locate import Piece, Transcript, quoted_span
from atwork.importing.draft import Draft
from atwork.importing.table import Cells
from atwork.importing.transcripts.places import place
from atwork.study import folders, store
from atwork.study.cells import is_exclusion


class Coding(NamedTuple):
    code: str
    coder: str  # empty if nobody is named


class CodedDocument(NamedTuple):
    document: headings.Document
    selections: dict[tuple[int, int], set[Coding]]


@dataclass(frozen=True)
class CodedStudy:
    name: str
    entries: list[Entry]
    documents: list[CodedDocument]
    n_excluded: int

    @property
    def codings(self) -> list[Coding]:
        selections = (one for coded in self.documents for one in coded.selections.values())
        return [coding for selection in selections for coding in selection]


def read_study(folder: Path) -> CodedStudy:
    """A lock would be a file in the study, so this looks for a change afterwards instead."""
    folders.require_study(folder)
    before, draft = folders.input_fingerprint(folder), Draft(folder)
    people = draft.table("participants").rows
    utterances, codes = (draft.table(seed).by("participant_id") for seed in ("utterances", "codes"))
    vocabulary = entries.of_study(draft)
    if (folder / store.JOURNAL).is_dir() or folders.input_fingerprint(folder) != before:
        raise AtworkError("An import is at work, or was cut short. Run `atwork check`, then retry.")

    ids = _checked_ids(vocabulary)
    known = {row["participant_id"] for row in people}
    excluded = {row["participant_id"] for row in people if is_exclusion(row.get("excluded") or "")}
    documents = []
    for who in sorted({*utterances, *codes} - excluded):
        if who not in known:
            raise _fault(f"'{who}' has utterances or codes, but is not in participants.csv")
        documents.append(_coded(who, Transcript(utterances[who]), codes[who], ids))
    if not documents:
        raise AtworkError(f"{folder} has no transcripts to export. Import them first.")
    return CodedStudy(folder.resolve().name, vocabulary, documents, len(excluded))


def _checked_ids(vocabulary: list[Entry]) -> set[str]:
    ids = {entry.id for entry in vocabulary} - {""}
    if len(ids) < len(vocabulary):
        raise _fault("An id in subtasks.csv or codebook.csv is blank or repeated")
    parents = {entry.id: entry.parent_id for entry in vocabulary if entry.kind == "subtask"}
    is_cyclic = not nx.is_directed_acyclic_graph(nx.DiGraph(list(parents.items())))
    if is_cyclic or not {*parents.values()} <= {*parents, ""}:
        raise _fault("The parents in subtasks.csv do not form a tree")
    return ids


def _coded(
    who: str, transcript: Transcript, codes: list[Cells], ids: Collection[str]
) -> CodedDocument:
    positions = {spot: position for position, spot in enumerate(transcript.places)}
    speakers = {speaker for _, speaker in positions}
    if len(positions) < len(transcript.rows) or not speakers <= headings.ROLES.keys():
        raise _fault(f"An utterance of {who} is repeated, or has an unknown speaker")
    document, selections = headings.write(who, transcript), defaultdict(set)
    for row in codes:
        spot, coding = place(row, "codes"), Coding(row["code"] or "", row.get("coder") or "")
        where = f"The code '{coding.code}' on turn {spot[0]} of {who}"
        if coding.code not in ids:
            raise _fault(f"{where} is neither a subtask nor in the codebook")
        if spot not in positions:
            raise _fault(f"{where} has no utterance")
        if not (span := quoted_span(transcript.texts[positions[spot]], row)):
            raise _fault(f"{where} has a quote that is not in its utterance")
        if entries.legible(coding.coder) != coding.coder:
            raise AtworkError(f"{where} has a control character in its coder's name. Delete it.")
        piece = Piece(positions[spot], *(span if row.get("quote") else ()))
        selections[document.span(piece)].add(coding)
    return CodedDocument(document, selections)


def _fault(problem: str) -> AtworkError:
    return AtworkError(f"{problem}. `atwork check` gives the row.")
