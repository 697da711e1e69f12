from typing import Any

import polars as pl

from atwork.quality.expectations import check_cohorts


def model(dbt: Any, session: Any) -> pl.DataFrame:
    settings = dbt.ref("stg_settings").pl().row(0, named=True)
    included = dbt.ref("int_participants").pl()
    profiles = dbt.ref("stg_participant_profiles").pl()
    return check_cohorts(profiles.join(included, on="participant_id", how="semi"), settings)
