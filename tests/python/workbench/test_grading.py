"""The grading page's server."""

import json

import pytest
from studies import read_rows, set_vars, write_seed

from atwork.errors import AtworkError
from atwork.workbench.grading_page import GradingPage


def keys(gil):
    return [row["report"] for row in gil.get("overview")["reports"]]


def key_of(gil, words):
    return next(key for key in keys(gil) if words in gil.get("text", report=key)["documents"][0])


def test_a_grader_sees_no_person_condition_transcript_or_other_grade(folder, tab):
    write_seed(folder, "grades", "participant_id,subtask_id,grader_id,comment\nA,1.1,Hal,by_Hal\n")
    gil = tab(GradingPage(folder, "Gil"))
    answers = [gil.get(path, report=key) for key in keys(gil) for path in ("text", "work")]
    sent = json.dumps([gil.get("overview"), answers])
    assert [f"Memo {number}" in sent for number in range(6)] == [True] * 5 + [False]
    assert not any(word in sent for word in ('"A"', "arm_", "by_", "Question", "Hal"))


def test_each_grader_has_an_order_of_their_own_which_lasts(folder, tab):
    def order(name):
        gil = tab(GradingPage(folder, name))
        return tuple(gil.get("text", report=key)["documents"][0] for key in keys(gil))

    assert order("Gil") == order("Gil")
    assert len({order(f"Grader {number}") for number in range(6)}) > 1


def test_grades_are_saved_checked_and_cleared(folder, tab):
    write_seed(
        folder, "grades", "participant_id,subtask_id,grader_id,completeness\nB,1.1,Gil,4 - Good\n"
    )
    gil = tab(GradingPage(folder, "gil", ["completeness", "satisfactory"]))
    report = key_of(gil, "Memo 1")

    def grade(subtask, field, value):
        return gil.decide({"report": report, "subtask": subtask, "field": field, "value": value})

    assert gil.get("work", report=report)["cells"][0]["value"] == "4"
    assert grade("1.1", "satisfactory", "NA") == grade("1.10", "completeness", "0") == []
    for fault in (("1.1", "completeness", "6"), ("1.1", "grader_id", ""), ("2", "comment", "x")):
        assert len(grade(*fault)) == 1
    assert [list(row.values()) for row in read_rows(folder / "seeds" / "grades.csv")] == [
        ["B", "1.1", "Gil", "4 - Good", "NA"],
        ["B", "1.10", "Gil", "0", ""],
    ]
    assert {"report": report, "size": 2, "done": 1} in gil.get("overview")["reports"]
    grade("1.10", "completeness", "")
    assert len(read_rows(folder / "seeds" / "grades.csv")) == 1


def test_a_task_gets_its_own_branch_and_the_studys_own_grades(folder, tab):
    write_seed(folder, "subtasks", "subtask_id,parent_id,name\n1,,Memo\n2,,Plan\n2.1,2,Steps\n")
    write_seed(folder, "reports", "participant_id,task,text\nA,memo,First\nA,plan,Second\n")
    set_vars(folder, {"grade_scales": {"originality": [1, 7]}})
    gil = tab(GradingPage(folder, "Gil"))
    text = gil.get("text", report=(report := key_of(gil, "Second")))
    assert [node["code"] for node in text["rubric"]] == ["2", "2.1"]
    assert text["scales"] == [["originality", [1, 7]]]
    gil.decide({"report": report, "subtask": "2.1", "field": "originality", "value": "7"})
    (row,) = read_rows(folder / "seeds" / "grades.csv")
    assert (row["participant_id"], row["task"], row["originality"]) == ("A", "plan", "7")


@pytest.mark.parametrize(
    ("seed", "remedy"), [("reports", "import reports"), ("subtasks", "one row")]
)
def test_a_study_with_nothing_to_grade_says_what_it_needs(folder, seed, remedy):
    write_seed(folder, seed, None)
    with pytest.raises(AtworkError, match=remedy):
        GradingPage(folder, "Gil")
