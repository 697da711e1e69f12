"""Put a log's rows in the order in which they were said, and number their turns."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from itertools import pairwise

from atwork.errors import AtworkError
from atwork.importing.table import Cells
from atwork.importing.transcripts.conversation import branch


@dataclass(slots=True)
class Line:
    """A message, or a whole turn."""

    row: int
    speaker: str | None  # None for a whole turn
    said: list[Cells]
    id: str = ""
    turn: int | None = None
    position: int | None = None
    time: str = ""
    is_cut: bool = False  # at a length limit, so that the next message may go on in mid-word
    moment: datetime | None = None


def runs_backwards(conversations: Collection[list[Line]], usually: bool) -> bool:
    """Whether the newest row comes first. Rows of one time can be ordered in no other way."""
    balance = sum(
        (first.moment > second.moment) - (first.moment < second.moment)
        for lines in conversations
        for side in ("user", "assistant", None)
        for first, second in pairwise(line for line in lines if line.speaker == side)
        if first.moment and second.moment
    )
    return balance > 0 if balance else usually


def counts_turns(conversations: Collection[list[Line]]) -> bool:
    """Whether the column of turns gives a prompt and its response one number, as atwork does."""
    numbers = [
        [{line.turn for line in lines if line.speaker == side} for side in ("user", "assistant")]
        for lines in conversations
    ]
    both = [(prompts, responses) for prompts, responses in numbers if prompts and responses]
    return not both or any(prompts & responses for prompts, responses in both)


def model_leads(conversations: Collection[list[Line]]) -> bool:
    """Whether the turns run forwards, and each lists the model before the person."""
    pairs = [pair for lines in conversations for pair in pairwise(lines[:4])]
    within = [one.speaker == "assistant" for one, other in pairs if one.turn == other.turn]
    forwards = all((one.turn or 0) <= (other.turn or 0) for one, other in pairs)
    return bool(within) and all(within) and forwards


def ordered(lines: list[Line]) -> list[Line]:
    if lines[0].turn is not None:
        return sorted(lines, key=lambda x: (x.turn, x.speaker == "assistant", x.position or 0))
    if lines[0].position is not None:
        return sorted(lines, key=lambda line: line.position or 0)
    if not all(line.moment for line in lines):
        return _by_id(lines)
    if _alternates(lines):
        return lines
    lines = sorted(lines, key=lambda line: line.moment or datetime.min)
    # Some programs stamp a turn once, and list its response first.
    swapped = [lines[n ^ 1] for n in range(len(lines) // 2 * 2)]
    is_tied = all(one.moment == other.moment for one, other in zip(lines, swapped, strict=False))
    return swapped if is_tied and len(swapped) == len(lines) and _alternates(swapped) else lines


def _by_id(lines: list[Line]) -> list[Line]:
    """A database counts its rows as they arrive, however an export sorts them."""
    if len({line.id for line in lines if re.fullmatch(r"\d{1,9}", line.id)}) < len(lines):
        return lines
    counted = sorted(lines, key=lambda line: int(line.id))
    return lines if _alternates(lines) and not _alternates(counted) else counted


def _alternates(lines: Sequence[Line]) -> bool:
    """Then the rows' order stands, though a server's clock lags behind the browser's."""
    return all(
        line.speaker == ("assistant" if n % 2 else "user") for n, line in enumerate(lines)
    ) and all(
        (one.moment or datetime.min) <= (later.moment or datetime.min)
        for one, later in zip(lines, lines[2:], strict=False)
    )


def once(lines: list[Line], left_out: Counter[str]) -> list[Line]:
    """Overlapping downloads repeat rows. Without a number or a second, a repeat may be real."""
    moments = {line.moment for line in lines if line.moment}
    is_timed = len(moments) > 1 and any(moment.second for moment in moments)
    if not is_timed and lines[0].turn is None and lines[0].position is None:
        return lines
    distinct: dict[object, Line] = {}
    for x in lines:
        texts = [row["text"] for row in x.said]
        distinct.setdefault((x.speaker, x.id, x.turn, x.position, x.moment, *texts), x)
    left_out["repeated"] += len(lines) - len(distinct)
    return list(distinct.values())


def on_show(lines: list[Line], parents: dict[str, str | None]) -> tuple[list[Line], list[Line]]:
    """Where the messages form one tree, part the last one's branch from the rest."""
    sides = {(parents.get(line.id), line.speaker) for line in lines}
    # Some programs point every message at the first, or only a reply at its prompt.
    roots = sum(parent not in parents for parent in parents.values())
    is_tree = roots == 1 and len(sides) == len(dict(sides))
    with suppress(ValueError):  # a loop
        if is_tree and all(line.id in parents for line in lines):
            shown = set(branch(parents, lines[-1].id))
            return [x for x in lines if x.id in shown], [x for x in lines if x.id not in shown]
    return lines, []


def utterances(lines: Sequence[Line], keep_numbers: bool, unit: str) -> list[Cells]:
    """A prompt opens a turn, and the replies to it are joined."""
    rows: list[Cells] = []
    before: Line | None = None
    turn, is_open = 0, True
    for line in lines:
        is_repeat = before and line.turn is not None and before.turn == line.turn
        if before and is_repeat and (line.speaker != "assistant" or not keep_numbers):
            raise AtworkError(
                f"{unit}s {before.row} and {line.row} are both turn {line.turn} of one "
                'conversation. Give --map "HEADER=NAME" for the column that tells them apart '
                "(participant_id, conversation_id or task), or give the turn's column as ignore."
            )
        gap = "" if before and before.is_cut else "\n\n"
        is_again = before and line.id and (before.id, before.speaker) == (line.id, line.speaker)
        before, is_open = line, is_open or line.speaker != "assistant"
        if not line.said:
            continue
        turn = (line.turn or 0) if keep_numbers else turn + is_open
        is_open = False
        for row in line.said:
            row["turn"] = str(turn)
            if rows and (rows[-1]["turn"], rows[-1]["speaker"]) == (row["turn"], row["speaker"]):
                # A reply may be logged again and again as it grows.
                earlier, later = rows[-1]["text"] or "", row["text"] or ""
                earlier *= not (is_again and later.startswith(earlier))
                rows[-1]["text"] = gap.join(filter(None, (earlier, later)))
            else:
                rows.append(row)
    return rows
