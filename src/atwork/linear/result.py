"""Fit a linear model."""

import pandas as pd

from atwork.formulas.parsing import parse
from atwork.linear.estimation import estimate
from atwork.mixed import comparison
from atwork.mixed.comparison import Comparison, Fitter
from atwork.mixed.design import Frame, build
from atwork.mixed.result import Result
from atwork.mixed.sample import Array


class LinearResult(Result):
    def _outcomes(self, eta: Array, z: Array) -> pd.DataFrame:
        return pd.DataFrame({"mean": eta + self.params["Intercept"]})


def fit(
    formula: str, data: Frame, *, cluster: str | None = None, always_cluster: bool = False
) -> LinearResult:
    """Fit y = Intercept + x'b + z'u + noise.

    With random parts, the fit is by REML, and t has Satterthwaite's degrees of freedom. With none,
    it is by least squares, with HC3 errors and t on the residual degrees of freedom.

    Args:
        formula: Such as `y ~ a * b + (1 + a | person) + (1 | item)`.
        data: A Polars or pandas frame. Rows with a gap in a column that is used are left out,
            and counted in the result's `dropped`.
        cluster: The column that says whose each row is. If rows share a person who has no random
            intercept, the errors are clustered on it.
        always_cluster: Cluster the errors even if people have a random intercept.

    Returns:
        The result. Data that cannot support the model do not raise: `converged` is then false,
        `status` and `reason` say why, and every estimate is NaN.

    Raises:
        FormulaError: The formula is outside the grammar, or does not suit the columns.
    """
    return LinearResult(
        build(parse(formula), data, "continuous", cluster, always_cluster), estimate
    )


def compare(reduced: str, full: str, data: Frame, fitter: Fitter = fit) -> Comparison:
    """Test a model against one that is nested in it; see `atwork.mixed.comparison.compare`."""
    return comparison.compare(reduced, full, data, fitter)
