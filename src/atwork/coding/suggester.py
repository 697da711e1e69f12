"""Suggest codes for the utterances that a pass has not reached."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

from atwork.coding.calibration import probabilities
from atwork.coding.embeddings import Embeddings, Matrix
from atwork.coding.features import Numbers, describe
from atwork.coding.held_out import Round, deal_folds, plan_rounds
from atwork.coding.logistic import Table
from atwork.coding.material import Material, Place, Utterance
from atwork.coding.passes import Pass
from atwork.coding.ridge import Scores, score_rounds
from atwork.cores import in_threads

SHORTLIST = 5
LIKENESS_IN_QUOTES = 0.1
NEIGHBOUR_SHARE = 0.6  # of the best sentence's score, to be quoted with it
# Each task has a core. On a busy machine, LAPACK's own threads take ten times as long.
ONE_CORE_EACH = ThreadpoolController().wrap(limits=1, user_api="blas")


class Suggestion(NamedTuple):
    place: Place
    code: str
    probability: float
    chosen: bool
    quote: str
    quote_start: int


class Suggester:
    """Making one reads all the text. `suggest` then only fits, so call it after each change."""

    @ONE_CORE_EACH
    def __init__(self, material: Material, embeddings: Embeddings) -> None:
        self.material, self.features = material, describe(material, embeddings)

    def suggest(self, coded: Pass, groups: Numbers | None = None) -> list[Suggestion]:
        """Each open utterance's chosen codes and five likeliest, without its group's codes."""
        return self._suggest(coded, groups)

    @ONE_CORE_EACH
    def _suggest(
        self, coded: Pass, groups: Numbers | None, votes: Table | None = None
    ) -> list[Suggestion]:
        if not coded.is_open.any():
            return []
        material, features = self.material, self.features
        folds = deal_folds(material, coded, groups)
        rounds = list(plan_rounds(material, coded, folds, groups))

        def finish(one: Round, scores: Scores) -> list[Suggestion]:
            chances = probabilities(material, features, coded, folds, one, scores, votes)
            return list(self._shortlists(coded.codes, one, scores, chances))

        scored = zip(rounds, score_rounds(features, coded, folds, rounds), strict=True)
        return [found for some in in_threads(finish, scored) for found in some]

    def _shortlists(
        self, codes: Numbers, one: Round, scores: Scores, chances: Table
    ) -> Iterator[Suggestion]:
        material, chosen = self.material, np.zeros(chances.shape, bool)
        for speaker in np.unique(speakers := material.speakers[one.utterances]):
            own = one.is_open & (speakers == speaker)
            chosen[own] = choose(chances[own])
        ends = np.cumsum(np.diff(material.starts)[one.utterances])
        for row in np.flatnonzero(one.is_open):
            number = one.utterances[row]
            likeness = self.features.likeness[slice(*material.starts[number:][:2]), codes]
            scored = scores.sentences[ends[row] - len(likeness) : ends[row]]
            support = scored + LIKENESS_IN_QUOTES * likeness
            likeliest = np.argsort(-chances[row], kind="stable")
            for column in likeliest[: max(SHORTLIST, chosen[row].sum())]:
                yield Suggestion(
                    material.utterances[number].place,
                    material.codes[codes[column]].code,
                    float(chances[row, column]),
                    bool(chosen[row, column]),
                    *quotation(material.utterances[number], support[:, column]),
                )


def choose(chances: Table) -> NDArray[np.bool_]:
    """The likeliest cells, as many as are expected. A threshold would bias the count."""
    chosen = np.zeros(chances.size, bool)
    chosen[np.argsort(-chances, axis=None, kind="stable")[: round(chances.sum())]] = True
    return chosen.reshape(chances.shape)


def quotation(utterance: Utterance, support: Matrix) -> tuple[str, int]:
    """The best sentence, with the run around it that is nearly as good, and where they start."""
    first = last = int(support.argmax())
    least = max(NEIGHBOUR_SHARE * support[first], 0)
    while first > 0 and support[first - 1] > least:
        first -= 1
    while last + 1 < len(support) and support[last + 1] > least:
        last += 1
    start, end = utterance.spans[first][0], utterance.spans[last][1]
    return utterance.text[start:end], start
