"""A file's tables: for each sheet, its headings and its rows of data."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from tqdm import tqdm

from atwork.errors import AtworkError
from atwork.importing.files import Warn
from atwork.importing.tables import formats, headers, qualtrics
from atwork.importing.tables.formats import Score
from atwork.importing.tables.grid import Heading, Record, Sheet
from atwork.importing.wording import listing
from atwork.study import delimited
from atwork.study.cells import fold

HEAD = delimited.MAX_TITLE_ROWS + 3


@dataclass
class Table:
    sheet: Sheet
    headings: list[Heading]
    titles: list[Record]
    header: list[Record]
    body: Iterator[Record]  # read as it is used, so that a long log is never held twice
    warn: Warn
    is_qualtrics: bool = False
    added: Sequence[str] = ()  # the cells, alike in each row, under the last headings

    @property
    def place(self) -> str:
        return self.sheet.place(self.header[0]) if self.header[0].number else "its keys"

    def rows(self, needed: int) -> Iterator[Record]:
        """The data, once. A row may end early, after the column `needed`."""
        self._check()
        records = iter(
            tqdm(self._aligned(needed), unit=" rows", delay=2, leave=False, disable=None)
        )
        if self.is_qualtrics:
            return qualtrics.responses(self.sheet, self.headings, records, self.warn)
        return records

    def peek(self) -> list[Record]:
        """The rows as they stand, leaving them to be read."""
        records = list(self.body)
        self.body = iter(records)
        return records

    def turned(self) -> Table:
        """The table whose header is this one's first column."""
        records = [self.header[-1], *self.rows(0)]
        start = next(n for n, heading in enumerate(self.headings) if heading.text)
        first, *rest = (
            Record(n + 1, cells)
            for n in range(start, len(self.headings))
            if any(cells := [record.verbatim(n) for record in records])
        )
        sheet, headings = Sheet(self.sheet.title, [], "column"), map(Heading, first.typed())
        return Table(sheet, list(headings), [], [first], iter(rest), self.warn)

    def _check(self) -> None:
        for record in self.titles:
            if not delimited.is_title(record.typed(), [one.text for one in self.headings]):
                fault = " ".join(delimited.ABOVE_HEADER).format(self.header[0].number)
                raise AtworkError(f"{self.sheet.place(record)}: {fault}")
        if self.sheet.uncomputed:
            raise AtworkError(
                f"sheet '{self.sheet.title}': the formulas in "
                f"{listing(self.sheet.uncomputed, limit=5)} have no saved result. Open the file "
                "in Excel and save it."
            )

    def _aligned(self, needed: int) -> Iterator[Record]:
        own = len(self.headings) - len(self.added)
        named = [n for n, heading in enumerate(self.headings[:own]) if heading.text]
        width, strays = named[-1] + 1, []
        # The first column is often a row number with no name.
        gaps = sorted(set(range(1, width)).difference(named))
        repeats = {tuple(fold(record.cell(n)) for n in named) for record in self.header}
        starts = {repeat[0] for repeat in repeats}
        for record in self.body:
            cells, start = record.cells, record.cell(named[0]).lstrip("\ufeff")
            may_repeat = len(start) < 1000 and fold(start) in starts
            if may_repeat and tuple(fold(record.cell(n)) for n in named) in repeats:
                continue  # the header again, where two files were joined
            if record.spanned and sum(map(bool, record.typed())) == 1 and named[1:]:
                self.warn(f"{self.sheet.place(record)}, one merged cell, was left out.")
                continue
            beyond = any(map(str.strip, cells[width:]))
            if self.sheet.is_delimited and (beyond or len(cells) <= min(needed, width - 1)):
                raise AtworkError(
                    f"{self.sheet.place(record)}: its {len(cells)} cells do not line up with the "
                    f"header's {width}. Name each column, put quotation marks around a cell that "
                    "holds the separator, or delete the row if it is a note."
                )
            if beyond or any(map(record.cell, gaps)):
                strays.append(str(record.number))
            if self.added:
                record = record._replace(cells=[*map(record.verbatim, range(own)), *self.added])
            yield record
        if strays:
            self.warn(f"cells under no header were left out: row {listing(strays, limit=5)}.")


def read(path: Path, score: Score, warn: Warn, mapped: Container[str] = ()) -> Iterator[Table]:
    """`score` counts the known headers in a row. An empty sheet gives no table.

    If "Sheet" is `mapped` and is no header, it is a column of the worksheet's or the file's name.
    """

    def warn_of_file(message: str) -> None:
        warn(f"{path}: {message}")

    for sheet in formats.read(path, score, warn_of_file):
        records = iter(sheet.records)
        head = list(islice(records, HEAD))
        if not head or not any(head[0].typed()):
            continue
        keyed = sheet.unit != "row"  # JSON's keys are its header
        survey = None if keyed else qualtrics.header(head)
        headings, first, end = survey or headers.find(head[:1] if keyed else head, score)
        body = chain(head[end:], records)
        sheet = sheet._replace(records=())
        table = Table(
            sheet, headings, head[:first], head[first:end], body, warn_of_file, bool(survey)
        )
        if "sheet" in mapped and all(fold(one.text) != "sheet" for one in headings):
            table.headings.append(Heading("Sheet"))
            table.added = [sheet.title or path.stem]
        yield table
