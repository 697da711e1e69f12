"""Apply a model's filter, counting the rows that each AND-ed part drops.

A filter is read by DuckDB's own parser, and only what is listed here is evaluated.
"""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

import duckdb
import polars as pl

from atwork.errors import AtworkError

ISOLATED: dict[str, str | bool | int | float | list[str]] = {
    "enable_external_access": False,
    "autoinstall_known_extensions": False,
    "threads": 1,
}
MAX_LENGTH = 20_000
MAX_DEPTH = 30
CLASSES = ("COLUMN_REF", "CONSTANT", "COMPARISON", "BETWEEN", "CONJUNCTION", "OPERATOR", "CASE")
# ~~ and its kin are LIKE and ILIKE, and `in [...]` is contains(list_value(...)).
OPERATORS = ("+", "-", "*", "/", "//", "%", "^", "**", "||", "~~", "!~~", "~~*", "!~~*")
ON_ONE_TYPE = (
    "abs ceil floor round sqrt ln log exp least greatest nullif isfinite isnan length lower upper "
    "trim starts_with ends_with contains regexp_matches regexp_full_match list_value"
)
ON_TEXT_AND_NUMBER = ("left", "right", "substr", "substring", "split_part", "if")
FUNCTIONS = (*ON_ONE_TYPE.split(), *ON_TEXT_AND_NUMBER)

Node = dict[str, Any]


class FilterError(AtworkError):
    """A filter that is not a condition on the study's rows."""


def apply_filter(
    rows: pl.DataFrame, condition: str | None, unit: list[str]
) -> tuple[pl.DataFrame, dict[str, int]]:
    """Keep the rows that pass. A unit counts under the part that drops the last of its rows."""
    dropped: dict[str, int] = {}
    with _reading(condition) as parsed:
        for part in parsed.parts(rows) if parsed else []:
            passing = rows.filter(parsed.passes(part, rows))
            dropped.setdefault(part, rows.n_unique(unit) - passing.n_unique(unit))
            rows = passing
    return rows, dropped


@lru_cache
def filter_columns(condition: str | None) -> list[str]:
    with _reading(condition) as parsed:
        return list(_columns_in(parsed.whole)) if parsed else []


@contextmanager
def _reading(condition: str | None) -> Iterator[Any]:
    if not condition or not condition.strip():
        yield None
        return
    try:
        with duckdb.connect(config=ISOLATED) as connection:
            yield _Filter(connection, condition)
    except duckdb.Error as error:
        raise FilterError(f"The filter cannot be applied: {str(error).splitlines()[0]}") from None
    except RecursionError:
        raise FilterError(f"The filter is nested beyond the limit of {MAX_DEPTH} levels.") from None


def _columns_in(node: Node) -> Iterator[str]:
    yield from (name.lower() for name in node.get("column_names", []))
    for operand in _operands(node):
        yield from _columns_in(operand)


class _Filter:
    def __init__(self, connection: duckdb.DuckDBPyConnection, condition: str) -> None:
        if len(condition) > MAX_LENGTH:
            raise FilterError(f"The filter is longer than the limit of {MAX_LENGTH:,} characters.")
        self.connection = connection
        tree = json.loads(self._call("json_serialize_sql", f"select (\n{condition}\n)"))
        if tree["error"]:
            raise FilterError(f"The filter cannot be read: {tree['error_message']}")
        query, expressions = tree["statements"][0]["node"], list(_operands(tree))
        if len(expressions) != 1 or expressions != query.get("select_list"):
            raise FilterError("The filter must be one condition, such as completeness >= 1.")
        self.whole = expressions[0]
        # Rebuilt from the expression alone, so that no clause comes along with it.
        self.tree = json.loads(self._call("json_serialize_sql", "select 1"))

    def passes(self, part: str, rows: pl.DataFrame) -> pl.Series:
        self._show(rows)
        query = f"select ({part})::boolean is true from study_rows order by _position"
        return self.connection.sql(query).pl().to_series()

    def _show(self, rows: pl.DataFrame) -> None:
        self.connection.register("study_rows", rows.with_row_index("_position").to_arrow())

    def parts(self, rows: pl.DataFrame) -> Iterator[str]:
        self._show(rows)
        self._check(self.whole, 0)
        is_and = self.whole["type"] == "CONJUNCTION_AND"
        for node in self.whole["children"] if is_and else [self.whole]:
            if self._types([node]) == {"text"}:
                raise FilterError(f"The filter needs a condition, and {self._sql(node)} is text.")
            yield self._sql(node)

    def _check(self, node: Node, depth: int) -> None:
        if depth > MAX_DEPTH:
            raise RecursionError
        function = node.get("function_name", "").lower()
        if node["class"] not in (*CLASSES, "CAST", "TYPE") and (
            node["class"] != "FUNCTION" or function not in (*OPERATORS, *FUNCTIONS)
        ):
            raise FilterError(
                f"The filter cannot hold {self._sql(node)}. It may hold columns, values, "
                f"operators, case, cast and the functions {', '.join(FUNCTIONS)}."
            )
        operands = list(_operands(node))
        for operand in operands:
            self._check(operand, depth + 1)
        may_mix = node["class"] in ("CASE", "CAST", "TYPE") or function in ON_TEXT_AND_NUMBER
        # DuckDB would make a number of the text, and so take the id 1.10 for 1.1.
        if len(operands) > 1 and not may_mix and self._types(operands) == {"text", "number"}:
            raise FilterError(
                f"The filter compares text with a number in {self._sql(node)}. "
                "Put an id in single quotes, as in subtask_id != '1.1', and a number in none."
            )

    def _types(self, nodes: list[Node]) -> set[str]:
        typed = ", ".join(f"typeof({self._sql(node)})" for node in nodes)
        one_row = "(select 1) left join (from study_rows limit 0) on true"
        return {
            "text" if name.startswith(("VARCHAR", "ENUM")) else "number"
            for name in self.connection.sql(f"select {typed} from {one_row}").fetchall()[0]
            if "NULL" not in name
        }

    def _sql(self, node: Node) -> str:
        self.tree["statements"][0]["node"]["select_list"] = [node]
        text = self._call("json_deserialize_sql", json.dumps(self.tree)).removeprefix("SELECT ")
        bracketed = node["class"] in ("COMPARISON", "CONJUNCTION", "BETWEEN")
        return text[1:-1] if bracketed and text[0] + text[-1] == "()" else text

    def _call(self, function: str, argument: str) -> str:
        query = f"select {function}(?::varchar)"
        return self.connection.execute(query, [argument]).fetchall()[0][0]


def _operands(parent: Any) -> Iterator[Node]:
    """The expressions next below, under whatever keys this DuckDB release gives them."""
    for child in parent.values() if isinstance(parent, dict) else parent:
        if isinstance(child, dict) and "class" in child:
            yield child
        elif isinstance(child, dict | list):
            yield from _operands(child)
