"""How far an attempt is sampled: the error that is asked for, and the cap on the work."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from atwork.measures.semantic.participant import Similarity, Step

PRECISION = 0.2  # an attempt's root mean square standard error over the spread, at an effort of 1
# However wide the spread. It is then mostly of passages' lengths, which the adjusted figure lacks.
MOST_ERROR = 0.03
# The spread moves a little with each pass. Aiming just under it saves another.
MARGIN = 0.98
# The cap on an attempt, in the words of its scored pairs, at an effort of 1.
CAP_WORDS, CAP_WORDS_PER_TOPIC = 60_000, 16_000
# The sample grows by this power of the fall in error.
COST_OF_PRECISION = 2.6
# Errors fall faster in small grids, so that a sample seldom grows by more than this share of one.
MOST_SHARE = 0.25


@dataclass(frozen=True)
class Goal:
    measure: str
    effort: float
    error: float = np.inf

    @classmethod
    def first(cls, settings: Mapping[str, Any]) -> Goal:
        """The goal that any first step meets."""
        return cls(settings["semantic_measure"], settings["scoring_effort"])

    def value_and_error(self, row: Similarity) -> tuple[float, float]:
        if self.measure == "adjusted":
            return row.semantic_adjusted, row.semantic_adjusted_se
        return row.semantic_raw, row.semantic_se

    def is_met_by(self, step: Step) -> bool:
        return self._typical_error(step) <= self.error

    def ends_at(self, step: Step) -> bool:
        return self.is_met_by(step) or step.is_last or step.words >= self._cap(step)

    def tightened(self, reference: list[Similarity]) -> Goal:
        """The goal that these rows' spread calls for, or this one if it is strict enough."""
        values, errors = np.array(list(map(self.value_and_error, reference))).T
        variance = values.var(ddof=min(1, len(values) - 1))
        if self.error == np.inf:  # rough estimates lean to the middle, and so vary too little
            variance += np.mean(errors**2)
        error = min(PRECISION * float(variance) ** 0.5, MOST_ERROR) / self.effort**0.5
        return self if error >= self.error else Goal(self.measure, self.effort, MARGIN * error)

    def likely_words(self, step: Step, all_words: int) -> int:
        """How large the sample will be at the end."""
        growth = (self._typical_error(step) / (self.error or 1e-9)) ** COST_OF_PRECISION
        more = min(step.words * growth, self._cap(step)) - step.words
        return step.words + int(more / (1 + more / (MOST_SHARE * all_words)))

    def _typical_error(self, step: Step) -> float:
        errors = [self.value_and_error(row)[1] for row in step.similarities]
        return float(np.sqrt(np.mean(np.square(errors))))

    def _cap(self, step: Step) -> float:
        return self.effort * (CAP_WORDS + CAP_WORDS_PER_TOPIC * len(step.similarities))
