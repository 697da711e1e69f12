"""Find the maximum, and check it against other starts and finer quadrature."""

from functools import partial

import numpy as np

from atwork.mixed.errors import NOT_UNIQUE, RUNAWAY, NoEstimate
from atwork.mixed.estimability import structural_problem
from atwork.mixed.newton import FLAT, Point, invert, is_flat, maximise, ran_away
from atwork.mixed.sample import Array, Sample
from atwork.mixed.scaling import Parameters, Scaling
from atwork.mixed.secant import is_near, starting_roots, summit
from atwork.ordinal.estimate import LogitEstimate, QuadratureEstimate, quadrature
from atwork.ordinal.laplace import Laplace
from atwork.ordinal.quadrature import Likelihood
from atwork.ordinal.separation import separation

MIN_POINTS = 3  # fewer cannot integrate the posterior variance of the score
MAX_POINTS = {1: 200, 2: 60}
AGREEMENT = 0.01  # in log likelihood, in standard errors, and as a share of a standard error
LAST_AGREEMENT = 0.05  # enough once no more points can be afforded
# Lower triangles of L: a middling one, then large, small and strongly correlated ones.
STARTS = {
    1: [[1.0], [3.0], [0.1]],
    2: [[1, 0, 0.5], [2.5, 0, 2], [0.1, 0, 0.1], [0.8, 1, 0.1], [0.8, -1, 0.1]],
}


def estimate(sample: Sample, start: Parameters | None, points: int) -> LogitEstimate:
    """Raises NoEstimate. With a `start`, other starts are tried only if that one fails."""
    if problem := structural_problem(sample):
        raise NoEstimate("not_estimable", problem)
    scaling = Scaling(sample)
    plain, refit = _plain_fit(scaling), partial(estimate, points=points)
    if not sample.parts:
        return LogitEstimate(scaling, plain, plain.llf, refit)
    given = scaling.theta(start) if start and len(start.cutpoints) == scaling.n_cuts else None
    if len(sample.parts) == 1 and sample.z.shape[1] in STARTS:
        return _by_quadrature(scaling, plain, given, max(points, MIN_POINTS))
    starts = [_start(plain, root) for root in starting_roots(scaling)] if given is None else [given]
    return LogitEstimate(scaling, summit(Laplace(scaling), starts), plain.llf, refit)


def _start(plain: Point, root: Array | list[float]) -> Array:
    """Random effects flatten the marginal curve by about this factor (Zeger, Liang and Albert)."""
    return np.r_[plain.theta * np.sqrt(1 + 0.346 * np.square(root).sum()), root]


def _plain_fit(scaling: Scaling) -> Point:
    likelihood, y = quadrature(scaling, 0), scaling.sample.y
    below = np.cumsum(np.bincount(y))[:-1]
    start = np.r_[np.zeros(scaling.n_terms), np.log(below / (len(y) - below))]
    point, found = maximise(likelihood, likelihood.at(start))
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


def _by_quadrature(
    scaling: Scaling, plain: Point, given: Array | None, points: int
) -> QuadratureEstimate:
    likelihood = quadrature(scaling, points)
    starts = [_start(plain, root) for root in STARTS[likelihood.n_random]]
    found = False
    if given is not None:
        point, found = maximise(likelihood, likelihood.at(given))
    if not found:
        point, found = _best_of(scaling, likelihood, starts)

    while True:
        if found and (scaling.onto_boundary(point.theta) != point.theta).any():
            point = likelihood.at(scaling.onto_boundary(point.theta))
        likelihood.points = finer = points + max(4, points // 2)
        check, last = likelihood.at(point.theta), finer > MAX_POINTS[likelihood.n_random]
        # On a boundary, only the coefficients and cutpoints have standard errors.
        reported = slice(None if scaling.root(point.theta).diagonal().all() else scaling.n_fixed)
        if found and _agree(point, check, reported, LAST_AGREEMENT if last else AGREEMENT):
            break
        if last:
            raise _failure(scaling.sample, likelihood, point, points)
        points = finer
        if ran_away(likelihood, point.theta):
            check = likelihood.at(starts[0])
        point, found = maximise(likelihood, check)

    if is_flat(point.information, reported, 10 * FLAT):
        raise NoEstimate("not_estimable", NOT_UNIQUE)
    best = QuadratureEstimate(scaling, point, plain.llf, partial(estimate, points=points))
    best.points, best.check_points, best.check_change = points, finer, check.llf - point.llf
    return best


def _best_of(scaling: Scaling, likelihood: Likelihood, starts: list[Array]) -> tuple[Point, bool]:
    best, found = maximise(likelihood, likelihood.at(starts[0]))

    def leads_to_best(point: Point) -> bool:
        return found and point.llf <= best.llf and is_near(scaling, point.theta, best)

    for start in starts[1:]:
        other, reached = maximise(likelihood, likelihood.at(start), leads_to_best)
        # A higher point that is no maximum still wins: finer quadrature will settle it.
        if other.llf > best.llf + (-1e-6 if reached else 1e-3):
            best, found = other, reached
    return best, found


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
    if ran_away(likelihood, point.theta):
        return NoEstimate("not_estimable", RUNAWAY.format(names))
    return NoEstimate(
        "not_converged",
        f"No maximum held up under finer quadrature, up to {points} points. Usually {names} "
        "is very large or infinite because the outcome hardly varies within groups.",
    )
