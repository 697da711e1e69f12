"""How often a 95% interval holds the truth when suggestions stand in. All data are synthetic.

Each study goes through the same rows, formula and correction as a build's. Suggestions have an F1
of 0.6 and the right count, and are better for some people and codes than for others.
"""

import re
from dataclasses import dataclass
from functools import partial
from tempfile import TemporaryDirectory
from unittest.mock import patch

import click
import numpy as np
import polars as pl
from scipy.optimize import bisect
from scipy.special import expit
from threadpoolctl import threadpool_limits

from atwork.cores import spread
from atwork.mixed.means import contrasts
from atwork.regressions import corrections, families
from atwork.regressions.claims import claims
from atwork.regressions.levels import Levels
from atwork.regressions.models import Model, study_models

PEOPLE, F1 = 300, 0.6
CUTPOINTS = np.array([-4.0, -2.9, -1.5, 0.1, 2.1])
WHO = np.array([f"P{number:03}" for number in range(PEOPLE)])
SETTINGS = {"grade_scales": [], "quadrature_points": 7, "random_seed": 1}
COLUMNS = pl.DataFrame({"name": ["participant_id"], "code_kind": [None], "is_hidden": False})
Tables = dict[str, pl.DataFrame]


def suggest(rng: np.random.Generator, truth: np.ndarray, leaning: np.ndarray) -> np.ndarray:
    """`truth` has a row per person and a column per cell. `leaning` makes errors differential."""
    people, cells = truth.shape
    skill = rng.lognormal(0, 0.3, (people, 1)) * rng.lognormal(0, 0.3, cells)
    noise = rng.normal(size=truth.shape) + rng.normal(0, 0.3, (people, 1)) + leaning

    def chosen(signal: float) -> np.ndarray:
        scores = signal * skill * truth + noise
        return scores > np.quantile(scores, 1 - truth.mean())

    return chosen(bisect(lambda signal: chosen(signal)[truth].mean() - F1, 0, 8, xtol=0.01))


@dataclass(frozen=True)
class Subtasks:
    """The paper's first question. With a `lean`, good work is more often taken for discussed."""

    lean: float = 0.0
    subtasks: int = 15
    effect = 0.5
    seed = (
        "table3",
        "output_quality ~ in_transcript + (1 + in_transcript | participant_id)",
        "ordinal",
    )

    def draw(self, rng: np.random.Generator, effect: float) -> list[Tables]:
        shape = PEOPLE, self.subtasks
        ability, ease = rng.normal(size=(PEOPLE, 1)), rng.normal(size=self.subtasks)
        truth = rng.normal(-0.4 * ease, 1, shape) + rng.normal(0, 0.4, (PEOPLE, 1)) > 0.5
        slopes = rng.normal(effect, 0.5, (PEOPLE, 1)) + rng.normal(0, 0.2, self.subtasks)
        luck = rng.logistic(size=shape)
        quality = np.searchsorted(CUTPOINTS, 1.4 * ability + 0.7 * ease + slopes * truth + luck)
        people = pl.DataFrame({"participant_id": WHO})
        attempts = people.with_columns(task=pl.lit("main"))
        rows = attempts.join(
            pl.DataFrame({"subtask_id": range(self.subtasks)}), how="cross", maintain_order="left"
        ).with_columns(output_quality=quality.ravel())
        return [
            {"participant": people, "attempt": attempts}
            | {"subtask": rows.with_columns(in_transcript=labels.ravel())}
            for labels in (truth, suggest(rng, truth, self.lean * luck / luck.std()))
        ]


@dataclass(frozen=True)
class Counts:
    """A code's count in 40 utterances, as a condition's outcome or as a score's predictor.

    Suggestions favour one condition, or those who score high.
    """

    is_outcome: bool
    effect: float
    log_odds: float = -1.5  # about 7 for each person, where -4.2 gives 0.7
    lean = 0.15

    @property
    def seed(self) -> tuple[str, str, str]:
        return "own", "count ~ condition" if self.is_outcome else "score ~ count", "continuous"

    def draw(self, rng: np.random.Generator, effect: float) -> list[Tables]:
        treated, luck = np.arange(PEOPLE) % 2, rng.normal(size=PEOPLE)
        rates = (
            0.8 * expit(rng.normal(self.log_odds, 0.9, PEOPLE))
            + self.is_outcome * treated * effect / 40
        )
        truth = rng.random((PEOPLE, 40)) < rates[:, None]
        people = pl.DataFrame({"participant_id": WHO, "condition": np.array(["a", "b"])[treated]})
        people = people.with_columns(score=effect * truth.sum(1) + luck)
        leaning = self.lean * (2 * treated - 1 if self.is_outcome else luck)[:, None]
        found = []
        for labels in (truth, suggest(rng, truth, leaning)):
            attempts = people.with_columns(task=pl.lit("main"), count=labels.sum(1))
            rows = attempts.clear().with_columns(subtask_id=0)
            found.append({"participant": people, "attempt": attempts, "subtask": rows})
        return found


