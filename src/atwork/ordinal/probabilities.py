"""Each category's probability, from a model's parameters."""

import numpy as np
import pandas as pd

from atwork.formulas.results import Frame
from atwork.ordinal.design import Array, Design, complete_rows
from atwork.ordinal.scaling import Parameters


def predict(
    design: Design, parameters: Parameters, effects: pd.DataFrame, frame: Frame | None, level: str
) -> pd.DataFrame:
    if level not in ("population", "typical", "group"):
        raise ValueError(f"level must be population, typical or group, not {level!r}.")
    group = design.formula.group if level == "group" else None
    data = design.data
    if frame is not None:
        columns = dict.fromkeys(design.formula.predictors + ([group] if group else []))
        data = complete_rows(frame, list(columns))[0]
    table = pd.DataFrame(np.nan, data.index, design.sample.categories.tolist())
    if len(data):
        x, z = design.matrices(data)
        usable = np.isfinite(x).all(axis=1) & np.isfinite(z).all(axis=1)
        x, z = x[usable], z[usable]
        eta = x @ parameters.coefficients
        if group:
            eta += (z * effects.reindex(data[group][usable]).to_numpy()).sum(axis=1)
        below = cumulative(parameters, eta, z * (level == "population"))[0]
        table.loc[usable] = np.diff(below, prepend=0, append=1).clip(0)
    if frame is None:
        return table
    table = table.reindex(range(len(frame)))
    return table.set_axis(frame.index) if isinstance(frame, pd.DataFrame) else table


def cumulative(parameters: Parameters, eta: Array, z: Array) -> tuple[Array, Array, Array]:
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
