"""An ordered logit's maximum: its errors, its t reference and its predictions."""

from functools import cached_property
from typing import Any

import numpy as np

from atwork.mixed.estimability import structural_problem
from atwork.mixed.estimate import Absence, Estimate, Estimator
from atwork.mixed.jackknife import Pieces
from atwork.mixed.newton import FLAT, Point, invert, maximise
from atwork.mixed.sample import Array, Sample
from atwork.mixed.scaling import Parameters, Scaling
from atwork.mixed.secant import approach
from atwork.ordinal.laplace import Laplace
from atwork.ordinal.probabilities import cumulative
from atwork.ordinal.quadrature import Integrated, Likelihood

NEAR_ENOUGH = 1e-4  # squared standard errors, for a refit without one person


def quadrature(
    scaling: Scaling, points: int, rows: Array | slice = np.s_[:], relaxed: Array | None = None
) -> Likelihood:
    """With no points, the plain ordered logit."""
    sample = scaling.sample
    grouping = sample.parts[0] if points else sample.people
    group = np.unique(grouping.codes[rows], return_inverse=True)[1]
    z = scaling.z[rows, : None if points else 0]
    return Likelihood(
        sample.y[rows], scaling.x[rows], z, group, scaling.n_cuts, points or 1, relaxed
    )


class LogitEstimate(Estimate):
    """`points` is 0 unless the random effects were integrated by quadrature."""

    points = 0

    def __init__(self, scaling: Scaling, point: Point, plain_llf: float, refit: Estimator) -> None:
        super().__init__(scaling, point.theta, point.llf)
        self.point, self.plain_llf, self._refit = point, plain_llf, refit

    def refit(self, sample: Sample, start: Parameters | None) -> Estimate:
        return self._refit(sample, start)

    def details(self) -> dict[str, Any]:
        return {"method": "Laplace" if self.sample.parts else "ML", "df_t": self.df_t}

    @cached_property
    def model_covariance(self) -> Array:
        jacobian = self.scaling.jacobian(self.theta)
        return jacobian @ invert(self.point.information) @ jacobian.T

    @cached_property
    def _at_mode(self) -> Laplace:
        laplace = Laplace(self.scaling)
        laplace.find_mode(self.theta)
        return laplace

    def pieces(self) -> Pieces:
        return self._at_mode.pieces(self.theta)

    def posterior(self) -> tuple[Array, Array]:
        laplace = self._at_mode
        return laplace.mode.take(laplace.effects.index), laplace.precision.covariances()

    def without(self, person: int, step: Absence | None) -> Absence:
        """Most of a refit is its Hessian. Near the full fit, its errors are scaled instead."""
        others = self.sample.take(self.sample.people.codes != person)
        if step and others.parts and not self.is_robust and not structural_problem(others):
            laplace = Laplace(Scaling(others))
            if laplace.n_fixed == self.scaling.n_fixed:
                start = laplace.scaling.theta(self.parameters)
                point = approach(laplace, start, None, NEAR_ENOUGH)
                terms, full = slice(self.scaling.n_terms), self._at_mode
                coefficients = laplace.scaling.parameters(point.theta).coefficients
                variances = self.model_covariance.diagonal()[terms]
                if (np.abs(coefficients - self.values[terms]) < np.sqrt(variances)).all():
                    growth = laplace.variances(point.theta) / full.variances(self.theta)
                    return Absence(np.nan, coefficients, variances * growth)
        return super().without(person, step)

    def average(self, x: Array, z: Array, shares: Array) -> tuple[Array, Array]:
        curves = cumulative(self.parameters, x @ self.parameters.coefficients, z)
        below, density, bend = (curve.T * shares for curve in curves)
        entries = self.sample.covariance_entries
        spread = [bend @ (z[:, i] * z[:, j]) / (2 if i == j else 1) for i, j in entries]
        by_cut = self.scaling.cut_sign * np.diag(density.sum(axis=1))
        gradient = np.column_stack([-density @ x, by_cut, *spread])
        return (
            np.diff(below.sum(axis=1), prepend=0, append=1),
            np.diff(gradient, axis=0, prepend=0, append=0),
        )

    def t_reference(self, weights: Array) -> tuple[Array, Array]:
        """A combination takes the fewest degrees of freedom and widest factor of its terms."""
        df, widening = self._by_parameter
        is_used = weights != 0
        return np.where(is_used, df, df.max()).min(axis=1), np.where(is_used, widening, 1).max(
            axis=1
        )

    @property
    def df_t(self) -> int:
        """One less than the people or the groups, or else the residual degrees of freedom."""
        sample = self.sample
        if sample.is_clustered or any(part.is_like(sample.people) for part in sample.parts):
            return len(sample.people) - 1
        return len(sample.parts[0]) - 1 if sample.parts else len(sample.y) - len(self.values)

    @cached_property
    def _by_parameter(self) -> tuple[Array, Array]:
        """A term is judged on the groups that it differs between, or that have slopes for it.

        Maximum likelihood makes the variance between n groups too small by (n - k) / n, where k
        terms and the constant differ only between them.
        """
        sample = self.sample
        df, widening = np.full(len(self.values), float(self.df_t)), np.ones(len(self.values))
        for part in sample.parts:
            sloped = np.flatnonzero(np.isin(sample.fixed_names, part.effects))
            df[sloped] = df[sloped].clip(max=len(part) - 1)
            if "intercept" in part.effects:
                between = np.flatnonzero(part.holds_constant(sample.x))
                left = len(part) - len(between) - 1
                df[between] = df[between].clip(max=left)
                widening[between] = widening[between].clip(min=np.sqrt(len(part) / left))
        return df, widening


