from typing import Any

import polars as pl

from atwork.measures.decomposition import subtask_distances


def model(dbt: Any, session: Any) -> pl.DataFrame:
    settings = dbt.ref("stg_settings").pl().row(0, named=True)
    edges = dbt.ref("int_decomposition_edges").pl()
    mentions = dbt.ref("int_mentions").pl()
    return subtask_distances(edges, mentions["subtask_id"], settings["distance_edges"])
