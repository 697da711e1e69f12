"""Which pairs to score next: those that cut the errors most for their cost."""

import numpy as np

from atwork.measures.semantic.aggregation import Floats, Indices

KNOWN = 1e-7  # a pair with less variance than this repeats one that is scored


def most_telling(covariance: Floats, costs: Floats, count: int) -> Indices:
    """Choose among candidates, one at a time. The covariance has them first, then the topics."""
    n = len(costs)
    own, topics = covariance.diagonal()[:n].copy(), covariance.diagonal()[n:].copy()
    shared = covariance[n:, :n].copy()
    explained = np.empty((count, len(covariance)))  # the rows of a Cholesky factor
    chosen: list[int] = []
    while len(chosen) < count and (is_open := own > KNOWN).any():
        # The least certain topics are served first.
        urgency = topics.clip(1e-12) / topics.clip(1e-12).max()
        gains = np.where(is_open, urgency @ shared**2 / (own.clip(KNOWN) * costs), -1)
        # Rounded, so that ties fall the same way on every machine.
        best, done = int(gains.astype(np.float32).argmax()), explained[: len(chosen)]
        explained[len(chosen)] = news = (covariance[best] - done[:, best] @ done) / own[best] ** 0.5
        own -= news[:n] ** 2
        topics -= news[n:] ** 2
        shared -= np.outer(news[n:], news[:n])
        chosen.append(best)
    return np.array(chosen, dtype=np.intp)
