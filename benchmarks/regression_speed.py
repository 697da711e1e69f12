"""Time atwork's regressions beside R's on synthetic data, in CPU-seconds on one thread.

Both times include standard errors and tests, and leave out start-up and reading the file. R needs
the packages ordinal and lmerTest (Debian: r-cran-ordinal, r-cran-lmertest); without them only our
times are shown.
"""

import os
import shutil
import subprocess
import tempfile
import time
import tracemalloc
from pathlib import Path
from statistics import median
from types import ModuleType

import click
import numpy as np
import polars as pl
from threadpoolctl import threadpool_limits

from atwork import linear, ordinal

TESTS = Path(__file__).resolve().parents[1] / "tests"
BINARY = "quality ~ in_transcript + (1 + in_transcript | participant)"
CONTINUOUS = "quality ~ usage + coherence + (1 + usage | participant)"
INTERACTION = "quality ~ usage * coherence + diversity + (1 + usage | participant)"
CROSSED = CONTINUOUS + " + (1 + usage | subtask)"
NESTED = "quality ~ usage + (1 | participant/phase) + (1 | subtask)"
IN_R = """
arguments <- commandArgs(trailingOnly = TRUE)
data <- read.csv(arguments[1])
data$participant <- factor(data$participant)
formula <- as.formula(arguments[2])
if (arguments[3] == "atwork.ordinal") {
    data$quality <- ordered(data$quality)
    fit <- function() ordinal::clmm(formula, data = data)
} else {
    fit <- function() lmerTest::lmer(formula, data = data)
    invisible(summary(fit()))  # its first call loads much
}
library(ordinal)
used <- system.time({model <- fit(); errors <- summary(model)})
cat(used[["user.self"]] + used[["sys.self"]], sprintf("%.6f", logLik(model)))
"""


def synthetic(n_rows: int, n_participants: int, subtask_sd: float = 0) -> pl.DataFrame:
    """No two rows are alike, so merging equal rows gains nothing."""
    rng = np.random.default_rng(1)
    who, what = rng.integers([n_participants, 73], size=(n_rows, 2)).T
    usage, coherence, diversity = rng.gamma(4, 0.6, (3, n_rows))
    eta = 0.28 * usage - 0.18 * coherence - 0.16 * diversity + 0.06 * usage * coherence
    for group, scale in ((who, 1), (what, subtask_sd)):
        effects = rng.multivariate_normal([0, 0], [[1.57, -0.54], [-0.54, 0.46]], group.max() + 1)
        eta += scale * (effects[group, 0] + effects[group, 1] * usage)
    quality = np.searchsorted([-4.2, -3.1, -1.7, -0.1, 2.0], rng.logistic(eta))
    columns = {"usage": usage, "coherence": coherence, "diversity": diversity, "quality": quality}
    return pl.DataFrame({"participant": who, "subtask": what, "phase": what % 3, **columns})


def shapes() -> list[tuple[str, ModuleType, str, pl.DataFrame]]:
    def stored(name: str) -> pl.DataFrame:
        return pl.read_csv(next(TESTS.rglob(f"{name}.csv")))

    slope = "x + (1 + x | participant) + (1 | subtask)"
    graders = "quality ~ x * condition + (1 | participant) + (1 | subtask) + (1 | grader)"
    within = "score ~ condition + task + (1 | participant)"
    return [
        ("Ordinal, the paper's Table 3", ordinal, BINARY, stored("sim_table3")),
        ("Ordinal, a continuous slope", ordinal, CONTINUOUS, synthetic(2494, 34)),
        ("Ordinal, an interaction", ordinal, INTERACTION, synthetic(920, 34)),
        ("Ordinal, crossed", ordinal, f"quality ~ {slope}", stored("ordinal_slope_crossed")),
        ("Ordinal, crossed with graders", ordinal, graders, stored("ordinal_three_way")),
        ("Ordinal, crossed slopes", ordinal, CROSSED, synthetic(2494, 34, 0.5)),
        ("Linear, within people", linear, within, stored("continuous_within")),
        ("Linear, crossed", linear, f"score ~ condition + {slope}", stored("continuous_crossed")),
        ("Linear, crossed slopes", linear, CROSSED, synthetic(24940, 340, 0.5)),
        ("Ordinal, Table 3 with 340 people", ordinal, BINARY, stored("sim_table3_x10")),
    ]


def ours(library: ModuleType, formula: str, frame: pl.DataFrame, runs: int) -> tuple[float, float]:
    times = []
    for _ in range(runs):
        start = time.process_time()
        result = library.fit(formula, frame)
        result.terms()
        times.append(time.process_time() - start)
    if not result.converged:
        raise SystemExit(result.summary())
    return median(times), result.llf


def theirs(library: ModuleType, formula: str, frame: pl.DataFrame) -> tuple[float, ...] | None:
    """None if R gives up, in which case it says why on the standard error stream."""
    with tempfile.TemporaryDirectory() as folder:
        data, script = Path(folder, "data.csv"), Path(folder, "fit.R")
        frame.write_csv(data)
        script.write_text(IN_R)
        done = subprocess.run(
            ["Rscript", script, data, formula, library.__name__],
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"},
            stdout=subprocess.PIPE,
            text=True,
        )
    return None if done.returncode else tuple(map(float, done.stdout.split()))


def growth(library: ModuleType, formula: str, n_participants: int) -> str:
    frame = synthetic(73 * n_participants, n_participants, 0.5)
    seconds = ours(library, formula, frame, 1)[0]
    tracemalloc.start()
    library.fit(formula, frame)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return f"{seconds:.2f}, {peak / 1e6:.0f}"


@click.command(help=__doc__)
@click.option("--quick", is_flag=True, help="Leave out the largest shapes.")
def main(quick: bool) -> None:
    print("| Model | Rows | atwork, s | R, s | Ratio | Log likelihood, atwork | R |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for name, library, formula, frame in shapes()[: -2 if quick else None]:
        seconds, llf = ours(library, formula, frame, 5)
        cells = f"not run | | {llf:.2f} |"
        if shutil.which("Rscript") and (peer := theirs(library, formula, frame)):
            cells = f"{peer[0]:.3g} | {peer[0] / seconds:.3g} | {llf:.2f} | {peer[1]:.2f}"
        print(f"| {name} | {len(frame):,} | {seconds:.3f} | {cells} |", flush=True)
    models = [(ordinal, CONTINUOUS), (ordinal, CROSSED), (ordinal, NESTED), (linear, CROSSED)]
    print("\n| People | Rows | Ordinal | Crossed | Nested and crossed | Linear, crossed |")
    print("|--:|--:|--:|--:|--:|--:|")
    for people in (50, 500, 5000)[: -1 if quick else None]:
        cells = " | ".join(growth(*model, people) for model in models)
        print(f"| {people:,} | {73 * people:,} | {cells} |", flush=True)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
