from typing import Any

import polars as pl

from atwork.cores import where_imported
from atwork.dbt_plugin import settings_in
from atwork.quality.expectations import check_cohorts


def model(dbt: Any, session: Any) -> pl.DataFrame:
    settings = settings_in(dbt.ref("stg_settings"))
    included = dbt.ref("int_participants").pl()
    profiles = dbt.ref("int_participant_profiles").pl()
    people = profiles.join(included, on="participant_id", how="semi")
    return where_imported(check_cohorts, people, settings)
