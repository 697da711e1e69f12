"""Test a model against one that is nested in it."""

from collections.abc import Callable
from dataclasses import dataclass

import polars as pl

from atwork.formulas.grammar import FormulaError
from atwork.formulas.parsing import parse
from atwork.mixed.design import Frame
from atwork.mixed.joint import JointTest, chi_squared_test, wald_test
from atwork.mixed.result import Result

Fitter = Callable[[str, Frame], Result]


@dataclass(frozen=True)
class Comparison:
    """Both models on their common rows. Without a `test`, `reason` says why."""

    reduced: Result
    full: Result
    test: JointTest | None
    reason: str | None = None


def compare(reduced: str, full: str, data: Frame, fitter: Fitter) -> Comparison:
    """Test a model against one that is nested in it.

    The test is of 2 (log L_full - log L_reduced). Where the errors are clustered or the outcome
    is continuous, added coefficients get Wald's F test in its place.

    Args:
        reduced: A formula with the same outcome, and only some of the terms of `full`.
        full: The larger formula. Both are fitted on the rows that it can use.
        data: A Polars or pandas frame.
        fitter: Fits a formula to a frame; give one to set the library's options.

    Returns:
        Both results and the test, whose tail is halved for a lone variance.

    Raises:
        FormulaError: The formulas are not nested.
    """
    if not parse(reduced).nested_in(parse(full)):
        raise FormulaError(f"{reduced} is not nested in {full}.")
    # The full model reads every column that the reduced one does, so its rows are the common ones.
    large = fitter(full, data)
    rows = large.rows_used
    small = fitter(reduced, data[rows] if isinstance(data, pl.DataFrame) else data.iloc[rows])
    found = _test(small, large)
    return Comparison(small, large, *((None, found) if isinstance(found, str) else (found, None)))


def _test(small: Result, large: Result) -> JointTest | str:
    for result in (large, small):
        if not result.converged:
            return str(result.reason)
    df = len(large.params) - len(small.params)
    if df < 1 or small.nobs != large.nobs:
        return "The larger formula adds no parameter on these rows."
    added = [j for j, name in enumerate(large.fixed_names) if name not in small.fixed_names]
    is_random_part_same = small.sample.random_names == large.sample.random_names
    if large.uses_t and is_random_part_same and len(added) == df:
        return wald_test(large.estimate, added, True) or "There are too few people for a test."
    if large.uses_t and (added or large.sample.is_clustered):
        return "These likelihoods cannot be compared. Add fixed terms, or random ones, alone."
    gain = large.llf - (small.llf if small.sample.parts or added else large.estimate.plain_llf)
    if gain < -0.05:
        return "The larger model stopped at a lower maximum."
    return chi_squared_test(2 * gain, df, df == 1 and not is_random_part_same)
