"""Newton's method, kept safe where the likelihood is not concave."""

import numpy as np

from atwork.ordinal.design import Array
from atwork.ordinal.likelihood import Likelihood, Point

TOLERANCE = 1e-10  # on the squared distance to the maximum, in standard errors
FLAT = 1e-7
MAX_STEPS = 80
MAX_HALVINGS = 10
RUNAWAY_SD = 40.0  # on the logit scale, where 40 is certainty


def maximise(
    likelihood: Likelihood, point: Point, points: int, known: Point | None = None
) -> tuple[Point, bool]:
    """Climb from `point`, and say whether a maximum was reached.

    A climb that comes close to the `known` maximum ends there.
    """
    for _ in range(MAX_STEPS):
        if known is not None and _close(likelihood, point, known):
            return known, True
        if ran_away(likelihood, point):
            break
        values, vectors = np.linalg.eigh(point.information)
        inverse = (vectors / np.maximum(np.abs(values), 1e-13)) @ vectors.T
        step = inverse @ point.gradient
        distance = step @ point.gradient
        if values[0] < -FLAT and distance < 1e-3:
            # A zero variance is always stationary, so a saddle there must be left by force.
            step = 0.3 * vectors[:, 0] * (1 if vectors[:, 0] @ point.gradient >= 0 else -1)
        elif distance < TOLERANCE:
            return point, True
        better = _line_search(likelihood, point, points, step, inverse if values[0] > 0 else None)
        if better is None:
            return point, bool(distance < 1e-6 and values[0] > -1e-3)
        point = better
    return point, False


def ran_away(likelihood: Likelihood, point: Point) -> bool:
    return bool(np.linalg.norm(point.theta[likelihood.n_fixed :]) > RUNAWAY_SD)


def _line_search(
    likelihood: Likelihood, point: Point, points: int, step: Array, inverse: Array | None
) -> Point | None:
    reach = np.abs(step) / (2 + np.abs(point.theta))
    reach[likelihood.n_fixed :] *= 3
    step = step / max(1.0, reach.max())
    while not likelihood.feasible(point.theta + step):
        step = step / 2
    for _ in range(MAX_HALVINGS):
        trial = likelihood.at(point.theta + step, points)
        if trial.llf > point.llf:
            return trial
        # The nodes move with the parameters, so the value and the gradient disagree by the
        # quadrature's error. Near the top, a smaller gradient is the better guide.
        if inverse is not None:
            before, after = (p.gradient @ inverse @ p.gradient for p in (point, trial))
            if after < 0.8 * before and point.llf - trial.llf < 0.2 * np.sqrt(before) < 0.2:
                return trial
        step = step / 2
    return None


def _close(likelihood: Likelihood, point: Point, known: Point) -> bool:
    root, target = likelihood.root(point.theta), likelihood.root(known.theta)
    root *= np.where((root * target).sum(axis=0) < 0, -1, 1)  # a column's sign is arbitrary
    apart = np.r_[point.theta[: likelihood.n_fixed], root[likelihood.triangle]] - known.theta
    return bool(point.llf <= known.llf and apart @ known.information @ apart < 0.25)
