"""Whose file or row is this? Ids are text, and match without regard to letter case."""

import re
from collections import defaultdict
from collections.abc import Iterator

from atwork.errors import AtworkError
from atwork.importing.table import Cells, SeedTable
from atwork.importing.tables.grid import NumberCell
from atwork.study.cells import MISSING, fold, looks_damaged

FILE_TYPE = re.compile(r"\.(txt|md|docx?|odt|rtf|pdf|pptx|xls[xm]|csv|html?|jsonl?|zip|dat)$", re.I)
KIND = r"(?:transcripts?|chat(?:gpt)?|claude|conversations?(?:-\d+)?|export|final|report)"
KIND_OF_FILE = re.compile(
    rf"^(?:{KIND}(?:[\s_.-]+|$))+|(?:[\s_.-]+{KIND})*(?:\s*\(\d+\))?$", re.IGNORECASE
)
HEADER = r"(participant|user|student|subject)[ _]?id|participant|p?id"
# A statistic below the data, a gradebook's row of points, a ditto mark.
NOBODY = re.compile(
    r"(median|mode|avg|sd|std|stdev|std\.? dev\.?|standard deviation|variance|min(imum)?|max(imum)?"
    r"|n|count|points possible|max(imum)? (points|score)|n/a|none|notes?):?|notes?:.*|\W+"
)


class Roster:
    def __init__(self, table: SeedTable, cohort: str | None) -> None:
        self._table, self._cohort = table, cohort
        self._rows = {name: rows[0] for name, rows in table.by("participant_id").items() if name}
        self._folded = defaultdict(list)
        for name in self._rows:
            self._folded[fold(name)].append(name)
        self._outlines = {_outline(name): name for name in self._rows}
        self._other_cohort: dict[str, str] = {}
        self._cells: dict[tuple[str, type], str] = {}
        self.added: dict[str, None] = {}

    def find(self, name: str) -> str | None:
        same = [name] if name in self._rows else self._folded.get(fold(name), [])
        if len(same) > 1:
            raise AtworkError(f"'{name}' could be {' or '.join(same)}. Write the id exactly.")
        return same[0] if same else None

    def of_file(self, name: str, option: str = "--participant ID") -> str:
        """Read an id from a file's name: `P01.docx`, `P01_report.pdf`, `P01 day 2.txt`."""
        stem = FILE_TYPE.sub("", name).strip()
        bare = KIND_OF_FILE.sub("", stem).strip(" _.-")
        # A word must follow the id, so that C2-3 is never taken for C2.
        starts = [bare[: gap.start()] for gap in re.finditer(r"[\s_-]+(?=[^\W\d_]{3})", bare)]
        for candidate in (stem, bare, *reversed(starts)):
            if known := self.find(candidate):
                return known
        if not bare:
            raise AtworkError(f"its name does not say whose it is. Give {option}.")
        return bare

    def admit(self, name: str, typed: bool = False) -> str:
        """Give the study's spelling of an id, and add it if new. A `typed` id is not doubted."""
        name = " ".join(name.split())
        if not (known := self.find(name)):
            if not name:
                raise AtworkError("The participant's id is empty. Give --participant ID.")
            if not typed:
                self._doubt(name)
            known = name
            self._rows[name] = {"participant_id": name}
            self._folded[fold(name)].append(name)
            self._table.rows.append(self._rows[name])
            self.added[name] = None
        row = self._rows[known]
        if self._cohort and known in self.added:
            row["cohort"] = self._cohort
        elif self._cohort and row.get("cohort") != self._cohort:
            self._other_cohort[known] = row.get("cohort") or ""
        return known

    def row(self, name: str) -> Cells:
        return self._rows[name]

    def of_cell(self, cell: str, chosen: str | None = None) -> str | None:
        """Admit the participant that a row names. Give None if another was `chosen`."""
        if (known := self._cells.get((cell, type(cell)))) and not chosen:
            return known
        if not cell or re.fullmatch(HEADER, fold(cell)):
            fault = "is a header" if cell else "is blank"
            raise AtworkError(f"the participant {fault}. Fill it in, or delete the row.")
        if chosen and fold(cell) != fold(chosen):
            return None
        if isinstance(cell, NumberCell):
            self._check_number(cell)
        if not self.find(cell) and (cell in MISSING or NOBODY.fullmatch(fold(cell))):
            raise AtworkError(
                f"'{cell[:60]}' does not seem to be a participant. Fill in the id or delete the "
                "row or, if it is someone, add it to participants.csv first."
            )
        name = self.of_file(cell) if FILE_TYPE.search(cell) and not self.find(cell) else cell
        self._cells[cell, type(cell)] = self.admit(name, typed=bool(chosen))
        return self._cells[cell, type(cell)]

    def _check_number(self, name: str) -> None:
        """Refuse an id that Excel holds as a number, if a padded id would look the same."""
        padded = (name.zfill(width) for width in range(len(name) + 1, 20))
        if twins := [other for other in padded if other in self._rows]:
            raise AtworkError(
                f"Excel holds the participant as the number {name}, which may have been "
                f"{twins[0]}. Format the column as text and type the ids again."
            )

    def warnings(self) -> Iterator[str]:
        first: dict[tuple[str, ...], str] = {}
        for name in self.added:
            if (twin := first.setdefault(_outline(name), name)) != name:
                yield f"'{twin}' and '{name}' count as two people. If they are one, correct the id."
        wordy = [name for name in self._rows if not re.search(r"\d", name)]
        for name in wordy if len(wordy) * 4 <= len(self._rows) else ():
            if name in self.added:
                yield f"The id '{name}' is unlike the others. If it is nobody, delete its rows."
        for name, cohort in self._other_cohort.items():
            place = f"in cohort '{cohort}'" if cohort else "without a cohort"
            yield f"{name} was already in the study and stays {place}; see participants.csv."
        lack_cohort = any(not self._rows[name].get("cohort") for name in self.added)
        if lack_cohort and any(row.get("cohort") for row in self._table.rows):
            yield "The new participants have no cohort. Fill it in in participants.csv."

    def _doubt(self, name: str) -> None:
        remedy = "Correct it or, if it is someone new, add the id to participants.csv first."
        if near := self._outlines.get(_outline(name)):
            raise AtworkError(
                f"'{name}' is not a participant, but '{near}' is (spreadsheets drop leading "
                f"zeros). {remedy}"
            )
        if looks_damaged(name):
            raise AtworkError(
                f"'{name}' looks like an id that a spreadsheet made a date or a number. {remedy}"
            )


def _outline(name: str) -> tuple[str, ...]:
    """What is left of an id without its padding and punctuation."""
    parts = re.findall(r"[^\W\d_]+|\d+", re.sub(r"[.,]0+$", "", fold(name)))
    return tuple(part.lstrip("0") for part in parts)
