"""Recognise one person's words wherever they are quoted, in a cell or in any file."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from atwork.errors import AtworkError
from atwork.importing import documents, files

WORD = re.compile(r"[^\W_]+")
ESCAPE = re.compile(r"\\[nrt]|\\u[0-9a-f]{4}|&#?\w+;")
FEWEST_WORDS = 3

Run = tuple[str, ...]


class OwnWording:
    """The runs of `length` words, and the shorter whole texts, that only this person has."""

    def __init__(self, own: Iterable[str], others: Iterable[str], length: int) -> None:
        self._runs: set[Run] = set()
        for words in map(_words, own):
            if len(words) >= FEWEST_WORDS:
                self._runs.update(_runs(words, min(length, len(words))))
        self._lengths = set(map(len, self._runs))
        for words in map(_words, others):
            for size in self._lengths:
                self._runs.difference_update(_runs(words, size))

    def is_in(self, text: str) -> bool:
        words = _words(text)
        return any(not self._runs.isdisjoint(_runs(words, size)) for size in self._lengths)

    def redacted(self, text: str, mark: str) -> str:
        """The text with the mark in place of each stretch of the person's words."""
        found, words = list(WORD.finditer(text)), _words(text)
        theirs = {
            first + step
            for size in self._lengths
            for first, run in enumerate(_runs(words, size))
            if run in self._runs
            for step in range(size)
        }
        starts = [found[word].start() for word in sorted(theirs) if word - 1 not in theirs]
        ends = [found[word].end() for word in sorted(theirs) if word + 1 not in theirs]
        return mark.join(
            text[end:start] for end, start in zip([0, *ends], [*starts, None], strict=True)
        )


def text_of(path: Path) -> str:
    """As much of any file as can be read as words."""
    with suppress(AtworkError):
        if path.suffix.lower() in documents.PACKED:
            return documents.read(path, lambda _: None)
        if path.suffix.lower() in (".zip", ".qdpx", ".dat"):
            with files.Archive(path) as archive:
                return "\n".join(_loosely(archive.read(member)) for member in archive.members)
    with path.open("rb") as file:
        return _loosely(file.read(files.MAX_DOCUMENT_BYTES))


def _loosely(content: bytes) -> str:
    return ESCAPE.sub(" ", content.decode(errors="replace"))


def _words(text: str) -> list[str]:
    return [word.casefold() for word in WORD.findall(text)]


def _runs(words: list[str], size: int) -> Iterator[Run]:
    return zip(*(words[offset:] for offset in range(size)), strict=False)
