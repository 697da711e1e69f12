"""The walkthrough's shortest path: chats, reports and a survey, with no codes and no grades."""

import statistics

import pytest
from bs4 import BeautifulSoup
from click.testing import CliRunner
from studies import FIXTURES, build, make_study, query, read_rows, run, succeeded, write_seed

from atwork.cli.importing import command

FILES = FIXTURES / "experiment"


@pytest.fixture(scope="module")
def study(tmp_path_factory, stand_ins):
    """Its survey also has two columns whose names atwork has since given a meaning."""
    folder = make_study(
        tmp_path_factory.mktemp("uncoded") / "study",
        stand_ins,
        base=None,
        regressions="model,formula,filter\nm,satisfaction ~ ai_share,\n",
        **dict.fromkeys(("attempts", "subtasks", "codes", "grades")),
    )
    for kind, name, *options in (
        ("participants", "survey.csv"),
        ("transcripts", "chats.jsonl", "--task", "memo"),
        ("reports", "reports", "--task", "Memo"),
    ):
        arguments = [kind, str(FILES / name), *options, "--study", str(folder)]
        assert CliRunner().invoke(command, arguments, catch_exceptions=False).exit_code == 0
    people = [*read_rows(folder / "seeds" / "participants.csv"), {"participant_id": "absent"}]
    write_seed(folder, "participants", [row | {"task": "a", "n_turns": 99} for row in people])
    build(folder)
    succeeded(run("atwork", "report", folder))
    return folder


def test_nobody_is_expected_to_be_coded_or_graded(study):
    found = query(study, "select rule, participant_id from dq_problems order by rule")
    assert [tuple(row.values()) for row in found] == [
        ("covariate_hides_measure", None),
        ("no_report", "absent"),
        ("no_transcript", "absent"),
        ("task_of_participants", None),
    ]
    unmet = query(study, "select measure from dq_cohort_expectations where not is_met")
    assert [row["measure"] for row in unmet] == ["n_turns", "report_words"]


def test_someone_with_no_data_has_the_studys_one_task(study):
    assert query(study, "select task, count(*) as n from fct_attempts group by task") == [
        {"task": "memo", "n": 13}
    ]


def test_a_surveys_columns_keep_their_values(study):
    assert query(study, "select distinct participant_task, n_turns from int_attempt_rows") == [
        {"participant_task": "a", "n_turns": 99}
    ]
    assert query(study, "select max(n_turns) as n from fct_attempts") == [{"n": 1}]


def test_the_report_leaves_out_what_the_study_lacks(study):
    page = BeautifulSoup((study / "report" / "index.html").read_bytes(), "html.parser")
    sections = [section["id"] for section in page.select("section")]
    assert sections[:2] == ["findings", "design"]
    assert {"measures", "task"}.isdisjoint(sections)
    assert "with no condition: 1 participant" in page.select_one("#design").text
    assert "subtask" not in page.select_one("#participants").text


def test_the_balance_table_has_standardised_differences_and_no_outcome(study):
    rows = {
        row["Characteristic"]: row for row in read_rows(study / "report" / "tables" / "balance.csv")
    }
    survey = read_rows(FILES / "survey.csv")
    ages = [[int(row["Age"]) for row in survey[first::2]] for first in (0, 1)]
    gap = abs(statistics.mean(ages[0]) - statistics.mean(ages[1]))
    pooled = statistics.mean(map(statistics.variance, ages)) ** 0.5
    assert float(rows["age"]["Std. difference"]) == pytest.approx(gap / pooled)
    _, advice, drafting, difference = rows["field: finance"].values()
    assert (advice, drafting) == ("3 (50%)", "4 (67%)")
    assert float(difference) == pytest.approx(1 / 6 / ((1 / 4 + 2 / 9) / 2) ** 0.5)
    assert "satisfaction" not in rows
    outcomes = read_rows(study / "report" / "tables" / "outcomes.csv")
    assert [(row["Outcome"], row["Participants"]) for row in outcomes] == [
        *[("AI share", "6")] * 2,
        *[("satisfaction", "6")] * 2,
    ]
