"""Algorithms 2 and 3: lift chunk scores up the hierarchy, for many parents at once."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from atwork.measures.semantic import SIZES

SINKHORN_ROUNDS = 1000
SINKHORN_EPSILON = 1e-9

Floats = NDArray[np.floating]
Indices = NDArray[np.intp]
Weights = tuple[float, ...]
# Parents whose children weigh the same, with each one's first child. Children are consecutive.
Families = dict[Weights, tuple[Indices, Indices]]
# By (parent size, child size).
Hierarchy = Mapping[tuple[int, int], Families]


def families(parents: Iterable[tuple[int, int, Iterable[float]]]) -> Families:
    """Group (parent, first child, weights) by the weights, of which there are few kinds."""
    groups = defaultdict(list)
    for parent, first_child, weights in parents:
        groups[tuple(weights)].append((parent, first_child))
    return {
        weights: (np.array(members)[:, 0], np.array(members)[:, 1])
        for weights, members in sorted(groups.items())
    }


@lru_cache(maxsize=1 << 16)
def sinkhorn(row_weights: Weights, column_weights: Weights) -> Floats:
    matrix = np.add.outer(row_weights, column_weights)
    for _ in range(SINKHORN_ROUNDS):
        previous = matrix
        matrix = matrix / (matrix.sum(axis=1, keepdims=True) + SINKHORN_EPSILON)
        matrix = matrix / (matrix.sum(axis=0, keepdims=True) + SINKHORN_EPSILON)
        if np.abs(matrix - previous).max() < SINKHORN_EPSILON:
            break
    return matrix


@dataclass(frozen=True)
class _Term:
    """What the nth child of every report parent in one family receives."""

    report_parents: Indices
    report_children: Indices
    blend: sparse.csr_array  # passage children x passage parents


class Lift:
    """One pass of Algorithm 2. It is linear in the scores, so it is a few sparse products."""

    def __init__(self, report: Families, passage: Families) -> None:
        children = np.concatenate(
            [
                np.add.outer(first, range(len(weights))).ravel()
                for weights, (_, first) in passage.items()
            ]
        )
        parents = np.concatenate(
            [np.repeat(members, len(weights)) for weights, (members, _) in passage.items()]
        )
        self.n_report_parents = sum(len(members) for members, _ in report.values())
        self.terms = []
        for row_weights, (report_parents, first_children) in report.items():
            blends = np.hstack(
                [
                    np.tile(sinkhorn(row_weights, weights), len(members))
                    for weights, (members, _) in passage.items()
                ]
            )
            self.terms += [
                _Term(
                    report_parents,
                    first_children + nth,
                    sparse.csr_array((row, (children, parents))),
                )
                for nth, row in enumerate(blends)
            ]

    def __call__(self, child_scores: Floats, parent_scores: Floats) -> Floats:
        """Cells (report 20w, passage parent). In every grid the report is in the rows."""
        cells = np.zeros((len(child_scores), parent_scores.shape[1]))
        for term in self.terms:
            cells[term.report_children] += child_scores[term.report_children] @ term.blend
            cells[term.report_children] += parent_scores[term.report_parents]
        return cells / 2

    def transposed(self, weights: Floats) -> tuple[Floats, Floats]:
        """The weights of the child and the parent scores in a weighted sum of the cells."""
        children = np.zeros((len(weights), self.terms[0].blend.shape[0]))
        parents = np.zeros((self.n_report_parents, weights.shape[1]))
        for term in self.terms:
            own = weights[term.report_children] / 2
            children[term.report_children] += (term.blend @ own.T).T
            parents[term.report_parents] += own
        return children, parents


class Aggregation:
    """Both lifts, from the three grids of scores to cells (report 20w, passage 100w)."""

    def __init__(self, report: Hierarchy, passage: Hierarchy) -> None:
        small, middle, large = SIZES
        self.first = Lift(report[middle, small], passage[middle, small])
        self.second = Lift(report[large, small], passage[large, middle])

    def __call__(self, scores: Mapping[int, Floats]) -> Floats:
        small, middle, large = map(scores.__getitem__, SIZES)
        return self.second(self.first(small, middle), large)

    def transposed(self, weights: Floats) -> tuple[Floats, ...]:
        """By size, each score's weight in a weighted sum of the cells."""
        lifted, large = self.second.transposed(weights)
        return *self.first.transposed(lifted), large
