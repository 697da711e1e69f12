"""Claims that rest on suggested codes, in synthetic studies of 120 people with 30 coded blind."""

import numpy as np
import polars as pl
import pytest
from pytest import approx

from atwork.regressions.corrections import Labelling, correct_claims

PEOPLE = np.array([f"p{number:03}" for number in range(120)])
IS_BLIND = np.arange(120) < 30
COLUMNS = pl.DataFrame(
    [("count", "inductive"), ("score", None), ("arm", None), ("subtask_id", None)],
    ["name", "code_kind"],
    orient="row",
).with_columns(is_hidden=False)


def tables(**columns):
    people = pl.DataFrame({"participant_id": PEOPLE})
    attempts = people.with_columns(task=pl.lit("main"), **columns)
    subtasks = attempts.clear().with_columns(subtask_id=0)
    return {"participant": people, "attempt": attempts, "subtask": subtasks}


@pytest.fixture
def correct(tmp_path):
    def run(formula, truth, guess, condition=None, has_chat=True, kind="inductive", **columns):
        labels = pl.DataFrame({"participant_id": PEOPLE, "is_blind": IS_BLIND, "kind": kind})
        labels = labels.with_columns(stands_in=~IS_BLIND).filter(has_chat)
        seed = pl.DataFrame({"model": "m", "formula": formula, "filter": condition})
        settings = {"grade_scales": [], "quadrature_points": 7, "random_seed": 1}
        return correct_claims(
            tables(count=np.where(IS_BLIND, truth, guess), **columns),
            tables(count=guess, **columns),
            Labelling(labels, COLUMNS),
            seed.with_columns(family=pl.lit("continuous")),
            settings | {"cache_dir": tmp_path},
        ).to_dicts()

    return run


def draws(seed):
    truth, noise, luck = np.random.default_rng(seed).normal(size=(3, 120))
    return truth, truth + 0.5 * noise + 0.3 * luck, 0.5 * truth + luck


def slope(x, y, kept):
    return np.polyfit(x[kept], y[kept], 1)[0]


@pytest.mark.parametrize("seed", range(3))
def test_it_equals_refitting_without_each_person(correct, seed):
    truth, guess, score = draws(seed)

    def parts(kept):
        blind = kept & IS_BLIND
        return slope(truth, score, blind), slope(guess, score, kept) - slope(guess, score, blind)

    whole = np.array(parts(np.ones(120, bool)))
    without = np.array([parts(np.arange(120) != n) for n in range(120)])
    own, gap = (without - whole).T

    def weight(kept):
        return np.clip(-own[kept] @ gap[kept] / (gap[kept] @ gap[kept]), 0, 1)

    estimate = whole @ [1, weight(np.s_[:])]
    moves = [without[n] @ [1, weight(np.arange(120) != n)] - estimate for n in range(120)]
    ((claim,),) = (row["claims"] for row in correct("score ~ count", truth, guess, score=score))
    assert claim["estimate"] == approx(estimate)
    assert claim["ci_high"] - estimate == approx(2.0484 * np.linalg.norm(moves), rel=1e-4)


def test_perfect_suggestions_give_everyones_estimate_and_constant_ones_the_samples(correct):
    truth, _, score = draws(3)
    (perfect,) = correct("score ~ count", truth, truth, score=score)[0]["claims"]
    assert perfect["estimate"] == approx(slope(truth, score, np.s_[:]), abs=0.02)
    assert perfect["ci_high"] - perfect["ci_low"] < 0.7 * (
        perfect["blind_high"] - perfect["blind_low"]
    )
    (useless,) = correct("score ~ count", truth, 0 * truth, score=score)[0]["claims"]
    assert (useless["estimate"], useless["weight"]) == approx((slope(truth, score, IS_BLIND), 0))


@pytest.mark.parametrize("seed", range(3))
def test_poor_suggestions_never_make_it_much_wider_than_the_sample_alone(correct, seed):
    truth, noise, score = np.random.default_rng(seed).standard_t(3, (3, 120))
    (claim,) = correct("score ~ count", truth, truth + noise, score=score)[0]["claims"]
    assert claim["ci_high"] - claim["ci_low"] <= 1.1 * (claim["blind_high"] - claim["blind_low"])


def test_a_difference_that_only_the_suggestions_make_is_not_claimed(correct):
    truth, arm = draws(4)[0], np.array(["a", "b", "c"])[np.arange(120) % 3]
    (found,) = correct("count ~ arm", truth, truth + 5 * (arm == "c"), arm=arm)
    claims = {claim["term"]: claim for claim in found["claims"]}
    means = {level: truth[arm == level].mean() for level in "abc"}
    assert claims["arm[c - b]"]["estimate"] == approx(means["c"] - means["b"], abs=0.1)
    assert len(claims) == 3 and min(claim["p_value"] for claim in claims.values()) > 0.05


def test_people_without_a_transcript_join_the_sample_in_proportion(correct):
    truth, guess, score = draws(5)
    (found,) = correct("score ~ count", truth, guess, has_chat=np.arange(120) < 90, score=score)
    assert (found["n_blind"], found["claims"][0]["df"]) == (30, 30 + 10 - 2)


def test_what_needs_no_correction_and_what_can_have_none(correct):
    truth, guess, score = draws(6)
    given = {"score": score, "arm": np.where(np.arange(120) < 100, ["a", "b"] * 60, "c")}
    assert correct("score ~ arm", truth, guess, **given) == []
    assert correct("score ~ count", truth, guess, kind="subtask", **given) == []
    assert (
        "needs 20 people" in correct("score ~ arm", truth, guess, "count > 1", **given)[0]["reason"]
    )
    assert "factor's levels" in correct("count ~ arm", truth, guess, **given)[0]["reason"]


def test_a_filter_on_which_subtasks_have_rows_rests_on_codes(correct):
    truth, guess, score = draws(7)
    given = {"kind": "subtask", "score": score, "arm": np.array(["a", "b"] * 60)}
    assert correct("score ~ arm", truth, guess, "score > -9", **given) == []
    assert correct("score ~ arm", truth, guess, "subtask_id is null", **given)[0]["n_blind"] == 30
