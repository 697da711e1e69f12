"""Linear models. R is lmerTest 3.1-3, emmeans 1.8.4-1 and clubSandwich 0.5.8."""

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from ordinal.support import crossed, design, synthetic
from pytest import approx
from scipy.stats import ttest_rel

from atwork import linear
from atwork.mixed.means import holm

WITHIN = "score ~ condition + task + (1 | participant)"
ROWS = design("continuous_within")
x, g = pl.col("x"), pl.col("g")


def test_nested_and_crossed_groups_match_lmer():
    formula = "score ~ x + condition + (1 | participant/block) + (1 | subtask)"
    result = linear.fit(formula, design("continuous_crossed"))
    expected = [0.276294, -0.236876, 5.543859, 0.518129, 0.012225, 0.365288, 1.219884]  # R
    assert result.params.tolist() == approx(expected, abs=1e-5)
    assert result.df[:3].tolist() == approx([2305.72, 32.00607, 42.35331], rel=1e-4)  # R


def test_a_singular_fit_of_three_effects_matches_lmer():
    result = linear.fit("score ~ x + (1 + x + I(x**2) | participant)", design("continuous_crossed"))
    assert result.status == "boundary" and "is fixed by the others" in result.reason
    found = result.llf, result.params["x"], result.bse["x"], result.df["x"]
    assert found == approx((-3893.00304, 0.292173, 0.061124, 33.0921), rel=1e-4)  # R


def test_clustered_errors_match_clubsandwich():
    result = linear.fit("score ~ condition + task", ROWS, cluster="participant")
    assert result.bse[:5].tolist() == approx(
        [2.377830, 2.501262, 2.522615, 2.636441, 2.575929]
    )  # R
    assert set(result.df[:5]) == {29}


def test_the_follow_ups_match_r():
    result = linear.fit(WITHIN, ROWS)
    assert result.random_effects.loc["p02"].item() == approx(-0.610067, abs=1e-4)
    assert result.random_effects_sd.loc["p02"].item() == approx(4.222218, abs=1e-4)
    assert linear.compare("score ~ condition + task", WITHIN, ROWS).test.statistic == approx(
        10.36002
    )
    test = linear.compare("score ~ task + (1 | participant)", WITHIN, ROWS).test
    assert test.statistic == approx(3.68920 * 48.937 / 49.937, rel=1e-4)  # Hotelling's, from R's F
    without = linear.leave_one_out(result).query("group == 'p03'").iloc[0]
    assert (without["estimate"], without["std_error"]) == approx((4.476416, 2.478570), abs=1e-4)
    means = linear.marginal_means(linear.fit(WITHIN.replace("+ task", "* task"), ROWS))[:3]
    assert means["estimate"].tolist() == approx([62.768974, 66.731385, 68.986667], abs=1e-4)
    assert means["ci_low"].tolist() == approx([58.315383, 62.332663, 64.714351], abs=1e-3)


def test_restricted_likelihoods_of_other_fixed_terms_are_not_compared():
    assert "cannot be compared" in linear.compare("score ~ task", WITHIN, ROWS).reason


