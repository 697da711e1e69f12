"""Time atwork.ordinal beside R's ordinal::clmm on synthetic data, in CPU-seconds on one thread.

Both times include standard errors and leave out start-up and reading the file. clmm needs
Rscript with the `ordinal` package (Debian: r-cran-ordinal); without it only our times are shown.
"""

import os
import shutil
import subprocess
import tempfile
import time
import tracemalloc
from pathlib import Path
from statistics import median

import click
import numpy as np
import polars as pl
from atwork.ordinal.scaling import Parameters
from atwork.ordinal.simulation import draw_outcome
from threadpoolctl import threadpool_limits

from atwork import ordinal

DATA = Path(__file__).resolve().parents[1] / "tests/python/ordinal/data"
BINARY = "quality ~ in_transcript + (1 + in_transcript | participant)"
CONTINUOUS = "quality ~ usage + coherence + (1 + usage | participant)"
INTERACTION = "quality ~ usage * coherence + diversity + (1 + usage | participant)"
TRUTH = Parameters(
    coefficients=np.array([0.28, -0.18, -0.16, 0.06]),
    cutpoints=np.array([-4.2, -3.1, -1.7, -0.1, 2.0]),
    covariance=np.array([[1.57, -0.54], [-0.54, 0.46]]),
)
CLMM = """
arguments <- commandArgs(trailingOnly = TRUE)
data <- read.csv(arguments[1])
data <- transform(data, quality = ordered(quality), participant = factor(participant))
library(ordinal)
used <- system.time({model <- clmm(as.formula(arguments[2]), data = data); errors <- vcov(model)})
cat(used[["user.self"]] + used[["sys.self"]], sprintf("%.6f", logLik(model)))
"""


def continuous(n_rows: int, n_participants: int) -> pl.DataFrame:
    """No two rows are alike, so merging equal rows gains nothing."""
    rng = np.random.default_rng(1)
    group = rng.integers(n_participants, size=n_rows)
    usage, coherence, diversity = rng.gamma(4, 0.6, (3, n_rows))
    x = np.column_stack([usage, coherence, diversity, usage * coherence])
    quality = draw_outcome(TRUTH, x, np.column_stack([np.ones(n_rows), usage]), group, rng)
    columns = {"usage": usage, "coherence": coherence, "diversity": diversity}
    return pl.DataFrame({"participant": group, "quality": quality, **columns})


def ours(formula: str, frame: pl.DataFrame) -> tuple[float, float]:
    times = []
    for _ in range(3):
        start = time.process_time()
        result = ordinal.fit(formula, frame)
        times.append(time.process_time() - start)
    if result.status != "ok":
        raise SystemExit(result.summary())
    return median(times), result.llf


def clmm(formula: str, frame: pl.DataFrame) -> tuple[float, float] | None:
    """None if R gives up, in which case it says why on the standard error stream."""
    with tempfile.TemporaryDirectory() as folder:
        data, script = Path(folder, "data.csv"), Path(folder, "fit.R")
        frame.write_csv(data)
        script.write_text(CLMM)
        done = subprocess.run(
            ["Rscript", script, data, formula],
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"},
            stdout=subprocess.PIPE,
            text=True,
        )
    if done.returncode:
        return None
    seconds, llf = map(float, done.stdout.split())
    return seconds, llf


def has_clmm() -> bool:
    probe = ["Rscript", "-e", "library(ordinal)"]
    return (
        bool(shutil.which("Rscript")) and not subprocess.run(probe, capture_output=True).returncode
    )


def peak_megabytes(frame: pl.DataFrame) -> float:
    tracemalloc.start()
    ordinal.fit(CONTINUOUS, frame)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


@click.command(help=__doc__)
@click.option("--quick", is_flag=True, help="Leave out the two shapes with 340 participants.")
def main(quick: bool) -> None:
    shapes = [
        ("Table 3, 2,494 rows", BINARY, pl.read_csv(DATA / "sim_table3.csv")),
        ("Continuous, 2,494 rows", CONTINUOUS, continuous(2494, 34)),
        ("Interaction, 920 rows", INTERACTION, continuous(920, 34)),
        ("Table 3, 24,940 rows", BINARY, pl.read_csv(DATA / "sim_table3_x10.csv")),
        ("Continuous, 24,940 rows", CONTINUOUS, continuous(24940, 340)),
    ]
    if not (with_peer := has_clmm()):
        print("Skipping clmm: Rscript with the ordinal package is not installed.\n")
    print("| Shape | atwork, s | clmm, s | Ratio | Log likelihood, atwork | clmm (Laplace) |")
    print("|---|--:|--:|--:|--:|--:|")
    for name, formula, frame in shapes[: 3 if quick else None]:
        seconds, llf = ours(formula, frame)
        cells = f"{'failed' if with_peer else 'not run'} | | {llf:.2f} |"
        if with_peer and (peer := clmm(formula, frame)):
            cells = f"{peer[0]:.1f} | {peer[0] / seconds:.0f} | {llf:.2f} | {peer[1]:.2f}"
        print(f"| {name} | {seconds:.3f} | {cells} |", flush=True)
    print("\n| Rows | Peak memory of a fit, MB |\n|--:|--:|")
    for scale in (1, 10) if quick else (1, 10, 40):
        print(f"| {2494 * scale:,} | {peak_megabytes(continuous(2494 * scale, 34 * scale)):.0f} |")


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
