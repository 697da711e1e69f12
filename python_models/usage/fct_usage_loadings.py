from typing import Any

import polars as pl

from atwork.measures.composite import usage_loadings


def model(dbt: Any, session: Any) -> pl.DataFrame:
    settings = dbt.ref("stg_settings").pl().row(0, named=True)
    measures = dbt.ref("int_usage_measures").pl()
    return usage_loadings(measures, settings["semantic_measure"], settings["sigmoid_steepness"])
