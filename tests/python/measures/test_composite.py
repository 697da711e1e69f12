import math

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from atwork.measures.composite import composite_usage, usage_loadings


def measures(raw, words=0, numbers=0, is_reference=True):
    return pl.DataFrame(
        {
            "participant_id": "p",
            "task": "main",
            "subtask_id": "s",
            "semantic_raw": [float(value) for value in raw],
            "semantic_adjusted": [-float(value) for value in raw],
            "word_overlap": words,
            "number_matches": numbers,
            "is_reference": is_reference,
        }
    )


def similarity(raw, measure="raw", steepness=None):
    return composite_usage(measures(raw), measure, steepness)["semantic_similarity"].to_list()


def test_the_default_steepness_maps_the_quartiles_to_quarters():
    assert similarity([1, 2, 3, 4, 5]) == pytest.approx([0.1, 0.25, 0.5, 0.75, 0.9])
    assert similarity([1, 2, 3, 4, 5], "adjusted") == pytest.approx([0.9, 0.75, 0.5, 0.25, 0.1])
    assert similarity([1, 2, 3], steepness=math.log(4)) == pytest.approx([0.2, 0.5, 0.8])


def test_without_an_iqr_the_standard_deviation_serves():
    assert similarity([0] * 8 + [3])[-1] == pytest.approx(729 / 730)  # the deviation is 1
    assert similarity([2, 2]) == [0.5, 0.5]


def test_a_constant_column_is_left_out_and_the_composite_is_not_centred():
    rows = measures([1, 2, 3], words=[0, 1, 3])
    loadings = usage_loadings(rows, "raw", None)
    assert loadings["is_used"].to_list() == [True, True, False]
    assert loadings["variance_explained"][0] == pytest.approx(1)
    # Similarities 0.1, 0.5, 0.9 over 0.4, plus 0, 1, 2 doublings, at equal loadings.
    expected = np.array([0.25, 2.25, 4.25]) / math.sqrt(2)
    assert composite_usage(rows, "raw", None)["composite_usage"].to_list() == pytest.approx(
        expected
    )


def test_nothing_to_fit_on_gives_null():
    for rows in (measures([1]), measures([1, 2], is_reference=False)):
        assert composite_usage(rows, "raw", None)["composite_usage"].is_null().all()


@given(st.integers(0, 10**6))
def test_loadings_are_numpys_and_other_cohorts_do_not_move_them(seed):
    rng = np.random.default_rng(seed)
    raw = rng.random(30)
    rows = measures(raw, rng.poisson(20 * raw), rng.poisson(3 * raw), np.arange(30) < 20)
    scored = composite_usage(rows, "raw", None).head(20)
    assert scored.equals(composite_usage(rows.head(20), "raw", None))
    columns = [
        scored["semantic_similarity"],
        *np.log1p(rows.head(20)["word_overlap", "number_matches"].to_numpy().T),
    ]
    first = np.linalg.eigh(np.corrcoef(columns))[1][:, -1]
    assert usage_loadings(rows, "raw", None)["loading"].to_list() == pytest.approx(
        first * np.sign(first.sum())
    )
