import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from ordinal.support import SLOPE, grid_log_likelihood, synthetic
from pytest import approx

from atwork import ordinal
from atwork.ordinal.quadrature import Likelihood

SEEDS = st.integers(0, 10_000)
ROOTS = st.tuples(st.floats(-1.5, 1.5), st.floats(-0.7, 0.7), st.floats(-0.7, 0.7))
CUTS = [-1.0, 0.2, 1.1]


def uneven(seed, points):
    frame = synthetic(seed, groups=6, size=8).sample(30, seed=seed)
    x, group = frame["x"].to_numpy()[:, None], np.unique(frame["g"], return_inverse=True)[1]
    return frame, Likelihood(
        frame["y"].to_numpy(), x, np.hstack([x**0, x]), group, len(CUTS), points
    )


@given(SEEDS, ROOTS)
def test_value_matches_an_even_grid(seed, root):
    frame, likelihood = uneven(seed, 21)
    expected = grid_log_likelihood(frame, 0.5, CUTS, *root, step=0.25)
    assert likelihood.at(np.r_[0.5, CUTS, root]).llf == approx(expected, abs=1e-5)


@settings(max_examples=10)
@given(SEEDS, ROOTS)
def test_derivatives_match_differences(seed, root):
    likelihood, theta = uneven(seed, 31)[1], np.r_[0.5, CUTS, root]
    point = likelihood.at(theta)
    for j, step in enumerate(1e-5 * np.eye(len(theta))):
        up, down = likelihood.at(theta + step), likelihood.at(theta - step)
        assert point.gradient[j] == approx((up.llf - down.llf) / 2e-5, abs=1e-4)
        assert point.information[j] == approx((down.gradient - up.gradient) / 2e-5, abs=1e-3)


@settings(max_examples=10)
@given(SEEDS, st.sampled_from([1e-3, -1.0, 1e4]), st.sampled_from([0.0, 2000.0]))
def test_fit_ignores_row_order_units_and_origin(seed, scale, origin):
    frame = synthetic(seed, groups=12, size=10, slope_sd=0.7)
    changed = frame.with_columns(x=(frame["x"] + origin) * scale).sample(
        fraction=1, shuffle=True, seed=seed
    )
    plain, other = ordinal.fit(SLOPE, frame), ordinal.fit(SLOPE, changed)
    assert plain.converged
    assert other.status == plain.status
    assert other.llf == approx(plain.llf, abs=1e-3)
    assert other.params["x"] * scale == approx(plain.params["x"], abs=1e-3)
    assert other.bse["x"] * abs(scale) == approx(plain.bse["x"], rel=2e-3)


@settings(max_examples=10)
@given(SEEDS)
def test_reversing_the_scale_mirrors_the_fit(seed):
    frame = synthetic(seed, groups=12, size=10, slope_sd=0.7)
    plain, mirrored = ordinal.fit(SLOPE, frame), ordinal.fit(SLOPE, frame.with_columns(-frame["y"]))
    assert mirrored.params["x"] == approx(-plain.params["x"], abs=1e-3)
    assert mirrored.params["cut1"] == approx(-plain.params["cut3"], abs=1e-3)
