"""Cached results are keyed on an ALGORITHM_VERSION, so none may move while that stays the same.

If one fails here on purpose, raise that module's version, and run this file as a script from
its folder to record the new results. It will not overwrite those of a version that it has.
"""

import json
import random
import tempfile
import zlib
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from plain import frames
from studies import CHECKOUT, FIXTURES, read_rows

from atwork.language.session import Session
from atwork.measures.semantic import scores
from atwork.measures.tracing import traces
from atwork.regressions import run
from atwork.study.settings import Settings

GOLDEN = FIXTURES / "golden.json"
STOP_WORDS = [row["word"] for row in read_rows(CHECKOUT / "seeds" / "stop_words.csv")]


class WordCounts(Session):
    """Stands in for both models with plain arithmetic, which is the same on every machine."""

    def identity(self, role):
        return role, "float32"

    def embed(self, texts):
        vectors = np.zeros((len(texts), 64))
        for row, text in enumerate(texts):
            for word in text.lower().split():
                vectors[row, zlib.crc32(word.encode()) % 64] += 1
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    def score(self, pairs):
        cosines = [np.prod(self.embed(pair), axis=0).sum() for pair in pairs]
        return np.array(cosines), np.zeros(len(pairs), bool)


def said(person):
    rows = read_rows(CHECKOUT / "seeds" / "utterances.csv")
    (report,) = [
        row["text"]
        for row in read_rows(CHECKOUT / "seeds" / "reports.csv")
        if row["participant_id"] == person
    ]
    return [row for row in rows if row["participant_id"] == person], report


def similarity(settings):
    utterances, report = said("P01")
    responses = [row["text"] for row in utterances if row["speaker"] == "assistant"]
    people = {"p": ({"a": responses[:3], "b": responses[3:5], "c": ["Debt"]}, [report])}
    found = scores.score_study(*frames(people), settings | {"scoring_effort": 0.1})
    return found.drop("strongest").rows()


def tracing(settings):
    utterances, report = said("P01")
    rng = random.Random(1)
    shuffled = " ".join(rng.sample(words := utterances[1]["text"].split()[:14], len(words)))
    report = f"{report}\n{shuffled.replace('.', '')}.\n{utterances[0]['text']}"
    texts = pl.DataFrame(
        [{"text_id": 1, "participant_id": "P01", "side": "report", "text": report, "n_words": 1}]
    )
    steps = pl.DataFrame(utterances).rename({"text": "traced_text"}).with_row_index("step", 1)
    return traces.trace_study(texts, steps, STOP_WORDS, settings).rows()


def regression(settings):
    rows = pl.read_csv(Path(__file__).parent / "ordinal" / "data" / "sim_table3.csv").head(450)
    rows = rows.with_columns(participant_id="participant", subtask_id=pl.int_range(pl.len()))
    random_parts = {
        "small": "(1 | participant_id)",
        "large": "(1 + in_transcript | participant_id)",
    }
    models = pl.DataFrame(
        {"model": name, "formula": f"quality ~ in_transcript + {part}", "filter": ""}
        for name, part in random_parts.items()
    )
    found = run.run_regressions(rows, models, settings["cache_dir"], bootstrap_replicates=20)
    return found.filter(model="large").rows()


RESULTS = {scores: similarity, traces: tracing, run: regression}


def leaves(value):
    if isinstance(value, dict | list | tuple):
        parts = value.values() if isinstance(value, dict) else value
        return [leaf for part in parts for leaf in leaves(part)]
    return [float(f"{value:.7g}") if isinstance(value, float) else value]


def results(module):
    with tempfile.TemporaryDirectory() as cache, pytest.MonkeyPatch.context() as patch:
        patch.setattr(module, "Session", WordCounts, raising=False)
        patch.setattr(scores, "_announce", lambda *_: None)
        return leaves(RESULTS[module](Settings(cache_dir=cache).model_dump()))


@pytest.mark.parametrize("module", RESULTS, ids=lambda module: module.__name__)
def test_results_are_those_of_their_version(module):
    version, golden = json.loads(GOLDEN.read_bytes())[module.__name__]
    assert version == module.ALGORITHM_VERSION, "record this version's results"
    assert results(module) == pytest.approx(golden, rel=1e-4, abs=1e-6), "raise the version"


if __name__ == "__main__":
    recorded = json.loads(GOLDEN.read_bytes())
    for module in RESULTS:
        if recorded.get(module.__name__, [0])[0] < module.ALGORITHM_VERSION:
            recorded[module.__name__] = [module.ALGORITHM_VERSION, results(module)]
    GOLDEN.write_text(json.dumps(recorded) + "\n")
