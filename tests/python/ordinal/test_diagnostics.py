"""Values marked R come from ordinal 2022.11-16, with nAGQ = 7, on sim_table3.csv."""

import numpy as np
import polars as pl
import pytest
from ordinal.support import INTERCEPT, SLOPE, synthetic, table3
from pytest import approx
from scipy.stats import norm

from atwork import ordinal

TABLE3 = "quality ~ in_transcript + (1 | participant)"


def test_comparison_matches_clmm():
    found = ordinal.compare("quality ~ 1 + (1 | participant)", TABLE3, table3())
    assert (found.reduced.llf, found.full.llf) == approx(
        (-3571.453065, -3553.420160), abs=1e-3
    )  # R
    assert (found.test.statistic, found.test.df) == approx((36.06581, 1), abs=2e-3)


def test_comparison_uses_common_rows():
    frame = synthetic().with_columns(w=pl.when(pl.col("d")).then("w"))
    found = ordinal.compare(INTERCEPT, "y ~ x + w + (1 | g)", frame)
    assert found.reduced.nobs == found.full.nobs == frame["d"].sum()
    assert found.reduced.llf == approx(ordinal.fit(INTERCEPT, frame.filter("d")).llf)


def test_comparison_of_random_parts():
    assert ordinal.compare("y ~ x", INTERCEPT, synthetic()).test.distribution == "chibar2(01)"
    assert ordinal.compare(INTERCEPT, SLOPE, synthetic()).test.distribution == "chi2(2)"
    with pytest.raises(ordinal.FormulaError, match="not nested"):
        ordinal.compare(INTERCEPT, "y ~ w + d + (1 | g)", synthetic())


def test_proportional_odds_matches_clmm2_nominal():
    row = ordinal.proportional_odds(ordinal.fit(TABLE3, table3())).iloc[0]
    assert (row["statistic"], row["df"]) == approx((7.888600, 4), abs=2e-3)  # R


def test_proportional_odds_names_the_term_at_fault():
    spread = synthetic(cuts=(-0.4, 0, 0.4))["y"]  # where d holds, grades move to both ends
    frame = synthetic().with_columns(y=pl.when("d").then(spread).otherwise("y"))
    table = ordinal.proportional_odds(ordinal.fit("y ~ w + d + (1 | g)", frame)).set_index("term")
    assert table["df"].to_dict() == {"w": 2, "d": 2, "(all)": 4}
    assert table.loc["d", "p_value"] < 1e-6 and table.loc["w", "p_value"] > 0.05


def test_proportional_odds_gives_no_figure_for_an_empty_cell():
    frame = synthetic().filter(~pl.col("d") | (pl.col("y") < 3))
    row = ordinal.proportional_odds(ordinal.fit("y ~ d + (1 | g)", frame)).iloc[0]
    assert np.isnan(row["p_value"]) and "Too few rows" in row["reason"]


def test_leave_one_out_matches_clmm():
    row = ordinal.leave_one_out(ordinal.fit(TABLE3, table3())).query("group == 3").iloc[0]
    assert (row["estimate"], row["std_error"]) == approx((0.395196, 0.079266), abs=1e-4)  # R


@pytest.mark.parametrize("slope_sd", [0, 0.7])
def test_one_step_is_close_to_a_refit(slope_sd):
    result = ordinal.fit(SLOPE, synthetic(groups=60, size=12, slope_sd=slope_sd))
    quick, exact = ordinal.leave_one_out(result), ordinal.leave_one_out(result, refit_up_to=60)
    assert set(exact["method"]) == {"refit"} and (quick["method"] == "one_step").mean() > 0.9
    assert quick["estimate"].tolist() == approx(
        exact["estimate"].tolist(), abs=0.03 * result.bse["x"]
    )
    assert quick["std_error"].tolist() == approx(exact["std_error"].tolist(), rel=0.05)


@pytest.mark.parametrize("refit_up_to", [0, 50])
def test_a_term_that_rests_on_one_group(refit_up_to):
    frame = synthetic(groups=12).with_columns(w=pl.col("w") * (pl.col("g") == 5))
    table = ordinal.leave_one_out(ordinal.fit("y ~ w + (1 | g)", frame), refit_up_to)
    failed = table[table["estimate"].isna()]
    assert failed["group"].tolist() == [5] and "w is constant" in failed["reason"].iloc[0]


def test_bootstrap_is_seeded_and_agrees_with_the_information():
    result = ordinal.fit(INTERCEPT, synthetic())
    draws = ordinal.bootstrap(result, 150, seed=1)
    assert draws.std().tolist() == approx(result.bse.tolist(), rel=0.2)
    assert ((draws.mean() - result.params).abs() < 0.35 * result.bse).all()
    assert draws[:3].equals(ordinal.bootstrap(result, 3, seed=1))
    assert not draws[:3].equals(ordinal.bootstrap(result, 3, seed=2))


def test_bootstrap_leaves_out_cutpoints_when_a_grade_goes_missing():
    y = pl.col("y")
    frame = synthetic(groups=10).filter((y > 0) | y.is_first_distinct())
    counts = ordinal.bootstrap(ordinal.fit(INTERCEPT, frame), 20).count()
    assert counts["x"] == counts["var(intercept)"] == 20
    assert 0 < counts["cut1"] == counts["cut3"] < 20


@pytest.mark.parametrize(("effect", "within"), [(0.0, 0.025), (0.35, 0.09)])
def test_power_agrees_with_the_normal_approximation(effect, within):
    result = ordinal.fit("y ~ x + w + (1 | g)", synthetic(groups=40, size=10))
    found = ordinal.power(result, "w", 20, effect, replicates=400)
    shift = effect / (result.bse["w"] * np.sqrt(40 / 20))
    expected = norm.sf(2.093 - shift) + norm.cdf(-2.093 - shift)  # 2.093 is t(19) at 5%
    assert found.power == approx(expected, abs=within)
