"""An import's changes, held in memory until all of its files have been read."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from atwork.errors import AtworkError
from atwork.importing.participants import Roster
from atwork.importing.table import Cells, SeedTable
from atwork.importing.wording import listing
from atwork.study import folders, store
from atwork.study.cells import keyword
from atwork.study.scaffold import keep_codebook_out_of_git
from atwork.study.seeds import LAYOUTS, MAIN

SET_ASIDE = "set_aside"


class Task(NamedTuple):
    name: str | None = None  # without one it is main, and its cells stay blank

    @property
    def cells(self) -> Cells:
        return {"task": self.name} if self.name else {}

    @property
    def key(self) -> str:
        return self.name or MAIN

    def has(self, row: Cells) -> bool:
        return (row.get("task") or MAIN) == self.key

    def among(self, rows: Iterable[Cells]) -> list[Cells]:
        return list(filter(self.has, rows))


UNNAMED = Task()


class Draft:
    def __init__(self, folder: Path, cohort: str | None = None, replace: bool = False) -> None:
        self.folder, self.cohort, self.replace = folder, cohort, replace
        self.notes: list[str] = []
        self._tables: dict[str, SeedTable] = {}

    def table(self, name: str, directory: str = "seeds") -> SeedTable:
        path = f"{directory}/{name}.csv"
        if path not in self._tables:
            self._tables[path] = SeedTable(self.folder / path)
        return self._tables[path]

    @cached_property
    def roster(self) -> Roster:
        return Roster(self.table("participants"), self.cohort)

    @cached_property
    def _tasks(self) -> dict[str, str]:
        seeds = (name for name, layout in LAYOUTS.items() if "task" in layout.columns)
        names = (task for seed in seeds for task in self.table(seed).by("task") if task)
        return {keyword(task): task for task in (*names, MAIN)}

    def has_task(self, name: str) -> bool:
        return keyword(name) in self._tasks

    def task(self, name: str | None) -> Task:
        """In the study's spelling, if it has the task already."""
        name = " ".join((name or "").split())
        return Task(self._tasks.setdefault(keyword(name), name) if name else None)

    def task_of_row(self, cell: str | None, given: str | None) -> Task:
        """A row's own task, or else the one that --task gives."""
        task = self.task(cell or given)
        if given and task != self.task(given):
            raise AtworkError(f"its task is not {given}. Leave out --task.")
        return task

    def note(self, message: str) -> None:
        self.notes.append(message)

    def warn(self, message: str) -> None:
        self.notes.append(f"Warning: {message}")

    def save(self) -> None:
        if self.roster.added:
            self.note(f"New participants: {listing(self.roster.added)}.")
        for message in self.roster.warnings():
            self.warn(message)
        files = {}
        for path, table in self._tables.items():
            counts = [f"{count:,} {what}" for what, count in table.tally().items() if count]
            if counts:
                if table.on_disk() != table.saved:
                    raise AtworkError(f"{table.path} was saved meanwhile. Run the command again.")
                files[path] = table.render()
                self.note(f"Rows of {path}: {', '.join(counts)}.")
        if any(path.startswith(SET_ASIDE) for path in files):
            files[f"{SET_ASIDE}/.gitignore"] = b"*\n"  # it holds participants' text
        if files:
            keep_codebook_out_of_git(self.folder)
            store.commit(self.folder, files)
        else:
            self.note("Nothing new: the seeds are as they were.")


@contextmanager
def drafting(folder: Path, cohort: str | None = None, replace: bool = False) -> Iterator[Draft]:
    """Lock the study, and give a draft that changes nothing until it is saved."""
    with folders.exclusive(folder):
        store.recover(folder)
        yield Draft(folder, cohort, replace)
