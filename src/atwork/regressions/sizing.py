"""How many participants the next cohort needs, by simulation from a study's fitted model."""

import math
from collections.abc import Callable
from pathlib import Path

from scipy.special import ndtri

from atwork import ordinal
from atwork.errors import AtworkError
from atwork.ordinal import OrdinalResult, Power
from atwork.regressions.filters import apply_filter
from atwork.study import folders

FEWEST = 5
GROWTH = 1.15


def fit_study_model(folder: Path, model: str) -> tuple[OrdinalResult, int]:
    """The model, fitted to the rows of the last build, and the study's random seed."""
    import duckdb

    with folders.connect(folder) as connection:
        try:
            listed = connection.sql("select model, formula, filter from stg_regressions").fetchall()
            rows = connection.sql("from int_regression_rows").pl()
            settings = connection.sql("from stg_settings").pl().row(0, named=True)
        except duckdb.CatalogException:
            raise AtworkError(f"The build of {folder} is unfinished. Run `atwork build`.") from None
    models = {name: (formula, condition) for name, formula, condition in listed}
    if model not in models:
        raise AtworkError(
            f"There is no model {model}. The models are: {', '.join(sorted(models))}."
        )
    formula, condition = models[model]
    result = ordinal.fit(
        formula or "", apply_filter(rows, condition)[0], settings["quadrature_points"]
    )
    if not result.converged:
        raise AtworkError(f"{model} has no estimates to simulate from. {result.reason}")
    if result.parsed.group != "participant_id" or not result.fixed_names:
        raise AtworkError(
            f"{model} needs a predictor, and a random part grouped by participant_id."
        )
    return result, int(settings["random_seed"])


def first_guess(
    result: OrdinalResult, term: str, effect: float, alpha: float, target: float
) -> int:
    """The normal approximation, in which a standard error falls with the root of the size."""
    ratio = (ndtri(1 - alpha / 2) + ndtri(target)) * result.bse[term] / effect
    return math.ceil(min((result.n_groups or 0) * ratio**2, 1e9)) + 2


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
