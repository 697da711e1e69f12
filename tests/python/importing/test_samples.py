"""Files that vendors' own programs wrote."""

import pytest


def test_a_real_chatgpt_export(study, shared):
    study.run("transcripts", shared / "formats/samples/chatgpt/branching_2024.json")
    assert study.rows("utterances", "turn") == ["1", "1", "2", "2", "3", "3"]


@pytest.mark.parametrize(
    ("kind", "name", "options", "message"),
    [
        ("codes", "refi/atlasti8_standard_project.qde", [], "its text is not in this file"),
        ("grades", "qualtrics/three_header_rows.csv", [], "no header names a grade"),
        ("decomposition", "lucid/with_document_row.csv", ["--lines=parent-to-child"], "two par"),
        ("decomposition", "lucid/older_no_document_row.csv", ["--lines=order"], "no direction"),
    ],
)
def test_files_that_are_not_a_study_are_refused(refused, shared, kind, name, options, message):
    refused(message, kind, shared / "formats/samples" / name, *options)


@pytest.mark.parametrize("name", ["three_header_rows.csv", "legacy_two_header_rows.csv"])
def test_a_real_qualtrics_export_with_its_question_named(study, shared, name):
    question = "This is a multiple choice question.=completeness [Debt]"
    path = shared / "formats/samples/qualtrics" / name
    study.run("grades", path, "--map", question, "--participant", "P1")
    assert study.rows("grades", "subtask_id completeness") == [("Debt", "2")]
