"""The coefficients with each person left out in turn."""

import numpy as np
import pandas as pd

from atwork.mixed.errors import NoEstimate
from atwork.mixed.estimate import Absence, Tests
from atwork.mixed.result import Result

REFIT_UP_TO = 50  # people
LONG_STEP = 0.2  # in standard errors
MOST_REFITS = 25


def leave_one_out(
    result: Result, refit_up_to: int = REFIT_UP_TO, most_refits: int = MOST_REFITS
) -> pd.DataFrame:
    """Estimate the coefficients without each person: a `cluster`, a first group, or else a row.

    Args:
        result: A fit that converged.
        refit_up_to: With more people than this, one Newton step from the full fit stands in for
            a refit, so that the work stays linear.
        most_refits: The most influential people who are then refitted all the same.

    Returns:
        A row per `group` and `term`, with `estimate`, `std_error`, `p_value` and `p_value_t`, the
        `method` that gave them, and the `reason` if there are none.
    """
    found, people, names = result.estimate, result.sample.people, result.fixed_names
    steps = found.absences()
    longest = sorted(steps, key=lambda person: -steps[person].length)[:most_refits]
    trusted = steps.keys() - {person for person in longest if steps[person].length > LONG_STEP}
    absences, methods, reasons = [], [], []
    for person in range(len(people)):
        is_trusted, reason = len(people) > refit_up_to and person in trusted, None
        try:
            absences.append(
                steps[person] if is_trusted else found.without(person, steps.get(person))
            )
        except NoEstimate as failure:
            absences.append(Absence(np.nan, *np.full((2, len(names)), np.nan)))
            reason = failure.reason
        methods.append("one_step" if is_trusted else "refit")
        reasons.append(reason)
    estimates = np.array([absence.coefficients for absence in absences])
    errors = np.sqrt(np.array([absence.variances for absence in absences]).clip(0))
    errors[:, result.bse[names].isna()] = np.nan
    df, widening = found.t_reference(np.eye(len(found.values))[: len(names)])
    by_t = Tests(estimates, errors * widening, df).p_value
    usual = by_t if result.uses_t else Tests(estimates, errors, np.inf * df).p_value
    table = {"group": np.repeat(people.labels, len(names)), "term": names * len(people)}
    numbers = {"estimate": estimates, "std_error": errors, "p_value": usual, "p_value_t": by_t}
    table |= {name: values.ravel() for name, values in numbers.items()}
    notes = {"method": np.array(methods), "reason": np.array(reasons)}
    return pd.DataFrame(table | {name: np.repeat(notes[name], len(names)) for name in notes})
