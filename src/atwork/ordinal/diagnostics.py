"""Checks on a fitted model: nested comparison, proportional odds, and each group left out."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
import polars as pl

from atwork.ordinal.design import Array, Frame
from atwork.ordinal.estimability import standardised
from atwork.ordinal.estimation import Estimate, NoEstimate, estimate, invert
from atwork.ordinal.formula import FormulaError, parse
from atwork.ordinal.likelihood import Likelihood
from atwork.ordinal.newton import FLAT, maximise
from atwork.ordinal.result import ChiSquaredTest, OrdinalResult, chi_squared_test, fit

MAX_REFITS = 50
ONE_STEP_LIMIT = 0.5  # root mean square, in standard errors; a longer step is not trusted
ALL_TERMS = "(all)"


@dataclass(frozen=True)
class Comparison:
    """Both models on their common rows. Without a `test`, `reason` says why."""

    reduced: OrdinalResult
    full: OrdinalResult
    test: ChiSquaredTest | None
    reason: str | None = None


def compare(
    reduced: str, full: str, data: Frame, fitter: Callable[[str, Frame], OrdinalResult] = fit
) -> Comparison:
    """The likelihood-ratio test of two nested formulas."""
    if not parse(reduced).nested_in(parse(full)):
        raise FormulaError(f"{reduced} is not nested in {full}.")
    # The full model reads every column that the reduced one does, so its rows are the common ones.
    large = fitter(full, data)
    rows = large.design.data.index.to_numpy()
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
    """Likelihood-ratio tests that free a term's coefficient at each cutpoint, then all terms'."""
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


def leave_one_out(result: OrdinalResult, max_refits: int = MAX_REFITS) -> pd.DataFrame:
    """The coefficients without each group in turn.

    Beyond `max_refits` groups, one Newton step from the full fit stands in for a refit unless the
    step is long. That keeps the work linear in the groups; `method` says which was done.
    """
    found, sample, rows = result.estimate, result.sample, []
    for group, own in enumerate(sample.group_rows() if sample.random_names else []):
        method, reason = "one_step", None
        cells = _one_step(found, own) if len(sample.groups) > max_refits else None
        if cells is None:
            method = "refit"
            try:
                refit = estimate(sample.take(sample.group != group), found.points, found.parameters)
                cells = _coefficients(refit.values, refit.sampling_covariance)
            except NoEstimate as failure:
                reason, cells = failure.reason, ((np.nan, np.nan) for _ in sample.fixed_names)
        rows += [
            (sample.groups[group], term, *cell, method, reason)
            for term, cell in zip(sample.fixed_names, cells, strict=False)
        ]
    return pd.DataFrame(
        rows, columns=["group", "term", "estimate", "std_error", "method", "reason"]
    )


def _one_step(found: Estimate, own: Array) -> Iterator[tuple[float, float]] | None:
    scaling, point = found.scaling, found.point
    y, x, z = scaling.sample.y[own], scaling.x[own], scaling.z[own]
    part = Likelihood(y, x, z, np.zeros_like(y), scaling.n_cuts).at(point.theta, found.points)
    information, gradient = point.information - part.information, point.gradient - part.gradient
    # Most of the information on something must not rest on this group alone.
    if np.linalg.eigvalsh(information - point.information / 2)[0] < -FLAT:
        return None
    covariance = invert(information)
    step = covariance @ gradient
    if step @ gradient > ONE_STEP_LIMIT**2 * len(step):
        return None
    jacobian = scaling.jacobian(point.theta + step)
    return _coefficients(scaling.reported(point.theta + step), jacobian @ covariance @ jacobian.T)


def _coefficients(values: Array, covariance: Array) -> Iterator[tuple[float, float]]:
    return zip(values, np.sqrt(covariance.diagonal()), strict=True)
