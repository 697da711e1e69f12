"""An import's changes, held in memory until all of its files have been read."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

from atwork.errors import AtworkError
from atwork.importing.participants import Roster
from atwork.importing.table import SeedTable
from atwork.study import folders, store
from atwork.study.scaffold import keep_codebook_out_of_git

SET_ASIDE = "set_aside"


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


def listing(items: Iterable[str], separator: str = ", ", limit: int = 40) -> str:
    distinct = list(dict.fromkeys(items))
    rest = [f"and {len(distinct) - limit:,} more"] if len(distinct) > limit else []
    return separator.join(distinct[:limit] + rest)


def bullets(items: Iterable[str], limit: int = 40) -> str:
    return "\n  " + listing(items, "\n  ", limit)
