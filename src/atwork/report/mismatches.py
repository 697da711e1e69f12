"""Cautions for a model that does not suit the study's design."""

import re
from collections.abc import Iterator

import polars as pl

from atwork.report.fits import Fit
from atwork.report.results import Row


def mismatches(claim: Row, fit: Fit, attempts: pl.DataFrame) -> Iterator[str]:
    """`attempts` is int_attempt_rows, and so lacks the columns that vary by subtask."""
    names = {*re.findall(r"\w+", claim["variable"])}
    of_attempts = sorted(names & {*attempts.columns})
    if fit.row["level"] == "subtask" and "subtask_id" not in fit.row["formula"]:
        mean = "" if of_attempts else " and the predictor's subtask_mean"
        yield (
            "This model takes no account of how subtasks differ, so its interval may be much too "
            f"narrow. Add (1 | subtask_id){mean} to its formula."
        )
    if "condition" in of_attempts:
        if attempts["task"].n_unique() > 1 and not _varies(attempts, "condition", "task"):
            yield "Each task was done in only one condition, so this may be the tasks' difference."
        if claim["term"] == "condition" and claim["kind"] == "slope":
            yield "The conditions are taken as a quantity. To compare them, write C(condition)."


def _varies(attempts: pl.DataFrame, name: str, within: str) -> bool:
    rows = attempts.drop_nulls(name)
    return rows.n_unique([within, name]) > rows.n_unique(within)
