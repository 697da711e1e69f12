"""Everything that is reported about one model."""

import hashlib
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import polars as pl

from atwork import ordinal
from atwork.ordinal import Comparison, OrdinalResult
from atwork.regressions.schema import Records, records

ADJUSTED = {"composite_usage": "composite_usage_adjusted"}
MIN_REPLICATES = 20  # fewer say nothing about a tail


@dataclass(frozen=True)
class Settings:
    quadrature_points: int
    bootstrap_replicates: int
    random_seed: int


def model_tables(
    result: OrdinalResult, rows: pl.DataFrame, settings: Settings
) -> dict[str, Records]:
    """`rows` are the filtered rows that `result` was given."""
    tables = {"fits": records("fits", [_fit(result, rows)])}
    if not result.converged:
        return tables
    frames = {
        "terms": _terms(result, settings),
        "predictions": ordinal.average_predictions(result),
        "marginal_effects": ordinal.marginal_effects(result),
        "participant_effects": _participant_effects(result),
        "proportional_odds": ordinal.proportional_odds(result),
        "leave_one_out": ordinal.leave_one_out(result).rename(columns={"group": "group_id"}),
        "length_adjusted": _length_adjusted(result, rows, settings),
    }
    return tables | {
        name: records(name, frame.to_dict("records")) for name, frame in frames.items()
    }


def comparison_record(name: str, comparison: Comparison, reduced_n_obs: int) -> Records:
    reduced, full = comparison.reduced, comparison.full
    row = {
        "reduced_model": name,
        "reason": comparison.reason,
        "n_obs": full.nobs,
        "n_rows_set_aside": reduced_n_obs - full.nobs,
    }
    for prefix, result in (("reduced_", reduced), ("", full)):
        row |= {f"{prefix}{measure}": value for measure, value in _criteria(result).items()}
    return records("comparisons", [row | (vars(comparison.test) if comparison.test else {})])


def fingerprint(rows: pl.DataFrame) -> str:
    return hashlib.blake2b(
        f"{rows.schema}{rows.write_ndjson()}".encode(), digest_size=16
    ).hexdigest()


def _criteria(result: OrdinalResult) -> dict[str, Any]:
    return {"log_likelihood": result.llf, "aic": result.aic, "bic": result.bic}


def _fit(result: OrdinalResult, rows: pl.DataFrame) -> dict[str, Any]:
    row: dict[str, Any] = {
        "status": result.status,
        "reason": result.reason,
        "group_column": result.design.formula.group,
        "n_obs": result.nobs,
        "n_groups": result.n_groups,
        "n_categories": len(result.categories),
    }
    if not result.converged:
        return row
    used = rows[result.design.data.index.to_numpy()].select("participant_id", "subtask_id")
    outcome = pl.lit(result.design.formula.outcome.expr).alias("outcome")
    row |= _criteria(result) | {
        "sample_id": fingerprint(used.with_columns(outcome))[:10],
        "n_parameters": len(result.params),
        "df_t": result.df_t,
        "correlation": result.correlation,
    }
    if (found := result.estimate).points:
        row |= {
            "quadrature_points": found.points,
            "check_points": found.check_points,
            "check_change": found.check_change,
        }
    for prefix, test in (("lr", result.lr_test), ("wald", result.wald_test)):
        row |= {f"{prefix}_{name}": value for name, value in (vars(test) if test else {}).items()}
    return row


def _terms(result: OrdinalResult, settings: Settings) -> pd.DataFrame:
    table = result.terms().assign(term_order=range(1, len(result.params) + 1))
    if settings.bootstrap_replicates:
        draws = ordinal.bootstrap(result, settings.bootstrap_replicates, settings.random_seed)
        table["bootstrap_replicates"] = draws.count()
        draws = draws.loc[:, draws.count() >= MIN_REPLICATES]
        table["bootstrap_std_error"] = draws.std()
        table["bootstrap_ci_low"] = draws.quantile(0.025)
        table["bootstrap_ci_high"] = draws.quantile(0.975)
    return table.reset_index()


def _participant_effects(result: OrdinalResult) -> pd.DataFrame:
    sample, means, sds = result.sample, result.random_effects, result.random_effects_sd
    effects = [
        pd.DataFrame(
            {
                "group_id": sample.groups,
                "term": term,
                "n_obs": np.bincount(sample.group),
                "deviation": means[term],
                "posterior_sd": sds[term],
                "estimate": means[term] + result.params.get(term, 0.0),
            }
        )
        for term in sample.random_names
    ]
    return pd.concat(effects) if effects else pd.DataFrame()


def _length_adjusted(result: OrdinalResult, rows: pl.DataFrame, settings: Settings) -> pd.DataFrame:
    swaps = {
        name: other for name, other in ADJUSTED.items() if name in result.design.formula.columns
    }
    if not swaps:
        return pd.DataFrame()
    used = rows[result.design.data.index.to_numpy()].with_columns(**swaps)
    refit = ordinal.fit(result.formula, used, settings.quadrature_points)
    table = refit.terms().reindex(pd.Index(result.sample.fixed_names, name="term")).reset_index()
    return table.assign(status=refit.status, reason=refit.reason, n_obs=refit.nobs)
