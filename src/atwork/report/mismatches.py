"""Cautions for a model that does not suit the study's design."""

import re
from collections.abc import Iterator

import polars as pl

from atwork.report.fits import Fit
from atwork.report.results import Row

TOO_NARROW = "This model {}, so its interval may be much too narrow. Add {} to its formula."


def mismatches(claim: Row, fit: Fit, attempts: pl.DataFrame) -> Iterator[str]:
    """`attempts` is int_attempt_rows, and so lacks the columns that vary by subtask."""
    names = {*re.findall(r"\w+", claim["variable"])}
    of_attempts = sorted(names & {*attempts.columns})
    if fit.row["level"] == "subtask":
        by_subtask = not of_attempts and "participant_mean" not in names
        if "subtask_id" not in fit.row["formula"]:
            remedy = "(1 | subtask_id)" + " and the predictor's subtask_mean" * by_subtask
            yield TOO_NARROW.format("takes no account of how subtasks differ", remedy)
        if by_subtask and fit.row["errors"] != "clustered" and not names & _peoples_slopes(fit):
            fault = "takes the association to be the same for everyone"
            yield TOO_NARROW.format(fault, "a random slope by participant_id")
    if "condition" in of_attempts:
        if attempts["task"].n_unique() > 1 and not _varies(attempts, "condition", "task"):
            yield "Each task was done in only one condition, so this may be the tasks' difference."
        if claim["term"] == "condition" and claim["kind"] == "slope":
            yield "The conditions are taken as a quantity. To compare them, write C(condition)."


def _varies(attempts: pl.DataFrame, name: str, within: str) -> bool:
    rows = attempts.drop_nulls(name)
    return rows.n_unique([within, name]) > rows.n_unique(within)


def _peoples_slopes(fit: Fit) -> set[str]:
    names: set[str] = set()
    for term in fit.terms:
        variance = re.fullmatch(r"var\((.*?)(?: \| ([^|]*))?\)", term)
        if variance and "participant_id" in (variance[2] or fit.row["group_column"] or ""):
            names.update(re.findall(r"\w+", variance[1]))
    return names
