"""What follows a run of dbt, which has no hook that comes after it lets go of the database."""

import atexit
from pathlib import Path

from dbt.adapters.duckdb.connections import DuckDBConnectionManager

from atwork.build.tidying import tidy
from atwork.terminal import say

# The folder and database of each study in which this process has built a table.
touched: set[tuple[Path, Path]] = set()
# Said below all that dbt prints.
last_words: list[str] = []


@atexit.register
def finish() -> None:
    DuckDBConnectionManager.close_all_connections()
    while touched:
        tidy(*touched.pop())
    while last_words:
        say(last_words.pop(0))
