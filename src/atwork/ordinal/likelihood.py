"""The marginal likelihood with its gradient and Hessian, by adaptive Gauss-Hermite quadrature.

With a = cut_y - eta and b = cut_(y-1) - eta, a row's probability factors as

    sigmoid(a) * sigmoid(-b) * (1 - exp(b - a)).

So a row is at most two binary-logit *pieces*, and a *gap* term that is free of random effects.
Those are written u = L v with v standard normal, which makes each piece linear in all the
parameters (coefficients, cutpoints, the lower triangle of L) and lets a variance reach zero.
A group's gradient is then its posterior mean score, and its Hessian the posterior mean curvature
plus the posterior covariance of the score (Louis's identity).
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import product

import numpy as np
from scipy.special import roots_hermitenorm

from atwork.ordinal.design import Array

PIECES_PER_BLOCK = 600  # keeps a block's arrays in the processor's cache
MODE_TOLERANCE = 1e-9
MODE_ROUNDS = 100


@dataclass(frozen=True)
class Point:
    """The likelihood at `theta`. `moments` holds E[(1, v)(1, v)'] for each group's posterior."""

    theta: Array
    llf: float
    gradient: Array
    information: Array
    moments: Array


class Likelihood:
    """Each column of `relaxed` gets a further coefficient at every cutpoint but the first."""

    def __init__(
        self, y: Array, x: Array, z: Array, group: Array, n_cuts: int, relaxed: Array | None = None
    ) -> None:
        self.n_random = z.shape[1]
        self.triangle = np.tril_indices(self.n_random)
        if not self.n_random:
            group = np.zeros_like(group)
        rows, weight = _distinct(np.column_stack([group, y, x, z]))
        y, x, z, group = y[rows], x[rows], z[rows], group[rows]
        extra = (x[:, :0] if relaxed is None else relaxed[rows]).T[..., None]

        def above(cut: Array) -> Array:
            """The derivatives of eta - cut."""
            which = cut[:, None] == np.arange(n_cuts)
            return np.column_stack([x, -1.0 * which, *(column * which[:, 1:] for column in extra)])

        upper, lower = np.column_stack([above(y), z]), -np.column_stack([above(y - 1), z])
        has_piece = np.column_stack([y < n_cuts, y > 0])
        pieces = np.stack([upper, lower], axis=1)[has_piece]
        owner = np.nonzero(has_piece)[0]
        self.n_fixed = pieces.shape[1] - self.n_random
        self.pieces, self.z = pieces[:, : self.n_fixed], pieces[:, self.n_fixed :]
        self.weight, self.group = weight[owner], group[owner]
        middle = has_piece.all(axis=1)
        self.gaps, self.gap_weight = -(upper + lower)[middle, : self.n_fixed], weight[middle]

        # A piece's derivative in parameter j is features[:, j] * (1, v)[multiplier[j]].
        self.features = np.column_stack([self.pieces, self.z[:, self.triangle[0]]])
        self.multiplier = np.concatenate([np.zeros(self.n_fixed, int), self.triangle[1] + 1])
        sizes = np.bincount(self.group)
        self.starts = np.cumsum(sizes) - sizes
        self.blocks = list(self._blocks(sizes))
        self.modes = np.zeros((len(sizes), self.n_random))

    def root(self, theta: Array) -> Array:
        """L, whose square L L' is the covariance of the random effects."""
        root = np.zeros((self.n_random, self.n_random))
        root[self.triangle] = theta[self.n_fixed :]
        return root

    def feasible(self, theta: Array) -> bool:
        return bool((self.gaps @ theta[: self.n_fixed] > 1e-12).all())

    def at(self, theta: Array, points: int) -> Point:
        basis_size = self.n_random + 1
        linear = np.column_stack([self.pieces @ theta[: self.n_fixed], self.z @ self.root(theta)])
        spread, log_volume = self._adapt(linear)
        nodes, log_weights = _rule(points, self.n_random)
        llf, gradient, information = self._gap_terms(theta)
        moments = np.empty((len(self.modes), basis_size, basis_size))
        curvature = np.zeros((len(linear) + 1, basis_size**2))  # the last row takes the padding

        for groups, index, weight, features in self.blocks:
            basis = np.ones((len(groups), basis_size, nodes.shape[1]))
            basis[:, 1:] = self.modes[groups, :, None] + spread[groups] @ nodes
            loss, slope = _softplus(linear.take(index, axis=0, mode="clip") @ basis)
            log_joint = log_weights - (weight @ loss)[:, 0] - 0.5 * (basis[:, 1:] ** 2).sum(axis=1)
            peak = log_joint.max(axis=1, keepdims=True)
            posterior = np.exp(log_joint - peak)
            total = posterior.sum(axis=1, keepdims=True)
            posterior = (posterior / total)[:, None]
            llf += float((peak + np.log(total)).sum())

            scores = -(features @ slope) * basis[:, self.multiplier]
            mean_score = (scores * posterior).sum(axis=2, keepdims=True)
            gradient += mean_score.sum(axis=0)[:, 0]
            scores -= mean_score
            information -= ((scores * posterior) @ scores.mT).sum(axis=0)

            products = (basis * posterior)[:, :, None] * basis[:, None]
            moments[groups] = products.sum(axis=3)
            slope *= np.subtract(1, slope, out=loss)
            curvature[index] = slope @ products.reshape(len(groups), basis_size**2, -1).mT

        curvature = (curvature[:-1] * self.weight[:, None]).reshape(-1, basis_size, basis_size)
        for a in range(basis_size):
            mine = self.multiplier == a
            weighted = self.features * curvature[:, a, self.multiplier]
            information[mine] += self.features[:, mine].T @ weighted
        information = (information + information.T) / 2
        return Point(theta, llf + log_volume, gradient, information, moments)

    def _gap_terms(self, theta: Array) -> tuple[float, Array, Array]:
        fixed = slice(self.n_fixed)
        gap = self.gaps @ theta[fixed]
        share = -np.expm1(-gap)
        slope = self.gap_weight * np.exp(-gap) / share
        gradient, information = np.zeros(len(theta)), np.zeros((len(theta), len(theta)))
        gradient[fixed] = slope @ self.gaps
        information[fixed, fixed] = (self.gaps.T * (slope / share)) @ self.gaps
        return float(self.gap_weight @ np.log(share)), gradient, information

    def _adapt(self, linear: Array) -> tuple[Array, float]:
        """Move `modes` to each posterior's peak; give the nodes' scale and its log determinant."""
        if not self.n_random:
            return np.zeros((1, 0, 0)), 0.0
        offset, loading = linear[:, 0], np.ascontiguousarray(linear[:, 1:].T)
        weighted = loading * self.weight
        squares = weighted[:, None] * loading

        def per_group(values: Array) -> Array:
            return np.add.reduceat(values, self.starts, axis=-1).T

        def cost(modes: Array) -> tuple[Array, Array]:
            loss, slope = _softplus(offset + (loading * modes.T.take(self.group, 1)).sum(axis=0))
            return per_group(loss * self.weight) + 0.5 * (modes**2).sum(axis=1), slope

        value, slope = cost(self.modes)
        for _ in range(MODE_ROUNDS):
            gradient = per_group(weighted * slope) + self.modes
            precision = per_group(squares * (slope * (1 - slope))) + np.eye(self.n_random)
            step = np.linalg.solve(precision, gradient[..., None])[..., 0]
            gain = (step * gradient).sum(axis=1)
            if gain.max() < MODE_TOLERANCE:
                self.modes = self.modes - step
                break
            for _ in range(MODE_ROUNDS):
                trial, slope = cost(self.modes - step)
                if not (short := trial > value - 0.1 * gain + 1e-10 * (1 + value)).any():
                    break
                step[short] /= 2
                gain[short] /= 2
            self.modes, value = self.modes - step, trial
        factor = np.linalg.cholesky(precision)
        return np.linalg.inv(factor).mT, -float(np.log(factor.diagonal(0, 1, 2)).sum())

    def _blocks(self, sizes: Array) -> Iterator[tuple[Array, Array, Array, Array]]:
        """Groups of like size, padded to one length so that they multiply as a batch."""
        order = np.argsort(-sizes, kind="stable")
        while len(order):
            length = sizes[order[0]]
            groups, order = np.split(order, [max(1, PIECES_PER_BLOCK // length)])
            within = np.arange(length)
            real = within < sizes[groups, None]
            index = np.where(real, self.starts[groups, None] + within, len(self.weight))
            weight = (self.weight.take(index, mode="clip") * real)[:, None]
            yield groups, index, weight, self.features.take(index, 0, mode="clip").mT * weight


def _softplus(t: Array) -> tuple[Array, Array]:
    """log(1 + exp(t)) and its derivative, several times faster than logaddexp and expit."""
    slope = t.clip(-50, 36)
    np.exp(slope, out=slope)
    loss = slope + 1
    slope /= loss
    np.log(loss, out=loss)
    return np.maximum(loss, t, out=loss), slope


def _distinct(table: Array) -> tuple[Array, Array]:
    """The position and count of each distinct row, in sorted order."""
    order = np.lexsort(table.T[::-1])
    first = np.flatnonzero(np.r_[True, np.diff(table[order], axis=0).any(axis=1)])
    return order[first], np.diff(np.r_[first, len(table)]).astype(float)


@cache
def _rule(points: int, dimensions: int) -> tuple[Array, Array]:
    """Product nodes, and their log weights with the normal density divided out."""
    nodes, weights = roots_hermitenorm(points)
    log_weights = np.log(weights / weights.sum()) + nodes**2 / 2
    grid = np.array(list(product(range(points), repeat=dimensions)), int).T
    return nodes[grid], log_weights[grid].sum(axis=0)
