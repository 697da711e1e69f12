"""Awkward data get the right answer or an honest status."""

import numpy as np
import polars as pl
import pytest
from ordinal.support import INTERCEPT, SLOPE, grid_log_likelihood, grid_log_likelihood_at, synthetic
from pytest import approx
from scipy.optimize import minimize

from atwork import ordinal
from atwork.errors import AtworkError

x, y, g, d = map(pl.col, "xygd")


def copies(frame, count=8):
    """Identical groups: nothing varies between them."""
    return pl.concat(frame.with_columns(g=pl.lit(i)) for i in range(count))


def assert_refused(result, *words, status="not_estimable"):
    assert (result.status, result.converged) == (status, False)
    assert all(word in result.reason for word in words), result.reason
    assert result.params.isna().all() and result.bse.isna().all() and np.isnan(result.llf)
    assert result.reason in result.summary()
    with pytest.raises(AtworkError, match="no estimates"):
        result.predict()


@pytest.mark.parametrize("formula", [INTERCEPT, SLOPE])
def test_zero_variance_is_the_plain_ordered_logit(formula):
    frame = copies(synthetic(groups=1, size=40))
    result, plain = ordinal.fit(formula, frame), ordinal.fit("y ~ x", frame)
    assert (result.status, result.converged) == ("boundary", True)
    assert "var(intercept)" in result.reason
    assert (result.params[4:] == 0).all() and result.bse[4:].isna().all()
    assert result.params[:4].tolist() == approx(plain.params.tolist(), abs=1e-5)
    assert result.bse[:4].tolist() == approx(plain.bse.tolist(), rel=1e-4)
    assert result.lr_test.p_value == 1
    assert np.isnan(result.correlation)


def test_zero_slope_variance_is_the_intercept_model():
    half = synthetic(groups=10, size=10)
    frame = pl.concat([half, half.with_columns(-x)])  # every group's slope is exactly 0
    result, simpler = ordinal.fit(SLOPE, frame), ordinal.fit(INTERCEPT, frame)
    assert result.reason == "Boundary fit: the estimate of var(x) is zero."
    assert result.llf == approx(simpler.llf, abs=1e-6)
    assert result.bse[:4].tolist() == approx(simpler.bse[:4].tolist(), rel=1e-3)


def test_zero_intercept_variance_with_a_varying_slope():
    half = synthetic(groups=10, size=10, sd=0, slope_sd=1.5)
    frame = pl.concat([half, half.with_columns(x=-x, y=3 - y)])  # every intercept is exactly 0
    result, simpler = ordinal.fit(SLOPE, frame), ordinal.fit("y ~ x + (0 + x | g)", frame)
    assert result.reason == "Boundary fit: the estimate of var(intercept) is zero."
    assert result.params["var(x)"] == approx(simpler.params["var(x)"], rel=1e-3)
    assert result.bse["x"] == approx(simpler.bse["x"], rel=0.01)


@pytest.mark.parametrize("sign", [1, -1])
def test_perfect_correlation(sign):
    frame = synthetic(2, groups=10, size=12).with_columns(sign * x)
    result = ordinal.fit(SLOPE, frame)
    best = minimize(
        lambda t: -grid_log_likelihood(frame, t[0], np.sort(t[1:4]), *t[4:], step=0.25),
        [0, -1, 0, 1, 1, 0],
    )
    assert result.status == "boundary"
    assert result.correlation == approx(np.sign(best.x[4] * best.x[5]))
    assert f"is {result.correlation:+.0f}" in result.reason
    assert result.llf == approx(-best.fun, abs=0.01)
    assert result.params["x"] == approx(best.x[0], abs=0.005)


@pytest.mark.parametrize(("small_groups", "low"), [(18, True), (26, False)])
def test_finds_the_higher_of_two_maxima(small_groups, low):
    """Large groups that agree pull the variance to 0, and small ones that differ pull it up."""
    large = copies(synthetic(groups=1, size=300, sd=0), 12)
    small = synthetic(1, small_groups, size=3, sd=4).with_columns((g + 100).cast(pl.Int32))
    frame = pl.concat([large, small])
    result, plain = ordinal.fit(INTERCEPT, frame), ordinal.fit("y ~ x", frame).params
    profile = [grid_log_likelihood(frame, plain["x"], plain[1:], sd, step=0.03) for sd in (0, 1, 2)]
    assert profile[0] > profile[1] < profile[2]
    assert result.llf > max(profile) - 0.01
    assert (result.params["var(intercept)"] == 0) == low


def test_unused_middle_category_is_left_out():
    frame = synthetic()
    result = ordinal.fit(INTERCEPT, frame.with_columns(y.replace({2: 4, 3: 5})))
    assert result.categories == list(result.predict().columns) == [0, 1, 4, 5]
    assert result.params.to_dict() == approx(ordinal.fit(INTERCEPT, frame).params.to_dict())


def test_groups_with_one_row_or_one_grade():
    frame = synthetic(groups=20, size=10, slope_sd=0.8)
    frame = frame.with_columns(y=pl.when(g == 0).then(3).when(g == 1).then(0).otherwise(y))
    frame = frame.filter((g < 14) | g.is_first_distinct())
    result = ordinal.fit(SLOPE, frame)
    assert (result.status, result.n_groups) == ("ok", 20)
    assert result.llf == approx(grid_log_likelihood_at(result, frame), abs=0.015)


