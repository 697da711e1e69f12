"""Tests of several parameters at once."""

from dataclasses import dataclass

import numpy as np
from scipy.special import chdtrc, fdtrc

from atwork.mixed.estimate import Estimate


@dataclass(frozen=True)
class JointTest:
    statistic: float
    df: int
    p_value: float
    distribution: str

    def __str__(self) -> str:
        return f"{self.distribution} = {self.statistic:.2f}, p = {self.p_value:.4g}"


def chi_squared_test(statistic: float, df: int, one_variance: bool = False) -> JointTest:
    """A lone variance is tested on its boundary, which halves the tail."""
    statistic = float(statistic) if statistic > 1e-8 else 0.0
    tail = float(chdtrc(df, statistic))
    if one_variance:
        return JointTest(statistic, df, tail / 2 if statistic else 1.0, "chibar2(01)")
    return JointTest(statistic, df, tail, f"chi2({df})")


def wald_test(found: Estimate, columns: list[int], use_t: bool) -> JointTest | None:
    """With t, Hotelling's F on the fewest degrees of freedom of any term: for one, the t test."""
    tests, size = found.tests(np.eye(len(found.values))[columns], use_t), len(columns)
    covariance, left = (
        found.sampling_covariance[np.ix_(columns, columns)],
        tests.df.min() - size + 1,
    )
    if np.isnan(tests.std_error).any() or left < 1:
        return None
    ratios, sds = tests.estimate / tests.std_error, np.sqrt(covariance.diagonal())
    correlations = covariance / np.outer(sds, sds)
    statistic = float(ratios @ np.linalg.pinv(correlations, hermitian=True) @ ratios)
    if not use_t:
        return chi_squared_test(statistic, size)
    statistic *= left / (tests.df.min() * size)
    return JointTest(statistic, size, float(fdtrc(size, left, statistic)), f"F({size}, {left:.4g})")
