import csv

import pytest
from hypothesis import given
from hypothesis import strategies as st
from studies import FIXTURES

from atwork.importing.table import SeedTable
from atwork.study.seeds import read_seed


def read(tmp_path, content, name="participants"):
    path = tmp_path / f"{name}.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_seed(path)


@pytest.mark.parametrize(
    "text",
    [
        "participant_id,cohort\n007,a b\n1.10,\n",
        "\ufeffParticipant ID;Cohort\r\n 007 ;a\xa0b\r\n;\r\n1.10; \r\n",
        "Our study, round 1\n\ncohort\tparticipant_id\t\na b\t007\t\n\t1.10\t",
        'sep=|\r"participant_id"|cohort\r007|"a b"\rparticipant_id|cohort\r1.10|\r',
    ],
)
def test_a_file_as_saved_reads_as_a_clean_one(tmp_path, text):
    seed = read(tmp_path, text)
    assert not seed.problems
    assert [row.cells for row in seed.rows] == [
        {"participant_id": "007", "cohort": "a b"},
        {"participant_id": "1.10", "cohort": None},
    ]


@pytest.mark.parametrize(
    ("content", "row", "message"),
    [
        ("participant_id\nZoë\n".encode("cp1252"), None, "Line 2 is not UTF-8"),
        ("participant_id\nP1\n".encode("utf-16-le"), None, "NUL"),
        ("participant_id,cohort\nP1,a\n\nP2,a,b\n", 4, "do not line up"),
        ('participant_id,cohort\nP1,"a\nP2,b\n', 2, "quotation mark"),
        ("participant_id,cohrt\nP1,a\n", 1, "'cohrt' looks like it"),
        ("participant_id,age,Age\nP1,1,2\n", 1, "appears twice"),
        ("who\nP1\n", 1, "'participant_id' is missing"),
        ("participant_id,age\nP1,30\nAverage,30\n", 3, "total or an average"),
        ("participant_id\nP1\nparticipant_id,cohort\nP2,a\n", 1, "the header is in row 3"),
        ("P1,a,,3,,,,\nparticipant_id,cohort,b,c,d,e,f,g\n", 1, "the header is in row 2"),
        ("P1,a\nparticipant_id,cohort\nP2,b\n", 1, "the header is in row 2"),
        ("participant_id,age,years\nP1,30,2\nparticipant_id,years,age\n", 3, "a second header"),
    ],
)
def test_problems_name_the_row_and_the_cause(tmp_path, content, row, message):
    (problem,) = read(tmp_path, content).problems
    assert problem.row == row
    assert message in problem.problem


def test_rows_above_a_wider_header_are_not_taken_for_a_title():
    (problem,) = read_seed(FIXTURES / "faults" / "joined_header" / "grades.csv").problems
    assert (problem.row, "the header is in row 6" in problem.problem) == (1, True)


TEXTS = st.text('ab ,;"#\n\t\u2028📈', min_size=1, max_size=20).filter(str.strip)


@given(
    st.lists(TEXTS, max_size=4), st.lists(TEXTS, min_size=1, max_size=4), st.sampled_from(",;\t")
)
def test_text_survives_a_spreadsheet_and_an_import(tmp_path_factory, old, new, separator):
    path = tmp_path_factory.mktemp("seeds") / "reports.csv"
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file, delimiter=separator, quoting=csv.QUOTE_ALL)
        writer.writerows([("participant_id", "text"), *(("P", text) for text in old)])
    table = SeedTable(path)
    table.rows += [{"participant_id": "Q", "text": text} for text in new]
    rendered = table.render()
    assert rendered.startswith(path.read_bytes())
    path.write_bytes(rendered)
    assert [row.cells["text"] for row in read_seed(path).rows] == old + new


def test_a_new_column_leaves_the_users_file_otherwise_as_it_was(tmp_path):
    path = tmp_path / "participants.csv"
    path.write_bytes("\ufeffOur study\r\nParticipant ID;Age \r\n 007;3,5\r\n;\r\nP2;4".encode())
    table = SeedTable(path)
    table.rows.append({"participant_id": "P3", "cohort": "b"})
    assert table.render().decode() == (
        "\ufeffOur study\r\nParticipant ID;Age ;cohort\r\n 007;3,5;\r\n;\r\nP2;4;\r\nP3;;b\r\n"
    )
