"""The test of proportional odds."""

from collections.abc import Sequence
from typing import Any, cast

import numpy as np
import pandas as pd

from atwork.mixed.errors import NoEstimate
from atwork.mixed.estimability import standardised
from atwork.mixed.joint import chi_squared_test
from atwork.mixed.newton import FLAT, Point, maximise
from atwork.mixed.result import Result
from atwork.mixed.sample import Array
from atwork.mixed.secant import summit
from atwork.ordinal.estimate import LogitEstimate, quadrature
from atwork.ordinal.laplace import Laplace

ALL_TERMS = "(all)"


def proportional_odds(result: Result, terms: Sequence[str] | None = None) -> pd.DataFrame:
    """Test whether each coefficient is the same at every cutpoint, and then whether all are.

    Each test is a likelihood ratio, against the model with b_k in place of b at cutpoint k.

    Args:
        result: An ordinal fit that converged.
        terms: The coefficients to test, if not all.

    Returns:
        A row per test: `term`, `statistic`, `df`, `p_value`, and any caution in `reason`.
    """
    names, found = result.fixed_names, cast(LogitEstimate, result.estimate)
    tests = {name: [names.index(name)] for name in (names if terms is None else terms)}
    if len(tests) > 1:
        tests[ALL_TERMS] = [column for (column,) in tests.values()]
    rows = [{"term": name} | _relax(found, columns) for name, columns in tests.items()]
    return pd.DataFrame(rows, columns=["term", "statistic", "df", "p_value", "reason"])


def _relax(found: LogitEstimate, columns: list[int]) -> dict[str, Any]:
    scaling, relaxed = found.scaling, standardised(found.sample.x[:, columns])
    df = len(columns) * (scaling.n_cuts - 1)
    if not df:
        return {"df": df, "reason": "With two categories there is nothing to test."}
    if found.is_robust:
        return {"df": df, "reason": "The test needs a random part for rows that share a person."}
    point = _maximum(found, relaxed, np.insert(found.theta, scaling.n_fixed, np.zeros(df)))
    fixed = slice(scaling.n_fixed + df)
    if not point or np.linalg.eigvalsh(point.information[fixed, fixed])[0] < 10 * FLAT:
        return {"df": df, "reason": "Too few rows in some category to free the coefficient."}
    shifts = point.theta[scaling.n_fixed : fixed.stop].reshape(len(columns), -1)
    cutpoints = point.theta[scaling.n_terms : scaling.n_fixed]
    cutpoints = cutpoints - np.pad(relaxed @ shifts, ((0, 0), (1, 0)))
    crossed = int((np.diff(cutpoints) < 0).any(axis=1).sum())
    caution = f"The freed curves cross in {crossed} rows, so the test may overstate the evidence."
    test = chi_squared_test(2 * (point.llf - found.llf), df)
    return vars(test) | {"reason": caution if crossed else None}


def _maximum(found: LogitEstimate, relaxed: Array, start: Array) -> Point | None:
    if found.points or not found.sample.parts:
        likelihood = quadrature(found.scaling, found.points, relaxed=relaxed)
        point, reached = maximise(likelihood, likelihood.at(start))
        return point if reached else None
    try:
        return summit(Laplace(found.scaling, relaxed), [start])
    except NoEstimate:
        return None
