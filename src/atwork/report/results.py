"""Read access to a study's tables, given only if they match its inputs."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

import duckdb
import polars as pl

from atwork.errors import AtworkError
from atwork.study import folders, release

Row = dict[str, Any]
# SVG, GraphML and Word cannot hold these. One space for each keeps offsets true.
NOT_XML = r"[\x00-\x08\x0b\x0c\x0e-\x1f\x{fffe}\x{ffff}]"


class Results:
    def __init__(
        self, database: duckdb.DuckDBPyConnection, folder: Path, include_text: bool
    ) -> None:
        self._database = database
        self.name = folder.resolve().name
        self.is_synthetic = (folder / "seeds" / "synthetic.json").exists()
        self.include_text = include_text

    def frame(self, query: str, *parameters: Any) -> pl.DataFrame:
        found = self._database.sql(query, params=parameters or None).pl()
        return found.with_columns(
            pl.col(pl.String).str.replace_all(NOT_XML, " "),
            pl.col(pl.List(pl.String)).list.eval(pl.element().str.replace_all(NOT_XML, " ")),
        )

    def rows(self, query: str, *parameters: Any) -> list[Row]:
        return self.frame(query, *parameters).to_dicts()

    def row(self, query: str) -> Row:
        return self.rows(query)[0]

    def by_participant(self, query: str) -> defaultdict[str, list[Row]]:
        """One query for everyone, so that time grows with the study and not with its square."""
        return grouped(self.rows(query), "participant_id")

    @cached_property
    def settings(self) -> Row:
        return self.row("from stg_settings")

    @property
    def codes(self) -> str:
        """dim_codes as SQL, with a `label` and `shown_name` that keep in-vivo codes private."""
        is_shown = f"{self.include_text} or not is_in_vivo"
        return f"""(select *, if({is_shown}, code, 'codebook row ' || source_row) as label,
            if({is_shown}, name, '[in a participant''s words]') as shown_name from dim_codes)"""

    @cached_property
    def subtasks(self) -> dict[str, Row]:
        """In outline order."""
        found = self.rows(
            "select *, concat_ws('  ', subtask_id, nullif(name, subtask_id)) as label "
            "from dim_subtasks order by outline_order"
        )
        return {subtask["subtask_id"]: subtask for subtask in found}


def grouped(rows: Iterable[Row], key: str) -> defaultdict[Any, list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[row[key]].append(row)
    return groups


@contextmanager
def current_results(folder: Path, include_text: bool) -> Iterator[Results]:
    with folders.connect(folder) as database:
        try:
            built = database.execute(
                "select input_fingerprint, code_fingerprint from fct_build"
            ).fetchall()
        except (duckdb.CatalogException, duckdb.BinderException):
            built = []
        if not built:
            raise AtworkError(f"The last build of {folder} was not whole. Run `atwork build`.")
        if built[0][0] != folders.input_fingerprint(folder):
            raise AtworkError(
                f"The seeds or settings of {folder} changed since its build. Run `atwork build`."
            )
        if built[0][1] != release.code_fingerprint(folder):
            raise AtworkError(
                f"{folder} was built by another release, or with other macros. Run `atwork build`."
            )
        yield Results(database, folder, include_text)
