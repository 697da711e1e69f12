"""The codes that a row of a sheet gives: in one cell, or as ticks under their names."""

import re
from collections.abc import Iterator, Mapping

from atwork.errors import AtworkError
from atwork.importing.codes.refi import Code
from atwork.importing.draft import Draft
from atwork.importing.names import Subtasks
from atwork.importing.tables.fields import Reading, words
from atwork.importing.tables.grid import Record
from atwork.study.cells import fold, is_not_applicable, yes_or_no

DEDOOSE_TICK = re.compile(r"Code: (.+) Applied")
FURTHER = re.compile(r"(code|tag|sub ?task) \d+")
TICKS = ("x", "✓", "✔")
UNDER = re.compile(r"\s*\\\s*|\s+>\s+")  # as MAXQDA and Dedoose write a subcode


class CodeCells:
    def __init__(self, draft: Draft, reading: Reading, mapping: Mapping[str, str]) -> None:
        self._reading, self._subtasks = reading, Subtasks(draft.table("subtasks").rows)
        rows = draft.table("codebook").rows
        self._known = {fold(row[name] or "") for row in rows for name in ("code", "name")}
        self._known.update(mapping)
        headers = {n: reading.table.headings[n].text for n in reading.others}
        self.ticked = {
            n: found[1] for n, text in headers.items() if (found := DEDOOSE_TICK.fullmatch(text))
        }
        if not self.ticked and not any(name.endswith("code") for name in reading.columns):
            self.ticked = {n: text for n, text in headers.items() if self._is_known(text)}
        self._further = [n for n, text in headers.items() if FURTHER.fullmatch(words(text))]
        reading.others = {
            n: name for n, name in reading.others.items() if n not in (*self.ticked, *self._further)
        }
        self.is_atlas = reading.is_headed("quote", "quotation content")
        self._is_combined = reading.is_headed("code", ".* combined")

    def of(self, record: Record, field: str = "code") -> list[Code]:
        if self.ticked:
            names = [name for n, name in self.ticked.items() if _is_ticked(name, record.cell(n))]
        else:
            further = self._further if field == "code" else ()
            cells = [self._reading.cell(record, field), *map(record.cell, further)]
            for cell in cells:
                self._subtasks.check_number(cell)
            lines = "\n".join(cells).splitlines()
            names = [name for line in lines for name in self._parted(" ".join(line.split()))]
        return [self._code(name) for name in names if name]

    def _is_known(self, name: str) -> bool:
        return fold(name) in self._known or bool(self._subtasks.matches(name))

    def _parted(self, line: str) -> Iterator[str]:
        """A comma may be part of a name, as in "Profit, prior year"."""
        if self.is_atlas or self._is_known(line):
            yield line
            return
        for part in re.split(r" ?[;|] ?", line):
            pieces = re.split(r"(, ?)", part)
            if not self._is_combined and not any(map(self._is_known, pieces[::2])):
                pieces = [part]
            while pieces:
                ends = range(len(pieces), 0, -2)
                end = next((n for n in ends if self._is_known("".join(pieces[:n]))), 1)
                if not is_not_applicable(name := "".join(pieces[:end])):
                    yield name
                pieces = pieces[end + 1 :]

    def _code(self, name: str) -> Code:
        if self.is_atlas or self._is_known(name):
            return Code((name,))
        parent, _, last = name.rpartition(".")  # as Taguette writes a subcode
        if self._subtasks.under(parent.rpartition(".")[2], last):
            return Code((parent, last))
        return Code(tuple(UNDER.split(name)))


def _is_ticked(name: str, cell: str) -> bool:
    if (answer := fold(cell) in TICKS or yes_or_no(cell or "no")) is None:
        raise AtworkError(f"'{cell}', under '{name}', is not a tick. Write 1, or leave it blank.")
    return answer
