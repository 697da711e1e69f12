"""The restricted likelihood, with the coefficients and the noise profiled out (Bates et al. 2015).

With S = ZL in units of the noise, V = I + SS', M = X'V⁻¹X and r² the penalised sum of squares,

    -2 log L = log det(I + S'S) + log det M + (n - p) (1 + log(2 pi r² / (n - p))).
"""

import numpy as np

from atwork.mixed.effects import Effects, Precision
from atwork.mixed.sample import Array
from atwork.mixed.scaling import Scaling
from atwork.mixed.secant import SlopedSurface


class Reml(SlopedSurface):
    n_fixed = 0
    widest = 1e3

    def __init__(self, scaling: Scaling) -> None:
        self.scaling, self.effects, y = scaling, Effects(scaling.sample), scaling.sample.y
        self.z = np.ascontiguousarray(scaling.z.T)
        # The constant enters as a cutpoint does. Centring the outcome keeps its digits.
        self.columns = np.vstack([scaling.x.T, -np.ones(len(y)), y - y.mean()])
        self.df = len(y) - scaling.n_fixed

    def slope(self, theta: Array) -> tuple[float, Array]:
        fit = Profile(self, theta)
        pulls = np.vstack([fit.inverse @ fit.adjusted, fit.residuals / fit.variance])
        followed = np.vstack([fit.followed, fit.mode]).take(self.effects.index, axis=1)
        by_loading = np.einsum("pkn,pn->kn", followed, pulls)
        by_loading -= np.einsum("jkn,kn->jn", fit.precision.covariances(), fit.loadings)
        return fit.llf, (self.z @ by_loading.T)[self.scaling.triangle]


class Profile:
    """The best coefficients and noise for one L. `adjusted` is V⁻¹X, and `inverse` is M⁻¹."""

    def __init__(self, reml: Reml, theta: Array) -> None:
        effects, columns = reml.effects, reml.columns
        self.loadings = reml.scaling.root(theta).T @ reml.z
        self.precision = Precision(effects, effects.products(self.loadings))
        followed = self.precision.solve(effects.gather(self.loadings, columns))
        adjusted = columns - effects.spread(self.loadings, followed)
        squares = adjusted @ adjusted.T + followed @ followed.T
        self.adjusted, self.followed = adjusted[:-1], followed[:-1]
        self.inverse = np.linalg.inv(squares[:-1, :-1])
        self.fixed = self.inverse @ squares[:-1, -1]
        self.residuals = adjusted[-1] - self.fixed @ self.adjusted
        self.mode = followed[-1] - self.fixed @ self.followed
        self.variance = (self.residuals @ self.residuals + self.mode @ self.mode) / reml.df
        self.covariance = self.variance * self.inverse
        sizes = self.precision.log_determinant - np.linalg.slogdet(self.inverse).logabsdet
        with np.errstate(divide="ignore"):
            self.llf = -float(sizes + reml.df * (1 + np.log(2 * np.pi * self.variance))) / 2
