"""Reasons why a model has no finite, unique estimate. Each check gives a sentence or None."""

from itertools import chain, combinations

import numpy as np

from atwork.mixed.sample import Array, Grouping, Sample

MAX_CATEGORIES = 50
MAX_DIGITS = 60
COLLINEAR = 1e-7


def structural_problem(sample: Sample) -> str | None:
    n_rows, n_parameters = len(sample.y), len(sample.kinds)
    if n_rows == 0:
        return "There are no rows to fit."
    if problem := _outcome_problem(sample):
        return problem
    if n_rows <= n_parameters:
        return f"Too few rows: {n_rows} for {n_parameters} parameters."
    if sample.is_clustered and len(sample.people) < 3:
        return "Clustered errors need at least three people."
    problems = chain(
        [_column_problem(sample.x, sample.fixed_names)],
        (_random_problem(sample, part, span) for part, span in sample.spans),
        (_twins_problem(*pair) for pair in combinations(sample.parts, 2)),
    )
    return next(filter(None, problems), None)


def _outcome_problem(sample: Sample) -> str | None:
    n_values = len(sample.categories)
    if sample.family == "continuous":
        if _constant(sample.y):
            return f"The outcome is {sample.y[0]:g} in every row."
        if abs(np.log10(np.ptp(sample.y))) > MAX_DIGITS:
            return "The outcome is too large or too small to compute with: rescale it."
    elif n_values == 1:
        return f"The outcome is {sample.categories[0]} in every row."
    elif sample.family == "binary" and n_values > 2:
        return f"The outcome has {n_values} distinct values; a binary model takes two."
    elif n_values > MAX_CATEGORIES:
        return (
            f"The outcome has {n_values} distinct values; "
            f"an ordinal model takes at most {MAX_CATEGORIES}."
        )
    return None


def standardised(x: Array) -> Array:
    return (x - x.mean(axis=0)) / x.std(axis=0)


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


def _random_problem(sample: Sample, part: Grouping, span: slice) -> str | None:
    names, z = sample.random_names[span], sample.z[:, span]
    first_slope = int(part.effects[0] == "intercept")
    if problem := _column_problem(z[:, first_slope:], list(part.effects[first_slope:])):
        return f"The random slope on {problem}"
    if len(part) < 2:
        return f"A random effect needs at least two groups, and {part.name} has one."
    if len(part) == len(sample.y):
        return (
            f"Every group has one row, so var({names[0]}) cannot be told from noise. "
            f"Leave out the random part for {part.name}."
        )
    if not _covariance_is_identified(z, part.codes):
        return (
            f"var({names[-1]}) cannot be told from the other parameters: "
            f"{part.effects[-1]} varies too little within groups, or the groups have too few rows."
        )
    if first_slope and part.holds_constant(sample.y):
        return f"The outcome never varies within a group, so var({names[0]}) has no estimate."
    if first_slope and part.holds_constant(sample.x).sum() >= len(part) - 1:
        return (
            f"The fixed terms already give each {part.name} a level of its own, so "
            f"var({names[0]}) has no estimate. Leave out one or the other."
        )
    return None


def _twins_problem(one: Grouping, other: Grouping) -> str | None:
    if set(one.effects) & set(other.effects) and one.is_like(other):
        return (
            f"{one.name} and {other.name} group the rows in the same way, so their variances "
            "cannot be told apart. Leave out one of them."
        )
    return None


def _covariance_is_identified(z: Array, group: Array) -> bool:
    """Whether the covariances z_i' S z_j of pairs of rows in a group determine S."""
    z = np.linalg.qr(z).Q
    size = z.shape[1]
    own = np.einsum("ia,ib->iab", z, z).reshape(len(z), -1)
    totals = np.column_stack([np.bincount(group, column) for column in own.T])
    pairs = (totals.T @ totals - own.T @ own).reshape((size,) * 4).transpose(0, 2, 1, 3)
    pairs = (pairs + pairs.transpose(1, 0, 2, 3)).reshape(size**2, -1)
    rank = np.linalg.matrix_rank(pairs, tol=1e-11 * np.abs(totals.T @ totals).max())
    return bool(rank == size * (size + 1) // 2)
