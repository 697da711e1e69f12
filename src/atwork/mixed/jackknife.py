"""What each person's absence does to the coefficients, by one Newton step.

The step is exact for least squares. Its sum of squares is the clustered covariance CR3, which
for people with one row each is HC3 (MacKinnon, Nielsen and Webb 2023).
"""

from typing import NamedTuple

import numpy as np

from atwork.mixed.sample import Array, Grouping

BATCH_CELLS = 2_000_000
ALL_OF_IT = 1 - 1e-8


class Pieces(NamedTuple):
    """The likelihood as a sum of terms, each a function of one linear form of the fixed theta.

    The arrays are indexed by row, then term, then (the forms) parameter. `adjusted` is what is
    left of `forms` once the random effects have followed, and `outside` once those have that
    several people share.
    """

    forms: Array
    adjusted: Array
    outside: Array
    slopes: Array
    curvatures: Array

    def information(self) -> Array:
        size = self.forms.shape[-1]
        weighted = self.adjusted * self.curvatures[..., None]
        return weighted.reshape(-1, size).T @ self.forms.reshape(-1, size)


class Jackknife:
    """A row per person, a column per parameter. `basis` maps theta to those that are reported."""

    def __init__(self, pieces: Pieces, people: Grouping, basis: Array) -> None:
        size, whitener = len(basis), np.linalg.inv(np.linalg.cholesky(pieces.information())).T
        basis, not_from_people = basis @ whitener, np.eye(size)
        self.shifts, self.added_variances = np.zeros((2, len(people), size))
        self.leverages, lost = np.zeros(len(people)), np.zeros((size, size))
        for who, rows in _batches(people, pieces.forms[0].size + size**2):
            adjusted, outside = (
                f[rows].reshape(len(who), -1, size) @ whitener for f in pieces[1:3]
            )
            slopes, curvatures = (values[rows].reshape(len(who), -1, 1) for values in pieces[3:])
            own = (adjusted * curvatures).mT @ outside
            not_from_people -= own.sum(axis=0)
            shares, axes = np.linalg.eigh((own + own.mT) / 2)
            is_lost, directions = shares > ALL_OF_IT, basis @ axes
            gains = np.where(is_lost, 0, 1 / (1 - np.minimum(shares, ALL_OF_IT)))[:, None]
            self.shifts[who] = -((directions * gains) @ (axes.mT @ (outside.mT @ slopes)))[..., 0]
            self.added_variances[who] = (directions**2 * (gains - 1)).sum(axis=2)
            self.leverages[who] = shares[:, -1]
            lost += ((directions * is_lost[:, None]) @ directions.mT).sum(axis=0)
        # Leaving people out never draws the shared effects anew, so their part is added.
        self.covariance = self.shifts.T @ self.shifts + basis @ not_from_people @ basis.T
        self._forms = np.array([self.covariance, lost, basis @ basis.T])
        rests_on_one = np.isnan(self.variances(np.eye(size)))
        self.covariance[rests_on_one] = self.covariance[:, rests_on_one] = np.nan

    def variances(self, weights: Array) -> Array:
        """NaN for what rests on one person, which the difference of two such terms may not."""
        known, lost, whole = ((weights @ self._forms) * weights).sum(axis=2)
        return np.where(lost > 1e-10 * whole, np.nan, known)


def _batches(people: Grouping, cells_per_row: int) -> list[tuple[Array, Array]]:
    """People with equally many rows, and those rows, so that they multiply as a batch."""
    order, sizes = np.argsort(people.codes, kind="stable"), np.bincount(people.codes)
    starts = np.cumsum(sizes) - sizes
    return [
        (who, order[starts[who, None] + np.arange(size)])
        for size in np.unique(sizes)
        for alike in [np.flatnonzero(sizes == size)]
        for who in np.array_split(
            alike, min(len(alike), 1 + len(alike) * int(size) * cells_per_row // BATCH_CELLS)
        )
    ]
