from typing import Any

import polars as pl

from atwork.dbt_plugin import settings_in
from atwork.measures.decomposition import subtask_distances


def model(dbt: Any, session: Any) -> pl.DataFrame:
    settings = settings_in(dbt.ref("stg_settings"))
    edges = dbt.ref("int_decomposition_edges").pl()
    mentions = dbt.ref("int_mentions").pl()
    return subtask_distances(edges, mentions["subtask_id"], settings["distance_edges"])
