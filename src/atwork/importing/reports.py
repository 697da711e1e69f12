"""Import the documents that participants handed in."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from statistics import median

from atwork.errors import AtworkError
from atwork.importing import documents, encoded, facts, files
from atwork.importing.draft import Draft, Task
from atwork.importing.names import folded
from atwork.importing.table import Cells
from atwork.importing.tables import fields, formats, reader
from atwork.importing.tables.fields import Form
from atwork.importing.wording import listing
from atwork.study.cells import is_not_applicable

FORM = Form(
    {
        "participant_id": (*fields.PARTICIPANT, *fields.PERSON, "author|user|id"),
        "text": (*fields.REPORT, "content|body", "answer|response|draft|output|solution"),
        "document": ("(document|file) ?name|file",),
        **fields.ATTEMPT,
    },
    required=("participant_id", "text"),
)
# What no one person's spreadsheet would have.
EVERYONES = Form(
    {"participant_id": (*fields.PARTICIPANT, fields.PERSON[0]), "text": fields.REPORT},
    required=FORM.required,
)
ID = re.compile(r"\S*\d\S*")
# What a form stores when a file was uploaded.
LINK = re.compile(r"https?://\S+|[^\n]{1,100}\.(docx?|pdf|odt|pptx|xlsx|pages)", re.IGNORECASE)
WRITING = re.compile("|".join(fields.REPORT))
LONG_TEXT = 300  # characters
NO_TABLE = (
    "a table of reports needs a column for the participant and one for the text. Give --map "
    '"HEADER=participant_id" and --map "HEADER=text". If the whole file is a report, give '
    "--participant ID."
)


def run(
    draft: Draft,
    paths: Sequence[Path],
    participant: str | None = None,
    task: str | None = None,
    mapping: Mapping[str, str] | None = None,
) -> None:
    arrived: dict[tuple[str, str], list[Cells]] = defaultdict(list)
    meanings, described, empty = folded(mapping), facts.Facts(draft), list[str]()
    for given in files.expand(paths, documents.SUFFIXES, draft.warn):
        with files.naming(path := given.path):
            if _is_table(draft, given, participant, meanings):
                rows = list(_rows(draft, path, participant, task, meanings, described))
            else:
                rows = _document(draft, given, participant, draft.task(task))
        empty += [] if rows else [str(path)]
        for row in rows:
            theirs = arrived[row["participant_id"] or "", draft.task(row.get("task")).key]
            if row["document"] == path.name and any(path.name == r["document"] for r in theirs):
                row["document"] = f"{path.parent.name}/{path.name}"
            theirs.append(row)
    if empty:
        message = (
            f"No text in {listing(empty)}: the file is empty, or a scan that needs OCR. "
            "It counts as missing, not as zero reuse."
        )
        if not arrived:
            raise AtworkError(message)
        draft.warn(message)
    described.finish()
    held = draft.table("reports").by("participant_id")
    for (who, name), rows in arrived.items():
        _merge(draft, who, Task(name), held[who], rows)


def _document(draft: Draft, given: files.Input, participant: str | None, task: Task) -> list[Cells]:
    path, owner = given
    if not (text := files.storable(documents.read(path, draft.warn))):
        return []
    who = draft.roster.admit(participant or draft.roster.of_file(owner), bool(participant))
    draft.note(f"{path}: {len(text.split()):,} words for {who}.")
    return [{"participant_id": who, "text": text, "document": path.name, **task.cells}]


def _is_table(
    draft: Draft, given: files.Input, participant: str | None, mapping: Mapping[str, str]
) -> bool:
    """A spreadsheet may be one person's report, or hold everyone's."""
    path, suffix = given.path, given.path.suffix.lower()
    if mapping or suffix not in formats.SPREADSHEETS:
        return suffix in formats.SUFFIXES
    is_someones = participant or given.owner != path.stem or draft.roster.find(path.stem)
    people = FORM._replace(required=("participant_id",))
    for table in reader.read(path, fields.scorer([EVERYONES, people], {}), lambda _: None):
        if EVERYONES.fits(table.headings, {}) or (not is_someones and _is_of_several(table)):
            return True
    return False


def _is_of_several(table: reader.Table) -> bool:
    """Whether its rows have participants' ids, or each a long text."""
    found, records = FORM.columns(table.headings, {}), list(table.body)
    # A column "ID" may number anything.
    people = [
        n
        for n in found.get("participant_id", ())
        if "text" in found or fields.words(table.headings[n].text) != "id"
    ]
    ids = {record.cell(n) for record in records for n in people}
    headers = [fields.words(one.text) for one in table.headings]
    lengths = [max(map(len, record.cells)) for record in records]
    return (
        table.is_qualtrics
        or (len(records) > 1 and any(map(WRITING.fullmatch, headers)))
        or sum(bool(ID.fullmatch(one)) for one in ids) > max(1, len(ids) // 2)
        or (len(lengths) > 1 and median(lengths) > LONG_TEXT)
    )


def _rows(
    draft: Draft,
    path: Path,
    participant: str | None,
    task: str | None,
    mapping: Mapping[str, str],
    described: facts.Facts,
) -> Iterator[Cells]:
    blank = []
    for reading in fields.read(path, [FORM], mapping, draft.warn, NO_TABLE):
        about, own = facts.columns(reading), reading.own_columns("reports")
        is_seed, rows = reading.is_seed("reports"), list[Cells]()
        for record in reading.rows():
            with files.naming(place := reading.table.sheet.place(record)):
                cell = reading.cell(record, "participant_id")
                if not (who := draft.roster.of_cell(cell, participant)):
                    continue
                named = draft.task_of_row(reading.cell(record, "task"), task)
                described.mention(place, who, named, facts.values(record, about))
                text = reading.text(record, reading.columns["text"], is_seed)
                if LINK.fullmatch(text.strip()) and not is_seed:
                    raise AtworkError(
                        f"'{text[:60]}' names a file, and is not its text. Blank the cell, and "
                        "import the file by itself."
                    )
            if not text or (is_not_applicable(text[:30]) and not is_seed):
                blank.append(who)
                continue
            document = reading.cell(record, "document") or None
            rows.append({"participant_id": who, "text": text, "document": document, **named.cells})
            rows[-1] |= {name: record.cell(n) or None for name, n in own.items()}
        if not is_seed:
            encoded.decode(rows, reading.table.warn)
        draft.note(f"{path}: {len(rows):,} reports, from the column '{reading.header('text')}'.")
        yield from rows
    if blank:
        draft.warn(f"{path}: the reports of {listing(blank)} are blank, and count as missing.")


def _merge(draft: Draft, who: str, task: Task, theirs: list[Cells], arrived: list[Cells]) -> None:
    held = task.among(theirs)
    kept = [] if draft.replace else [row for row in held if row["text"]]
    new: list[Cells] = []
    for row in arrived:
        words = (row["text"] or "").split()
        if any((other["text"] or "").split() == words for other in kept + new):
            continue
        if any(other.get("document") in (row["document"], None) for other in kept):
            raise AtworkError(
                f"{row['document'] or 'The text'} differs from the report that the study has for "
                f"{who}. Give --replace, with all of this task's documents, to take its place, or "
                "--task NAME if it is of another task."
            )
        new.append(row)
    draft.table("reports").swap(held if draft.replace else [], new, ["document"])
    if new and len(kept + new) > 1:
        names = listing(row.get("document") or "a row of a table" for row in kept + new)
        draft.warn(f"{who} has several documents, and all count as the report: {names}.")
