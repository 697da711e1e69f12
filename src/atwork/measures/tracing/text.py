"""Texts as words and sentences that remember their place."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

WORD = re.compile(r"[^\W_]+(?:(?:['’]|(?<=\d)[.,](?=\d)|[\u0300-\u036f]+)[^\W_]*)*")
SENTENCE_BREAK = re.compile(r"[.!?][\"”’)*]*\s|[\n。]")
MAX_SENTENCE_WORDS = 60


class Text:
    def __init__(self, text: str, speaker: str = "") -> None:
        self.text, self.speaker = text, speaker
        found = list(WORD.finditer(text))
        self.starts, self.ends = [word.start() for word in found], [word.end() for word in found]
        self.words = [
            unicodedata.normalize("NFKC", word[0]).casefold().replace("’", "'").rstrip("'")
            for word in found
        ]

    def excerpt(self, words: range) -> str:
        return " ".join(self.text[self.starts[words[0]] : self.ends[words[-1]]].split())

    def sentences(self) -> Iterator[range]:
        first = 0
        for word in range(1, len(self.words) + 1):
            if (
                word == len(self.words)
                or word - first == MAX_SENTENCE_WORDS
                or SENTENCE_BREAK.search(self.text, self.ends[word - 1], self.starts[word])
            ):
                yield range(first, word)
                first = word


class Trace(NamedTuple):
    """Where a report's word came from: some words of one of the transcript's utterances."""

    origin: str  # copied, paraphrased, echoed or prompt
    utterance: int
    words: range
