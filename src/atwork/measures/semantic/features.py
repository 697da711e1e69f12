"""What is known of chunks, and of pairs, without the cross-encoder."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from atwork.measures.semantic.aggregation import Floats, Indices
from atwork.measures.semantic.layout import Side

TYPICAL_WORDS = 50
# Waves in log length, by frequency, with their shares of the variance.
LENGTH_WAVES = {0.0: 0.55, 0.7: 0.3, 1.8: 0.15}
# How much a chunk's scores vary, by its words: those of long ones less.
AMPLITUDES = {50: 1.0, 100: 0.85}


class Traits(NamedTuple):
    """Ways in which chunks are alike. A row is a chunk, or a weighted sum of chunks."""

    length: Floats
    meaning: Floats
    overlap: sparse.csr_array
    identity: sparse.csr_array

    def take(self, chunks: Indices) -> Traits:
        return Traits(*(trait[chunks] for trait in self))

    def summed(self, weights: sparse.csr_array) -> Traits:
        return Traits(*(weights @ trait for trait in self))

    def likeness(self, other: Traits) -> Floats:
        """Trait x own row x the other's row."""
        return np.array([_dense(own @ theirs.T) for own, theirs in zip(self, other, strict=True)])


@dataclass
class Features:
    """Of one side's chunks."""

    traits: Traits
    vectors: Floats
    terms: sparse.csr_array  # tf-idf
    style: Floats  # chunk x (log length, share of repeated words)
    parts: Indices  # chunk x its smallest chunks, the last repeated to fill the row

    @classmethod
    def of(cls, side: Side, smallest_vectors: Floats, terms: sparse.csr_array) -> Features:
        """Pooling the smallest chunks predicts as well as embedding the large ones."""
        overlap = side.makeup[side.first_copies]
        vectors = overlap @ smallest_vectors.astype(float)
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        log_length = np.log(side.n_words / TYPICAL_WORDS)
        repeated = 1 - np.array([len(set(words.split())) for words in side.words]) / side.n_words
        waves = [
            share**0.5 * wave(frequency * log_length)
            for frequency, share in LENGTH_WAVES.items()
            for wave in (np.cos, np.sin)
        ]
        amplitude = np.interp(side.n_words, [*AMPLITUDES], [*AMPLITUDES.values()])
        scaled = sparse.diags_array(amplitude, format="csr")
        traits = Traits(
            np.column_stack(waves),
            scaled @ (vectors - vectors.mean(axis=0)),
            scaled @ overlap,
            scaled[side.first_copies],
        )
        places = overlap.indptr[:-1, None] + np.arange(np.diff(overlap.indptr).max())
        parts = overlap.indices[np.minimum(places, overlap.indptr[1:, None] - 1)]
        return cls(traits, vectors, terms, np.column_stack([log_length, repeated]), parts)

    def nearest_part(self, chunks: Indices, others: Floats) -> Floats:
        """Chunk x other vector: the highest cosine among the chunk's parts."""
        parts, places = np.unique(self.parts[chunks], return_inverse=True)
        return _highest(self.vectors[parts] @ others.T, places.reshape(len(chunks), -1))


def features(sides: tuple[Side, Side], vectors: list[Floats]) -> tuple[Features, Features]:
    """The report's and the passages'."""
    from sklearn.feature_extraction.text import TfidfVectorizer

    weigher = TfidfVectorizer(token_pattern=r"\w+|[^\w\s]+", binary=True)
    terms = sparse.csr_array(weigher.fit_transform(sides[0].words + sides[1].words))
    split = len(sides[0].words)
    return (
        Features.of(sides[0], vectors[0], terms[:split]),
        Features.of(sides[1], vectors[1], terms[split:]),
    )


def grid_trend(
    report: Features, passages: Features, rows: Indices, columns: Indices
) -> Iterator[Floats]:
    """The trend's terms for every row with every column, one at a time as each is a grid."""
    cosine = report.vectors[rows] @ passages.vectors[columns].T
    shared = _dense(report.terms[rows] @ passages.terms[columns].T)
    parts, places = np.unique(passages.parts[columns], return_inverse=True)
    by_part = report.nearest_part(rows, passages.vectors[parts])
    nearest = _highest(by_part.T, places.reshape(len(columns), -1)).T
    styles = report.style[rows].T[..., None], passages.style[columns].T
    for term in _trend(cosine, nearest, shared, *styles):
        yield np.broadcast_to(term, cosine.shape)


def pair_trend(report: Features, passages: Features, rows: Indices, columns: Indices) -> Floats:
    """Pair x term."""
    cosine = (report.vectors[rows] * passages.vectors[columns]).sum(axis=1)
    shared = (report.terms[rows] * passages.terms[columns]).sum(axis=1)
    ours, theirs = report.vectors[report.parts[rows]], passages.vectors[passages.parts[columns]]
    nearest = (ours @ theirs.transpose(0, 2, 1)).max(axis=(1, 2))
    terms = _trend(cosine, nearest, shared, report.style[rows].T, passages.style[columns].T)
    return np.column_stack(list(terms))


def _trend(
    cosine: Floats, nearest: Floats, shared: Floats, report: Floats, passage: Floats
) -> Iterator[Floats]:
    """Each term is scaled to have a slope of about the same size."""
    yield from (cosine, cosine**2, nearest, nearest**2, shared, np.sqrt(shared) / 2)
    for length, repeated in (report, passage):
        yield from (length / 4, cosine * length / 4, repeated)
    yield np.abs(report[0] - passage[0]) / 10


def _highest(matrix: Floats, choices: Indices) -> Floats:
    """For each row of choices, the largest of those rows of the matrix."""
    return reduce(np.maximum, (matrix[rows] for rows in np.unique(choices, axis=1).T))


def _dense(matrix: Any) -> Floats:
    return matrix.toarray() if sparse.issparse(matrix) else matrix
