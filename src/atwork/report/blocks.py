"""What a report is made of. One Table feeds the page, CSV, LaTeX and Word."""

import hashlib
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import polars as pl

Format = Callable[[Any], str]


@dataclass(frozen=True)
class Cell:
    """People read `text`. CSV gets `value`, since a spreadsheet takes (0.16) for -0.16."""

    text: str = ""
    value: str | float | None = None

    @classmethod
    def of(cls, value: Any, form: Format = str) -> Cell:
        if value is None:
            return cls("" if form is str else "—")
        is_number = form is not str and not isinstance(value, str | bool)
        return cls(form(value), value if is_number else form(value))


@dataclass(frozen=True)
class Line:
    cells: Sequence[Cell]
    style: Literal["plain", "heading", "error", "rule"] = "plain"


@dataclass(frozen=True)
class Table:
    name: str
    caption: str
    header: Sequence[str]
    lines: Sequence[Line]
    note: str = ""

    def numeric_columns(self) -> list[bool]:
        columns = zip(*(line.cells for line in self.lines), strict=True)
        return [
            any(isinstance(cell.value, int | float) or cell.text == "—" for cell in column)
            for column in columns
        ]


@dataclass(frozen=True)
class Figure:
    name: str
    caption: str
    svg: str


@dataclass(frozen=True)
class Text:
    text: str


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Finding:
    claim: str
    evidence: str
    cautions: Sequence[str] = ()


@dataclass(frozen=True)
class Fold:
    """Closed until the reader opens it."""

    title: str
    blocks: Sequence[Block]


Block = Table | Figure | Text | Heading | Finding | Fold


@dataclass(frozen=True)
class Section:
    anchor: str
    title: str
    blocks: Sequence[Block]


def lines_of(frame: pl.DataFrame, forms: Iterable[Format]) -> list[Line]:
    forms = list(forms)
    return [
        Line([Cell.of(value, form) for value, form in zip(row, forms, strict=True)])
        for row in frame.iter_rows()
    ]


def tabulate(
    name: str,
    caption: str,
    frame: pl.DataFrame,
    columns: Mapping[str, Format],
    note: str = "",
    empty: str = "there is nothing to show.",
) -> Table | Text:
    """`columns` gives a heading and a format for each column of `frame`, in order."""
    if frame.is_empty():
        return Text(f"{caption}: {empty}")
    return Table(name, caption, list(columns), lines_of(frame, columns.values()), note)


def unfolded(blocks: Iterable[Block]) -> Iterator[Block]:
    for block in blocks:
        if isinstance(block, Fold):
            yield from unfolded(block.blocks)
        else:
            yield block


def file_names(ids: Collection[str]) -> dict[str, str]:
    """A harmless name for each id, distinct even on a disk that ignores letter case."""
    n_alike = Counter(given.lower() for given in ids)
    names = {}
    for given in ids:
        name = re.sub(r"[^A-Za-z0-9_-]+", "_", given)[:40]
        if name != given or n_alike[given.lower()] > 1:
            name += "-" + hashlib.sha256(given.encode()).hexdigest()[:8]
        names[given] = name
    return names
