"""Suggest codes for the utterances that a pass has not reached."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from atwork.coding.calibration import probabilities
from atwork.coding.embeddings import Embeddings, Matrix
from atwork.coding.features import NONE, Numbers, describe
from atwork.coding.logistic import Table
from atwork.coding.material import Material, Place, Utterance
from atwork.coding.passes import Pass
from atwork.coding.ridge import score_all

SHORTLIST = 5
N_FOLDS = 8
FEWEST_PEOPLE = 3  # for whole people to be left out
LIKENESS_IN_QUOTES = 0.1
NEIGHBOUR_SHARE = 0.6  # of the best sentence's score, to be quoted with it


class Suggestion(NamedTuple):
    place: Place
    code: str
    probability: float
    chosen: bool
    quote: str
    quote_start: int


class Suggester:
    """Making one reads all the text. `suggest` then only fits, so call it after each change."""

    def __init__(self, material: Material, embeddings: Embeddings) -> None:
        self.material, self.features = material, describe(material, embeddings)

    def suggest(self, coded: Pass) -> list[Suggestion]:
        """Each open utterance's chosen codes, and at least its five likeliest."""
        return self._suggest(coded)

    def _suggest(self, coded: Pass, votes: Table | None = None) -> list[Suggestion]:
        if not coded.is_open.any():
            return []
        material, features = self.material, self.features
        folds = _folds(material.people, coded.is_example)
        scores = score_all(features, coded, folds)
        chances = probabilities(material, features, coded, folds, scores, votes)
        chosen = np.zeros(chances.shape, bool)
        for speaker in np.unique(material.speakers):
            own = coded.is_open & (material.speakers == speaker)
            chosen[own] = choose(chances[own])
        support = scores.sentences + LIKENESS_IN_QUOTES * features.likeness[:, coded.codes]
        suggestions = []
        for number in np.flatnonzero(coded.is_open):
            utterance, rows = material.utterances[number], slice(*material.starts[number:][:2])
            likeliest = np.argsort(-chances[number], kind="stable")
            suggestions += [
                Suggestion(
                    utterance.place,
                    material.codes[coded.codes[column]].code,
                    float(chances[number, column]),
                    bool(chosen[number, column]),
                    *quotation(utterance, support[rows, column]),
                )
                for column in likeliest[: max(SHORTLIST, chosen[number].sum())]
            ]
        return suggestions


def choose(chances: Table) -> NDArray[np.bool_]:
    """The likeliest cells, as many as are expected. A threshold would bias the count."""
    chosen = np.zeros(chances.size, bool)
    chosen[np.argsort(-chances, axis=None, kind="stable")[: round(chances.sum())]] = True
    return chosen.reshape(chances.shape)


def quotation(utterance: Utterance, support: Matrix) -> tuple[str, int]:
    """The best sentence, with the run around it that is nearly as good, and where they start."""
    best = int(support.argmax())
    weak = np.flatnonzero(support <= max(NEIGHBOUR_SHARE * support[best], 0))
    first = weak[weak < best].max(initial=-1) + 1
    last = weak[weak > best].min(initial=len(support)) - 1
    start, end = utterance.spans[first][0], utterance.spans[last][1]
    return utterance.text[start:end], start


def _folds(people: Numbers, is_example: NDArray[np.bool_]) -> Numbers:
    """Someone's own turns flatter a model, so whole people are left out, or else runs of turns."""
    names, groups = np.unique(people[is_example], return_inverse=True)
    if len(names) < FEWEST_PEOPLE:
        groups = np.arange(len(groups)) * N_FOLDS // max(len(groups), 1)
    folds = np.full(len(people), NONE)
    folds[is_example] = groups % N_FOLDS
    return folds
