from typing import Any

import polars as pl

from atwork.measures.composite import composite_usage


def model(dbt: Any, session: Any) -> pl.DataFrame:
    settings = dbt.ref("stg_settings").pl().row(0, named=True)
    measures = dbt.ref("int_usage_measures").pl()
    return composite_usage(measures, settings["semantic_measure"], settings["sigmoid_steepness"])
