"""Import a decomposition, keeping codes and grades on the subtasks that they meant."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from atwork.errors import AtworkError
from atwork.importing import documents, files, seed_files
from atwork.importing.decomposition import lucid, outline, sheet, tree, word_outline
from atwork.importing.decomposition.tree import Node
from atwork.importing.draft import Draft
from atwork.importing.names import Subtasks, folded
from atwork.importing.table import Cells
from atwork.importing.tables import fields, formats
from atwork.importing.tables.fields import Reading
from atwork.importing.wording import bullets, listing
from atwork.study.cells import fold

SUFFIXES = (*documents.PLAIN, *word_outline.SUFFIXES, *formats.SPREADSHEETS)
ORDER = seed_files.form("dependencies")
FORMS = (lucid.FORM, ORDER, *sheet.FORMS)
NO_TABLE = (
    'no column names the subtasks, and it is not Lucidchart\'s "CSV of shape data". Give --map '
    '"HEADER=name", and likewise subtask_id and parent_id.'
)
REFERENCES = (("codes", "code"), ("settlements", "code"), ("grades", "subtask_id"))


def run(
    draft: Draft,
    paths: Sequence[Path],
    lines: str | None = None,
    order_label: str | None = None,
    mapping: Mapping[str, str] | None = None,
) -> None:
    meanings, found, orders = folded(mapping), [], []
    for path, _ in files.expand(paths, SUFFIXES, draft.warn):
        with files.naming(path):
            if path.suffix.lower() not in formats.SUFFIXES:
                found.append((path, _outline(draft, path)))
                continue
            for reading in fields.read(path, FORMS, meanings, draft.warn, NO_TABLE):
                if reading.form is ORDER:
                    orders.append((path, reading))
                else:
                    found.append((path, _sheet(draft, path, reading, lines, order_label)))
    if len(found) > 1:
        names = ", ".join(f"{path} ({len(nodes):,} subtasks)" for path, nodes in found)
        raise AtworkError(f"A study has one decomposition, but there are several: {names}.")
    for path, nodes in found:
        with files.naming(path):
            nodes = tree.checked(nodes)
            if not any(node.parent for node in nodes):
                draft.warn(
                    f"{path}: no subtask is under another. If some should be, indent them or, in "
                    "a sheet, add a column Parent."
                )
            _merge(draft, nodes, meanings)
        links = sum(len(node.after) for node in nodes)
        draft.note(f"{path}: {len(nodes):,} subtasks, {links:,} dependencies.")
    for path, reading in orders:
        with files.naming(path):
            seed_files.add(draft, reading)


def _outline(draft: Draft, path: Path) -> list[Node]:
    if path.suffix.lower() in word_outline.SUFFIXES:
        return outline.read(word_outline.text(path), draft.warn)
    if path.suffix.lower() not in (*SUFFIXES, ""):
        raise files.unread_type(path, SUFFIXES)
    return outline.read(files.read_text(path), draft.warn)


def _sheet(
    draft: Draft, path: Path, reading: Reading, lines: str | None, order_label: str | None
) -> list[Node]:
    if reading.form is lucid.FORM:
        draft.note(
            f"{path}: arrows labelled '{order_label or lucid.USUAL_ORDER_LABEL}' were read as "
            f"order, and the rest as {lines or 'parent-to-child'}."
        )
        return lucid.read(reading, lines, order_label)
    if any(fields.words(one.text) in lucid.HEADERS[2:] for one in reading.table.headings):
        raise AtworkError(
            "it seems to be Lucidchart's, but lacks one of the columns "
            f"{listing(map(str.title, lucid.HEADERS))}. Export it again."
        )
    if reading.columns.keys() == {"name"}:
        return outline.read(sheet.as_outline(reading), draft.warn)
    return sheet.read(reading)


def _merge(draft: Draft, nodes: list[Node], mapping: Mapping[str, str]) -> None:
    subtasks, dependencies = draft.table("subtasks"), draft.table("dependencies")
    old = Subtasks(subtasks.rows)
    heirs = _heirs(old, nodes, mapping)
    given = {node.id for node in nodes}
    for subtask, node in heirs.items():
        if not node.id and subtask not in given:
            node.id = subtask
    # An id that has meant something else is never given by position.
    tree.number(nodes, {*old.names, *draft.table("codebook").by("code"), *_referenced(draft)})
    moves = {subtask: node.id for subtask, node in heirs.items()}
    rows: list[Cells] = [
        {
            "subtask_id": node.id,
            "parent_id": node.parent.id if node.parent else None,
            "name": node.name or None,
            **node.cells,
        }
        for node in nodes
    ]
    before = [(row["before_id"] or "", row["after_id"] or "") for row in dependencies.rows]
    pairs = [(first.id, node.id) for node in nodes for first in node.after]
    if not pairs:  # the file says nothing of order, so the study's own stays
        pairs = [(moves[a], moves[b]) for a, b in before if a in moves and b in moves]
    changes = [
        old.describe(subtask)
        for subtask, name in old.names.items()
        if not (heir := heirs.get(subtask))
        or (heir.id, fold(heir.name)) != (subtask, fold(name))
        or (heir.parent.id if heir.parent else "") != old.parents[subtask]
    ] + [f"{a} before {b}" for a, b in sorted(set(before).difference(pairs))]
    if changes and not draft.replace:
        raise AtworkError(
            "it changes or lacks these parts of the study's decomposition. Give --replace to "
            f"take its place; codes and grades follow their subtasks by name:{bullets(changes)}"
        )
    _relink(draft, old, Subtasks(rows), moves, mapping)
    for row in subtasks.rows:
        row["subtask_id"] = moves.get(row["subtask_id"] or "")
    subtasks.swap(list(subtasks.rows), rows, ["subtask_id"])
    for row in dependencies.rows:
        row.update({end: moves.get(row[end] or "") for end in ("before_id", "after_id")})
    dependencies.swap(
        list(dependencies.rows),
        [{"before_id": a, "after_id": b} for a, b in dict.fromkeys(pairs)],
        ["before_id", "after_id"],
    )


def _referenced(draft: Draft) -> set[str]:
    return {row[column] or "" for seed, column in REFERENCES for row in draft.table(seed).rows}


def _heirs(old: Subtasks, nodes: list[Node], mapping: Mapping[str, str]) -> dict[str, Node]:
    """Match the study's subtasks to the file's by name; namesakes by parent's name, then id."""
    named = defaultdict(list)
    for node in nodes:
        named[fold(node.name)].append(node)
    namesakes = defaultdict(list)
    for subtask, name in old.names.items():
        namesakes[fold(name)].append(subtask)
    heirs = {}
    for subtask, name in old.names.items():
        if meant := mapping.get(fold(subtask)) or mapping.get(fold(name)):
            found = [node for node in nodes if node.id == meant] or named[fold(meant)]
            if len(found) != 1:
                raise AtworkError(f"--map names '{meant}', which is not one subtask of this file.")
        elif len(found := named[fold(name)]) > 1 or len(namesakes[fold(name)]) > 1:
            found = [node for node in found if _lineage(node) == _old_lineage(old, subtask)]
            if len(found) > 1:
                found = [node for node in found if node.id == subtask]
        if len(found) == 1:
            heirs[subtask] = found[0]
    return heirs


