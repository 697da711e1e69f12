"""The formulas on which claims rest. benchmarks/false_claims.py tries them under a true null."""

import numpy as np
import polars as pl

from atwork.formulas.parsing import without_random_parts
from atwork.regressions.levels import MEAN_OVER, read_formula

# Fixed beforehand, so that the summary never picks a model for its p-values.
OF_THE_PAPER = {
    "table3": ("in_transcript",),
    "table4": ("composite_usage",),
    "table5_m1": ("composite_usage",),
    "table5_m3": ("avg_response_coherence", "median_diversity"),
    "table6_m4": ("avg_distance_to_frontier",),
}
GROUPS_PER_MEAN = 3  # fewer leave too little to estimate the groups' variance from


def within_subtasks(paper_formula: str, predictor: str, rows: pl.DataFrame) -> str:
    """The paper's fixed terms, compared within subtasks and people, who each have a slope.

    Subtasks differ in difficulty, and people ask about the hard ones. With a predictor's mean
    by subtask in the model, its coefficient no longer carries that; so too for people.
    """
    fixed = without_random_parts(paper_formula)
    others = [name for name in read_formula(fixed).predictors if rows[name].dtype != pl.String]
    numbers = list(dict.fromkeys([predictor, *others]))
    columns = [np.ones(len(rows)), *(rows[name].cast(pl.Float64) for name in numbers)]
    terms = [fixed]
    for level in ("subtask", "participant"):
        room = max(rows.n_unique(MEAN_OVER[level]) // GROUPS_PER_MEAN, 1)
        for name in filter(str.isidentifier, numbers[:room]):
            mean = rows.select(pl.col(name).mean().over(MEAN_OVER[level])).to_series().to_numpy()
            # If the predictor is its own mean, it stays in, and the fit then says why it fails.
            if _is_new(mean, columns[: 1 if name == predictor else None]):
                terms.append(f"{level}_mean({name})")
                columns.append(mean)
    subtask = "task:subtask_id" if rows["task"].n_unique() > 1 else "subtask_id"
    slopes = [f"(1 + {predictor} | {group})" for group in ("participant_id", subtask)]
    return " + ".join(terms + slopes)


def by_condition(outcome: str, rows: pl.DataFrame) -> str:
    """Tasks are adjusted for where conditions cross them, and errors are clustered by person."""
    condition = "condition" if rows["condition"].dtype == pl.String else "C(condition)"
    # Unless they cross, the two factors together have fewer dimensions than their levels suggest.
    dummies = rows.select("condition", "task").unique().to_dummies().to_numpy()
    is_crossed = (
        rows["task"].n_unique() > 1 and np.linalg.matrix_rank(dummies) == dummies.shape[1] - 1
    )
    return f"{outcome} ~ {condition}" + " + task" * bool(is_crossed)


def _is_new(column: np.ndarray, columns: list) -> bool:
    known = np.column_stack(columns)
    left = column - known @ np.linalg.lstsq(known, column)[0]
    return bool(np.abs(left).max() > 1e-6 * np.abs(column).max())
