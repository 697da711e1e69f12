"""Maximise a likelihood that has an exact gradient but no formula for its Hessian."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np

from atwork.mixed import newton
from atwork.mixed.errors import NOT_UNIQUE, RUNAWAY, NoEstimate
from atwork.mixed.newton import Point
from atwork.mixed.sample import Array
from atwork.mixed.scaling import Scaling

NUDGE = 1e-6
FLAT = 1e-3  # a Hessian by differences shows nothing flatter
MAX_STEPS = 200
SAME_PEAK = 0.25  # squared standard errors
SAME_PLACE = 0.05  # on standardised columns, which in a large study is many standard errors


class SlopedSurface(ABC):
    n_fixed: int
    widest: float
    scaling: Scaling

    @abstractmethod
    def slope(self, theta: Array) -> tuple[float, Array]:
        """The log likelihood and its gradient."""

    def rough_information(self, theta: Array) -> Array:
        """A guess, for the first steps. `slope` was last asked about this theta."""
        sample = self.scaling.sample
        counts = np.array([len(part) for part in sample.parts for _ in part.effects])
        rows = self.scaling.triangle[0]
        variances = (self.scaling.root(theta) ** 2).sum(axis=1)
        return np.diag(counts[rows] / (variances[rows] + 0.1))

    def feasible(self, theta: Array) -> bool:
        return True

    def at(self, theta: Array) -> Point:
        llf, gradient = self.slope(theta)
        rows = [(gradient - self.slope(theta + step)[1]) / step.sum() for step in nudges(theta)]
        return Point(theta, llf, gradient, (np.array(rows) + np.array(rows).T) / 2)


def nudges(theta: Array) -> Array:
    return np.diag(NUDGE * (1 + np.abs(theta)))


def starting_roots(scaling: Scaling) -> list[Array]:
    """Middling variances, then small ones: groups of unequal size can make two peaks."""
    is_first = [not place for part in scaling.sample.parts for place in range(len(part.effects))]
    return [np.diag(np.where(is_first, sd, sd / 2))[scaling.triangle] for sd in (0.8, 0.2)]


def summit(surface: SlopedSurface, starts: Sequence[Array]) -> Point:
    """The highest maximum found from the starts, checked by its Hessian. Raises NoEstimate."""
    best = approach(surface, starts[0], None)
    for start in starts[1:]:
        other = approach(surface, start, best)
        best = other if other.llf > best.llf + 1e-6 else best
    scaling = surface.scaling
    point, found = newton.maximise(surface, surface.at(scaling.onto_boundary(best.theta)))
    names = " or ".join(f"var({name})" for name in scaling.sample.random_names)
    if newton.ran_away(surface, point.theta):
        raise NoEstimate("not_estimable", RUNAWAY.format(names))
    if not found:
        raise NoEstimate("not_converged", f"No maximum was found. Perhaps {names} is very large.")
    theta = scaling.onto_boundary(point.theta)
    if np.abs(np.abs(theta) - np.abs(point.theta)).max() > 1e-12:
        point = surface.at(theta)
    sizes = 1 + np.abs(point.theta)
    is_interior = scaling.root(point.theta).diagonal().all()
    reported = slice(None if is_interior else surface.n_fixed)
    if newton.is_flat(point.information * np.outer(sizes, sizes), reported, FLAT):
        raise NoEstimate("not_estimable", NOT_UNIQUE)
    return point


def approach(
    surface: SlopedSurface,
    theta: Array,
    known: Point | None,
    tolerance: float = newton.TOLERANCE / 10,
) -> Point:
    """BFGS. A climb that comes close to the `known` maximum ends there."""
    llf, gradient = surface.slope(theta)
    information = surface.rough_information(theta)
    for _ in range(MAX_STEPS):
        if known and llf <= known.llf and is_near(surface.scaling, theta, known):
            return known
        step = np.linalg.solve(information, gradient)
        if step @ gradient < tolerance or newton.ran_away(surface, theta):
            break
        step = newton.within_reach(surface, theta, step)
        for _ in range(newton.MAX_HALVINGS):
            higher, next_gradient = surface.slope(theta + step)
            if higher > llf - 1e-12 * abs(llf):
                break
            step = step / 2
        else:
            break
        change, expected = gradient - next_gradient, information @ step
        if change @ step > 1e-3 * expected @ step:
            information = information + np.outer(change, change) / (change @ step)
            information -= np.outer(expected, expected) / (expected @ step)
        else:  # not concave here, so take longer steps
            information = information - 0.5 * np.outer(expected, expected) / (expected @ step)
        theta, llf, gradient = theta + step, higher, next_gradient
    return Point(theta, llf, gradient, information)


def is_near(scaling: Scaling, theta: Array, known: Point) -> bool:
    root, target = scaling.root(theta), scaling.root(known.theta)
    root *= np.where((root * target).sum(axis=0) < 0, -1, 1)  # a column's sign is arbitrary
    triangle = root[scaling.triangle]
    apart = np.r_[theta[: len(theta) - len(triangle)], triangle] - known.theta
    return bool(apart @ known.information @ apart < SAME_PEAK or np.abs(apart).max() < SAME_PLACE)
