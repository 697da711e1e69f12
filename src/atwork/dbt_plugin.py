"""SQL functions through which the dbt macros reach a study's files."""

from importlib.metadata import version
from pathlib import Path
from typing import Any

from dbt.adapters.duckdb.plugins import BasePlugin
from duckdb import DuckDBPyConnection

from atwork.study.folders import input_fingerprint
from atwork.study.seeds import LAYOUTS, read_seed
from atwork.study.settings import Settings
from atwork.study.store import JOURNAL

PACKAGES = (
    "atwork",
    "dbt-core",
    "duckdb",
    "sentence-transformers",
    "torch",
    "numpy",
    "scipy",
    "statsmodels",
)


def seed_columns(name: str, path: str) -> list[str]:
    """The layout's columns, whether or not the file has them, then the file's others."""
    known = LAYOUTS[name].columns if name in LAYOUTS else ()
    return list(dict.fromkeys([*known, *(read_seed(Path(path)).columns if path else ())]))


def seed_rows(path: str, columns: list[str]) -> list[dict[str, Any]]:
    seed = read_seed(Path(path))
    rows = [(row.number, None, None, [*map(row.cells.get, columns)]) for row in seed.rows]
    faults: list[tuple[Any, ...]] = [(*problem, []) for problem in seed.problems]
    fields = ("source_row", "problem", "remedy", "cells")
    return [dict(zip(fields, row, strict=True)) for row in (*rows, *faults)]


FUNCTIONS: dict[str, tuple[Any, list[str], str]] = {
    "atwork_seed_names": (lambda: list(LAYOUTS), [], "varchar[]"),
    "atwork_seed_columns": (seed_columns, ["varchar", "varchar"], "varchar[]"),
    "atwork_seed_rows": (
        seed_rows,
        ["varchar", "varchar[]"],
        "struct(source_row integer, problem varchar, remedy varchar, cells varchar[])[]",
    ),
    "atwork_setting_names": (lambda: list(Settings.model_fields), [], "varchar[]"),
    "atwork_versions": (
        lambda: {name: version(name) for name in PACKAGES},
        [],
        "map(varchar, varchar)",
    ),
    "atwork_input_fingerprint": (
        lambda path: input_fingerprint(Path(path)),
        ["varchar"],
        "varchar",
    ),
    "atwork_import_is_unfinished": (
        lambda path: (Path(path) / JOURNAL).is_dir(),
        ["varchar"],
        "boolean",
    ),
}


class Plugin(BasePlugin):
    def configure_connection(self, conn: DuckDBPyConnection) -> None:
        for name, (function, takes, gives) in FUNCTIONS.items():
            parameters: list[Any] = [conn.sqltype(kind) for kind in takes]
            conn.create_function(name, function, parameters, conn.sqltype(gives), side_effects=True)
