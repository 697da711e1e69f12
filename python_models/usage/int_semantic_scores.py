from typing import Any

import polars as pl

from atwork.dbt_plugin import settings_in
from atwork.measures.semantic.scores import score_study


def model(dbt: Any, session: Any) -> pl.DataFrame:
    settings = settings_in(dbt.ref("stg_settings"))
    texts = dbt.ref("int_texts").pl()
    chunks = dbt.ref("int_chunks").pl()
    links = dbt.ref("int_chunk_links").pl()
    participants = dbt.ref("int_participants").pl()
    reference = participants.filter("is_reference")["participant_id"].to_list()
    return score_study(texts, chunks, links, settings, reference)
