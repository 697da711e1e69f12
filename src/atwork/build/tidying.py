"""After a build: leave no trace of what has been deleted from the seeds."""

import shutil
from pathlib import Path

import duckdb

from atwork.build.ledger import COMPACTED
from atwork.build.quoting import sql_name, sql_text
from atwork.errors import AtworkError
from atwork.study import folders, report_folder
from atwork.study.seeds import LAYOUTS
from atwork.terminal import say

# Tables of earlier releases, which no build would replace.
RETIRED = (
    "int_participant_grading",
    "stg_covariates",
    "stg_cycles",
    "stg_languages",
    "stg_participant_profiles",
    "stg_quotes",
    "stg_readings",
)


def tidy(folder: Path, database: Path) -> None:
    """Whatever fails here is tried again after the next build."""
    for step in (lambda: _remove_stale_report(folder), lambda: _compact(folder, database)):
        try:
            step()
        except (AtworkError, OSError, duckdb.Error) as error:
            say(f"Warning: what was deleted from the seeds may linger in the study. {error}")


def _remove_stale_report(folder: Path) -> None:
    if report_folder.remove_if_stale(
        folder / report_folder.NAME, folders.input_fingerprint(folder)
    ):
        say("The report was of other inputs, and is removed. `atwork report` writes the new one.")


def _compact(folder: Path, database: Path) -> None:
    """DuckDB keeps dropped rows in free pages, so the live ones are copied to a new file."""
    if not database.exists():
        return
    database = database.resolve()
    fresh = database.with_name(".atwork-compacting.duckdb")
    try:
        with duckdb.connect(database, config=folders.DATABASE_OPTIONS) as old:
            if old.execute("from bookkeeping.ledger where name = ?", [COMPACTED]).fetchall():
                return
            absent = LAYOUTS.keys() - {path.stem for path in folders.seed_files(folder)}
            for name in (*absent, *RETIRED):
                old.execute(f"drop table if exists main.{name}")
            _delete(fresh)
            catalog = old.execute("select current_database()").fetchall()[0][0]
            old.execute("set force_compression = 'zstd'")  # for text: quicker, and smaller too
            old.execute(f"attach {sql_text(fresh)} as fresh")
            old.execute(f"copy from database {sql_name(catalog)} to fresh")
            old.execute("insert into fresh.bookkeeping.ledger values (?, '[{}, {}]')", [COMPACTED])
            old.execute("detach fresh")
        shutil.copymode(database, fresh)
        fresh.replace(database)
    finally:
        _delete(fresh)


def _delete(database: Path) -> None:
    for path in (database, database.with_name(f"{database.name}.wal")):
        path.unlink(missing_ok=True)
