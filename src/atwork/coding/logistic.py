"""Logistic regression that starts from a belief, which scikit-learn's cannot do."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import brentq
from scipy.special import expit

MOST_STEPS = 50
TOLERANCE = 1e-2

Table = NDArray[np.floating[Any]]


def corrections(signs: Table, labels: NDArray[np.bool_], logits: Table, penalty: Table) -> Table:
    """The slopes on `signs` that best mend `logits`, with a ridge penalty, by Newton's method."""
    signs, slopes = signs.astype(float), np.zeros(signs.shape[1])

    def loss(trial: Table) -> float:
        mended = logits + signs @ trial
        return np.logaddexp(0, np.where(labels, -mended, mended)).sum() + penalty @ trial**2 / 2

    now = loss(slopes)
    for _ in range(MOST_STEPS):
        chances = expit(logits + signs @ slopes)
        curvature = (signs.T * (chances * (1 - chances))) @ signs + np.diag(penalty)
        step = np.linalg.solve(curvature, signs.T @ (labels - chances) - penalty * slopes)
        while (then := loss(slopes + step)) > now and abs(step).max() > TOLERANCE:
            step /= 2
        slopes, now = slopes + step, then
        if abs(step).max() <= TOLERANCE:
            break
    return slopes


def shift_to(logits: Table, share: float) -> float:
    """What to add to the logits for their mean probability to be `share`."""
    reach = abs(logits).max() + 50
    return brentq(lambda shift: expit(logits + shift).mean() - share, -reach, reach)
