"""Semantic similarity for a whole study (Sections 3.6-3.8)."""

import time
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from typing import Any, get_type_hints

import numpy as np
import polars as pl
from tqdm import tqdm

from atwork.errors import plainly_in_dbt
from atwork.language.session import Session
from atwork.language.workers import Job, run_jobs
from atwork.measures.semantic import SIZES
from atwork.measures.semantic.layout import ParticipantChunks
from atwork.measures.semantic.participant import (
    Similarity,
    planned_words,
    similarities,
    wants_exact,
)
from atwork.study.cache import digest
from atwork.study.seeds import ATTEMPT
from atwork.terminal import say

ALGORITHM_VERSION = 2  # tests/python/test_golden.py says when to raise it
PROBE_PAIRS_PER_THREAD = 16
PAIR = pl.Struct(
    dict.fromkeys(
        ("size", "passage_text_id", "passage_chunk", "report_text_id", "report_chunk"), pl.Int64
    )
    | {"score": pl.Float64}
)
SCHEMA = pl.Schema(
    {"participant_id": str, "task": str, "subtask_id": str}
    | get_type_hints(Similarity)
    | {"strongest": pl.List(PAIR)}
)


@plainly_in_dbt()
def score_study(
    texts: pl.DataFrame, chunks: pl.DataFrame, links: pl.DataFrame, settings: Mapping[str, Any]
) -> pl.DataFrame:
    """One row per attempt with a report and subtask with a passage."""
    session = Session(settings)
    own_chunks, own_links = (_by_attempt(frame, texts) for frame in (chunks, links))
    attempts = {
        key: ParticipantChunks.of(own, own_chunks[key], own_links[key])
        for key, own in texts.partition_by(ATTEMPT, as_dict=True).items()
        if own["side"].n_unique() == 2
    }
    jobs = [_job(who, attempt, session) for (who, _), attempt in attempts.items()]
    results = run_jobs(jobs, session, "Scoring", partial(_announce, session))
    rows = [
        {"participant_id": who, "task": task} | row
        for ((who, task), attempt), result in zip(attempts.items(), results, strict=True)
        for row in _rows(attempt, map(Similarity._make, result))
    ]
    if too_long := sum(Similarity(*row).n_too_long for result in results for row in result):
        say(f"Scoring: {too_long:,} pairs passed the model's token limit and were cut to it.")
    return pl.DataFrame(rows, SCHEMA).sort(*ATTEMPT, "subtask_id")


def _rows(
    participant: ParticipantChunks, results: Iterable[Similarity]
) -> Iterator[dict[str, Any]]:
    """Put the ids back, which the cached results are free of."""
    report, passages = participant.report.chunks, participant.passages.chunks
    for texts, subtasks, result in zip(
        participant.topics, participant.subtasks, results, strict=True
    ):
        for subtask_id, text_ids in subtasks.items():
            strongest = [
                {
                    "size": report["size"][row],
                    "passage_text_id": text_ids[passages["text"][column] - texts.start],
                    "passage_chunk": passages["chunk"][column],
                    "report_text_id": report["text_id"][row],
                    "report_chunk": report["chunk"][row],
                    "score": score,
                }
                for row, column, score in result.strongest
            ]
            yield result._asdict() | {"subtask_id": subtask_id, "strongest": strongest}


def _by_attempt(frame: pl.DataFrame, texts: pl.DataFrame) -> dict[Any, pl.DataFrame]:
    owned = frame.join(texts.select("text_id", *ATTEMPT), on="text_id")
    return owned.partition_by(ATTEMPT, as_dict=True, include_key=False)


def _job(name: str, participant: ParticipantChunks, session: Session) -> Job:
    settings = session.settings
    inputs = [participant.content, session.identity("similarity_model")]
    if not wants_exact(participant, settings):
        inputs += [
            session.identity("embedding_model"),
            settings["scoring_effort"],
            settings["random_seed"],
        ]
    key = digest("similarity", ALGORITHM_VERSION, inputs)
    return Job(name, key, planned_words(participant, settings), similarities, participant)


def _announce(session: Session, jobs: list[Job]) -> None:
    n_exact = sum(wants_exact(job.data, session.settings) for job in jobs)
    plan = (
        f"{sum(job.data.n_pairs() for job in jobs):,} pairs; "
        f"{n_exact} exactly and {len(jobs) - n_exact} by estimate"
    )
    if session.settings["scheduler_address"]:
        say(f"Scoring: {plan}, on the cluster.")
        return
    seconds = sum(job.cost for job in jobs) / _words_per_second(jobs[0].data, session)
    say(
        f"Scoring: {plan}, in {session.precision}: "
        f"about {tqdm.format_interval(seconds)}, less what the cache holds."
    )


def _words_per_second(participant: ParticipantChunks, session: Session) -> float:
    scorer, size = session.scorer(), SIZES[1]
    n_pairs = PROBE_PAIRS_PER_THREAD * min(session.threads, 16)
    passages, report = participant.passages, participant.report
    columns, rows = (np.resize(side.numbers(size), n_pairs) for side in (passages, report))
    pairs = [
        (passages.words[column], report.words[row])
        for column, row in zip(columns, rows, strict=True)
    ]
    started = time.perf_counter()
    scorer.score(pairs, session.threads)
    return float(passages.n_words[columns].sum() + report.n_words[rows].sum()) / (
        time.perf_counter() - started
    )
