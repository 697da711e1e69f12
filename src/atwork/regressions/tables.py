"""Everything that is reported about one model, whichever library fits it."""

import hashlib
from dataclasses import dataclass
from typing import Any, Generic

import pandas as pd
import polars as pl

from atwork.formulas.parsing import parse
from atwork.formulas.results import Engine, R
from atwork.regressions.schema import Records, records

KEYS = ["participant_id", "subtask_id"]
ADJUSTED = {"composite_usage": "composite_usage_adjusted"}
MIN_REPLICATES = 20  # fewer say nothing about a tail


@dataclass(frozen=True)
class FitOptions:
    quadrature_points: int
    bootstrap_replicates: int
    random_seed: int


class Reporter(Generic[R]):
    def __init__(self, engine: Engine[R], options: FitOptions) -> None:
        self.engine, self.options = engine, options
        self._fits: dict[tuple[str, str], R] = {}

    def tables(self, formula: str, rows: pl.DataFrame) -> tuple[dict[str, Records], dict[str, int]]:
        """The model's tables, and how many of the rows it could not use, by cause."""
        result, engine = self._fit(formula, rows), self.engine
        tables = {"fits": records("fits", [_fit_record(result, rows)])}
        if result.converged:
            frames = {
                "terms": self._terms(result),
                "predictions": engine.average_predictions(result),
                "marginal_effects": engine.marginal_effects(result),
                "participant_effects": result.group_effects(),
                "proportional_odds": engine.proportional_odds(result),
                "leave_one_out": engine.leave_one_out(result),
                "length_adjusted": self._length_adjusted(result, rows),
            }
            for name, frame in frames.items():
                named = frame.rename(columns={"group": "group_id"})
                tables[name] = records(name, named.to_dict("records"))
        return tables, result.dropped

    def comparison(self, reduced: str, full: str, rows: pl.DataFrame) -> dict[str, Any]:
        found = self.engine.compare(reduced, full, rows, self._fit)
        row = {"reason": found.reason, "n_obs": found.full.nobs}
        for prefix, result in (("reduced_", found.reduced), ("", found.full)):
            row |= {f"{prefix}{measure}": value for measure, value in _criteria(result).items()}
        return records("comparisons", [row | (vars(found.test) if found.test else {})])[0]

    def _fit(self, formula: str, rows: Any) -> R:
        """Many comparisons share a fit."""
        key = formula, fingerprint(rows.select(parse(formula).columns))
        if key not in self._fits:
            self._fits[key] = self.engine.fit(formula, rows, self.options.quadrature_points)
        return self._fits[key]

    def _terms(self, result: R) -> pd.DataFrame:
        table = result.terms().assign(term_order=range(1, len(result.params) + 1))
        if replicates := self.options.bootstrap_replicates:
            draws = self.engine.bootstrap(result, replicates, self.options.random_seed)
            table["bootstrap_replicates"] = draws.count()
            draws = draws.loc[:, draws.count() >= MIN_REPLICATES]
            table["bootstrap_std_error"] = draws.std()
            table["bootstrap_ci_low"] = draws.quantile(0.025)
            table["bootstrap_ci_high"] = draws.quantile(0.975)
        return table.reset_index()

    def _length_adjusted(self, result: R, rows: pl.DataFrame) -> pd.DataFrame:
        swaps = {name: other for name, other in ADJUSTED.items() if name in result.parsed.columns}
        if not swaps:
            return pd.DataFrame()
        refit = self._fit(result.parsed.text, rows[result.rows_used].with_columns(**swaps))
        table = refit.terms().reindex(pd.Index(result.fixed_names, name="term")).reset_index()
        return table.assign(status=refit.status, reason=refit.reason, n_obs=refit.nobs)


def fingerprint(rows: pl.DataFrame) -> str:
    return hashlib.blake2b(
        f"{rows.schema}{rows.write_ndjson()}".encode(), digest_size=16
    ).hexdigest()


def _criteria(result: R) -> dict[str, Any]:
    return {"log_likelihood": result.llf, "aic": result.aic, "bic": result.bic}


def _fit_record(result: R, rows: pl.DataFrame) -> dict[str, Any]:
    row = result.statistics() | {
        "status": result.status,
        "reason": result.reason,
        "group_column": result.parsed.group,
        "n_obs": result.nobs,
        "n_groups": result.n_groups,
    }
    if not result.converged:
        return row
    used = rows[result.rows_used].select(*KEYS, outcome=pl.lit(result.parsed.outcome.expr))
    sample = {"sample_id": fingerprint(used)[:10], "n_parameters": len(result.params)}
    return row | _criteria(result) | sample
