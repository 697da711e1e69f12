"""Read a decomposition from a sheet, where a parent, a level or dotted ids give the nesting."""

import re
from collections import defaultdict
from collections.abc import Iterator

from atwork.errors import AtworkError
from atwork.importing.decomposition import outline
from atwork.importing.decomposition.tree import Node
from atwork.importing.tables.fields import ID, Form, Reading
from atwork.importing.tables.grid import NumberCell, Record
from atwork.study.cells import fold, is_not_applicable

ITEM = r"(sub ?task|task|step|node|activity)"
DETAILS = {
    "description": ("definition|details?|notes?",),
    "after": ("comes after|depends on|dependenc(y|ies)|predecessors?|prerequisites?|requires",),
}
NUMBER = (rf"{ITEM} {ID}", f"{ID}|wbs( code| number)?|outline number")
LIST = Form(
    {
        "subtask_id": NUMBER,
        "parent_id": (rf"parent( {ITEM})? {ID}", rf"parent( {ITEM})?( name)?|part of|under"),
        "name": (f"{ITEM} (name|title|label)", "title|label", ITEM, "child"),
        "level": ("(outline )?level|depth",),
        **DETAILS,
    },
    required=("name",),
)
# A column for each level, the highest first.
LEVELS = {f"level_{n}": (f"(l|tier) {n}",) for n in range(10)}
TIERS = (
    Form({**LEVELS, "subtask_id": NUMBER, **DETAILS}, required=("level_1", "level_2")),
    Form(
        {
            "level_0": ("goal|phase",),
            "level_1": ("task",),
            "level_2": ("sub ?task",),
            "level_3": ("sub ?sub ?task|step",),
            "subtask_id": NUMBER,
            **DETAILS,
        },
        required=("level_1", "level_2"),
    ),
)
FORMS = (*TIERS, LIST)


def read(reading: Reading) -> list[Node]:
    own, rows = reading.own_columns("subtasks"), dict[Node, Record]()
    nodes = list((_listed if reading.form is LIST else _tiered)(reading, rows))
    if "subtask_id" not in reading.columns and all(outline.NUMBER.fullmatch(n.name) for n in nodes):
        outline.take_numbers(nodes)
        for node in nodes if len({node.id for node in nodes}) < len(nodes) else ():
            node.id = None  # they start again in each list
    ids: dict[str, Node] = {}
    for node, record in rows.items():
        number = reading.cell(record, "subtask_id")
        node.id = number.removesuffix(".") or node.id
        if node.id and ids.setdefault(node.id, node) is not node:
            hint = " Excel makes 1.1 of 1.10: format the column as text."
            raise AtworkError(
                f"{node.place}: the id {node.id} is used twice. Change one."
                + hint * isinstance(number, NumberCell)
            )
        node.cells = {name: record.cell(n) or None for name, n in own.items()}
        if description := reading.cell(record, "description"):
            node.cells["description"] = description
    labels = _Labels(nodes, ids)
    if "parent_id" in reading.columns:
        for node, record in rows.items():
            node.parent = next(labels.find(node, reading.cell(record, "parent_id")), None)
    elif "level" in reading.columns:
        _nest_by_level(reading, rows)
    elif reading.form is LIST:
        _nest_by_id(nodes, ids)
    for node, record in rows.items():
        node.after = list(labels.find(node, reading.cell(record, "after"), several=True))
    return nodes


def as_outline(reading: Reading) -> str:
    """A column of names alone is nested as a text is. Each row keeps its number."""
    reading.name_unused(list(reading.others))
    names = {row.number: row.verbatim(reading.columns["name"]) for row in reading.rows()}
    lines = (names.get(n, "").replace("\n", " ") for n in range(1, max(names, default=0) + 1))
    return "\n".join(lines)


def _listed(reading: Reading, rows: dict[Node, Record]) -> Iterator[Node]:
    for record in reading.rows(reading.columns["name"]):
        node = Node(
            " ".join(reading.cell(record, "name").split()), reading.table.sheet.place(record)
        )
        if not node.name and not reading.is_seed("subtasks"):
            raise AtworkError(f"{node.place}: the subtask has no name. Fill it in.")
        rows[node] = record
        yield node


def _tiered(reading: Reading, rows: dict[Node, Record]) -> Iterator[Node]:
    """A higher level is written once, or repeated on each of its rows."""
    tiers = [n for field, n in sorted(reading.columns.items()) if field in LEVELS]
    known: dict[tuple[Node | None, str], Node] = {}
    path: list[Node] = []
    for record in reading.rows(min(tiers)):
        place, names = reading.table.sheet.place(record), map(record.cell, tiers)
        filled = [(depth, " ".join(name.split())) for depth, name in enumerate(names) if name]
        for depth, name in filled:
            if depth > len(path):
                raise AtworkError(f"{place}: '{name}' has nothing on the level above. Move it.")
            parent = path[depth - 1] if depth else None
            if (key := (parent, fold(name))) not in known:
                known[key] = Node(name, place, parent=parent)
                yield known[key]
            path[depth:] = [known[key]]
        if not filled:
            raise AtworkError(f"{place}: the subtask has no name. Fill it in.")
        rows[path[-1]] = record


def _nest_by_level(reading: Reading, rows: dict[Node, Record]) -> None:
    stack: list[tuple[int, Node]] = []
    for node, record in rows.items():
        if not (level := re.fullmatch(r"(\d\d?)(\.0*)?", reading.cell(record, "level"))):
            raise AtworkError(f"{node.place}: its level is not a whole number. Correct it.")
        while stack and stack[-1][0] >= int(level[1]):
            stack.pop()
        node.parent = stack[-1][1] if stack else None
        stack.append((int(level[1]), node))


def _nest_by_id(nodes: list[Node], ids: dict[str, Node]) -> None:
    for node in nodes:
        above = (node.id or "").removesuffix(".0").rpartition(".")[0]
        parent = ids.get(above or "0") or ids.get(f"{above or 0}.0")
        if above and not parent:
            raise AtworkError(f"{node.place}: {node.id} has no parent numbered {above}. Add it.")
        node.parent = None if parent is node else parent


class _Labels:
    """Finds the subtasks that a cell names, by id or by name."""

    def __init__(self, nodes: list[Node], ids: dict[str, Node]) -> None:
        self._named = defaultdict(list)
        for node in nodes:
            self._named[fold(node.name)].append(node)
        self._named.update({fold(name): [node] for name, node in ids.items()})

    def find(self, node: Node, cell: str, several: bool = False) -> Iterator[Node]:
        parts = re.split("[,;\n]", cell) if several and fold(cell) not in self._named else [cell]
        for label in filter(None, map(fold, parts)):
            # pandas writes the parent 2 as 2.0, where the column has blanks.
            found = self._named.get(label) or self._named.get(label.removesuffix(".0"), [])
            if several:
                found = [one for one in found if one.parent is node.parent] or found
            if len(found) == 1:
                yield found[0]
            elif found or not (
                is_not_applicable(label) or label in ("0", "none", "null", "nan", "root")
            ):
                fault = "several subtasks" if found else "no subtask"
                raise AtworkError(f"{node.place}: '{label}' names {fault}. Write the id of one.")
