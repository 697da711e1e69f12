"""The coefficients with each group left out in turn."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from atwork.ordinal.design import Array
from atwork.ordinal.estimation import Estimate, NoEstimate, estimate, invert
from atwork.ordinal.likelihood import Likelihood
from atwork.ordinal.newton import FLAT
from atwork.ordinal.result import OrdinalResult

REFIT_UP_TO = 50  # groups
LONG_STEP = 0.2  # root mean square, in standard errors
MAX_LONG_STEPS = 25
COLUMNS = ["group", "term", "estimate", "std_error", "method", "reason"]


@dataclass(frozen=True)
class _Step:
    length: float
    values: Array
    covariance: Array


def leave_one_out(result: OrdinalResult, refit_up_to: int = REFIT_UP_TO) -> pd.DataFrame:
    """One row per group and coefficient; `method` says how it was found.

    Beyond `refit_up_to` groups, one Newton step from the full fit stands in for a refit, but for
    a bounded number of influential groups. That keeps the work linear in the groups.
    """
    found, sample, rows = result.estimate, result.sample, []
    steps = _trusted_steps(found) if len(sample.groups) > refit_up_to else {}
    for group, label in enumerate(sample.groups if sample.random_names else []):
        method, reason = "one_step" if group in steps else "refit", None
        if group in steps:
            values, covariance = steps[group].values, steps[group].covariance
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


def _trusted_steps(found: Estimate) -> dict[int, _Step]:
    tried = (_one_step(found, own) for own in found.scaling.sample.group_rows())
    steps = {group: step for group, step in enumerate(tried) if step}
    longest = sorted(steps, key=lambda group: -steps[group].length)[:MAX_LONG_STEPS]
    return {g: step for g, step in steps.items() if step.length < LONG_STEP or g not in longest}


def _one_step(found: Estimate, own: Array) -> _Step | None:
    """None if this group holds most of the information on some coefficient or cutpoint."""
    scaling, point = found.scaling, found.point
    y, x, z = scaling.sample.y[own], scaling.x[own], scaling.z[own]
    part = Likelihood(y, x, z, np.zeros_like(y), scaling.n_cuts).at(point.theta, found.points)
    information, gradient = point.information - part.information, point.gradient - part.gradient
    # Near a boundary the likelihood is almost flat in L's last entries, so those are held still.
    for size in range(len(point.theta), scaling.n_fixed - 1, -1):
        free = np.s_[:size, :size]
        if np.linalg.eigvalsh((information - point.information / 2)[free])[0] > -FLAT:
            covariance = np.pad(invert(information[free]), (0, len(point.theta) - size))
            step = covariance @ gradient
            theta = point.theta + step
            jacobian = scaling.jacobian(theta)
            length = np.sqrt(step @ gradient / size)
            return _Step(length, scaling.reported(theta), jacobian @ covariance @ jacobian.T)
    return None
