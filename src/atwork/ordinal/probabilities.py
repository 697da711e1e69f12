"""The probability of each category or a lower one, averaged over the random effects."""

import numpy as np

from atwork.mixed.sample import Array
from atwork.mixed.scaling import Parameters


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
