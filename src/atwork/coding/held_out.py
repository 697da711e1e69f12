"""Whose codes each score must not see, so that it can teach the calibration, or be judged."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from atwork.coding.features import NONE, Numbers
from atwork.coding.material import Material
from atwork.coding.passes import Pass

N_FOLDS, N_FOLDS_WITH_PLENTY = 8, 4
# Of a ridge, whose solving costs the cube of this. More coded sentences than this are plenty.
MOST_EXAMPLES = 3000
FEWEST_PEOPLE = 3  # for whole people to be left out
# With fewer coded people no finding is corrected, and the uncoded had better learn from them all.
FEWEST_TO_SPARE = 10
# Codes times the utterances, and times the sentences, that a calibration may learn from.
MOST_CELLS, MOST_SCORES = 400_000, 1_400_000


class Round(NamedTuple):
    """Some open utterances, and the examples that calibrate them."""

    utterances: Numbers
    is_open: NDArray[np.bool_]
    unseen: Numbers  # the folds that each is scored without, as bits


def suggest_out_of_sample[T](
    suggest: Callable[[Pass, Numbers | None], list[T]], material: Material, coded: Pass
) -> list[T]:
    """For the open utterances or, once any is coded blind, for all.

    Those who were not coded blind are no random sample, so a correction needs theirs too.
    Uncoded people are dealt into the groups as well, since it needs everyone's errors to be alike.
    """
    if not coded.is_blind.any():
        return suggest(coded, None)
    is_coded = np.bincount(material.people, coded.is_example) > 0
    groups = np.argsort(np.argsort(~is_coded, kind="stable")) % _n_folds(material, coded)
    if is_coded.sum() < FEWEST_TO_SPARE:
        groups[~is_coded] = NONE
    return suggest(coded._replace(is_open=np.ones_like(coded.is_open)), groups[material.people])


def _n_folds(material: Material, coded: Pass) -> int:
    n_sentences = np.diff(material.starts)[coded.is_example].sum()
    return N_FOLDS_WITH_PLENTY if n_sentences > MOST_EXAMPLES else N_FOLDS


def deal_folds(material: Material, coded: Pass, groups: Numbers | None) -> Numbers:
    """Each example's fold as a bit, and 0 for the rest. No fold spans two groups.

    Someone's own turns flatter a model, so whole people are left out, or else runs of turns.
    """
    names, people = np.unique(material.people[coded.is_example], return_inverse=True)
    dealt = people % _n_folds(material, coded) if groups is None else groups[coded.is_example]
    if len(names) < FEWEST_PEOPLE + (groups is not None):
        runs = np.arange(len(people)) * N_FOLDS // max(len(people), 1)
        dealt = runs if groups is None else runs + people  # so no run spans two people
    folds = np.zeros_like(material.people)
    folds[coded.is_example] = 1 << dealt
    return folds


def plan_rounds(
    material: Material, coded: Pass, folds: Numbers, groups: Numbers | None
) -> Iterator[Round]:
    """One for each group, in which nothing sees that group's codes."""
    teachers = np.random.default_rng(0).permutation(np.flatnonzero(folds))
    sizes = np.diff(material.starts)[teachers] * len(coded.codes)
    teachers = teachers[sizes.cumsum() - sizes < MOST_SCORES][: MOST_CELLS // len(coded.codes)]
    owns = [coded.is_open] if groups is None else [groups == one for one in np.unique(groups)]
    for is_own in owns:
        if (is_open := is_own & coded.is_open).any():
            own_folds = np.bitwise_or.reduce(folds[is_own])
            numbers = np.union1d(np.flatnonzero(is_open), teachers[~is_own[teachers]])
            yield Round(numbers, is_open[numbers], folds[numbers] | own_folds)
