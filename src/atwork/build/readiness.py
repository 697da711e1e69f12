"""What would stop the scoring or a regression, found without a model or the network."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from importlib.util import find_spec
from typing import Any

from atwork.cores import where_imported
from atwork.errors import AtworkError
from atwork.language import checkpoints
from atwork.language.workers import NEEDS_DASK
from atwork.study.cache import Cache
from atwork.study.project import MODEL_ROLES


def obstacles(settings: Mapping[str, Any], has_reports: bool) -> Iterator[str]:
    """A study with no report runs no model."""
    checks: list[Callable[[], object]] = [lambda: Cache(settings["cache_dir"]).get_many([])]
    if has_reports:
        checks += [partial(checkpoints.check, settings[role], role) for role in MODEL_ROLES]
        checks.append(partial(_check_workers, settings))
    for check in checks:
        try:
            check()
        except (AtworkError, OSError) as error:
            yield f"ERROR dbt_project.yml: {error}"


def regression_fault(formula: str, condition: str, family: str, columns: Any, texts: Any) -> Any:
    return where_imported(_fault_in, formula, condition, family, tuple(columns), tuple(texts))


def _fault_in(*model: Any) -> str | None:
    from atwork.regressions.run import fault_in  # slow to import, and seldom needed

    return fault_in(*model)


def _check_workers(settings: Mapping[str, Any]) -> None:
    if settings["device"] not in ("auto", "cpu"):
        from atwork.language.devices import choose_device

        choose_device(settings["device"])
    if settings["scheduler_address"] and not find_spec("distributed"):
        raise AtworkError(NEEDS_DASK)
