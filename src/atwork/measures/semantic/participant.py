"""One participant's semantic similarities, exact or estimated."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from heapq import nlargest
from itertools import islice, product
from typing import Any, NamedTuple

import numpy as np

from atwork.language.session import Session
from atwork.measures.semantic import SIZES, sampling
from atwork.measures.semantic.aggregation import Aggregation, Floats, Indices
from atwork.measures.semantic.layout import ParticipantChunks, Side
from atwork.measures.semantic.surrogate import (
    PASSAGE_EFFECT,
    REPORT_EFFECT,
    Effect,
    EmbeddedSide,
    Surrogate,
)

# `auto` is exact where all pairs cost at most this many times what an estimate would.
AUTO_EXACT_RATIO = 2
PAIRS_PER_REQUEST = 20_000
STRONGEST_PAIRS = 3
# Cells within about this relative distance of the median are those that move it.
MEDIAN_BAND = 0.2
# Roughly how much of a cell comes from the scores of each size.
SIZE_SHARES = {20: 0.2, 50: 0.25, 100: 0.55}
# What the model misses: a median of predictions is not quite the median of scores.
ERROR_FLOOR = 0.006


class Similarity(NamedTuple):
    semantic_raw: float
    semantic_se: float
    semantic_adjusted: float
    semantic_adjusted_se: float
    is_exact: bool
    n_pairs: int
    n_scored: int
    n_too_long: int
    strongest: list[tuple[int, int, float]]  # report chunk, passage chunk, score


def wants_exact(participant: ParticipantChunks, settings: Mapping[str, Any]) -> bool:
    if settings["scoring"] != "auto":
        return bool(settings["scoring"] == "exact")
    budgets = sampling.topic_budgets(participant, settings["scoring_effort"])
    return bool(participant.all_pairs_words() <= AUTO_EXACT_RATIO * sum(budgets))


def planned_words(participant: ParticipantChunks, settings: Mapping[str, Any]) -> int:
    if wants_exact(participant, settings):
        return participant.all_pairs_words()
    budgets = sampling.topic_budgets(participant, settings["scoring_effort"])
    return int(sum(map(min, budgets, map(participant.all_pairs_words, participant.topics))))


def similarities(participant: ParticipantChunks, session: Session) -> list[Similarity]:
    """One result per topic."""
    return _Scoring(participant, session).results()


class _Scoring:
    def __init__(self, participant: ParticipantChunks, session: Session) -> None:
        self.participant, self.session = participant, session
        self.report, self.passages = participant.report, participant.passages
        self.report_hierarchy = self.report.hierarchy()
        self.best: dict[int, tuple[float, int]] = {}  # by passage chunk: score, report chunk
        self.too_long = np.zeros(len(self.passages.words), dtype=int)
        self.n_scored = np.zeros(len(self.passages.words), dtype=int)

    def results(self) -> list[Similarity]:
        topics, settings = self.participant.topics, self.session.settings
        ceilings, influence = self._medians(range(len(topics)), self._ones)
        samples = {}
        if not wants_exact(self.participant, settings):
            budgets = sampling.topic_budgets(self.participant, settings["scoring_effort"])
            for topic, budget in enumerate(budgets):
                pairs = sampling.sample(
                    self.participant, influence, topic, budget, settings["random_seed"]
                )
                if pairs is not None:
                    samples[topic] = pairs
        exact = [topic for topic in range(len(topics)) if topic not in samples]
        self._score_ahead(exact)
        medians, _ = self._medians(exact, self._all_scores)
        errors: dict[int, float] = {}
        if samples:
            sides = (
                self._embed(self.report, REPORT_EFFECT),
                self._embed(self.passages, PASSAGE_EFFECT),
            )
            for group in _groups(samples):
                estimates, group_errors = self._estimate(group, *sides)
                medians |= estimates
                errors |= group_errors
        return [
            Similarity(
                medians[topic],
                errors.get(topic, 0.0) * ceilings[topic],
                medians[topic] / ceilings[topic],
                errors.get(topic, 0.0),
                topic not in samples,
                self.participant.n_pairs(texts),
                self._tally(self.n_scored, texts),
                self._tally(self.too_long, texts),
                list(self._strongest(texts)),
            )
            for topic, texts in enumerate(topics)
        ]

    def _estimate(
        self, samples: dict[int, Indices], report: EmbeddedSide, passages: EmbeddedSide
    ) -> tuple[dict[int, float], dict[int, float]]:
        rows, columns = np.concatenate(list(samples.values())).T
        scores = self._score(rows, columns)
        surrogate = Surrogate(report, passages, rows, columns, scores)
        medians, influence = self._medians(samples, surrogate.predict)
        errors = {}
        for topic in samples:
            chunks = {
                size: self.passages.numbers(size, self.participant.topics[topic]) for size in SIZES
            }
            weights = {
                size: SIZE_SHARES[size] * influence[own] / influence[own].sum()
                for size, own in chunks.items()
            }
            errors[topic] = float(np.hypot(surrogate.error_of_mean(chunks, weights), ERROR_FLOOR))
        return medians, errors

    def _medians(
        self, topics: Iterable[int], grid: Callable[[int, Indices], Floats]
    ) -> tuple[dict[int, float], Floats]:
        """Each topic's median cell, and how much each passage chunk bears on that median."""
        medians, influence = {}, np.zeros(len(self.passages.words))
        for topic in topics:
            texts = self.participant.topics[topic]
            blocks = [self._cells(block, grid) for block in self.passages.blocks(texts)]
            medians[topic] = median = float(np.median(np.hstack(blocks), overwrite_input=True))
            band = MEDIAN_BAND * median + 1e-9
            nearness = [np.exp(-(((cells - median) / band) ** 2) / 2).mean(0) for cells in blocks]
            influence[self.passages.numbers(SIZES[-1], texts)] = np.hstack(nearness) + 0.01
        return medians, self.passages.handed_down(influence)

    def _cells(self, texts: range, grid: Callable[[int, Indices], Floats]) -> Floats:
        aggregate = Aggregation(self.report_hierarchy, self.passages.hierarchy(texts))
        return aggregate({size: grid(size, self.passages.numbers(size, texts)) for size in SIZES})

    def _ones(self, size: int, columns: Indices) -> Floats:
        return np.ones((len(self.report.numbers(size)), len(columns)))

    def _score_ahead(self, topics: Iterable[int]) -> None:
        """Fill the cache in long requests: one short topic's pairs would leave cores idle."""
        for request in _requests(
            pair
            for topic, size in product(topics, SIZES)
            for pair in product(
                self.report.numbers(size),
                self.passages.numbers(size, self.participant.topics[topic]),
            )
        ):
            self.session.score(self._texts(*request))

    def _all_scores(self, size: int, columns: Indices) -> Floats:
        requests = _requests(product(self.report.numbers(size), columns))
        scores = [self._score(*request) for request in requests]
        return np.concatenate(scores).reshape(-1, len(columns))

    def _texts(self, rows: Indices, columns: Indices) -> list[tuple[str, str]]:
        return [
            (self.passages.words[column], self.report.words[row])
            for row, column in zip(rows, columns, strict=True)
        ]

    def _score(self, rows: Indices, columns: Indices) -> Floats:
        scores, too_long = self.session.score(self._texts(rows, columns))
        np.add.at(self.n_scored, columns, 1)
        np.add.at(self.too_long, columns, too_long)
        for column, found in zip(
            columns.tolist(), zip(scores.tolist(), rows.tolist(), strict=True), strict=True
        ):
            self.best[column] = max(self.best.get(column, found), found)
        return scores.astype(float)

    def _strongest(self, texts: range) -> Iterator[tuple[int, int, float]]:
        for size in SIZES:
            scored = [
                column
                for column in self.passages.numbers(size, texts).tolist()
                if column in self.best
            ]
            for column in nlargest(STRONGEST_PAIRS, scored, key=self.best.__getitem__):
                score, row = self.best[column]
                yield row, column, score

    def _embed(self, side: Side, effect: Effect) -> EmbeddedSide:
        smallest = side.words[: len(side.numbers(SIZES[0]))]
        return EmbeddedSide.of(side, self.session.embed(smallest), effect)

    def _tally(self, by_chunk: Indices, texts: range) -> int:
        return sum(int(by_chunk[self.passages.numbers(size, texts)].sum()) for size in SIZES)


def _requests(pairs: Iterator[tuple[int, int]]) -> Iterator[Indices]:
    """The report chunks and the passage chunks of a bounded number of pairs at a time."""
    while request := list(islice(pairs, PAIRS_PER_REQUEST)):
        yield np.array(request).T


def _groups(samples: dict[int, Indices]) -> Iterator[dict[int, Indices]]:
    """Topics that share a surrogate, whose cost grows with the cube of its pairs."""
    group: dict[int, Indices] = {}
    for topic, pairs in samples.items():
        if sum(map(len, group.values())) + len(pairs) > sampling.MAX_PAIRS:
            yield group
            group = {}
        group[topic] = pairs
    yield group
