"""Run dbt on a study, after the checks that dbt itself would answer with a traceback."""

import logging
from collections.abc import Sequence
from contextlib import chdir
from pathlib import Path
from typing import Any

from atwork.errors import AtworkError
from atwork.study import folders
from atwork.study.delimited import NotText, decode
from atwork.study.scaffold import upgrade
from atwork.study.seeds import LAYOUTS, REQUIRED_SEEDS
from atwork.study.store import recover

GATE = "input_has_no_errors"


def prepare(folder: Path) -> None:
    """Call this under the study's lock."""
    recover(folder)
    _check_seed_files(folder)
    if (folder / folders.DATABASE).exists():
        with folders.connect(folder, read_only=False):
            pass
    upgrade(folder)


def _check_seed_files(folder: Path) -> None:
    seeds = folders.seed_files(folder)
    for path in seeds:
        try:
            decode(path.read_bytes())
        except NotText as error:
            raise AtworkError(f"{path}: {error}") from None
    names = {path.stem for path in seeds}
    for path in (folder / "seeds").glob("*"):
        name = path.name.lower().partition(".")[0]
        if name in LAYOUTS and name not in names and path.name != f"{name}.csv":
            raise AtworkError(f"{path} would not be read. Save it as CSV, named {name}.csv.")
    for name in REQUIRED_SEEDS:
        if name not in names:
            raise AtworkError(
                f"{folder / 'seeds' / name}.csv is missing. "
                "Restore it, or copy it from a new study."
            )


def dbt_build(folder: Path, arguments: Sequence[str]) -> dict[str, Any]:
    """Run `dbt build`, and give each node's result by its name."""
    from dbt.cli.main import dbtRunner

    from atwork import dbt_plugin

    # On a full disk, each line that dbt cannot log would print a traceback.
    logging.raiseExceptions = False
    with chdir(folder):
        here = ["--project-dir", str(Path.cwd()), "--profiles-dir", str(Path.cwd())]
        outcome = dbtRunner().invoke(["build", *here, *arguments])
    dbt_plugin.finish()
    if isinstance(outcome.exception, KeyboardInterrupt):
        raise outcome.exception
    if outcome.exception:
        raise AtworkError(f"dbt could not run: {outcome.exception}")
    return {result.node.name: result for result in getattr(outcome.result, "results", [])}


def failures(results: dict[str, Any]) -> list[str]:
    return [name for name, result in results.items() if result.status in ("error", "fail")]
