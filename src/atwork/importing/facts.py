"""Put conditions, survey answers and scores on participants and attempts."""

import re
from collections.abc import Iterator, Mapping
from functools import cached_property
from unicodedata import normalize

from atwork.errors import AtworkError
from atwork.importing.draft import Draft, Task
from atwork.importing.table import Cells
from atwork.importing.tables.fields import Reading
from atwork.importing.tables.grid import Record, held
from atwork.importing.wording import bullets, listing
from atwork.study.cells import MISSING, keyword
from atwork.study.seeds import MAIN

GROUPS = ("condition", "cohort")
OF_A_PERSON = ("cohort", "excluded")


class Facts:
    """A blank cell, like an absent column, leaves what the study has."""

    def __init__(self, draft: Draft) -> None:
        self._draft, self._conflicts = draft, list[str]()
        self._respelt: dict[str, None] = {}
        self._seen: dict[tuple[str, str, str], str] = {}

    @cached_property
    def _attempts(self) -> dict[tuple[str | None, str], Cells]:
        rows = self._draft.table("attempts").rows
        return {(row["participant_id"], row.get("task") or MAIN): row for row in rows}

    @cached_property
    def _homes(self) -> dict[str, str]:
        """A name may stand in only one of the two seeds."""
        return {name: seed for seed, name, _ in self._cells()}

    @cached_property
    def _levels(self) -> dict[tuple[str, str], str]:
        return {(name, keyword(cell)): cell for _, name, cell in self._cells() if name in GROUPS}

    def _cells(self) -> Iterator[tuple[str, str, str]]:
        for seed in ("attempts", "participants"):
            for row in self._draft.table(seed).rows:
                yield from ((seed, name, cell) for name, cell in row.items() if cell)

    def _spelt(self, name: str, value: str) -> str:
        """A condition that is typed two ways would be two arms."""
        if not value or name not in GROUPS:
            return value
        if (first := self._levels.setdefault((name, keyword(value)), value)) != value:
            self._respelt[f"the {name} '{value}' was read as '{first}'"] = None
        return first

    def put(self, place: str, seed: str, who: str, task: Task, values: Mapping[str, str]) -> None:
        if seed == "participants":
            row = self._draft.roster.row(who)
        elif (row := self._attempts.get((who, task.key), {})) == {}:
            row = self._attempts[who, task.key] = {"participant_id": who, **task.cells}
            self._draft.table("attempts").rows.append(row)
        for name, cell in values.items():
            value, old = self._spelt(name, cell), row.get(name)
            if value and old and old != value and self._spelt(name, old) != value:
                self._conflicts.append(f"{place}, {name}: {old} in the study, {value} here")
            row[name] = value or old

    def mention(self, place: str, who: str, task: Task, values: Mapping[str, str]) -> None:
        """Take what a log or a table of reports repeats on each row of an attempt."""
        for name, cell in values.items():
            value = self._spelt(name, cell)
            usual = "attempts" if task.name and name not in OF_A_PERSON else "participants"
            seed = self._homes.setdefault(name, usual)
            key = who, task.key if seed == "attempts" else "", name
            if not value or self._seen.get(key) == value:
                continue
            if key in self._seen:
                raise AtworkError(
                    f"{who} has the {name} '{value}' here, and '{self._seen[key]}' above. If "
                    'these are two tasks, give --map "HEADER=task" for a column that tells them '
                    'apart; otherwise correct it, or give --map "HEADER=ignore".'
                )
            self._seen[key] = value
            self.put(place, seed, who, task, {name: value})

    def finish(self) -> None:
        if self._respelt:
            self._draft.warn(f"As first spelt, {listing(self._respelt, '; ')}.")
        if self._conflicts and not self._draft.replace:
            raise AtworkError(
                "These differ from the study's. Give --replace to take them:"
                + bullets(self._conflicts)
            )


def columns(reading: Reading) -> dict[str, int]:
    """The columns of a log or of reports that describe the attempt."""
    return {name: n for name, n in reading.columns.items() if name in GROUPS}


def values(record: Record, named: Mapping[str, int]) -> dict[str, str]:
    cells = {name: held(record.cell(n)) for name, n in named.items()}
    return {name: "" if cell in MISSING else _narrow(cell) for name, cell in cells.items()}


def _narrow(cell: str) -> str:
    """East Asian keyboards type full-width digits and letters."""
    return normalize("NFKC", cell) if re.fullmatch("[\uff01-\uff5e]+", cell) else cell
