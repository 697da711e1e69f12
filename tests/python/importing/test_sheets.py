"""Grades and surveys as people lay them out."""

import io

import pytest
from click.testing import CliRunner
from importing.builders import fault, workbook, zipped
from openpyxl import load_workbook

from atwork.cli.new import command as new
from atwork.errors import AtworkError

GRADED = "participant_id subtask_id grader_id completeness output_quality"
ANNS = [("P01", "1", "Ann", "5", "4"), ("P01", "2.1", "Ann", "3", "2")]
RATERS = [("P01", "1", "Ann", "", "4"), ("P01", "1", "Ben", "", "3")]
LONG = ["Participant", "Subtask", "Grader", "Completeness", "Output quality"]
QUALTRICS = (
    "EndDate,Status,IPAddress,Finished,ResponseId,Q1,Q2,years,Q4,Q4_DO,condition\n"
    "End Date,Response Type,IP Address,Finished,Response ID,Please enter your participant ID,Age,"
    "How long have you worked?,How far do you trust it?,Trust - Display Order,condition\n"
    "{ids}"
    "2026-03-04,Survey Preview,,True,R_0,test,1,1,1,1|2,ai\n"
    "2026-03-04,IP Address,192.0.2.1,True,R_1,007,41,12,40.5%,2|1,ai\n"
    "2026-03-04,IP Address,192.0.2.2,False,R_2,008,30,,,,none\n"
)
IMPORT_IDS = "endDate status ipAddress finished _recordId QID1 QID2 QID3 QID4 QID4_DO condition"


@pytest.fixture(autouse=True)
def subtasks(study):
    study.seed(
        "subtasks",
        "subtask_id,parent_id,name\n1,,Gather data\n2,,Build model\n2.1,2,Discount rate\n",
    )


def edited(rows, merge=(), formats=None):
    book, buffer = load_workbook(io.BytesIO(workbook(Sheet=rows))), io.BytesIO()
    for cells in merge:
        book.active.merge_cells(cells)
    for cell, code in (formats or {}).items():
        book.active[cell].number_format = code
    book.save(buffer)
    return buffer.getvalue()


@pytest.mark.parametrize("name", ["28/q.csv", "29/q.csv", "30/g.xlsx", "32/g.xlsx", "46/q.zip"])
def test_exports_and_merged_cells(study, name):
    study.run("grades", fault(name))
    assert study.rows("grades", GRADED) == ANNS


@pytest.mark.parametrize(
    "text",
    [
        "Participant,Grader,Gather data,,Discount rate,\n"
        ",,Completeness,Output quality,Completeness,Output quality\nP00,Ann,,,,\nP01,Ann,5,4,3,2\n",
        "Round 1\n,,Completeness,,Output quality,\n"
        "Participant,Grader,1,2.1,1,2.1\nP01,Ann,5,3,4,2\n",
        "Respondent ID,Collector ID,Participant,Your name,Completeness,,Output quality,\n"
        ",,Open-Ended Response,Response,Gather data,Discount rate,Gather data,Discount rate\n"
        "11,12,P01,Ann,5,3,4,2\n",
        "Who,,,Marks,\n" + ",".join(LONG) + "\nP01,1,Ann,5,4\nP01,2.1,Ann,3,2\n",
        "Participant,P01\nGrader,Ann\nCompleteness [1],5\nOutput quality [1],4\n"
        "Completeness [2.1],3\nOutput quality [2.1],2\n",
        "Subtask,Grader,Measure,P01,P02\n1,Ann,Completeness,5,\n1,Ann,Output quality,4,\n"
        "2.1,Ann,Completeness,3,\n2.1,Ann,Output quality,2,\n",
        "Who,,,Marks,\nSubtask,Grader,Measure,P01,P02\n1,Ann,Completeness,5,\n1,Ann,Quality,4,\n"
        "2.1,Ann,Completeness,3,\n2.1,Ann,Quality,2,\n",
        "Participant,Grader,Gather data,Gather data,Discount rate,Discount rate\n"
        ",,Completeness,Output quality,Completeness,Output quality\nP01,Ann,5,4,3,2\n",
        "Participant,Ann,,,,Ben,,,\n,Gather data,,Discount rate,,Gather data,,Discount rate,\n"
        + ",Completeness,Output quality" * 4
        + "\nP01,5,4,3,2,,,,\n",
        "Participant:,P01\nGrader: Ann\n\nSubtask,Completeness,Quality\n1,5,4\n2.1,3,2\n",
        "user_id,Subtask,Annotator,Completeness,Output.quality,Confidence in completeness\n"
        "P01.docx,1.0,Ann,5 out of 5,4,1\nP01.docx,2.1,Ann,3,2,1\nP01.docx,2,Ann,NaN,NULL,\n",
        "Participant,User ID,Subtask,Grader,Completeness (max 5),Quality\n"
        "P01,u9,1,Ann,5,4\nP01,u9,2.1,Ann,3,2\n",
        ",,P01,,P02,\nSubtask,Grader,Completeness,Quality,Completeness,Quality\n"
        "1,Ann,5,4,,\n2.1,Ann,3,2,,\n",
    ],
)
def test_two_header_rows_and_turned_sheets(study, text):
    study.run("grades", study.file("g.csv", text))
    assert study.rows("grades", GRADED) == ANNS


