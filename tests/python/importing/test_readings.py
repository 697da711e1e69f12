"""What an import does to work that `atwork code` saved: its coverage, and whether it is blind."""

import pytest
from importing.builders import pasted, qdpx, select

CHAT = pasted("Q1", "A1", "Q2", "A2")
CODES = "participant_id,turn,speaker,code,coder,blind\n"
ANNS = "P1,1,user,x,Ann,true\nP1,1,assistant,x,Ann,true\n"
READ = "coder first_turn last_turn speaker blind"


@pytest.fixture(autouse=True)
def coded(study):
    study.run("transcripts", study.file("P1.txt", CHAT))
    study.seed("codebook", "code,name\nx,x\n")
    study.seed("codes", f"{CODES}{ANNS}P1,1,user,x,Ben,true\n")
    study.seed(
        "coverage",
        "coder,participant_id,first_turn,last_turn,speaker,blind\n"
        "Ann,P1,1,1,,true\nBen,P1,1,2,user,true\n",
    )


def project(study, *quotes):
    selections = [select(CHAT, quote, "x", "Ann") for quote in quotes]
    return study.file("p.qdpx", qdpx({"P1": (CHAT, selections)}))


def test_the_same_work_again_stays_blind(study):
    assert "Nothing new" in study.run("codes", project(study, "Q1", "A1"), "--coder", "ann")
    assert "Nothing new" in study.run("codes", study.file("codes.csv", CODES + ANNS))


def test_a_file_cannot_say_that_new_work_is_blind(study):
    output = study.run("codes", study.file("codes.csv", f"{CODES}P1,2,user,x,Cy,true\n"))
    assert "never counts as blind" in output
    assert study.rows("codes", "blind") == ["true", "true", "true", ""]


def test_a_code_removed_elsewhere_ends_that_coders_blindness(study):
    assert "no longer counts as blind" in study.run("codes", project(study, "Q1"), "--replace")
    assert study.rows("codes", "coder blind") == [("Ann", ""), ("Ben", "true")]
    assert study.rows("coverage", "blind") == ["", "true"]


def test_a_code_added_elsewhere_is_covered(study):
    study.seed("settlements", "participant_id,turn,speaker,code,applies\nP1,1,user,x,true\n")
    assert "settlements stand" in study.run("codes", project(study, "Q1", "A1", "A2"))
    assert study.rows("coverage", READ) == [
        ("Ann", "1", "1", "", ""),
        ("Ben", "1", "2", "user", "true"),
        ("Ann", "2", "2", "assistant", ""),
    ]


def test_text_that_changed_is_unread(study):
    changed = study.file("P1.txt", pasted("Q1", "other", "new", "A2"))
    assert "is unread" in study.run("transcripts", changed, "--replace", "--drop-codes")
    assert study.rows("coverage", READ) == [
        ("Ann", "1", "1", "user", "true"),
        ("Ben", "1", "1", "user", "true"),
    ]
