"""What dbt loads from a study's profiles.yml: it ties a run to the study's own folder."""

import atexit
import json
from pathlib import Path
from typing import Any

from dbt.adapters.duckdb.connections import DuckDBConnectionManager
from dbt.adapters.duckdb.plugins import BasePlugin
from dbt.flags import get_flags
from dbt_common.exceptions import DbtRuntimeError
from duckdb import DuckDBPyConnection

from atwork.build import ledger
from atwork.build.functions import PURE_FUNCTIONS, Function, register, study_functions
from atwork.build.ledger import Entry, Ledger
from atwork.build.tidying import tidy
from atwork.study.folders import DATABASE_OPTIONS
from atwork.study.scaffold import upgrade
from atwork.study.settings import located
from atwork.terminal import say

# The folder and database of each study in which this process has built a table.
_touched: set[tuple[Path, Path]] = set()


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


class Plugin(BasePlugin):
    def initialize(self, plugin_config: dict[str, Any]) -> None:
        self.folder = study_folder()
        self.building: dict[str, Ledger] = {}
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
        conn.execute(ledger.CREATE)
        own = {
            "open_entry": Function(self._open_entry, "varchar varchar", "boolean"),
            "close_entry": Function(self._close_entry, "varchar", "boolean"),
            "are_current": Function(self._are_current, "varchar[] varchar", "boolean"),
            "say": Function(say, "varchar", "boolean"),
        }
        register(conn, PURE_FUNCTIONS | study_functions(self.folder) | own)

    def _open_entry(self, table: str, given_settings: str) -> None:
        """The inputs are noted now, so that a file saved meanwhile leaves the table stale."""
        _touched.add((self.folder, self.database))
        self.building[table] = Ledger(self.connection.cursor(), self.folder, given_settings)
        self.building[table].open(Entry(**json.loads(table)))

    def _close_entry(self, table: str) -> None:
        self.building.pop(table).close(Entry(**json.loads(table)))

    def _are_current(self, tables: list[str], given_settings: str) -> bool:
        with self.connection.cursor() as cursor:
            return Ledger(cursor, self.folder, given_settings).are_current(tables)
