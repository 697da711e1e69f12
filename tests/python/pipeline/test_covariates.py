import pytest
from studies import make_study, query, run

# Each column's three cells, and the numbers that they stand for.
COLUMNS = {
    "plain": (["1.250", "-.5", "2E+01"], [1.25, -0.5, 20]),
    "signs": (["\N{MINUS SIGN}2.25", "(2.25)", "2.25-"], [-2.25, -2.25, -2.25]),
    "english": (["1,250.75", "1,250", "-$1,25,000"], [1250.75, 1250, -125000]),
    "german": (["1.250,75", "1.250", "0,125 €"], [1250.75, 1250, 0.125]),
    "spaced": (["1 250,75", "1\N{NARROW NO-BREAK SPACE}250", "1'000'000"], [1250.75, 1250, 1e6]),
    "wide": (["\N{FULLWIDTH DIGIT ONE}\N{FULLWIDTH DIGIT TWO}", "3", "4"], [12, 3, 4]),
    "percent": (["40.5%", "-3 %", "12"], [40.5, -3, 12]),
    "shares": (["40.5%", "0.38", "0"], [None, 0.38, 0]),
    "unclear": (["1,250", "3", "4"], [None, 3, 4]),
    "clashing": (["1.250", "2.5", "2,5"], [None, 2.5, 2.5]),
    "banded": (["10+", "3", "4"], [None, 3, 4]),
    "condition": (["AI", "ai", "none"], [None, None, None]),
    "remark": (["Good", "good", "bad"], [None, None, None]),
    "person": (["analyst", "student", "5-10"], [None, None, None]),
}


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    people = [
        {"participant_id": person} | {name: cells[nth] for name, (cells, _) in COLUMNS.items()}
        for nth, person in enumerate(["007", "7", "P3"])
    ]
    folder = make_study(
        tmp_path_factory.mktemp("covariates") / "study",
        participants=[*people, {"participant_id": "X", "excluded": "left", "plain": "unknown"}],
        regressions="model,formula,filter\nm,completeness ~ unclear + C(banded) + plain,\n",
    )
    run("atwork", "build", folder, "--select", "+dq_problems", "--exclude-resource-type", "test")
    return folder


@pytest.mark.parametrize("name", COLUMNS)
def test_numbers_are_read_as_people_spell_them(study, name):
    rows = query(study, f"from int_covariates where covariate = '{name}' order by source_row")
    assert [row["number"] for row in rows] == COLUMNS[name][1]
    assert [row["participant_id"] for row in rows] == ["007", "7", "P3"]


def test_a_doubtful_number_stops_only_a_regression_that_would_misread_it(study):
    found = query(study, "from dq_problems where problem like '%clear number%' order by problem")
    assert [(row["summary"].split()[1], row["row"], row["severity"]) for row in found] == [
        ("banded", 2, "warning"),
        ("clashing", 2, "warning"),
        ("shares", 2, "warning"),
        ("unclear", 2, "error"),
    ]


def test_a_condition_spelt_two_ways_gets_a_warning(study):
    found = query(study, "from dq_problems where problem like '%level of its own%'")
    assert [(row["summary"].split()[1], row["row"], row["severity"]) for row in found] == [
        ("condition", 3, "warning")
    ]
