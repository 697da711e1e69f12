"""A decomposition as the readers give it."""

from collections import Counter
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter

from atwork.errors import AtworkError


@dataclass(eq=False)
class Node:
    name: str
    place: str
    id: str | None = None  # as the file gives it
    parent: Node | None = None
    after: list[Node] = field(default_factory=list)
    cells: dict[str, str | None] = field(default_factory=dict)  # a sheet's other columns


def checked(nodes: list[Node]) -> list[Node]:
    """Refuse what is not a decomposition, and put each parent before its children."""
    if not nodes:
        raise AtworkError("it holds no subtasks.")
    for node in nodes:
        for before in node.after:
            if before.parent is not node.parent:
                raise AtworkError(
                    f"{node.place}: '{node.name}' comes after '{before.name}', but they have "
                    "different parents. Only siblings can be ordered; order their parents instead."
                )
    try:
        TopologicalSorter({n: [*filter(None, [n.parent]), *n.after] for n in nodes}).prepare()
    except CycleError as error:
        loop = " > ".join(node.name for node in error.args[1])
        raise AtworkError(f"its subtasks form a loop ({loop}). Remove one link.") from None
    children: dict[Node | None, list[Node]] = {}
    for node in nodes:
        children.setdefault(node.parent, []).append(node)
    ordered, stack = [], children[None][::-1]
    while stack:
        ordered.append(stack.pop())
        stack += children.get(ordered[-1], [])[::-1]
    return ordered


def number(nodes: list[Node], reserved: set[str]) -> None:
    """Give ids by position to the nodes that have none: 0 for a sole root, then 1, 1.1, 1.2."""
    taken, counts = reserved | {node.id for node in nodes if node.id}, Counter[str]()
    sole_root = sum(node.parent is None for node in nodes) == 1
    for node in nodes:
        if not node.id and sole_root and not node.parent and "0" not in taken:
            node.id = "0"
        prefix = f"{node.parent.id}." if node.parent and node.parent.id != "0" else ""
        while not node.id:
            counts[prefix] += 1
            if (candidate := f"{prefix}{counts[prefix]}") not in taken:
                node.id = candidate
        taken.add(node.id)
