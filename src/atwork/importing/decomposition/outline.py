"""Read an outline: a subtask per line, nested by indents, headings, bullets or numbers."""

import re
from collections import Counter
from typing import NamedTuple

from atwork.errors import AtworkError
from atwork.importing.decomposition import order, plans
from atwork.importing.decomposition.tree import Node
from atwork.importing.documents.sources import markdown
from atwork.importing.files import Warn

# Word's "o" is a bullet, and so are the private characters of its symbol fonts.
LINE = re.compile(
    r"(?P<indent>(?:[\s│├└─|]|[`+]--(?= )|(?<=\|)--)*)"
    r"(?:(?P<heading>#+)\s+|(?P<bullet>(?:-+|\*+|[+>o§Øü–—]|->)(?=\s)|-(?=[^\W\d])"
    r"|[·•‣⁃∙→⇒■-◿☐-☒✓-➿\uf000-\uf0ff])\s*)?(?:\[[ xX]\]\s+)?(?P<text>.*)"
)
# A bare number that could be a year is part of the name.
NUMBER = re.compile(
    r"(?:(?i:step|(?:sub-?)?task) (?=\d[\d.]*(?:[.:)]|\s+[-–—])|\d+\.\d))?[(\[]?"
    r"(?P<id>(?:\d{1,3}|[A-Z](?=\.\d))(?:\.\d+)*(?:\.?[a-z](?=[.)]))?"
    r"|(?:[a-zA-Z]|[ivx]+|[IVX]+)(?=[.)]\s))"
    r"(?:(?:[.):\]]|\s+[-–—])?\s+|(?<=\d)[.)](?=[A-Z]))(?P<name>.+)"
)
RULE = re.compile(r"[-=*_~\s]*|\s*```\w*")
# Emphasis, code, links and escapes, each with the text that it shows.
INLINE = re.compile(
    r"(?<![\w*\\])(\*{1,3}|_{1,3}|`)(?=\S)(?P<marked>.{0,300}?[^\s*_]):?\1(?!\w)"
    r"|\[(?P<linked>[^\[\]]+)\]\([^\s()]+\)|\\(?P<escaped>[^\w\s])"
)
DIAGRAM = re.compile(r"\s*((graph|flowchart) (TD|TB|LR|RL|BT)\b|digraph\b.*\{|@start\w+)")
HEADING = -100  # headings rank above all other lines


class Entry(NamedTuple):
    node: Node
    depth: int
    style: str  # of its bullet or number. At one depth, a new style opens a new level.


def read(text: str, warn: Warn) -> list[Node]:
    entries, planned, indents = list[Entry](), [], ""
    for number, line in enumerate(_without_front_matter(markdown(text)).split("\n"), start=1):
        if (
            entries
            and re.fullmatch(r"=+\s*", line)
            and entries[-1].node.place == f"line {number - 1}"
        ):
            entries[-1] = entries[-1]._replace(depth=HEADING + 1)
        if RULE.fullmatch(line) or not (parts := LINE.fullmatch(line.rstrip())):
            continue
        if re.fullmatch(r"\s*\|.*\w.*\|\s*", line):
            raise AtworkError(f"line {number} is a row of a table. Save the table as a sheet.")
        if DIAGRAM.match(line):
            raise AtworkError(f"line {number} opens a diagram's source. Write it as a list.")
        node = Node(_plain(parts["text"]).removesuffix(":"), f"line {number}")
        if plans.PLAN.fullmatch(node.name):
            planned.append(node)
        elif parts["heading"]:
            entries.append(Entry(node, HEADING + len(parts["heading"]), ""))
        elif node.name:
            indents += parts["indent"]
            bold = "bold" * bool(re.fullmatch(r"\*\*.*\*\*:?", parts["text"]))
            bullet = re.sub(r"^[*+–—]$", "-", parts["bullet"] or "")
            entries.append(Entry(node, len(parts["indent"]), bullet or bold))
    if "\t" in indents and indents.strip("\t"):
        raise AtworkError("it is indented with both tabs and spaces. Use one or the other.")
    nodes = [entry.node for entry in entries]
    take_numbers(nodes)
    _nest(entries, warn)
    restarting = _restarting(nodes)
    _apply_numbers([node for node in nodes if node not in restarting], nodes)
    order.link(nodes, warn)
    plans.link(planned, nodes, warn)
    for node in restarting:
        node.id = None
    return nodes


