"""A study's models: those that its seed lists, and those that its claims need."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

import polars as pl

from atwork.formulas.grammar import FormulaError
from atwork.formulas.parsing import ModelFormula
from atwork.mixed.sample import Family
from atwork.regressions import families, questions
from atwork.regressions.families import Scales
from atwork.regressions.filters import FilterError
from atwork.regressions.levels import Levels, Selection, read_formula

PAPER_MODEL = re.compile(r"table(3|4)|table(5|6|13)_m[1-9]\d?")
BY_CONDITION = "ai_share_by_condition"


@dataclass(frozen=True)
class Listing:
    """`asks_about` is the one predictor that a model of our making is there for."""

    model: str
    formula: str | None
    filter: str | None = None
    family: str | None = None
    role: Literal["replication", "finding", "own"] = "own"
    asks_about: str | None = None
    paper_model: str | None = None


@dataclass(frozen=True)
class Model:
    listing: Listing
    formula: ModelFormula
    family: Family
    selection: Selection


@dataclass(frozen=True)
class Fault:
    listing: Listing
    reason: str


def study_models(levels: Levels, seed: pl.DataFrame, scales: Scales) -> list[Model | Fault]:
    """In the seed's order, and then ours. A row of the seed takes the place of ours of its name."""
    listings = [Listing(*row) for row in seed.select("model", "formula", "filter", "family").rows()]
    listed = [_with_role(_prepared(listing, levels, scales)) for listing in listings]
    ready, names = [one for one in listed if isinstance(one, Model)], seed["model"].to_list()
    added = [*_within_subtasks(ready), *_by_condition(ready, levels)]
    return listed + [_prepared(one, levels, scales) for one in added if one.model not in names]


def _prepared(listing: Listing, levels: Levels, scales: Scales) -> Model | Fault:
    try:
        formula = read_formula(listing.formula or "")
        selection = levels.select(formula, listing.filter)
        if listing.family:
            family = families.named_family(listing.family)
        else:
            whole_study = levels.tables[selection.level]
            is_mean = not {*formula.outcome_columns} <= {*whole_study.columns}
            rows = selection.rows if is_mean else whole_study
            family = families.inferred_family(formula, rows, scales)
    except (FormulaError, FilterError) as error:
        return Fault(listing, str(error))
    rows = families.with_numeric_outcome(formula, selection.rows)
    return Model(listing, formula, family, replace(selection, rows=rows))


def _with_role(one: Model | Fault) -> Model | Fault:
    """A model under one of the paper's names is the analyst's own if it asks something else."""
    name = one.listing.model
    is_changed = isinstance(one, Model) and (
        one.selection.level != "subtask"
        or not {*questions.OF_THE_PAPER.get(name, ())} <= {*map(str, one.formula.fixed)}
    )
    if is_changed or not PAPER_MODEL.fullmatch(name):
        return one
    return replace(one, listing=replace(one.listing, role="replication"))


def _within_subtasks(models: list[Model]) -> Iterator[Listing]:
    for model in (model for model in models if model.listing.role == "replication"):
        name, rows = model.listing.model, model.selection.rows.drop_nulls(model.formula.columns)
        predictors = questions.OF_THE_PAPER.get(name, ())
        for predictor in predictors if len(rows) else ():
            yield Listing(
                f"within_{name}" + f"_{predictor.rpartition('_')[2]}" * (len(predictors) > 1),
                questions.within_subtasks(model.listing.formula or "", predictor, rows),
                model.listing.filter,
                model.family,
                "finding",
                predictor,
                name,
            )


def _by_condition(models: list[Model], levels: Levels) -> Iterator[Listing]:
    attempts = levels.tables["attempt"]
    is_asked = any(
        model.formula.outcome_columns == ["ai_share"] and "condition" in model.formula.predictors
        for model in models
    )
    if not is_asked and {"ai_share", "condition"} <= {*attempts.columns}:
        rows = attempts.drop_nulls(["ai_share", "condition"])
        if rows["condition"].n_unique() > 1:
            formula = questions.by_condition("ai_share", rows)
            yield Listing(BY_CONDITION, formula, None, "continuous", "finding", "condition")
