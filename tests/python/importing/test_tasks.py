"""Importing a study of several tasks, with a survey and grades of its own."""

import pytest
from importing.builders import pasted
from openpyxl import Workbook

from atwork.study.settings import Settings

RUBRIC = "Participant,Grader,Subtask,Output quality,Originality\nA,G1,1,4,3\n"


def test_replacing_one_tasks_chat_leaves_the_others_and_their_codes(study, refused):
    def chat(task, *texts):
        return "transcripts", study.file("P1.txt", pasted(*texts)), "--task", task

    study.run(*chat("memo", "Memo?", "A memo."))
    study.run(*chat("plan", "Plan?", "A plan."))
    refused("under another task", *chat("pitch", "Plan?", "A plan."))
    study.seed("codes", "participant_id,turn,speaker,code\nP1,1,user,a\nP1,2,user,b\n")
    assert "Nothing new" in study.run(*chat("Memo", "Memo?", "A memo."), "--replace")
    study.run(*chat("memo", "Hello.", "Hi.", "Memo?", "A memo."), "--replace")
    assert sorted(study.rows("utterances", "turn task text")) == [
        ("2", "plan", "A plan."),
        ("2", "plan", "Plan?"),
        ("3", "memo", "Hello."),
        ("3", "memo", "Hi."),
        ("4", "memo", "A memo."),
        ("4", "memo", "Memo?"),
    ]
    assert study.rows("codes", "turn code") == [("4", "a"), ("2", "b")]


def test_reports_and_grades_are_replaced_within_their_task(study):
    for task, text, *options in (("memo", "1"), ("plan", "2"), ("memo", "3", "--replace")):
        sheet = study.file("grades.csv", f"Participant,Subtask,Completeness\nP1,s,{text}\n")
        study.run("reports", study.file("P1.txt", text), "--task", task, *options)
        study.run("grades", sheet, "--task", task, *options)
    wanted = [("memo", "3"), ("plan", "2")]
    assert study.rows("reports", "task text") == study.rows("grades", "task completeness") == wanted


@pytest.mark.parametrize(
    "sheet",
    [
        RUBRIC,
        "Participant,Output quality [1],Originality (1-7) [1]\nA,4,3\n",
        "Participant,Subtask,Measure,Score\nA,1,Output quality,4\nA,1,originality,3\n",
    ],
)
def test_a_declared_grade_is_imported(study, sheet):
    (study.folder / "dbt_project.yml").write_text(
        "name: study\nvars: {grade_scales: {originality: [1, 7]}}\n"
    )
    study.run("grades", study.file("rubric.csv", sheet))
    assert study.rows("grades", "output_quality originality") == [("4", "3")]


def test_an_undeclared_grade_is_pointed_out(study):
    output = study.run("grades", study.file("rubric.csv", RUBRIC))
    assert "'Originality'. If one is a grade, declare it" in output


@pytest.mark.parametrize("name", ["completness", "Style", 'x" from y', "task", "grade"])
def test_a_grades_name_must_be_plain_and_its_own(name):
    with pytest.raises(ValueError, match="grade_scales"):
        Settings.model_validate({"grade_scales": {name: [1, 3]}})


def test_a_survey_adds_columns_and_changes_none_unasked(study, refused):
    study.seed("participants", "participant_id,cohort,age\n007,pilot,30\n")
    survey = study.file(
        "s.csv", "Our survey\nWho;Years old;Job Title;Mail\n007;;cook;a@b\nP2;41;;\n"
    )
    maps = ["--map", "Who=participant_id", "--map", "Years old=age", "--map", "Mail=ignore"]
    study.run("participants", survey, *maps)
    assert study.snapshot()["seeds/participants.csv"].decode() == (
        "participant_id,cohort,age,job_title\n007,pilot,30,cook\nP2,,41,\n"
    )
    assert "Nothing new" in study.run("participants", survey, *maps)
    later = study.file("later.csv", "ID,Age\n007,31\n")
    refused("age: 30 in the study, 31 here", "participants", later)
    study.run("participants", later, "--replace")
    assert study.rows("participants", "age") == ["31", "41"]


def test_attempts_keep_the_digits_that_excel_hides(study):
    book = Workbook()
    for row in (["Participant", "Task", "Score"], ["P1", "memo", 0.456], ["P1", "Plan", 2]):
        book.active.append(row)
    book.active["C2"].number_format = "0%"
    book.save(study.raw / "scores.xlsx")
    study.run("attempts", study.raw / "scores.xlsx")
    study.run("attempts", study.file("c.csv", "Participant,Condition\nP1,ai\n"), "--task", "plan")
    assert study.rows("attempts", "task score condition") == [
        ("memo", "0.456", ""),
        ("Plan", "2", "ai"),
    ]


@pytest.mark.parametrize(
    ("kind", "sheet", "message"),
    [
        ("participants", "Name,Age\nAnn,3\n", "no column names the participant"),
        ("participants", "ID,Age\nP1,3\nP1,4\n", "row 3: P1 has a row already"),
        ("participants", "ID,Age\nP1,3,4\n", "do not line up"),
        ("participants", "ID,Age\nP1,3\nID,Years\n", "row 3: the participant is a header"),
        ("participants", "ID,Cohorts\nP1,a\n", "looks like it"),
        ("participants", "ID,Task\nP1,a\n", "import attempts"),
        ("attempts", "ID,Task,Score\nP1,a,1\nP1,A,2\n", "has a row already"),
    ],
)
def test_a_doubtful_sheet_is_refused(study, refused, kind, sheet, message):
    refused(message, kind, study.file("sheet.csv", sheet))