class QuadratureEstimate(LogitEstimate):
    """`check_change` is what `check_points` does to the log likelihood."""

    point: Integrated
    check_points: int
    check_change: float

    def details(self) -> dict[str, Any]:
        checks = {"check_points": self.check_points, "check_change": self.check_change}
        return (
            super().details() | {"method": "quadrature", "quadrature_points": self.points} | checks
        )

    def posterior(self) -> tuple[Array, Array]:
        moments = self.point.moments[self.sample.parts[0].codes].T
        means = moments[0, 1:]
        return means, moments[1:, 1:] - means * means[:, None]

    @property
    def _groups_are_people(self) -> bool:
        return not self.is_robust and self.sample.parts[0].is_like(self.sample.people)

    def absences(self) -> dict[int, Absence]:
        """Here the likelihood is a sum over people, so a step can move the variances too."""
        if not self._groups_are_people:
            return super().absences()
        steps = map(self._one_step, self.sample.people.rows())
        return {person: step for person, step in enumerate(steps) if step}

    def without(self, person: int, step: Absence | None) -> Absence:
        """Climb on from the step, if that stays so near the full fit that its checks still hold."""
        if step and step.theta is not None:
            others = quadrature(self.scaling, self.points, self.sample.people.codes != person)
            others.modes = np.delete(self.point.moments[:, 0, 1:], self._group_of(person), axis=0)
            if others.feasible(step.theta):
                point, reached = maximise(others, others.at(step.theta), tolerance=NEAR_ENOUGH)
                covariance = invert(point.information)
                theta = point.theta + covariance @ point.gradient
                if reached and self._is_near(theta):
                    return self._absence(np.nan, theta, covariance)
        return Estimate.without(self, person, step)

    def _group_of(self, person: int) -> int:
        return self.sample.parts[0].codes[self.sample.people.first_rows[person]]

    def _is_near(self, theta: Array) -> bool:
        moved = theta - self.theta
        return moved @ self.point.information @ moved < len(moved) and np.abs(moved).max() < 1

    def _one_step(self, own: Array) -> Absence | None:
        """None if this person holds most of the information on some coefficient or cutpoint."""
        point, part = self.point, quadrature(self.scaling, self.points, own).at(self.theta)
        information, gradient = point.information - part.information, point.gradient - part.gradient
        # Near a boundary the likelihood is almost flat in L's last entries, so those are held.
        for size in range(len(self.theta), self.scaling.n_fixed - 1, -1):
            free = np.s_[:size, :size]
            if np.linalg.eigvalsh((information - point.information / 2)[free])[0] > -FLAT:
                covariance = np.pad(invert(information[free]), (0, len(self.theta) - size))
                step = covariance @ gradient
                return self._absence(np.sqrt(step @ gradient / size), self.theta + step, covariance)
        return None

    def _absence(self, length: float, theta: Array, covariance: Array) -> Absence:
        terms, x_map = slice(self.scaling.n_terms), self.scaling.x_map
        variances = (x_map @ covariance[terms, terms] @ x_map.T).diagonal()
        return Absence(length, x_map @ theta[terms], variances, theta)
