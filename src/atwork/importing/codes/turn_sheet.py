"""Read a sheet of codes that names each one's turn, as codes.csv does."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from atwork.errors import AtworkError
from atwork.importing import files, seed_files
from atwork.importing.codes import vocabulary
from atwork.importing.codes.cells import CodeCells, is_ticked
from atwork.importing.codes.codings import excerpt
from atwork.importing.codes.locate import quoted_span
from atwork.importing.codes.refi import Code
from atwork.importing.draft import Draft
from atwork.importing.names import Judges
from atwork.importing.table import Cells
from atwork.importing.tables import fields
from atwork.importing.tables.fields import Form, Reading
from atwork.importing.tables.grid import Record
from atwork.importing.transcripts import log_cells
from atwork.importing.transcripts.pasted import Labels
from atwork.importing.transcripts.places import place
from atwork.importing.wording import bullets, listing
from atwork.study.cells import fold

# Whose words each column of codes is about, where no column names the speaker.
SIDES = {
    "prompt_code": ["user"],
    "response_code": ["assistant"],
    "turn_code": ["user", "assistant"],
}
FORM = Form(
    {
        "participant_id": (*fields.PARTICIPANT, *fields.PERSON),
        "turn": fields.TURN,
        "speaker": fields.SPEAKER,
        "code": fields.CODE,
        "coder": fields.CODER,
        "quote": ("quotation|excerpt|segment",),
        "quote_start": (),
        "text": fields.TEXT,
        "conversation_id": fields.CONVERSATION,
        "prompt_code": ("(prompt|user) (codes?|subtasks?|tags?)",),
        "response_code": ("(response|reply|assistant) (codes?|subtasks?|tags?)",),
        "turn_code": ("turn codes",),
        "applies": ("present|applied",),
    },
    required=("participant_id", "turn"),
)


class Options(NamedTuple):
    participant: str | None
    coder: str | None
    mapping: Mapping[str, str]
    labels: Labels
    skip_unplaced: bool


def add(draft: Draft, path: Path, readings: list[Reading], options: Options) -> None:
    coders = Judges(draft.table("codes").by("coder"), options.mapping, draft.warn)
    said = {(row["participant_id"], place(row)): row for row in draft.table("utterances").rows}
    talkers = {who for who, _ in said}
    found, unplaced, named = list[tuple[Cells, Code]](), [], set()
    for reading in readings:
        for where, row, codes in _rows(draft, reading, options):
            named.add(row["coder"] or "")
            row["coder"] = coders.admit(options.coder or row["coder"] or "") or None
            text, conversation = row.pop("text"), row.pop("conversation_id")
            utterance = said.get((row["participant_id"], place(row, "codes")))
            fault = _fault(row, utterance, text, conversation)
            # A seed's turns are its own study's, so its transcripts may follow it.
            if fault and (row["participant_id"] in talkers or not reading.is_seed("codes")):
                unplaced.append(f"{where}: {fault}")
            else:
                found += [(row, code) for code in codes]
    if unplaced and not options.skip_unplaced:
        raise AtworkError(
            "these codes cannot be placed. Import the transcripts first and number the turns as "
            f"utterances.csv does, or give --skip-unplaced to import the rest:{bullets(unplaced)}"
        )
    if unplaced:
        draft.warn(f"{path}: left out:{bullets(unplaced, len(unplaced))}")
    if options.coder and len(named) > 1:
        draft.warn(
            f"{path}: the codings of {listing(sorted(named))} now all count as {options.coder}'s."
        )
    used = dict.fromkeys(code for _, code in found)
    ids = vocabulary.resolve(draft, list(used), used, options.mapping)
    rows = [row | {"code": ids[code]} for row, code in found]
    seed_files.merge(draft, "codes", rows)
    people = [row["participant_id"] or "" for row in rows]
    by = listing(row["coder"] or "no named coder" for row in rows)
    draft.note(
        f"{path}: {len(rows):,} codings of {listing(people) or 'nobody'}, by {by or 'nobody'}."
    )
    if silent := [who for who in people if who not in talkers]:
        draft.warn(f"The study has no transcript of {listing(silent)}. Import its utterances.csv.")


def _rows(
    draft: Draft, reading: Reading, options: Options
) -> Iterator[tuple[str, Cells, list[Code]]]:
    cells, sheet = CodeCells(draft, reading, options.mapping), reading.table.sheet
    sides: dict[int | None, list[str]] = {
        n: SIDES[field] for field, n in reading.columns.items() if field in SIDES
    }
    if not (sides or cells.ticked or cells.coders or "code" in reading.columns):
        raise AtworkError(
            f'{reading.table.place}: no column holds codes. Give --map "HEADER=code".'
        )
    if not sides and "speaker" not in reading.columns:
        raise AtworkError(
            f"{reading.table.place}: no column says whether a code is on the prompt or on the "
            'response. Give --map "HEADER=speaker" for one that does, or say what the codes are '
            'on: --map "HEADER=prompt_code", response_code, or turn_code for both.'
        )
    own, speakers = reading.own_columns("codes"), log_cells.Speakers(options.labels)
    columns = [*sides, *cells.coders] or [None]
    for record in reading.rows():
        with files.naming(where := sheet.place(record)):
            who = draft.roster.of_cell(reading.cell(record, "participant_id"), options.participant)
            applies = reading.columns.get("applies")
            if not who or (applies is not None and not is_ticked("applies", record.cell(applies))):
                continue
            for column in columns:
                if codes := cells.of(record, column):
                    named = {"coder": cells.coders[column]} if column in cells.coders else {}
                    whose = sides.get(column)
                    for speaker in whose or [speakers.of(reading.cell(record, "speaker"), who)]:
                        yield where, _row(reading, record, own, who, speaker) | named, codes


def _row(reading: Reading, record: Record, own: dict[str, int], who: str, speaker: str) -> Cells:
    row: Cells = {"participant_id": who, "speaker": speaker}
    row["turn"] = str(log_cells.turn(reading.cell(record, "turn")))
    for name in ("coder", "quote_start", "text", "conversation_id"):
        row[name] = reading.cell(record, name) or None
    has_quote = reading.cell(record, "quote")
    row["quote"] = record.verbatim(reading.columns["quote"]) if has_quote else None
    return row | {name: record.cell(n) or None for name, n in own.items()}


def _fault(row: Cells, utterance: Cells | None, text: str | None, conversation: str | None) -> str:
    """A sheet's turns may be numbered otherwise than the study's, so all else is checked."""
    spot = f"turn {row['turn']}, {row['speaker']}"
    if not utterance:
        return f"{row['participant_id']} has no {spot}"
    if conversation and fold(conversation) != fold(
        utterance.get("conversation_id") or conversation
    ):
        return f"{spot} is not in the conversation '{conversation}'"
    for quote in filter(None, (row["quote"], text)):
        if not quoted_span(utterance["text"] or "", {"quote": quote}):
            return f"{excerpt(quote)} is not in {spot}"
    return ""
