"""The settings: their defaults, their meaning and what counts as a valid value."""

import difflib
import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated, Any, Literal

import polars as pl
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, field_validator

from atwork.errors import AtworkError
from atwork.study.project import FOLDERS, ProjectFile, located
from atwork.study.seeds import GRADES, LAYOUTS

Names = Annotated[
    list[str], BeforeValidator(lambda given: given if isinstance(given, list) else [given])
]
GRADE_NAME = re.compile(r"[a-z][a-z0-9_]{0,49}")
# These mean something else in a sheet of grades.
NOT_GRADES = {*LAYOUTS["grades"].columns, "source_row", "grade", "measure", "timestamp", "ignore"}


class Settings(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True, allow_inf_nan=False)

    grade_scales: dict[str, tuple[int, int]] = Field(
        GRADES, description="The lowest and highest value of each grade. Add your own by name."
    )
    formula_tables: Names = Field(
        [], description="Your own dbt models whose columns formulas may use."
    )
    reference_cohorts: Names = Field(
        [], description="Cohorts that fix usage's scale and precision, and drift; [] is all."
    )
    coder_rule: str = Field("any", description="Whose codes count: any, majority, or a name.")
    blind_share: float = Field(
        0.2, ge=0, le=1, description="The share of transcripts that `atwork code` shows blind."
    )
    use_suggestions: bool = Field(
        False, description="true lets chosen suggestions stand in for what nobody has coded."
    )
    distance_edges: Literal["all", "hierarchy"] = Field(
        "all", description="all, or hierarchy to leave dependencies out of distances."
    )
    attention_threshold: float = Field(
        0.25, gt=0, description="The attention at which a subtask enters the frontier."
    )
    frontier_mentions: Literal["all", "new"] = Field(
        "all", description="all, or new to skip subtasks that are in the frontier already."
    )
    passage_unit: Literal["quote", "utterance"] = Field(
        "quote", description="quote, or utterance to use whole responses."
    )
    semantic_measure: Literal["raw", "adjusted"] = Field(
        "raw", description="raw, or adjusted for passage length, as input to the composite."
    )
    sigmoid_steepness: float | None = Field(
        None, gt=0, description="Steepness in Eq. 10; null is 2 ln 3 / IQR."
    )
    similarity_model: str = Field(
        FOLDERS["similarity_model"], description="The cross-encoder: a hub name or a folder."
    )
    embedding_model: str = Field(
        FOLDERS["embedding_model"],
        description="The embedder for estimates, tracing and suggestions: a hub name or a folder.",
    )
    scoring: Literal["auto", "exact", "estimate"] = Field(
        "auto", description="exact, estimate, or auto to be exact where that is quick."
    )
    scoring_effort: float = Field(
        1.0, gt=0, description="How precise estimates are: 4 halves their error."
    )
    device: Literal["auto", "cpu", "cuda", "mps"] = Field(
        "auto",
        description="Where the models run: cpu, cuda, mps, or auto for cuda or else cpu.",
    )
    scheduler_address: str | None = Field(
        None, description="A Dask scheduler to score on, such as tcp://host:8786."
    )
    cache_dir: str = Field(
        FOLDERS["cache_dir"], description="Where scores and other slow results are kept."
    )
    random_seed: int = Field(1, ge=0, lt=2**32, description="Seeds estimates and the bootstrap.")
    quadrature_points: int = Field(
        7, ge=3, le=51, description="Quadrature points per random effect."
    )
    bootstrap_replicates: int = Field(
        0, ge=0, le=100_000, description="Parametric bootstrap replicates per regression."
    )

    @field_validator("grade_scales")
    @classmethod
    def _complete(cls, given: dict[str, tuple[int, int]]) -> dict[str, tuple[int, int]]:
        for name in sorted(given.keys() - GRADES.keys()):
            if not GRADE_NAME.fullmatch(name):
                raise ValueError("Name a grade in lower-case letters, digits and _, as in style_2")
            if name in NOT_GRADES:
                raise ValueError(f"'{name}' has another meaning in grade sheets: rename the grade")
            if near := difflib.get_close_matches(name, GRADES, 1, cutoff=0.85):
                raise ValueError(f"Write '{near[0]}', or give your own grade a name unlike it")
        if any(lowest >= highest for lowest, highest in given.values()):
            raise ValueError("each scale should be [lowest, highest]")
        return GRADES | given


SCHEMA = pl.Schema(
    {
        name: {bool: pl.Boolean, int: pl.Int64, float: pl.Float64}.get(
            type(field.default), pl.String
        )
        for name, field in Settings.model_fields.items()
    }
    | {
        "grade_scales": pl.List(
            pl.Struct({"grade": pl.String, "lowest": pl.Int64, "highest": pl.Int64})
        ),
        "formula_tables": pl.List(pl.String),
        "reference_cohorts": pl.List(pl.String),
        "sigmoid_steepness": pl.Float64,
        "problems": pl.List(pl.Struct({"problem": pl.String, "remedy": pl.String})),
    }
)


def settings_table(folder: Path, given_json: str) -> pl.DataFrame:
    """One row of settings. A bad value is listed in `problems`, and its default stands in."""
    given = json.loads(given_json)
    problems = list(_misspelt_names({*given, *ProjectFile(folder).vars}))
    given = {name: value for name, value in given.items() if value is not None}
    try:
        settings = Settings(**given)
    except ValidationError as invalid:
        reasons = {str(error["loc"][0]): error["msg"] for error in invalid.errors()}
        problems += [
            {
                "problem": f"The setting {name} cannot be {json.dumps(given[name])}.",
                "remedy": f"{reason.removeprefix('Value error, ')}.",
            }
            for name, reason in reasons.items()
        ]
        settings = Settings(**{name: given[name] for name in given if name not in reasons})
    row = settings.model_dump() | {
        "grade_scales": [
            {"grade": grade, "lowest": lowest, "highest": highest}
            for grade, (lowest, highest) in settings.grade_scales.items()
        ],
        "problems": problems,
    }
    return pl.DataFrame([row], schema=SCHEMA)


def study_settings(folder: Path, *names: str) -> dict[str, Any]:
    """For a command that needs no build: the named settings, and defaults for the rest."""
    given = {name: ProjectFile(folder).vars.get(name) for name in names}
    settings = settings_table(folder, json.dumps(given, default=str)).row(0, named=True)
    for fault in settings["problems"][:1]:
        raise AtworkError(f"{fault['problem']} {fault['remedy']}")
    return located(settings, folder)


def grade_names(scales_json: str) -> list[str]:
    """The grades of a value of grade_scales. As in the table, a bad one gives the default."""
    try:
        given = {"grade_scales": json.loads(scales_json)}
        return list(Settings.model_validate(given).grade_scales)
    except ValidationError:
        return list(GRADES)


def _misspelt_names(names: Iterable[str]) -> Iterator[dict[str, str]]:
    """Analysts may have vars of their own, so only a near miss is a problem."""
    for name in sorted(set(map(str, names)) - set(Settings.model_fields)):
        if near := difflib.get_close_matches(name.lower(), Settings.model_fields, 1, cutoff=0.85):
            yield {
                "problem": f"There is no setting '{name}'.",
                "remedy": f"Write '{near[0]}', or give your own var a name unlike it.",
            }
