"""Fit on uncorrelated columns of unit variance, and report on the user's scales."""

from dataclasses import dataclass

import numpy as np

from atwork.mixed.sample import Array, Sample

OUTLIER = 20  # median absolute deviations
ZERO_VARIANCE = 1e-5  # of a random effect on a standardised column


@dataclass(frozen=True)
class Parameters:
    """x'b + z'u + noise passes the cutpoints or, less the one cutpoint, is the outcome itself."""

    coefficients: Array
    cutpoints: Array
    covariance: Array
    noise: float = 1.0  # a continuous outcome's residual standard deviation


class Scaling:
    """Maps between reported parameters and `theta`, the vector that a likelihood takes.

    That holds the coefficients, the cutpoints, and the lower triangle of each random part's L,
    where u = L v and v is standard normal. A variance can then reach zero.
    """

    def __init__(self, sample: Sample) -> None:
        self.sample = sample
        x_weights = _row_weights(sample.x)
        self.centre = np.average(sample.x, axis=0, weights=x_weights)
        self.x_map = _whitener((sample.x - self.centre) * x_weights[:, None])
        self.z_map, is_free = np.zeros((2, sample.z.shape[1], sample.z.shape[1]))
        for _, span in sample.spans:
            z = sample.z[:, span]
            self.z_map[span, span], is_free[span, span] = _whitener(z * _row_weights(z)[:, None]), 1
        self.x, self.z = (sample.x - self.centre) @ self.x_map, sample.z @ self.z_map
        self.n_terms, self.n_cuts = len(self.centre), sample.n_cuts
        self.n_fixed = self.n_terms + self.n_cuts
        self.triangle = np.nonzero(np.tril(is_free))
        self.cut_sign = 1 if sample.family == "ordinal" else -1

    def root(self, theta: Array) -> Array:
        """L, from the end of theta."""
        root = np.zeros_like(self.z_map)
        root[self.triangle] = theta[len(theta) - len(self.triangle[0]) :]
        return root

    def onto_boundary(self, theta: Array) -> Array:
        """Make a variance that is zero but for the stopping rule exactly zero."""
        root = self.root(theta)
        for _, span in self.sample.spans:
            vectors, sds, _ = np.linalg.svd(root[span, span])
            if not (varies := sds**2 > ZERO_VARIANCE).all():
                root[span, span] = np.linalg.qr((vectors * sds * varies).T).R.T * varies
        return np.r_[theta[: len(theta) - len(self.triangle[0])], root[self.triangle]]

    def parameters(self, theta: Array, noise: float = 1.0) -> Parameters:
        coefficients = self.x_map @ theta[: self.n_terms]
        root = self.z_map @ self.root(theta)
        cutpoints = theta[self.n_terms : self.n_fixed] + self.centre @ coefficients
        return Parameters(coefficients, cutpoints, root @ root.T, noise)

    def theta(self, parameters: Parameters) -> Array:
        """A starting point, moved a little off any boundary, with L in units of the noise."""
        back = np.linalg.inv(self.z_map) / parameters.noise
        root = np.linalg.cholesky(back @ parameters.covariance @ back.T + 1e-3 * np.eye(len(back)))
        return np.r_[
            np.linalg.solve(self.x_map, parameters.coefficients),
            parameters.cutpoints - self.centre @ parameters.coefficients,
            root[self.triangle],
        ]

    def reported(self, theta: Array) -> Array:
        values = self.parameters(theta)
        entries = [values.covariance[entry] for entry in self.sample.covariance_entries]
        return np.r_[values.coefficients, self.cut_sign * values.cutpoints, entries]

    def jacobian(self, theta: Array) -> Array:
        """The derivatives of `reported`, for the delta method."""
        jacobian = np.eye(len(theta))
        jacobian[: self.n_terms, : self.n_terms] = self.x_map
        jacobian[self.n_terms : self.n_fixed, : self.n_terms] = self.centre @ self.x_map
        jacobian[self.n_terms : self.n_fixed] *= self.cut_sign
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
