import pytest
from importing.builders import case, workbook
from studies import FIXTURES

GRADED = "participant_id subtask_id grader_id output_quality"
LONG = "Participant,Subtask,Grader,Completeness,Output quality\n"
SUBTASKS = (
    "subtask_id,parent_id,name\n1,,Discount rate\n2,,Terminal value - growth\n"
    "3,,Terminal value [TV]\n1.1,1,Beta\n1.10,1,Data completeness\n5,,Debt\n"
)


@pytest.fixture(autouse=True)
def subtasks(study):
    study.seed("subtasks", SUBTASKS)


def test_qualtrics(study):
    assert "unfinished: row 7" in study.run("grades", case("09a"))
    assert study.rows("grades", GRADED) == [
        ("007", "1", "G1", "4"),
        ("007", "2", "G1", "0"),
        ("007", "1", "G2", "3"),
    ]
    assert "Nothing new" in study.run("grades", case("09a"))


def test_legacy_qualtrics_with_numeric_codes(study):
    text = (
        "\ufeffV1,V6,V7,V10,Q1,Q3_1,\n"
        "ResponseID,IPAddress,Status,Finished,Which participant is this?,Output quality - Debt,\n"
        "R_1,192.0.2.1,0,1,P1,6,\nR_2,192.0.2.1,1,1,P2,6,\nR_3,192.0.2.1,0,0,P3,6,\n"
    )
    assert "bare numbers" in study.run("grades", study.file("a.csv", text), "--label", "6=5")
    assert study.rows("grades", GRADED) == [("P1", "5", "", "5")]
    assert b"192.0" not in b"".join(study.snapshot().values())


def test_google_forms_keeps_the_latest_and_both_comments(study):
    text = case("09b").read_text().replace("corrected,", "corrected,late")
    assert "G1 graded C2-3 on 1 more than once" in study.run("grades", case("09b"))
    study.run("grades", study.file("again.csv", text))
    assert study.rows("grades", f"{GRADED} comment") == [
        ("C2-3", "1", "G1", "4", "corrected\nlate")
    ]


def test_the_latest_is_by_time_and_never_by_a_guess_at_the_date(study, refused):
    def sheet(first, second):
        rows = f"Timestamp,{LONG}{first},P1,1,G,1,4\n{second},P1,1,G,1,2\n"
        return study.file("a.csv", rows)

    refused("--duplicates", "grades", sheet("3/4/2026 9:00", "4/3/2026 9:00"))
    study.run("grades", sheet("3/4/2026 10:00", "3/4/2026 9:00"))
    assert study.rows("grades", "output_quality") == ["4"]


@pytest.mark.parametrize(
    "text",
    [
        f"{LONG}P1,1.10,G,5,4\n",
        "Grades, round 1\n\n"
        "PARTICIPANT_ID;subtask id;Rater;completeness 0-5;Output-quality (0 to 5)\n"
        " P1 ;data completeness;G;5,0;4 – Good\n;;;;\nTotal;;;5;4\n",
        "Participant,Grader,Completeness [Data completeness],Output quality [Data completeness]\n"
        "P1,G,5,4\n",
        "Which participant?,Your name,How complete is it? - 1.10,"
        "Output quality. Note: 0 is none - 1.10\nP1,G,5,4\n",
        "Participant\tGrader\t1.10_completeness\t1.10_output_quality\nP1\tG\t5\tGood (4)\n",
        "Participant,Grader,Subtask,Criterion,Score\nP1,G,1.10,Completeness,5\n"
        "P1,G,1.10,Output quality,4\n",
    ],
)
def test_layouts(study, text):
    study.run("grades", study.file("a.csv", text))
    assert study.rows("grades", f"{GRADED} completeness") == [("P1", "1.10", "G", "4", "5")]


def test_a_workbook_with_a_sheet_per_measure(study):
    top = ["Participant", "Debt", "1.10"]
    book = workbook(completeness=[top, ["007", 5, 0]], output_quality=[["Title"], top, ["007", 3]])
    study.run("grades", study.file("a.xlsx", book), "--grader", "G")
    assert study.rows("grades", f"{GRADED} completeness") == [
        ("007", "5", "G", "3", "5"),
        ("007", "1.10", "G", "", "0"),
    ]


def test_two_grades_in_a_cell_are_refused(refused):
    refused("(?s)cell E2.*cell E3", "grades", FIXTURES / "faults" / "g.csv")


def test_rows_above_a_wider_header_are_refused(study, refused):
    joined = study.file("a.csv", f"Participant,Subtask,Completeness\nP1,1,5\n{LONG}P1,5,G,5,4\n")
    refused("row 1: The row looks like data or a header", "grades", joined)


@pytest.mark.parametrize("answer", ["3.5", "3-4", "3 or 4", "4/5", "6", "-1", "Good", "4?"])
def test_an_unclear_grade_is_refused_by_cell(study, refused, answer):
    refused("a.csv, cell E2", "grades", study.file("a.csv", f"{LONG}P1,1,G,1,{answer}\n"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"{LONG}P1,Discount rat,G,1,1\n", "like 1 'Discount rate'"),
        (f"{LONG},1,G,1,1\n", "row 2: the participant is blank"),
        (f"{LONG}3-Feb,1,G,1,1\n", "a date or a number"),
        (f"{LONG}P1,1,1,G,1,1\n", "do not line up"),
        (f"{LONG}P1,1,G,1,1\nP1,1,G,1,2\n", "duplicates"),
        (LONG.replace("Completeness", "Completness"), "is like 'completeness'"),
        ("Participant,Debt\nP1,3\n", "--measure"),
        ("Participant,Completeness,Completeness\nP1,3,3\n", "both read as"),
        ("Who,Subtask,Completeness\nP1,1,3\n", "participant_id"),
    ],
)
def test_refusals(study, refused, text, message):
    refused(message, "grades", study.file("a.csv", text))


def test_ids_that_excel_holds_as_numbers(study, refused):
    study.seed("participants", "participant_id\n007\n7\n")
    for who, subtask, message in ((7, "1", "have been 007"), ("7", 1.1, r"have been 1\.10")):
        book = workbook(Sheet=[LONG.strip().split(","), [who, subtask, "G", 1, 1]])
        refused(message, "grades", study.file("a.xlsx", book))


def test_the_declared_scale_applies(study, refused):
    settings = "name: study\nvars:\n  grade_scales: {output_quality: [1, 7]}\n"
    (study.folder / "dbt_project.yml").write_text(settings)
    refused("1 to 7", "grades", study.file("a.csv", f"{LONG}P1,1,G,1,0\n"))
    study.run("grades", study.file("a.csv", f"{LONG}P1,1,G,1,7\n"))
    assert study.rows("grades", "output_quality") == ["7"]


def test_a_changed_grade_needs_replace_and_keeps_the_rest_of_its_row(study, refused):
    study.seed(
        "grades",
        "participant_id,subtask_id,grader_id,completeness,output_quality,mine\nP1,1,G,2,3,x\n",
    )
    path = study.file("a.csv", f"{LONG}P1,1,g,,4\n")
    refused("3 in the study, 4 here", "grades", path)
    study.run("grades", path, "--replace")
    assert study.rows("grades", "grader_id completeness output_quality mine") == [
        ("G", "2", "4", "x")
    ]
