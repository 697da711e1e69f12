"""Match the labels in researchers' files to the study's subtasks."""

import difflib
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

from atwork.errors import AtworkError
from atwork.importing.table import Cells
from atwork.study.cells import fold


def folded(mapping: Mapping[str, str] | None) -> dict[str, str]:
    return {fold(name): meaning for name, meaning in (mapping or {}).items()}


class Subtasks:
    """Finds a subtask by its id, its name, or both (`2.1 Discount rate`)."""

    def __init__(self, rows: Sequence[Cells]) -> None:
        self.names = {row["subtask_id"] or "": row["name"] or "" for row in rows}
        self.parents = {row["subtask_id"] or "": row["parent_id"] or "" for row in rows}
        self._by_label: dict[str, list[str]] = defaultdict(list)
        for subtask, name in self.names.items():
            for label in {fold(subtask), fold(name)} - {""}:
                self._by_label[label].append(subtask)

    def matches(self, label: str) -> list[str]:
        if label in self.names:
            return [label]
        if found := self._by_label.get(fold(label)):
            return found
        if both := re.fullmatch(r"(\S+?)[.:)]?(?: -|) (.+)", fold(label)):
            named = self._by_label.get(both[2], [])
            return [subtask for subtask in named if fold(subtask) == both[1]]
        return []

    def under(self, parent: str, label: str) -> list[str]:
        parents = self.matches(parent)
        return [subtask for subtask in self.matches(label) if self.parents[subtask] in parents]

    def find(self, label: str, parent: str = "") -> str | None:
        found = self.matches(label)
        if len(found) > 1:
            found = self.under(parent, label) or found
        if len(found) > 1:
            raise AtworkError(
                f"'{label}' names the subtasks {' and '.join(found)}. Write the id instead, "
                f'or give --map "{label}=ID".'
            )
        return found[0] if found else None

    def near(self, label: str) -> str | None:
        """The subtask that a label probably means, though it does not match."""
        first, _, rest = fold(label).partition(" ")
        if "." in first and (by_id := self._by_label.get(first.rstrip(".:)"))):
            return by_id[0]
        for text in (fold(label), rest if first[:1].isdigit() else "", label.split(":")[-1]):
            if close := difflib.get_close_matches(fold(text), self._by_label, n=1, cutoff=0.85):
                return self._by_label[close[0]][0]
        return None

    def describe(self, subtask: str) -> str:
        return f"{subtask} '{self.names[subtask]}'"
