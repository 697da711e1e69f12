"""A Gaussian process that predicts an attempt's unscored pairs from the scored ones.

Scores vary less near 0 and 1, so it models the angle whose squared sine is the score. That is a
trend in the pair's cosine and shared words, plus an effect for each trait of the report chunk
crossed with each of the passage chunk. Crossed with length, a trait gives a chunk's main effect.
Identity crossed with identity is what only scoring that very pair can tell.
"""

from typing import Any, NamedTuple

import numpy as np

from atwork.measures.semantic.aggregation import Floats, Indices
from atwork.measures.semantic.features import Features, Traits, grid_trend, pair_trend

# Each effect's usual variance: report traits down, passage traits across.
USUAL_VARIANCES = 1e-4 * np.array(
    [
        [300, 15, 7, 4],
        [18, 20, 5, 4],
        [28, 7, 5, 3],
        [25, 5, 3, 32],
    ]
)
# The usual trend, from which the first pairs are chosen, and the variance of each of its slopes.
USUAL_LEVEL = 0.3
USUAL_SLOPES = np.array([-0.4, 0.1, 0.7, -0.3, 0.8, 0, 0.4, -1.4, 0.5, 0.3, 0.3, 0.5, 1.1])
TREND_VARIANCE = 0.15
# The usual variances count as this many observations: of each one, and of their common scale.
PRIOR_FOR_EACH, PRIOR_FOR_SCALE = 6, 10
USUAL_MISS = 0.1
LEAST_SLOPE = 0.2
REFITS = 2
JITTER = 1e-8


class Sums(NamedTuple):
    """Weighted sums of angles, a row each. One pair's angle is the simplest."""

    report: Traits
    passage: Traits
    trend: Floats


class Prediction(NamedTuple):
    scores: Floats
    doubts: Floats  # their rough standard deviations, 0 where they are known
    slopes: Floats  # of score on angle


class Surrogate:
    def __init__(self, report: Features, passages: Features) -> None:
        self.report, self.passages, self.variances = report, passages, USUAL_VARIANCES

    def sums(self, pairs: Indices) -> Sums:
        """For rows of (report chunk, passage chunk)."""
        rows, columns = pairs.T
        trend = pair_trend(self.report, self.passages, rows, columns)
        return Sums(self.report.traits.take(rows), self.passages.traits.take(columns), trend)

    def prior(self, left: Sums, right: Sums) -> Floats:
        """Their covariance before anything is scored."""
        report, passage = left.report.likeness(right.report), left.passage.likeness(right.passage)
        return self._crossed(report, passage) + TREND_VARIANCE * left.trend @ right.trend.T

    def fit(self, pairs: Indices, scores: Floats) -> None:
        """Take these as the scored pairs, and move the variances towards what they show."""
        self.scored = own = self.sums(pairs)
        report, passage = own.report.likeness(own.report), own.passage.likeness(own.passage)
        fixed = TREND_VARIANCE * own.trend @ own.trend.T + JITTER * np.eye(len(pairs))
        surprises = np.arcsin(np.sqrt(scores)) - USUAL_LEVEL - own.trend @ USUAL_SLOPES
        for refits_left in range(REFITS, -1, -1):
            self.inverse = np.linalg.inv(self._crossed(report, passage) + fixed)
            self.pull = self.inverse @ surprises
            if refits_left:
                self._refit(report, passage)
        # How far each scored pair is from what the others predict.
        misses = np.append(self.pull / self.inverse.diagonal(), USUAL_MISS)
        self.miss = np.sqrt(np.mean(misses**2))

    def _crossed(self, report: Floats, passage: Floats) -> Floats:
        return np.einsum("tij,tij->ij", report, np.tensordot(self.variances, passage, 1))

    def _refit(self, report: Floats, passage: Floats) -> None:
        """MacKay's update: an effect's sum of squares over its degrees of freedom."""

        def against(matrix: Floats) -> Floats:
            return np.tensordot(report * matrix, passage, ((1, 2), (1, 2)))

        squares = self.variances**2 * against(np.outer(self.pull, self.pull)) / USUAL_VARIANCES
        freedom = self.variances * against(self.inverse)
        scale = (squares.sum() + PRIOR_FOR_SCALE) / (freedom.sum() + PRIOR_FOR_SCALE)
        self.variances = (
            USUAL_VARIANCES * (squares + PRIOR_FOR_EACH * scale) / (freedom + PRIOR_FOR_EACH)
        )

    def posterior(self, sums: Sums) -> Floats:
        """Their covariance, given the scored pairs."""
        with_scored = self.prior(sums, self.scored)
        return self.prior(sums, sums) - with_scored @ self.inverse @ with_scored.T

    def predict(self, rows: Indices, columns: Indices) -> Prediction:
        """For every one of these report chunks with every one of these passage chunks."""
        report = self.report.traits.take(rows).likeness(self.scored.report)
        passage = self.passages.traits.take(columns).likeness(self.scored.passage)
        is_unscored = report[-1] @ passage[-1].T == 0  # by the last trait, identity
        report, passage = report * self.pull, np.tensordot(self.variances, passage, 1)
        angles: Any = sum(own @ other.T for own, other in zip(report, passage, strict=True))
        slopes = USUAL_SLOPES + TREND_VARIANCE * self.pull @ self.scored.trend
        terms = grid_trend(self.report, self.passages, rows, columns)
        for slope, term in zip(slopes, terms, strict=True):
            angles += slope * term
        doubled, misses = 2 * (angles + USUAL_LEVEL).clip(0, np.pi / 2), self.miss * is_unscored
        rise = np.sin(doubled).clip(LEAST_SLOPE)
        mean = (1 - np.cos(doubled) * np.exp(-2 * misses**2)) / 2
        return Prediction(*(grid.astype(np.float32) for grid in (mean, rise * misses, rise)))
