"""Subtasks and inductive codes as `atwork export codes` names them.

Other programs change a project's GUIDs, so each code's id is a tag in its description.
"""

import json
import re
from typing import NamedTuple

from atwork.importing.codes.headings import QUOTED, quoted
from atwork.importing.codes.refi import Code
from atwork.importing.draft import Draft
from atwork.importing.table import Cells

TAG = re.compile(rf"\[atwork (subtask|code) ({QUOTED})\]")
SEEDS = {"subtask": ("subtasks", "subtask_id"), "code": ("codebook", "code")}


class Entry(NamedTuple):
    """A row of the subtasks or of the codebook."""

    kind: str
    id: str
    name: str = ""
    description: str = ""
    parent_id: str = ""

    @property
    def label(self) -> str:
        return " ".join(legible(" ".join(dict.fromkeys([self.id, self.name]))).split())

    @property
    def tagged_description(self) -> str:
        return legible(f"{self.description}\n\n[atwork {self.kind} {quoted(self.id)}]".strip())


def of_study(draft: Draft) -> list[Entry]:
    return [
        Entry(kind, *(row.get(column) or "" for column in (key, *Entry._fields[2:])))
        for kind, (seed, key) in SEEDS.items()
        for row in draft.table(seed).rows
    ]


def adopt(draft: Draft, codes: list[Code]) -> dict[Code, str]:
    """Give the ids of the codes that an export named, and add those that the study lacks.

    Subtasks are added only to a study with none. Its ids may have changed since the export, so a
    code whose name is no longer its id's is left to be matched like any other.
    """
    held = {entry.id: entry for entry in of_study(draft)}
    takes_tree, by_path, ids = not draft.table("subtasks").rows, dict[tuple[str, ...], str](), {}
    for code in codes:
        if not (entry := _tagged(code)):
            continue
        if entry.id not in held and (takes_tree or entry.kind == "code"):
            seed, key = SEEDS[entry.kind]
            row: Cells = {key: entry.id, "name": entry.name}
            row |= {"parent_id": by_path.get(code.path[:-1])} if entry.kind == "subtask" else {}
            draft.table(seed).rows.append(row | {"description": entry.description or None})
            held[entry.id] = entry
        if (ours := held.get(entry.id)) and (ours.kind, ours.label) == (entry.kind, code.path[-1]):
            ids[code] = entry.id
            by_path |= {code.path: entry.id} if entry.kind == "subtask" else {}
    if takes_tree and by_path:
        draft.warn("The subtasks came without their order. Fill in dependencies.csv.")
    return ids


def legible(text: str) -> str:
    """XML cannot hold these characters, even escaped."""
    return re.sub(r"[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]", " ", text)


def _tagged(code: Code) -> Entry | None:
    """A code that was renamed, or that another was merged into, has a tag that is not its own."""
    label, description = code.path[-1], TAG.sub("", code.description).strip()
    for kind, name in TAG.findall(code.description):
        bare = Entry(kind, json.loads(name), description=description)
        if f"{label} ".startswith(f"{bare.label} "):
            return bare._replace(name=label.removeprefix(bare.label).strip() or bare.id)
    return None
