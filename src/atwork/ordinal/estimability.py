"""Reasons why a model has no finite, unique estimate. Each check gives a sentence or None."""

import numpy as np

from atwork.ordinal.design import Array, Sample
from atwork.ordinal.likelihood import Likelihood

MAX_CATEGORIES = 50
MAX_DIGITS = 60
COLLINEAR = 1e-7


def structural_problem(sample: Sample) -> str | None:
    n_rows, n_parameters = len(sample.y), len(sample.kinds)
    if n_rows == 0:
        return "There are no rows to fit."
    if len(sample.categories) == 1:
        return f"The outcome is {sample.categories[0]} in every row."
    if len(sample.categories) > MAX_CATEGORIES:
        return (
            f"The outcome has {len(sample.categories)} distinct values; "
            f"an ordinal model takes at most {MAX_CATEGORIES}."
        )
    if n_rows <= n_parameters:
        return f"Too few rows: {n_rows} for {n_parameters} parameters."
    return _column_problem(sample.x, sample.fixed_names) or _random_problem(sample)


def separation(sample: Sample) -> str | None:
    """Look for a direction in which no row's probability falls and some row's rises for ever."""
    x = standardised(sample.x)
    n_cuts = len(sample.categories) - 1
    pieces = Likelihood(sample.y, x, sample.z[:, :0], sample.group, n_cuts).pieces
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


def standardised(x: Array) -> Array:
    return (x - x.mean(axis=0)) / x.std(axis=0)


def _separates(pieces: Array, held_at_zero: list[int]) -> bool:
    from scipy.optimize import linprog  # slow to import, and seldom needed

    free = np.delete(pieces, held_at_zero, axis=1)
    best = linprog(free.sum(axis=0), A_ub=free, b_ub=np.zeros(len(free)), bounds=(-1, 1))
    if not best.success:
        return False
    margins = -free @ best.x
    return bool(margins.max() > 1e-6 and margins.min() > -1e-9 * margins.max())


def _constant(x: Array) -> Array:
    return np.ptp(x, axis=0) <= 1e-13 * np.abs(x).max(axis=0)


def _column_problem(x: Array, names: list[str]) -> str | None:
    if constant := [name for name, flat in zip(names, _constant(x), strict=True) if flat]:
        verb = "is" if len(constant) == 1 else "are"
        return f"{', '.join(constant)} {verb} constant in the rows used."
    for j in np.flatnonzero(np.abs(np.log10(np.abs(x).max(axis=0))) > MAX_DIGITS):
        return f"{names[j]} is too large or too small to compute with: rescale it."
    triangle = np.linalg.qr(standardised(x) / np.sqrt(len(x))).R
    for j in np.flatnonzero(np.abs(triangle.diagonal()) < COLLINEAR):
        weights = np.linalg.solve(triangle[:j, :j], triangle[:j, j])
        partners = ", ".join(names[i] for i in np.flatnonzero(np.abs(weights) > 1e-5))
        return f"{names[j]} is collinear with {partners} in the rows used."
    return None


def _random_problem(sample: Sample) -> str | None:
    names = sample.random_names
    if not names:
        return None
    first_slope = int(names[0] == "intercept")
    if problem := _column_problem(sample.z[:, first_slope:], names[first_slope:]):
        return f"The random slope on {problem}"
    if len(sample.groups) < 2:
        return "A random effect needs at least two groups."
    if len(sample.groups) == len(sample.y):
        return f"Every group has one row, so var({names[0]}) cannot be told from noise."
    if not _covariance_is_identified(sample):
        return (
            f"var({names[-1]}) cannot be told from the other parameters: "
            f"{names[-1]} varies too little within groups, or the groups have too few rows."
        )
    cells = np.unique(sample.group * len(sample.categories) + sample.y)
    if first_slope and len(cells) == len(sample.groups):
        return "The outcome never varies within a group, so var(intercept) has no finite estimate."
    return None


def _covariance_is_identified(sample: Sample) -> bool:
    """Whether the covariances z_i' S z_j of pairs of rows in a group determine S."""
    z = np.linalg.qr(sample.z).Q
    size = z.shape[1]
    own = np.einsum("ia,ib->iab", z, z).reshape(len(z), -1)
    totals = np.column_stack([np.bincount(sample.group, column) for column in own.T])
    pairs = (totals.T @ totals - own.T @ own).reshape((size,) * 4).transpose(0, 2, 1, 3)
    pairs = (pairs + pairs.transpose(1, 0, 2, 3)).reshape(size**2, -1)
    rank = np.linalg.matrix_rank(pairs, tol=1e-11 * np.abs(totals.T @ totals).max())
    return bool(rank == len(sample.covariance_entries))
