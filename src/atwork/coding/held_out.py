"""Suggest for coded people as if nobody had coded them, so that the result can be judged."""

from collections.abc import Callable, Iterator

import numpy as np

from atwork.coding.material import Material
from atwork.coding.passes import Pass
from atwork.coding.suggester import Suggestion

N_GROUPS = 5
UNCODED = -1


def suggest_out_of_sample(
    suggest: Callable[[Pass], list[Suggestion]], material: Material, coded: Pass
) -> Iterator[Suggestion]:
    """For the open utterances or, once any is coded blind, for all.

    Those who were not coded blind are no random sample, so a correction needs theirs too.
    """
    if not coded.is_blind.any():
        yield from suggest(coded)
        return
    people = np.unique(material.people[coded.is_example])
    by_person = np.full(material.people.max() + 1, UNCODED)
    by_person[people] = np.arange(len(people)) % N_GROUPS
    groups = by_person[material.people]
    for group in np.unique(groups):
        is_own = groups == group
        own_sentences = np.repeat(is_own, np.diff(material.starts))
        yield from suggest(
            coded._replace(
                is_open=is_own,
                is_example=coded.is_example & ~is_own,
                by_utterance=coded.by_utterance & ~is_own[:, None],
                by_sentence=coded.by_sentence & ~own_sentences[:, None],
                is_blind=np.zeros_like(is_own),
            )
        )
