"""Decide whether each of a file's codes is a subtask or an inductive code."""

import re
from collections import Counter
from collections.abc import Collection, Mapping

from atwork.errors import AtworkError
from atwork.importing import files
from atwork.importing.codes import entries
from atwork.importing.codes.refi import Code
from atwork.importing.draft import Draft
from atwork.importing.names import Subtasks
from atwork.importing.wording import bullets, listing
from atwork.study.cells import fold


def resolve(
    draft: Draft, codes: list[Code], used: Collection[Code], mapping: Mapping[str, str]
) -> dict[Code, str]:
    """Give each code's id in the study, adding the new inductive ones to the codebook."""
    ids = entries.adopt(draft, [code for code in codes if not _meant(code, mapping)])
    subtasks, codebook = Subtasks(draft.table("subtasks").rows), draft.table("codebook")
    known = {
        fold(row[column] or ""): row["code"] or ""
        for column in ("name", "code")
        for row in codebook.rows
    }
    repeats = Counter(fold(path[-1]) for path in {code.path for code in codes})
    doubts, added = [], []
    for code in codes:
        if code in ids or (code.is_group and code not in used):
            continue
        *above, name = code.path
        parent, repeated = above[-1] if above else "", repeats[fold(name)] > 1
        label = "/".join(code.path) if repeated else name
        if meant := _meant(code, mapping):
            label, subtask = meant, subtasks.find(meant)
        else:
            subtask = _subtask(subtasks, parent, name, repeated)
        if subtask or fold(label) in known:
            ids[code] = subtask or known[fold(label)]
        elif not meant and (near := subtasks.near(name)):
            if code in used:
                doubts.append(f"'{label}' is like subtask {subtasks.describe(near)}")
        else:
            ids[code] = known[fold(label)] = label
            description = files.storable(code.description) or None
            codebook.rows.append({"code": label, "name": label, "description": description})
            added.append(f"'{label}'")
    if doubts:
        raise AtworkError(
            'these codes are not quite subtasks. For each, give --map "CODE=SUBTASK_ID", or '
            f"add it to codebook.csv if it is an inductive code:{bullets(doubts)}"
        )
    if added:
        draft.warn(
            f"These codes match no subtask, so they are inductive and enter no metric: "
            f'{listing(added)}. If one is a subtask, give --map "CODE=SUBTASK_ID" with --replace.'
        )
    return ids


def _meant(code: Code, mapping: Mapping[str, str]) -> str | None:
    return mapping.get(fold("/".join(code.path))) or mapping.get(fold(code.path[-1]))


def _subtask(subtasks: Subtasks, parent: str, name: str, repeated: bool) -> str | None:
    if repeated:  # only its place in the tree tells it from its namesakes
        return next(iter(subtasks.under(parent, name)), None)
    # ATLAS.ti writes a subcode as "Category: name".
    if not subtasks.matches(name) and (parts := re.fullmatch(r"(.+?)\s*::?\s*(.+)", name)):
        return next(iter(subtasks.under(parts[1], parts[2])), None)
    return subtasks.find(name, parent)
