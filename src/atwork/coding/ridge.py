"""Score every item for every code, by a ridge regression that never saw the item's own fold."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import linalg, sparse

from atwork.coding.embeddings import Matrix
from atwork.coding.features import NONE, WEIGHTS, Level, Numbers, Part

PENALTY = 0.7
# Solving costs the cube of this. Scoring with the solution is linear in the study's size.
MOST_EXAMPLES = 4000
ITEMS_AT_ONCE = 8192
DENSE_SHARE = 0.03


def ridge_scores(level: Level, labels: NDArray[np.bool_], folds: Numbers) -> Matrix:
    """An item with no fold is not an example. Each code's wording is one more example of it."""
    examples = _sample(np.flatnonzero(folds != NONE), labels)
    n_codes = labels.shape[1]
    tables = [_with_codes(part, examples, n_codes) for part in level.parts]
    speakers = np.append(level.speakers[examples], [NONE] * n_codes)

    kernel = np.full((len(speakers), len(speakers)), WEIGHTS["constant"], np.float32)
    for part, table in zip(level.parts, tables, strict=True):
        kernel += _gram(table * WEIGHTS[part.name] ** 0.5)
    kernel *= _kinship(speakers[:, None], speakers)
    kernel[np.diag_indices_from(kernel)] += PENALTY
    inverse = linalg.inv(kernel, overwrite_a=True)
    solution = inverse @ np.vstack([labels[examples], np.eye(n_codes)], dtype=np.float32)

    scores = np.empty(labels.shape, np.float32)
    for fold in np.unique(folds):
        duals = _without(np.flatnonzero(folds[examples] == fold), inverse, solution)
        for speaker in np.unique(level.speakers[folds == fold]):
            items = np.flatnonzero((folds == fold) & (level.speakers == speaker))
            scores[items] = _score(
                level, items, tables, duals * _kinship(speakers, speaker)[:, None]
            )
    return scores


def _sample(examples: Numbers, labels: NDArray[np.bool_]) -> Numbers:
    """If there are too many, those of rare codes are the likeliest to be kept."""
    if len(examples) <= MOST_EXAMPLES:
        return examples
    classes = np.column_stack([labels[examples], ~labels[examples].any(1)])
    rarest = np.where(classes, classes.sum(0, dtype=np.int32), len(examples)).min(1)
    waits = np.random.default_rng(0).exponential(np.sqrt(rarest))
    return np.sort(examples[np.argsort(waits)[:MOST_EXAMPLES]])


def _with_codes(part: Part, examples: Numbers, n_codes: int) -> Any:
    table = part.take(examples)
    if sparse.issparse(table):
        return sparse.vstack([table, part.of_codes], format="csr")
    blank = np.zeros((n_codes, table.shape[1]), np.float32)
    return np.vstack([table, blank if part.of_codes is None else part.of_codes])


def _gram(table: Any) -> Matrix:
    if not sparse.issparse(table):
        return table @ table.T
    # Common terms multiply far faster as a dense table.
    is_common = np.bincount(table.indices, minlength=table.shape[1]) > DENSE_SHARE * table.shape[0]
    rare = table[:, np.flatnonzero(~is_common)]
    return _gram(table[:, np.flatnonzero(is_common)].toarray()) + (rare @ rare.T).toarray()


def _kinship(first: Any, second: Any) -> Matrix:
    """The same words may mean another thing from the other speaker."""
    return np.where(first == second, np.float32(1), np.float32(0.5))


def _without(left_out: Numbers, inverse: Matrix, solution: Matrix) -> Matrix:
    """The solution had those examples been absent, with no need to solve again."""
    block = inverse[np.ix_(left_out, left_out)]
    return solution - inverse[:, left_out] @ np.linalg.solve(block, solution[left_out])


def _score(level: Level, items: Numbers, tables: list[Any], duals: Matrix) -> Matrix:
    scores = np.tile(WEIGHTS["constant"] * duals.sum(0), (len(items), 1))
    for part, table in zip(level.parts, tables, strict=True):
        slopes = table.T @ (WEIGHTS[part.name] * duals)
        for start in range(0, len(items), ITEMS_AT_ONCE):
            some = slice(start, start + ITEMS_AT_ONCE)
            scores[some] += part.take(items[some]) @ slopes
    return scores
