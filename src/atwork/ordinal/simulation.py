"""Draw new outcomes from a fitted model: the parametric bootstrap, and power."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.special import stdtrit
from tqdm import tqdm

from atwork.errors import AtworkError
from atwork.ordinal.design import Array, Sample
from atwork.ordinal.estimation import NoEstimate, estimate
from atwork.ordinal.result import OrdinalResult
from atwork.ordinal.scaling import Parameters


@dataclass(frozen=True)
class Power:
    """A simulated study that gives no estimate counts as `failed`, and as not `detected`."""

    n_groups: int
    replicates: int
    detected: int
    failed: int

    @property
    def power(self) -> float:
        return self.detected / self.replicates


def draw_outcome(
    parameters: Parameters, x: Array, z: Array, group: Array, rng: np.random.Generator
) -> Array:
    """Category numbers from 0, with new random effects for groups numbered from 0."""
    variances, axes = np.linalg.eigh(parameters.covariance)
    root = (axes * np.sqrt(variances.clip(0))) @ axes.T  # unique, whatever the axes' signs
    effects = rng.standard_normal((group.max() + 1, len(root))) @ root
    eta = x @ parameters.coefficients + (z * effects[group]).sum(axis=1)
    return np.searchsorted(parameters.cutpoints, eta + rng.logistic(size=len(eta)))


def bootstrap(result: OrdinalResult, replicates: int, seed: int = 1) -> pd.DataFrame:
    """Draw new random effects and outcomes for the same rows from the fit, and refit to each.

    Args:
        result: A fit that converged.
        replicates: How many draws.
        seed: A replicate depends on this and on its own number alone.

    Returns:
        A row of `params` per replicate. One that gives no estimate is NaN, and so are the
        cutpoints of one that lacks a category, since they would then mean something else.
    """
    found, names = result.estimate, result.params.index
    draws = np.full((replicates, len(names)), np.nan)
    not_cutpoint = (result.kinds != "cutpoint").to_numpy()
    for replicate in _progress(replicates, "Bootstrap"):
        sample = _redrawn(result.sample, found.parameters, np.random.default_rng([seed, replicate]))
        try:
            values = estimate(sample, found.points, found.parameters).values
        except NoEstimate:
            continue
        if len(values) == len(names):
            draws[replicate] = values
        else:
            draws[replicate, not_cutpoint] = values[
                [k != "cutpoint" for k in sample.kinds.values()]
            ]
    return pd.DataFrame(draws, columns=names)


def power(
    result: OrdinalResult,
    term: str,
    n_groups: int,
    effect: float | None = None,
    alpha: float = 0.05,
    replicates: int = 200,
    seed: int = 1,
) -> Power:
    """How often a new study of `n_groups` finds the term, with the true sign, by the t test.

    Args:
        result: A fit that converged. Each new group takes the predictors of one of its groups,
            drawn with replacement.
        term: The coefficient to detect.
        n_groups: The size of each simulated study.
        effect: Replaces the fitted coefficient. The cutpoints move to keep the outcome's mean.
        alpha: The level of the two-sided test.
        replicates: How many studies to simulate.
        seed: Seeds the simulation.

    Returns:
        The counts of studies that detected the effect and that gave no estimate, and `power`.
    """
    found, sample, column = result.estimate, result.sample, term_column(result, term)
    coefficients = found.parameters.coefficients.copy()
    coefficients[column] = coefficients[column] if effect is None else effect
    shift = sample.x.mean(axis=0) @ (coefficients - found.parameters.coefficients)
    truth = Parameters(
        coefficients, found.parameters.cutpoints + shift, found.parameters.covariance
    )
    critical, group_rows = stdtrit(n_groups - 1, 1 - alpha / 2), sample.group_rows()
    detected = failed = 0
    for replicate in _progress(replicates, f"{n_groups} participants"):
        rng = np.random.default_rng([seed, replicate])
        chosen = [group_rows[group] for group in rng.integers(len(group_rows), size=n_groups)]
        rows, labels = np.concatenate(chosen), np.repeat(range(n_groups), list(map(len, chosen)))
        cohort = replace(sample, x=sample.x[rows], z=sample.z[rows]).with_groups(labels)
        try:
            refit = estimate(_redrawn(cohort, truth, rng), found.points, truth)
        except NoEstimate:
            failed += 1
            continue
        t = refit.values[column] / np.sqrt(refit.sampling_covariance[column, column])
        detected += bool(abs(t) > critical and t * coefficients[column] >= 0)
    return Power(n_groups, replicates, detected, failed)


def term_column(result: OrdinalResult, term: str) -> int:
    names = result.sample.fixed_names
    if not result.sample.random_names:
        raise AtworkError("Power needs a model with a random part, such as (1 | participant_id).")
    if term not in names:
        raise AtworkError(f"The model has no term {term}. Its terms are: {', '.join(names)}.")
    return names.index(term)


def _redrawn(sample: Sample, parameters: Parameters, rng: np.random.Generator) -> Sample:
    return sample.with_outcome(draw_outcome(parameters, sample.x, sample.z, sample.group, rng))


def _progress(replicates: int, label: str) -> Iterable[int]:
    return tqdm(range(replicates), label, unit="fit", delay=2, leave=False, mininterval=1)
