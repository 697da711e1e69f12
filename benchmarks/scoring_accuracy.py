"""Estimates against all-pairs values, on real essays and on held-out prose.

Usage: python benchmarks/scoring_accuracy.py [CACHE_DIR]
"""

import json
import sys
import tempfile
from pathlib import Path

import numpy as np
import polars as pl
from harness import CHECKOUT
from held_out import held_out_texts
from studies import build, make_study, query, read_rows

SHARED = CHECKOUT.parent / "shared"
KEY = ["participant_id", "subtask_id"]


def scores(study: Path, **settings: object) -> pl.DataFrame:
    build(study, "--select", "+int_semantic_scores", "--vars", json.dumps(settings))
    return pl.DataFrame(query(study, "select * exclude (strongest) from int_semantic_scores"))


def compare(name: str, estimates: pl.DataFrame, truth: pl.DataFrame) -> None:
    both = estimates.join(truth, on=KEY, suffix="_true")
    raw, true = both["semantic_raw"].to_numpy(), both["semantic_raw_true"].to_numpy()
    adjusted = both.select(pl.corr("semantic_adjusted", "semantic_adjusted_true")).item()
    estimated = both.filter(~pl.col("is_exact"))
    covered = (
        estimated["semantic_raw"] - estimated["semantic_raw_true"]
    ).abs() <= 1.96 * estimated["semantic_se"]
    print(
        f"{name}: {len(both)} rows ({len(estimated)} estimated), "
        f"{both['n_scored'].sum() / both['n_pairs'].sum():.1%} of pairs, "
        f"r {np.corrcoef(raw, true)[0, 1]:.3f}, "
        f"RMSE {np.sqrt(np.mean((raw - true) ** 2)) / true.std():.3f} of the spread, "
        f"adjusted r {adjusted:.3f}, "
        f"coverage {covered.mean():.0%}",
        flush=True,
    )


def essays(folder: Path, cache: str) -> None:
    source = SHARED / "studies" / "essays"
    truth = pl.read_json(source / "expected_semantic.json")
    seeds = {path.stem: read_rows(path) for path in source.glob("*.csv")}
    for row in seeds["participants"]:
        row["excluded"] = "" if row["participant_id"] in truth["participant_id"] else "no reference"
    study = make_study(folder, {"cache_dir": cache}, base=None, **seeds)
    for effort in (0.25, 1):
        compare(
            f"essays, effort {effort}",
            scores(study, scoring="estimate", scoring_effort=effort),
            truth,
        )


def held_out(folder: Path, cache: str) -> None:
    subtasks, report = held_out_texts(SHARED / "paper.txt")
    quotes = [(f"s{number}", text) for number, passages in enumerate(subtasks) for text in passages]
    places = [
        {"participant_id": "P", "turn": turn, "speaker": "assistant"} for turn in range(len(quotes))
    ]
    study = make_study(
        folder,
        {"cache_dir": cache},
        base=None,
        participants=[{"participant_id": "P"}],
        subtasks=[{"subtask_id": code, "parent_id": "", "name": code} for code in dict(quotes)],
        utterances=[
            place | {"text": text} for place, (_, text) in zip(places, quotes, strict=True)
        ],
        codes=[place | {"code": code} for place, (code, _) in zip(places, quotes, strict=True)],
        reports=[{"participant_id": "P", "text": report}],
    )
    truth = scores(study, scoring="exact")
    for effort, seed in ((0.5, 1), (1, 1), (1, 2), (1, 3), (2, 1)):
        estimates = scores(study, scoring="estimate", scoring_effort=effort, random_seed=seed)
        compare(f"held out, effort {effort}, seed {seed}", estimates, truth)


if __name__ == "__main__":
    if not SHARED.is_dir():
        sys.exit("Skipped: the public data in ../shared is absent.")
    with tempfile.TemporaryDirectory() as scratch:
        cache_dir = str(Path(sys.argv[1] if sys.argv[1:] else scratch).resolve())
        essays(Path(scratch) / "essays", cache_dir)
        held_out(Path(scratch) / "held_out", cache_dir)
