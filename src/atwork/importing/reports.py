"""Import the documents that participants handed in."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from atwork.errors import AtworkError
from atwork.importing import documents, files
from atwork.importing.draft import Draft, Task, listing
from atwork.importing.table import Cells


def run(
    draft: Draft, paths: Sequence[Path], participant: str | None = None, task: str | None = None
) -> None:
    arrived: dict[str, list[Cells]] = defaultdict(list)
    inputs, empty = files.expand(paths, documents.SUFFIXES, draft.warn), []
    for path, owner in inputs:
        with files.naming(path):
            text = files.storable(documents.read(path, draft.warn))
            if not text:
                empty.append(str(path))
                continue
            who = draft.roster.admit(participant or draft.roster.of_file(owner), bool(participant))
        taken = {row["document"] for row in arrived[who]}
        name = f"{path.parent.name}/{path.name}" if path.name in taken else path.name
        arrived[who].append({"participant_id": who, "text": text, "document": name})
        draft.note(f"{path}: {len(text.split()):,} words for {who}.")
    if empty:
        message = (
            f"No text in {listing(empty)}: the file is empty, or a scan that needs OCR. "
            "It counts as missing, not as zero reuse."
        )
        if len(empty) == len(inputs):
            raise AtworkError(message)
        draft.warn(message)
    held = draft.table("reports").by("participant_id")
    for who, rows in arrived.items():
        _merge(draft, who, draft.task(task), held[who], rows)


def _merge(draft: Draft, who: str, task: Task, theirs: list[Cells], arrived: list[Cells]) -> None:
    held = task.among(theirs)
    kept = [] if draft.replace else [row for row in held if row["text"]]
    new: list[Cells] = []
    for row in arrived:
        words = (row["text"] or "").split()
        if any((other["text"] or "").split() == words for other in kept + new):
            continue
        if any(other.get("document") in (row["document"], None) for other in kept):
            raise AtworkError(
                f"{row['document']} differs from the report that the study has for {who}. Give "
                "--replace, with all of this task's documents, to take its place, or --task NAME "
                "if it is of another task."
            )
        new.append(row | task.cells)
    draft.table("reports").swap(held if draft.replace else [], new, ["document"])
    if new and len(kept + new) > 1:
        names = listing(row.get("document") or "" for row in kept + new)
        draft.warn(f"{who} has several documents, and all count as the report: {names}.")
