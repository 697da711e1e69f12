"""Run dbt on a study, after the checks that dbt itself would answer with a traceback."""

import logging
import sys
from collections.abc import Mapping, Sequence
from contextlib import chdir
from pathlib import Path
from typing import Any

import yaml
from tqdm import tqdm

from atwork import cores
from atwork.build import planning
from atwork.build.anticipating import anticipate
from atwork.build.inputs import Inputs
from atwork.build.planning import Goal
from atwork.errors import AtworkError
from atwork.study import folders
from atwork.study.scaffold import check_seed_files, upgrade
from atwork.study.store import recover
from atwork.terminal import say

GATE = "input_has_no_errors"
TABLES = ("seed", "model", "snapshot")
NO_RECORDS = ("--no-write-json", "--log-level-file", "none")  # a tenth of a small build's time


def build_study(folder: Path, dbt_arguments: Sequence[str]) -> None:
    """With any of dbt's arguments but --vars, dbt alone chooses what to run."""
    with folders.exclusive(folder):
        prepare(folder)
        given = _vars_alone(dbt_arguments)
        if given is None:
            _check_database(folder)
            failed = failures(dbt_build(folder, dbt_arguments))
        else:
            failed = reach(folder, planning.BUILD, given, ["--quiet", *dbt_arguments])
    if GATE in failed:
        raise AtworkError("The input has errors: see above, or the table dq_problems.")
    if failed:
        raise AtworkError(f"The build failed at {', '.join(failed)}: see above.")


def reach(
    folder: Path, goal: Goal, given: Mapping[str, Any], arguments: Sequence[str]
) -> dict[str, str]:
    """Run what has changed since the goal was last reached. Gives the failures' messages."""
    present = Inputs(folder, given)
    plan = planning.plan(present, goal)
    if plan.reason and goal is planning.BUILD:
        say(plan.reason)
    if not plan.selectors:
        return {}
    anticipate(lambda table: table in plan.untouched, goal is planning.CHECK)
    # A test of several tables is due when any has changed, unless a check has built only some.
    is_partial = bool(plan.untouched) and goal is planning.BUILD
    options = ["--indirect-selection", "eager", *NO_RECORDS] * is_partial
    results = dbt_build(folder, ["--select", *plan.selectors, *options, *arguments])
    if not failures(results):
        ran = [name for name, result in results.items() if result.node.resource_type in TABLES]
        planning.mark_passed(present, goal, [*plan.untouched, *ran])
    return failures(results)


def _vars_alone(arguments: Sequence[str]) -> dict[str, Any] | None:
    match [part for argument in arguments for part in argument.split("=", argument[:2] == "--")]:
        case []:
            return {}
        case ["--vars", text]:
            try:
                return dict(yaml.safe_load(text))
            except yaml.YAMLError, TypeError, ValueError:
                return None  # dbt says what is wrong
    return None


def prepare(folder: Path) -> None:
    """Call this under the study's lock."""
    recover(folder)
    check_seed_files(folder)
    upgrade(folder)


def _check_database(folder: Path) -> None:
    """That it opens, as making a plan would have shown."""
    if (folder / folders.DATABASE).exists():
        with folders.connect(folder, read_only=False):
            pass


def dbt_build(folder: Path, arguments: Sequence[str]) -> dict[str, Any]:
    """Run `dbt build`, and give each node's result by its name."""
    from dbt.cli.main import dbtRunner

    from atwork.build.finishing import finish

    cores.end_at_ctrl_c()
    # On a full disk, each line that dbt cannot log would print a traceback.
    logging.raiseExceptions = False
    shape = "Tables and tests {n}/{total}|{bar}| {elapsed}"
    with chdir(folder), tqdm(bar_format=shape, disable=not sys.stderr.isatty(), leave=False) as bar:

        def watch(event: Any) -> None:
            if event.info.name == "ConcurrencyLine":
                bar.reset(event.data.node_count)
            elif event.info.name == "NodeFinished":
                bar.update()

        here = ["--project-dir", str(Path.cwd()), "--profiles-dir", str(Path.cwd())]
        outcome = dbtRunner(callbacks=[watch]).invoke(["build", *here, *arguments])
    results = {result.node.name: result for result in getattr(outcome.result, "results", [])}
    for name, result in results.items():
        if result.status == "warn" and "--quiet" in arguments:
            say(f"WARNING The test {name} found {result.failures} row(s).")
    finish()
    if outcome.exception:
        raise AtworkError(f"dbt could not run: {outcome.exception}")
    return results


def failures(results: dict[str, Any]) -> dict[str, str]:
    failed = ("error", "fail")
    return {name: result.message for name, result in results.items() if result.status in failed}
