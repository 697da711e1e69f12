"""One participant's chunks, in an order that depends on the texts alone, never on ids."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
from scipy import sparse

from atwork.measures.semantic import SIZES
from atwork.measures.semantic.aggregation import Floats, Hierarchy, Indices, families

BLOCK_CHUNKS = 1000


@dataclass
class Side:
    """The passages or the documents. Chunks are numbered by size, then text, then place."""

    chunks: pl.DataFrame  # text (its number), size, chunk, n_words, words
    links: pl.DataFrame  # text, parent_size, child_size, parent, child, weight

    @classmethod
    def of(cls, text_ids: list[int], chunks: pl.DataFrame, links: pl.DataFrame) -> Side:
        order = pl.DataFrame({"text_id": text_ids}).with_row_index("text")
        own = (
            chunks.rename({"text": "words"}).join(order, on="text_id").sort("size", "text", "chunk")
        )
        numbers = own.select("text", "size", "chunk").with_row_index("number")
        links = links.join(order, on="text_id")
        for end in ("parent", "child"):
            links = (
                links.join(
                    numbers,
                    left_on=["text", f"{end}_size", end],
                    right_on=["text", "size", "chunk"],
                )
                .with_columns(pl.col("number").cast(pl.Int64).alias(end))
                .drop("number")
            )
        return cls(own, links.sort("parent", "child"))

    @cached_property
    def words(self) -> list[str]:
        return self.chunks["words"].to_list()

    @cached_property
    def n_words(self) -> Indices:
        return self.chunks["n_words"].to_numpy()

    @cached_property
    def sizes(self) -> Indices:
        return self.chunks["size"].to_numpy()

    @cached_property
    def texts(self) -> Indices:
        return self.chunks["text"].to_numpy()

    def numbers(self, size: int, texts: range | None = None) -> Indices:
        start, stop = np.searchsorted(self.sizes, [size, size + 1])
        if texts is not None:
            start, stop = start + np.searchsorted(self.texts[start:stop], [texts.start, texts.stop])
        return np.arange(start, stop)

    @cached_property
    def _children(self) -> dict[tuple[int, int], list[tuple[int, list[float]]]]:
        """For each level, every parent's first child and its children's weights, in order."""
        return {
            level: links.group_by("parent", maintain_order=True)
            .agg(pl.col("child").first(), "weight")
            .drop("parent")
            .rows()
            for level, links in self.links.group_by("parent_size", "child_size")
        }

    def hierarchy(self, texts: range | None = None) -> Hierarchy:
        """The links among some texts, with chunks counted from their first of each size."""
        hierarchy = {}
        for (parent_size, child_size), children in self._children.items():
            parents = self.numbers(parent_size, texts) - self.numbers(parent_size)[0]
            first_child = self.numbers(child_size, texts)[0]
            hierarchy[parent_size, child_size] = families(
                (nth, children[parent][0] - first_child, children[parent][1])
                for nth, parent in enumerate(parents)
            )
        return hierarchy

    def blocks(self, texts: range) -> Iterator[range]:
        """Runs of the texts, each short enough for its grids to fit in memory."""
        owners = self.texts[self.numbers(SIZES[0], texts)]
        starts = np.unique(owners[::BLOCK_CHUNKS]).tolist()
        return map(range, starts, [*starts[1:], texts.stop], strict=True)

    @cached_property
    def first_copies(self) -> Indices:
        """For each chunk, the first one with the same words."""
        first: dict[str, int] = {}
        return np.array([first.setdefault(words, nth) for nth, words in enumerate(self.words)])

    @cached_property
    def makeup(self) -> sparse.csr_array:
        """Each chunk as a unit-length blend of the smallest chunks."""
        smallest = self.numbers(SIZES[0])
        links = self.links.filter(child_size=SIZES[0])
        rows = np.concatenate([smallest, links["parent"]])
        columns = np.concatenate([smallest, links["child"]])
        weights: Floats = np.concatenate([np.ones(len(smallest)), links["weight"]])
        norms = np.sqrt(np.bincount(rows, weights**2))
        return sparse.csr_array((weights / norms[rows], (rows, columns)))


@dataclass
class ParticipantChunks:
    """Subtasks with the very same passages are one topic, and are scored once."""

    report: Side
    passages: Side
    topics: list[range]  # each topic's texts
    subtasks: list[dict[str, list[int]]]  # each topic's subtasks, with their own text ids
    content: list[object]  # all that the scores depend on

    @classmethod
    def of(
        cls, texts: pl.DataFrame, chunks: pl.DataFrame, links: pl.DataFrame
    ) -> ParticipantChunks:
        texts = texts.with_columns(pl.col("text").str.replace_all(r"\s+", " ").str.strip_chars())
        documents = texts.filter(side="report").sort("text")
        by_subtask = (
            texts.filter(side="passage").sort("text").group_by("subtask_id").agg("text", "text_id")
        )
        topics: dict[tuple[str, ...], dict[str, list[int]]] = {}
        for subtask_id, passages, text_ids in sorted(by_subtask.rows(), key=lambda row: row[1]):
            topics.setdefault(tuple(passages), {})[subtask_id] = text_ids
        ends = np.cumsum([len(passages) for passages in topics]).tolist()
        return cls(
            Side.of(documents["text_id"].to_list(), chunks, links),
            Side.of(
                [text for subtasks in topics.values() for text in min(subtasks.values())],
                chunks,
                links,
            ),
            list(map(range, [0, *ends[:-1]], ends, strict=True)),
            list(topics.values()),
            [documents["text"].to_list(), list(topics)],
        )

    @cached_property
    def owners(self) -> Indices:
        """Each passage chunk's topic."""
        return np.searchsorted([texts.stop for texts in self.topics], self.passages.texts, "right")

    def n_pairs(self, texts: range | None = None) -> int:
        return sum(
            len(self.passages.numbers(size, texts)) * len(self.report.numbers(size))
            for size in SIZES
        )

    def all_pairs_words(self, texts: range | None = None) -> int:
        """The words in all pairs: the unit in which the cost of scoring is counted."""
        total = 0
        for size in SIZES:
            passage = self.passages.n_words[self.passages.numbers(size, texts)]
            report = self.report.n_words[self.report.numbers(size)]
            total += int(passage.sum()) * len(report) + int(report.sum()) * len(passage)
        return total
