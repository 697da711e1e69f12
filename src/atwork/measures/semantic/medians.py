"""From grids of scores to each topic's median cell, and back to the scores that move it."""

from collections.abc import Iterable, Iterator
from functools import cached_property

import numpy as np
from scipy.special import softmax

from atwork.measures.semantic import SIZES
from atwork.measures.semantic.aggregation import Aggregation, Floats, Indices
from atwork.measures.semantic.layout import ParticipantChunks

# Five equally likely values of a standard normal.
NORMAL_POINTS = np.array([-1.4, -0.53, 0, 0.53, 1.4])
LEAST_DOUBT = 1e-3


class Cells:
    """The second-lift cells of a run of an attempt's topics, worked out a block at a time."""

    def __init__(self, participant: ParticipantChunks, topics: range) -> None:
        self.report, self.passages = participant.report, participant.passages
        own = participant.topics[topics.start : topics.stop]
        report = self.report.hierarchy()
        blocks = list(self.passages.blocks(range(own[0].start, own[-1].stop)))
        self.aggregations = [
            Aggregation(report, self.passages.hierarchy(texts)) for texts in blocks
        ]
        # The report chunks and passage chunks of each grid: by block, and within one by size.
        self.grids = [
            (self.report.numbers(size), self.passages.numbers(size, texts))
            for texts in blocks
            for size in SIZES
        ]
        self.topic_ends, self.block_ends = self._ends(own), self._ends(blocks)

    def __call__(self, scores: Iterable[Floats]) -> list[Floats]:
        """Each topic's cells, from the scores of each grid."""
        grids = iter(scores)
        blocks = [lift({size: next(grids) for size in SIZES}) for lift in self.aggregations]
        return np.hsplit(np.hstack(blocks), self.topic_ends)

    @cached_property
    def ceilings(self) -> list[float]:
        """Each topic's median with every score at 1."""
        of_ones = self(np.ones((len(rows), len(columns))) for rows, columns in self.grids)
        return [float(np.median(cells)) for cells in of_ones]

    def behind(self, weights: list[Floats]) -> Iterator[Floats]:
        """Each grid's weights in a weighted sum of the cells."""
        by_block = np.hsplit(np.hstack(weights), self.block_ends)
        for lift, own in zip(self.aggregations, by_block, strict=True):
            yield from lift.transposed(own)

    def _ends(self, runs: list[range]) -> Indices:
        return np.cumsum([len(self.passages.numbers(SIZES[-1], texts)) for texts in runs])[:-1]


def uncertain_median(cells: Floats, doubts: Floats) -> tuple[float, Floats]:
    """The median of cells with these standard deviations, and each one's weight in it.

    Predictions vary less than scores do, so their plain median is off where cells are skewed.
    """
    median = float(np.median(cells + np.multiply.outer(NORMAL_POINTS, doubts)))
    band = doubts + LEAST_DOUBT
    nearness = -(((cells - median) / band) ** 2) / 2 - np.log(band)
    # Half from each side: the median may lie in a gap, as between a long and a short passage.
    middle = np.median(cells)
    lower, upper = (
        np.where(side, nearness, -np.inf) for side in (cells <= middle, cells >= middle)
    )
    return median, (softmax(lower) + softmax(upper)) / 2
