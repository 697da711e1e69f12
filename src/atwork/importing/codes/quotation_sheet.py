"""Put the rows of ATLAS.ti's quotation sheet, which has no offsets, on the study's utterances."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from atwork.errors import AtworkError
from atwork.importing import sheets
from atwork.importing.codes.codings import Coded, CodedFile, Coding, excerpt
from atwork.importing.codes.locate import Piece, Transcript
from atwork.importing.codes.project import Owners
from atwork.importing.codes.refi import Code
from atwork.importing.draft import Draft, listing
from atwork.importing.transcripts import pasted
from atwork.importing.transcripts.places import whole
from atwork.study.cells import fold

HEADERS = ("id", "document", "quotation content", "codes", "reference")
MAX_SHEET_TITLE = 31
Candidates = list[list[Piece]]


class Quotation(NamedTuple):
    place: str
    document: str
    text: str
    codes: list[str]
    paragraph: int | None


def read(draft: Draft, path: Path, owners: Owners, labels: pasted.Labels) -> CodedFile:
    documents = defaultdict(list)
    for quotation in _quotations(draft, path):
        documents[quotation.document].append(quotation)
    everything = [quotation for rows in documents.values() for quotation in rows]
    names = dict.fromkeys(name for quotation in everything for name in quotation.codes)
    result = CodedFile([Code((name,)) for name in names])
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


def _score(cells: list[str]) -> int:
    return len(set(HEADERS).intersection(fold(cell.replace("_", " ")) for cell in cells))


def _quotations(draft: Draft, path: Path) -> Iterator[Quotation]:
    usable = False
    for sheet in sheets.read(path, _score, draft.warn):
        top = sheet.header(_score)
        header = (
            [] if top is None else [fold(c.replace("_", " ")) for c in sheet.records[top].cells]
        )
        if top is None or not {"document", "quotation content"} <= set(header):
            continue
        usable = True
        sheet.check_titles(top)
        columns = {name: header.index(name) for name in HEADERS if name in header}
        if "codes" not in columns and not 0 < len(sheet.title) < MAX_SHEET_TITLE:
            raise AtworkError(
                f"{sheet.place(sheet.records[top])}: there is no Codes column, and no sheet name "
                "short enough to be a code's whole name. Export it with the Codes column."
            )
        for record in sheet.records[top + 1 :]:
            cell = {name: record.cell(columns.get(name)) for name in HEADERS}
            if _score(record.cells) == len(columns):
                continue  # the header again
            codes = cell["codes"].splitlines() if "codes" in columns else [sheet.title]
            codes = [" ".join(code.split()) for code in codes if code.strip()]
            if not cell["document"]:
                if codes and cell["quotation content"]:
                    raise AtworkError(f"{sheet.place(record)}: Document is blank. Fill it in.")
                continue
            lines = re.fullmatch(r"[¶§\s]*(\d{1,9})(\s*[-–][¶§\s]*\d+)?", cell["reference"])
            yield Quotation(
                sheet.place(record) + (f" ({cell['id']})" if cell["id"] else ""),
                cell["document"],
                cell["quotation content"],
                codes,
                int(lines[1]) if lines else None,
            )
    if not usable:
        raise AtworkError(
            "no sheet has the columns Document and Quotation Content. Export the quotations "
            "from ATLAS.ti with those headers, or export the project as a .qdpx."
        )


def _place(
    coded: Coded, quotations: list[Quotation], labels: pasted.Labels, repeated: list[str]
) -> Iterator[str]:
    """Add a document's codings, and say which cannot be placed."""
    transcript = coded.transcript
    found = [pasted.locate(quotation.text, labels, transcript.find) for quotation in quotations]
    # Quotations that occur once show what the paragraph numbers mean.
    anchors = sorted(
        (quotation.paragraph, candidates[0][0])
        for quotation, candidates in zip(quotations, found, strict=True)
        if quotation.paragraph and len(candidates) == 1
    )
    lines_agree = all(_line(transcript, piece) == paragraph for paragraph, piece in anchors)
    if any(later < earlier for (_, earlier), (_, later) in pairwise(anchors)):
        anchors = []
    for quotation, candidates in zip(quotations, found, strict=True):
        if not quotation.codes:
            continue
        if len(candidates) > 1 and (paragraph := quotation.paragraph):
            on_line = [one for one in candidates if _line(transcript, one[0]) == paragraph]
            candidates = (lines_agree and on_line) or _in_order(candidates, paragraph, anchors)
        # Repeats within one utterance are the same words in the same turn.
        if len({one[0].utterance for one in candidates}) == 1:
            if len(candidates) > 1:
                repeated.append(quotation.place)
            coded.codings += [
                Coding(Code((name,)), "", piece)
                for name in quotation.codes
                for piece in candidates[0]
            ]
            continue
        turns = sorted({transcript.places[one[0].utterance] for one in candidates})
        where = "; ".join(f"turn {turn}, {speaker}" for turn, speaker in turns[:5])
        reason = f"is ambiguous ({where})" if turns else "is not in the participant's transcript"
        yield f"{quotation.place}: {excerpt(quotation.text)} {reason}"
    coded.turns[""].update(turn for turn, _ in transcript.places)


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
