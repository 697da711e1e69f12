"""Which kind of model an outcome gets, and the library that fits it."""

from collections.abc import Mapping
from typing import Any, cast, get_args

import numpy as np
import polars as pl

from atwork import linear, ordinal
from atwork.formulas.grammar import FormulaError
from atwork.formulas.parsing import ModelFormula, parse
from atwork.mixed.design import build
from atwork.mixed.estimability import MAX_CATEGORIES
from atwork.mixed.result import Result
from atwork.mixed.sample import Family
from atwork.study.seeds import ATTEMPT

WHO = "participant_id"
ORDINAL_SPAN = 10
ANSWERS = dict.fromkeys(("yes", "y", "true", "pass"), 1) | dict.fromkeys(
    ("no", "n", "false", "fail"), 0
)

Scales = Mapping[str, tuple[int, int]]


def named_family(name: str) -> Family:
    if name not in get_args(Family):
        raise FormulaError(f"The family must be {', '.join(get_args(Family))} or blank.")
    return cast(Family, name)


def inferred_family(formula: ModelFormula, rows: pl.DataFrame, scales: Scales) -> Family:
    """A grade goes by its scale, and anything else by the values in the whole study."""
    if formula.outcome.expr in scales:
        lowest, highest = scales[formula.outcome.expr]
        span = highest - lowest
        return "binary" if span == 1 else "ordinal" if span < MAX_CATEGORIES else "continuous"
    alone = parse(f"{formula.text.partition('~')[0]} ~ 1")
    values = np.unique(
        build(alone, with_numeric_outcome(formula, rows), "continuous", None).sample.y
    )
    if len(values) == 2:
        return "binary"
    is_scale = len(values) > 2 and (values % 1 == 0).all() and np.ptp(values) <= ORDINAL_SPAN
    return "ordinal" if is_scale else "continuous"


def with_numeric_outcome(formula: ModelFormula, rows: pl.DataFrame) -> pl.DataFrame:
    """A column of yes and no, or their like, becomes 1 and 0."""
    name = formula.outcome.expr
    if rows.schema.get(name) == pl.String:
        words = rows[name].str.to_lowercase()
        if {*words.drop_nulls()} <= ANSWERS.keys():
            return rows.with_columns(words.replace_strict(ANSWERS, return_dtype=pl.Int64))
    return rows


def fit(formula: str, rows: Any, family: Family, quadrature_points: int) -> Result:
    errors: dict[str, Any] = {
        "cluster": WHO,
        "always_cluster": _repeats_attempts(parse(formula), rows),
    }
    if family == "continuous":
        return linear.fit(formula, rows, **errors)
    return ordinal.fit(formula, rows, quadrature_points, family=family, **errors)


def _repeats_attempts(formula: ModelFormula, rows: pl.DataFrame) -> bool:
    """Whether an attempt's subtasks would count as separate evidence about its own predictor.

    They would, unless the attempt has a random effect or each person a slope for that predictor.
    """
    if "subtask_id" not in rows:
        return False
    rows, own = rows.drop_nulls(formula.columns), [p for p in formula.random if WHO in p.by]
    n_people, n_attempts = rows.n_unique(WHO), rows.n_unique(ATTEMPT)
    if n_attempts in (n_people, len(rows)) or any("task" in part.by for part in own):
        return False
    allowed_for = {name for part in own for name in (*part.by, *part.columns)}
    return any(
        rows.n_unique(list({*ATTEMPT, name})) == n_attempts
        and rows.n_unique([WHO, name]) > n_people
        for name in {*formula.predictors} - allowed_for - {WHO}
    )
