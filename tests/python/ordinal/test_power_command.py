from contextlib import closing

import duckdb
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st
from ordinal.support import study_rows

from atwork.cli.power import command
from atwork.errors import AtworkError
from atwork.ordinal import Power
from atwork.regressions.sizing import search


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    with closing(duckdb.connect(folder / "study.duckdb")) as connection:
        connection.from_arrow(study_rows().to_arrow()).create("int_regression_rows")
        connection.execute("""
            create table stg_settings as select 7 as quadrature_points, 1 as random_seed;
            create table stg_regressions (model text, formula text, filter text);
            insert into stg_regressions values
                ('table3', 'output_quality ~ composite_usage + (1 | participant_id)', null),
                ('empty', 'output_quality ~ composite_usage + (1 | participant_id)', 'false'),
                ('plain', 'output_quality ~ composite_usage', null)
        """)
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
        (["--model", "table9"], "The models are: empty, plain, table3"),
        (["--model", "empty"], "no rows"),
        (["--model", "plain"], "grouped by participant_id"),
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
