"""Suggestions stand in, in a synthetic study: 22 people coded blind, 3 otherwise, and 9 not."""

import shutil

import pytest
from bs4 import BeautifulSoup
from pytest import approx
from studies import build, make_study, query, read_rows, run, set_vars, succeeded, write_seed

from atwork.coding.run import suggest_study
from atwork.report.writing import write_report
from atwork.simulation.synthetic import Size, write_study
from atwork.study.folders import SUGGESTIONS

PEOPLE = [f"S{number:03}" for number in range(1, 35)]
BLIND, SIGHTED, UNCODED = PEOPLE[:22], PEOPLE[22:25], PEOPLE[25:]
MODELS = """\
model,formula,filter,family
usage,output_quality ~ composite_usage + (1 | participant_id),,continuous
own_table,mean_output_quality ~ n_topics,,continuous
few,code_next ~ years_experience,participant_id > 'S010',continuous
uncoded,mean_output_quality ~ years_experience,,continuous
"""
TOPICS = "select participant_id, count(*) as n_topics from {{ ref('fct_mentions') }} group by all"
ROWS = "select * exclude (model_labelled) from int_regression_rows order by all"


@pytest.fixture(scope="module")
def study(tmp_path_factory, stand_ins):
    settings = stand_ins | {"use_suggestions": True, "formula_tables": ["topics"]}
    folder = make_study(tmp_path_factory.mktemp("labels") / "study", settings)
    write_study(
        folder, Size(34, subtasks=4, quotes=1, quote_words=20, report_words=30, spread=0), 1
    )
    codes = [
        row | {"blind": row["participant_id"] in BLIND}
        for row in read_rows(folder / "seeds/codes.csv")
        if row["participant_id"] not in UNCODED
    ]
    write_seed(folder, "codes", codes)
    write_seed(folder, "regressions", MODELS)
    (folder / "models" / "topics.sql").write_text(TOPICS)
    suggest_study(folder)
    assert "so the results are model-labelled" in build(folder)
    write_report(folder)
    return folder


@pytest.fixture(scope="module")
def page(study):
    return BeautifulSoup((study / "report" / "index.html").read_bytes(), "html.parser")


def chosen(study):
    return [row for row in read_rows(study / SUGGESTIONS) if row["chosen"] == "true"]


def test_suggestions_count_only_where_nobody_coded(study):
    found = query(study, "from int_codes where coders = ['(suggested)']")
    assert {(row["participant_id"], row["turn"], row["speaker"], row["code"]) for row in found} == {
        (row["participant_id"], int(row["turn"]), row["speaker"], row["code"])
        for row in chosen(study)
        if row["participant_id"] in UNCODED
    }
    assert not query(study, "from fct_attempts where mean_in_transcript + code_next is null")
    assert not query(study, "from dq_problems where rule = 'not_coded'")


def test_each_finding_is_corrected_or_withheld_if_it_reads_codes(study):
    found = {row["model"]: row for row in query(study, "from fct_findings")}
    plain = {row["model"]: row for row in query(study, "from fct_model_terms where kind = 'fixed'")}
    assert {name: (row["correction"], row["n_blind"]) for name, row in found.items()} == {
        "usage": ("corrected", 22),
        "own_table": ("corrected", 22),
        "few": ("withheld", 12),
        "uncoded": (None, None),
    }
    assert found["uncoded"]["estimate"] == plain["uncoded"]["estimate"]
    assert found["usage"]["estimate"] != approx(plain["usage"]["estimate"])
    assert [found["few"][name] for name in ("estimate", "ci_low", "p_value")] == [None] * 3


def test_the_summary_has_no_uncorrected_claim(page):
    summary = page.select_one("#findings")
    claims = [claim.text for claim in summary.select(".finding") if "traced" not in claim.text]
    assert ["corrected from the 22" in claim for claim in claims] == [True, True, False]
    assert "years_experience in few. A correction needs 20 people" in summary.text


def test_every_result_says_model_labelled(study, page):
    marked = query(study, "from duckdb_columns() where column_name = 'model_labelled'")
    names = {row["table_name"] for row in marked}
    assert {"fct_attempts", "fct_turns", "fct_inductive_cohorts", "fct_model_terms"} <= names
    assert not names & {"fct_report_origins", "fct_code_reliability"}
    assert "model-labelled" in page.title.text
    for path in (study / "report").glob("*/*"):
        assert "model-labelled" in path.read_text("utf-8").replace("_", "-"), path


def test_agreement_is_with_the_blind_codes_alone(study, page):
    n = sum(row["code"] == "NEXT" and row["participant_id"] in BLIND for row in chosen(study))
    (row,) = query(
        study,
        "from fct_suggestion_agreement "
        "where (sample, code, rater) = ('blind', 'NEXT', 'suggestions')",
    )
    assert (row["n_participants"], row["n_chosen"]) == (22, n)
    assert "Another coder" in page.select_one("#table-suggestion_agreement").text
    assert "for base rates alone" in page.select_one("#methods").text


def test_the_twins_are_what_the_suggestions_give_as_codes_and_go_with_the_setting(study, tmp_path):
    twin = query(study, "from relabelled.int_regression_rows order by all")
    assert twin != query(study, ROWS)
    folder = shutil.copytree(study, tmp_path / "study")
    write_seed(folder, "codes", [row | {"blind": True} for row in chosen(study)])
    with (folder / SUGGESTIONS).open("a") as file:
        file.write("S001,1,user,gone,0.5,true,,,model\n")
    stale = run("atwork", "build", folder, "--select", "+dq_problems")
    assert stale.returncode and "no longer fits its utterance or code. Run" in stale.stdout

    set_vars(folder, {"use_suggestions": False})
    assert "so none is compared" in succeeded(run("atwork", "build", folder))
    assert query(folder, "from int_regression_rows order by all") == twin
    assert query(folder, "from fct_suggestion_agreement") == []
    assert not query(folder, "from fct_findings where correction is not null")
    assert not query(
        folder,
        "from duckdb_columns() where 'relabelled' = schema_name or 'model_labelled' = column_name",
    )
