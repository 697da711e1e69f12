"""A Gaussian process that predicts a participant's unscored pairs from the scored ones.

A score is a trend in cosine and lengths, plus an effect of the passage chunk, one of the
report chunk, their interaction, and noise. Chunks that overlap, or that mean much the same,
have like effects, also across sizes. The two main effects explain more than cosine does.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy import linalg

from atwork.measures.semantic import SIZES
from atwork.measures.semantic.aggregation import Floats, Indices
from atwork.measures.semantic.layout import Side


class Effect(NamedTuple):
    """Variances of the parts of a chunk's effect, as multiples of the noise's."""

    meaning: float
    overlap: float
    length: float
    own: float


# Rounded maximum-likelihood values on all-pairs scores of essays, manuals and licences.
PASSAGE_EFFECT = Effect(meaning=0.1, overlap=0.4, length=1.2, own=0.2)
REPORT_EFFECT = Effect(meaning=0.5, overlap=0.4, length=2.0, own=1.0)
INTERACTION = 0.8
ACROSS_SIZES = 0.9  # correlation of effects between chunk sizes
MEANING_RANGE = 0.6  # the cosine distance over which likeness falls by e
NOISE = {20: 1.4, 50: 1.6, 100: 1.1}
TREND_SHARED, TREND_BY_SIZE = 16.0, 5.0
# Small samples borrow their scale from this many imagined pairs with this noise variance.
PRIOR_PAIRS, PRIOR_VARIANCE = 10, 0.002
CHUNKS_AT_ONCE = 250  # each against all others, which bounds the memory


@dataclass
class EmbeddedSide:
    side: Side
    vectors: Floats
    effect: Effect

    @classmethod
    def of(cls, side: Side, smallest_vectors: Floats, effect: Effect) -> EmbeddedSide:
        """Pooling the smallest chunks predicts as well as embedding the large ones."""
        pooled = side.makeup @ smallest_vectors.astype(float)
        return cls(side, pooled / np.linalg.norm(pooled, axis=1, keepdims=True), effect)

    def shortness(self, chunks: Indices) -> Floats:
        return np.log(self.side.sizes[chunks] / self.side.n_words[chunks]) / 2

    def kernels(self, left: Indices, right: Indices) -> tuple[Floats, Floats]:
        """The covariance of the chunks' effects, and their likeness in an interaction."""
        side, effect = self.side, self.effect
        by_size = np.where(side.sizes[left, None] == side.sizes[right], 1, ACROSS_SIZES)
        meaning = np.exp((self.vectors[left] @ self.vectors[right].T - 1) / MEANING_RANGE)
        overlap = (side.makeup[left] @ side.makeup[right].T).toarray()
        length = np.exp(-(np.log(side.n_words[left, None] / side.n_words[right]) ** 2))
        main = by_size * (
            effect.meaning * meaning + effect.overlap * overlap + effect.length * length
        )
        return main + effect.own * (left[:, None] == right), meaning * np.sqrt(by_size)

    def mean_kernels(self, chunks: dict[int, Indices], weights: dict[int, Floats]) -> Floats:
        """Both kernels between weighted sums of chunks: kernel x size x size."""
        means = np.zeros((2, len(SIZES), len(SIZES)))
        for (row, left), (column, right) in product(enumerate(SIZES), repeat=2):
            for block in _blocks(chunks[left]):
                kernels = self.kernels(chunks[left][block], chunks[right])
                means[:, row, column] += weights[left][block] @ np.array(kernels) @ weights[right]
        return means

    @cached_property
    def whole(self) -> Floats:
        """The kernels between the plain means of all chunks of each size."""
        chunks = {size: self.side.numbers(size) for size in SIZES}
        return self.mean_kernels(
            chunks, {size: np.full(len(own), 1 / len(own)) for size, own in chunks.items()}
        )


def _trend_terms(cosine: Floats, passage: Floats, report: Floats) -> Iterator[Floats]:
    """One at a time, as each can be a whole grid."""
    for factor in (np.float64(1), cosine, cosine**2, passage, report):
        yield np.broadcast_to(factor, cosine.shape)
    for left, right in ((cosine, passage), (cosine, report), (passage, report)):
        yield np.broadcast_to(left * right, cosine.shape)


