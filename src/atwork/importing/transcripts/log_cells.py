"""What a log's speakers, turns and times mean."""

import re
from datetime import datetime

from atwork.errors import AtworkError
from atwork.importing.tables.grid import held
from atwork.importing.transcripts import messages
from atwork.importing.transcripts.pasted import Labels
from atwork.study.cells import fold, is_not_applicable, read_time

OPEN_DATE = re.compile(r"(\d\d?)[-./](\d\d?)[-./]")


class Speakers:
    def __init__(self, labels: Labels) -> None:
        sides = {"user": labels.user, "assistant": labels.assistant}
        self._given = {_bare(label): side for side, names in sides.items() for label in names}
        self._seen: dict[str, str] = {}

    def of(self, cell: str, who: str | None) -> str:
        """`user`, `assistant`, or the name of what is no dialogue."""
        if cell not in self._seen:
            name = _bare(cell)
            self._seen[cell] = self._given.get(name) or messages.speaker_of(name)
        if not self._seen[cell] and not (cell and fold(cell) == fold(who or "")):
            raise AtworkError(
                f"the speaker '{cell[:60]}' is not known. Correct it, or give it as --user-label "
                "or --assistant-label."
            )
        return self._seen[cell] or "user"


def _bare(label: str) -> str:
    return re.sub(r"( said)?[:.]?$", "", fold(label))


def turn(cell: str) -> int:
    if not (found := re.fullmatch(r"(?:turn ?)?(-?\d{1,9})(?:[.,]0*)?", fold(held(cell)))):
        raise AtworkError(
            f"the turn or position '{cell[:60]}' is not a whole number. Correct it, or give "
            '--map "HEADER=ignore".'
        )
    return int(found[1])


class Clock:
    """A date such as 3/4/2026 is read as the table's other dates show, or as --dates says."""

    def __init__(self, dates: str | None) -> None:
        self._given = dates
        self._orders: set[str] = set()

    def see(self, cell: str) -> None:
        if found := OPEN_DATE.match(cell):
            first, second = int(found[1]), int(found[2])
            self._orders |= (
                {"day-first"} if first > 12 else {"month-first"} if second > 12 else set()
            )

    def read(self, cell: str) -> datetime | None:
        if not cell:
            return None
        orders = [self._given] if self._given else self._orders
        found = OPEN_DATE.match(cell)
        if found and len(orders) != 1 and int(found[1]) != int(found[2]):
            raise AtworkError(
                f"nothing settles whether the day or the month comes first in '{cell}'. Give "
                "--dates day-first or --dates month-first."
            )
        if not (moment := read_time(cell, "day-first" in orders)) and not is_not_applicable(cell):
            raise AtworkError(
                f"'{cell[:60]}' is not a date with a time. Write it as 2026-03-04 14:05:00, or "
                'give --map "HEADER=ignore" to go by the order of the rows.'
            )
        return moment
