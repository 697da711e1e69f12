"""Category probabilities and average marginal effects, with delta-method intervals."""

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from scipy.special import expit, logit, ndtri

from atwork.ordinal.design import Array, Design, Frame, complete_rows
from atwork.ordinal.formula import columns_of
from atwork.ordinal.scaling import Parameters

if TYPE_CHECKING:
    from atwork.ordinal.result import OrdinalResult

PERCENTILES = (10, 25, 50, 75, 90)
MAX_LEVELS = 50
INTERVAL = ["std_error", "ci_low", "ci_high"]


def predict(result: "OrdinalResult", frame: Frame | None, level: str) -> pd.DataFrame:
    if level not in ("population", "typical", "group"):
        raise ValueError(f"level must be population, typical or group, not {level!r}.")
    parameters, design = result.estimate.parameters, result.design
    group = design.formula.group if level == "group" else None
    data = design.data
    if frame is not None:
        columns = dict.fromkeys(design.formula.predictors + ([group] if group else []))
        data = complete_rows(frame, list(columns))[0]
    table = pd.DataFrame(np.nan, data.index, result.categories)
    if len(data):
        x, z = design.matrices(data)
        usable = np.isfinite(x).all(axis=1) & np.isfinite(z).all(axis=1)
        x, z = x[usable], z[usable]
        eta = x @ parameters.coefficients
        if group:
            eta += (z * result.random_effects.reindex(data[group][usable]).to_numpy()).sum(axis=1)
        below = _cumulative(parameters, eta, z * (level == "population"))[0]
        table.loc[usable] = np.diff(below, prepend=0, append=1).clip(0)
    if frame is None:
        return table
    table = table.reindex(range(len(frame)))
    return table.set_axis(frame.index) if isinstance(frame, pd.DataFrame) else table


def average_predictions(result: "OrdinalResult", alpha: float = 0.05) -> pd.DataFrame:
    """Mean population probabilities, with one predictor at a time set to a value in every row.

    The values are a factor's levels, or else five percentiles. Intervals use the logit scale.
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
    return pd.DataFrame(rows, columns=columns, dtype=object).infer_objects()


def marginal_effects(result: "OrdinalResult", alpha: float = 0.05) -> pd.DataFrame:
    """The mean change in each category's population probability, through every term.

    It is a derivative for a number, and a difference from the first level for a factor or a
    0/1 column. It is NaN for a number that enters through a step, or has no slope in some row.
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


def _derivative(result: "OrdinalResult", variable: str) -> tuple[Array, Array]:
    design, column = result.design, result.design.data[variable]
    step = 2.0 ** np.floor(np.log2(1e-5 * (column.std() or 1)))  # a power of two adds exactly
    up, down, far_up, far_down = (
        design.matrices(design.data.assign(**{variable: column + steps * step}))
        for steps in (1, -1, 2, -2)
    )
    near, far = np.hstack(up) - np.hstack(down), np.hstack(far_up) - np.hstack(far_down)
    smooth = near.any() and (np.abs(far - 2 * near) <= 0.1 * np.abs(near).max(axis=0)).all()
    scale = 1 / (2 * step) if smooth else np.nan
    high, low = _average(result, *up), _average(result, *down)
    return (high[0] - low[0]) * scale, (high[1] - low[1]) * scale


def _average(result: "OrdinalResult", x: Array, z: Array) -> tuple[Array, Array]:
    """Each category's mean probability, and its derivatives in the reported parameters."""
    parameters = result.estimate.parameters
    below, density, bend = _cumulative(parameters, x @ parameters.coefficients, z)
    entries = result.sample.covariance_entries
    spread = [bend.T @ (z[:, i] * z[:, j]) / (2 if i == j else 1) for i, j in entries]
    gradient = np.column_stack([-density.T @ x, np.diag(density.sum(axis=0)), *spread]) / len(x)
    return (
        np.diff(below.mean(axis=0), prepend=0, append=1),
        np.diff(gradient, axis=0, prepend=0, append=0),
    )


def _cumulative(parameters: Parameters, eta: Array, z: Array) -> tuple[Array, Array, Array]:
    """P(Y <= k) over the random effects, and its first two derivatives in the cutpoint."""
    sd = np.sqrt(((z @ parameters.covariance) * z).sum(axis=1).clip(0))
    # An even grid stays accurate for large variances, where Gauss-Hermite does not.
    step = 1 / np.clip(sd[np.isfinite(sd)].max(initial=0), 1.5, 200)
    nodes = step * np.arange(-np.ceil(6 / step), np.ceil(6 / step) + 1)
    weights = np.exp(-(nodes**2) / 2)
    distance = parameters.cutpoints - eta[:, None]
    first, second, third = np.zeros((3, *distance.shape))
    for node, weight in zip(nodes, weights / weights.sum(), strict=True):
        below = 1 / (1 + np.exp(np.minimum(node * sd[:, None] - distance, 200)))
        power = weight * below
        for moment in (first, second, third):
            moment += power
            power *= below
    return first, first - second, first - 3 * second + 2 * third


def _errors(gradient: Array, covariance: Array) -> Array:
    return np.sqrt(((gradient @ covariance) * gradient).sum(axis=1).clip(0))
