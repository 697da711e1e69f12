"""The study's subtasks in the order of their tree, and its inductive codes."""

from collections.abc import Iterator
from typing import NamedTuple

from atwork.importing.draft import Draft


class Node(NamedTuple):
    code: str
    name: str
    description: str
    path: list[str]  # the names of the subtasks above it
    top: str | None = None  # the top-level subtask that it belongs to; none if it is inductive
    is_leaf: bool = True


def subtasks(draft: Draft) -> list[Node]:
    children = draft.table("subtasks").by("parent_id")

    def below(parent: Node | None) -> Iterator[Node]:
        for row in children.pop(parent.code if parent else "", []):
            code = row["subtask_id"] or ""
            path, top = ([*parent.path, parent.name], parent.top) if parent else ([], code)
            words = row["name"] or code, row.get("description") or ""
            yield (node := Node(code, *words, path, top, code not in children))
            yield from below(node)

    return list(below(None))


def inductive_codes(draft: Draft) -> list[Node]:
    return [
        Node(code, row["name"] or code, row.get("description") or "", [])
        for row in draft.table("codebook").rows
        if (code := row["code"])
    ]
