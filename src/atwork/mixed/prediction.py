"""Average predictions and marginal effects, with delta-method intervals."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from atwork.mixed.design import Design
from atwork.mixed.estimate import Tests
from atwork.mixed.means import MAX_LEVELS
from atwork.mixed.result import Result
from atwork.mixed.sample import Array

PERCENTILES = (10, 25, 50, 75, 90)
INTERVAL = ["std_error", "ci_low", "ci_high"]


def average_predictions(result: Result, alpha: float = 0.05) -> pd.DataFrame:
    """Mean population predictions, with one predictor at a time set to a value in every row.

    The values are a factor's levels, or else five percentiles.

    Args:
        result: A fit that converged.
        alpha: One less the intervals' level. A probability's is taken on the logit scale.

    Returns:
        A row per `variable`, `value` and `category`, with `probability` and its interval. For a
        continuous outcome, the one category is `mean`, and so is that column's name.
    """
    design, rows, is_continuous = result.design, [], result.family == "continuous"
    for variable in design.formula.predictors:
        column = design.data[variable]
        values = design.levels(variable)
        if values is None:
            values = np.unique(np.percentile(column, PERCENTILES, method="inverted_cdf")).tolist()
        for value in values[:MAX_LEVELS]:
            mean, gradient = _average(result, *_matrices_at(design, variable, value))
            tests = _tests(result, gradient)
            low, high = mean - tests.margin(alpha), mean + tests.margin(alpha)
            if not is_continuous:
                with np.errstate(all="ignore"):
                    margin = tests.margin(alpha) / (mean * (1 - mean))
                    low, high = expit(logit(mean) - margin), expit(logit(mean) + margin)
                mean = mean.clip(0, 1)
            cells = zip(_categories(result), mean, tests.std_error, low, high, strict=True)
            rows += [(variable, value, *cell) for cell in cells]
    columns = ["variable", "value", "category", "mean" if is_continuous else "probability"]
    table = pd.DataFrame(rows, columns=columns + INTERVAL)
    return table.assign(value=pd.Series([row[1] for row in rows], dtype=object))  # 1, not 1.0


def marginal_effects(result: Result, alpha: float = 0.05) -> pd.DataFrame:
    """The mean change in each category's population probability, or in the mean, by every term.

    It is a derivative for a number, and a difference from the first level for a factor or a
    0/1 column. It is NaN for a number that enters through a step, or has no slope in some row.

    Args:
        result: A fit that converged.
        alpha: One less the level of the delta-method intervals.

    Returns:
        A row per `variable`, `contrast` and `category`, with `effect` and its interval.
    """
    design, rows = result.design, []
    for variable in design.formula.predictors:
        levels = design.levels(variable)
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
            tests = _tests(result, gradient)
            low, high = effect - tests.margin(alpha), effect + tests.margin(alpha)
            cells = zip(_categories(result), effect, tests.std_error, low, high, strict=True)
            rows += [(variable, contrast, *cell) for cell in cells]
    return pd.DataFrame(rows, columns=["variable", "contrast", "category", "effect", *INTERVAL])


def _categories(result: Result) -> list[Any]:
    return result.categories or ["mean"]


def _tests(result: Result, gradient: Array) -> Tests:
    return result.estimate.tests(gradient, result.uses_t)


def _matrices_at(design: Design, variable: str, value: Any) -> tuple[Array, Array]:
    column = pd.Series(value, design.data.index, design.data[variable].dtype)
    return design.matrices(design.data.assign(**{variable: column}))


def _derivative(result: Result, variable: str) -> tuple[Array, Array]:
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
    result: Result, x: Array, z: Array, weights: Array | float = 1.0
) -> tuple[Array, Array]:
    return result.estimate.average(x, z, np.full(len(x), weights) / len(x))
