"""Find the maximum, check it against other starts and finer quadrature, and give it a status."""

from dataclasses import dataclass

import numpy as np

from atwork.formulas.results import Status
from atwork.ordinal.design import Array, Sample
from atwork.ordinal.estimability import separation, structural_problem
from atwork.ordinal.likelihood import Likelihood, Point
from atwork.ordinal.newton import FLAT, maximise, ran_away
from atwork.ordinal.scaling import Parameters, Scaling

MIN_POINTS = 3  # fewer cannot integrate the posterior variance of the score
MAX_POINTS = {1: 200, 2: 60}
AGREEMENT = 0.01  # in log likelihood, in standard errors, and as a share of a standard error
LAST_AGREEMENT = 0.05  # enough once no more points can be afforded
ZERO_VARIANCE = 1e-5  # of a random effect on a standardised column
# Lower triangles of L: a middling one, then large, small and strongly correlated ones.
STARTS = {
    1: [[1.0], [3.0], [0.1]],
    2: [[1, 0, 0.5], [2.5, 0, 2], [0.1, 0, 0.1], [0.8, 1, 0.1], [0.8, -1, 0.1]],
}


class NoEstimate(Exception):
    def __init__(self, status: Status, reason: str) -> None:
        super().__init__(reason)
        self.status, self.reason = status, reason


@dataclass(frozen=True)
class Estimate:
    """A checked maximum. `check_change` is what `check_points` does to the log likelihood."""

    scaling: Scaling
    point: Point
    plain_llf: float
    points: int
    check_points: int
    check_change: float

    @property
    def parameters(self) -> Parameters:
        return self.scaling.parameters(self.point.theta)

    @property
    def values(self) -> Array:
        return self.scaling.reported(self.point.theta)

    @property
    def sampling_covariance(self) -> Array:
        jacobian = self.scaling.jacobian(self.point.theta)
        return jacobian @ invert(self.point.information) @ jacobian.T

    @property
    def zero_variances(self) -> list[str]:
        sample = self.scaling.sample
        sizes = self.parameters.covariance.diagonal() * (sample.z**2).mean(axis=0)
        return [f"var({sample.random_names[i]})" for i in np.flatnonzero(sizes < 1e-10)]

    @property
    def boundary(self) -> str | None:
        root, names = self.scaling.root(self.point.theta), self.scaling.sample.random_names
        if root.diagonal().all():
            return None
        if zero := self.zero_variances:
            return f"Boundary fit: the estimate of {' and '.join(zero)} is zero."
        sign = "+" if self.parameters.covariance[0, 1] > 0 else "-"
        return f"Boundary fit: the correlation of {names[0]} and {names[1]} is {sign}1."


