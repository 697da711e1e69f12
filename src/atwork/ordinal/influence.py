"""The coefficients with each group left out in turn."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from atwork.ordinal.design import Array
from atwork.ordinal.estimation import Estimate, NoEstimate, estimate, invert
from atwork.ordinal.likelihood import Likelihood
from atwork.ordinal.newton import FLAT, maximise
from atwork.ordinal.result import OrdinalResult

REFIT_UP_TO = 50  # groups
LONG_STEP = 0.2  # root mean square, in standard errors
MAX_LONG_STEPS = 25
COLUMNS = ["group", "term", "estimate", "std_error", "method", "reason"]


@dataclass(frozen=True)
class _Step:
    length: float
    theta: Array
    covariance: Array


def leave_one_out(result: OrdinalResult, refit_up_to: int = REFIT_UP_TO) -> pd.DataFrame:
    """Estimate the coefficients without each group in turn.

    Args:
        result: A fit that converged.
        refit_up_to: With more groups than this, one Newton step from the full fit stands in for
            a refit, but for a bounded number of influential groups. The work then stays linear.

    Returns:
        A row per `group` and `term`, with `estimate`, `std_error`, the `method` that gave them,
        and the `reason` if there are none.
    """
    found, sample, rows = result.estimate, result.sample, []
    tried = (_one_step(found, own) for own in sample.group_rows() if sample.random_names)
    steps = {group: step for group, step in enumerate(tried) if step}
    trusted = _short_steps(steps) if len(sample.groups) > refit_up_to else set()
    for group, label in enumerate(sample.groups if sample.random_names else []):
        method, reason = "one_step" if group in trusted else "refit", None
        step = steps.get(group)
        if step and group not in trusted:
            step = _climb_on(found, step, sample.group != group)
        if step:
            values, jacobian = (
                found.scaling.reported(step.theta),
                found.scaling.jacobian(step.theta),
            )
            covariance = jacobian @ step.covariance @ jacobian.T
        else:
            try:
                refit = estimate(sample.take(sample.group != group), found.points, found.parameters)
                values, covariance = refit.values, refit.sampling_covariance
            except NoEstimate as failure:
                values = np.full(len(sample.fixed_names), np.nan)
                covariance, reason = np.diag(values), failure.reason
        rows += [
            (label, term, values[j], np.sqrt(covariance[j, j]), method, reason)
            for j, term in enumerate(sample.fixed_names)
        ]
    return pd.DataFrame(rows, columns=COLUMNS)


def _short_steps(steps: dict[int, _Step]) -> set[int]:
    longest = sorted(steps, key=lambda group: -steps[group].length)[:MAX_LONG_STEPS]
    return {g for g, step in steps.items() if step.length < LONG_STEP or g not in longest}


def _likelihood(found: Estimate, rows: Array) -> Likelihood:
    scaling = found.scaling
    group = np.unique(scaling.sample.group[rows], return_inverse=True)[1]
    return Likelihood(
        scaling.sample.y[rows], scaling.x[rows], scaling.z[rows], group, scaling.n_cuts
    )


def _one_step(found: Estimate, own: Array) -> _Step | None:
    """None if this group holds most of the information on some coefficient or cutpoint."""
    point = found.point
    part = _likelihood(found, own).at(point.theta, found.points)
    information, gradient = point.information - part.information, point.gradient - part.gradient
    # Near a boundary the likelihood is almost flat in L's last entries, so those are held still.
    for size in range(len(point.theta), found.scaling.n_fixed - 1, -1):
        free = np.s_[:size, :size]
        if np.linalg.eigvalsh((information - point.information / 2)[free])[0] > -FLAT:
            covariance = np.pad(invert(information[free]), (0, len(point.theta) - size))
            step = covariance @ gradient
            return _Step(np.sqrt(step @ gradient / size), point.theta + step, covariance)
    return None


def _climb_on(found: Estimate, step: _Step, others: Array) -> _Step | None:
    """The other groups' maximum, if it is so near the full fit's that its checks still hold."""
    likelihood = _likelihood(found, others)
    if not likelihood.feasible(step.theta):
        return None
    point, reached = maximise(likelihood, likelihood.at(step.theta, found.points), found.points)
    moved = point.theta - found.point.theta
    length = np.sqrt(abs(moved @ found.point.information @ moved) / len(moved))
    is_near = reached and length < 1 and np.abs(moved).max() < 1
    return _Step(length, point.theta, invert(point.information)) if is_near else None
