"""Read an Excel workbook's visible sheets as the text that their cells show."""

import datetime
import io
import re
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from typing import Any

from atwork.errors import AtworkError
from atwork.importing import files
from atwork.importing.files import Warn
from atwork.importing.tables.grid import NumberCell, Record, Sheet
from atwork.importing.tables.number_formats import display

SUFFIXES = (".xlsx", ".xlsm")
MAX_CELLS = 10_000_000
PROSE = 50  # characters
TOO_LARGE = f"a sheet has more than the limit of {MAX_CELLS:,} cells. Split it."
# "Strict Open XML" differs in its namespaces, and openpyxl knows only the usual ones.
STRICT = re.compile(rb'(?<==")http://purl\.oclc\.org/ooxml/(\w+)/')
MERGED = re.compile(rb'<(?:\w+:)?mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')
FORMULA = re.compile(rb"<(?:\w+:)?f[\s>/]")


def read(content: bytes, warn: Warn) -> list[Sheet]:
    from openpyxl import load_workbook

    package, sheets = _xml_parts(content), []
    with (
        files.parsing("an Excel workbook"),
        warnings.catch_warnings(action="ignore"),  # about styles and extensions, not values
        zipfile.ZipFile(package) as parts,
        closing(load_workbook(package, read_only=True, data_only=True)) as values,
    ):
        for shown in values.worksheets:
            if shown.sheet_state != "visible":
                warn(f"the hidden sheet '{shown.title}' was left out.")
                continue
            # Read row by row, openpyxl does not give merged cells.
            xml = parts.read(shown._worksheet_path)
            rows = {n: cells for n, row in _rows(shown) if any(cells := list(map(_shown, row)))}
            formulas = list(_uncomputed(package, shown)) if FORMULA.search(xml) else []
            uncomputed = _restore_prose(rows, formulas)
            records = _unmerged(dict(sorted(rows.items())), MERGED.findall(xml))
            sheets.append(Sheet(shown.title, records, uncomputed=uncomputed))
    return sheets


def _xml_parts(content: bytes) -> io.BytesIO:
    package = io.BytesIO()
    with files.Archive(io.BytesIO(content)) as archive, zipfile.ZipFile(package, "w") as copy:
        for name, member in {member.filename: member for member in archive.members}.items():
            xml = archive.read(member) if name.endswith((".xml", ".rels")) else b""
            copy.writestr(name, STRICT.sub(rb"http://schemas.openxmlformats.org/\1/2006/", xml))
    return package


def _rows(worksheet: Any) -> Iterator[tuple[int, tuple[Any, ...]]]:
    worksheet.reset_dimensions()  # some writers state a size that cuts off cells
    count = 0
    for number, row in enumerate(worksheet.iter_rows(), start=1):
        count += len(row) + 1
        if count > MAX_CELLS:
            raise AtworkError(TOO_LARGE)
        yield number, row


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
        return value.isoformat(" ").removesuffix(" 00:00:00")
    text = unescape(str(value))
    return files.valid(text) if text.strip() else ""


def _unmerged(rows: dict[int, list[str]], ranges: list[bytes]) -> list[Record]:
    """Give a merged cell's value to each cell that it covers, in the rows that are not empty."""
    from openpyxl.utils import range_boundaries

    records = {number: Record(number, cells) for number, cells in rows.items()}
    width, height, count = max(map(len, rows.values()), default=0), max(rows, default=0), 0
    for left, top, right, bottom in (range_boundaries(one.decode()) for one in ranges):
        right, bottom = min(right, width), min(bottom, height)
        if top not in records or not (value := records[top].verbatim(left - 1)):
            continue
        count += (right - left + 1) * (bottom - top + 1)
        if count > MAX_CELLS:
            raise AtworkError(TOO_LARGE)
        for number in filter(records.__contains__, range(top, bottom + 1)):
            _, cells, spanned, hanging = records[number]
            cells += [""] * (right - len(cells))
            cells[left - 1 : right] = [value] * (right - left + 1)
            hanging = {*hanging, left - 1} if number > top else hanging
            records[number] = Record(number, cells, {*spanned, *range(left, right)}, hanging)
    return list(records.values())


def _uncomputed(package: io.BytesIO, shown: Any) -> Iterator[Any]:
    from openpyxl import load_workbook

    with closing(load_workbook(package, read_only=True)) as formulas:
        for (_, row), (_, sources) in zip(_rows(shown), _rows(formulas[shown.title]), strict=True):
            for cell, source in zip(row, sources, strict=True):
                # A formula that gave empty text has no value either, but has the type "str".
                if source.data_type == "f" and cell.value is None and cell.data_type != "str":
                    yield source


def _restore_prose(rows: dict[int, list[str]], formulas: list[Any]) -> list[str]:
    """pandas writes a message that starts with "=" as a formula. Name the other formulas."""
    lead = Counter(n for row in rows.values() for n, cell in enumerate(row, 1) if len(cell) > PROSE)
    lead.subtract(cell.column for cell in formulas)
    others = []
    for cell in formulas:
        if lead[cell.column] * 4 >= len(rows) and isinstance(cell.value, str):
            cells = rows.setdefault(cell.row, [])
            cells += [""] * (cell.column - len(cells))
            cells[cell.column - 1] = _shown(cell)
        else:
            others.append(cell.coordinate)
    return others
