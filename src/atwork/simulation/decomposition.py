"""The synthetic valuation's subtasks: 6 phases, 14 groups and 96 leaves."""

from importlib.resources import files
from itertools import pairwise
from typing import NamedTuple


class Subtask(NamedTuple):
    subtask_id: str
    parent_id: str | None
    name: str


def subtasks() -> list[Subtask]:
    found, phase, group = [], 0, 0
    for line in files(__package__).joinpath("valuation.txt").read_text("utf-8").splitlines():
        name, _, leaves = line.strip().partition(": ")
        if not leaves:
            phase, group = phase + 1, 0
            found.append(Subtask(str(phase), None, name))
            continue
        group += 1
        parent = f"{phase}.{group}"
        found.append(Subtask(parent, str(phase), name))
        found += [
            Subtask(f"{parent}.{nth}", parent, leaf)
            for nth, leaf in enumerate(leaves.split(", "), 1)
        ]
    return found


def dependencies(tree: list[Subtask]) -> list[tuple[str, str]]:
    """Phases and groups follow one another, and so do the steps of the modelling phase."""
    siblings: dict[str | None, list[str]] = {}
    for subtask in tree:
        siblings.setdefault(subtask.parent_id, []).append(subtask.subtask_id)
    return [
        pair
        for parent, ids in siblings.items()
        if parent is None or "." not in parent or parent.startswith("4.")
        for pair in pairwise(ids)
    ]
