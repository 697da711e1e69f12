"""Find quoted words in a participant's utterances."""

import re
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import accumulate, takewhile
from typing import NamedTuple

from atwork.importing.table import Cells
from atwork.importing.transcripts.places import in_order, place, whole

# Coders read the page as it is drawn, and an export holds its Markdown. Both are compared
# without white space, list numbers, link addresses and Markdown's marks.
UNSEEN = re.compile(r"^[ \t]*\d\d?[.)](?= )|\]\(https?://[^\s()]*\)|[\s*_#`|>~•\[\]-]", re.M)
# All but the white space that the build ignores in a quote, which is less than Python's.
VISIBLE = re.compile(r"[\S\x1c-\x1f]+")
CONTEXT, TELLING = 300, 10  # characters compared on each side, and the lead that settles it


class Piece(NamedTuple):
    """A quotation's part of one utterance. With no offsets, the utterance is coded as a whole."""

    utterance: int
    start: int = 0
    end: int = 0

    @property
    def is_whole(self) -> bool:
        return not self.end


def essence(text: str) -> str:
    return UNSEEN.sub("", text)


def trimmed(text: str, start: int, end: int) -> tuple[int, int]:
    words = list(VISIBLE.finditer(text, start, end))
    return (words[0].start(), words[-1].end()) if words else (start, start)


def quoted_span(text: str, coding: Cells) -> tuple[int, int] | None:
    """Where a row of the codes seed has its words in its utterance, by the rule of int_quotes."""
    if not (quote := coding.get("quote")):
        return trimmed(text, 0, len(text))
    (visible, offsets), sought = _visible(text), "".join(VISIBLE.findall(quote))
    stated = bisect_left(offsets, whole(coding.get("quote_start") or "0", "codes"))
    at = stated if visible.startswith(sought, stated) else visible.find(sought)
    return None if at < 0 else (offsets[at], offsets[at + len(sought) - 1] + 1)


@lru_cache
def _visible(text: str) -> tuple[str, list[int]]:
    """The text without white space, and each character's offset."""
    words = list(VISIBLE.finditer(text))
    return "".join(word[0] for word in words), [at for word in words for at in range(*word.span())]


class Transcript:
    def __init__(self, utterances: list[Cells]) -> None:
        self.rows = in_order(utterances)
        self.places = [place(row) for row in self.rows]
        self.texts = [row["text"] or "" for row in self.rows]
        self.essences = [essence(text) for text in self.texts]
        self._joined = "".join(self.essences)
        self._starts = [0, *accumulate(map(len, self.essences))]
        self._positions: dict[int, Sequence[int]] = {}

    def pair(self, messages: list[tuple[str, str]]) -> dict[int, int]:
        """Match another copy's messages, as (speaker, text), to these utterances by index."""
        theirs = [(speaker, essence(text)) for speaker, text in messages]
        ours = [(spot[1], text) for spot, text in zip(self.places, self.essences, strict=True)]
        pairs: dict[int, int] = {}
        for kind, a, b, c, d in SequenceMatcher(None, theirs, ours, False).get_opcodes():
            if kind == "equal" or [m[0] for m in theirs[a:b]] == [m[0] for m in ours[c:d]]:
                pairs.update(zip(range(a, b), range(c, d), strict=True))
        return pairs

    def within(self, utterance: int, copy: str, quote: str, start: int) -> Piece | None:
        """Place a quote that starts at `start` in another copy of an utterance."""
        if self.texts[utterance] == copy and copy.startswith(quote, start):
            return Piece(utterance, start, start + len(quote))
        sought = essence(quote)
        theirs = list(_occurrences(essence(copy), sought))
        ours = list(_occurrences(self.essences[utterance], sought))
        if not ours or (len(ours) > 1 and len(ours) != len(theirs)):
            return None
        offset = len(essence(copy[:start]))
        at = ours[min(range(len(ours)), key=lambda n: abs(theirs[n] - offset)) if ours[1:] else 0]
        return self._widen(self._piece(utterance, at, at + len(sought)), quote)

    def find(self, quote: str) -> list[list[Piece]]:
        """Give each place where a quote may stand. One can run across utterances."""
        sought, found = essence(quote), []
        for at in _occurrences(self._joined, sought):
            end = at + len(sought)
            touched = range(bisect_right(self._starts, at) - 1, bisect_left(self._starts, end))
            found.append(
                [
                    self._widen(self._piece(n, at - self._starts[n], end - self._starts[n]), quote)
                    for n in touched
                    if self.essences[n]
                ]
            )
        # 1,250 is in 11,250 too, but whole words are what people select.
        return [pieces for pieces in found if self._between_words(pieces)] or found

    def settle(self, found: list[list[Piece]], before: str, after: str) -> list[list[Piece]]:
        """Choose among a quote's places by the words around it in an unlabelled copy."""
        if len(found) < 2:
            return found
        before, after, fits = essence(before), essence(after), []
        for pieces in found:
            start = self._offset(pieces[0].utterance, pieces[0].start)
            end = self._offset(pieces[-1].utterance, pieces[-1].end)
            left = _agreement(self._joined[max(start - CONTEXT, 0) : start][::-1], before[::-1])
            fits.append(left + _agreement(self._joined[end : end + CONTEXT], after))
        second, best = sorted(fits)[-2:]
        if best - second >= TELLING:
            return [found[fits.index(best)]]
        earlier, later = (text.count(self._joined[start:end]) for text in (before, after))
        return [found[earlier]] if earlier + later + 1 == len(found) else found

    def _offset(self, utterance: int, offset: int) -> int:
        return self._starts[utterance] + len(essence(self.texts[utterance][:offset]))

    def quote(self, piece: Piece) -> str:
        return self.texts[piece.utterance][piece.start : piece.end]

    def _between_words(self, pieces: list[Piece]) -> bool:
        first, last = pieces[0], pieces[-1]
        before = self.texts[first.utterance][max(first.start - 1, 0) : first.start]
        after = self.texts[last.utterance][last.end : last.end + 1]
        return not before.isalnum() and not after.isalnum()

    def _piece(self, utterance: int, start: int, end: int) -> Piece:
        """Turn offsets in an utterance's essence into offsets in its text."""
        if utterance not in self._positions:
            text, seen, last = self.texts[utterance], array("l"), 0
            for gap in UNSEEN.finditer(text):
                seen.extend(range(last, gap.start()))
                last = gap.end()
            seen.extend(range(last, len(text)))
            self._positions[utterance] = seen
        positions = self._positions[utterance]
        return Piece(
            utterance, positions[max(start, 0)], positions[min(end, len(positions)) - 1] + 1
        )

    def _widen(self, piece: Piece, quote: str) -> Piece:
        """Take back the marks at a quote's ends, such as a minus sign, where the text has them."""
        text, quote = self.texts[piece.utterance], quote.strip()
        first, last = text[piece.start], text[piece.end - 1]
        head, tail = quote.partition(first)[0], quote.rpartition(last)[2]
        start = piece.start - len(head) * text.endswith(head, 0, piece.start)
        return Piece(
            piece.utterance, start, piece.end + len(tail) * text.startswith(tail, piece.end)
        )


def _agreement(one: str, other: str) -> int:
    """How many characters they start with in common."""
    return sum(takewhile(bool, map(str.__eq__, one, other, strict=False)))


def _occurrences(text: str, sought: str) -> Iterator[int]:
    at = text.find(sought) if sought else -1
    while at >= 0:
        yield at
        at = text.find(sought, at + 1)
