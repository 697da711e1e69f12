"""Fit on uncorrelated columns of unit variance, and report on the user's scales."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from atwork.ordinal.design import Array, Sample
from atwork.ordinal.estimability import standardised
from atwork.ordinal.likelihood import Likelihood

OUTLIER = 20  # median absolute deviations


@dataclass(frozen=True)
class Parameters:
    coefficients: Array
    cutpoints: Array
    covariance: Array


class Scaling:
    """Maps between reported parameters and `theta`, the vector that the likelihood takes."""

    def __init__(self, sample: Sample) -> None:
        self.sample = sample
        x_weights, z_weights = _row_weights(sample.x), _row_weights(sample.z)
        self.centre = np.average(sample.x, axis=0, weights=x_weights)
        self.x_map = _whitener((sample.x - self.centre) * x_weights[:, None])
        self.z_map = _whitener(sample.z * z_weights[:, None])
        self.x, self.z = (sample.x - self.centre) @ self.x_map, sample.z @ self.z_map
        self.n_terms, self.n_cuts = len(self.centre), len(sample.categories) - 1
        self.n_fixed = self.n_terms + self.n_cuts
        self.triangle = np.tril_indices(sample.z.shape[1])

    def likelihood(self, random: bool = True, extra: Sequence[int] = ()) -> Likelihood:
        z = self.z if random else self.z[:, :0]
        relaxed = standardised(self.sample.x[:, list(extra)])
        return Likelihood(self.sample.y, self.x, z, self.sample.group, self.n_cuts, relaxed)

    def root(self, theta: Array) -> Array:
        root = np.zeros_like(self.z_map)
        root[self.triangle] = theta[self.n_fixed :]
        return root

    def parameters(self, theta: Array) -> Parameters:
        coefficients = self.x_map @ theta[: self.n_terms]
        root = self.z_map @ self.root(theta)
        cutpoints = theta[self.n_terms : self.n_fixed] + self.centre @ coefficients
        return Parameters(coefficients, cutpoints, root @ root.T)

    def theta(self, parameters: Parameters) -> Array:
        """A starting point, moved a little off any boundary."""
        back = np.linalg.inv(self.z_map)
        root = np.linalg.cholesky(back @ parameters.covariance @ back.T + 1e-3 * np.eye(len(back)))
        return np.r_[
            np.linalg.solve(self.x_map, parameters.coefficients),
            parameters.cutpoints - self.centre @ parameters.coefficients,
            root[self.triangle],
        ]

    def reported(self, theta: Array) -> Array:
        values = self.parameters(theta)
        entries = [values.covariance[entry] for entry in self.sample.covariance_entries]
        return np.r_[values.coefficients, values.cutpoints, entries]

    def jacobian(self, theta: Array) -> Array:
        """The derivatives of `reported`, for the delta method."""
        jacobian = np.eye(len(theta))
        jacobian[: self.n_terms, : self.n_terms] = self.x_map
        jacobian[self.n_terms : self.n_fixed, : self.n_terms] = self.centre @ self.x_map
        root = self.z_map @ self.root(theta)
        for column, (i, j) in enumerate(zip(*self.triangle, strict=True), self.n_fixed):
            half = np.outer(self.z_map[:, i], root[:, j])
            change = half + half.T
            jacobian[self.n_fixed :, column] = [change[e] for e in self.sample.covariance_entries]
        return jacobian


def _row_weights(columns: Array) -> Array:
    """Keep an outlier from setting the scale, which would put every start far from the maximum."""
    weights = np.ones(len(columns))
    for distance in np.abs(columns - np.median(columns, axis=0)).T:
        if distance.any():
            limit = OUTLIER * np.median(distance[distance > 0])
            weights = np.minimum(weights, limit / np.maximum(distance, limit))
    return weights


def _whitener(columns: Array) -> Array:
    scale = np.sqrt((columns**2).mean(axis=0))
    triangle = np.linalg.qr(columns / scale / np.sqrt(len(columns))).R
    return np.linalg.inv(triangle * np.sign(triangle.diagonal())[:, None]) / scale[:, None]
