"""A checked maximum of any family, and the inference that it allows."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import ndtr, ndtri, stdtr, stdtrit

from atwork.mixed.jackknife import Jackknife, Pieces
from atwork.mixed.sample import Array, Sample
from atwork.mixed.scaling import Parameters, Scaling

ROUNDING = 1e-11


class Tests(NamedTuple):
    """Of linear combinations of the parameters. With infinite `df`, they are normal."""

    estimate: Array
    std_error: Array
    df: Array

    @property
    def p_value(self) -> Array:
        with np.errstate(all="ignore"):
            size = -np.abs(self.estimate / self.std_error)
        return 2 * np.where(np.isinf(self.df), ndtr(size), stdtr(self.df, size))

    def margin(self, alpha: float) -> Array:
        upper = 1 - alpha / 2
        return self.std_error * np.where(np.isinf(self.df), ndtri(upper), stdtrit(self.df, upper))

    def table(self, alpha: float) -> pd.DataFrame:
        low, high = self.estimate - self.margin(alpha), self.estimate + self.margin(alpha)
        return pd.DataFrame(self._asdict() | {"ci_low": low, "ci_high": high})


class Absence(NamedTuple):
    """The coefficients without one person. `length` is the move in standard errors."""

    length: float
    coefficients: Array
    variances: Array
    theta: Array | None = None


class Estimate(ABC):
    """`values` are the reported parameters, in the order of the sample's `kinds`."""

    plain_llf: float  # without the random parts

    def __init__(self, scaling: Scaling, theta: Array, llf: float) -> None:
        self.scaling, self.sample, self.theta, self.llf = scaling, scaling.sample, theta, llf
        self.parameters, self.values = scaling.parameters(theta), scaling.reported(theta)
        self.is_robust = self.sample.is_clustered

    @abstractmethod
    def refit(self, sample: Sample, start: Parameters | None) -> Estimate:
        """The same model on other rows. Raises NoEstimate."""

    @abstractmethod
    def details(self) -> dict[str, Any]:
        """How the model was fitted."""

    @cached_property
    @abstractmethod
    def model_covariance(self) -> Array:
        """Of `values`, if the model is right."""

    @abstractmethod
    def pieces(self) -> Pieces: ...

    @abstractmethod
    def posterior(self) -> tuple[Array, Array]:
        """The means and covariances of each row's v, with the rows last."""

    @abstractmethod
    def average(self, x: Array, z: Array, shares: Array) -> tuple[Array, Array]:
        """Predictions summed over rows by `shares`, and their derivatives in `values`."""

    @abstractmethod
    def t_reference(self, weights: Array) -> tuple[Array, Array]:
        """For each combination, t's degrees of freedom and the factor on its standard error."""

    @cached_property
    def jackknife(self) -> Jackknife:
        fixed = slice(self.scaling.n_fixed)
        basis = self.scaling.jacobian(self.theta)[fixed, fixed]
        return Jackknife(self.pieces(), self.sample.people, basis)

    @cached_property
    def sampling_covariance(self) -> Array:
        covariance, n_fixed = self.model_covariance.copy(), self.scaling.n_fixed
        if self.is_robust:
            covariance[:n_fixed] = covariance[:, :n_fixed] = 0
            covariance[:n_fixed, :n_fixed] = self.jackknife.covariance
        return covariance

    @property
    def errors(self) -> str:
        return "clustered" if self.sample.is_clustered else "HC3" if self.is_robust else "model"

    def tests(self, weights: Array, use_t: bool = True) -> Tests:
        """`weights` has a row per combination, and may stop short of the last parameters."""
        weights = np.pad(weights, ((0, 0), (0, len(self.values) - weights.shape[1])))
        covariance, n_robust = self.model_covariance, self.scaling.n_fixed * self.is_robust
        modelled = weights * (np.arange(len(self.values)) >= n_robust)
        variances, usual = (
            ((part @ np.nan_to_num(covariance)) * part).sum(axis=1).clip(0)
            for part in (modelled, weights)
        )
        if self.is_robust:
            variances += self.jackknife.variances(weights[:, :n_robust])
        # Among rows that do not vary, a robust error is only rounding, and a test of it is noise.
        is_rounding = variances < ROUNDING * usual
        variances[is_rounding | modelled[:, np.isnan(covariance.diagonal())].any(axis=1)] = np.nan
        df, widening = self.t_reference(weights) if use_t else (np.full(len(weights), np.inf), 1)
        return Tests(weights @ self.values, np.sqrt(variances) * widening, df)

    @property
    def zero_variances(self) -> list[str]:
        sizes = self.parameters.covariance.diagonal() * (self.sample.z**2).mean(axis=0)
        is_zero = sizes < 1e-10 * self.parameters.noise**2
        return [f"var({self.sample.random_names[i]})" for i in np.flatnonzero(is_zero)]

    @cached_property
    def boundary(self) -> str | None:
        root = self.scaling.root(self.theta)
        if not (flat := [s for _, s in self.sample.spans if not root[s, s].diagonal().all()]):
            return None
        if zero := self.zero_variances:
            return f"Boundary fit: the estimate of {' and '.join(zero)} is zero."
        names = self.sample.random_names[flat[0]]
        if len(names) > 2:
            return f"Boundary fit: one of {', '.join(names)} is fixed by the others."
        sign = "+" if self.parameters.covariance[flat[0], flat[0]][0, 1] > 0 else "-"
        return f"Boundary fit: the correlation of {names[0]} and {names[1]} is {sign}1."

    def absences(self) -> dict[int, Absence]:
        """One step for each person, but for any on whom a coefficient mostly rests."""
        terms, jackknife = slice(self.scaling.n_terms), self.jackknife
        shifts, variances = jackknife.shifts[:, terms], self.sampling_covariance.diagonal()[terms]
        variances = variances.clip(np.finfo(float).tiny ** 0.5)
        changes = -(shifts**2) if self.is_robust else jackknife.added_variances[:, terms]
        lengths = np.sqrt(np.nan_to_num(shifts**2 / variances).max(axis=1, initial=0))
        return {
            int(who): Absence(
                lengths[who], self.values[terms] + shifts[who], variances + changes[who]
            )
            for who in np.flatnonzero(jackknife.leverages < 0.5)
        }

    def without(self, person: int, step: Absence | None) -> Absence:
        """A refit, which may start from the step. Raises NoEstimate."""
        refit = self.refit(self.sample.take(self.sample.people.codes != person), self.parameters)
        terms = slice(self.scaling.n_terms)
        return Absence(np.nan, refit.values[terms], refit.sampling_covariance.diagonal()[terms])


# Fits a sample, from a start if there is one. Raises NoEstimate.
type Estimator = Callable[[Sample, Parameters | None], Estimate]