@settings(max_examples=10)
@given(st.integers(0, 10_000))
def test_two_conditions_within_people_give_the_paired_t_test(seed):
    rng = np.random.default_rng(seed)
    scores = rng.normal(size=(9, 2)) + 3 * np.arange(9)[:, None]
    frame = pl.DataFrame({"y": scores.ravel(), "g": np.arange(18) // 2, "d": np.arange(18) % 2})
    result = linear.fit("y ~ d + (1 | g)", frame)
    assert result.pvalues["d"] == approx(ttest_rel(*scores.T).pvalue, abs=1e-4)


def test_predictions_and_effect_sizes_by_hand():
    result = linear.fit("y ~ x * d + (1 | g)", frame := synthetic())
    p, mean = result.params, frame["x"].mean()
    difference = p["d"] + mean * p["x:d"]
    (pair,) = linear.contrasts(result).to_dict("records")
    assert pair["effect_size"] == approx(difference / np.sqrt(p.filter(like="var(").sum()))
    effects = linear.marginal_effects(result).set_index("variable")["effect"]
    assert effects.tolist() == approx([p["x"] + frame["d"].mean() * p["x:d"], difference])
    predicted = linear.average_predictions(result).query("variable == 'd'")["mean"]
    assert predicted.tolist() == approx(p["Intercept"] + mean * p["x"] + np.r_[0, difference])
    new = pl.DataFrame({"x": [2.0], "d": [False], "g": [4]})
    own = result.random_effects.loc[4, "intercept"]
    assert result.predict(new, "group")["mean"].item() == approx(p["Intercept"] + 2 * p["x"] + own)


@pytest.mark.parametrize("formula", ["y ~ x + w", "y ~ x + w + (1 + x | g) + (1 | item)"])
def test_the_bootstrap_and_power_agree_with_the_errors(formula):
    result = linear.fit(formula, crossed())
    draws = linear.bootstrap(result, 150)[["x", "w"]]
    assert draws.std().tolist() == approx(result.bse[["x", "w"]].tolist(), rel=0.2)
    size, even_odds = len(result.sample.people), 2 * result.bse["w"]
    assert linear.power(result, "w", size, even_odds, replicates=150).power == approx(0.5, abs=0.13)


def test_one_step_is_exact_for_least_squares():
    result = linear.fit("y ~ x + w", synthetic(groups=8), cluster="g")
    quick, exact = linear.leave_one_out(result, 0, 0), linear.leave_one_out(result)
    assert set(quick["method"]) == {"one_step"}
    assert quick["estimate"].tolist() == approx(exact["estimate"].tolist())


def test_a_level_with_one_person_has_no_standard_error_and_spoils_no_other():
    frame = synthetic(groups=10).with_columns(rare=g == 3)
    result = linear.fit("y ~ d + rare", frame, cluster="g")
    assert result.status == "ok" and "No standard error for rare:" in result.reason
    assert linear.contrasts(result)["p_value"].isna().tolist() == [False, True]
    others = linear.fit("y ~ d", frame.filter(g != 3), cluster="g")
    assert result.bse["d"] == approx(others.bse["d"], rel=0.15)


def test_identical_groups_give_a_variance_of_zero():
    frame = pl.concat(synthetic(groups=1).with_columns(g=pl.lit(i)) for i in range(6))
    result = linear.fit("y ~ x + (1 | g)", frame)
    assert result.reason == "Boundary fit: the estimate of var(intercept) is zero."
    assert result.df["x"] == approx(90 - 2)


@pytest.mark.parametrize("scale", [1e-9, 1e9])
def test_the_outcomes_units_and_origin_do_not_matter(scale):
    frame, formula = crossed(), "y ~ x + (1 + x | g) + (1 | item)"
    plain, other = (
        linear.fit(formula, f) for f in (frame, frame.with_columns((pl.col("y") + 1e6) * scale))
    )
    assert other.status == plain.status
    assert (other.params["x"] / scale, other.pvalues["x"]) == approx(
        (plain.params["x"], plain.pvalues["x"]), 1e-4
    )


@pytest.mark.parametrize(
    ("outcome", "words"),
    [
        (pl.lit(0.1), "is 0.1 in every row"),
        (pl.lit(None), "no rows"),
        (3 * x + 1, "exactly, with no noise"),
        (3 * x + g, "grows without bound"),
        (g / 7, "never varies within a group"),
        (x.exp() * 1e200, "too large"),
    ],
)
def test_an_outcome_without_an_estimate(outcome, words):
    result = linear.fit("y ~ x + (1 | g)", synthetic().with_columns(y=outcome))
    assert result.status == "not_estimable" and words in result.reason
    assert result.params.isna().all() and result.reason in result.summary()


def test_holm_by_hand():
    adjusted = holm(np.array([0.04, np.nan, 0.01, 0.03, 0.6]))
    assert adjusted == approx([0.09, np.nan, 0.04, 0.09, 0.6], nan_ok=True)


def test_one_step_is_close_to_a_refit_where_groupings_cross():
    result = linear.fit("y ~ x + (1 + x | g) + (1 | item)", crossed(0, 60, 30))
    quick, exact = linear.leave_one_out(result, 0, 0), linear.leave_one_out(result, 60)
    assert (quick["estimate"] - exact["estimate"]).abs().max() < 0.02 * result.bse["x"]


def test_two_conditions_that_never_vary_get_no_test():
    """As with the AI share of two control groups, whose t would be rounding over rounding."""
    frame = pl.DataFrame({"arm": ["a", "b", "c"] * 7, "y": [0.1, 0.1, 0.9] * 6 + [0.1, 0.1, 0.3]})
    result = linear.fit("y ~ arm", frame)
    assert result.bse.isna().tolist()[:2] == [True, False] and "arm[T.b]" in result.reason
    assert linear.contrasts(result)["p_value"].isna().tolist() == [True, False, False]


def test_a_base_level_of_one_person_leaves_the_other_pairs_their_test():
    frame = pl.DataFrame({"arm": list("abbbccc"), "y": [9, 1, 2, 3, 4, 6, 8]})
    pairs = linear.contrasts(linear.fit("y ~ arm", frame))
    assert pairs["std_error"].isna().tolist() == [True, True, False]
    # The squared residuals sum to 2 and 8, and HC3 divides each residual by 1 - 1/3.
    assert pairs["std_error"][2] == approx(np.sqrt((2 + 8) / (2 / 3) ** 2 / 3**2))
