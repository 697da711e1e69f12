"""Checks on a fitted model: comparison with a nested one, and proportional odds."""

from collections.abc import Callable

import numpy as np
import pandas as pd
import polars as pl

from atwork.formulas.grammar import FormulaError
from atwork.formulas.parsing import parse
from atwork.formulas.results import Comparison, Frame
from atwork.ordinal.estimability import standardised
from atwork.ordinal.estimation import Estimate
from atwork.ordinal.newton import FLAT, maximise
from atwork.ordinal.result import OrdinalResult, chi_squared_test, fit

ALL_TERMS = "(all)"


def compare(
    reduced: str, full: str, data: Frame, fitter: Callable[[str, Frame], OrdinalResult] = fit
) -> Comparison[OrdinalResult]:
    """Test a model against one that is nested in it, by 2 (log L_full - log L_reduced).

    Args:
        reduced: A formula with the same outcome, and only some of the terms of `full`.
        full: The larger formula. Both are fitted on the rows that it can use.
        data: A Polars or pandas frame.
        fitter: Fits a formula to a frame; give one to set the quadrature points.

    Returns:
        Both results and the chi-squared test, whose tail is halved for a lone variance.

    Raises:
        FormulaError: The formulas are not nested.
    """
    if not parse(reduced).nested_in(parse(full)):
        raise FormulaError(f"{reduced} is not nested in {full}.")
    # The full model reads every column that the reduced one does, so its rows are the common ones.
    large = fitter(full, data)
    rows = large.rows_used
    small = fitter(reduced, data[rows] if isinstance(data, pl.DataFrame) else data.iloc[rows])
    if failed := [result for result in (large, small) if not result.converged]:
        return Comparison(small, large, None, failed[0].reason)
    df = len(large.params) - len(small.params)
    if df < 1 or small.nobs != large.nobs:
        return Comparison(small, large, None, "The larger formula adds no parameter on these rows.")
    if large.llf < small.llf - 0.05:
        return Comparison(small, large, None, "The larger model stopped at a lower maximum.")
    one_variance = df == 1 and large.sample.random_names != small.sample.random_names
    return Comparison(small, large, chi_squared_test(2 * (large.llf - small.llf), df, one_variance))


def proportional_odds(result: OrdinalResult) -> pd.DataFrame:
    """Test whether each coefficient is the same at every cutpoint, and then whether all are.

    Each test is a likelihood ratio, against the model with b_k in place of b at cutpoint k.

    Args:
        result: A fit that converged.

    Returns:
        A row per test: `term`, `statistic`, `df`, `p_value`, and any caution in `reason`.
    """
    names = result.sample.fixed_names
    tests = {name: [column] for column, name in enumerate(names)}
    if len(names) > 1:
        tests[ALL_TERMS] = list(range(len(names)))
    rows = [(name, *_relax(result.estimate, columns)) for name, columns in tests.items()]
    return pd.DataFrame(rows, columns=["term", "statistic", "df", "p_value", "reason"])


def _relax(found: Estimate, columns: list[int]) -> tuple[float, int, float, str | None]:
    scaling, points = found.scaling, max(found.points, 1)
    df = len(columns) * (scaling.n_cuts - 1)
    if not df:
        return np.nan, df, np.nan, "With two categories there is nothing to test."
    likelihood = scaling.likelihood(extra=columns)
    start = np.insert(found.point.theta, scaling.n_fixed, np.zeros(df))
    point, reached = maximise(likelihood, likelihood.at(start, points), points)
    fixed = slice(likelihood.n_fixed)
    if not reached or np.linalg.eigvalsh(point.information[fixed, fixed])[0] < 10 * FLAT:
        return np.nan, df, np.nan, "Too few rows in some category to free the coefficient."
    shifts = point.theta[scaling.n_fixed : likelihood.n_fixed].reshape(len(columns), -1)
    cutpoints = point.theta[scaling.n_terms : scaling.n_fixed]
    moved = standardised(scaling.sample.x[:, columns]) @ shifts
    cutpoints = cutpoints - np.pad(moved, ((0, 0), (1, 0)))
    crossed = int((np.diff(cutpoints) < 0).any(axis=1).sum())
    caution = f"The freed curves cross in {crossed} rows, so the test may overstate the evidence."
    test = chi_squared_test(2 * (point.llf - found.point.llf), df)
    return test.statistic, df, test.p_value, caution if crossed else None
