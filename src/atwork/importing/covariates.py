"""Import a sheet with a row for each participant, or for each attempt, and any other columns."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from atwork.errors import AtworkError
from atwork.importing import files
from atwork.importing.draft import Draft
from atwork.importing.facts import Facts, values
from atwork.importing.names import folded
from atwork.importing.tables import fields, formats
from atwork.importing.tables.fields import Form, Reading
from atwork.importing.tables.grid import Heading, NumberCell, Record, held
from atwork.importing.wording import listing
from atwork.study import seeds

FORM = Form(
    {
        "participant_id": (*fields.PARTICIPANT, "student|subject", "id|record id", *fields.PERSON),
        "task": fields.ATTEMPT["task"],
    },
    required=("participant_id",),
)
NO_PARTICIPANT = 'no column names the participant. Give --map "HEADER=participant_id".'
QUESTION_TAG = re.compile(r"Q(ID)?\d[\d._]*(_?TEXT)?|")
NUMBERED_ID = re.compile(r"(p|participant)[ _-]?\d+", re.IGNORECASE)
MAX_NAME_WORDS = 3
WRITING = re.compile("|".join((*fields.REPORT, *fields.TRANSCRIPT, fields.NUMBERED.pattern)))
MAX_ANSWER_WORDS = 50


def run(
    draft: Draft,
    paths: Sequence[Path],
    seed: str,
    mapping: Mapping[str, str] | None = None,
    task: str | None = None,
) -> None:
    facts, meanings = Facts(draft), folded(mapping)
    arrived: dict[tuple[str, str], set[str]] = {}
    for path, _ in files.expand(paths, formats.SPREADSHEETS, draft.warn):
        with files.naming(path):
            for found in fields.read(path, [FORM], meanings, draft.warn, NO_PARTICIPANT):
                reading = _upright(draft, found, meanings)
                records = list(reading.rows(max([*reading.columns.values(), *reading.others])))
                columns = _columns(draft, path, reading, records, seed)
                for record in records:
                    with files.naming(place := reading.table.sheet.place(record)):
                        who = draft.roster.of_cell(reading.cell(record, "participant_id")) or ""
                        named = draft.task_of_row(reading.cell(record, "task"), task)
                        earlier = arrived.get((who, named.key), set())
                        if not earlier.isdisjoint(columns):
                            raise AtworkError(
                                f"{who} has a row already. Delete one of the two or, if they are "
                                "of different tasks, name those and use `atwork import attempts`."
                            )
                    arrived[who, named.key] = {*earlier, *columns}
                    facts.put(place, seed, who, named, values(record, columns))
    facts.finish()


def _upright(draft: Draft, reading: Reading, mapping: Mapping[str, str]) -> Reading:
    """Turn a sheet whose headers are ids: the study's, or a run such as P01, P02 and P03."""
    table, find = reading.table, draft.roster.find
    across = [table.headings[n].text for n in reading.others]
    down = [reading.cell(record, "participant_id") for record in table.peek()]
    if across[1:] and not any(map(find, down)):
        is_run = all(map(NUMBERED_ID.fullmatch, across)) and not re.search(r"\d", "".join(down))
        if is_run or all(map(find, across)):
            return fields.fit(table.turned(), [FORM], mapping) or reading
    return reading


def _columns(
    draft: Draft, path: Path, reading: Reading, records: list[Record], seed: str
) -> dict[str, int]:
    """Name each column that is kept."""
    if seed == "participants" and "task" in reading.columns:
        raise AtworkError(
            'it has a task column. Use `atwork import attempts`, or give --map "HEADER=NAME".'
        )
    headings = reading.table.headings
    if writing := _writing(reading, records):
        headers = listing((headings[n].full for n in writing), limit=6)
        draft.note(f"{path}: left out, as chats or reports: {headers}.")
    names = {
        n: name or _name(headings[n]) for n, name in reading.others.items() if n not in writing
    }
    counts = Counter(map(seeds.column_name, names.values()))
    for n, name in names.items():
        if counts[seeds.column_name(name)] > 1 and not reading.others[n]:
            name = headings[n].tag or " ".join((*headings[n].groups, name))
        names[n] = seeds.column_name(name)
    for problem, _ in seeds.header_problems(
        [*reading.columns, *names.values()], seeds.LAYOUTS[seed]
    ):
        raise AtworkError(f'{problem} Rename a column with --map "HEADER=NAME".')
    if reading.table.is_qualtrics:
        kept = (f"{name} ({headings[n].text[:40]})" for n, name in names.items())
        draft.note(f"{path}: the questions became the columns {listing(kept)}.")
    for n in names:
        _check_percentages(reading, n, [record.verbatim(n) for record in records])
    return {name: n for n, name in names.items()}


def _name(heading: Heading) -> str:
    """A survey's question is named by its wording if that is short, and its tag says nothing."""
    if not heading.tag:
        return heading.text
    words = fields.words(heading.text)
    is_short = 0 < len(words.split()) <= MAX_NAME_WORDS
    return words if is_short and QUESTION_TAG.fullmatch(heading.tag) else heading.tag


def _writing(reading: Reading, records: list[Record]) -> list[int]:
    """The columns of a survey that `import transcripts` and `import reports` read."""
    kinds = {
        n: "turns" if fields.NUMBERED.fullmatch(words) else words
        for n, name in reading.others.items()
        for words in map(fields.words, reading.table.headings[n].names)
        if not name and WRITING.fullmatch(words)
    }
    long = {
        kind
        for n, kind in kinds.items()
        if any(len(record.cell(n).split()) > MAX_ANSWER_WORDS for record in records)
    }
    return [n for n, kind in kinds.items() if kind in long]


def _check_percentages(reading: Reading, column: int, cells: list[str]) -> None:
    """Excel holds 40% as 0.4, but a typed 40, or the text "40%", is 40."""
    fractions = [cell for cell in cells if isinstance(cell, NumberCell) and cell.endswith("%")]
    points = [
        cell
        for cell in cells
        if (
            not cell.endswith("%") and abs(cell.number) > 1
            if isinstance(cell, NumberCell)
            else "%" in cell
        )
    ]
    if fractions and points:
        reading.table.warn(
            f"'{reading.table.headings[column].full}' has both {fractions[0]}, which Excel holds "
            f"as {held(fractions[0])}, and {points[0]}. If both are percentages, give the whole "
            "column one format, and import it with --replace."
        )
