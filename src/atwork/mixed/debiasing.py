"""Predict-then-debias: an estimate from a sample's true labels, sharpened by predicted ones.

    estimate = sample by true labels + w (everyone by predicted - sample by predicted)

The bracket is 0 on average, however wrong the predictions are, as long as the sample is random.
The weight w makes the variance least, so worthless predictions leave the sample's own estimate.
"""

import numpy as np
import pandas as pd

from atwork.mixed.estimate import Tests
from atwork.mixed.result import Result
from atwork.mixed.sample import Array

# Past this ratio to the sample's own interval, that one is taken. A limit of 1 would cost coverage.
WIDEST = 1.1


def debias(
    labelled: Result, predicted: Result, everyone: Result, combinations: Array
) -> tuple[Tests, Array]:
    """Test each row of `combinations`, which weigh the fixed terms, and give each one's w.

    The errors are the jackknife's over people, who leave all three fits and w together.
    """
    alone, shifts = labelled.estimate.tests(combinations), _shifts(labelled, combinations)
    # Leaving people out never draws the subtasks anew, so their part of the variance is added.
    padding = labelled.estimate.scaling.n_fixed - combinations.shape[1]
    padded = np.pad(combinations, ((0, 0), (0, padding)))
    shared = labelled.estimate.jackknife.variances(padded) - (shifts**2).sum().to_numpy()

    gaps, gap_shifts = np.zeros(len(combinations)), 0 * shifts
    names = labelled.fixed_names
    if all(fit.converged and fit.fixed_names == names for fit in (predicted, everyone)):
        gaps = combinations @ (everyone.params[names] - predicted.params[names]).to_numpy()
        of_everyone, of_sample = (_shifts(fit, combinations) for fit in (everyone, predicted))
        gap_shifts = of_everyone.sub(of_sample, fill_value=0)
    own, other = (frame.to_numpy() for frame in shifts.align(gap_shifts, fill_value=0))
    products, squares = -own * other, other**2
    weights = _weights(products.sum(axis=0), squares.sum(axis=0))
    without = _weights(products.sum(axis=0) - products, squares.sum(axis=0) - squares)
    moves = own + without * (gaps + other) - weights * gaps
    errors = np.sqrt((moves**2).sum(axis=0) + shared.clip(0))
    mixed = Tests(alone.estimate + weights * gaps, errors, np.minimum(alone.df, len(shifts) - 2))
    is_wider = mixed.margin(0.05) > WIDEST * alone.margin(0.05)
    return Tests(*np.where(is_wider, alone, mixed)), np.where(is_wider, 0, weights)


def _shifts(fit: Result, combinations: Array) -> pd.DataFrame:
    """What each person's absence does to each combination."""
    shifts = fit.estimate.jackknife.shifts[:, : len(fit.fixed_names)]
    return pd.DataFrame(shifts @ combinations.T, fit.sample.people.labels)


def _weights(products: Array, squares: Array) -> Array:
    return np.divide(products, squares, np.zeros(products.shape), where=squares > 0).clip(0, 1)
