"""Choose what `atwork build` and `atwork check` need to run, without starting dbt."""

from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

import duckdb

from atwork.build import inputs
from atwork.build.entering import GATE_TABLE
from atwork.build.inputs import Inputs
from atwork.build.ledger import STAMP, Ledger
from atwork.study import folders

# A change in these can add a table or a test, of which the ledger knows nothing.
SHAPE = (inputs.CODE, inputs.SEED_NAMES, inputs.OWN_FILES)


class Goal(NamedTuple):
    """Its mark in the ledger lists the tables as they were when all its tests last passed."""

    mark: str
    selectors: tuple[str, ...]
    always: tuple[str, ...]


BUILD = Goal("(built)", ("fqn:*",), (GATE_TABLE, STAMP))
CHECK = Goal("(checked)", ("+tag:check", "resource_type:seed"), (GATE_TABLE,))


class Plan(NamedTuple):
    selectors: list[str]  # none, if there is nothing to do
    untouched: list[str]
    reason: str


def plan(present: Inputs, goal: Goal) -> Plan:
    folder = present.folder
    if (folder / folders.DATABASE).exists():
        with (
            folders.connect(folder, read_only=False) as database,
            suppress(duckdb.CatalogException),
        ):
            ledger = Ledger(database, present)
            if goal.mark in ledger.entries:
                return _from_ledger(ledger, goal)
    return Plan(list(goal.selectors), [], "")


def _from_ledger(ledger: Ledger, goal: Goal) -> Plan:
    passed = ledger.entries[goal.mark].parents
    known = passed.keys() & ledger.entries.keys()
    changed = {
        name for names in ledger.changed_inputs([goal.mark, *known]).values() for name in names
    }
    reached = ledger.stale() & known
    reached |= {name for name, then in passed.items() if ledger.content(name) != then}
    if not changed and not reached:
        return Plan(
            [], list(passed), "Nothing has changed: the tables in study.duckdb are current."
        )
    causes = ", ".join(sorted(changed)) or "some tables, since the last whole build"
    if changed & {inputs.CODE, inputs.SEED_NAMES}:
        return Plan(list(goal.selectors), [], f"Changed: {causes}.")
    reached |= _descendants(ledger, passed.keys() - ledger.entries.keys(), known) | {*goal.always}
    untouched = sorted(passed.keys() - reached)
    if inputs.OWN_FILES in changed and goal is BUILD:
        files, folder = ledger.inputs.own_files, ledger.inputs.folder
        reached |= {f"path:{path.relative_to(folder).parts[0]}" for path in files}  # some are new
    n_tables = len(passed)
    reason = f"Changed: {causes}. That reaches {n_tables - len(untouched)} of {n_tables} tables."
    return Plan(sorted(reached), untouched, reason)


def _descendants(ledger: Ledger, missing: Iterable[str], among: set[str]) -> set[str]:
    """Those with a parent that the ledger cannot see (a custom materialization), and theirs."""
    found = [name for name in among if ledger.entries[name].parents.keys() - ledger.entries.keys()]
    for parent in found:
        found += [name for name in among - {*found} if parent in ledger.entries[name].parents]
    return {*missing, *found}


def mark_passed(present: Inputs, goal: Goal, tables: list[str]) -> None:
    with folders.connect(present.folder, read_only=False) as database:
        ledger = Ledger(database, present, verify=False)
        if goal is CHECK or ledger.are_current([STAMP]):
            ledger.record(goal.mark, ledger.draft(SHAPE, ledger.entries.keys() & tables))
