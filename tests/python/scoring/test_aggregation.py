import zlib

import numpy as np
import plain
import pytest
from hypothesis import given
from hypothesis import strategies as st

from atwork.measures.semantic import layout
from atwork.measures.semantic.aggregation import sinkhorn
from atwork.measures.semantic.layout import ParticipantChunks
from atwork.measures.semantic.medians import Cells
from atwork.measures.semantic.participant import exact_step


def hashed(passage, report):
    return zlib.crc32(f"{passage}|{report}".encode()) / 2**32


class Scores:
    def __init__(self, score):
        self.one = score

    def score(self, pairs):
        return np.array([self.one(*pair) for pair in pairs]), np.zeros(len(pairs), bool)


def texts(name, lengths):
    return [" ".join(f"{name}{nth}w{word}" for word in range(n)) for nth, n in enumerate(lengths)]


def fast(passages, documents, score):
    participant = ParticipantChunks.of(*plain.frames({"p": ({"s": passages}, documents)}))
    (result,) = exact_step(participant, Scores(score)).similarities
    return result


LENGTHS = st.lists(st.integers(1, 170), min_size=1, max_size=2)


@given(LENGTHS, LENGTHS)
def test_fast_aggregation_equals_a_plain_loop(passage_lengths, report_lengths):
    passages, documents = texts("p", passage_lengths), texts("r", report_lengths)
    raw = plain.semantic_raw(passages, documents, hashed)
    result = fast(passages, documents, hashed)
    assert result.semantic_raw == pytest.approx(raw)
    assert result.semantic_adjusted == pytest.approx(
        raw / plain.semantic_raw(passages, documents, lambda *_: 1)
    )


@given(LENGTHS, LENGTHS)
def test_the_weights_behind_a_sum_of_cells_give_that_sum(passage_lengths, report_lengths):
    subtasks = {"s": texts("p", passage_lengths), "t": texts("q", [40])}
    participant = ParticipantChunks.of(*plain.frames({"p": (subtasks, texts("r", report_lengths))}))
    random, cells = np.random.default_rng(0), Cells(participant, range(2))
    scores = [random.random((len(rows), len(columns))) for rows, columns in cells.grids]
    lifted = cells(scores)
    weights = [random.random(own.shape) for own in lifted]
    by_scores = sum(map(np.vdot, cells.behind(weights), scores, strict=True))
    assert by_scores == pytest.approx(sum(map(np.vdot, weights, lifted, strict=True)))


def test_working_in_blocks_changes_nothing(monkeypatch):
    passages, documents = texts("p", [30, 75, 5, 120]), texts("r", [90])
    monkeypatch.setattr(layout, "BLOCK_CHUNKS", 4)
    assert fast(passages, documents, hashed).semantic_raw == pytest.approx(
        plain.semantic_raw(passages, documents, hashed)
    )


@pytest.mark.parametrize(("words", "raw"), [(20, 0.47), (1000, 0.94)])
def test_the_raw_figure_grows_with_length_and_the_adjusted_does_not(words, raw):
    result = fast(texts("p", [words]), texts("r", [500]), lambda *_: 0.4)
    assert (result.semantic_raw, result.semantic_adjusted) == pytest.approx((raw, 0.4), abs=0.005)


def test_a_matrix_that_is_not_square_ends_with_unit_columns():
    assert sinkhorn((1.0, 1.0, 1.0), (0.5, 0.5)) == pytest.approx(np.full((3, 2), 1 / 3))
