"""Agreement with other programs."""

import json
import subprocess
import sys

import numpy as np
import polars as pl
import pytest
from ordinal.support import DATA, synthetic, table3
from pytest import approx

from atwork import ordinal

CASES = json.loads((DATA / "reference.json").read_text())["cases"]
TABLE3 = CASES["sim_table3"]


@pytest.mark.parametrize("name", CASES)
def test_matches_41_point_quadrature(name, request):
    case = CASES[name]
    folder = DATA if name.startswith("sim_") else request.getfixturevalue("shared") / "ordinal"
    frame = pl.read_csv(folder / case["file"], infer_schema_length=None)
    result = ordinal.fit(case["formula"], frame)
    within = case["tolerance"]
    estimates = [*case["coef"].values(), *case["cutpoints"], *case["variance"].values()]
    errors = [*case["coef_se"].values(), *case["cutpoints_se"], *case["variance_se"].values()]
    intervals = np.array(list(case["variance_ci95"].values()))

    assert (result.status, result.nobs, result.n_groups) == ("ok", case["n_obs"], case["n_groups"])
    assert result.params[list(case["coef"])].to_dict() == approx(
        case["coef"], abs=within["estimate_abs"]
    )
    assert result.params.tolist() == approx(estimates, abs=within["estimate_abs"])
    assert result.bse.tolist() == approx(errors, rel=within["se_rel"])
    assert result.llf == approx(case["loglik"], abs=within["loglik_abs"])
    assert result.aic == approx(case["aic"], abs=2 * within["loglik_abs"])
    assert result.conf_int().to_numpy()[-len(intervals) :] == approx(intervals, rel=0.005)
    assert result.random_effects.to_numpy()[:3] == approx(
        np.array(case["posterior_means_first_3_groups"]), abs=0.005
    )
    test, expected = result.lr_test, case["lr_test"]
    assert test.statistic == approx(expected["statistic"], abs=2 * within["loglik_abs"])
    assert test.distribution == expected["distribution"]
    assert test.p_value == approx(expected["p"], rel=0.02, abs=0)


def test_derived_figures_match_hand_calculation():
    # From the reference: b = 0.584870, se = 0.195221, var = 1.066152, and t(33) = 2.034515.
    result = ordinal.fit(TABLE3["formula"], table3())
    expected = {
        "z": 2.99594,
        "p_value": 0.002736,
        "ci_low": 0.202244,
        "ci_low_t": 0.187690,
        "ci_high_t": 0.982050,
        "odds_ratio": 1.794758,
        "odds_ratio_low": 1.224147,
        "slope_low": -0.447676,
        "slope_odds_ratio_high": 5.04005,
    }
    assert result.terms().loc["in_transcript", list(expected)].to_dict() == approx(
        expected, rel=1e-3
    )
    assert 0.005 < result.pvalues_t["in_transcript"] < 0.0053  # t(33) is 3.008 at 0.005
    assert result.bic == approx(2 * 3497.65003 + 9 * np.log(2494), abs=1e-3)
    assert result.wald_test.statistic == approx(2.99594**2, rel=1e-3)
    assert result.correlation == approx(-0.040624, abs=1e-4)
    assert "cov(intercept,in_transcript)" in result.summary()


def test_plain_ordered_logit_matches_statsmodels():
    from statsmodels.miscmodels.ordinal_model import OrderedModel

    frame = synthetic().to_pandas()
    peer = OrderedModel(frame["y"], frame[["x", "w"]], distr="logit").fit(method="newton", disp=0)
    result = ordinal.fit("y ~ x + w", frame)
    assert result.llf == approx(peer.llf)
    assert result.params[:2].tolist() == approx(peer.params[:2].tolist(), abs=1e-5)
    assert result.bse[:2].tolist() == approx(peer.bse[:2].tolist(), rel=1e-4)
    assert result.predict().to_numpy() == approx(peer.predict(), abs=1e-5)


def test_imports_nothing_heavy():
    code = "import sys, atwork.ordinal; print({'torch', 'dbt', 'statsmodels'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