def test_adds_points_when_seven_are_too_few():
    frame = synthetic(groups=80, size=4, sd=6)
    result = ordinal.fit(INTERCEPT, frame)
    assert result.status == "ok" and result.estimate.points > 7
    assert result.llf == approx(grid_log_likelihood_at(result, frame, step=0.02), abs=0.015)


@pytest.mark.parametrize(("asked", "used"), [(1, range(3, 8)), (15, [15])])
def test_quadrature_points_are_a_setting(asked, used):
    result = ordinal.fit(INTERCEPT, synthetic(), quadrature_points=asked)
    assert result.estimate.points in used
    assert result.llf == approx(grid_log_likelihood_at(result, synthetic()), abs=0.015)


def test_wild_scales_together():
    frame, formula = synthetic(slope_sd=0.6), "y ~ x * w + (1 + x | g)"
    plain = ordinal.fit(formula, frame)
    result = ordinal.fit(formula, frame.with_columns(x * 1e-3, pl.col("w") * 1e4))
    units = np.array([1e-3, 1e4, 10, 1, 1, 1, 1, 1e-6, 1e-3])
    assert result.status == "ok"
    assert (result.params * units).tolist() == approx(plain.params.tolist(), rel=1e-5)
    assert (result.bse * units).tolist() == approx(plain.bse.tolist(), rel=1e-5)


def test_a_far_outlier_on_the_expected_side_changes_nothing():
    frame = synthetic()
    outlier = frame.head(1).with_columns(x=pl.lit(1e6), y=pl.lit(3, pl.Int64))
    result = ordinal.fit(INTERCEPT, pl.concat([frame, outlier]))
    assert result.params.to_dict() == approx(
        ordinal.fit(INTERCEPT, frame).params.to_dict(), abs=1e-4
    )


def test_a_contrary_outlier_does_not_trap_the_fit_at_a_zero_slope():
    frame = synthetic(slope_sd=0.5)
    frame = pl.concat([frame, frame.head(1).with_columns(x=pl.lit(1e5), y=pl.lit(0, pl.Int64))])
    result = ordinal.fit(SLOPE, frame)
    at_truth = grid_log_likelihood(frame, 0.8, [-1.5, 0, 1.5], 1, 0, 0.5)
    assert not result.converged or result.llf > at_truth


@pytest.mark.parametrize(
    ("column", "words"),
    [
        (pl.lit(0.1), ["bad is constant"]),
        (pl.lit(True), ["bad is constant"]),
        (pl.lit("a"), ["bad is constant"]),
        (3 - 1e4 * x, ["bad is collinear with x in"]),
        (x - pl.col("w"), ["bad is collinear with x, w"]),
        (x.exp() * 1e200, ["bad is too large"]),
        (y + 0.1 * x.tanh(), ["Separation", "by bad,"]),  # complete
        (d & (y == 3), ["Separation", "by bad,"]),  # quasi-complete, in the top grade
        (1e-6 * (d & (y == 0)), ["Separation", "by bad,"]),
        (y >= 2, ["Separation", "by bad,"]),  # a cutpoint runs off with the coefficient
        ((y >= 2) | (d & (y == 1)), ["Separation", "by bad,"]),  # the sides share a grade
        (y - x, ["Separation", "by x, bad,"]),  # neither separates alone
        (
            pl.when(d & (y == 3))
            .then(pl.lit("c"))
            .when(d)
            .then(pl.lit("b"))
            .otherwise(pl.lit("a")),
            ["Separation", "by bad[T.c],"],
        ),
    ],
)
def test_a_column_without_an_estimate_is_named(column, words):
    frame = synthetic(groups=10).with_columns(bad=column)
    assert_refused(ordinal.fit("y ~ x + w + bad + (1 + x | g)", frame), *words)


@pytest.mark.parametrize("exception", [0, 2])
def test_one_contrary_row_ends_separation(exception):
    rare = (d & (y == 3)) | ((y == exception) & y.is_first_distinct())
    assert ordinal.fit("y ~ x + rare + (1 | g)", synthetic().with_columns(rare=rare)).status == "ok"


@pytest.mark.parametrize(
    ("formula", "frame", "words"),
    [
        (SLOPE, synthetic().clear(), "no rows"),
        (SLOPE, synthetic().with_columns(y=None), "no rows"),
        (SLOPE, synthetic().with_columns(y=2), "is 2 in every row"),
        (SLOPE, synthetic().with_columns(y="w"), "450 distinct values"),
        (SLOPE, synthetic(groups=2, size=2, sd=0), "Too few rows"),
        (SLOPE, synthetic(groups=1), "two groups"),
        (INTERCEPT, synthetic(size=1), "one row"),
        (INTERCEPT, synthetic().with_columns(y=g % 4), "never varies within a group"),
        (SLOPE, synthetic().with_columns(x=g % 2), "var(x) cannot be told"),
        ("y ~ x + (1 + w | g)", synthetic().with_columns(w=1), "slope on w is constant"),
    ],
)
def test_data_that_cannot_support_the_model(formula, frame, words):
    assert_refused(ordinal.fit(formula, frame), words)


@pytest.mark.parametrize("formula", [INTERCEPT, SLOPE])
def test_separation_within_groups_gives_no_estimate(formula):
    frame = synthetic(groups=10, size=10).with_columns(y=(x > (g - 4.5) / 3).cast(int))
    result = ordinal.fit(formula, frame)
    assert not result.converged and "var(intercept)" in result.reason
