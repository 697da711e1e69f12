"""The codes that a row of a sheet gives: in one cell, or as ticks under their names."""

import re
from collections.abc import Iterator, Mapping

from atwork.errors import AtworkError
from atwork.importing.codes.refi import Code
from atwork.importing.draft import Draft
from atwork.importing.names import Subtasks
from atwork.importing.tables.fields import Reading, words
from atwork.importing.tables.grid import Record, nested
from atwork.importing.wording import listing
from atwork.study.cells import MISSING, fold, is_not_applicable, yes_or_no

DEDOOSE_TICK = re.compile(r"Code: (.+) Applied")
FURTHER = re.compile(r"(code|tag|sub ?task) \d+|(second(ary)?|other|sub) ?codes?")
# As in "Code (Ann)", "codes_ann", "Ann code" and "Coder 2".
OF_A_CODER = re.compile(
    r"(?:codes?|subtasks?)[ _(:-]+(.+?)\)?|(.+?)[ _:-]+(?:codes?|subtasks?)|((?:coder|rater) ?\w+)",
    re.IGNORECASE,
)
NO_CODE = ("none", "no code", "uncoded", "0")
DOTTED = re.compile(r"(\d+[,; ]+)*\d+\.\d[\d.,; ]*")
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
        self.coders: dict[int, str] = {}
        if not self.ticked and not any(name.endswith("code") for name in reading.columns):
            self.ticked = {n: text for n, text in headers.items() if self._is_known(text)}
            named = {n: OF_A_CODER.fullmatch(text) for n, text in headers.items()}
            coders = {n: "".join(filter(None, one.groups())) for n, one in named.items() if one}
            if len(coders) > 1 and not self.ticked and "turn" in reading.columns:
                self.coders = coders
                reading.table.warn(f"these were read as coders: {listing(coders.values())}.")
        self._further = [n for n, text in headers.items() if FURTHER.fullmatch(words(text))]
        used = {*self.ticked, *self._further, *self.coders}
        reading.others = {n: name for n, name in reading.others.items() if n not in used}
        cells = (cell for record in reading.table.peek() for cell in record.cells)
        self._has_points = any(map(DOTTED.fullmatch, cells))
        self.is_atlas = reading.is_headed("quote", "quotation content")
        self._is_combined = reading.is_headed("code", ".* combined")

    def of(self, record: Record, column: int | None = None) -> list[Code]:
        """The codes in one column or, by default, all that the row gives."""
        if self.ticked:
            names = [name for n, name in self.ticked.items() if is_ticked(name, record.cell(n))]
        else:
            usual = [self._reading.columns.get("code"), *self._further]
            cells = map(record.cell, usual if column is None else [column])
            names = [name for cell in cells for name in self._names(cell)]
        return [self._code(name) for name in names if name and self._is_code(name)]

    def _is_code(self, name: str) -> bool:
        is_none = name in MISSING or fold(name) in NO_CODE or is_not_applicable(name)
        return not is_none or self._is_known(name)

    def _names(self, cell: str) -> list[str]:
        self._subtasks.check_number(cell)
        if isinstance(listed := nested(cell), list):
            is_text = all(isinstance(one, str) for one in listed)
            return listed if is_text else re.findall(r"[\d.]+", cell)  # 1.10 is not 1.1
        # In much of the world, a spreadsheet writes the id 2.1 as 2,1.
        dotted = cell.replace(",", ".") if re.fullmatch(r"\d+,\d+", cell) else None
        if dotted in self._subtasks.names and not self._has_points and not self._is_known(cell):
            raise AtworkError(
                f"'{cell}' may be the subtask {dotted}, or two. Write {dotted} or "
                f'{cell.replace(",", "; ")}, or give --map "{cell}={dotted}".'
            )
        return [name for line in cell.splitlines() for name in self._parted(" ".join(line.split()))]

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
                yield "".join(pieces[:end])
                pieces = pieces[end + 1 :]

    def _code(self, name: str) -> Code:
        if self.is_atlas or self._is_known(name):
            return Code((name,))
        parent, _, last = name.rpartition(".")  # as Taguette writes a subcode
        if self._subtasks.under(parent.rpartition(".")[2], last):
            return Code((parent, last))
        return Code(tuple(UNDER.split(name)))


def is_ticked(name: str, cell: str) -> bool:
    if (answer := fold(cell) in TICKS or yes_or_no(cell or "no")) is None:
        raise AtworkError(f"'{cell}', under '{name}', is not a tick. Write 1, or leave it blank.")
    return answer
