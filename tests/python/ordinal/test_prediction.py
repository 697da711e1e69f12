import numpy as np
import polars as pl
import pytest
from ordinal.support import INTERCEPT, SLOPE, synthetic
from pytest import approx
from scipy.integrate import quad
from scipy.special import expit
from scipy.stats import norm

from atwork import ordinal

FRAME = synthetic(groups=20, size=10, sd=2, slope_sd=1)


def cells(below):
    return np.diff(below, prepend=0, append=1)


def population(params, x, d=0):
    """Each row's category probabilities under y ~ x * d + (1 + x | g), by 80-point quadrature."""
    slope, flag, both, *cuts, var0, var1, cov = params
    nodes, weights = np.polynomial.hermite_e.hermegauss(80)
    sd = np.sqrt(var0 + 2 * cov * x + var1 * x**2)
    eta = (slope * x + flag * d + both * x * d)[:, None] + sd[:, None] * nodes
    return cells(
        expit(np.array(cuts) - eta[..., None]).transpose(0, 2, 1) @ weights / weights.sum()
    )


def test_three_levels_of_prediction():
    result = ordinal.fit(SLOPE, FRAME)
    p, new = result.params, pl.DataFrame({"x": [2.0, None, 2.0], "g": [4, 4, 99]})
    distance = p.filter(like="cut").to_numpy() - 2 * p["x"]
    sd = np.sqrt(p["var(intercept)"] + 4 * p["cov(intercept,x)"] + 4 * p["var(x)"])
    averaged = [quad(lambda v, a=a: expit(a - sd * v) * norm.pdf(v), -9, 9)[0] for a in distance]
    own = result.random_effects.loc[4] @ [1, 2]

    assert result.predict(new).loc[0].tolist() == approx(cells(averaged), abs=1e-6)
    assert result.predict(new, "typical").loc[0].tolist() == approx(cells(expit(distance)))
    by_group = result.predict(new, "group")
    assert by_group.loc[0].tolist() == approx(cells(expit(distance - own)))
    assert by_group.loc[1:].isna().all(axis=None)


def test_new_rows_are_coded_as_the_fitted_ones():
    frame = FRAME.with_columns(level=pl.Series(["a", "b"] * 100))
    result = ordinal.fit("y ~ scale(x) + level + (1 | g)", frame)
    assert result.predict(frame[[5]]).to_numpy() == approx(result.predict().to_numpy()[[5]])
    with pytest.raises(ordinal.FormulaError):
        result.predict(frame.with_columns(level=pl.lit("c")))


def test_posterior_sd_matches_an_even_grid():
    result = ordinal.fit(INTERCEPT, FRAME)
    p, rows, u = result.params, FRAME.filter(g=3), np.linspace(-12, 12, 2001)
    eta = p["x"] * rows["x"].to_numpy() + u[:, None]
    chances = cells(expit(p.filter(like="cut").to_numpy() - eta[..., None]))[
        :, range(10), rows["y"]
    ]
    weights = chances.prod(axis=1) * np.exp(-(u**2) / (2 * p["var(intercept)"]))
    expected = np.sqrt(np.cov(u, aweights=weights, ddof=0))
    assert result.random_effects_sd.loc[3, "intercept"] == approx(expected, rel=5e-3)


def test_effects_and_errors_match_numerical_differences():
    result = ordinal.fit("y ~ x * d + (1 + x | g)", FRAME)
    x, d, params = FRAME["x"].to_numpy(), FRAME["d"].to_numpy(), result.params.to_numpy()
    effects, predictions = ordinal.marginal_effects(result), ordinal.average_predictions(result)
    checks = [
        (
            effects.query("variable == 'x' and contrast == 'per unit'"),
            lambda p: (population(p, x + 1e-4, d) - population(p, x - 1e-4, d)) / 2e-4,
        ),
        (
            effects.query("variable == 'd' and contrast == '1 vs 0'"),
            lambda p: population(p, x, 1) - population(p, x, 0),
        ),
        (predictions.query("variable == 'd' and value == 1"), lambda p: population(p, x, 1)),
    ]
    for table, rows in checks:
        steps = 1e-4 * np.eye(len(params))
        gradient = np.array([(rows(params + h) - rows(params - h)).mean(0) / 2e-4 for h in steps])
        errors = np.sqrt((gradient.T @ result.cov_params().to_numpy() @ gradient).diagonal())
        assert table.iloc[:, 3].tolist() == approx(rows(params).mean(axis=0), abs=1e-5)
        assert table["std_error"].tolist() == approx(errors, rel=1e-3)
        assert (table["ci_high"] - table["ci_low"]).tolist() == approx(3.92 * errors, rel=0.05)


def test_a_step_has_no_derivative():
    effects = ordinal.marginal_effects(ordinal.fit("y ~ w + I(1.0 * (x > 0)) + (1 | g)", FRAME))
    assert effects.groupby("variable")["effect"].count().to_dict() == {"w": 4, "x": 0}


def test_a_spline_has_the_effect_of_the_polynomial_it_spans():
    spline, cubic = (
        ordinal.marginal_effects(ordinal.fit(f"y ~ {terms} + (1 | g)", FRAME))["effect"].tolist()
        for terms in ("bs(x, df=3)", "x + I(x**2) + I(x**3)")
    )
    assert spline == approx(cubic, abs=1e-6)