class Surrogate:
    def __init__(
        self,
        report: EmbeddedSide,
        passages: EmbeddedSide,
        rows: Indices,
        columns: Indices,
        scores: Floats,
    ) -> None:
        self.report, self.passages, self.rows, self.columns = report, passages, rows, columns
        self.sizes = report.side.sizes[rows]
        cosine = (report.vectors[rows] * passages.vectors[columns]).sum(axis=1)
        self.terms = np.column_stack(
            list(_trend_terms(cosine, passages.shortness(columns), report.shortness(rows)))
        )
        report_main, report_like = report.kernels(rows, rows)
        passage_main, passage_like = passages.kernels(columns, columns)
        covariance = report_main + passage_main + INTERACTION * report_like * passage_like
        covariance += _trend_scale(self.sizes[:, None], self.sizes) * (self.terms @ self.terms.T)
        covariance[np.diag_indices(len(rows))] += [NOISE[size] for size in self.sizes]
        self.factor = linalg.cholesky(covariance, lower=True, overwrite_a=True)
        self.level = float(scores.mean())
        self.pull = linalg.cho_solve((self.factor, True), scores - self.level)
        misfit = (scores - self.level) @ self.pull
        self.variance = (misfit + PRIOR_PAIRS * PRIOR_VARIANCE) / (len(rows) + PRIOR_PAIRS)
        self.report_kernels = {
            size: report.kernels(report.side.numbers(size), rows) for size in SIZES
        }

    def _grid_terms(self, size: int, columns: Indices) -> Iterator[Floats]:
        rows = self.report.side.numbers(size)
        cosine = self.report.vectors[rows] @ self.passages.vectors[columns].T
        return _trend_terms(
            cosine, self.passages.shortness(columns), self.report.shortness(rows)[:, None]
        )

    def predict(self, size: int, columns: Indices) -> Floats:
        """Scores of all the report's chunks of a size against these passage chunks."""
        report_main, report_like = self.report_kernels[size]
        passage_main, passage_like = self.passages.kernels(columns, self.columns)
        grid = (report_like * (INTERACTION * self.pull)) @ passage_like.T
        grid += self.level + (report_main @ self.pull)[:, None] + passage_main @ self.pull
        slopes = (_trend_scale(size, self.sizes) * self.pull) @ self.terms
        for slope, term in zip(slopes, self._grid_terms(size, columns), strict=True):
            grid += slope * term
        return grid.clip(0, 1)

    def error_of_mean(self, chunks: dict[int, Indices], weights: dict[int, Floats]) -> float:
        """The standard error of a weighted mean of passage chunks' scores over the report."""
        with_sample = np.zeros(len(self.rows))
        mean_terms, noise = [], 0.0
        for size in SIZES:
            report_main, report_like = (kernel.mean(axis=0) for kernel in self.report_kernels[size])
            passage_main, passage_like = (
                weights[size] @ kernel
                for kernel in self.passages.kernels(chunks[size], self.columns)
            )
            by_block = [
                [
                    term.mean(axis=0) @ weights[size][block]
                    for term in self._grid_terms(size, chunks[size][block])
                ]
                for block in _blocks(chunks[size])
            ]
            terms = np.sum(by_block, axis=0)
            with_sample += weights[size].sum() * report_main + passage_main
            with_sample += INTERACTION * report_like * passage_like
            with_sample += _trend_scale(size, self.sizes) * (self.terms @ terms)
            mean_terms.append(terms)
            noise += NOISE[size] * (weights[size] ** 2).sum() / len(self.report.side.numbers(size))
        sizes, totals = np.array(SIZES), np.array([weights[size].sum() for size in SIZES])
        report_main, report_like = self.report.whole
        passage_main, passage_like = self.passages.mean_kernels(chunks, weights)
        prior = (
            np.outer(totals, totals) * report_main
            + passage_main
            + INTERACTION * report_like * passage_like
            + _trend_scale(sizes[:, None], sizes) * np.inner(mean_terms, mean_terms)
        ).sum()
        explained = (
            linalg.solve_triangular(self.factor, with_sample, lower=True, check_finite=False) ** 2
        ).sum()
        return float(np.sqrt(self.variance * max(prior + noise - explained, 0)))


def _blocks(chunks: Indices) -> list[slice]:
    return [slice(start, start + CHUNKS_AT_ONCE) for start in range(0, len(chunks), CHUNKS_AT_ONCE)]


def _trend_scale(left: Indices | int, right: Indices) -> Floats:
    return TREND_SHARED + TREND_BY_SIZE * np.equal(left, right)
