from typing import Any

import polars as pl

from atwork.dbt_plugin import settings_in
from atwork.regressions import run_regressions


def model(dbt: Any, session: Any) -> pl.DataFrame:
    rows = dbt.ref("int_regression_rows")
    regressions = dbt.ref("stg_regressions")
    settings = settings_in(dbt.ref("stg_settings"))
    return run_regressions(
        rows.pl(),
        regressions.pl(),
        cache_dir=settings["cache_dir"],
        quadrature_points=settings["quadrature_points"],
        bootstrap_replicates=settings["bootstrap_replicates"],
        random_seed=settings["random_seed"],
    )
