from typing import Any

import polars as pl

from atwork.dbt_plugin import settings_in, twin_of
from atwork.regressions.corrections import Labelling, correct_claims
from atwork.regressions.levels import TABLES


def model(dbt: Any, session: Any) -> pl.DataFrame:
    participants = dbt.ref("int_participant_rows")
    attempts = dbt.ref("int_attempt_rows")
    subtasks = dbt.ref("int_regression_rows")
    labels = dbt.ref("int_labels")
    columns = dbt.ref("int_formula_columns")
    regressions = dbt.ref("stg_regressions")
    settings = settings_in(dbt.ref("stg_settings"))
    tables = {"participant": participants.pl(), "attempt": attempts.pl(), "subtask": subtasks.pl()}
    twins = {level: twin_of(TABLES[level], session).pl() for level in tables}
    labelling = Labelling(labels.pl(), columns.pl())
    return correct_claims(tables, twins, labelling, regressions.pl(), settings)
