"""Find a sheet's quotations, as ATLAS.ti, MAXQDA, Dedoose or Taguette list them, in the study."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from atwork.errors import AtworkError
from atwork.importing import files
from atwork.importing.codes.cells import CodeCells
from atwork.importing.codes.codings import Coded, CodedFile, Coding, excerpt
from atwork.importing.codes.locate import Piece, Transcript
from atwork.importing.codes.project import Owners
from atwork.importing.codes.refi import Code
from atwork.importing.draft import Draft
from atwork.importing.names import Judges
from atwork.importing.tables import fields
from atwork.importing.tables.fields import Form, Reading
from atwork.importing.transcripts import pasted
from atwork.importing.transcripts.places import whole
from atwork.importing.wording import listing

FORM = Form(
    {
        "document": (
            "document name|media title",
            *fields.PARTICIPANT,
            "(file|source|transcript)( ?name)?",
            *fields.PERSON,
        ),
        "quote": (
            "quotation content|excerpt copy|(coded )?segments?",
            "quotation|excerpt|passage|highlight|coded( text)?",
            *fields.TEXT,
            "prompt|response",
        ),
        "code": fields.CODE,
        "coder": fields.CODER,
        "id": (),
        "reference": ("beginning|paragraph",),
        "range": ("excerpt range",),
    },
    required=("document", "quote"),
)
START = re.compile(r"[¶§\s]*(\d{1,9})(\s*[-–][¶§\s]*\d+)?")
MAX_SHEET_TITLE = 31
Candidates = list[list[Piece]]


class Quotation(NamedTuple):
    place: str
    document: str
    text: str
    codes: list[Code]
    coder: str
    start: int | None
    counts_paragraphs: bool  # and not characters


def read(
    draft: Draft,
    path: Path,
    readings: list[Reading],
    owners: Owners,
    labels: pasted.Labels,
    mapping: Mapping[str, str],
) -> CodedFile:
    coders = Judges(draft.table("codes").by("coder"), mapping, draft.warn)
    everything = [one for reading in readings for one in _quotations(draft, reading, mapping)]
    documents = defaultdict(list)
    for one in everything:
        documents[one.document].append(one._replace(coder=coders.admit(one.coder)))
    result = CodedFile(list(dict.fromkeys(code for one in everything for code in one.codes)))
    if bare := [quotation for quotation in everything if not quotation.codes]:
        draft.note(f"{path}: quotations with no code: {len(bare):,}, the first in {bare[0].place}.")
    repeated: list[str] = []
    held, whose = draft.table("utterances").by("participant_id"), owners(list(documents))
    for document, name in whose.items():
        who = draft.roster.find(name) or name
        if not held[who]:
            result.unplaced.append(
                f"document '{document}': {who} has no transcript; `atwork import transcripts` "
                f'first, or give --map "{document}=ID"'
            )
            continue
        if who not in result.participants:
            result.participants[who] = Coded(Transcript(held[who]))
        result.unplaced += _place(result.participants[who], documents[document], labels, repeated)
    if repeated:
        draft.warn(
            f"{path}: these quotations repeat within their utterance, and were put on the first "
            f"occurrence: {listing(repeated, '; ')}."
        )
    return result


def _quotations(draft: Draft, reading: Reading, mapping: Mapping[str, str]) -> Iterator[Quotation]:
    cells, sheet = CodeCells(draft, reading, mapping), reading.table.sheet
    has_codes = "code" in reading.columns or cells.ticked
    if not has_codes and not (cells.is_atlas and 0 < len(sheet.title) < MAX_SHEET_TITLE):
        raise AtworkError(
            f"{reading.table.place}: no column holds the codes, and no sheet name is short enough "
            'to be a code\'s whole name. Export the Codes column, or give --map "HEADER=code".'
        )
    for record in reading.rows(reading.columns["quote"]):
        cell = {name: reading.cell(record, name) for name in FORM.usual}
        with files.naming(sheet.place(record)):
            codes = cells.of(record) if has_codes else [Code((sheet.title,))]
            if not cell["document"] and codes and cell["quote"]:
                raise AtworkError(f"{reading.header('document')} is blank. Fill it in.")
        paragraph, offset = (START.fullmatch(cell[name]) for name in ("reference", "range"))
        if cell["document"]:
            yield Quotation(
                sheet.place(record) + (f" ({cell['id']})" if cell["id"] else ""),
                cell["document"],
                cell["quote"],
                codes,
                # ATLAS.ti names who made the quotation, and others may have coded it.
                ""
                if cells.is_atlas and reading.is_headed("coder", "created by")
                else cell["coder"],
                int(start[1]) if (start := paragraph or offset) else None,
                bool(paragraph),
            )


def _place(
    coded: Coded, quotations: list[Quotation], labels: pasted.Labels, repeated: list[str]
) -> Iterator[str]:
    """Add a document's codings, and say which cannot be placed."""
    transcript = coded.transcript
    found = [pasted.locate(quotation.text, labels, transcript.find) for quotation in quotations]
    # Quotations that occur once show what the paragraph numbers mean.
    anchors = sorted(
        (quotation.start, candidates[0][0])
        for quotation, candidates in zip(quotations, found, strict=True)
        if quotation.start and len(candidates) == 1
    )
    lines_agree = all(_line(transcript, piece) == paragraph for paragraph, piece in anchors)
    if any(later < earlier for (_, earlier), (_, later) in pairwise(anchors)):
        anchors = []
    for quotation, candidates in zip(quotations, found, strict=True):
        if not quotation.codes:
            continue
        if len(candidates) > 1 and (paragraph := quotation.start):
            on_line = [one for one in candidates if _line(transcript, one[0]) == paragraph]
            by_line = quotation.counts_paragraphs and lines_agree and on_line
            candidates = by_line or _in_order(candidates, paragraph, anchors)
        # Repeats within one utterance are the same words in the same turn.
        if len({one[0].utterance for one in candidates}) == 1:
            if len(candidates) > 1:
                repeated.append(quotation.place)
            coded.codings += [
                Coding(code, quotation.coder, piece)
                for code in quotation.codes
                for piece in candidates[0]
            ]
            continue
        turns = sorted({transcript.places[one[0].utterance] for one in candidates})
        where = "; ".join(f"turn {turn}, {speaker}" for turn, speaker in turns[:5])
        reason = f"is ambiguous ({where})" if turns else "is not in the participant's transcript"
        yield f"{quotation.place}: {excerpt(quotation.text)} {reason}"
    for coder in {quotation.coder for quotation in quotations}:
        coded.turns[coder].update(turn for turn, _ in transcript.places)


def _line(transcript: Transcript, piece: Piece) -> int | None:
    if not (first := transcript.rows[piece.utterance].get("first_line")):
        return None
    return whole(first, "utterances") + transcript.texts[piece.utterance].count(
        "\n", 0, piece.start
    )


def _in_order(
    candidates: Candidates, paragraph: int, anchors: list[tuple[int, Piece]]
) -> Candidates:
    """Keep the candidates that lie between the quotations of earlier and later paragraphs."""
    low = bisect_left(anchors, paragraph, key=lambda anchor: anchor[0])
    high = bisect_right(anchors, paragraph, key=lambda anchor: anchor[0])
    return [
        one
        for one in candidates
        if (low == 0 or anchors[low - 1][1] < one[0])
        and (high == len(anchors) or one[0] < anchors[high][1])
    ] or candidates
