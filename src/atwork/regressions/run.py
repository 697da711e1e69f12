"""Fit every row of the `regressions` seed. A faulty one gets a status, and the rest go on."""

from collections.abc import Callable, Mapping
from dataclasses import astuple, dataclass
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import Any
from uuid import uuid4

import polars as pl
from threadpoolctl import ThreadpoolController
from tqdm import tqdm

from atwork import ordinal
from atwork.cores import spread
from atwork.formulas.grammar import FormulaError
from atwork.formulas.parsing import ModelFormula, parse, require_columns
from atwork.regressions.filters import FilterError, apply_filter
from atwork.regressions.schema import RESULTS, TABLES, Records, records
from atwork.regressions.tables import ADJUSTED, KEYS, FitOptions, Reporter, fingerprint
from atwork.study.cache import Cache, digest

ALGORITHM_VERSION = 6  # tests/python/test_golden.py says when to raise it
ROWS_WORTH_SPREADING = 500

Names = tuple[str, ...]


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
    options = FitOptions(int(quadrature_points), int(bootstrap_replicates), int(random_seed))
    select, models, results = cache(partial(apply_filter, rows)), [], {}
    for name, formula, condition in regressions.select("model", "formula", "filter").rows():
        try:
            models.append(_prepare(name, parse(formula or ""), *select(condition)))
        except (FormulaError, FilterError) as error:
            results[name] = _failure(error)
    pairs = [
        (reduced, full)
        for full in sorted(models, key=lambda model: model.name)
        for reduced in sorted(models, key=lambda model: model.name)
        if reduced.selection == full.selection and reduced.formula.nested_in(full.formula)
    ]
    ask = partial(partial, _ask, uuid4(), options)
    tasks = {
        _key(options, model): ask("tables", model.formula.text, model.rows) for model in models
    } | {
        _key(options, reduced, full): ask(
            "comparison", reduced.formula.text, full.formula.text, full.rows
        )
        for reduced, full in pairs
    }
    answers = _answers(tasks, Cache(cache_dir), len(rows) >= ROWS_WORTH_SPREADING)
    for model in models:
        results[model.name] = _with_dropped_rows(model, answers[_key(options, model)])
    for reduced, full in pairs:
        answer, own_rows = answers[_key(options, reduced, full)], results[reduced.name]["fits"][0]
        if "fault" not in answer and own_rows["n_obs"] is not None:
            set_aside = {"n_rows_set_aside": own_rows["n_obs"] - answer["n_obs"]}
            record = answer | set_aside | {"reduced_model": reduced.name}
            results[full.name].setdefault("comparisons", []).append(record)
    empty: dict[str, Any] = {table: [] for table in TABLES}
    return pl.DataFrame(
        [{"model": name} | empty | results[name] for name in sorted(results)], RESULTS
    )


def fault_in(formula: str, condition: str, columns: Names, texts: Names) -> str | None:
    """What keeps a model from being fitted whatever the rows are, given the text columns."""
    try:
        require_columns(parse(formula).columns, columns)
        _try_filter(condition, columns, texts)
    except (FormulaError, FilterError) as error:
        return str(error)
    return None


@lru_cache
def _try_filter(condition: str, columns: Names, texts: Names) -> None:
    schema = {name: pl.String if name in texts else pl.Float64 for name in columns}
    apply_filter(pl.DataFrame(schema=schema), condition)


def _prepare(
    name: str, formula: ModelFormula, rows: pl.DataFrame, filtered_out: dict[str, int]
) -> Model:
    require_columns(formula.columns, rows.columns)
    adjusted = [ADJUSTED[column] for column in formula.columns if column in ADJUSTED]
    rows = rows.select(list(dict.fromkeys(KEYS + formula.columns + adjusted)))
    selection = fingerprint(rows.select(KEYS))
    return Model(name, formula, rows, filtered_out, selection, (formula.text, fingerprint(rows)))


def _key(options: FitOptions, *models: Model) -> bytes:
    """Of a model's tables, or of a comparison, which draws nothing at random."""
    used = astuple(options) if len(models) == 1 else options.quadrature_points
    return digest("regression", ALGORITHM_VERSION, [model.key for model in models], used)


def _answers(
    tasks: Mapping[bytes, Callable[[], Any]], store: Cache, is_large: bool
) -> dict[bytes, Any]:
    answers = {key: store.get(key) for key in tasks}
    todo = {key: task for key, task in tasks.items() if answers[key] is None}
    found = spread([*todo.values()]) if is_large else (task() for task in todo.values())
    for key, answer in zip(tqdm(todo, "Regressions", delay=2), found, strict=True):
        answers[key] = store.put(key, answer)
    return answers


@lru_cache(maxsize=1)
def _reporter(run: object, options: FitOptions) -> tuple[Reporter[Any], ThreadpoolController]:
    """One for each process and run, so that its tasks share their fits."""
    return Reporter(ordinal, options), ThreadpoolController()


def _ask(run: object, options: FitOptions, question: str, *arguments: Any) -> Any:
    reporter, threads = _reporter(run, options)
    # These matrices are too small for threads to pay, and one thread sums in a fixed order.
    with threads.limit(limits=1):
        try:
            return getattr(reporter, question)(*arguments)
        except FormulaError as error:
            return {"fault": str(error)}


def _failure(reason: object) -> dict[str, Records]:
    return {"fits": records("fits", [{"status": "not_estimable", "reason": reason}])}


def _with_dropped_rows(model: Model, answer: Any) -> dict[str, Records]:
    if "fault" in answer:
        return _failure(answer["fault"])
    tables, incomplete = answer
    total = remaining = len(model.rows) + sum(model.filtered_out.values())
    steps: Records = []
    for stage, counts in (("filter", model.filtered_out), ("missing", incomplete)):
        for cause, count in counts.items():
            remaining -= count
            step = {"step": len(steps) + 1, "stage": stage, "cause": cause}
            steps.append(step | {"n_dropped": count, "n_remaining": remaining})
    fit = tables["fits"][0] | {"n_dropped": total - remaining}
    return tables | {"fits": [fit], "dropped_rows": steps}
