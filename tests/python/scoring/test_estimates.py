import random
import subprocess
import sys
import threading
import time

import numpy as np
import pytest
from plain import frames

from atwork.errors import AtworkError
from atwork.language.encoders import PairScorer
from atwork.measures.semantic.scores import score_study
from atwork.study.settings import Settings


def person(seed, subtasks=6):
    rng = random.Random(seed)

    def text(n):
        return " ".join(rng.choices(rng.sample("abcdefghijklmnop", 5), k=n))

    passages = {f"s{n}": [text(rng.randint(30, 120)) for _ in range(2)] for n in range(subtasks)}
    return passages, [" ".join(text(60) for _ in range(8))]


@pytest.fixture
def score(stand_ins, tmp_path):
    def run(people, cache="cache", **settings):
        given = {"scoring": "estimate", "cache_dir": str(tmp_path / cache)} | stand_ins | settings
        return score_study(*frames(people), Settings(**given).model_dump()).drop("strongest")

    return run


@pytest.fixture
def scored(monkeypatch):
    """Every pair that reaches the model, but for the timing probe."""
    pairs, score = [], PairScorer.score
    monkeypatch.setattr("atwork.measures.semantic.scores._words_per_second", lambda *_: 1)
    monkeypatch.setattr(
        PairScorer, "score", lambda self, batch, n: pairs.extend(batch) or score(self, batch, n)
    )
    return pairs


def test_effort_converges_on_exact_and_scores_no_pair_twice(score, scored):
    people = {"p": person(1)}
    low, high, full = (score(people, scoring_effort=effort) for effort in (0.3, 4, 1000))
    exact = score(people, scoring="exact")
    assert len(scored) == len(set(scored))
    assert full.equals(exact)
    assert (exact["semantic_se"] == 0).all() and exact["is_exact"].all()
    assert (exact["n_scored"] == exact["n_pairs"]).all()
    errors = [np.abs(run["semantic_raw"] - exact["semantic_raw"]).mean() for run in (low, high)]
    assert errors[1] < errors[0]
    assert (high["semantic_se"] < low["semantic_se"]).all() and not low["is_exact"].any()


def test_more_effort_keeps_the_pairs_of_less(score, scored):
    score({"p": person(1)}, cache="one")
    fewer = set(scored)
    scored.clear()
    score({"p": person(1)}, cache="other", scoring_effort=2)
    assert fewer < set(scored)


def test_values_depend_on_the_participant_alone(score, scored):
    alone = score({"p": person(1)}, cache="cold")
    score({"p": person(1)}, scoring="exact")
    scored.clear()
    together = score({"a": person(2), "p": person(1)})
    assert together.filter(participant_id="p").equals(alone)
    assert 0 < len(scored) <= together.filter(participant_id="a")["n_scored"].sum()
    assert not score({"p": person(1)}, random_seed=2).equals(alone)


def test_auto_is_exact_only_where_that_is_cheap(score):
    results = score({"large": person(1), "small": ({"s": ["a b c"]}, ["c d e"])}, scoring="auto")
    assert results["is_exact"].to_list() == [False] * 6 + [True]


def test_pairs_past_the_token_limit_are_counted(score):
    # The stand-in takes 128 tokens: only the one pair of two whole 70-word texts is longer.
    results = score({"p": ({"s": ["a " * 70]}, ["b " * 70])}, scoring="exact")
    assert results["n_too_long"].to_list() == [1]


def test_scores_outlive_an_interrupt(score, scored, monkeypatch):
    people, original = {"p": person(1)}, PairScorer.score

    def interrupt_soon(self, pairs, threads):
        if len(scored) > 100:
            raise KeyboardInterrupt
        return original(self, pairs, threads)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(PairScorer, "score", interrupt_soon)
        score(people)
    score(people)
    assert len(scored) == len(set(scored)) > 200


def test_a_cluster_gives_the_same_results_though_a_worker_is_killed(score):
    from distributed import Client, LocalCluster

    people = {f"p{n}": person(n) for n in range(6)}
    with (
        LocalCluster(
            n_workers=0, host="127.0.0.1", scheduler_port=0, dashboard_address=None
        ) as cluster,
        Client(cluster) as client,
    ):
        address = cluster.scheduler_address
        command = [
            sys.executable,
            "-m",
            "distributed.cli.dask_worker",
            address,
            "--no-nanny",
            "--no-dashboard",
        ]
        workers = [
            subprocess.Popen(
                [*command, "--host", "127.0.0.1", "--nthreads", str(n + 1), "--name", f"w{n}"]
            )
            for n in range(2)
        ]

        def kill_once_busy():
            while workers[0].poll() is None:
                if any(
                    w.name == "w0" and w.executing for w in list(cluster.scheduler.workers.values())
                ):
                    workers[0].kill()
                time.sleep(0.05)

        try:
            client.wait_for_workers(2, timeout=120)
            threading.Thread(target=kill_once_busy, daemon=True).start()
            remote = score(people, cache="cluster", scheduler_address=address)
            assert workers[0].poll() == -9
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()
    assert remote.rows() == score(people).rows()


def test_a_bad_scheduler_address_is_explained(score):
    with pytest.raises(AtworkError, match="No Dask scheduler answers"):
        score({"p": person(1)}, scheduler_address="nonsense://127.0.0.1")
