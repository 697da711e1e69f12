"""Cautions for a model that does not suit the study's design."""

import re
from collections.abc import Iterator

import polars as pl

from atwork.report.fits import Fit
from atwork.report.results import Row

WHO = "participant_id"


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
    within = [name for name in of_attempts if _varies(attempts, name, WHO)]
    if fit.row["level"] == "subtask" and within and not _allows_for_attempts(fit, within):
        yield (
            "This model takes an attempt's subtasks for separate evidence about it, so its "
            "interval may be much too narrow. Add (1 | participant_id:task) to its formula."
        )
    if "condition" in of_attempts:
        if attempts["task"].n_unique() > 1 and not _varies(attempts, "condition", "task"):
            yield "Each task was done in only one condition, so this may be the tasks' difference."
        if claim["term"] == "condition" and claim["kind"] == "slope":
            yield "The conditions are taken as a quantity. To compare them, write C(condition)."


def _varies(attempts: pl.DataFrame, name: str, within: str) -> bool:
    rows = attempts.drop_nulls(name)
    return rows.n_unique([within, name]) > rows.n_unique(within)


def _allows_for_attempts(fit: Fit, predictors: list[str]) -> bool:
    """By clustered errors, an effect for each attempt, or each person's own slope."""
    for term in fit.terms:
        if variance := re.fullmatch(r"var\((.*?)(?: \| ([^|]*))?\)", term):
            groups = {*(variance[2] or fit.row["group_column"] or "").split(":")}
            if WHO in groups and {"task", *predictors} & {
                *groups,
                *re.findall(r"\w+", variance[1]),
            }:
                return True
    return fit.row["errors"] == "clustered"
