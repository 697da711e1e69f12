"""How well suggestions match blind codes, beside base rates alone and a second coder."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.special import stdtrit

from atwork.coding.material import SPEAKERS

RESAMPLES = 1000
FEWEST_PEOPLE = 5  # who have a code, for resampling them to say anything
MEASURES = {"alpha": -1, "f1": 0}  # with their lowest values
SCHEMA = pl.Schema(
    dict.fromkeys(("kind", "sample", "code", "rater"), pl.String)
    | {f"{name}{end}": pl.Float64 for name in MEASURES for end in ("", "_low", "_high")}
    | dict.fromkeys(("n_codes", "n_participants", "n_utterances"), pl.Int64)
    | dict.fromkeys(("n_given", "n_chosen"), pl.Float64)
)

Floats = NDArray[np.float64]


def suggestion_agreement(tallies: pl.DataFrame, seed: int) -> pl.DataFrame:
    """`tallies` is int_blind_tallies."""
    rows = []
    for kind, is_subtask in (("subtask", True), ("inductive", False)):
        own = tallies.filter(is_subtask=is_subtask)
        for sample, some in (("blind", own), ("double", own.filter("is_double"))):
            if some["code"].count():
                found = _compare(some, sample == "double", np.random.default_rng(seed))
                rows += [{"kind": kind, "sample": sample} | row for row in found]
    return pl.DataFrame(rows, SCHEMA).fill_nan(None)


def _compare(
    tallies: pl.DataFrame, has_coders: bool, rng: np.random.Generator
) -> Iterator[dict[str, Any]]:
    codes = tallies["code"].drop_nulls().unique().sort().to_list()
    sizes, tables = _arrays(tallies, codes)
    n_people, given = len(sizes), tables["n_given"]
    # Base rates guess at random, as often as the other people's same speaker has the code.
    with np.errstate(invalid="ignore"):
        rates = np.nan_to_num((given.sum(0) - given) / (sizes.sum(0) - sizes))
    raters = {
        "suggestions": (tables["n_chosen"], tables["n_with_suggestions"]),
        **({"base_rates": (rates * sizes, rates * given)} if n_people > 1 else {}),
        **({"coders": (given, tables["n_with_coders"])} if has_coders else {}),
    }
    # The first row takes everyone once, and each of the others is a resample.
    draws = rng.multinomial(n_people, np.full(n_people, 1 / n_people), RESAMPLES)
    draws = np.vstack([np.ones(n_people), draws])
    n, n_given = draws @ sizes.sum(1), draws @ given.sum(1)
    n_having = np.count_nonzero(given.sum(1), axis=0)
    for rater, counts in raters.items():
        n_chosen, n_both = (draws @ count.sum(1) for count in counts)
        columns = {
            "code": [None, *codes],
            "n_codes": [np.count_nonzero(n_given[0]), *[1] * len(codes)],
            "n_given": [n_given[0].sum(), *n_given[0]],
            "n_chosen": [n_chosen[0].sum(), *n_chosen[0]],
        }
        scores = _scores(n, n_given + n_chosen, n_both)
        # With no match at all, or no clash, every resample is alike and shows nothing of the doubt.
        is_mixed = (scores["f1"][0] > 0) & (scores["f1"][0] < 1)
        n_resampled = np.r_[n_people * is_mixed.any(), n_having * is_mixed]
        for name, values in scores.items():
            # The mean is over the codes that coders gave, so that all raters have the same.
            mean = np.ma.masked_invalid(np.where(n_given > 0, values, np.nan)).mean(axis=1)
            columns |= _intervals(name, np.column_stack([mean.filled(np.nan), values]), n_resampled)
        sample = {"rater": rater, "n_participants": n_people, "n_utterances": int(n[0, 0])}
        yield from (
            sample | dict(zip(columns, row, strict=True))
            for row in zip(*columns.values(), strict=True)
        )


def _arrays(tallies: pl.DataFrame, codes: list[str]) -> tuple[Floats, dict[str, Floats]]:
    """The utterances by person and speaker, and each tally by person, speaker and code."""
    people = tallies["participant_id"].unique().sort()
    places = tallies.sort(pl.all()).with_columns(
        pl.col(name).cast(pl.Enum(values)).to_physical()
        for name, values in (("participant_id", people), ("speaker", SPEAKERS), ("code", codes))
    )

    def summed(rows: pl.DataFrame, column: str, width: int) -> Floats:
        table = np.zeros((len(people), len(SPEAKERS), width))
        at = rows.select("participant_id", "speaker", "code").to_numpy()
        np.add.at(table, tuple(at.T), rows[column].to_numpy())
        return table

    groups = places.unique(["participant_id", "speaker", "is_double"]).with_columns(code=0)
    names = "n_given", "n_chosen", "n_with_suggestions", "n_with_coders"
    tables = {name: summed(places.drop_nulls("code"), name, len(codes)) for name in names}
    return summed(groups, "n_utterances", 1), tables


def _scores(n: Floats, n_either: Floats, n_both: Floats) -> dict[str, Floats]:
    """Of two raters on n utterances, who gave a code `n_either` times between them."""
    with np.errstate(all="ignore"):
        clashes = (n_either - 2 * n_both) / (n_either * (2 * n - n_either))
        return {"alpha": 1 - (2 * n - 1) * clashes, "f1": 2 * n_both / n_either}


def _intervals(name: str, values: Floats, n_people: Floats) -> dict[str, Any]:
    """By t, from the resamples' standard deviation."""
    n = np.where(n_people >= FEWEST_PEOPLE, n_people, np.nan)
    spread = np.ma.masked_invalid(values[1:]).std(axis=0).filled(np.nan)
    margin = spread * np.sqrt(n / (n - 1)) * stdtrit(n - 1, 0.975)
    low, high = ((values[0] + side * margin).clip(MEASURES[name], 1) for side in (-1, 1))
    return {name: values[0], f"{name}_low": low, f"{name}_high": high}