Design = Subtasks | Counts
DESIGNS: dict[str, Design] = {
    "Discussed subtasks, with even errors": Subtasks(),
    "The same, with errors that favour good work": Subtasks(0.2),
    "A code's count, by condition": Counts(True, 3.0),
    "The same, for a rare code": Counts(True, 0.6, -4.2),
    "A score, by a code's count": Counts(False, 0.08),
    "The same, by a rare code's": Counts(False, 0.3, -4.2),
}


def study(design: Design, effect: float, n_blind: int, seed: list[int]) -> list[float]:
    """The limits of three intervals: corrected, from the blind sample alone, and uncorrected."""
    rng = np.random.default_rng(seed)
    by_people, by_model = design.draw(rng, effect)
    is_blind = pl.col("participant_id").is_in(rng.choice(WHO, n_blind, replace=False).tolist())
    tables = {
        level: pl.concat([rows.filter(is_blind), by_model[level].filter(~is_blind)])
        for level, rows in by_people.items()
    }
    labels = tables["participant"].with_columns(
        kind=pl.lit("subtask"), is_blind=is_blind, stands_in=~is_blind
    )
    listed = pl.DataFrame(
        [(*design.seed, None)], ["model", "formula", "family", "filter"], orient="row"
    )
    # The limit is lifted, to see what it guards against.
    with TemporaryDirectory() as cache, patch.object(corrections, "FEWEST_BLIND", 0):
        labelling, settings = (
            corrections.Labelling(labels, COLUMNS),
            SETTINGS | {"cache_dir": cache},
        )
        (found,) = corrections.correct_claims(tables, by_model, labelling, listed, settings)[
            "claims"
        ]
    limits = [
        claim[end] for claim in found for end in ("ci_low", "ci_high", "blind_low", "blind_high")
    ]
    return (limits or [np.nan] * 4) + uncorrected(tables, listed)


def uncorrected(tables: Tables, listed: pl.DataFrame) -> list[float]:
    model = study_models(Levels(tables), listed, {})[-1]
    assert isinstance(model, Model), model
    with threadpool_limits(1):
        result = families.fit(model.formula.text, model.selection.rows, model.family, 7)
    found = claims(result, contrasts(result), model.listing.asks_about) if result.converged else []
    return [claim[end] for claim in found for end in ("ci_low", "ci_high")] or [np.nan] * 2


def summary(null: np.ndarray, true: np.ndarray, effect: float) -> list[str]:
    """Coverage is of the intervals that were given, with and without the effect."""
    found = np.vstack([null, true - effect])
    is_given = ~np.isnan(found[:, 0])
    lows, highs = found[is_given, ::2], found[is_given, 1::2]
    claimed = (null[:, ::2] > 0) | (null[:, 1::2] < 0)
    shares = [*((lows <= 0) & (highs >= 0)).mean(0), *claimed.mean(0)[::2], 1 - is_given.mean()]
    widths = (highs - lows).mean(0)[:2]
    return [f"{100 * share:.1f}" for share in shares] + [f"{width:.3g}" for width in widths]


@click.command(help=__doc__, context_settings={"show_default": True})
@click.option("--studies", default=150, help="With no effect, and as many with one.")
@click.option("--blind", default=30, help="The people in the blind sample.")
@click.option("--only", default="", help="A regular expression for the designs to run.")
@click.option("--seed", default=1)
def main(studies: int, blind: int, only: str, seed: int) -> None:
    print("| Design | Covered | Blind alone | Uncorrected | False claims | Uncorrected", end=" ")
    print("| Withheld | Width | Blind alone |\n|---|" + "--:|" * 8)
    for number, (name, design) in enumerate(DESIGNS.items()):
        if re.search(only, name):
            tasks = [
                partial(study, design, effect, blind, [seed, number, blind, has_effect, n])
                for has_effect, effect in enumerate((0.0, design.effect))
                for n in range(studies)
            ]
            null, true = np.split(np.array([*spread(tasks)]), 2)
            print(f"| {name} | {' | '.join(summary(null, true, design.effect))} |", flush=True)


if __name__ == "__main__":
    main()
