"""Average predictions and marginal effects, with delta-method intervals."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit, logit, ndtri

from atwork.formulas.parsing import columns_of
from atwork.ordinal.design import Array, Design
from atwork.ordinal.probabilities import cumulative
from atwork.ordinal.result import OrdinalResult

PERCENTILES = (10, 25, 50, 75, 90)
MAX_LEVELS = 50
INTERVAL = ["std_error", "ci_low", "ci_high"]


def average_predictions(result: OrdinalResult, alpha: float = 0.05) -> pd.DataFrame:
    """Mean population probabilities, with one predictor at a time set to a value in every row.

    The values are a factor's levels, or else five percentiles.

    Args:
        result: A fit that converged.
        alpha: One less the intervals' level. They use the delta method, on the logit scale.

    Returns:
        A row per `variable`, `value` and `category`, with `probability` and its interval.
    """
    design, covariance, rows = result.design, result.estimate.sampling_covariance, []
    for variable in design.formula.predictors:
        column = design.data[variable]
        values = _levels(design, variable)
        if values is None:
            values = np.unique(np.percentile(column, PERCENTILES, method="inverted_cdf")).tolist()
        for value in values[:MAX_LEVELS]:
            mean, gradient = _average(result, *_matrices_at(design, variable, value))
            error = _errors(gradient, covariance)
            with np.errstate(all="ignore"):
                margin = ndtri(1 - alpha / 2) * error / (mean * (1 - mean))
                low, high = expit(logit(mean) - margin), expit(logit(mean) + margin)
            cells = zip(result.categories, mean.clip(0, 1), error, low, high, strict=True)
            rows += [(variable, value, *cell) for cell in cells]
    columns = ["variable", "value", "category", "probability", *INTERVAL]
    table = pd.DataFrame(rows, columns=columns)
    return table.assign(value=pd.Series([row[1] for row in rows], dtype=object))  # 1, not 1.0


def marginal_effects(result: OrdinalResult, alpha: float = 0.05) -> pd.DataFrame:
    """The mean change in each category's population probability, through every term.

    It is a derivative for a number, and a difference from the first level for a factor or a
    0/1 column. It is NaN for a number that enters through a step, or has no slope in some row.

    Args:
        result: A fit that converged.
        alpha: One less the level of the delta-method intervals.

    Returns:
        A row per `variable`, `contrast` and `category`, with `effect` and its interval.
    """
    design, covariance, rows = result.design, result.estimate.sampling_covariance, []
    for variable in design.formula.predictors:
        levels = _levels(design, variable)
        if levels is None:
            changes = {"per unit": _derivative(result, variable)}
        else:
            base, *others = (
                _average(result, *_matrices_at(design, variable, level))
                for level in levels[:MAX_LEVELS]
            )
            changes = {
                f"{level} vs {levels[0]}": (mean - base[0], gradient - base[1])
                for level, (mean, gradient) in zip(levels[1:], others, strict=False)
            }
        for contrast, (effect, gradient) in changes.items():
            error = _errors(gradient, covariance)
            margin = ndtri(1 - alpha / 2) * error
            cells = zip(
                result.categories, effect, error, effect - margin, effect + margin, strict=True
            )
            rows += [(variable, contrast, *cell) for cell in cells]
    return pd.DataFrame(rows, columns=["variable", "contrast", "category", "effect", *INTERVAL])


def _levels(design: Design, variable: str) -> list[Any] | None:
    """The values of a factor or a 0/1 column, and None for any other number."""
    column = design.data[variable]
    factors = [factor for spec in design.specs for factor in spec.factor_contrasts]
    categorical = any(columns_of(factor) == [variable] for factor in factors)
    if categorical or column.dtype.kind not in "if" or column.isin([0, 1]).all():
        levels = column.drop_duplicates().sort_values().tolist()
        return [int(v) if isinstance(v, float) and v.is_integer() else v for v in levels]
    return None


def _matrices_at(design: Design, variable: str, value: Any) -> tuple[Array, Array]:
    column = pd.Series(value, design.data.index, design.data[variable].dtype)
    return design.matrices(design.data.assign(**{variable: column}))


def _derivative(result: OrdinalResult, variable: str) -> tuple[Array, Array]:
    design, column = result.design, result.design.data[variable].astype(float)
    step = 1e-5 * column.std()

    def difference(reach: float) -> tuple[list[tuple[Array, Array]], Array, Array]:
        # A spline or a logarithm may be undefined beyond the observed range.
        ends = [(column + shift).clip(column.min(), column.max()) for shift in (reach, -reach)]
        matrices = [design.matrices(design.data.assign(**{variable: end})) for end in ends]
        weights = (1 / (ends[0] - ends[1])).to_numpy()
        return matrices, weights, (np.hstack(matrices[0]) - np.hstack(matrices[1])).T * weights

    with np.errstate(all="ignore"):
        (up, down), weights, near = difference(step)
        disagreement = np.abs(difference(2 * step)[2] - near).sum(axis=1)
        smooth = near.any() and (disagreement <= 0.01 * np.abs(near).sum(axis=1)).all()
        high, low = (_average(result, *end, weights) for end in (up, down))
    scale = 1 if smooth else np.nan
    return (high[0] - low[0]) * scale, (high[1] - low[1]) * scale


def _average(
    result: OrdinalResult, x: Array, z: Array, weights: Array | None = None
) -> tuple[Array, Array]:
    """Each category's mean probability, and its derivatives in the reported parameters."""
    parameters, share = result.estimate.parameters, (1 if weights is None else weights) / len(x)
    curves = cumulative(parameters, x @ parameters.coefficients, z)
    below, density, bend = (curve.T * share for curve in curves)
    entries = result.sample.covariance_entries
    spread = [bend @ (z[:, i] * z[:, j]) / (2 if i == j else 1) for i, j in entries]
    gradient = np.column_stack([-density @ x, np.diag(density.sum(axis=1)), *spread])
    return (
        np.diff(below.sum(axis=1), prepend=0, append=1),
        np.diff(gradient, axis=0, prepend=0, append=0),
    )


def _errors(gradient: Array, covariance: Array) -> Array:
    return np.sqrt(((gradient @ covariance) * gradient).sum(axis=1).clip(0))
