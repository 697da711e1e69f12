"""What dbt loads from a study's profiles.yml: it ties a run to the study's own folder."""

import atexit
import gc
import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Lock
from typing import Any

from dbt.adapters.duckdb.connections import DuckDBConnectionManager
from dbt.adapters.duckdb.plugins import BasePlugin
from dbt.flags import get_flags
from dbt_common.exceptions import DbtRuntimeError
from duckdb import DuckDBPyConnection

from atwork.build import ledger
from atwork.build.entering import Bookkeeper, Node
from atwork.build.functions import PURE_FUNCTIONS, Function, register, study_functions
from atwork.build.inputs import Inputs
from atwork.build.ledger import Ledger
from atwork.build.tidying import tidy
from atwork.study.folders import DATABASE_OPTIONS, GC_THRESHOLD
from atwork.study.project import located
from atwork.study.scaffold import upgrade
from atwork.terminal import say

# The folder and database of each study in which this process has built a table.
_touched: set[tuple[Path, Path]] = set()
# Said at the very end, below all that dbt prints.
_last_words: list[str] = []


def study_folder() -> Path:
    return Path(getattr(get_flags(), "PROJECT_DIR", None) or ".").resolve()


def settings_in(table: Any) -> dict[str, Any]:
    """For Python models: the row of stg_settings, with its folders found in this study."""
    return located(table.pl().row(0, named=True), study_folder())


@atexit.register
def finish() -> None:
    """Release the database, which dbt would keep locked, and tidy up after the run."""
    DuckDBConnectionManager.close_all_connections()
    while _touched:
        tidy(*_touched.pop())
    while _last_words:
        say(_last_words.pop(0))


class Plugin(BasePlugin):
    def initialize(self, plugin_config: dict[str, Any]) -> None:
        self.folder, self._lock = study_folder(), Lock()
        self.inputs = Inputs(self.folder, getattr(get_flags(), "VARS", None) or {})
        gc.set_threshold(*GC_THRESHOLD)
        if upgrade(self.folder):
            raise DbtRuntimeError(
                "vendor/atwork held another release's models, and now has those of the installed "
                "one. Run the command again."
            )

    def update_connection_config(self, creds: Any, config: dict[str, Any]) -> None:
        config |= DATABASE_OPTIONS | config
        # dbt would start from the working folder, which with --project-dir may be another study.
        self.database = self.folder / creds.path
        creds.path = str(self.database)

    def configure_connection(self, conn: DuckDBPyConnection) -> None:
        self.connection = conn
        self._bookkeeper: Bookkeeper | None = None
        conn.execute(ledger.CREATE)
        own = {
            "open_entry": Function(self._open_entry, "varchar", "boolean"),
            "close_entry": Function(self._close_entry, "varchar varchar", "boolean"),
            "are_current": Function(self._are_current, "varchar[]", "boolean"),
            "say": Function(say, "varchar", "boolean"),
            "say_last": Function(_last_words.append, "varchar", "boolean"),
        }
        register(conn, PURE_FUNCTIONS | study_functions(self.folder) | own)

    @contextmanager
    def _books(self) -> Iterator[Bookkeeper]:
        """They are opened with the first table, so that `dbt show` leaves the stamp alone."""
        with self._lock:
            if not self._bookkeeper:
                _touched.add((self.folder, self.database))
                books = Ledger(self.connection.cursor(), self.inputs)
                self._bookkeeper = Bookkeeper(books, getattr(get_flags(), "FULL_REFRESH", False))
            yield self._bookkeeper

    def _open_entry(self, node: str) -> bool:
        with self._books() as books:
            return books.open(Node(**json.loads(node)))

    def _close_entry(self, node: str, comments: str) -> None:
        with self._books() as books:
            books.close(Node(**json.loads(node)), json.loads(comments))

    def _are_current(self, tables: list[str]) -> bool:
        with self._lock, self.connection.cursor() as cursor:
            books = self._bookkeeper.ledger if self._bookkeeper else Ledger(cursor, self.inputs)
            return books.are_current(tables)
