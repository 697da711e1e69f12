"""The seed files' columns, and the one reader that the build and the importers share."""

import csv
import difflib
import io
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from _csv import Reader

MAX_FILE_BYTES = 1 << 30
SEPARATORS = ",;\t|"
MAX_TITLE_ROWS = 30


class Layout(NamedTuple):
    required: tuple[str, ...]
    optional: tuple[str, ...] = ()

    @property
    def columns(self) -> tuple[str, ...]:
        return self.required + self.optional


LAYOUTS = {
    "participants": Layout(("participant_id",), ("cohort", "excluded")),
    "utterances": Layout(("participant_id", "turn", "speaker", "text"), ("conversation_id",)),
    "subtasks": Layout(("subtask_id", "parent_id", "name"), ("description",)),
    "dependencies": Layout(("before_id", "after_id")),
    "codebook": Layout(("code", "name"), ("description",)),
    "codes": Layout(
        ("participant_id", "turn", "speaker", "code"), ("coder", "quote", "quote_start")
    ),
    "coverage": Layout(("coder", "participant_id"), ("first_turn", "last_turn")),
    "reports": Layout(("participant_id", "text"), ("document",)),
    "grades": Layout(
        ("participant_id", "subtask_id", "completeness", "output_quality"),
        ("grader_id", "room_for_improvement", "satisfactory", "comment"),
    ),
    "regressions": Layout(("model", "formula", "filter")),
    "stop_words": Layout(("word",)),
}
REQUIRED_SEEDS = ("participants", "utterances", "subtasks", "codes", "regressions", "stop_words")
# Offsets count from the start of these cells, so their outer white space stays.
VERBATIM_COLUMNS = ("text", "quote")
SUMMARY_ROW = re.compile(r"(grand |sub)?totals?:?|sum:?|mean:?|average:?", re.IGNORECASE)
OPEN_QUOTE = (
    "A quotation mark is left open or stands alone inside a quoted cell.",
    'Close the cell with ", and write each " inside it as "".',
)


class Problem(NamedTuple):
    row: int | None
    problem: str
    remedy: str


class Row(NamedTuple):
    number: int  # as a spreadsheet shows it: the file's first record is 1
    cells: dict[str, str | None]


@dataclass
class Seed:
    """A file's rows as text, by column name. A blank cell is None."""

    columns: list[str] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)


def column_name(header: str) -> str:
    """Read `Participant ID` as `participant_id`."""
    return re.sub(r"[\s-]+", "_", header.strip().lower())


def records(text: str, separator: str) -> "Reader":
    csv.field_size_limit(MAX_FILE_BYTES)
    lines = io.StringIO(text, newline="")
    return csv.reader(lines, delimiter=separator, strict=True, skipinitialspace=True)


def find_header(text: str, known: Collection[str]) -> tuple[str, int]:
    """Give the separator, and the record's index, that show the most known column names."""
    candidates = []
    for separator in SEPARATORS:
        try:
            for index, record in enumerate(islice(records(text, separator), MAX_TITLE_ROWS)):
                names = {column_name(cell) for cell in record if cell.strip()}
                if names:
                    rank = (len(names.intersection(known)), -index, len(names))
                    candidates.append((rank, separator, index))
        except csv.Error:
            continue  # a wrong separator upsets the quoting
    _, separator, index = max(candidates, key=lambda found: found[0], default=((), ",", 0))
    return separator, index


def read_seed(path: Path) -> Seed:
    """Read a CSV file as text. Whatever stops a row from being read is in `problems`."""
    if path.stat().st_size > MAX_FILE_BYTES:
        return _unreadable(None, "The file is larger than 1 GiB.", "Split the study.")
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        return _unreadable(None, f"Line {line} is not UTF-8 text.", 'Save the file as "CSV UTF-8".')
    if "\0" in text:  # UTF-16 without a byte-order mark decodes, but to nonsense
        line = text.count("\n", 0, text.index("\0")) + 1
        return _unreadable(
            None, f"Line {line} has a NUL character.", 'Delete it, and save as "CSV UTF-8".'
        )
    return _parse(text, path.stem.lower()) if text.strip() else Seed()


def _unreadable(row: int | None, problem: str, remedy: str) -> Seed:
    return Seed(problems=[Problem(row, problem, remedy)])


def _parse(text: str, name: str) -> Seed:
    layout = LAYOUTS.get(name, Layout(()))
    separator, header_index = find_header(text, layout.columns)
    seed, header, number = Seed(), [], 0
    try:
        for number, record in enumerate(records(text, separator), start=1):
            if number == header_index + 1:
                header = [column_name(cell) for cell in record]
                if problems := list(_header_problems(header, layout)):
                    return Seed(problems=[Problem(number, *problem) for problem in problems])
                seed.columns = [column for column in header if column]
            elif header and any(cell.strip() for cell in record):
                _add_row(seed, header, record, number)
    except csv.Error:
        seed.problems.append(Problem(number + 1, *OPEN_QUOTE))
    return seed


def _header_problems(header: list[str], layout: Layout) -> Iterator[tuple[str, str]]:
    unknown = [column for column in header if column not in layout.columns]
    for column in layout.columns:
        if column in header:
            continue
        # Ignoring a misspelt optional column would change results without a word.
        if near := difflib.get_close_matches(column, unknown, n=1, cutoff=0.8):
            yield (
                f"The column '{column}' is missing, and '{near[0]}' looks like it.",
                f"Rename '{near[0]}' to '{column}', or to something unlike it.",
            )
        elif column in layout.required:
            yield (
                f"The column '{column}' is missing.",
                f"The header must name {', '.join(layout.required)}.",
            )
    for column in sorted({name for name in header if name and header.count(name) > 1}):
        yield f"The column '{column}' appears twice.", "Rename or delete one of the two."


def _add_row(seed: Seed, header: list[str], record: list[str], number: int) -> None:
    if len(record) == len(header) > 1 and all(
        column_name(cell) == column for cell, column in zip(record, header, strict=True)
    ):
        return  # the header again, where two files were joined
    cells = {
        column: (cell if column in VERBATIM_COLUMNS else _tidy(cell)) if cell.strip() else None
        for column, cell in zip(header, record, strict=False)
        if column
    }
    filled = sum(bool(cell.strip()) for cell in record)
    if len(cells) < len(seed.columns) or filled > sum(cell is not None for cell in cells.values()):
        seed.problems.append(
            Problem(
                number,
                f"The row's {len(record)} cells do not line up with the header's "
                f"{len(seed.columns)} named columns.",
                "Give each column a name and one cell, and put quotation marks around "
                "a cell that holds the separator or a line break.",
            )
        )
    elif SUMMARY_ROW.fullmatch(cells.get("participant_id") or ""):
        seed.problems.append(
            Problem(number, "The row is a total or an average, not a participant.", "Delete it.")
        )
    else:
        seed.rows.append(Row(number, cells))


def _tidy(cell: str) -> str:
    """Pasting leaves no-break spaces, which make two ids differ though they look the same."""
    return cell.replace("\xa0", " ").strip()
