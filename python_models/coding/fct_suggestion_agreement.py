from typing import Any

import polars as pl

from atwork.coding.agreement import suggestion_agreement
from atwork.dbt_plugin import settings_in


def model(dbt: Any, session: Any) -> pl.DataFrame:
    settings = settings_in(dbt.ref("stg_settings"))
    tallies = dbt.ref("int_blind_tallies").pl()
    return suggestion_agreement(tallies, settings["random_seed"])
