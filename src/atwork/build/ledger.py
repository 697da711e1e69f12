"""What each table of study.duckdb was made from, so that `fct_build` cannot vouch for a stale one.

A table's recipe is a hash of all that it read: the study's inputs, and its parents' recipes as
they were then. It is current if its recipe is the one that building everything now would give.
"""

import json
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from duckdb import DuckDBPyConnection

from atwork.study.cache import digest
from atwork.study.folders import input_fingerprint
from atwork.study.release import code_fingerprint
from atwork.study.settings import MODEL_ROLES, located

STAMP = "fct_build"
# Its entry says that no table has changed since the file was last cleared of deleted rows.
COMPACTED = "(compacted)"
CREATE = """
create schema if not exists bookkeeping;
create table if not exists bookkeeping.ledger (
    name varchar, parents varchar[], runs_models boolean, recipe varchar
);
comment on table bookkeeping.ledger is 'One row per table: a hash of what it was made from.'
"""


class Entry(NamedTuple):
    name: str
    parents: list[str]
    runs_models: bool
    recipe: str = ""


class Ledger:
    def __init__(self, database: DuckDBPyConnection, folder: Path, given_settings: str) -> None:
        self._database, self._folder, self._given = database, folder, given_settings
        self._inputs = input_fingerprint(folder), given_settings, code_fingerprint(folder)
        rows = database.execute("from bookkeeping.ledger").fetchall()
        self._entries = {row[0]: Entry(*row) for row in rows}

    def open(self, table: Entry) -> None:
        """Call this before a table is built, so that a failure leaves nothing vouched for."""
        if self._recorded(table.name) != self._recipe(table, map(self._recorded, table.parents)):
            self._forget(table.name, COMPACTED)
        if STAMP in self._tables() and not self.are_current([STAMP]):
            self._database.execute(f"delete from main.{STAMP}")

    def close(self, table: Entry) -> None:
        recipe = self._recipe(table, map(self._recorded, table.parents))
        if recipe != self._recorded(table.name):
            self._forget(table.name, COMPACTED)
            self._database.execute(
                "insert into bookkeeping.ledger values (?, ?, ?, ?)", table._replace(recipe=recipe)
            )

    def are_current(self, names: Iterable[str]) -> bool:
        tables = self._tables()

        @cache
        def is_current(name: str) -> bool:
            return (
                (entry := self._entries.get(name)) is not None
                and name in tables
                and all(map(is_current, entry.parents))
                and entry.recipe == self._recipe(entry, map(self._recorded, entry.parents))
            )

        return all(map(is_current, names))

    def _recorded(self, name: str) -> str | None:
        return self._entries[name].recipe if name in self._entries else None

    def _recipe(self, table: Entry, parents: Iterable[str | None]) -> str:
        models = self._revisions() if table.runs_models else None
        return digest(self._inputs, models, list(parents)).hex()

    def _revisions(self) -> list[str | None]:
        from atwork.language.checkpoints import on_disk

        given: Mapping[str, Any] = json.loads(self._given)
        settings = located(given, self._folder)
        found = [on_disk(settings[role], role) for role in MODEL_ROLES]
        return [model.revision if model else None for model in found]

    def _tables(self) -> set[str]:
        query = "select table_name from duckdb_tables() where schema_name = 'main'"
        return {name for (name,) in self._database.execute(query).fetchall()}

    def _forget(self, *names: str) -> None:
        self._database.execute("delete from bookkeeping.ledger where name in ?", [list(names)])
        for name in names:
            self._entries.pop(name, None)
