"""Read an outline: a subtask per line, nested by indentation, headings or dotted numbers."""

import re
from collections.abc import Callable

from atwork.errors import AtworkError
from atwork.importing.decomposition import order
from atwork.importing.decomposition.tree import Node

LINE = re.compile(r"(?P<indent>[\s│├└─]*)(?:(?P<heading>#+)\s+|[-*+–]\s+|[•◦▪‣]\s*)?(?P<text>.*)")
# A bare number that could be a year is part of the name.
NUMBER = re.compile(r"(?:(\d{1,3}(?:\.\d+)*)(?:[.):]|\s+[-–])?|[a-zA-Z][.)]|[ivxIVX]+[.)])\s+(.+)")
RULE = re.compile(r"[-=*_~\s]*|\s*```\w*")


def read(text: str, warn: Callable[[str], None]) -> list[Node]:
    nodes, depths = [], []
    for number, line in enumerate(text.split("\n"), start=1):
        if RULE.fullmatch(line) or not (parts := LINE.fullmatch(line.rstrip())):
            continue
        node = Node(" ".join(parts["text"].split()).strip("*"), f"line {number}")
        nodes.append(node)
        # Headings rank above all other lines.
        depths.append(len(parts["heading"]) - 100 if parts["heading"] else parts["indent"])
    _take_numbers(nodes)
    indents = "".join(depth for depth in depths if isinstance(depth, str))
    if "\t" in indents and indents.strip("\t"):
        raise AtworkError("it is indented with both tabs and spaces. Use one or the other.")
    _nest(nodes, [depth if isinstance(depth, int) else len(depth) for depth in depths])
    _apply_numbers(nodes)
    order.link(nodes, warn)
    return nodes


def _take_numbers(nodes: list[Node]) -> None:
    """Part numbers from names. In an outline that is not numbered, "5 forces" is a name."""
    found = {node: parts for node in nodes if (parts := NUMBER.fullmatch(node.name))}
    counted = len(found) == len(nodes) or (
        len(found) > 1 and any(parts[1] in ("0", "1", "1.1") for parts in found.values())
    )
    for node, parts in found.items():
        if counted or node.name.partition(" ")[0] != parts[1]:
            node.id, node.name = parts[1], parts[2]


def _nest(nodes: list[Node], depths: list[int]) -> None:
    stack: list[tuple[int, Node]] = []
    for node, depth in zip(nodes, depths, strict=True):
        closed = depth
        while stack and stack[-1][0] >= depth:
            closed = stack.pop()[0]
        if closed != depth >= 0:
            raise AtworkError(
                f"{node.place}: its indentation matches no line above. Line it up with one."
            )
        node.parent = stack[-1][1] if stack else None
        stack.append((depth, node))


def _apply_numbers(nodes: list[Node]) -> None:
    """Dotted numbers are ids and show the nesting. Numbers that restart in each list do not."""
    # Above a numbered outline, one line without a number, or numbered 0, is the whole task.
    root = nodes[0] if nodes[1:] and nodes[0].id in (None, "0") else None
    root = root if all(node.id for node in nodes[1:] if not node.parent) else None
    ids = [node.id for node in nodes if node.id]
    if len(set(ids)) < len(ids) and not any("." in name for name in ids):
        for node in nodes:
            node.id = None
    by_id: dict[str, Node] = {}
    for node in nodes:
        if node.id and by_id.setdefault(node.id, node) is not node:
            raise AtworkError(f"{node.place}: the number {node.id} is used twice. Change one.")
    for node in nodes:
        above = (node.id or "").rpartition(".")[0]
        if above in by_id:
            if node.parent not in (by_id[above], by_id[above].parent, None):
                raise AtworkError(
                    f"{node.place}: {node.id} is not indented under {above}. Move or renumber it."
                )
            node.parent = by_id[above]
        elif above and not node.parent:
            raise AtworkError(f"{node.place}: {node.id} has no parent numbered {above}. Add it.")
        elif node is not root:
            node.parent = node.parent or root
