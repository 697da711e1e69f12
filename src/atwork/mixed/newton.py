"""Newton's method, kept safe where the likelihood is not concave."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from atwork.mixed.sample import Array

TOLERANCE = 1e-10  # on the squared distance to the maximum, in standard errors
FLAT = 1e-7
MAX_STEPS = 80
MAX_HALVINGS = 10


@dataclass(frozen=True)
class Point:
    theta: Array
    llf: float
    gradient: Array
    information: Array


class Surface(Protocol):
    """A log likelihood. After its first `n_fixed` parameters come the triangles of L."""

    n_fixed: int
    widest: float  # past this size, L is taken to grow without bound

    def feasible(self, theta: Array) -> bool: ...

    def at(self, theta: Array) -> Point: ...


def maximise(
    surface: Surface,
    point: Point,
    give_up: Callable[[Point], bool] = lambda _: False,
    tolerance: float = TOLERANCE,
) -> tuple[Point, bool]:
    """Climb from `point`, and say whether a maximum was reached."""
    for _ in range(MAX_STEPS):
        if give_up(point) or ran_away(surface, point.theta):
            break
        values, vectors = np.linalg.eigh(point.information)
        inverse = (vectors / np.maximum(np.abs(values), 1e-13)) @ vectors.T
        step = inverse @ point.gradient
        distance = step @ point.gradient
        if values[0] < -FLAT and distance < 1e-3:
            # A zero variance is always stationary, so a saddle there must be left by force.
            step = 0.3 * vectors[:, 0] * (1 if vectors[:, 0] @ point.gradient >= 0 else -1)
        elif distance < tolerance:
            return point, True
        better = _line_search(surface, point, step, inverse if values[0] > 0 else None)
        if better is None:
            return point, bool(distance < 1e-6 and values[0] > -1e-3)
        point = better
    return point, False


def ran_away(surface: Surface, theta: Array) -> bool:
    return bool(np.linalg.norm(theta[surface.n_fixed :]) > surface.widest)


def within_reach(surface: Surface, theta: Array, step: Array) -> Array:
    reach = np.abs(step) / (2 + np.abs(theta))
    reach[surface.n_fixed :] *= 3
    step = step / max(1.0, reach.max())
    while not surface.feasible(theta + step):
        step = step / 2
    return step


def invert(information: Array) -> Array:
    """The inverse, leaving out the flat directions that L can have on a boundary."""
    values, vectors = np.linalg.eigh(information)
    kept = values > FLAT
    return (vectors[:, kept] / values[kept]) @ vectors[:, kept].T


def is_flat(information: Array, among: slice, below: float) -> bool:
    curvatures, directions = np.linalg.eigh(information)
    return bool((np.abs(directions[among, curvatures < below]) > 1e-3).any())


def _line_search(
    surface: Surface, point: Point, step: Array, inverse: Array | None
) -> Point | None:
    step = within_reach(surface, point.theta, step)
    for _ in range(MAX_HALVINGS):
        trial = surface.at(point.theta + step)
        if trial.llf > point.llf:
            return trial
        # The value and the gradient disagree by rounding, or by the quadrature's error.
        # Near the top, a smaller gradient is the better guide.
        if inverse is not None:
            before, after = (p.gradient @ inverse @ p.gradient for p in (point, trial))
            if after < 0.8 * before and point.llf - trial.llf < 0.2 * np.sqrt(before) < 0.2:
                return trial
        step = step / 2
    return None