@pytest.mark.parametrize("text", [None, ",P01,P02\nGather data,4,3\nDiscount rate,2,5\n"])
def test_participants_across_the_top(study, text):
    path = study.file("g.csv", text) if text else fault("33/g.xlsx")
    study.run("grades", path, "--grader", "Ann", "--measure", "output_quality")
    assert sorted(study.rows("grades", "participant_id subtask_id grader_id output_quality")) == [
        ("P01", "1", "Ann", "4"),
        ("P01", "2.1", "Ann", "2"),
        ("P02", "1", "Ann", "3"),
        ("P02", "2.1", "Ann", "5"),
    ]


@pytest.mark.parametrize(
    "text",
    [
        fault("34/g.csv").read_text(),
        "Participant,Subtask,Ann - Output quality,Ben - Output quality\nP01,1,4,3\n",
        "Participant,Subtask,output_quality_Ann,output_quality_Ben,output_quality_mean\n"
        "P01,1,4,3,3.5\n",
        "Participant,Subtask,Ann,Ben,Average\nP01,1,4,3,3.5\n",
        ",,Ann,Ben\nParticipant,Subtask,Output quality,Output quality\nP01,1,4,3\n",
        "Participant,Output quality [Gather data] (Ann),Output quality [Gather data] (Ben)\n"
        "P01,4,3\n",
    ],
)
def test_raters_across_the_top(study, text):
    output = study.run("grades", study.file("g.csv", text), "--measure", "output_quality")
    assert study.rows("grades", GRADED) == RATERS
    assert "by Ann, Ben" in output


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Participant,Subtask,Quality (before),Quality (after)\nP01,1,2,4\n", "both read as"),
        ("Participant,Subtask,Rater 1,Rater 2\nP01,1,2,4\n", "for each grader.*--measure"),
        ("Subtask,Ann,Ben\n1,2,4\n", "add their ids"),
        ("Participant,Task,Subtask,Quality\nP01,Build model,2.1,4\n", "also a subtask"),
    ],
)
def test_a_header_is_not_guessed_to_be_a_person(study, refused, text, message):
    refused(message, "grades", study.file("g.csv", text))


def test_a_grade_is_its_value_and_not_its_rounding(study, refused):
    refused(r"(?s)E2: '3\.5' is not one whole.*E3: '2\.4'", "grades", fault("05/g.xlsx"))
    book = edited([LONG, [7, 2.1, "Ann", 4, 3]], formats={"A2": "000", "B2": "0", "D2": "0.0"})
    study.run("grades", study.file("g.xlsx", book))
    assert study.rows("grades", GRADED) == [("007", "2.1", "Ann", "4", "3")]


def test_an_empty_corner_above_known_participants(study):
    study.seed("participants", "participant_id\nP01\n")
    study.run("grades", study.file("g.csv", ",Gather data\nP01,4\n"), "--measure", "completeness")
    assert study.rows("grades", GRADED) == [("P01", "1", "", "4", "")]


def test_a_sheet_for_each_grader_or_arm(study):
    marks = {"Ann": 4, "Ben": 3}
    book = workbook(**{who: [[*LONG[:2], LONG[4]], ["P01", "1", n]] for who, n in marks.items()})
    study.run("grades", study.file("g.xlsx", book), "--map", "Sheet=grader_id")
    assert study.rows("grades", GRADED) == RATERS
    book = workbook(ai=[["ID", "Age"], ["P01", 30]], none=[["ID", "Age"], ["P02", 40]])
    study.run("participants", study.file("p.xlsx", book), "--map", "Sheet=condition")
    assert study.rows("participants", "age condition") == [("30", "ai"), ("40", "none")]


def test_a_grade_merged_across_counts_for_both(study):
    book = edited([["Round 1"], LONG, ["P01", "1", "Ann", 4]], merge=["A1:E1", "D3:E3"])
    study.run("grades", study.file("g.xlsx", book))
    assert study.rows("grades", GRADED) == [("P01", "1", "Ann", "4", "4")]


