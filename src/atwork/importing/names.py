"""Match the labels in researchers' files to the study's subtasks, graders and coders."""

import difflib
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from atwork.errors import AtworkError
from atwork.importing.files import Warn
from atwork.importing.table import Cells
from atwork.importing.tables.grid import NumberCell
from atwork.study.cells import fold

CROWD = 200  # so many graders have ids that a program gave them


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
        if label.removesuffix(".0") in self.names:  # as pandas writes 1 in a column that has 2.1
            return [label.removesuffix(".0")]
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

    def check_number(self, label: str) -> None:
        if isinstance(label, NumberCell) and "." in label and f"{label}0" in self.names:
            raise AtworkError(
                f"Excel holds the subtask as the number {label}, which may have been {label}0. "
                "Format the column as text and type the ids again."
            )

    def describe(self, subtask: str) -> str:
        return f"{subtask} '{self.names[subtask]}'"


class Judges:
    """Graders or coders. One who is split in two would seem to agree with themselves."""

    def __init__(self, known: Iterable[str], mapping: Mapping[str, str], warn: Warn) -> None:
        self._mapping, self._warn = mapping, warn
        self._spelling = {fold(name): name for name in (*known, "")}
        self._by_parts = {tuple(_parts(name)): name for name in self._spelling.values() if name}

    def __contains__(self, name: str) -> bool:
        return fold(name) in self._spelling

    def admit(self, name: str) -> str:
        """Give the name as it was first spelt, letter case and punctuation aside."""
        name = " ".join(self._mapping.get(fold(name), name).split())
        if name not in self:
            others = list(self._by_parts.values()) if len(self._by_parts) < CROWD else []
            first = self._spelling[fold(name)] = self._by_parts.setdefault(
                tuple(_parts(name)), name
            )
            if first != name:
                self._warn(f"'{name}' was read as '{first}'.")
            elif near := [other for other in others if _are_alike(name, other)]:
                self._warn(
                    f"'{name}' and '{near[0]}' count as two people. If they are one, correct the "
                    f'seed, and give --map "{name}={near[0]}" in future.'
                )
        return self._spelling[fold(name)]


def _parts(name: str) -> list[str]:
    return re.findall(r"[^\W\d_]+|\d+", fold(name)) or [name]


def _are_alike(*names: str) -> bool:
    """Ann is like Anne, Ann Lee and ann@lab.org, but Rater A is unlike Rater B."""
    bare = (re.sub(r"[\u0300-\u036f]|@.*", "", unicodedata.normalize("NFD", one)) for one in names)
    first, second = ([part.lstrip("0") or "0" for part in _parts(name)] for name in bare)
    if set(first) <= set(second) or set(second) <= set(first):
        return True
    if len(first) == len(second):
        pairs = [pair for pair in zip(first, second, strict=True) if pair[0] != pair[1]]
        if any(max(map(len, pair)) < 3 or pair[0].isdigit() for pair in pairs):
            return False
    return difflib.SequenceMatcher(None, "".join(first), "".join(second)).ratio() >= 0.75