def _lineage(node: Node | None) -> list[str]:
    names = []
    while node:
        names.append(fold(node.name))
        node = node.parent
    return names


def _old_lineage(old: Subtasks, subtask: str) -> list[str]:
    names: list[str] = []
    while subtask in old.names and len(names) < len(old.names):
        names.append(fold(old.names[subtask]))
        subtask = old.parents[subtask]
    return names


def _relink(
    draft: Draft,
    old: Subtasks,
    new: Subtasks,
    moves: Mapping[str, str | None],
    mapping: Mapping[str, str],
) -> None:
    """Point codes and grades at the new ids, including those imported before any subtask was."""
    codebook = draft.table("codebook")
    names = {row["code"] or "": row["name"] or "" for row in codebook.rows}
    labels = _referenced(draft)
    targets, lost = dict(moves), []
    for label in sorted((labels | set(names)) - set(moves)):
        if label in old.names:
            lost.append(old.describe(label))
            continue
        *above, name = (names.get(label) or label).split("/")
        meant = mapping.get(fold(label), names.get(label) or label)
        found = new.matches(meant) or (new.under(above[-1], name) if above else [])
        if len(found) == 1 and found[0] not in moves.values():
            targets[label] = found[0]
        elif label in names and label in new.names:
            raise AtworkError(f"the id {label} is a code in codebook.csv. Renumber the subtask.")
        elif label in labels and (near := new.near(meant)):
            draft.warn(f"'{label}' was not linked, but is like subtask {new.describe(near)}.")
    if lost:
        raise AtworkError(
            "these subtasks have codes or grades, and the file has none of their names. For each, "
            f'give --map "OLD_ID=NEW NAME", or delete its codes and grades:{bullets(lost)}'
        )
    for seed, column in REFERENCES:
        for row in draft.table(seed).rows:
            row[column] = targets.get(row[column] or "", row[column])
    codebook.swap([row for row in codebook.rows if row["code"] in targets], [], [])
    if moved := [f"{label} is now {to}" for label, to in targets.items() if label != to]:
        draft.note(f"In codes and grades, {listing(moved)}.")
