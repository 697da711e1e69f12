"""The vector v of all random effects, and its precision I + S'WS, where S = ZL.

One grouping, and those nested in it, make the precision block diagonal. The effects that cross
those blocks form a small dense border. So the work grows with the rows, however many blocks.
An array of *loadings* is S in short: a row per column of Z, and a column per data row.
"""

import numpy as np
from scipy.linalg.lapack import dpotrf, dpotrs

from atwork.mixed.errors import NoEstimate
from atwork.mixed.sample import Array, Grouping, Sample

MAX_CELLS = 50_000_000
MAX_BORDER = 3_000


class Effects:
    """`index` has the shape of loadings, and holds the place in v of each."""

    def __init__(self, sample: Sample) -> None:
        whole = Grouping.of("", np.zeros(len(sample.y), int))
        plans = [_Plan(sample, outer) for outer in sample.parts or [whole]]
        plan = min(plans, key=lambda plan: plan.work)
        self.n_blocks, self.width, self.border = len(plan.outer), plan.width, plan.border
        self.n_inner = self.n_blocks * self.width
        self.size = self.n_inner + self.border
        self.ends = np.cumsum([self.n_inner * self.width, self.n_inner * self.border])
        self.n_cells = self.ends[1] + self.border**2
        if self.n_cells > MAX_CELLS or self.border > MAX_BORDER:
            raise NoEstimate(
                "not_estimable",
                f"{self.border:,} random effects cross the groups of {plan.outer.name}, which is "
                "past the limit. Leave out a grouping, or a slope.",
            )
        is_own = [part.holds_constant(sample.people.codes) for part in sample.parts]
        # Whether each column's effects are shared by several people.
        self.is_shared = ~np.repeat(is_own, [len(p.effects) for p in sample.parts]).astype(bool)
        places, is_inner = plan.places, plan.is_inner[:, None]
        self.index = places + np.where(is_inner, plan.outer.codes * self.width, self.n_inner)
        # Where each pair of a row's effects meets, in the blocks, the border or the corner.
        one, other = self.index[:, None], self.index[None]
        low, high = np.minimum(one, other), np.maximum(one, other)
        self.cells = np.where(
            high < self.n_inner,
            one * self.width + places[None],
            self.ends[0] + low * self.border + high - self.n_inner,
        )
        self.pairs = np.triu_indices(len(places))
        self.pair_cells = self.cells[self.pairs].ravel()
        self.halves = np.where(self.pairs[0] == self.pairs[1], 0.5, 1.0)[:, None]

    def products(self, loadings: Array) -> Array:
        return loadings[self.pairs[0]] * loadings[self.pairs[1]] * self.halves

    def spread(self, loadings: Array, v: Array) -> Array:
        """S v, for a vector or for each row of a matrix."""
        return np.einsum("kn,...kn->...n", loadings, v.take(self.index, axis=-1))

    def gather(self, loadings: Array, values: Array) -> Array:
        """S' values, for a vector or for each row of a matrix."""
        if values.ndim > 1:
            return np.array([self.gather(loadings, row) for row in values])
        return np.bincount(self.index.ravel(), (loadings * values).ravel(), self.size)


class _Plan:
    """The layout if the blocks are the groups of `outer`. Spare places hold idle effects."""

    def __init__(self, sample: Sample, outer: Grouping) -> None:
        self.outer, used = outer, {True: 0, False: 0}
        self.places = np.zeros(sample.z.shape[::-1], np.intp)
        self.is_inner = np.zeros(sample.z.shape[1], bool)
        for part, span in sample.spans:
            inner, rank = bool(part.holds_constant(outer.codes)), np.arange(len(part))
            if inner:
                rank = _ranks_within(outer.codes[part.first_rows])
            n_effects = len(part.effects)
            self.places[span] = used[inner] + rank[part.codes] * n_effects
            self.places[span] += np.arange(n_effects)[:, None]
            self.is_inner[span] = inner
            used[inner] += (int(rank.max()) + 1) * n_effects
        self.width, self.border = max(used[True], 1), max(used[False], 1)
        self.work = len(outer) * self.width * (self.width + self.border) ** 2 + self.border**3


def _ranks_within(groups: Array) -> Array:
    order = np.argsort(groups, kind="stable")
    ranks = np.empty_like(order)
    ranks[order] = np.arange(len(order)) - np.searchsorted(groups[order], groups[order])
    return ranks


class Precision:
    """I + S'WS, factored by blocks. `terms` is the rows' weights times Effects.products."""

    def __init__(self, effects: Effects, terms: Array) -> None:
        self.effects, n_inner, width, border = (
            effects,
            effects.n_inner,
            effects.width,
            effects.border,
        )
        sums = np.bincount(effects.pair_cells, terms.ravel(), effects.n_cells).astype(
            float, copy=False
        )
        blocks = sums[: effects.ends[0]].reshape(-1, width, width)
        sides = sums[effects.ends[0] : effects.ends[1]].reshape(n_inner, border)
        corner = sums[effects.ends[1] :].reshape(border, border)
        blocks = blocks + blocks.mT + np.eye(width)
        self.inverses = np.linalg.inv(blocks)
        self.links = (self.inverses @ sides.reshape(-1, width, border)).reshape(n_inner, border)
        self.corner = dpotrf(corner + corner.T + np.eye(border) - sides.T @ self.links)[0]
        self._blocks = blocks

    @property
    def log_determinant(self) -> float:
        inner = np.linalg.slogdet(self._blocks).logabsdet.sum()
        return float(inner + 2 * np.log(self.corner.diagonal()).sum())

    def solve(self, targets: Array) -> Array:
        """For a vector, or for each row of a matrix."""
        n_inner, width = self.effects.n_inner, self.effects.width
        inner, outer = targets.T[:n_inner], targets.T[n_inner:]
        shared = dpotrs(self.corner, outer - self.links.T @ inner)[0]
        own = self.inverses @ inner.reshape(n_inner // width, width, -1)
        return np.concatenate([own.reshape(inner.shape) - self.links @ shared, shared]).T

    def covariances(self) -> Array:
        """The inverse's entries for each pair of a row's effects, with the rows last."""
        width, border = self.effects.width, self.effects.border
        corner = dpotrs(self.corner, np.eye(border))[0]
        sides = -self.links @ corner
        shape = (-1, width, border)
        blocks = self.inverses - sides.reshape(shape) @ self.links.reshape(shape).mT
        return np.concatenate([blocks, sides, corner], axis=None).take(self.effects.cells)
