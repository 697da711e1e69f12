"""Where an utterance stands in a transcript, and which turns a row of coverage spans."""

from atwork.errors import AtworkError
from atwork.importing.table import Cells

Place = tuple[int, str]


def whole(cell: str | None, seed: str) -> int:
    """Read a turn or an offset that a spreadsheet may have saved as `3.0`."""
    try:
        if (number := float(cell or "")).is_integer():
            return int(number)
    except ValueError:
        pass
    raise AtworkError(
        f"seeds/{seed}.csv has '{cell or ''}' where a whole number belongs. "
        "`atwork check` gives the row."
    )


def place(row: Cells, seed: str = "utterances") -> Place:
    return whole(row["turn"], seed), (row["speaker"] or "").lower()


def in_order(utterances: list[Cells]) -> list[Cells]:
    return sorted(utterances, key=lambda row: (place(row)[0], place(row)[1] != "user"))


def covered(row: Cells, turns: set[int]) -> set[int]:
    """Those of the turns that a row of the coverage seed includes."""
    first = whole(row.get("first_turn") or "0", "coverage")
    last = whole(row.get("last_turn") or str(max(turns)), "coverage")
    return {turn for turn in turns if first <= turn <= last}


def spans(turns: set[int]) -> list[Cells]:
    """Write a set of turns as rows of the coverage seed."""
    firsts = sorted(turn for turn in turns if turn - 1 not in turns)
    lasts = sorted(turn for turn in turns if turn + 1 not in turns)
    return [
        {"first_turn": str(first), "last_turn": str(last)}
        for first, last in zip(firsts, lasts, strict=True)
    ]
