"""Cautions about the design, on a synthetic study of twelve people with two tasks each."""

import numpy as np
import polars as pl
import pytest
from ordinal.support import levels, run, seed, table

from atwork.report.fits import Fit
from atwork.report.mismatches import mismatches

WHO, TASK, SUBTASK = np.indices((12, 2, 4)).reshape(3, -1)
CROSSED = "y ~ condition + (1 | participant_id) + (1 | subtask_id)"
CONDITIONS = {"between": WHO % 2, "by task": TASK, "three": WHO % 3}


@pytest.mark.parametrize(
    ("design", "formula", "expected"),
    [
        ("between", CROSSED, None),
        ("between", "y ~ condition", "Add (1 | subtask_id) to its formula"),
        ("between", "y ~ x", "Add (1 | subtask_id) and the predictor's subtask_mean"),
        ("between", CROSSED.replace("condition", "x"), "Add a random slope by participant_id"),
        ("between", "y ~ x + (1 + x | participant_id) + (1 | subtask_id)", None),
        ("by task", "score ~ condition", "Each task was done in only one condition"),
        ("three", "score ~ condition", "write C(condition)"),
        ("three", "score ~ C(condition)", None),
    ],
)
def test_a_model_at_odds_with_the_design_gets_a_caution(design, formula, expected, tmp_path):
    x, y, score = np.random.default_rng(0).normal(size=(3, len(WHO)))
    rows = pl.DataFrame(
        {"participant_id": WHO, "task": TASK, "subtask_id": SUBTASK, "x": x, "y": y}
        | {"condition": CONDITIONS[design], "score": score[2 * WHO + TASK]}
    )
    tables = levels(rows, (), ["condition", "score"])
    results = run(tables, seed(("m", formula)), tmp_path)
    terms = {term["term"]: term for term in table(results, "terms").to_dicts()}
    fit = Fit(table(results, "fits").row(0, named=True), terms, {}, "m")
    cautions = mismatches(table(results, "claims").row(0, named=True), fit, tables["attempt"])
    assert [expected in caution for caution in cautions] == [True] * bool(expected)
