"""A study with its rows shuffled, its ids renamed and its files saved by a spreadsheet."""

import csv
import random

import pytest
from studies import DATA_TESTS, build, make_study, query, read_rows, write_seed

from atwork.simulation.synthetic import Size, write_study

ID_COLUMNS = ("participant_id", "subtask_id", "parent_id", "before_id", "after_id", "code")
MODELS = ("table3", "table6_m4")  # between them, every predictor of the paper's
TABLES = (
    "fct_utterances", "fct_turns", "fct_mentions", "fct_participant_subtasks", "fct_report_origins",
    "fct_usage_loadings", "fct_code_reliability", "fct_grade_reliability",
)  # fmt: skip


def renamed(value):
    """Reverses the order of ids, and is its own inverse."""
    return value.translate(str.maketrans("0123456789", "9876543210"))


def resave(path, rng):
    rows = read_rows(path)
    rng.shuffle(rows)
    columns = rng.sample(list(rows[0]), len(rows[0])) if rows else []
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file, delimiter=";")
        writer.writerows(
            [["Exported table"], [], [f" {name.title()}" for name in columns]] if rows else []
        )
        for row in rows:
            row |= {name: f"{renamed(row[name])} " for name in ID_COLUMNS if name in row}
            row |= {"speaker": row.get("speaker", "").title()}
            writer.writerows([[row[name] for name in columns], [""] * len(columns)])


@pytest.fixture(scope="module")
def twins(tmp_path_factory, stand_ins):
    settings = stand_ins | {"scoring": "estimate", "scoring_effort": 0.2, "cache_dir": "cache"}
    folders = [make_study(tmp_path_factory.mktemp("twin") / "study", settings) for _ in range(2)]
    for folder in folders:
        write_study(
            folder,
            Size(8, subtasks=10, quotes=2, quote_words=50, report_words=300, spread=0.3),
            seed=5,
        )
        models = read_rows(folder / "seeds" / "regressions.csv")
        write_seed(folder, "regressions", [row for row in models if row["model"] in MODELS])
    for path in (folders[1] / "seeds").glob("*.csv"):
        resave(path, random.Random(1))
    build(folders[0], skip=[DATA_TESTS])
    build(folders[1])
    return folders


def comparable(row, rename):
    def cell(name, value):
        if isinstance(value, list):
            return sorted(map(rename, value))
        if isinstance(value, float):
            return round(value, 9) + 0.0
        return rename(value) if name in ID_COLUMNS and value else value

    return str({name: cell(name, value) for name, value in row.items()})


@pytest.mark.parametrize("table", TABLES)
def test_no_result_changes(twins, table):
    first, second = (
        sorted(comparable(row, rename) for row in query(folder, f"from {table}"))
        for folder, rename in zip(twins, (str, renamed), strict=True)
    )
    assert first
    assert first == second


def test_estimates_were_among_the_results(twins):
    assert query(
        twins[0], "from fct_participant_subtasks where semantic_se > 0 and not semantic_is_exact"
    )


def test_no_regression_changes(twins):
    sql = "select estimate from fct_model_terms where kind = 'fixed' order by model, term"
    first, second = ([row["estimate"] for row in query(folder, sql)] for folder in twins)
    assert first
    assert first == pytest.approx(second, abs=1e-4)


def test_attention_sums_to_one_per_coded_utterance(twins):
    totals = query(
        twins[0], "select sum(attention) t from fct_mentions group by participant_id, step"
    )
    coded = query(twins[0], "from fct_utterances where n_subtasks > 0")
    assert [row["t"] for row in totals] == pytest.approx([1] * len(coded))
