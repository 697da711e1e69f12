"""Texts as the words and sentences on the page, which remember their place."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from atwork.measures.page import Page

WORD = re.compile(r"[^\W_]+(?:(?:['’]|(?<=\d)[.,](?=\d)|[\u0300-\u036f]+)[^\W_]*)*")
SENTENCE_BREAK = re.compile(r"[.!?][\"”’)*]*\s|[\n。]")
MAX_SENTENCE_WORDS = 60


class Prose:
    def __init__(self, text: str, speaker: str = "") -> None:
        self.text, self.speaker, self._page = text, speaker, Page(text)
        found = list(WORD.finditer(self._page.text))
        self._seen = [word.span() for word in found]
        self.words = [
            unicodedata.normalize("NFKC", word[0]).casefold().replace("’", "'").rstrip("'")
            for word in found
        ]

    def place(self, word: int) -> tuple[int, int]:
        """Where a word starts and ends in the text as it was written."""
        return self._page.source(*self._seen[word])

    def excerpt(self, words: range) -> str:
        return " ".join(self._page.text[self._seen[words[0]][0] : self._seen[words[-1]][1]].split())

    def sentences(self) -> Iterator[range]:
        first = 0
        for word in range(1, len(self.words) + 1):
            if (
                word == len(self.words)
                or word - first == MAX_SENTENCE_WORDS
                or SENTENCE_BREAK.search(
                    self._page.text, self._seen[word - 1][1], self._seen[word][0]
                )
            ):
                yield range(first, word)
                first = word


class Trace(NamedTuple):
    """Where a report's word came from: some words of one of the transcript's utterances."""

    origin: str  # copied, paraphrased, echoed or prompt
    utterance: int
    words: range
