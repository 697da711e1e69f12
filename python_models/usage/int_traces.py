from typing import Any

import polars as pl

from atwork.measures.tracing.traces import trace_study


def model(dbt: Any, session: Any) -> pl.DataFrame:
    settings = dbt.ref("stg_settings").pl().row(0, named=True)
    texts = dbt.ref("int_texts").pl()
    utterances = dbt.ref("int_utterances").pl()
    stop_words = dbt.ref("stg_stop_words").pl()
    return trace_study(texts, utterances, stop_words["word"].to_list(), settings)
