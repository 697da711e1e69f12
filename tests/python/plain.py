"""Chunks and Algorithms 2-3 as plain loops, written from the method and sharing no code."""

from collections import defaultdict
from statistics import median

import numpy as np
import polars as pl


def spans(text, size):
    n = len(text.split())
    return [range(start, min(n, start + size)) for start in range(0, n, size // 2)]


def words_of(text, span):
    return " ".join(text.split()[span.start : span.stop])


def children(text, parent, size):
    shares = {child: len(set(child) & set(parent)) / len(parent) for child in spans(text, size)}
    return {child: share for child, share in shares.items() if share}


def sinkhorn(matrix):
    for _ in range(1000):
        before = matrix.copy()
        for row in matrix:
            row /= row.sum() + 1e-9
        for column in matrix.T:
            column /= column.sum() + 1e-9
        if abs(matrix - before).max() < 1e-9:
            break
    return matrix


def lift(passage, report, size, column_size, child_score, score):
    cells = defaultdict(float)
    for mine in spans(passage, size):
        for theirs in spans(report, size):
            rows, columns = children(report, theirs, 20), children(passage, mine, column_size)
            weights = sinkhorn(np.array([[r + c for c in columns.values()] for r in rows.values()]))
            parent = score(words_of(passage, mine), words_of(report, theirs))
            for row, row_weights in zip(rows, weights, strict=True):
                total = sum(
                    w * child_score(row, c) for w, c in zip(row_weights, columns, strict=True)
                )
                cells[row, mine] += (total + parent) / 2
    return cells


def second_lift(passage, report, score):
    def smallest(row, column):
        return score(words_of(passage, column), words_of(report, row))

    first = lift(passage, report, 50, 20, smallest, score)
    return lift(passage, report, 100, 50, lambda row, column: first[row, column], score)


def semantic_raw(passages, documents, score):
    return median(
        cell for p in passages for d in documents for cell in second_lift(p, d, score).values()
    )


def frames(people):
    """int_texts, int_chunks and int_chunk_links for {id: ({subtask: passages}, documents)}."""
    texts, chunks, links = [], [], []
    for person, (subtasks, documents) in people.items():
        own = [
            ("passage", subtask, text)
            for subtask, passages in subtasks.items()
            for text in passages
        ]
        for side, subtask, text in own + [("report", "", text) for text in documents]:
            texts.append((text_id := len(texts), person, side, subtask, text))
            for size in (20, 50, 100):
                for chunk, span in enumerate(spans(text, size)):
                    chunks.append((text_id, size, chunk, len(span), words_of(text, span)))
                    links += [
                        (text_id, size, chunk, smaller, child.start // (smaller // 2), share)
                        for smaller in (20, 50)
                        if smaller < size
                        for child, share in children(text, span, smaller).items()
                    ]
    return (
        pl.DataFrame(
            texts, ["text_id", "participant_id", "side", "subtask_id", "text"], orient="row"
        ).with_columns(task=pl.lit("main")),
        pl.DataFrame(chunks, ["text_id", "size", "chunk", "n_words", "text"], orient="row"),
        pl.DataFrame(
            links,
            ["text_id", "parent_size", "parent", "child_size", "child", "weight"],
            orient="row",
        ),
    )
