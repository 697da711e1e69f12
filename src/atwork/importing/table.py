"""A seed under change. Rows that stay the same are written back as the user saved them."""

import codecs
import csv
import io
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from atwork.errors import AtworkError
from atwork.study import delimited, seeds

Cells = dict[str, str | None]


class SeedTable:
    """`rows` may be edited in place, added to and removed."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.saved = self.on_disk()
        seed = seeds.read_seed(path) if path.exists() else seeds.Seed()
        for row, problem, remedy in seed.problems[:1]:
            raise AtworkError(f"{path}{f', row {row}' if row else ''}: {problem} {remedy}")
        self._columns = seed.columns
        self.rows = [row.cells for row in seed.rows]
        self._as_read = {row.number: (row.cells, dict(row.cells)) for row in seed.rows}

    def on_disk(self) -> bytes | None:
        return self.path.read_bytes() if self.path.exists() else None

    def by(self, column: str) -> defaultdict[str, list[Cells]]:
        groups = defaultdict(list)
        for row in self.rows:
            groups[row.get(column) or ""].append(row)
        return groups

    def swap(self, old: Sequence[Cells], new: Iterable[Cells], key: Sequence[str]) -> None:
        """Put `new` in the place of `old`. A row whose key stays keeps the user's own columns."""
        spare = defaultdict(list)
        for row in reversed(old):
            spare[tuple(map(row.get, key))].append(row)
        for row in new:
            if same := spare.get(tuple(map(row.get, key))):
                same.pop().update(row)
            else:
                self.rows.append(row)
        if gone := {id(row) for rows in spare.values() for row in rows}:
            self.rows = [row for row in self.rows if id(row) not in gone]

    def tally(self) -> dict[str, int]:
        present = set(map(id, self.rows))
        kept = [pair for pair in self._as_read.values() if id(pair[0]) in present]
        return {
            "added": len(self.rows) - len(kept),
            "changed": sum(_differs(*pair) for pair in kept),
            "removed": len(self._as_read) - len(kept),
        }

    def render(self) -> bytes:
        layout = seeds.layout_of(self.path)
        text = (self.saved or b"").decode("utf-8-sig") if self._columns else ""
        separator, header_index = delimited.find_header(text, layout.score)
        pieces = list(_pieces(text, separator))
        header, _, newline = pieces[header_index] if pieces else ([], "", "")
        newline = newline or "\n"
        filled = (column for row in self.rows for column, cell in row.items() if cell)
        wanted = dict.fromkeys([*(self._columns or layout.columns), *filled])
        added = [column for column in wanted if column not in self._columns]
        columns = [*map(seeds.column_name, header), *added]
        pending = {id(row): row for row in self.rows}

        def line(row: Cells) -> str:
            return _line([row.get(column) or "" for column in columns], separator) + newline

        # Encoded line by line, since one emoji makes a whole text take four bytes a character.
        content = io.BytesIO()
        content.write(codecs.BOM_UTF8 * (self.saved or b"").startswith(codecs.BOM_UTF8))

        def write(text: str) -> None:
            content.write(text.encode(errors="replace"))

        write("" if pieces else _line(added, separator) + newline)
        for number, (record, raw, ending) in enumerate(pieces, start=1):
            if number in self._as_read:
                row, as_read = self._as_read[number]
                if pending.pop(id(row), None) is None:
                    continue
                if _differs(row, as_read):
                    write(line(row))
                    continue
                raw += separator * (len(columns) - len(record)) if added else ""
            elif number > header_index and any(cell.strip() for cell in record):
                raw += "".join(separator + column for column in added)  # the header, or a repeat
            write(raw + (ending or newline))
        for row in pending.values():
            write(line(row))
        return content.getvalue()


def _differs(row: Cells, as_read: Cells) -> bool:
    return any(cell != as_read.get(column) for column, cell in row.items())


def _pieces(text: str, separator: str) -> Iterator[tuple[list[str], str, str]]:
    """Give each record's cells, its text in the file, and its line ending."""
    lines = io.StringIO(text, newline="").readlines()
    reader, start = delimited.records(text, separator), 0
    for record in reader:
        raw, start = "".join(lines[start : reader.line_num]), reader.line_num
        body = raw.rstrip("\r\n")
        yield record, body, raw[len(body) :]


def _line(cells: list[str], separator: str) -> str:
    # The seed reader skips the spaces that start an unquoted cell.
    padded, buffer = any(cell.startswith(" ") for cell in cells), io.StringIO()
    csv.writer(
        buffer, delimiter=separator, quoting=csv.QUOTE_ALL if padded else csv.QUOTE_MINIMAL
    ).writerow(cells)
    return buffer.getvalue().removesuffix("\r\n")
