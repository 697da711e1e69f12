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
from ordinal import support
from plain import frames
from studies import FIXTURES

from atwork.language.session import Session
from atwork.measures.semantic import passes, scores
from atwork.measures.tracing import traces
from atwork.regressions import corrections, run
from atwork.study.settings import Settings

GOLDEN = FIXTURES / "golden.json"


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


def sentences(count, seed):
    rng = random.Random(seed)
    return [" ".join(f"w{rng.randrange(300)}" for _ in range(12)) + "." for _ in range(count)]


def similarity(settings):
    one, other, own = (" ".join(sentences(9, seed)) for seed in range(3))
    people = {"p": ({"a": [one, other], "b": [other[:200]], "c": ["w1"]}, [f"{one} {own}"])}
    return [
        scores.score_study(*frames(people), settings | given).drop("task", "strongest").rows()
        for given in ({"scoring": "exact"}, {"scoring": "estimate", "scoring_effort": 0.1})
    ]


def tracing(settings):
    copied, edited, reworded, echoed, asked, own = sentences(6, 0)
    dialogue = [f"{echoed} {asked}", f"{copied} {edited} {reworded} {echoed}"]
    words = edited.split()
    edited = " ".join([*words[:5], "new", *words[6:]])
    reworded = " ".join(reversed(reworded[:-1].split())) + "."
    report = " ".join([own, copied, asked, edited, echoed, reworded])
    person = {"participant_id": "p", "task": "main"}
    texts = pl.DataFrame([person | {"text_id": 1, "side": "report", "text": report, "n_words": 72}])
    steps = {"step": [1, 2], "speaker": ["user", "assistant"], "traced_text": dialogue}
    found = traces.trace_study(texts, pl.DataFrame(person | steps), ["w0"], settings)
    return found.drop("task").rows()


def regression(settings):
    rows = pl.read_csv(Path(__file__).parent / "ordinal" / "data" / "sim_table3.csv").head(600)
    rows = rows.with_columns(participant_id="participant", subtask_id=pl.int_range(pl.len()))
    rows = rows.with_columns(task=pl.lit("main"), subtask_id=pl.col("subtask_id") % 15)
    crossed = "quality ~ in_transcript + (1 | participant_id) + (1 | subtask_id)"
    models = support.seed(
        ("small", "quality ~ in_transcript + (1 | participant_id)"),
        ("large", "quality ~ in_transcript + (1 + in_transcript | participant_id)"),
        ("crossed", crossed),
        ("linear", crossed, None, "continuous"),
        ("clustered", "I(quality > 3) ~ in_transcript"),
    )
    rows = rows.unique(["participant_id", "subtask_id"], keep="first")
    found = support.run(rows, models, settings["cache_dir"], bootstrap_replicates=20)
    return found.filter(pl.col("model") != "small").rows()


def correction(_):
    rows = pl.read_csv(Path(__file__).parent / "ordinal" / "data" / "sim_table3.csv")[::3]
    rows = rows.rename({"participant": "participant_id"})
    guessed = rows.with_columns(pl.col("in_transcript") * (pl.int_range(pl.len()) % 9 > 0))
    formula = "quality ~ in_transcript + (1 + in_transcript | participant_id)"
    return corrections.corrected(formula, "ordinal", None, 7, [rows[:500], guessed[:500], guessed])


RESULTS = {scores: similarity, traces: tracing, run: regression, corrections: correction}


def leaves(value):
    if isinstance(value, dict | list | tuple):
        parts = value.values() if isinstance(value, dict) else value
        return [leaf for part in parts for leaf in leaves(part)]
    return [float(f"{value:.7g}") if isinstance(value, float) else value]


def results(module):
    with tempfile.TemporaryDirectory() as cache, pytest.MonkeyPatch.context() as patch:
        patch.setattr(module, "Session", WordCounts, raising=False)
        patch.setattr(passes, "_announce", lambda *_: None)
        return leaves(RESULTS[module](Settings(cache_dir=cache).model_dump()))


@pytest.mark.parametrize("module", RESULTS, ids=lambda module: module.__name__)
def test_results_are_those_of_their_version(module):
    version, golden = json.loads(GOLDEN.read_bytes())[module.__name__]
    assert version == module.ALGORITHM_VERSION, "record this version's results"
    near = [pytest.approx(leaf, 1e-4, 1e-6) if type(leaf) is float else leaf for leaf in golden]
    assert results(module) == near, "raise the version"


if __name__ == "__main__":
    recorded = json.loads(GOLDEN.read_bytes())
    for module in RESULTS:
        if recorded.get(module.__name__, [0])[0] < module.ALGORITHM_VERSION:
            recorded[module.__name__] = [module.ALGORITHM_VERSION, results(module)]
    GOLDEN.write_text(json.dumps(recorded) + "\n")
