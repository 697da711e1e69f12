"""Fit every row of the `regressions` seed. A faulty one gets a status, and the rest go on."""

from collections.abc import Callable
from dataclasses import astuple, dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any

import polars as pl
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from atwork import ordinal
from atwork.formulas.parsing import ModelFormula, parse
from atwork.ordinal.design import require_columns
from atwork.regressions.filters import FilterError, apply_filter
from atwork.regressions.schema import RESULTS, TABLES, Records, records
from atwork.regressions.tables import (
    ADJUSTED,
    Settings,
    comparison_record,
    fingerprint,
    model_tables,
)
from atwork.study.cache import Cache, digest

ALGORITHM_VERSION = 6  # raise it with any change, here or in atwork.ordinal, that moves a result


@dataclass(frozen=True)
class Model:
    """`selection` identifies the rows that passed the filter, and `key` all that a fit reads."""

    name: str
    formula: ModelFormula
    rows: pl.DataFrame
    filtered_out: dict[str, int]
    selection: str
    key: tuple[str, str]


def run_regressions(
    rows: pl.DataFrame,
    regressions: pl.DataFrame,
    cache_dir: str | Path,
    quadrature_points: int = 7,
    bootstrap_replicates: int = 0,
    random_seed: int = 1,
) -> pl.DataFrame:
    """One row per model, with a list of records for each table in `schema.TABLES`."""
    settings = Settings(int(quadrature_points), int(bootstrap_replicates), int(random_seed))
    runner, select = _Runner(Cache(cache_dir), settings), cache(partial(apply_filter, rows))
    models, results = [], {}
    listed = regressions.sort("model").select("model", "formula", "filter").rows()
    # These matrices are too small for threads to pay, and one thread sums in a fixed order.
    with threadpool_limits(1):
        for name, formula, condition in tqdm(listed, "Regressions", unit="model", delay=2):
            try:
                model = _prepare(name, parse(formula or ""), *select(condition))
                results[name] = runner.tables(model)
                models.append(model)
            except (ordinal.FormulaError, FilterError) as error:
                failure = {"status": "not_estimable", "reason": error}
                results[name] = {"fits": records("fits", [failure])}
        for full in models:
            results[full.name]["comparisons"] = [
                record
                for reduced in models
                if reduced.selection == full.selection and reduced.formula.nested_in(full.formula)
                for record in runner.comparison(reduced, full, results[reduced.name]["fits"][0])
            ]
    empty: dict[str, Any] = {table: [] for table in TABLES}
    return pl.DataFrame(
        [{"model": name} | empty | found for name, found in results.items()], RESULTS
    )


def _prepare(
    name: str, formula: ModelFormula, rows: pl.DataFrame, filtered_out: dict[str, int]
) -> Model:
    require_columns(formula.columns, rows.columns)
    keys = ["participant_id", "subtask_id"]
    adjusted = [ADJUSTED[column] for column in formula.columns if column in ADJUSTED]
    rows = rows.select(list(dict.fromkeys(keys + formula.columns + adjusted)))
    selection = fingerprint(rows.select(keys))
    return Model(name, formula, rows, filtered_out, selection, (formula.text, fingerprint(rows)))


class _Runner:
    def __init__(self, store: Cache, settings: Settings) -> None:
        self.store, self.settings = store, settings
        self.fits: dict[tuple[str, str], ordinal.OrdinalResult] = {}

    def tables(self, model: Model) -> dict[str, Records]:
        def compute() -> tuple[dict[str, Records], dict[str, int]]:
            result = self._fit(model.formula.text, model.rows)
            return model_tables(result, model.rows, self.settings), result.dropped

        tables, incomplete = self._remember(compute, model.key, astuple(self.settings))
        total = remaining = len(model.rows) + sum(model.filtered_out.values())
        steps: Records = []
        for stage, counts in (("filter", model.filtered_out), ("missing", incomplete)):
            for cause, count in counts.items():
                remaining -= count
                step = {"step": len(steps) + 1, "stage": stage, "cause": cause}
                steps.append(step | {"n_dropped": count, "n_remaining": remaining})
        tables["fits"][0]["n_dropped"] = total - remaining
        return tables | {"dropped_rows": steps}

    def comparison(self, reduced: Model, full: Model, own_fit: dict[str, Any]) -> Records:
        def compute() -> Records:
            found = ordinal.compare(reduced.formula.text, full.formula.text, full.rows, self._fit)
            return comparison_record(reduced.name, found, own_fit["n_obs"])

        points = self.settings.quadrature_points
        return self._remember(compute, reduced.name, reduced.key, full.key, points)

    def _fit(self, formula: str, rows: Any) -> ordinal.OrdinalResult:
        """Many comparisons share a fit."""
        key = formula, fingerprint(rows.select(parse(formula).columns))
        if key not in self.fits:
            self.fits[key] = ordinal.fit(formula, rows, self.settings.quadrature_points)
        return self.fits[key]

    def _remember(self, compute: Callable[[], Any], *key: Any) -> Any:
        return self.store.remember(digest("regression", ALGORITHM_VERSION, *key), compute)
