"""Several groupings, and clustered errors. R is ordinal 2022.11-16, emmeans and clubSandwich."""

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from ordinal.support import crossed, design, synthetic
from pytest import approx
from scipy.optimize import minimize
from scipy.special import expit
from scipy.stats import t

from atwork import linear, ordinal
from atwork.errors import AtworkError
from atwork.mixed.scaling import Scaling
from atwork.ordinal.laplace import Laplace

CROSSED = "y ~ x + (1 + x | g) + (1 | item)"
NESTED = "y ~ x + (1 | g/half) + (0 + x | item)"
SEEDS = st.integers(0, 10_000)


def dense_laplace(scaling, theta):
    """The approximation from its definition, with every matrix in full."""
    sample, loadings = scaling.sample, scaling.z @ scaling.root(theta)
    s = np.hstack(
        [
            np.eye(len(p))[p.codes] * column[:, None]
            for p, at in sample.spans
            for column in loadings.T[at]
        ]
    )
    edges = np.r_[-np.inf, theta[1 : scaling.n_fixed], np.inf]

    def ends(v):
        return [expit(edges[sample.y + k] - scaling.x @ theta[:1] - s @ v) for k in (0, 1)]

    def cost(v):
        low, high = ends(v)
        return v @ v / 2 - np.log(high - low).sum(), v - s.T @ (low + high - 1)

    best = minimize(cost, np.zeros(s.shape[1]), jac=True, tol=1e-12)
    weights = sum(end * (1 - end) for end in ends(best.x))
    return -best.fun - np.linalg.slogdet(np.eye(s.shape[1]) + s.T * weights @ s)[1] / 2


@settings(max_examples=10)
@given(SEEDS, st.sampled_from([CROSSED, NESTED]))
def test_the_likelihood_and_its_gradient(seed, formula):
    frame = crossed(seed, 8, 7).sample(45, seed=seed)
    scaling = Scaling(ordinal.fit(formula, frame).sample)
    roots = np.random.default_rng(seed).normal(size=len(scaling.triangle[0]))
    laplace, theta = Laplace(scaling), np.r_[0.5, np.linspace(-1, 1, scaling.n_cuts), roots]
    llf, gradient = laplace.slope(theta)
    assert llf == approx(dense_laplace(scaling, theta), abs=1e-5)
    steps = 1e-5 * np.eye(len(theta))
    slopes = [(laplace.slope(theta + h)[0] - laplace.slope(theta - h)[0]) / 2e-5 for h in steps]
    assert gradient == approx(slopes, abs=1e-5)


@settings(max_examples=10)
@given(SEEDS, st.sampled_from([ordinal, linear]), st.sampled_from([1e-3, -1.0, 1e4]))
def test_a_fit_ignores_order_units_and_origin(seed, library, scale):
    frame = crossed(seed)
    changed = frame.with_columns(x=(frame["x"] + 50) * scale).reverse()
    plain = library.fit(CROSSED, frame)
    other = library.fit("y ~ (1 | item) + x + (1 + x | g)", changed)
    assert plain.converged and other.status == plain.status
    assert other.params["x"] * scale == approx(plain.params["x"], abs=1e-3)
    assert other.bse["x"] * abs(scale) == approx(plain.bse["x"], rel=2e-3)


def test_nested_groups_match_clmm():
    result = ordinal.fit("quality ~ x + (1 | participant/block)", design("ordinal_slope_crossed"))
    names = ["x", "var(intercept | participant)", "var(intercept | participant:block)"]
    assert result.params[names].tolist() == approx([0.448341, 1.079951, 0.017732], abs=1e-3)  # R
    assert (result.bse["x"], result.llf) == approx((0.077545, -3602.72057), abs=1e-3)  # R


def test_three_effects_of_one_grouping_are_fitted_by_laplace():
    frame = synthetic(groups=40, size=40, slope_sd=0.7)
    result, exact = (ordinal.fit(f"y ~ x + w + (1 + {z} | g)", frame) for z in ("x + w", "x"))
    assert result.statistics()["method"] == "Laplace"
    assert result.params[exact.params.index].tolist() == approx(exact.params.tolist(), abs=0.05)


@pytest.mark.parametrize("library", [ordinal, linear])
@pytest.mark.parametrize(
    ("formula", "words"),
    [
        ("y ~ x + (1 | g) + (1 | twin)", "group the rows in the same way"),
        ("y ~ x + (1 | g) + (1 | g:item)", "Every group has one row"),
        ("y ~ x + (1 | g) + (1 | one)", "one has one"),
        ("y ~ C(item) + (1 | g) + (1 | item)", "already give each item a level"),
        ("y ~ x + (1 | g) + (1 + half | item)", "var(half | item) cannot be told"),
        ("y ~ x + I(2 * x) + (1 | g) + (1 | item)", "collinear with x"),
        ("half ~ x + (1 | g) + (1 | item)", "never varies within a group"),
    ],
)
def test_data_that_cannot_support_the_groupings(library, formula, words):
    result = library.fit(formula, crossed().with_columns(twin=-pl.col("g"), one=0))
    assert result.status == "not_estimable" and words in result.reason


def test_two_vast_crossed_groupings_are_refused():
    rng = np.random.default_rng(0)
    frame = pl.DataFrame(rng.integers([4, 3500, 3500], size=(20_000, 3)), ["y", "g", "item"])
    assert "past the limit" in ordinal.fit("y ~ 1 + (1 | g) + (1 | item)", frame).reason