def test_one_grader_spelt_two_ways(study):
    assert "'Ann.' was read as 'Ann'" in study.run("grades", fault("22/g.csv"))
    assert study.rows("grades", GRADED) == ANNS


@pytest.mark.parametrize(
    ("first", "second", "is_alike"),
    [
        *(("Ann", other, True) for other in ("Anne", "Ann Lee", "ann@lab.example")),
        ("José", "Jose", True),
        ("Ann", "Ben", False),
        ("Rater A", "Rater B", False),
        ("Grader 1", "Grader 11", False),
    ],
)
def test_graders_who_may_be_one_are_pointed_out(study, first, second, is_alike):
    sheet = study.file("g.csv", f"{','.join(LONG)}\nP1,1,{first},1,1\nP1,2,{second},1,1\n")
    assert ("count as two people" in study.run("grades", sheet)) == is_alike


def test_utf_16_is_named(refused):
    refused('UTF-16.*Save the file as UTF-8 .in Excel, "CSV UTF-8"', "grades", fault("45/q.tsv"))


def test_a_question_mark_in_the_studys_path_is_named(tmp_path):
    with pytest.raises(AtworkError, match=r"'why\?', whose name has a"):
        CliRunner().invoke(new, [str(tmp_path / "why?" / "s")], catch_exceptions=False)


def test_a_strict_workbook(study):
    study.run("reports", fault("37/P01.xlsx"))
    assert study.rows("reports", "text") == ["Enterprise value\t1250"]


def test_a_workbooks_text_box(study):
    study.run("reports", fault("06/P01.xlsx"))
    assert study.rows("reports", "text") == [
        "Enterprise value\t1250\nI chose a WACC of 9.4% because debt is cheap."
    ]


def test_a_reports_merged_cell_counts_once(study):
    book = edited([["Value", None, 1], [None, None, 2]], merge=["A1:B2"])
    study.run("reports", study.file("P1.xlsx", book))
    assert study.rows("reports", "text") == ["Value\t1\n2"]


@pytest.mark.parametrize("has_ids", [True, False])
def test_participants_from_a_raw_qualtrics_export(study, has_ids):
    ids = ",".join(f'"{{""ImportId"":""{name}""}}"' for name in IMPORT_IDS.split()) + "\n"
    export = zipped({"survey.csv": QUALTRICS.format(ids=ids * has_ids)})
    assert "unfinished" in study.run("participants", study.file("survey.zip", export))
    assert study.snapshot()["seeds/participants.csv"].decode() == (
        "participant_id,cohort,excluded,age,years,q4,condition\n007,,,41,12,40.5%,ai\n"
    )


def test_qualtrics_metadata_is_read_only_if_asked_for(study):
    maps = ["--map", "ResponseId=participant_id", "--map", "Q1=ignore", "--map", "Q4=trust"]
    study.run("participants", study.file("survey.csv", QUALTRICS.format(ids="")), *maps)
    assert study.rows("participants", "participant_id trust") == [("R_1", "40.5%")]


@pytest.mark.parametrize(
    "text",
    [
        "ID,Before,,After,\n,Trust,Age,Trust,Mood\nP1,1,30,2,ok\nP2,3,40,4,\n",
        "Participant,P1,P2\nBefore trust,1,3\nAge,30,40\nAfter trust,2,4\n",
        "ID,before_trust,age,after_trust\nP1,1,\uff13\uff10,2\nP2,3,40,4\n",
        ",ID,before_trust,age,after_trust\n0,P1,1,30,2\n1,P2,3,40,4\n,Mean,2,35,3\n",
    ],
)
def test_a_surveys_layouts(study, text):
    study.run("participants", study.file("s.csv", text))
    assert study.rows("participants", "participant_id before_trust age after_trust") == [
        ("P1", "1", "30", "2"),
        ("P2", "3", "40", "4"),
    ]


def test_a_task_or_a_condition_typed_two_ways_is_one(study):
    sheet = study.file("s.csv", "ID,Task,Condition\nP1,memo,Control\nP2,Memo.,control.\n")
    assert "'control.' was read as 'Control'" in study.run("attempts", sheet)
    assert study.rows("attempts", "task condition") == [("memo", "Control")] * 2


def test_percentages_on_two_scales_are_pointed_out(study):
    book = edited([["ID", "Share"], ["P1", 0.405], ["P2", 38]], formats={"B2": "0.0%"})
    assert "holds as 0.405, and 38" in study.run("participants", study.file("s.xlsx", book))
