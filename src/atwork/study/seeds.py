"""The seed files' columns, and the one reader that the build and the importers share."""

import csv
import difflib
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from atwork.study import delimited
from atwork.study.delimited import ABOVE_HEADER, OPEN_QUOTE


class Layout(NamedTuple):
    required: tuple[str, ...]
    optional: tuple[str, ...] = ()
    key: tuple[str, ...] = ()
    filled: tuple[str, ...] = ()  # beside the ids, which must point at something

    @property
    def columns(self) -> tuple[str, ...]:
        return self.required + self.optional

    def score(self, record: list[str]) -> int:
        return len(set(map(column_name, record)).intersection(self.columns))

    def is_header(self, record: list[str]) -> bool:
        names = {column_name(cell) for cell in record if len(cell) < 100}
        return bool(self.required) and names.issuperset(self.required)


def _layout(required: str, optional: str = "", key: str = "", filled: str = "") -> Layout:
    return Layout(*(tuple(names.split()) for names in (required, optional, key, filled)))


ATTEMPT = ("participant_id", "task")
MAIN = "main"  # what a blank task means
# The grades that every study has, with their default scales.
GRADES = {
    "completeness": (0, 5),
    "output_quality": (0, 5),
    "room_for_improvement": (0, 5),
    "satisfactory": (0, 1),
}
LAYOUTS = {
    "participants": _layout(
        "participant_id", "cohort excluded", key="participant_id", filled="participant_id"
    ),
    "attempts": _layout("participant_id", "task", key="participant_id task"),
    "utterances": _layout(
        "participant_id turn speaker text",
        "conversation_id sent_at attached attached_from task",
        key="participant_id turn speaker",
        filled="turn",
    ),
    "subtasks": _layout(
        "subtask_id parent_id name", "description", key="subtask_id", filled="subtask_id"
    ),
    "dependencies": _layout("before_id after_id"),
    "codebook": _layout("code name", "description", key="code", filled="code"),
    "codes": _layout(
        "participant_id turn speaker code", "coder quote quote_start blind", filled="turn"
    ),
    "coverage": _layout(
        "coder participant_id", "first_turn last_turn speaker blind", filled="coder"
    ),
    "settlements": _layout(
        "participant_id turn speaker code applies",
        "settled_by",
        key="participant_id turn speaker code",
        filled="turn",
    ),
    "reports": _layout("participant_id text", "document task"),
    "grades": _layout(
        "participant_id subtask_id",
        " ".join([*list(GRADES)[:2], "grader_id", *list(GRADES)[2:], "comment", "task"]),
        key="participant_id subtask_id grader_id task",
    ),
    "regressions": _layout("model formula filter", "family", key="model", filled="model formula"),
    "stop_words": _layout("word"),
}
REQUIRED_SEEDS = ("participants", "utterances", "regressions", "stop_words")
COUNTS = ("turn", "quote_start", "first_turn", "last_turn")
# What each column's cells must be one of, outside the seed that it is the key of.
POINTERS = {
    "participant_id": "participant",
    "speaker": "speaker",
    "code": "code",
    "parent_id": "parent",
    **dict.fromkeys(("subtask_id", "before_id", "after_id"), "subtask"),
}
# Most optional cells are blank, so a row that fills over half of this many is taken for data.
TITLE_WIDTH = 4
# Offsets count from the start of these cells, so their outer white space stays.
VERBATIM_COLUMNS = ("text", "quote")
SUMMARY_ROW = re.compile(r"(grand |sub)?totals?:?|sum:?|mean:?|average:?", re.IGNORECASE)


class Problem(NamedTuple):
    row: int | None
    problem: str
    remedy: str


class SeedRow(NamedTuple):
    number: int  # as a spreadsheet shows it: the file's first record is 1
    cells: dict[str, str | None]


@dataclass
class Seed:
    """A file's rows as text, by column name. A blank cell is None."""

    columns: list[str] = field(default_factory=list)
    rows: list[SeedRow] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)


@lru_cache(maxsize=1024)  # any row may be a header again, and most cells repeat
def column_name(header: str) -> str:
    """Read `Participant ID` as `participant_id`."""
    return re.sub(r"[\s-]+", "_", header.strip().lower())


def layout_of(path: Path) -> Layout:
    """An analyst's own seed has no known columns."""
    return LAYOUTS.get(path.stem.lower(), Layout(()))


def read_seed(path: Path) -> Seed:
    """Read a CSV file as text. Whatever stops a row from being read is in `problems`."""
    if path.stat().st_size > delimited.MAX_FILE_BYTES:
        return _unreadable(None, "The file is larger than 1 GiB.", "Split the study.")
    content = path.read_bytes()
    try:
        seed = _parse(content, layout_of(path))
    except delimited.NotText as error:
        return _unreadable(None, error.problem, error.remedy)
    if b"\0" in content:
        line = len(content[: content.index(b"\0") + 1].splitlines())
        return _unreadable(None, f"Line {line} has a NUL character.", "Delete it.")
    return seed


def _unreadable(row: int | None, problem: str, remedy: str) -> Seed:
    return Seed(problems=[Problem(row, problem, remedy)])


def _parse(content: bytes, layout: Layout) -> Seed:
    if not any(map(str.strip, delimited.lines(content))):
        return Seed()
    separator, header_index = delimited.find_header(content, layout.score)
    seed, header, titles, number = Seed(), list[str](), [], 0
    try:
        for number, record in enumerate(delimited.records(content, separator), start=1):
            if number <= header_index:
                titles.append(record)
            elif not header:
                header = [column_name(cell) for cell in record]
                if problems := list(header_problems(header, layout)):
                    return Seed(problems=[Problem(number, *problem) for problem in problems])
                seed.columns = [column for column in header if column]
                seed.problems += [
                    Problem(row, ABOVE_HEADER[0].format(number), ABOVE_HEADER[1])
                    for row, title in enumerate(titles, start=1)
                    if layout.is_header(title)
                    or not delimited.is_title(title, header[:TITLE_WIDTH])
                ][:1]
            elif any(cell.strip() for cell in record):
                _add_row(seed, layout, header, record, number)
    except csv.Error:
        seed.problems.append(Problem(number + 1, *OPEN_QUOTE))
    return seed


def header_problems(header: list[str], layout: Layout) -> Iterator[tuple[str, str]]:
    unknown = [column for column in header if column not in layout.columns]
    for column in layout.columns:
        # Only the settings can tell a misspelt grade from a study's own, so the build judges those.
        if column in header or column in GRADES:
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


def _add_row(seed: Seed, layout: Layout, header: list[str], record: list[str], number: int) -> None:
    if (
        len(record) == len(header)
        and (len(header) > 1 or layout.key)
        and all(column_name(cell) == column for cell, column in zip(record, header, strict=True))
    ):
        return  # the header again, where two files were joined
    cells = {
        column: (cell if column in VERBATIM_COLUMNS else _tidy(cell)) if cell.strip() else None
        for column, cell in zip(header, record, strict=False)
        if column
    }
    filled = sum(bool(cell.strip()) for cell in record)
    if len(record) > 1 and layout.is_header(record):
        seed.problems.append(
            Problem(
                number,
                "The row is a second header, and its columns differ from the first's.",
                "Put the rows below it in the first header's columns, and delete it.",
            )
        )
    elif len(cells) < len(seed.columns) or filled > sum(
        cell is not None for cell in cells.values()
    ):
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
        seed.rows.append(SeedRow(number, cells))


def _tidy(cell: str) -> str:
    """Pasting leaves no-break spaces, which make two ids differ though they look the same."""
    return cell.replace("\xa0", " ").strip()
