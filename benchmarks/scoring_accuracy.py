"""Default estimates against all-pairs values, and what they cost.

Usage: python benchmarks/scoring_accuracy.py DIR [NAME ...]

DIR keeps the studies and their scores. `essays` comes with all-pairs values. For `long`, a sample
about seven times as large stands in for them. The others are scored in full here, which takes
minutes for `held_out` and `example`, and a GPU for `long_essays` and `long_code`.
"""

import json
import sys
from pathlib import Path

import numpy as np
import polars as pl
from harness import CHECKOUT, measure
from held_out import held_out_seeds
from studies import make_study, query, read_rows

STUDIES = CHECKOUT.parent / "shared" / "studies"
OWN_CACHE = {"cache_dir": "cache"}
KEY = ["participant_id", "subtask_id"]
LONG = {"long_essays": {"essays_a", "essays_b", "essays_c"}, "long_code": {"code_a"}}
LARGER_SAMPLE = {"scoring": "estimate", "random_seed": 9, "scoring_effort": 4.5}


def scores(study: Path, **settings: object) -> pl.DataFrame:
    cost = measure(
        "build", study, "--select", "+int_semantic_scores", "--vars", json.dumps(settings)
    )
    print(f"{study.name}, {settings}: {cost}", flush=True)
    return pl.DataFrame(query(study, "select * exclude (strongest) from int_semantic_scores"))


def over_spread(errors: pl.Series, values: pl.Series) -> float:
    return (errors**2).mean() ** 0.5 / values.std()


def compare(estimates: pl.DataFrame, truth: pl.DataFrame) -> None:
    both = estimates.join(truth, on=KEY, suffix="_true")
    raw, true, error = both.select("semantic_raw", "semantic_raw_true", "semantic_se")
    adjusted = both.select(pl.corr("semantic_adjusted", "semantic_adjusted_true")).item()
    covered = ((raw - true).abs() <= 1.96 * error).filter(~both["is_exact"])
    print(
        f"{len(both)} rows, {both['n_scored'].sum():,} of {both['n_pairs'].sum():,} pairs; "
        f"over the spread, stated error {over_spread(error, true):.3f} "
        f"and true error {over_spread(raw - true, true):.3f}; "
        f"r {np.corrcoef(raw, true)[0, 1]:.3f}, adjusted r {adjusted:.3f}, "
        f"coverage {covered.mean():.0%}",
        flush=True,
    )


def compare_with_larger_sample(study: Path) -> None:
    estimates, larger = scores(study, scoring="estimate"), scores(study, **LARGER_SAMPLE)
    compare(estimates, larger)
    both = pl.read_csv(STUDIES / "long_estimates.csv").join(larger, on=KEY, suffix="_true")
    true = both["semantic_raw_true"]
    print(
        f"The larger sample has {larger['n_scored'].sum():,} pairs, and a stated error of "
        f"{over_spread(both['semantic_se_true'], true):.3f}. Release 0.1.0's estimates differ "
        f"from it by {over_spread(both['semantic_raw'] - true, true):.3f}."
    )


def public_study(folder: Path, source: str, people: set[str]) -> Path:
    seeds = {path.stem: read_rows(path) for path in (STUDIES / source).glob("*.csv")}
    for row in seeds["participants"]:
        row["excluded"] = "" if row["participant_id"] in people else "not in this benchmark"
    return make_study(folder, OWN_CACHE, base=None, **seeds)


def main(folder: Path, name: str) -> None:
    truth, seeds = None, [1]
    if name == "example":
        study, seeds = make_study(folder, OWN_CACHE, base="example"), [1, 2, 3, 4, 5]
    elif name == "held_out":
        study, seeds = make_study(folder, OWN_CACHE, base=None, **held_out_seeds()), [1, 2, 3, 4, 5]
    elif not STUDIES.is_dir():
        print(f"Skipped {name}: the public data in ../shared is absent.")
        return
    elif name == "essays":
        truth = pl.read_json(STUDIES / name / "expected_semantic.json")
        study = public_study(folder, name, set(truth["participant_id"]))
    elif name == "long":
        compare_with_larger_sample(public_study(folder, name, set().union(*LONG.values())))
        return
    else:
        study = public_study(folder, "long", LONG[name])
    estimates = [scores(study, scoring="estimate", random_seed=seed) for seed in seeds]
    compare(pl.concat(estimates), scores(study, scoring="exact") if truth is None else truth)


if __name__ == "__main__":
    for chosen in sys.argv[2:] or ["held_out", "essays", "long"]:
        main(Path(sys.argv[1]).resolve() / chosen, chosen)
