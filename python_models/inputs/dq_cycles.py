from typing import Any

import polars as pl

from atwork.measures.decomposition import cycles


def model(dbt: Any, session: Any) -> pl.DataFrame:
    subtasks = dbt.ref("stg_subtasks").pl()
    dependencies = dbt.ref("stg_dependencies").pl()
    return cycles(subtasks, dependencies)
