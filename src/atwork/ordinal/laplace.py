"""The marginal likelihood of any groupings, by Laplace's approximation, with its exact gradient.

    log L = log p(y | v) - v'v / 2 - log det(I + S'WS) / 2,  at the mode v.

The mode moves with the parameters, and W with the mode. One more solve accounts for that.
"""

import numpy as np

from atwork.mixed.effects import Effects, Precision
from atwork.mixed.jackknife import Pieces
from atwork.mixed.sample import Array
from atwork.mixed.scaling import Scaling
from atwork.mixed.secant import SlopedSurface
from atwork.ordinal.logit import RUNAWAY_SD, Logits, log_gap, softplus

MODE_TOLERANCE = 1e-19  # so fine, because the Hessian is a difference of gradients
MODE_ROUNDS = 100
SIDES = np.array([[1.0], [-1.0]])


class Laplace(SlopedSurface):
    widest = RUNAWAY_SD

    def __init__(self, scaling: Scaling, relaxed: Array | None = None) -> None:
        self.scaling, self.effects = scaling, Effects(scaling.sample)
        self.logits = Logits(scaling.sample.y, scaling.x, scaling.n_cuts, relaxed)
        self.n_fixed, self.z = self.logits.size, np.ascontiguousarray(scaling.z.T)
        self.forms = self.logits.forms.reshape(-1, self.n_fixed)
        self.absent = np.where(self.logits.has_piece, 0, -np.inf)
        self.mode = np.zeros(self.effects.size)
        self.precision = Precision(self.effects, self.effects.products(0 * self.z))

    def feasible(self, theta: Array) -> bool:
        return self.logits.feasible(theta)

    def slope(self, theta: Array) -> tuple[float, Array]:
        cost, effects = self.find_mode(theta), self.effects
        chances, loadings, precision = self.chances, self.loadings, self.precision
        bends = chances * (1 - chances)
        leaning = np.einsum("jkn,kn->jn", precision.covariances(), loadings)
        # How log det / 2 changes with each piece, and where the mode would go to lessen that.
        twists = 0.5 * (leaning * loadings).sum(axis=0) * bends * (1 - 2 * chances)
        drift = precision.solve(effects.gather(loadings, twists[0] - twists[1]))
        by_piece = bends * SIDES * effects.spread(loadings, drift) - chances - twists
        by_loading = (
            (by_piece[0] - by_piece[1]) * self.mode.take(effects.index)
            + (chances[0] - chances[1]) * drift.take(effects.index)
            - (bends[0] + bends[1]) * leaning
        )
        llf, gradient, _ = self.logits.gap_terms(theta)
        gradient[: self.n_fixed] += by_piece.ravel() @ self.forms
        gradient[self.n_fixed :] = (self.z @ by_loading.T)[self.scaling.triangle]
        return llf - cost - precision.log_determinant / 2, gradient

    def find_mode(self, theta: Array) -> float:
        """Set `mode`, with the `chances` and `precision` there. Gives the cost there."""
        effects = self.effects
        self.loadings = loadings = self.scaling.root(theta).T @ self.z
        products = effects.products(loadings)
        offsets = (self.forms @ theta[: self.n_fixed]).reshape(2, -1) + self.absent

        def cost_at(mode: Array) -> tuple[float, Array]:
            loss, chances = softplus(offsets + SIDES * effects.spread(loadings, mode))
            return loss.sum() + mode @ mode / 2, chances

        cost, self.chances = cost_at(self.mode)
        for attempt in range(MODE_ROUNDS):
            gradient = effects.gather(loadings, self.chances[0] - self.chances[1]) + self.mode
            if attempt:  # for the first step, the last theta's precision is good enough
                bends = self.chances * (1 - self.chances)
                self.precision = Precision(effects, products * (bends[0] + bends[1]))
            step = self.precision.solve(gradient)
            gain = step @ gradient
            if attempt and gain < MODE_TOLERANCE * len(self.forms):
                break
            for _ in range(MODE_ROUNDS):
                trial, self.chances = cost_at(self.mode - step)
                if trial <= cost - 0.1 * gain + 1e-12 * cost:
                    break
                step, gain = step / 2, gain / 2
            self.mode, cost = self.mode - step, trial
        return float(cost)

    def pieces(self, theta: Array) -> Pieces:
        """At the mode that was last found. A row's third term is its gap."""
        effects, forms, is_middle = self.effects, self.logits.forms, self.logits.is_middle
        bends = self.chances * (1 - self.chances)
        pulls = (forms * (bends * SIDES)[..., None]).sum(axis=0).T
        followed = self.precision.solve(effects.gather(self.loadings, pulls))
        adjusted, outside = (
            forms - SIDES[..., None] * effects.spread(loadings, followed).T
            for loadings in (self.loadings, self.loadings * effects.is_shared[:, None])
        )
        gaps = -forms.sum(axis=0, keepdims=True)
        _, slope, curvature = log_gap(np.where(is_middle, gaps @ theta[: self.n_fixed], np.inf))
        terms = [(form, gaps) for form in (forms, adjusted, outside)]
        terms += [(-self.chances, slope), (bends, curvature)]
        return Pieces(*(np.concatenate(pair).swapaxes(0, 1) for pair in terms))

    def variances(self, theta: Array) -> Array:
        """Of the coefficients, taking the random effects' covariance as known."""
        self.find_mode(theta)
        terms, x_map = slice(self.scaling.n_terms), self.scaling.x_map
        covariance = np.linalg.inv(self.pieces(theta).information())[terms, terms]
        return (x_map @ covariance @ x_map.T).diagonal()

    def rough_information(self, theta: Array) -> Array:
        information, fixed = np.zeros((len(theta), len(theta))), slice(self.n_fixed)
        information[self.n_fixed :, self.n_fixed :] = super().rough_information(theta)
        information[fixed, fixed] = self.pieces(theta).information() + 1e-6 * np.eye(self.n_fixed)
        return information