def _without_front_matter(text: str) -> str:
    return re.sub(r"\A---\n(\w+:.*\n)+---", lambda block: "\n" * block[0].count("\n"), text)


def _plain(text: str) -> str:
    for _ in range(2):  # one mark can hold another
        text = INLINE.sub(lambda mark: mark["marked"] or mark["linked"] or mark["escaped"], text)
    return " ".join(text.split()).strip("*")


def take_numbers(nodes: list[Node]) -> None:
    """Part numbers from names. In an outline that is not numbered, "5 forces" is a name."""
    found = {node: parts for node in nodes if (parts := NUMBER.fullmatch(node.name))}
    counted = len(found) == len(nodes) or (
        len(found) > 1 and any(parts["id"] in ("0", "1", "1.0", "1.1") for parts in found.values())
    )
    plain = {parts["id"] for parts in found.values() if "." not in parts["id"]}
    for node, parts in found.items():
        if counted or node.name.partition(" ")[0] != parts["id"]:
            top = parts["id"].removesuffix(".0")  # "2.0" stands above "2.1"
            node.id = parts["id"] if top in plain or "." in top else top
            node.name = parts["name"]


def _style(entry: Entry, stack: list[Entry]) -> str:
    label = entry.node.id
    if entry.depth < 0 or not label:
        return entry.style
    if any(map(str.isdigit, label)):
        return "1a" if label[-1].isalpha() else "1"
    # The "i" after "h" is a letter.
    follows = any(len(label) == 1 and one.node.id == chr(ord(label) - 1) for one in stack)
    style = "i" if not label.lower().strip("ivx") and not follows else "a"
    return style.upper() if label.isupper() else style


def _nest(entries: list[Entry], warn: Warn) -> None:
    stack: list[Entry] = []
    for entry in entries:
        node, depth, style = entry = entry._replace(style=_style(entry, stack))
        closed = depth
        while stack and stack[-1].depth > depth:
            closed = stack.pop().depth
        if closed != depth >= 0 and not (stack and stack[-1].depth == depth):
            raise AtworkError(
                f"{node.place}: its indentation matches no line above. Line it up with one."
            )
        level = [one.style for one in stack if one.depth == depth]
        if level and (style in level or closed != depth or depth < 0):
            del stack[len(stack) - len(level) + (level.index(style) if style in level else 0) :]
        elif level and not style:
            warn(f"{node.place} has no bullet or number, and is read as part of the subtask above.")
        node.parent = stack[-1].node if stack else None
        stack.append(entry)


def _restarting(nodes: list[Node]) -> set[Node]:
    """Those whose numbers or letters start again in each list, and so are not ids."""
    ids = [node.id for node in nodes if node.id]
    is_dotted = any("." in name for name in ids)
    local = {node for node in nodes if node.id and (node.id.isalpha() or not is_dotted)}
    if len({node.id for node in local}) == len(local):
        return set()
    uses = Counter((node.parent, node.id) for node in local)
    for node in local:
        if uses[node.parent, node.id] > 1:  # Markdown lets every item be "1."
            node.id = None
    return local


def _apply_numbers(numbered: list[Node], nodes: list[Node]) -> None:
    """Dotted numbers are ids and show the nesting."""
    # Above a numbered outline, one line without a number, or numbered 0, is the whole task.
    root = nodes[0] if nodes[1:] and nodes[0].id in (None, "0") else None
    rest = [node for node in nodes[1:] if not node.parent]
    root = root if all(node.id for node in rest) else None
    by_id: dict[str, Node] = {}
    for node in numbered:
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
