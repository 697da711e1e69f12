"""The ordered logit's probability of a row, as both ways of integrating take it.

With a = cut_y - eta and b = cut_(y-1) - eta, it factors as

    sigmoid(a) * sigmoid(-b) * (1 - exp(b - a)).

So a row is at most two binary-logit *pieces*, and a *gap* term that is free of random effects.
"""

import numpy as np

from atwork.mixed.sample import Array

RUNAWAY_SD = 40.0  # on the logit scale, where 40 is certainty


class Logits:
    """`forms` gives -a and b from the fixed parameters, and `has_piece` says which of them exist.

    Each column of `relaxed` gets a further coefficient at every cutpoint but the first.
    """

    def __init__(
        self,
        y: Array,
        x: Array,
        n_cuts: int,
        relaxed: Array | None = None,
        weight: Array | None = None,
    ) -> None:
        extra = (x[:, :0] if relaxed is None else relaxed).T[..., None]

        def above(cut: Array) -> Array:
            """The derivatives of eta - cut."""
            which = cut[:, None] == np.arange(n_cuts)
            return np.column_stack([x, -1.0 * which, *(column * which[:, 1:] for column in extra)])

        self.forms = np.array([above(y), -above(y - 1)])
        self.has_piece = np.array([y < n_cuts, y > 0])
        self.size, self.is_middle = self.forms.shape[2], self.has_piece.all(axis=0)
        middle = np.flatnonzero(self.is_middle)
        self.gap_weight = np.ones(len(middle)) if weight is None else weight[middle]
        if relaxed is None or not relaxed.size:  # all of a category's rows then have one gap
            _, first, kind = np.unique(y[middle], return_index=True, return_inverse=True)
            middle, self.gap_weight = middle[first], np.bincount(kind, self.gap_weight)
        self.gaps = -self.forms[:, middle].sum(axis=0)

    def feasible(self, theta: Array) -> bool:
        return bool((self.gaps @ theta[: self.size] > 1e-12).all())

    def gap_terms(self, theta: Array) -> tuple[float, Array, Array]:
        """Their log likelihood, gradient and information."""
        fixed = slice(self.size)
        value, slope, curvature = log_gap(self.gaps @ theta[fixed])
        gradient, information = np.zeros(len(theta)), np.zeros((len(theta), len(theta)))
        gradient[fixed] = (self.gap_weight * slope) @ self.gaps
        information[fixed, fixed] = (self.gaps.T * (self.gap_weight * curvature)) @ self.gaps
        return float(self.gap_weight @ value), gradient, information


def log_gap(gap: Array) -> tuple[Array, Array, Array]:
    """log(1 - exp(-gap)), its derivative, and minus its second."""
    share = -np.expm1(-gap)
    slope = np.exp(-gap) / share
    return np.log(share), slope, slope / share


def softplus(t: Array) -> tuple[Array, Array]:
    """log(1 + exp(t)) and its derivative, several times faster than logaddexp and expit."""
    slope = t.clip(-50, 36)
    np.exp(slope, out=slope)
    loss = slope + 1
    slope /= loss
    np.log(loss, out=loss)
    return np.maximum(loss, t, out=loss), slope
