"""Start a build's slow imports while dbt is still busy with the tables before them."""

from collections.abc import Callable

from atwork.cores import import_ahead

EXPECTATIONS = ("great_expectations", "atwork.quality.expectations")
REGRESSIONS = ("atwork.regressions",)


def anticipate(is_current: Callable[[str], bool], is_check: bool = False) -> None:
    """A check reads the regressions' formulas, but fits none."""
    if not is_current("dq_cohort_expectations"):
        import_ahead(*EXPECTATIONS, *REGRESSIONS, here_too=() if is_check else REGRESSIONS)