def estimate(sample: Sample, points: int, start: Parameters | None = None) -> Estimate:
    """Raises NoEstimate. With a `start`, other starts are tried only if that one fails."""
    if problem := structural_problem(sample):
        raise NoEstimate("not_estimable", problem)
    scaling = Scaling(sample)
    plain = _plain_fit(scaling)
    if not sample.random_names:
        return Estimate(scaling, plain, plain.llf, 0, 0, 0.0)

    likelihood, points = scaling.likelihood(), max(points, MIN_POINTS)
    # Random effects flatten the marginal curve by about this factor (Zeger, Liang and Albert).
    starts = [
        np.r_[plain.theta * np.sqrt(1 + 0.346 * np.square(root).sum()), root]
        for root in STARTS[likelihood.n_random]
    ]
    found = False
    if start is not None and len(start.cutpoints) == scaling.n_cuts:
        point, found = maximise(likelihood, likelihood.at(scaling.theta(start), points), points)
    if not found:
        point, found = _best_of(likelihood, starts, points)

    while True:
        finer = points + max(4, points // 2)
        point = _onto_boundary(likelihood, point, points) if found else point
        check = likelihood.at(point.theta, finer)
        last = finer > MAX_POINTS[likelihood.n_random]
        # On a boundary, only the coefficients and cutpoints have standard errors.
        interior = likelihood.root(point.theta).diagonal().all()
        reported = slice(None if interior else scaling.n_fixed)
        if found and _agree(point, check, reported, LAST_AGREEMENT if last else AGREEMENT):
            break
        if last:
            raise _failure(sample, likelihood, point, points)
        points = finer
        if ran_away(likelihood, point):
            check = likelihood.at(starts[0], points)
        point, found = maximise(likelihood, check, points)

    curvatures, directions = np.linalg.eigh(point.information)
    if (np.abs(directions[reported, curvatures < 10 * FLAT]) > 1e-3).any():
        raise NoEstimate("not_estimable", "The likelihood is flat: the estimates are not unique.")
    return Estimate(scaling, point, plain.llf, points, finer, check.llf - point.llf)


def invert(information: Array) -> Array:
    """The inverse, leaving out the flat directions that L can have on a boundary."""
    values, vectors = np.linalg.eigh(information)
    kept = values > FLAT
    return (vectors[:, kept] / values[kept]) @ vectors[:, kept].T


def _plain_fit(scaling: Scaling) -> Point:
    likelihood, y = scaling.likelihood(random=False), scaling.sample.y
    below = np.cumsum(np.bincount(y))[:-1]
    start = np.r_[np.zeros(scaling.n_terms), np.log(below / (len(y) - below))]
    point, found = maximise(likelihood, likelihood.at(start, 1), 1)
    # Separation leaves the likelihood flat, so a well-curved maximum spares the slow proof.
    curvature = np.linalg.eigvalsh(point.information)[0]
    if (not found or curvature < 1e-3) and (reason := separation(scaling.sample)):
        raise NoEstimate("not_estimable", reason)
    if not found or curvature < 10 * FLAT:
        raise NoEstimate(
            "not_converged",
            "Even the plain ordered logit has no clear maximum: look for an extreme outlier.",
        )
    return point


def _best_of(likelihood: Likelihood, starts: list[Array], points: int) -> tuple[Point, bool]:
    best, found = maximise(likelihood, likelihood.at(starts[0], points), points)
    for start in starts[1:]:
        known = best if found else None
        other, reached = maximise(likelihood, likelihood.at(start, points), points, known)
        # A higher point that is no maximum still wins: finer quadrature will settle it.
        if other.llf > best.llf + (-1e-6 if reached else 1e-3):
            best, found = other, reached
    return best, found


def _onto_boundary(likelihood: Likelihood, point: Point, points: int) -> Point:
    """Make a variance that is zero but for the stopping rule exactly zero."""
    vectors, sds, _ = np.linalg.svd(likelihood.root(point.theta))
    if sds[-1] ** 2 > ZERO_VARIANCE:
        return point
    root = np.zeros_like(vectors)
    root[:, 0] = vectors[:, 0] * sds[0] * (sds[0] ** 2 > ZERO_VARIANCE)
    return likelihood.at(
        np.r_[point.theta[: likelihood.n_fixed], root[likelihood.triangle]], points
    )


def _agree(point: Point, check: Point, reported: slice, within: float) -> bool:
    covariance, finer = invert(point.information), invert(check.information)
    change = check.gradient - point.gradient
    before, after = covariance.diagonal()[reported], finer.diagonal()[reported]
    return bool(
        abs(check.llf - point.llf) < within
        and change @ covariance @ change < within**2
        and np.allclose(after, before, rtol=2 * within, atol=0)
    )


def _failure(sample: Sample, likelihood: Likelihood, point: Point, points: int) -> NoEstimate:
    names = " or ".join(f"var({name})" for name in sample.random_names)
    if ran_away(likelihood, point):
        return NoEstimate(
            "not_estimable",
            f"{names} grows without bound: within groups the outcome is perfectly predicted.",
        )
    return NoEstimate(
        "not_converged",
        f"No maximum held up under finer quadrature, up to {points} points. Usually {names} "
        "is very large or infinite because the outcome hardly varies within groups.",
    )
