"""Put conditions, survey answers and scores on participants and attempts."""

from collections.abc import Mapping

from atwork.errors import AtworkError
from atwork.importing.draft import Draft, Task, bullets
from atwork.importing.table import Cells
from atwork.importing.tables.fields import Reading
from atwork.importing.tables.grid import Record, held
from atwork.study.seeds import MAIN

OF_A_PERSON = ("cohort", "excluded")


class Facts:
    """A blank cell, like an absent column, leaves what the study has."""

    def __init__(self, draft: Draft) -> None:
        self._draft, self._conflicts = draft, list[str]()
        attempts = draft.table("attempts").rows
        self._attempts = {(row["participant_id"], row.get("task") or MAIN): row for row in attempts}
        self._homes = {
            name: seed
            for seed in ("attempts", "participants")
            for row in draft.table(seed).rows
            for name, cell in row.items()
            if cell
        }
        self._seen: dict[tuple[str, str, str], str] = {}

    def put(self, place: str, seed: str, who: str, task: Task, values: Cells) -> None:
        if seed == "participants":
            row = self._draft.roster.row(who)
        elif (row := self._attempts.get((who, task.key), {})) == {}:
            row = self._attempts[who, task.key] = {"participant_id": who, **task.cells}
            self._draft.table("attempts").rows.append(row)
        for name, value in values.items():
            if value and (old := row.get(name)) not in (None, value):
                self._conflicts.append(f"{place}, {name}: {old} in the study, {value} here")
            row[name] = value or row.get(name)

    def mention(self, place: str, who: str, task: Task, values: Mapping[str, str]) -> None:
        """Take what a log or a table of reports repeats on each row of an attempt."""
        for name, value in values.items():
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
        if self._conflicts and not self._draft.replace:
            raise AtworkError(
                "These differ from the study's. Give --replace to take them:"
                + bullets(self._conflicts)
            )


def columns(reading: Reading) -> dict[str, int]:
    """The columns of a log or of reports that describe the attempt."""
    return {name: n for name, n in reading.columns.items() if name in ("condition", "cohort")}


def values(record: Record, named: Mapping[str, int]) -> dict[str, str]:
    return {name: held(record.cell(n)) for name, n in named.items()}
