from typing import Any

import polars as pl

from atwork.dbt_plugin import settings_in
from atwork.measures.tracing.traces import trace_study


def model(dbt: Any, session: Any) -> pl.DataFrame:
    settings = settings_in(dbt.ref("stg_settings"))
    texts = dbt.ref("int_texts").pl()
    utterances = dbt.ref("int_utterances").pl()
    stop_words = dbt.ref("stg_stop_words").pl()
    return trace_study(texts, utterances, stop_words["word"].to_list(), settings)
