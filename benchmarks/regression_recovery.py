"""Fit synthetic studies drawn from the paper's Table 3, and report bias and interval coverage."""

from collections import Counter

import click
import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits
from tqdm import trange

from atwork import ordinal

FORMULA = "quality ~ in_transcript + (1 + in_transcript | participant)"
COEFFICIENT = 0.5076
CUTPOINTS = [-3.9886, -2.9172, -1.4899, 0.0672, 2.1485]
COVARIANCE = [[2.0441, -0.054], [-0.054, 0.7287]]
TRUTH = [COEFFICIENT, *CUTPOINTS, COVARIANCE[0][0], COVARIANCE[1][1], COVARIANCE[0][1]]


def draw(rng: np.random.Generator, n_participants: int) -> pd.DataFrame:
    """Written apart from the library's simulator, so that a fault cannot cancel itself."""
    participant = rng.integers(n_participants, size=round(2494 / 34 * n_participants))
    used = rng.random(len(participant)) < 920 / 2494
    intercept, slope = rng.multivariate_normal([0, COEFFICIENT], COVARIANCE, n_participants).T
    eta = intercept[participant] + slope[participant] * used
    below = 1 / (1 + np.exp(eta[:, None] - CUTPOINTS))
    quality = (rng.random((len(eta), 1)) > below).sum(axis=1)
    return pd.DataFrame({"participant": participant, "in_transcript": used, "quality": quality})


@click.command(help=__doc__, context_settings={"show_default": True})
@click.option("--studies", default=1000)
@click.option("--participants", default=34)
@click.option("--seed", default=1)
def main(studies: int, participants: int, seed: int) -> None:
    statuses: Counter[str] = Counter()
    tables, false_alarms = [], []
    for study in trange(studies, leave=False, disable=None):
        result = ordinal.fit(FORMULA, draw(np.random.default_rng([seed, study]), participants))
        statuses[result.status] += 1
        if result.converged:
            tables.append(result.terms().assign(truth=TRUTH))
            false_alarms.append(ordinal.proportional_odds(result)["p_value"].iloc[0] < 0.05)

    print("| Parameter | True | Mean estimate | SD | Mean SE | Wald coverage | t coverage |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for term, fits in pd.concat(tables).groupby("term", sort=False):
        truth, estimates = fits["truth"], fits["estimate"]
        # A boundary fit has no interval for a variance, which counts as a miss.
        wald, t = (
            truth.between(fits[f"ci_low{s}"], fits[f"ci_high{s}"]).mean() for s in ("", "_t")
        )
        print(
            f"| `{term}` | {truth.iloc[0]:.3f} | {estimates.mean():.3f} | {estimates.std():.3f} "
            f"| {fits['std_error'].mean():.3f} | {wald:.1%} | {t:.1%} |"
        )
    print(f"\nStatuses: {dict(statuses)}")
    print(f"Simulation error of a coverage: {np.sqrt(0.95 * 0.05 / len(tables)):.1%}")
    print(f"Proportional odds wrongly rejected at 5%: {np.mean(false_alarms):.1%}")


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
