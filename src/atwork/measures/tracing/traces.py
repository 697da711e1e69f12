"""Trace every report of a study, each to the dialogue of its own attempt."""

from collections.abc import Mapping
from typing import Any

import polars as pl

from atwork.errors import plainly_in_dbt
from atwork.language.session import Session
from atwork.language.workers import Job, run_jobs
from atwork.measures.tracing.spans import Span, Writing, trace_spans
from atwork.study.cache import digest
from atwork.study.project import MODEL_ROLES
from atwork.study.seeds import ATTEMPT

ALGORITHM_VERSION = 2  # tests/python/test_golden.py says when to raise it
SCHEMA = pl.Schema(
    dict.fromkeys((*ATTEMPT, "origin"), pl.String)
    | dict.fromkeys(
        ("text_id", "start_char", "end_char", "n_words", "step", "source_start", "source_end"),
        pl.Int64,
    )
)


@plainly_in_dbt()
def trace_study(
    texts: pl.DataFrame,
    utterances: pl.DataFrame,
    stop_words: list[str],
    settings: Mapping[str, Any],
) -> pl.DataFrame:
    session = Session(settings)
    reports = texts.filter(side="report").sort("text_id").partition_by(ATTEMPT, as_dict=True)
    dialogues = utterances.sort("step").partition_by(ATTEMPT, as_dict=True)
    jobs = []
    for attempt, documents in reports.items():
        dialogue = dialogues.get(attempt, utterances.clear())
        writing = Writing(
            documents["text"].to_list(),
            dialogue.select("speaker", "traced_text").rows(),
            sorted(stop_words),
        )
        models = [session.identity(role) for role in MODEL_ROLES]
        key = digest("traces", ALGORITHM_VERSION, writing, models)
        jobs.append(Job(attempt[0], key, int(documents["n_words"].sum()), trace_spans, writing))
    rows = [
        span._asdict()
        | dict(zip(ATTEMPT, attempt, strict=True))
        | {
            "text_id": reports[attempt]["text_id"][span.document],
            "step": None if span.utterance is None else dialogues[attempt]["step"][span.utterance],
        }
        for attempt, spans in zip(reports, run_jobs(jobs, session, "Tracing"), strict=True)
        for span in map(Span._make, spans)
    ]
    return pl.DataFrame(rows, SCHEMA)
