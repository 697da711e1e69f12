from typing import Any

import polars as pl

from atwork.dbt_plugin import settings_in
from atwork.regressions import run_regressions


def model(dbt: Any, session: Any) -> pl.DataFrame:
    participants = dbt.ref("int_participant_rows")
    attempts = dbt.ref("int_attempt_rows")
    subtasks = dbt.ref("int_regression_rows")
    regressions = dbt.ref("stg_regressions")
    settings = settings_in(dbt.ref("stg_settings"))
    tables = {"participant": participants.pl(), "attempt": attempts.pl(), "subtask": subtasks.pl()}
    return run_regressions(tables, regressions.pl(), settings)
