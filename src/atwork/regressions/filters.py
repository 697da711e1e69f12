"""Apply a model's SQL filter, counting the rows that each AND-ed part drops."""

import json

import duckdb
import polars as pl

from atwork.errors import AtworkError

ISOLATED: dict[str, str | bool | int | float | list[str]] = {
    "enable_external_access": False,
    "autoinstall_known_extensions": False,
    "threads": 1,
}


class FilterError(AtworkError):
    """A filter that is not a condition on the study's rows."""


def apply_filter(rows: pl.DataFrame, condition: str | None) -> tuple[pl.DataFrame, dict[str, int]]:
    """Keep the rows where the condition is true. A row counts under the first part it fails."""
    # A fixed order makes sums, seeded draws and cache keys independent of the input's order.
    rows = rows.sort("participant_id", "subtask_id")
    if not (condition or "").strip():
        return rows, {}
    kept = pl.repeat(True, len(rows), eager=True)
    dropped: dict[str, int] = {}
    try:
        with duckdb.connect(config=ISOLATED) as connection:
            connection.register("study_rows", rows.with_row_index("_position").to_arrow())
            for part in _parts(connection, f"select (\n{condition}\n)"):
                query = f"select ({part})::boolean is true from study_rows order by _position"
                passes = connection.sql(query).pl().to_series()
                dropped.setdefault(part, int((kept & ~passes).sum()))
                kept &= passes
    except duckdb.Error as error:
        raise FilterError(f"The filter cannot be applied: {str(error).splitlines()[0]}") from None
    return rows.filter(kept), dropped


def _parts(connection: duckdb.DuckDBPyConnection, query: str) -> list[str]:
    """DuckDB's own parser finds the parts, so BETWEEN, OR and quoted text are safe."""

    def call(function: str, argument: str) -> str:
        return connection.execute(f"select {function}(?::varchar)", [argument]).fetchall()[0][0]

    tree = json.loads(call("json_serialize_sql", query))
    if tree["error"]:
        raise FilterError(f"The filter cannot be read: {tree['error_message']}")
    selected = tree["statements"][0]["node"].get("select_list", [])
    if len(tree["statements"]) != 1 or len(selected) != 1:
        raise FilterError("The filter must be one condition, such as completeness >= 1.")
    whole, parts = selected[0], []
    for node in whole["children"] if whole["type"] == "CONJUNCTION_AND" else [whole]:
        selected[0] = node
        text = call("json_deserialize_sql", json.dumps(tree)).removeprefix("SELECT ")
        bracketed = node["class"] in ("COMPARISON", "CONJUNCTION", "BETWEEN")
        parts.append(text[1:-1] if bracketed and text[0] + text[-1] == "()" else text)
    return parts
