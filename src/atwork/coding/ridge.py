"""Score items for every code, by ridge regressions that never saw certain folds' examples."""

from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import linalg, sparse

from atwork.coding.embeddings import Matrix
from atwork.coding.features import NONE, Features, Level, Numbers, Part
from atwork.coding.held_out import MOST_EXAMPLES, Round
from atwork.coding.passes import Pass
from atwork.cores import in_threads

# The weight in the kernel of each part of the features, in three views of a text.
MEANING = {"meaning": 1.3, "shape": 0.15, "context": 1.0}
WORDING = {"words": 2.0, "letters": 0.8, "shape": 0.15}
ALL = MEANING | {"meaning": 0.8, "form": 1.5, "words": 0.5, "letters": 0.8}
CONSTANT, PENALTY = 0.3, 1.0
WORDING_LABEL = 3.0  # in place of 1, once there are examples, which would drown it
ITEMS_AT_ONCE = 1024
DENSE_SHARE = 0.03

View = Mapping[str, float]


class Scores(NamedTuple):
    """A column for each of a pass's codes. All but the first have a row for each sentence."""

    utterances: Matrix
    sentences: Matrix
    by_meaning: Matrix
    by_wording: Matrix


def score_rounds(
    features: Features, coded: Pass, folds: Numbers, rounds: Sequence[Round]
) -> list[Scores]:
    def score(level: Level, labels: NDArray[np.bool_], *views: View) -> list[list[Matrix]]:
        each = [np.flatnonzero(np.isin(level.utterances, one.utterances)) for one in rounds]
        unseen = [
            one.unseen[np.searchsorted(one.utterances, level.utterances[items])]
            for one, items in zip(rounds, each, strict=True)
        ]
        ridge = Ridge(level, views, coded.codes, labels, folds[level.utterances])
        scores = ridge.scores(np.concatenate(each), np.concatenate(unseen))
        return [np.split(view, np.cumsum(list(map(len, each)))[:-1]) for view in scores]

    utterances = features.utterances, coded.by_utterance, ALL
    sentences = features.sentences, coded.by_sentence, ALL, MEANING, WORDING
    wholes, parts = in_threads(score, [utterances, sentences])
    return list(map(Scores, *wholes, *parts, strict=True))


class Ridge:
    """One inverse for each view. An item with no fold is no example, and a code's wording is."""

    def __init__(
        self,
        level: Level,
        views: Sequence[View],
        codes: Numbers,
        labels: NDArray[np.bool_],
        folds: Numbers,
    ) -> None:
        self.level, self.views, self.examples = level, views, _sample(folds, labels)
        self.folds = np.append(folds[self.examples], np.zeros_like(codes))
        self.speakers = np.append(level.speakers[self.examples], np.full_like(codes, NONE))
        self.tables = [(part, _with_codes(part, self.examples, codes)) for part in level.parts]
        targets = np.vstack([labels[self.examples], np.eye(len(codes))], dtype=np.float32)
        names = sorted({name for view in views for name in view})
        grams = dict(zip(names, in_threads(self._gram, zip(names)), strict=True))
        kinship = _kinship(self.speakers[:, None], self.speakers)

        def solve(view: View) -> tuple[Matrix, dict[int, Matrix]]:
            kernel = np.full_like(kinship, CONSTANT)
            for name, weight in view.items():
                kernel += weight * grams[name]
            kernel *= kinship
            kernel[np.diag_indices_from(kernel)] += PENALTY
            inverse = _invert(kernel)
            # Each fold's share of the solution, so that not even rounding lets an unseen one in.
            members = {fold: self.folds == fold for fold in np.unique(self.folds).tolist()}
            return inverse, {fold: inverse[at].T @ targets[at] for fold, at in members.items()}

        self.inverses, self.shares = zip(*in_threads(solve, zip(views)), strict=True)

    def _gram(self, name: str) -> Matrix:
        return _gram([table * part.weight**0.5 for part, table in self.tables if part.name == name])

    def scores(self, items: Numbers, unseen: Numbers) -> Matrix:
        """For each view, a row for each item, made without the folds whose bits `unseen` has."""
        scores = np.empty((len(self.views), len(items), self.shares[0][0].shape[1]), np.float32)

        def fill(view: int, folds: int) -> None:
            left_out = np.flatnonzero(self.folds & folds)
            wordings, *seen = (s for fold, s in self.shares[view].items() if not fold & folds)
            duals = sum(seen, wordings * (WORDING_LABEL if seen else 1))
            inverse = self.inverses[view][left_out]
            # With these as their labels, the examples that are left out would move nothing.
            fitted = -linalg.cho_solve(
                linalg.cho_factor(inverse.take(left_out, 1).T), duals[left_out]
            )
            duals += inverse.T @ fitted
            is_known = (unseen == folds) & np.isin(items, self.examples[left_out])
            scores[view, is_known] = fitted[self.examples[left_out].searchsorted(items[is_known])]
            rest = np.flatnonzero((unseen == folds) & ~is_known)
            for speaker in np.unique(speakers := self.level.speakers[items[rest]]):
                rows, kin = rest[speakers == speaker], _kinship(self.speakers, speaker)[:, None]
                scores[view, rows] = self._score(items[rows], self.views[view], duals * kin)

        in_threads(fill, product(range(len(self.views)), np.unique(unseen)))
        return scores

    def _score(self, items: Numbers, view: View, duals: Matrix) -> Matrix:
        scores = np.tile(CONSTANT * duals.sum(0), (len(items), 1))
        for part, table in self.tables:
            if part.name in view:
                slopes = table.T @ (view[part.name] * part.weight * duals)
                for start in range(0, len(items), ITEMS_AT_ONCE):
                    some = slice(start, start + ITEMS_AT_ONCE)
                    scores[some] += part.times(items[some], slopes)
        return scores


