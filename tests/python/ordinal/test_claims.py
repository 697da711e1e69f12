"""Which rows, family and model a claim rests on."""

import numpy as np
import polars as pl
import pytest
from ordinal.support import design, levels, run, seed, table
from pytest import approx

from atwork import linear, ordinal
from atwork.regressions.levels import Levels, read_formula

TABLE3 = "output_quality ~ in_transcript + (1 + in_transcript | participant_id)"
PEOPLE = ("arm", "answer", "passed", "age")


def experiment(tasks=2):
    """Twelve people, with five subtasks in each task. Someone has no subtask rows at all."""
    who, task, subtask = np.indices((12, tasks, 5)).reshape(3, -1)
    rng = np.random.default_rng(0)
    rows = pl.DataFrame(
        {
            "participant_id": who.astype(str),
            "task": task.astype(str),
            "subtask_id": subtask.astype(str),
            "arm": np.array(["control", "ai"])[who // 6],
            "answer": np.array([3, 5, 2, 4, 6, 3, 4, 6, 3, 5, 7, 4])[who],
            "passed": np.array(["Yes", "no", "no"])[who % 3],
            "age": 20 + 3 * who,
            "condition": np.array(["a", "b", "c"])[(who + task) % 3],
            "ai_share": rng.random((12, tasks))[who, task],
            "output_quality": rng.integers(2, 4, len(who)),
        }
    )
    tables = levels(rows, PEOPLE, ["condition", "ai_share"])
    return tables | {"subtask": rows.filter(pl.col("participant_id") != "11")}


def fitted(cache, *model, tasks=2):
    results = run(experiment(tasks), seed(("m", *model)), cache).filter(model="m")
    return table(results, "fits").row(0, named=True), results


@pytest.mark.parametrize(
    ("model", "expected"),
    [
        (["answer ~ arm"], ("participant", 12, "ordinal", "model")),
        (["answer ~ arm", None, "continuous"], ("participant", 12, "continuous", "HC3")),
        (["passed ~ age"], ("participant", 12, "binary", "model")),
        (["I(answer > 4) ~ arm"], ("participant", 12, "binary", "model")),
        (["age ~ participant_mean(ai_share)"], ("participant", 12, "continuous", "HC3")),
        (["age ~ ai_share", "task = '0'"], ("participant", 12, "continuous", "HC3")),
        (["answer ~ arm", "subtask_id < '3'"], ("participant", 11, "ordinal", "model")),
        (["participant_mean(ai_share) ~ arm"], ("participant", 12, "continuous", "HC3")),
        (["participant_mean(output_quality) ~ arm"], ("participant", 11, "continuous", "HC3")),
        (["ai_share ~ arm"], ("attempt", 24, "continuous", "clustered")),
        (["ai_share ~ arm + (1 | participant_id)"], ("attempt", 24, "continuous", "model")),
        (["output_quality ~ arm + ai_share"], ("subtask", 110, "ordinal", "clustered")),
    ],
)
def test_the_outcome_sets_the_rows_and_the_family(model, expected, tmp_path):
    fit = fitted(tmp_path, *model)[0]
    assert (fit["level"], fit["n_obs"], fit["family"], fit["errors"]) == expected


def test_a_filter_from_below_drops_whole_people(tmp_path):
    results = fitted(tmp_path, "answer ~ arm", "age > 20 and subtask_id < '3'")[1]
    assert table(results, "dropped_rows")["n_remaining"].to_list() == [11, 10]


@pytest.mark.parametrize(
    ("model", "words"),
    [
        (["answer ~ ai_share"], "ai_share has a value for each attempt, but the outcome answer"),
        (["answer ~ 1 + (1 | task)"], "task has a value for each attempt"),
        (
            ["ai_share ~ output_quality"],
            "for each subtask, but the outcome ai_share has one for each",
        ),
        (["answer ~ subtask_mean(age)"], "subtask_mean(age) has a value for each subtask"),
        (["answer ~ participant_mean(condition)"], "condition is text"),
        (["answer ~ arm + (1 | participant_id)"], "Leave out the random part"),
        (["answer ~ arm", None, "poisson"], "must be ordinal, binary, continuous or blank"),
    ],
)
def test_a_model_at_odds_with_its_level(model, words, tmp_path):
    fit = fitted(tmp_path, *model)[0]
    assert fit["status"] == "not_estimable" and words in fit["reason"]


def test_with_one_task_an_attempts_column_is_the_persons(tmp_path):
    fit, results = fitted(tmp_path, "age ~ ai_share", tasks=1)
    rows = experiment(1)["attempt"]
    assert (fit["level"], fit["n_obs"]) == ("participant", 12)
    slope = np.polyfit(rows["ai_share"], rows["age"], 1)[0]
    assert table(results, "claims")["estimate"].item() == approx(slope)


def test_a_persons_mean_does_not_depend_on_the_other_means():
    rows = pl.DataFrame(
        {"participant_id": "A", "age": 30, "task": ["a", "a", "a", "b"], "subtask_id": [1, 2, 3, 1]}
        | {"score": [0, 0, 0, 8], "grade": [1, 2, 3, 6], "usage": [None, 1, None, 2]}
    )
    means = [f"participant_mean({name})" for name in ("score", "grade", "usage")]
    formula = read_formula(f"age ~ {' + '.join(means)}")
    selection = Levels(levels(rows, ["age"], ["score"])).select(formula, None)
    assert selection.rows.select(means).rows() == [(4, 3, 1.5)]


def test_a_condition_gets_a_claim_for_each_pair_of_its_levels(tmp_path):
    results = run(experiment(), seed(), tmp_path)
    assert table(results, "fits")["formula"].item() == "ai_share ~ condition + task"
    claims = table(results, "claims")
    assert claims.select("term", "level", "base_level").rows() == [
        ("condition[T.b]", "b", "a"),
        ("condition[T.c]", "c", "a"),
        ("condition[c - b]", "c", "b"),
    ]
    alone = linear.fit(
        "ai_share ~ condition + task", experiment()["attempt"], cluster="participant_id"
    )
    assert claims["p_value"].to_list() == approx(linear.contrasts(alone)["p_holm"][:3].tolist())
    own = run(experiment(), seed(("mine", "ai_share ~ condition")), tmp_path)
    assert own["model"].to_list() == ["mine"]


def hard_subtasks_are_asked_about():
    """Synthetic, with no true effect."""
    rng = np.random.default_rng(1)
    who, what = np.indices((20, 30)).reshape(2, -1)
    ease = rng.normal(size=30)[what]
    quality = np.searchsorted([-2, -1, 0, 1, 2], rng.logistic(ease + rng.normal(size=20)[who]))
    columns = {"output_quality": quality, "in_transcript": rng.logistic(-ease) > 0}
    return pl.DataFrame({"participant_id": who, "task": "main", "subtask_id": what} | columns)


def test_the_papers_question_is_answered_within_subtasks(tmp_path):
    rows = hard_subtasks_are_asked_about()
    results = run(rows, seed(("table3", TABLE3)), tmp_path)
    assert table(results, "terms").filter(model="table3")["p_value"][0] < 0.01
    (claim,) = table(results, "claims").to_dicts()
    x = pl.col("in_transcript")
    by_hand = ordinal.fit(
        "output_quality ~ x + a + b + (1 + x | participant_id) + (1 + x | subtask_id)",
        rows.with_columns(x=x, a=x.mean().over("subtask_id"), b=x.mean().over("participant_id")),
    )
    assert (claim["model"], claim["term"], claim["df"]) == ("within_table3", "in_transcript", 19)
    assert claim["estimate"] == approx(by_hand.params["x"], abs=1e-4)
    assert claim["p_value"] == approx(by_hand.pvalues_t["x"], abs=1e-3) and claim["p_value"] > 0.05


def test_a_subtask_of_one_task_is_not_that_of_another(tmp_path):
    number = pl.col("subtask_id")
    rows = hard_subtasks_are_asked_about()
    in_two = rows.with_columns(task=(number // 15).cast(str), subtask_id=number % 15)
    claims = [table(run(r, seed(("table3", TABLE3)), tmp_path), "claims") for r in (rows, in_two)]
    assert claims[1]["ci_low"].item() == approx(claims[0]["ci_low"].item(), abs=1e-4)


def test_with_nothing_to_compare_within_subtasks_there_is_no_claim(tmp_path):
    rows = hard_subtasks_are_asked_about().with_columns(in_transcript=pl.col("subtask_id") < 9)
    results = run(rows, seed(("table3", TABLE3)), tmp_path)
    assert [status == "not_estimable" for status in table(results, "fits")["status"]] == [
        False,
        True,
    ]
    assert table(results, "claims").is_empty()


def test_a_paper_name_on_another_question_is_the_analysts_own(tmp_path):
    rows = design("ordinal_zero_variance").select(
        participant_id="participant", task=pl.lit("main"), subtask_id="subtask", x="x", y="quality"
    )
    results = run(rows, seed(("table3", "y ~ x + (1 | participant_id)")), tmp_path)
    assert table(results, "fits")["role"].to_list() == ["own"]
    assert table(results, "claims")["term"].to_list() == ["x"]


@pytest.mark.parametrize(
    ("formula", "terms"),
    [
        ("ai_share ~ task", ["task[T.1]"]),
        ("ai_share ~ arm + task + bs(age, df=3)", ["arm[T.control]"]),
        ("ai_share ~ arm + age + I(age**2)", ["arm[T.control]"]),
        ("ai_share ~ arm + arm:age", ["arm[control - ai]"]),
        ("ai_share ~ I(condition != 'a')", ["I(condition != 'a')"]),
        ("ai_share ~ C(age > 30)", ["C(age > 30)[T.True]"]),
        ("ai_share ~ arm * task", ["arm[control - ai]", "arm[T.control]:task[T.1]"]),
        ("output_quality ~ ai_share + participant_mean(ai_share) + subtask_id", ["ai_share"]),
    ],
)
def test_which_terms_make_claims(formula, terms, tmp_path):
    assert table(fitted(tmp_path, formula)[1], "claims")["term"].to_list() == terms


@pytest.mark.parametrize(
    ("terms", "errors"),
    [
        ("condition + (1 | participant_id) + (1 | subtask_id)", "clustered"),
        ("arm + (1 | participant_id)", "model"),
        ("condition + (1 | participant_id/task)", "model"),
        ("ai_share + (1 + ai_share | participant_id)", "model"),
    ],
)
def test_an_attempts_subtasks_are_not_separate_evidence_about_it(terms, errors, tmp_path):
    assert fitted(tmp_path, f"output_quality ~ {terms}")[0]["errors"] == errors
