from typing import Any

import polars as pl

from atwork.dbt_plugin import study_folder
from atwork.study.settings import settings_table


def model(dbt: Any, session: Any) -> pl.DataFrame:
    invocation = dbt.ref("stg_invocation").pl().row(0, named=True)
    return settings_table(study_folder(), invocation["given_settings"])
