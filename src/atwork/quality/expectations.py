"""A Great Expectations suite per cohort: completeness, ranges, and drift."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from atwork.quality import data_docs

# Counts are compared on a log scale, grades as they are.
COUNTS = ("n_turns", "prompt_words", "response_words", "report_words", "codes_per_turn")
GRADES = {"mean_completeness": "completeness", "mean_quality": "output_quality"}
COMPLETE = {
    "n_turns": "a transcript",
    "n_subtask_codes": "subtask codes",
    "report_words": "a report",
    "n_graded": "grades",
}
OPTIONAL = {"n_subtask_codes": ["codes_per_turn"], "n_graded": list(GRADES)}
USUAL_RANGES = {"n_turns": (1, 1000), "report_words": (20, 50_000), "codes_per_turn": (0.2, 50)}
MIN_REFERENCE_PARTICIPANTS = 5
FALSE_ALARM_RATE = 0.003  # per measure and cohort
MIN_SPREAD = 0.2  # keeps a very uniform reference from flagging any difference at all
SCHEMA = pl.Schema(
    dict.fromkeys(("cohort", "kind", "measure", "description", "observed"), pl.String)
    | {"is_met": pl.Boolean}
)


def check_cohorts(profiles: pl.DataFrame, settings: Mapping[str, Any]) -> pl.DataFrame:
    import great_expectations as gx
    from great_expectations.data_context.types import base

    pages = Path(settings["study_dir"]) / data_docs.FOLDER
    site = {
        "class_name": "SiteBuilder",
        "show_how_to_buttons": False,
        "store_backend": {
            "class_name": "TupleFilesystemStoreBackend",
            "base_directory": str(pages),
        },
        "site_index_builder": {"class_name": "DefaultSiteIndexBuilder"},
    }
    config = base.DataContextConfig(
        store_backend_defaults=base.InMemoryStoreBackendDefaults(init_temp_docs_sites=False),
        data_docs_sites={"cohorts": site},
        analytics_enabled=False,
        progress_bars=base.ProgressBarsConfig(globally=False),
    )
    context = gx.get_context(project_config=config, mode="ephemeral")
    asset = context.data_sources.add_pandas("study").add_dataframe_asset("participants")
    batch = asset.add_batch_definition_whole_dataframe("cohort")
    # What a participant lacks is missing, and not a zero that would drag a median down.
    people = profiles.select(
        "cohort", *GRADES, pl.col(*{*COUNTS, *COMPLETE}).cast(float).replace(0, None)
    )
    # A study need not be coded or graded, and then nobody is expected to be.
    for column, dependents in OPTIONAL.items():
        if not people[column].count():
            people = people.drop(column, *dependents)
    rows, suites = [], {}
    for number, cohort in enumerate(sorted(people["cohort"].unique()), 1):
        own, others = people.filter(cohort=cohort), people.filter(pl.col("cohort") != cohort)
        if settings["reference_cohorts"]:
            others = others.filter(pl.col("cohort").is_in(settings["reference_cohorts"]))
        name = f"{number}_{re.sub(r'[^0-9A-Za-z]+', '_', cohort)[:40]}"  # it becomes a file name
        suites[cohort] = name
        suite = gx.ExpectationSuite(name, list(_expectations(own, others, settings)))
        validation = context.validation_definitions.add(
            gx.ValidationDefinition(name=name, data=batch, suite=context.suites.add(suite))
        )
        for result in validation.run(batch_parameters={"dataframe": own.to_pandas()}).results:
            expectation: Any = result.expectation_config
            kind, measure = expectation.meta["kind"], expectation.kwargs["column"]
            rows.append(
                (
                    cohort,
                    kind,
                    measure,
                    expectation.description,
                    _observed(result.result),
                    result.success,
                )
            )
    results = pl.DataFrame(rows, SCHEMA, orient="row").sort("cohort", "kind", "measure")
    data_docs.write(context, pages, suites, results)
    return results


def _observed(result: Mapping[str, Any]) -> str | None:
    if "unexpected_count" in result:
        return f"{result['unexpected_count']} of {result['element_count']} are not."
    return None if result.get("observed_value") is None else f"{result['observed_value']:.4g}."


def _expectations(
    own: pl.DataFrame, reference: pl.DataFrame, settings: Mapping[str, Any]
) -> Iterator[Any]:
    from great_expectations import expectations as expect

    for column in filter(own.__contains__, COMPLETE):
        yield expect.ExpectColumnValuesToNotBeNull(
            column=column,
            meta={"kind": "completeness"},
            description=f"Everyone is on file with {COMPLETE[column]}.",
        )
    scales = {
        scale["grade"]: (scale["lowest"], scale["highest"]) for scale in settings["grade_scales"]
    }
    ranges = USUAL_RANGES | {column: scales[grade] for column, grade in GRADES.items()}
    for column in filter(own.__contains__, ranges):
        low, high = ranges[column]
        yield expect.ExpectColumnValuesToBeBetween(
            column=column,
            min_value=low,
            max_value=high,
            meta={"kind": "range"},
            description=f"Everyone's {column} is from {low} to {high}.",
        )
    for column in filter(own.__contains__, (*COUNTS, *GRADES)):
        n_own, norms = own[column].count(), reference[column].drop_nulls().to_numpy()
        if n_own and len(norms) >= MIN_REFERENCE_PARTICIPANTS:
            low, high = (
                np.exp(drift_limits(np.log(norms), n_own))
                if column in COUNTS
                else drift_limits(norms, n_own)
            )
            yield expect.ExpectColumnMedianToBeBetween(
                column=column,
                min_value=float(low),
                max_value=float(high),
                meta={"kind": "drift"},
                description=f"The median {column} is from {low:.4g} to {high:.4g}, "
                "as in the reference cohorts.",
            )


def drift_limits(reference: np.ndarray, n_cohort: int) -> np.ndarray:
    """Where a cohort's median falls if its people are like the reference's."""
    from scipy import stats

    spread = max(stats.median_abs_deviation(reference, scale="normal"), MIN_SPREAD)
    error = spread * np.sqrt(np.pi / 2 * (1 / n_cohort + 1 / len(reference)))
    limits = stats.t.interval(1 - FALSE_ALARM_RATE, len(reference) - 1, np.median(reference), error)
    return np.array(limits)
