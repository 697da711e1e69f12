"""A linear model's estimates, with Satterthwaite's degrees of freedom."""

from functools import cached_property
from typing import Any

import numpy as np

from atwork.linear.reml import Profile, Reml
from atwork.mixed.errors import NoEstimate
from atwork.mixed.estimability import structural_problem
from atwork.mixed.estimate import Estimate
from atwork.mixed.jackknife import Pieces
from atwork.mixed.newton import invert
from atwork.mixed.sample import Array, Sample
from atwork.mixed.scaling import Parameters, Scaling
from atwork.mixed.secant import nudges, starting_roots, summit


def estimate(sample: Sample, start: Parameters | None) -> LinearEstimate:
    """Raises NoEstimate."""
    if problem := structural_problem(sample):
        raise NoEstimate("not_estimable", problem)
    scaling = Scaling(sample)
    reml = Reml(scaling)
    plain = Profile(reml, np.zeros(len(sample.covariance_entries)))
    if plain.variance < 1e-20 * sample.y.var():
        raise NoEstimate("not_estimable", "The terms give the outcome exactly, with no noise.")
    if not sample.parts:
        return LinearEstimate(reml, np.zeros(0), np.zeros((0, 0)), plain)
    starts = [scaling.theta(start)[scaling.n_fixed :]] if start else starting_roots(scaling)
    point = summit(reml, starts)
    return LinearEstimate(reml, point.theta, point.information, plain)


class LinearEstimate(Estimate):
    """`ratios` is L in units of the noise, and `information` is theirs."""

    def __init__(self, reml: Reml, ratios: Array, information: Array, plain: Profile) -> None:
        self.reml, self.ratios, self.ratio_covariance = reml, ratios, invert(information)
        self.fit = fit = Profile(reml, ratios) if len(ratios) else plain
        scaling, n_rows = reml.scaling, len(fit.residuals)
        if len(ratios):
            # The restricted likelihood depends on the columns' units, which must be the user's.
            units = np.linalg.slogdet(scaling.x_map).logabsdet
            llf, self.plain_llf = fit.llf + units, plain.llf + units
        else:
            llf = -n_rows * (1 + np.log(2 * np.pi * fit.variance * reml.df / n_rows)) / 2
        super().__init__(scaling, self._theta(fit, ratios), llf)
        self.parameters = scaling.parameters(self.theta, np.sqrt(fit.variance))
        self.values = np.r_[self.values, fit.variance]
        self.is_robust |= not self.sample.parts
        self.basis = scaling.jacobian(self.theta)[: scaling.n_fixed, : scaling.n_fixed]

    def _theta(self, fit: Profile, ratios: Array) -> Array:
        cutpoint = fit.fixed[-1] - self.reml.scaling.sample.y.mean()
        return np.r_[fit.fixed[:-1], cutpoint, ratios * np.sqrt(fit.variance)]

    def refit(self, sample: Sample, start: Parameters | None) -> Estimate:
        return estimate(sample, start)

    def details(self) -> dict[str, Any]:
        return {"method": "REML" if self.sample.parts else "least squares"}

    @cached_property
    def _derivatives(self) -> tuple[Array, Array]:
        """In each ratio, of the coefficients' covariance and of the reported variances."""
        size = self.scaling.n_fixed
        of_covariance = np.zeros((len(self.ratios), size, size))
        of_variances = np.zeros((len(self.ratios), len(self.values) - size))
        for j, step in enumerate(nudges(self.ratios)):
            fit = Profile(self.reml, self.ratios + step)
            moved = np.r_[self.scaling.reported(self._theta(fit, self.ratios + step)), fit.variance]
            of_covariance[j] = (fit.covariance - self.fit.covariance) / step[j]
            of_variances[j] = (moved - self.values)[size:] / step[j]
        return of_covariance, of_variances

    @cached_property
    def model_covariance(self) -> Array:
        size, slopes = self.scaling.n_fixed, self._derivatives[1]
        covariance, variances = np.zeros((len(self.values),) * 2), self.values[size:]
        covariance[:size, :size] = self.basis @ self.fit.covariance @ self.basis.T
        # Given the ratios, the noise's log variance has the variance 2 / df.
        covariance[size:, size:] = slopes.T @ self.ratio_covariance @ slopes
        covariance[size:, size:] += np.outer(variances, variances) * 2 / self.reml.df
        return covariance

    def t_reference(self, weights: Array) -> tuple[Array, Array]:
        """Satterthwaite's df is 2 V² / var(V), for a combination whose variance is V."""
        forms = weights[:, : self.scaling.n_fixed] @ self.basis
        variances = np.einsum("ka,ab,kb->k", forms, self.fit.covariance, forms)
        with np.errstate(invalid="ignore"):
            slopes = np.einsum("ka,jab,kb->jk", forms, self._derivatives[0], forms) / variances
        doubt = np.einsum("jk,jl,lk->k", slopes, self.ratio_covariance, slopes)
        df = self.reml.df / (1 + np.nan_to_num(doubt) * self.reml.df / 2)
        most = len(self.sample.people) - 1 if self.sample.is_clustered else None
        return df.clip(1, most), np.ones(len(df))

    def pieces(self) -> Pieces:
        fit, effects, forms = self.fit, self.reml.effects, self.reml.columns[:-1]
        outside = forms - effects.spread(fit.loadings * effects.is_shared[:, None], fit.followed)
        weights = np.full((len(fit.residuals), 1), 1 / fit.variance)
        columns = (form.T[:, None] for form in (forms, fit.adjusted, outside))
        return Pieces._make([*columns, weights * fit.residuals[:, None], weights])

    def posterior(self) -> tuple[Array, Array]:
        means = self.fit.mode.take(self.reml.effects.index) / self.parameters.noise
        return means, self.fit.precision.covariances()

    def average(self, x: Array, z: Array, shares: Array) -> tuple[Array, Array]:
        gradient = np.r_[shares @ x, shares.sum()][None]
        return gradient @ self.values[: self.scaling.n_fixed], gradient
