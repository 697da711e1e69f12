"""Read CSV and Excel files as rows of the text that their cells show."""

import csv
import datetime
import warnings
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

from atwork.errors import AtworkError
from atwork.importing import files
from atwork.importing.number_formats import display
from atwork.study import delimited

WORKBOOKS = (".xlsx", ".xlsm")
SUFFIXES = (".csv", ".tsv", *WORKBOOKS)
MAX_CELLS = 10_000_000


class NumberCell(str):
    """The text of a cell that Excel holds as a number, and so may have changed."""

    number: float  # as it is held, which the text may round


class Record(NamedTuple):
    number: int
    cells: list[str]

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""


class Sheet(NamedTuple):
    title: str  # empty for a CSV file
    records: list[Record]  # without the empty ones
    uncomputed: list[str]  # the cells whose formulas have no saved result

    def place(self, record: Record, column: int | None = None) -> str:
        from openpyxl.utils import get_column_letter

        cell = "row " if column is None else f"cell {get_column_letter(column % 16384 + 1)}"
        return (f"sheet '{self.title}', " if self.title else "") + f"{cell}{record.number}"

    def header(self, score: Callable[[list[str]], int]) -> int | None:
        """Find the header, below any title, as the first record that scores best."""
        scores = [score(record.cells) for record in self.records[: delimited.MAX_TITLE_ROWS]]
        return scores.index(max(scores)) if any(scores) else None

    def check_titles(self, top: int) -> None:
        """Refuse to leave out what lies above the header, unless it is a title."""
        header = self.records[top]
        for record in self.records[:top]:
            if not delimited.is_title(record.cells, header.cells):
                fault = " ".join(delimited.ABOVE_HEADER).format(header.number)
                raise AtworkError(f"{self.place(record)}: {fault}")


def read(path: Path, score: Callable[[list[str]], int], warn: Callable[[str], None]) -> list[Sheet]:
    """Read a file's sheets. `score` counts the known headers in a row, to tell the separator."""
    if path.suffix.lower() in WORKBOOKS:
        return read_workbook(path, warn)
    if path.suffix.lower() not in (*SUFFIXES, ".txt"):
        raise AtworkError("only CSV and .xlsx sheets are read. Save it as one of those.")
    text = files.read_text(path)
    separator, _ = delimited.find_header(text, lambda cells: score(cells) + 1 if cells[1:] else 0)
    records, number = [], 0
    try:
        for number, cells in enumerate(delimited.records(text, separator), start=1):
            if any(stripped := [cell.strip() for cell in cells]):
                records.append(Record(number, stripped))
    except csv.Error:
        raise AtworkError(f"row {number + 1}: {' '.join(delimited.OPEN_QUOTE)}") from None
    return [Sheet("", records, [])]


def read_workbook(path: Path, warn: Callable[[str], None]) -> list[Sheet]:
    from openpyxl import load_workbook

    files.check_office_file(path)
    sheets = []
    with (
        files.parsing("an Excel workbook"),
        warnings.catch_warnings(action="ignore"),  # about styles and extensions, not values
        closing(load_workbook(path, read_only=True, data_only=True)) as values,
        closing(load_workbook(path, read_only=True)) as formulas,
    ):
        for shown, written in zip(values.worksheets, formulas.worksheets, strict=True):
            if shown.sheet_state != "visible":
                warn(f"{path}: the hidden sheet '{shown.title}' was left out.")
                continue
            sheet = Sheet(shown.title, [], [])
            for number, (row, sources) in enumerate(
                zip(_rows(shown), _rows(written), strict=True), start=1
            ):
                if any(cells := [_shown(cell) for cell in row]):
                    sheet.records.append(Record(number, cells))
                sheet.uncomputed.extend(
                    source.coordinate
                    for cell, source in zip(row, sources, strict=True)
                    # A formula that gave empty text has no value either, but has the type "str".
                    if source.data_type == "f" and cell.value is None and cell.data_type != "str"
                )
            sheets.append(sheet)
    return sheets


def _rows(worksheet: Any) -> Iterator[tuple[Any, ...]]:
    worksheet.reset_dimensions()  # some writers state a size that cuts off cells
    count = 0
    for row in worksheet.iter_rows():
        count += len(row) + 1
        if count > MAX_CELLS:
            raise AtworkError(f"a sheet has more than the limit of {MAX_CELLS:,} cells. Split it.")
        yield row


def _shown(cell: Any) -> str:
    from openpyxl.utils.escape import unescape

    value = cell.value
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        shown = NumberCell(display(value, cell.number_format or "General"))
        shown.number = value
        return shown
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ", "seconds").removesuffix(" 00:00:00")
    return files.storable(unescape(str(value)))
