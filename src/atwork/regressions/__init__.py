"""A study's regressions: from the rows of the `regressions` seed to tables of results."""

from atwork.regressions.run import run_regressions

__all__ = ["run_regressions"]
