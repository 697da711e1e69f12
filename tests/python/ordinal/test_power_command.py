from contextlib import closing

import duckdb
import polars as pl
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st
from ordinal.support import levels, seed, study_rows
from pytest import approx
from scipy.stats import nct, t

from atwork.cli.power import command
from atwork.errors import AtworkError
from atwork.ordinal import Power
from atwork.regressions.levels import TABLES
from atwork.regressions.sizing import search


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    with closing(duckdb.connect(folder / "study.duckdb")) as connection:
        task = pl.int_range(pl.len()) % 2
        rows = study_rows().with_columns(
            task=task, condition=(task + pl.int_range(pl.len()) // 30) % 2
        )
        rows = rows.with_columns(
            ai_share=pl.col("composite_usage").mean().over("participant_id", "task")
        )
        for level, table in levels(rows, of_attempts=["condition", "ai_share"]).items():
            connection.from_arrow(table.to_arrow()).create(TABLES[level])
        paper = "output_quality ~ composite_usage + (1 | participant_id)"
        models = seed(
            ("table3", paper),
            ("table5_m1", paper),
            ("empty", paper, "false"),
            ("plain", "output_quality ~ composite_usage"),
            ("shared", f"{paper} + (1 | subtask_id)", None, "continuous"),
            ("linear", paper, None, "continuous"),
        )
        connection.from_arrow(models.to_arrow()).create("stg_regressions")
        connection.execute(
            "create table stg_settings as "
            "select 7 as quadrature_points, 1 as random_seed, [] as grade_scales"
        )
    return folder


def run(folder, *arguments):
    return CliRunner().invoke(command, [str(folder), "--replicates", "20", *arguments])


def test_a_huge_effect_needs_few_and_a_tiny_one_too_many(study):
    assert "5 is the smallest with 80% power" in run(study, "--effect", "3").output
    tiny = run(study, "--effect", "0.001", "--max-participants", "8")
    assert "No size tried, up to 8, has 80% power" in tiny.output


def test_given_sizes_repeat_exactly(study):
    arguments = "--effect", "0.3", "--participants", "12", "--participants", "6"
    output = run(study, *arguments).stdout
    assert [line.split()[0] for line in output.splitlines()[3:5]] == ["6", "12"]
    assert run(study, *arguments).stdout == output != run(study, *arguments, "--seed", "5").stdout


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (
            ["--model", "table9"],
            "The models are: ai_share_by_condition, empty, linear, plain, shared, table3",
        ),
        (["--model", "empty"], "no rows"),
        (["--model", "plain"], "Add (1 | participant_id)"),
        (["--term", "cut1"], "Its terms are: composite_usage"),
    ],
)
def test_faults_are_explained(study, arguments, words):
    error = run(study, *arguments).exception
    assert isinstance(error, AtworkError) and words in str(error)


@given(st.integers(5, 400), st.integers(1, 1000))
def test_search_ends_just_above_the_size_needed(needed, guess):
    tried = search(lambda n: Power(n, 1, int(n >= needed), 0), guess, 0.8, 500)
    assert needed <= min(found.n_groups for found in tried if found.detected) <= 1.15 * needed + 1


def test_the_papers_model_points_to_the_one_that_carries_the_claim(study):
    size = "--participants", "8", "--effect", "3"
    assert "--model within_table5_m1." in run(study, "--model", "table5_m1", *size).output
    for model in ("within_table5_m1", "linear", "ai_share_by_condition"):
        assert "8 is the smallest" in run(study, "--model", model, *size).output


def planned(*arguments):
    done = CliRunner().invoke(command, [*arguments, "--replicates", "400"])
    return float(done.stdout.splitlines()[3].split()[1])


@pytest.mark.parametrize(
    ("design", "df", "std_error"),
    [
        (["between"], 38, (4 / 40) ** 0.5),
        (["between", "--tasks", "3", "--icc", "0.4"], 38, (4 * (0.4 + 0.6 / 3) / 40) ** 0.5),
        (["within", "--icc", "0.2"], 39, (2 * 0.8 / 40) ** 0.5),
    ],
)
def test_a_plan_has_the_t_tests_power(design, df, std_error):
    expected = nct.sf(t.isf(0.025, df), df, 0.5 / std_error)
    found = planned("--design", *design, "--effect", "0.5", "--participants", "40")
    assert found == approx(expected, abs=0.06)


def test_a_binary_plan_has_the_power_of_two_proportions():
    # 30% against 50%, with 93 people in each condition, is the textbook case of 80% power.
    arguments = "--family", "binary", "--baseline", "0.3", "--participants", "186"
    assert planned("--design", "between", "--effect", "0.847", *arguments) == approx(0.8, abs=0.06)


def test_a_plan_and_a_study_do_not_mix(study):
    assert "--design and --effect" in CliRunner().invoke(command, ["--effect", "1"]).output
    assert "--icc does not apply with a folder" in run(study, "--icc", "0.2").output


def test_a_baseline_is_not_ignored():
    arguments = ["--design", "between", "--effect", "1", "--baseline", "0.3"]
    assert "only with --family binary" in CliRunner().invoke(command, arguments).output


def test_groups_that_people_share_are_said_not_to_grow(study):
    output = run(study, "--model", "shared", "--participants", "6").output
    assert "same 30 groups of subtask_id" in output and "groups of participant_id" not in output
