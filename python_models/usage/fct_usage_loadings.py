from typing import Any

import polars as pl

from atwork.dbt_plugin import settings_in
from atwork.measures.composite import usage_loadings


def model(dbt: Any, session: Any) -> pl.DataFrame:
    settings = settings_in(dbt.ref("stg_settings"))
    measures = dbt.ref("int_usage_measures").pl()
    return usage_loadings(measures, settings["semantic_measure"], settings["sigmoid_steepness"])
