"""Draw new studies from a model: the bootstrap, and power."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.random import Generator
from tqdm import tqdm

from atwork.errors import AtworkError
from atwork.mixed.errors import NoEstimate
from atwork.mixed.estimate import Estimator
from atwork.mixed.result import Result
from atwork.mixed.sample import Grouping, Sample
from atwork.mixed.scaling import Parameters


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


def bootstrap(result: Result, replicates: int, seed: int = 1) -> pd.DataFrame:
    """Draw new random effects and outcomes for the same rows from the fit, and refit to each.

    A fit with clustered or HC3 errors does not trust its model that far, so people are resampled.

    Args:
        result: A fit that converged.
        replicates: How many draws.
        seed: A replicate depends on this and on its own number alone.

    Returns:
        A row of `params` per replicate. One that gives no estimate is NaN, and so are the
        cutpoints of one that lacks a category, since they would then mean something else.
    """
    found, sample, names = result.estimate, result.sample, result.params.index
    draws = np.full((replicates, len(names)), np.nan)
    not_cutpoint = (result.kinds != "cutpoint").to_numpy()
    resample = _resampler(sample, len(sample.people))
    for replicate, rng in _replicates(replicates, seed, "Bootstrap"):
        drawn = resample(rng) if found.is_robust else redrawn(sample, found.parameters, rng)
        try:
            values = found.refit(drawn, found.parameters).values
        except NoEstimate:
            continue
        if len(values) == len(names):
            draws[replicate] = values
        else:
            draws[replicate, not_cutpoint] = values[[k != "cutpoint" for k in drawn.kinds.values()]]
    return pd.DataFrame(draws, columns=names)


def power(
    result: Result,
    term: str,
    n_groups: int,
    effect: float | None = None,
    alpha: float = 0.05,
    replicates: int = 200,
    seed: int = 1,
) -> Power:
    """How often a new study of `n_groups` people finds the term, with the true sign, by the t test.

    Args:
        result: A fit that converged. Each new person takes the predictors of one of its people,
            drawn with replacement. Every grouping gets new random effects.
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
    cutpoints = found.parameters.cutpoints + shift
    truth = replace(found.parameters, coefficients=coefficients, cutpoints=cutpoints)
    cohort = _resampler(sample, n_groups, keep_categories=True)
    return detections(found.refit, cohort, truth, column, n_groups, alpha, replicates, seed)


def detections(
    estimator: Estimator,
    cohort: Callable[[Generator], Sample],
    truth: Parameters,
    column: int,
    n_groups: int,
    alpha: float,
    replicates: int,
    seed: int,
) -> Power:
    detected = failed = 0
    weights = np.eye(len(truth.coefficients))[[column]]
    for _, rng in _replicates(replicates, seed, f"{n_groups} participants"):
        try:
            test = estimator(redrawn(cohort(rng), truth, rng), truth).tests(weights)
        except NoEstimate:
            failed += 1
            continue
        has_true_sign = test.estimate[0] * truth.coefficients[column] >= 0
        detected += bool(test.p_value[0] < alpha and has_true_sign)
    return Power(n_groups, replicates, detected, failed)


def term_column(result: Result, term: str) -> int:
    names = result.fixed_names
    if result.sample.is_clustered:
        raise AtworkError(
            "Power needs to know how alike a person's rows are. "
            f"Add (1 | {result.sample.people.name}) to the formula, and in a study of several "
            "tasks (1 | participant_id:task)."
        )
    if term not in names:
        raise AtworkError(f"The model has no term {term}. Its terms are: {', '.join(names)}.")
    return names.index(term)


def redrawn(sample: Sample, parameters: Parameters, rng: Generator) -> Sample:
    """The same rows, with new random effects and outcomes."""
    eta = sample.x @ parameters.coefficients
    for part, span in sample.spans:
        variances, axes = np.linalg.eigh(parameters.covariance[span, span])
        root = (axes * np.sqrt(variances.clip(0))) @ axes.T  # unique, whatever the axes' signs
        effects = rng.standard_normal((len(part), len(root))) @ root
        eta = eta + (sample.z[:, span] * effects[part.codes]).sum(axis=1)
    if sample.family == "continuous":
        return sample.with_outcome(rng.normal(eta - parameters.cutpoints, parameters.noise))
    latent = rng.logistic(eta, size=len(eta))
    return sample.with_outcome(np.searchsorted(parameters.cutpoints, latent))


def _resampler(
    sample: Sample, size: int, keep_categories: bool = False
) -> Callable[[Generator], Sample]:
    """Someone who is drawn twice is two people, and so are the groups within them."""
    own_rows = sample.people.rows()
    is_within = [part.holds_constant(sample.people.codes) for part in sample.parts]

    def resample(rng: Generator) -> Sample:
        chosen = [own_rows[person] for person in rng.integers(len(own_rows), size=size)]
        rows, who = np.concatenate(chosen), np.repeat(range(size), list(map(len, chosen)))
        parts = tuple(
            Grouping.of(part.name, who * len(part) * within + part.codes[rows], part.effects)
            for part, within in zip(sample.parts, is_within, strict=True)
        )
        drawn = replace(sample.take(rows), parts=parts, people=Grouping.of(sample.people.name, who))
        return replace(drawn, categories=sample.categories) if keep_categories else drawn

    return resample


def _replicates(count: int, seed: int, label: str) -> Iterable[tuple[int, Generator]]:
    for number in tqdm(range(count), label, unit="fit", delay=2, leave=False, mininterval=1):
        yield number, np.random.default_rng([seed, number])
