"""Fit an ordered or binary logit."""

from functools import partial
from typing import Literal

import numpy as np
import pandas as pd

from atwork.errors import AtworkError
from atwork.formulas.parsing import parse
from atwork.mixed import comparison
from atwork.mixed.comparison import Comparison, Fitter
from atwork.mixed.design import Frame, build
from atwork.mixed.result import Result
from atwork.mixed.sample import Array
from atwork.ordinal.estimation import estimate
from atwork.ordinal.probabilities import cumulative

MAX_SETTING = 100


class OrdinalResult(Result):
    def _outcomes(self, eta: Array, z: Array) -> pd.DataFrame:
        below = cumulative(self.estimate.parameters, eta, z)[0]
        return pd.DataFrame(np.diff(below, prepend=0, append=1).clip(0), columns=self.categories)


def fit(
    formula: str,
    data: Frame,
    quadrature_points: int = 7,
    *,
    family: Literal["ordinal", "binary"] = "ordinal",
    cluster: str | None = None,
    always_cluster: bool = False,
) -> OrdinalResult:
    """Fit a mixed-effects ordered logit by maximum likelihood.

    The model is logit P(Y <= k) = cut_k - x'b - z'u, with no constant. Each random part's u is
    normal, with an unstructured covariance. One grouping with up to two effects is integrated by
    adaptive Gauss-Hermite quadrature, and anything more by Laplace's approximation.

    Args:
        formula: Such as `y ~ a * b + (1 + a | person) + (1 | item)`.
        data: A Polars or pandas frame. Rows with a gap in a column that is used are left out,
            and counted in the result's `dropped`.
        quadrature_points: Points per random effect to start from. More are used if needed.
        family: `binary` requires two categories, and reports `Intercept`, which is -cut1.
        cluster: The column that says whose each row is. If rows share a person who has no random
            intercept, the errors are clustered on it.
        always_cluster: Cluster the errors even if people have a random intercept.

    Returns:
        The result. Data that cannot support the model do not raise: `converged` is then false,
        `status` and `reason` say why, and every estimate is NaN.

    Raises:
        FormulaError: The formula is outside the grammar, or does not suit the columns.
    """
    if not 1 <= quadrature_points <= MAX_SETTING:
        raise AtworkError(f"quadrature_points must be from 1 to {MAX_SETTING}.")
    if family not in ("ordinal", "binary"):
        raise AtworkError("family must be ordinal or binary. For continuous, use atwork.linear.")
    design = build(parse(formula), data, family, cluster, always_cluster)
    return OrdinalResult(design, partial(estimate, points=int(quadrature_points)))


def compare(reduced: str, full: str, data: Frame, fitter: Fitter = fit) -> Comparison:
    """Test a model against one that is nested in it; see `atwork.mixed.comparison.compare`."""
    return comparison.compare(reduced, full, data, fitter)
