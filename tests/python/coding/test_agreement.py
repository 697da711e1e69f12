"""Suggestions against blind codes: their figures, and that they never saw those codes."""

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from sklearn.metrics import f1_score

from atwork.coding.agreement import suggestion_agreement
from atwork.coding.held_out import deal_folds, plan_rounds, suggest_out_of_sample
from atwork.coding.material import Material, Place, Utterance
from atwork.coding.passes import Pass

COLUMNS = "participant_id code n_utterances n_given n_chosen n_with_suggestions n_with_coders"


def agreement(rows, is_double=False):
    tallies = pl.DataFrame(rows, COLUMNS.split(), orient="row")
    tallies = tallies.with_columns(speaker=pl.lit("user"), is_subtask=True, is_double=is_double)
    found = suggestion_agreement(tallies, 1).to_dicts()
    return {(row["sample"], row["rater"], row["code"]): row for row in found}


def test_figures_by_hand():
    found = agreement(
        [
            ("p", "a", 4, 2, 2, 1, 2),
            ("p", "b", 4, 0, 1, 0, 0),
            ("q", "a", 4, 1, 1, 1, 0),
            ("q", "c", 4, 1, 0, 0, 1),
        ],
        is_double=True,
    )
    # Of a's 16 values 6 are yes, and 2 utterances clash: 1 - 15 * 2 / (6 * 10).
    assert found["blind", "suggestions", "a"]["alpha"] == approx(0.5)
    # Nobody gave b, so the mean is over a and c.
    mean = found["blind", "suggestions", None]
    assert [mean[name] for name in ("alpha", "f1", "n_codes", "n_chosen")] == approx(
        [0.25, 1 / 3, 2, 4]
    )
    # p's two are guessed at q's rate of 1/4, and q's one at 1/2: 1 match, of 3 given and 3 chosen.
    assert found["blind", "base_rates", "a"]["f1"] == approx(1 / 3)
    assert found["double", "coders", None]["f1"] == approx((2 / 3 + 1) / 2)
    assert ("blind", "coders", None) not in found and mean["alpha_low"] is None


def test_intervals_resample_people_and_not_utterances():
    """Half of the people are matched in full and half not at all, so F1 is a share of 20."""
    found = agreement([(f"p{n}", "a", 1000, 100, 100, 100 * (n % 2), 0) for n in range(20)])
    row = found["blind", "suggestions", "a"]
    assert row["f1_high"] - row["f1"] == approx(2.093 * np.sqrt(0.25 / 19), rel=0.07)


@given(st.integers(0, 1000))
def test_f1_per_code_is_scikit_learns(seed):
    truth, chosen = np.random.default_rng(seed).random((2, 3, 9, 4)) < 0.3
    truth[0, 0] = True
    counts = np.stack([truth.sum(1), chosen.sum(1), (truth & chosen).sum(1)], axis=2)
    rows = [(f"p{p}", f"c{c}", 9, *counts[p, c].tolist(), 0) for p, c in np.ndindex(3, 4)]
    expected = f1_score(truth.reshape(-1, 4), chosen.reshape(-1, 4), average="macro")
    assert agreement(rows)["blind", "suggestions", None]["f1"] == approx(expected)


def planned(material, coded):
    """Each utterance to be scored, whether it is suggested for, and the examples that it sees."""

    def plan(asked, groups):
        folds = deal_folds(material, asked, groups)
        return [
            [
                (number, is_open, np.flatnonzero(folds & ~unseen))
                for number, is_open, unseen in zip(*one, strict=True)
            ]
            for one in plan_rounds(material, asked, folds, groups)
        ]

    return suggest_out_of_sample(plan, material, coded)


@given(st.lists(st.sampled_from(["open", "read", "blind"]), min_size=2, max_size=24))
def test_with_blind_codes_everyone_is_suggested_for_once_and_without_their_own(states):
    said = [
        Utterance(Place(f"p{n // 2:02}", n, "user"), "main", "", [(0, 0)] * 2)
        for n in range(len(states))
    ]
    material, states = Material(said, [], frozenset(), frozenset()), np.array(states)
    is_read, is_blind = states != "open", states == "blind"
    labels = is_read[:, None]
    coded = Pass(np.arange(1), ~is_read, is_read, labels, labels.repeat(2, 0), is_blind, [])
    people, suggested = material.people, []
    for rows in planned(material, coded):
        own = [number for number, is_open, _ in rows if is_open]
        suggested += own
        for number, is_open, seen in rows:
            assert number not in seen and is_read[seen].all()
            if is_blind.any():
                assert not {*people[seen], *people[[] if is_open else [number]]} & {*people[own]}
    assert sorted(suggested) == [*np.flatnonzero(~is_read | is_blind.any())]


@pytest.mark.parametrize(
    ("n_coded", "n_sentences", "teachers"),
    [(4, 1, {3, 4}), (16, 1, {14}), (12, 500, {9})],
)
def test_coded_and_uncoded_people_learn_from_as_many(n_coded, n_sentences, teachers):
    spans = [(0, 0)] * n_sentences
    said = [Utterance(Place(f"p{n:02}", 1, "user"), "main", "", spans) for n in range(30)]
    material, is_read = Material(said, [], frozenset(), frozenset()), np.arange(30) >= 30 - n_coded
    labels = is_read[:, None]
    by_sentence = labels.repeat(n_sentences, 0)
    coded = Pass(np.arange(1), ~is_read, is_read, labels, by_sentence, is_read, [])
    rows = [row for one in planned(material, coded) for row in one]
    assert {len(seen) for _, is_open, seen in rows if is_open} == teachers


def test_a_code_that_was_never_matched_gets_no_falsely_narrow_interval():
    found = agreement([(f"p{n}", "a", 9, 1 + n, 1, 0, 0) for n in range(6)])
    assert found["blind", "suggestions", "a"]["alpha_high"] is None