def _sample(folds: Numbers, labels: NDArray[np.bool_]) -> Numbers:
    """If there are too many, each fold keeps its share, favouring the codes that are rare in it."""
    is_kept = folds > 0
    share = MOST_EXAMPLES / max(int(is_kept.sum()), MOST_EXAMPLES)
    for fold in np.unique(folds[is_kept]):
        examples = np.flatnonzero(folds == fold)
        classes = np.column_stack([labels[examples], ~labels[examples].any(1)])
        rarest = np.where(classes, classes.sum(0, dtype=np.int32), len(examples)).min(1)
        waits = np.random.default_rng(fold).exponential(np.sqrt(rarest))
        is_kept[examples[np.argsort(waits)[round(share * len(examples)) :]]] = False
    return np.flatnonzero(is_kept)


def _with_codes(part: Part, examples: Numbers, codes: Numbers) -> Any:
    table = part.table[part.pointers[examples]]
    if sparse.issparse(table):
        return sparse.vstack([table, part.of_codes[codes]], format="csr")
    table[part.pointers[examples] == NONE] = 0
    blank = np.zeros((len(codes), table.shape[1]), np.float32)
    return np.vstack([table, blank if part.of_codes is None else part.of_codes[codes]])


def _gram(tables: list[Any]) -> Matrix:
    """The products of the rows of tables set side by side."""
    dense, rare = [table for table in tables if not sparse.issparse(table)], []
    for table in filter(sparse.issparse, tables):
        # Common terms multiply far faster as a dense table.
        n_rows, n_terms = table.shape
        is_common = np.bincount(table.indices, minlength=n_terms) > DENSE_SHARE * n_rows
        dense.append(table[:, np.flatnonzero(is_common)].toarray())
        rare.append(table[:, np.flatnonzero(~is_common)])
    stacked = np.hstack(dense)
    products = stacked @ stacked.T
    for table in rare:
        products += (table @ table.T).toarray()
    return products


def _kinship(first: Any, second: Any) -> Matrix:
    """The same words may mean another thing from the other speaker."""
    return np.where(first == second, np.float32(1), np.float32(0.5))


def _invert(kernel: Matrix) -> Matrix:
    """By Cholesky's method, which is several times quicker than `inv`, and fills one triangle."""
    factor = linalg.cholesky(kernel.T, overwrite_a=True, check_finite=False)
    upper, _ = linalg.lapack.spotri(factor, overwrite_c=True)
    upper[np.diag_indices_from(upper)] /= 2
    return upper.T + upper
