"""Cells, rows and sheets, whatever file they came from."""

import ast
import json
import re
import warnings
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

NESTED = re.compile(r"""\s*[\[{][\s\[{]*["'\d\]]""")


class NumberCell(str):
    """The text of a cell that Excel holds as a number, and so may have changed."""

    number: float  # as it is held, which the text may round


class JsonCell(str):
    """A JSON list, as text."""

    parts: list[Any]


def nested(cell: str) -> Any:
    """The list or object that a cell holds, as JSON or as pandas writes one. Otherwise None."""
    if isinstance(cell, JsonCell):
        return cell.parts
    for parse in (json.loads, ast.literal_eval) if NESTED.match(cell) else ():
        with (
            suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError),
            warnings.catch_warnings(action="ignore"),  # about escapes that Python does not know
        ):
            return parse(cell.strip())
    return None


def held(cell: str) -> str:
    """A cell's value, without its format."""
    return f"{cell.number:.15g}" if isinstance(cell, NumberCell) else cell


def unrounded(cell: str) -> str:
    """An id as it is shown (007, 1.10), unless its format hides digits."""
    if not isinstance(cell, NumberCell):
        return cell
    shown, whole = (re.sub(r"\D", "", text).strip("0") for text in (cell, held(cell)))
    if cell and shown == whole:
        return cell
    exact = NumberCell(held(cell))
    exact.number = cell.number
    return exact


class Record(NamedTuple):
    number: int  # as a spreadsheet shows it
    cells: list[str]
    spanned: Collection[int] = ()  # the columns that a merged cell reaches from their left
    hanging: Collection[int] = ()  # and from above

    def verbatim(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""

    def cell(self, column: int | None) -> str:
        cell = self.verbatim(column)
        return cell.strip() if type(cell) is str else unrounded(cell)

    def typed(self) -> list[str]:
        """The cells, with one that is merged across given once."""
        return ["" if n in self.spanned else self.cell(n) for n in range(len(self.cells))]

    def shown(self) -> list[str]:
        """The text that starts in this row."""
        copies = {*self.spanned, *self.hanging}
        return [cell.strip() for n, cell in enumerate(self.cells) if cell and n not in copies]


class Sheet(NamedTuple):
    title: str  # of a worksheet, or of a file in a zip
    records: Iterable[Record]  # without the empty ones
    unit: str = "row"  # what the records' numbers count
    is_delimited: bool = False  # so that a stray separator shifts the rest of a row
    uncomputed: Sequence[str] = ()  # the cells whose formulas have no saved result

    def place(self, record: Record, column: int | None = None) -> str:
        where = f"{self.unit} {record.number}"
        if column is not None and self.unit == "row":
            from openpyxl.utils import get_column_letter

            where = f"cell {get_column_letter(column % 16384 + 1)}{record.number}"
        return f"sheet '{self.title}', {where}" if self.title else where


class Heading(NamedTuple):
    """A column's header."""

    text: str
    groups: tuple[str, ...] = ()  # the headers above it
    tag: str = ""  # a survey's short name for it
    is_metadata: bool = False  # a survey's record of the respondent, read only if asked for

    @property
    def full(self) -> str:
        return " - ".join(filter(None, (*self.groups, self.text)))

    @property
    def names(self) -> list[str]:
        return list(filter(None, dict.fromkeys((self.full, self.text, self.tag))))
