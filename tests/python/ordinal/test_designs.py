"""Agreement with clmm, glmer, lmerTest, sandwich and emmeans, on synthetic data."""

import json

import polars as pl
import pytest
from pytest import approx
from studies import FIXTURES

from atwork import linear, ordinal

CASES = json.loads((FIXTURES / "designs" / "expected.json").read_bytes())["cases"]


def fitted(case):
    frame = pl.read_csv(FIXTURES / "designs" / case["file"])
    if case["family"] == "continuous":
        return linear.fit(case["formula"], frame)
    return ordinal.fit(case["formula"], frame, family=case["family"])


def near(case, expected, what):
    within = case["tolerance"]
    return approx(expected, abs=within.get(f"{what}_abs", 0), rel=within.get(f"{what}_rel", 0))


@pytest.mark.parametrize("name", CASES)
def test_fit(name):
    case = CASES[name]
    result = fitted(case)
    assert (result.status, result.nobs) == ("boundary" if case["boundary"] else "ok", case["nobs"])
    assert {part.name: len(part) for part in result.sample.parts} == case["n_groups"]
    assert result.llf == near(case, case["loglik"], "loglik")
    ours = {"coef": result.params, "coef_se": result.bse, "p": result.pvalues, "df": result.df}
    for what in ours.keys() & case.keys():
        assert ours[what][list(case[what])].to_dict() == near(case, case[what], what)
    variances = {}
    for group, entries in case["variances"].items():
        ending = f" | {group})" if len(case["n_groups"]) > 1 else ")"
        for entry, value in entries.items():
            variances["var(residual)" if group == "residual" else entry[:-1] + ending] = value
    assert result.params.drop(list(case["coef"])).to_dict() == near(case, variances, "variances")


@pytest.mark.parametrize("name", [name for name in CASES if "contrasts" in CASES[name]])
def test_means_and_contrasts(name):
    case = CASES[name]
    result = fitted(case)
    means = linear.marginal_means(result).query("variable == 'condition'").set_index("level")
    pairs = linear.contrasts(result).query("variable == 'condition'")
    pairs.index = pairs["level"] + " - " + pairs["base_level"]
    columns = {
        "estimate": ("estimate", "coef"),
        "se": ("std_error", "coef_se"),
        "df": ("df", "df"),
        "lower": ("ci_low", "coef"),
        "upper": ("ci_high", "coef"),
        "p": ("p_value", "p"),
        "p_holm": ("p_holm", "p"),
    }
    for table, expected in ((means, case["marginal_means"]["levels"]), (pairs, case["contrasts"])):
        assert list(table.index) == list(expected)
        for row, values in expected.items():
            for key, value in values.items():
                column, tolerance = columns[key]
                assert table.loc[row, column] == near(case, value, tolerance), (row, key)
