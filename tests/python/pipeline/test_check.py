import shutil

import pytest
from studies import FIXTURES, make_study, query, read_rows, run, succeeded

# Krippendorff (2011), "Computing Krippendorff's Alpha-Reliability": ordinal alpha is 0.815.
PUBLISHED_RATINGS = {
    "A": "123321412...",
    "B": "1233224125.3",
    "C": ".3332342251.",
    "D": "12332441251.",
}


@pytest.fixture(scope="module")
def checked(tmp_path_factory):
    ratings = read_rows(FIXTURES / "formats" / "13_agreement.csv")
    turns = {"P": 22} | {f"old{n}": 2 + n % 2 for n in range(6)} | {f"new{n}": 12 for n in range(3)}
    said = {"participant_id": "P", "speaker": "user"}
    codes = [
        said | {"turn": row["utterance"], "coder": row["coder"], "code": "rare_code"}
        for row in ratings
        if row["rare_code"] == "1"
    ]
    graded = {"participant_id": "P", "completeness": "", "output_quality": ""}
    grades = [
        graded | {"subtask_id": f"s{item}", "grader_id": grader, "output_quality": level}
        for grader, levels in PUBLISHED_RATINGS.items()
        for item, level in enumerate(levels)
        if level != "."
    ] + [
        graded | {"subtask_id": f"s{item}", "grader_id": grader, "completeness": level}
        for grader, levels in {"E": "1234", "F": "1324"}.items()
        for item, level in enumerate(levels)
    ]
    folder = make_study(
        tmp_path_factory.mktemp("checked") / "study",
        {"reference_cohorts": "old", "coder_rule": "A", "similarity_model": "never/needed"},
        base=None,
        participants=[{"participant_id": person, "cohort": person[:3]} for person in turns],
        utterances=[
            said | {"participant_id": person, "turn": turn + 1, "text": "Hello"}
            for person, count in turns.items()
            for turn in range(count)
        ],
        subtasks=[{"subtask_id": f"s{n}", "parent_id": "", "name": "x"} for n in range(12)],
        codebook="code,name\nrare_code,Rare\nnever_used,Never\n",
        codes=[*codes, said | {"turn": 22, "coder": "A", "code": "s1"}],
        coverage="coder,participant_id,first_turn,last_turn\nB,P,1,20\n",
        grades=grades,
    )
    done = run("atwork", "check", folder)
    assert done.returncode == 0, done.stdout
    return folder, done.stdout


def test_agreement_counts_only_what_both_coders_read(checked):
    rows = {
        row["code"]: row
        for row in query(checked[0], "from fct_code_reliability where cohort is null")
    }
    for code in ("rare_code", None):
        figures = [rows[code][name] for name in ("n_utterances", "agreement", "kappa", "alpha")]
        assert figures == pytest.approx([20, 0.9, 0.4444, 0.4583], abs=1e-4)
    assert (rows["never_used"]["alpha"], rows["never_used"]["kappa"]) == (None, None)
    assert (rows[None]["alpha_per_code"], rows[None]["n_codes"]) == (rows["rare_code"]["alpha"], 1)
    assert "alpha 0.46 per code; pooled, alpha 0.46, kappa 0.44" in checked[1]


def test_disagreements_are_listed(checked):
    rows = query(checked[0], "select turn, given_by, withheld_by from fct_code_disagreements")
    assert [tuple(row.values()) for row in rows] == [(2, ["A"], ["B"]), (3, ["B"], ["A"])]


def test_graders_agreement(checked):
    rows = {
        row["grade"]: row
        for row in query(checked[0], "from fct_grade_reliability where cohort is null")
    }
    assert rows["output_quality"]["alpha"] == pytest.approx(0.815, abs=5e-4)
    # The mean squared gap is 0.5, against 2.5 by chance.
    assert rows["completeness"]["kappa"] == pytest.approx(0.8)


def test_a_named_coder_alone_counts(checked):
    rows = query(checked[0], "select code, n_utterances from fct_inductive_codes")
    assert [tuple(row.values()) for row in rows] == [("never_used", 0), ("rare_code", 4)]
    together = query(
        checked[0], "select code, subtask_id, n_utterances from fct_inductive_subtasks"
    )
    assert together == [{"code": "rare_code", "subtask_id": "s1", "n_utterances": 1}]


def test_turns_with_differing_sides_are_up_for_review(checked):
    assert query(checked[0], "select turn, unanswered from fct_turn_review") == [
        {"turn": 22, "unanswered": ["s1"]}
    ]


def test_drift_from_the_reference_cohort_is_found(checked):
    drift = (
        "select cohort, is_met from dq_cohort_expectations "
        "where kind = 'drift' and measure = 'n_turns'"
    )
    assert query(checked[0], drift) == [
        {"cohort": "P", "is_met": False},
        {"cohort": "new", "is_met": False},
    ]
    assert (
        "new: 3 people; 0 excluded; of the rest, 0 without a transcript, 3 not yet coded"
        in checked[1]
    )


def test_a_second_check_sees_an_edit(checked, tmp_path):
    folder = shutil.copytree(checked[0], tmp_path / "study")
    with (folder / "seeds" / "participants.csv").open("a") as file:
        file.write("late,new\n")
    assert "new: 4 people" in succeeded(run("atwork", "check", folder))
