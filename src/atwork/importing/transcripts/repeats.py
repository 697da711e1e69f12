"""Recognise what a participant's transcript already has, in time linear in its length."""

from collections.abc import Iterable, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from atwork.importing.table import Cells
from atwork.importing.transcripts.conversation import Conversation

LONG_REPLY = 200  # characters, which a model does not write twice by chance


def said(row: Cells) -> int:
    """A hash of the speaker and the words. Hashes spare a second copy of a large study's text."""
    return hash(((row["speaker"] or "").lower(), *(row["text"] or "").split()))


def fingerprint(rows: Sequence[Cells]) -> int:
    return hash(tuple(map(said, rows)))


def are_same(one: Sequence[Cells], other: Sequence[Cells]) -> bool:
    return len(one) == len(other) and fingerprint(one) == fingerprint(other)


def signs(rows: Sequence[Cells]) -> set[int]:
    """What another version of a conversation would share with it: its start, or a long reply."""
    return {said(rows[0]), *map(said, filter(_is_long_reply, rows))}


def is_version(old: Sequence[Cells], new: Sequence[Cells]) -> bool:
    """Whether most pairs of words in one are in the other, as when a reader has improved."""
    pairs = [
        set(pairwise(word for row in rows for word in (row["text"] or "").split()))
        for rows in (old, new)
    ]
    return len(pairs[0] & pairs[1]) > 0.6 * min(map(len, pairs))


def _is_long_reply(row: Cells) -> bool:
    return (row["speaker"] or "").lower() == "assistant" and len(row["text"] or "") > LONG_REPLY


class Start(NamedTuple):
    conversation: str
    origin: str | None
    sent_at: str | None


class Openings:
    """The first turns of conversations. One that branches off another repeats that one's."""

    def __init__(self) -> None:
        self._starts: dict[int, tuple[Start, ...]] = {}

    def add(self, rows: Sequence[Cells], origin: str | None = None) -> None:
        start = Start(rows[0].get("conversation_id") or "", origin, rows[0].get("sent_at"))
        for opening, _ in _openings(rows):
            # The first, and the latest: a scripted greeting can open thousands.
            self._starts[opening] = (*self._starts.get(opening, ())[:1], start)

    def shared(self, rows: Sequence[Cells], conversation: Conversation) -> tuple[int, str]:
        """How many of these rows are copies, and from which conversation."""
        length, source = self._copied(rows, conversation)
        # The study holds only a branch's own turns, which a branch of that branch goes on with.
        while 0 < length < len(rows):
            more, other = self._copied(rows[length:], conversation)
            if not more:
                break
            length, source = length + more, other
        return length, source

    def _copied(self, rows: Sequence[Cells], conversation: Conversation) -> tuple[int, str]:
        found, time = (0, ""), rows[0].get("sent_at")
        has_long_reply, checked, alike = False, 0, ""
        for opening, length in _openings(rows):
            if opening not in self._starts:
                break
            has_long_reply |= any(map(_is_long_reply, rows[checked:length]))
            checked = length
            # Two chats can also open with the same few words, and then both count.
            for other in self._starts[opening]:
                is_timed = bool(time and other.sent_at and "00:00:00.000" not in time)
                if (
                    conversation.title.startswith("Branch ·")
                    or (conversation.origin and conversation.origin == other.origin)
                    or (time == other.sent_at if is_timed else has_long_reply)
                ):
                    found = length, other.conversation
                    break
                alike = other.conversation
        if alike and not found[0] and rows[0]["speaker"] == "user":
            conversation.warnings.append(
                f"it opens just as '{alike}' does, and both count. If one is a branch of the "
                "other, delete its repeated turns from utterances.csv."
            )
        return found

    def completes(self, stored: Sequence[Cells], rows: Sequence[Cells]) -> bool:
        """Whether the rows are another conversation's opening and then what is stored of theirs."""
        length = len(rows) - len(stored)
        if not stored or length <= 0 or not are_same(rows[length:], stored):
            return False
        opening = next((one for one, end in _openings(rows) if end == length), 0)
        return opening in self._starts


def _openings(rows: Sequence[Cells]) -> Iterable[tuple[int, int]]:
    """After each turn that has a response, a hash of all so far, and the number of rows."""
    opening = length = 0
    for _, together in groupby(rows, key=lambda row: row["turn"]):
        turn = list(together)
        opening, length = hash((opening, fingerprint(turn))), length + len(turn)
        if (turn[-1]["speaker"] or "").lower() == "assistant":
            yield opening, length
