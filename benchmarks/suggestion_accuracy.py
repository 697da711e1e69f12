"""Suggestions against people's codes, on four public sets or a synthetic study.

The first k participants keep their codes, and the last half are the test. A cell is an utterance
and a leaf code, for the speakers that have codes. The first coder is the truth.

Usage: python benchmarks/suggestion_accuracy.py [--synthetic] [--blind] [--cache DIR]
"""

import argparse
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl
from harness import CHECKOUT, measure
from studies import make_study, read_rows, set_vars, write_seed

SETS = CHECKOUT.parent / "shared" / "coding"
PLACE = ["participant_id", "turn", "speaker"]
N_BINS = 10

Rows = list[dict[str, str]]


class Accuracy(NamedTuple):
    f1: float
    f1_per_code: float
    in_top_five: float
    count_ratio: float
    rare_count_ratio: float  # for the rarer half of the codes
    calibration_error: float


def accuracy(study: Path, truth: Rows, people: list[str]) -> Accuracy:
    subtasks = read_rows(study / "seeds" / "subtasks.csv")
    leaves = {row["subtask_id"] for row in subtasks} - {row["parent_id"] for row in subtasks}
    is_cell = (
        pl.col("participant_id").is_in(people)
        & pl.col("code").is_in(leaves)
        & pl.col("speaker").is_in({row["speaker"] for row in truth})
    )
    true = pl.DataFrame(truth).select(*PLACE, "code", is_true=True).filter(is_cell).unique()
    rows = (
        pl.DataFrame(read_rows(study / "seeds" / "suggestions.csv"))
        .filter(is_cell)
        .with_columns(pl.col("probability").cast(float), pl.col("chosen") == "true")
        .with_columns(rank=pl.int_range(pl.len()).over(PLACE))
        .join(true, [*PLACE, "code"], "left")
        .with_columns(pl.col("is_true").fill_null(False))
    )
    chosen = rows.filter("chosen")
    n_true, n_chosen, n_right = (
        Counter(frame["code"]) for frame in (true, chosen, chosen.filter("is_true"))
    )
    rare = sorted(n_true, key=lambda code: (-n_true[code], code))[len(n_true) // 2 :]
    gaps = rows.group_by((pl.col("probability") * N_BINS).floor().clip(0, N_BINS - 1)).agg(
        gap=(pl.col("probability") - pl.col("is_true")).sum().abs()
    )
    return Accuracy(
        2 * n_right.total() / (len(true) + len(chosen)),
        float(np.mean([2 * n_right[code] / (n_true[code] + n_chosen[code]) for code in n_true])),
        rows.filter(pl.col("rank") < 5)["is_true"].sum() / len(true),
        len(chosen) / len(true),
        sum(n_chosen[code] for code in rare) / sum(n_true[code] for code in rare),
        gaps["gap"].sum() / len(rows),
    )


def assess(name: str, study: Path, blind: bool) -> list[float]:
    """Print a line for each size, and give the F1 of those that had codes to learn from."""
    codes = read_rows(study / "seeds" / "codes.csv")
    first_coder = min(row.get("coder", "") for row in codes)
    truth = [row | {"blind": str(blind)} for row in codes if row.get("coder", "") == first_coder]
    people = sorted(row["participant_id"] for row in read_rows(study / "seeds/participants.csv"))
    half, scores = len(people) // 2, []
    for size in (0, 8, half):
        write_seed(study, "codes", [row for row in truth if row["participant_id"] in people[:size]])
        cost = measure("suggest", study)
        found = accuracy(study, truth, people[-half:])
        figures = ", ".join(f"{what} {value:.3f}" for what, value in found._asdict().items())
        print(f"{name}, k = {size}: {figures}; {cost}", flush=True)
        scores += [found.f1] if size else []
    return scores


def public_sets(scratch: Path, cache: str, blind: bool) -> None:
    if not SETS.is_dir():
        sys.exit("Skipped: the public data in ../shared is absent.")
    scores = []
    for source in sorted(path for path in SETS.iterdir() if path.is_dir()):
        seeds = {path.stem: read_rows(path) for path in source.glob("*.csv")}
        study = make_study(scratch / source.name, {"cache_dir": cache}, base=None, **seeds)
        scores += assess(source.name, study, blind)
    print(f"Mean F1 with codes to learn from: {np.mean(scores):.3f}")


def synthetic(scratch: Path, cache: str, blind: bool) -> None:
    measure("simulate", scratch / "paper", "--size", "paper")
    set_vars(scratch / "paper", {"cache_dir": cache})
    assess("synthetic", scratch / "paper", blind)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--synthetic", action="store_true", help="the paper-sized study")
    parser.add_argument("--blind", action="store_true", help="as if the codes were given blind")
    parser.add_argument("--cache", type=Path, help="a folder to keep the embeddings in")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        cache_dir = str((options.cache or Path(folder) / "cache").resolve())
        (synthetic if options.synthetic else public_sets)(Path(folder), cache_dir, options.blind)
