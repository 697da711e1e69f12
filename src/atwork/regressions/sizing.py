"""How many participants a study needs, by simulation from a fitted model or from a plan."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl
from scipy.special import logit, ndtri

from atwork.errors import AtworkError
from atwork.formulas.parsing import parse
from atwork.linear import estimation as linear
from atwork.mixed.design import build
from atwork.mixed.result import Result
from atwork.mixed.sample import Family
from atwork.mixed.scaling import Parameters
from atwork.mixed.simulation import Power, detections
from atwork.ordinal import estimation as ordinal
from atwork.regressions import families
from atwork.regressions.levels import TABLES, Levels
from atwork.regressions.models import Fault, study_models
from atwork.regressions.run import grade_scales
from atwork.study import folders

FEWEST = 5
GROWTH = 1.15
PLANNED_GRADES = 5
LOGISTIC_VARIANCE = np.pi**2 / 3


@dataclass(frozen=True)
class Plan:
    """Two conditions, and `tasks` for each person in each condition that they meet.

    `effect` is in standard deviations of one observation, or else in log odds. `icc` is people's
    share of the variance, and `baseline` a binary outcome's rate in the first condition.
    """

    is_within: bool
    family: Family
    effect: float
    tasks: int
    icc: float
    baseline: float

    @property
    def rows_each(self) -> int:
        return self.tasks * (1 + self.is_within)

    @property
    def formula(self) -> str:
        return "outcome ~ condition" + " + (1 | participant_id)" * (self.rows_each > 1)

    def simulate(self, size: int, alpha: float, replicates: int, seed: int) -> Power:
        who, task = np.divmod(np.arange(size * self.rows_each), self.rows_each)
        truth = self._truth()
        rows = {"participant_id": who, "condition": (task if self.is_within else who) % 2}
        frame = pl.DataFrame(rows | {"outcome": np.arange(len(who)) % (len(truth.cutpoints) + 1)})
        sample = build(parse(self.formula), frame, self.family, "participant_id").sample
        fit = (
            linear.estimate if self.family == "continuous" else partial(ordinal.estimate, points=7)
        )
        return detections(fit, lambda _: sample, truth, 0, size, alpha, replicates, seed)

    def first_guess(self, alpha: float, target: float) -> int:
        shared = self.icc * (self.rows_each > 1)
        own = (1 - shared) / self.rows_each + shared * (not self.is_within)
        scale = 1 if self.family == "continuous" else LOGISTIC_VARIANCE / (1 - shared)
        return first_guess(1, 2 * math.sqrt(own * scale), self.effect, alpha, target)

    def _truth(self) -> Parameters:
        icc, effect = self.icc * (self.rows_each > 1), np.array([self.effect])
        between = np.full((int(self.rows_each > 1),) * 2, icc)
        if self.family == "continuous":
            return Parameters(effect, np.zeros(1), between, math.sqrt(1 - icc))
        below = np.arange(1, PLANNED_GRADES) / PLANNED_GRADES
        cutpoints = logit(np.array([1 - self.baseline]) if self.family == "binary" else below)
        return Parameters(effect, cutpoints, between / (1 - icc) * LOGISTIC_VARIANCE)


class Pilot(NamedTuple):
    result: Result
    main_term: str
    random_seed: int
    successors: list[str]  # the models that carry its claims
    is_model_labelled: bool


def fit_study_model(folder: Path, name: str) -> Pilot:
    """Fit it to the rows of the last build."""
    import duckdb

    with folders.connect(folder) as connection:
        try:
            seed = connection.sql("from stg_regressions").pl()
            tables = {level: connection.table(table).pl() for level, table in TABLES.items()}
            settings = connection.sql("from stg_settings").pl().row(0, named=True)
        except duckdb.CatalogException:
            raise AtworkError(f"The build of {folder} is unfinished. Run `atwork build`.") from None
    listed = study_models(Levels(tables), seed, grade_scales(settings))
    models = {one.listing.model: one for one in listed}
    if name not in models:
        raise AtworkError(f"There is no model {name}. The models are: {', '.join(sorted(models))}.")
    if isinstance(model := models[name], Fault):
        raise AtworkError(f"{name} cannot be fitted. {model.reason}")
    rows, points = model.selection.rows, settings["quadrature_points"]
    result = families.fit(model.formula.text, rows, model.family, points)
    if result.sample.is_clustered and model.listing.role == "finding":  # not the user's to edit
        result = families.fit(
            f"{result.formula} + (1 | participant_id)", rows, model.family, points
        )
    if not result.converged:
        raise AtworkError(f"{name} has no estimates to simulate from. {result.reason}")
    if not result.fixed_names:
        raise AtworkError(f"{name} has no predictor.")
    successors = [one.listing.model for one in listed if one.listing.paper_model == name]
    asked = [term for term in result.fixed_names if term == model.listing.asks_about]
    main_term = [*asked, *result.fixed_names][0]
    is_model_labelled = "model_labelled" in tables["subtask"]
    return Pilot(result, main_term, settings["random_seed"], successors, is_model_labelled)


def first_guess(size: int, std_error: float, effect: float, alpha: float, target: float) -> int:
    """The normal approximation, in which a standard error falls with the root of the size."""
    ratio = (ndtri(1 - alpha / 2) + ndtri(target)) * np.nan_to_num(std_error) / effect
    return math.ceil(min(size * ratio**2, 1e9)) + 2


def search(simulate: Callable[[int], Power], guess: int, target: float, most: int) -> list[Power]:
    """Step up or down from the guess until two neighbouring sizes bracket the target."""
    tried = [simulate(min(max(guess, FEWEST), most))]
    enough = tried[0].power >= target
    while (tried[-1].power >= target) == enough:
        size = tried[-1].n_groups
        following = (
            max(int(size / GROWTH), FEWEST) if enough else min(math.ceil(size * GROWTH), most)
        )
        if following == size:
            break
        tried.append(simulate(following))
    return sorted(tried, key=lambda found: found.n_groups)
