"""Read Lucidchart's CSV of shape data."""

import re

from atwork.errors import AtworkError
from atwork.importing.decomposition.tree import Node
from atwork.importing.tables.fields import Form, Reading, words
from atwork.importing.wording import listing
from atwork.study.cells import fold

HEADERS = ("id", "name", "line source", "line destination", "text area 1")
FORM = Form(dict.fromkeys(HEADERS, ()), required=HEADERS)
NOT_SHAPES = ("document", "page", "line")
REMARK = re.compile(r"sticky|\bnote\b")
USUAL_ORDER_LABEL = "before"
Row = dict[str, str]


def read(reading: Reading, lines: str | None, order_label: str | None) -> list[Node]:
    table = reading.table
    header = [words(heading.text) for heading in table.headings]
    rows = [
        {name: record.cell(n) for n, name in enumerate(header)}
        | {"place": table.sheet.place(record)}
        for record in reading.rows(0)
    ]
    shapes = {
        row["id"]: Node(" ".join(row["text area 1"].split()), row["place"])
        for row in rows
        if fold(row["name"]) not in NOT_SHAPES and not _is_line(row)
    }
    remarks = {row["id"] for row in rows if REMARK.search(fold(row["name"]))}
    links, ignored = [], []
    for row in filter(_is_line, rows):
        ends = (row["line source"], row["line destination"])
        if all(end in shapes and end not in remarks for end in ends):
            links.append(row)
        else:
            ignored.append(f"line {row['id']}, which does not join two subtasks")
    order = fold(order_label or USUAL_ORDER_LABEL)
    labels = {row["id"]: _label(row) for row in links}
    others = [f"'{label}'" for label in labels.values() if label not in ("", order)]
    if links and not lines and (others or not (order_label or order in labels.values())):
        raise AtworkError(
            'the file cannot show whether an arrow means "has the part" or "comes before". '
            "Give --lines parent-to-child, child-to-parent or order, and --order-label TEXT if "
            "a label marks the arrows that mean order."
            + (f" Its lines have the labels {listing(others)}." if others else "")
        )
    if order_label and order not in labels.values():
        table.warn(f"no line has the label '{order_label}'.")
    linked = set()
    for row in links:
        tail, head = (shapes[end] for end in _direction(row))
        linked |= {tail, head}
        if lines == "order" or labels[row["id"]] == order:
            head.after.append(tail)
        else:
            _adopt(*((head, tail) if lines == "child-to-parent" else (tail, head)), row)
    if lines == "order":
        linked |= _contain(rows, {key: n for key, n in shapes.items() if key not in remarks})
    for key, node in shapes.items():
        if node in linked and not node.name:
            raise AtworkError(f"{node.place}: shape {key} has lines but no text. Name it.")
        if node not in linked:
            ignored.append(f"shape {key} '{node.name}', which is a note or unconnected")
    if ignored:
        table.warn(f"ignored {listing(ignored, '; ')}.")
    return [node for node in shapes.values() if node in linked]


def _is_line(row: Row) -> bool:
    return fold(row["name"]) == "line" or bool(row["line source"] or row["line destination"])


def _label(row: Row) -> str:
    return fold(" ".join(text for name, text in row.items() if name.startswith("text area")))


def _direction(row: Row) -> tuple[str, str]:
    at_source, at_destination = (
        fold(row.get(f"{end} arrow", "")) not in ("", "none") for end in ("source", "destination")
    )
    if at_source == at_destination:
        raise AtworkError(
            f"{row['place']}: line {row['id']} has no direction. Give it one arrowhead."
        )
    ends = row["line source"], row["line destination"]
    return ends if at_destination else (ends[1], ends[0])


def _adopt(parent: Node, child: Node, row: Row) -> None:
    if child.parent and child.parent is not parent:
        raise AtworkError(
            f"{row['place']}: '{child.name}' has two parents, '{child.parent.name}' and "
            f"'{parent.name}'. Check --lines, or label the arrow that means order 'before'."
        )
    child.parent = parent


def _contain(rows: list[Row], shapes: dict[str, Node]) -> set[Node]:
    """Where every arrow means order, a shape's parent is the innermost container around it."""
    around = {
        row["id"]: [key for key in row.get("contained by", "").split("|") if key in shapes]
        for row in rows
        if row["id"] in shapes
    }
    linked = set()
    for key, containers in around.items():
        if containers and shapes[key].name:
            parent = shapes[max(containers, key=lambda container: len(around[container]))]
            shapes[key].parent = parent
            linked |= {shapes[key], parent}
    return linked
