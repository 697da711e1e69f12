"""Find the terms that order the outcome perfectly, and so have no finite estimate."""

import numpy as np

from atwork.mixed.estimability import standardised
from atwork.mixed.sample import Array, Sample
from atwork.ordinal.logit import Logits


def separation(sample: Sample) -> str | None:
    """Look for a direction in which no row's probability falls and some row's rises for ever."""
    x = standardised(sample.x)
    logits = Logits(sample.y, x, sample.n_cuts)
    pieces = np.unique(logits.forms[logits.has_piece], axis=0)
    culprits: list[int] = []
    while _separates(pieces, held := list(culprits)):
        for column in reversed(range(x.shape[1])):
            if column not in held and _separates(pieces, [*held, column]):
                held.append(column)
        if not (needed := [column for column in range(x.shape[1]) if column not in held]):
            break
        culprits += needed
    if not culprits:
        return None
    names = ", ".join(sample.fixed_names[column] for column in sorted(culprits))
    return (
        f"Separation: the outcome's categories are perfectly ordered, wholly or in part, by "
        f"{names}, so there is no finite estimate. Remove the term or merge sparse levels."
    )


def _separates(pieces: Array, held_at_zero: list[int]) -> bool:
    from scipy.optimize import linprog  # slow to import, and seldom needed

    free = np.delete(pieces, held_at_zero, axis=1)
    best = linprog(free.sum(axis=0), A_ub=free, b_ub=np.zeros(len(free)), bounds=(-1, 1))
    if not best.success:
        return False
    margins = -free @ best.x
    return bool(margins.max() > 1e-6 and margins.min() > -1e-9 * margins.max())
