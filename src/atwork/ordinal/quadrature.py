"""The marginal likelihood with its gradient and Hessian, by adaptive Gauss-Hermite quadrature.

With u = L v, each of a row's pieces (see `logit`) is linear in all the parameters. A group's
gradient is then its posterior mean score, and its Hessian the posterior mean curvature plus the
posterior covariance of the score (Louis's identity).
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import product

import numpy as np
from scipy.special import roots_hermitenorm

from atwork.mixed.newton import Point
from atwork.mixed.sample import Array
from atwork.ordinal.logit import RUNAWAY_SD, Logits, softplus

PIECES_PER_BLOCK = 600  # keeps a block's arrays in the processor's cache
MODE_TOLERANCE = 1e-9
MODE_ROUNDS = 100


@dataclass(frozen=True)
class Integrated(Point):
    """`moments` holds E[(1, v)(1, v)'] for each group's posterior."""

    moments: Array


class Likelihood:
    """Of one grouping, with `points` for each of its random effects."""

    widest = RUNAWAY_SD

    def __init__(
        self,
        y: Array,
        x: Array,
        z: Array,
        group: Array,
        n_cuts: int,
        points: int = 1,
        relaxed: Array | None = None,
    ) -> None:
        self.points, self.n_random = points, z.shape[1]
        self.triangle = np.tril_indices(self.n_random)
        if not self.n_random:
            group = np.zeros_like(group)
        rows, weight = _distinct(np.column_stack([group, y, x, z]))
        logits = Logits(
            y[rows], x[rows], n_cuts, None if relaxed is None else relaxed[rows], weight
        )
        owner, side = np.nonzero(logits.has_piece.T)
        self.n_fixed, self.feasible, self.gap_terms = logits.size, logits.feasible, logits.gap_terms
        self.pieces, self.z = logits.forms[side, owner], z[rows][owner] * (1 - 2 * side)[:, None]
        self.weight, self.group = weight[owner], group[rows][owner]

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

    def at(self, theta: Array) -> Integrated:
        basis_size = self.n_random + 1
        linear = np.column_stack([self.pieces @ theta[: self.n_fixed], self.z @ self.root(theta)])
        spread, log_volume = self._adapt(linear)
        nodes, log_weights = _rule(self.points, self.n_random)
        llf, gradient, information = self.gap_terms(theta)
        moments = np.empty((len(self.modes), basis_size, basis_size))
        curvature = np.zeros((len(linear) + 1, basis_size**2))  # the last row takes the padding

        for groups, index, weight, features in self.blocks:
            basis = np.ones((len(groups), basis_size, nodes.shape[1]))
            basis[:, 1:] = self.modes[groups, :, None] + spread[groups] @ nodes
            loss, slope = softplus(linear.take(index, axis=0, mode="clip") @ basis)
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
        return Integrated(theta, llf + log_volume, gradient, information, moments)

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
            loss, slope = softplus(offset + (loading * modes.T.take(self.group, 1)).sum(axis=0))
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