def test_a_term_between_groups_has_their_degrees_of_freedom():
    frame = crossed().with_columns(arm=pl.col("g") % 2)
    result = ordinal.fit("y ~ arm + x + w + (1 | g) + (1 + x | item)", frame)
    assert result.df[["arm", "x", "w"]].tolist() == [16 - 2, 12 - 1, 16 - 1]
    ratio = result.tvalues["arm"] / np.sqrt(16 / 14)
    assert result.pvalues_t["arm"] == approx(2 * t.sf(abs(ratio), 14))


def test_the_follow_ups_agree_with_refits():
    frame = crossed()
    result = ordinal.fit(CROSSED, frame)
    exact, quick = ordinal.leave_one_out(result), ordinal.leave_one_out(result, 0, 0)
    without = ordinal.fit(CROSSED, frame.filter(pl.col("g") != 3))
    assert exact.loc[3, ["estimate", "std_error"]].tolist() == approx(
        [without.params["x"], without.bse["x"]], abs=5e-4
    )
    assert set(quick["method"]) == {"one_step"}
    assert quick["estimate"].tolist() == approx(
        exact["estimate"].tolist(), abs=0.25 * result.bse["x"]
    )
    assert ordinal.bootstrap(result, 100)["x"].std() == approx(result.bse["x"], rel=0.25)
    assert ordinal.power(result, "x", 16, 0.0, replicates=100).power < 0.1
    assert ordinal.power(result, "x", 40, 1.0, replicates=10).power == 1


def test_proportional_odds_by_laplace_is_near_that_by_quadrature():
    frame = design("ordinal_zero_variance")
    one = "quality ~ x + (1 | participant)"
    tests = [
        ordinal.proportional_odds(ordinal.fit(f, frame)) for f in (one, one + " + (1 | subtask)")
    ]
    assert tests[1]["statistic"].item() == approx(tests[0]["statistic"].item(), abs=0.02)


def test_predictions_use_every_groupings_effects():
    result = ordinal.fit(CROSSED, crossed())
    effects = result.group_effects().set_index(["group_column", "group", "term"])["estimate"]
    eta = (
        effects["g", 2, "intercept"] + 1.5 * effects["g", 2, "x"] + effects["item", 5, "intercept"]
    )
    found = result.predict(pl.DataFrame({"x": [1.5], "g": [2], "item": [5]}), "group")
    assert found.loc[0, 0] == approx(expit(result.params["cut1"] - eta))


def test_marginal_means_match_emmeans():
    result = ordinal.fit("rating ~ condition + baseline", design("person_ordinal"))
    means = ordinal.marginal_means(result)
    assert means["estimate"].tolist() == approx([-0.134343, 0.146973, 0.266000], abs=1e-5)  # R
    assert means["std_error"].tolist() == approx([0.254039, 0.279469, 0.286297], abs=1e-5)  # R
    pairs = ordinal.contrasts(result)
    assert pairs["effect_size"].tolist() == approx(np.exp([0.281316, 0.400343, 0.119027]), 1e-4)


def test_clustered_errors_match_clubsandwich():
    frame = design("binary_crossed")
    result = ordinal.fit("passed ~ a * b", frame, family="binary", cluster="participant")
    assert result.bse.tolist() == approx([0.1006642, 0.0706512, 0.1013885, 0.1474132], 1e-5)  # R
    assert result.pvalues["a"] == approx(2 * t.sf(0.3264703 / 0.1006642, 39), 1e-4)
    assert result.lr_test is None


def test_repeating_each_persons_answer_adds_no_evidence():
    once = design("person_ordinal").select("participant", "condition", "rating")
    plain = ordinal.fit("rating ~ condition", once, cluster="participant")
    repeated = ordinal.fit("rating ~ condition", pl.concat([once] * 10), cluster="participant")
    assert repeated.bse.tolist() == approx(plain.bse.tolist(), rel=0.08)
    assert ordinal.bootstrap(repeated, 100).std().tolist() == approx(plain.bse.tolist(), rel=0.3)
    assert ordinal.proportional_odds(repeated)["p_value"].isna().all()
    with pytest.raises(AtworkError, match="how alike a person's rows are"):
        ordinal.power(repeated, "condition[T.b]", 50)


@pytest.mark.parametrize("library", [ordinal, linear])
def test_another_groupings_random_part_does_not_make_a_persons_rows_independent(library):
    frame, terms = crossed(1, 40, 20).with_columns(arm=pl.col("g") % 2), ["arm", "half"]
    formula = "y ~ arm + half + (1 | item)"
    clustered, both = (
        library.fit(formula, frame, cluster="g"),
        library.fit(formula + " + (1 | g)", frame),
    )
    ratios = [(fit.bse / fit.params)[terms].tolist() for fit in (clustered, both)]
    assert ratios[0] == approx(ratios[1], rel=0.25)
    assert library.fit(formula, frame).bse["arm"] < clustered.bse["arm"] / 2


def test_a_binary_models_predictions_are_the_ordered_logits():
    frame = crossed().with_columns(y=pl.col("y") > 1)
    binary, plain = (ordinal.fit(CROSSED, frame, family=name) for name in ("binary", "ordinal"))
    assert binary.params["Intercept"] == approx(-plain.params["cut1"])
    tables = [
        ordinal.average_predictions(fit)[["probability", "std_error"]] for fit in (binary, plain)
    ]
    assert tables[0].to_numpy() == approx(tables[1].to_numpy())
    assert "takes two" in ordinal.fit(CROSSED, crossed(), family="binary").reason
