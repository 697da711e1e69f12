"""Cut a text into the stretches that a suggestion can quote."""

import re

from atwork.measures.tracing.prose import MAX_SENTENCE_WORDS, SENTENCE_BREAK

LETTER = re.compile(r"[^\W\d_]")
PIECE = re.compile(rf"\S+(?:\s+\S+){{0,{MAX_SENTENCE_WORDS - 1}}}")

Span = tuple[int, int]


def sentence_spans(text: str) -> list[Span]:
    """They hold all of the text but white space. A list's number joins the words after it."""
    spans: list[Span] = []
    start = searched = 0
    for found in SENTENCE_BREAK.finditer(text):
        if LETTER.search(text, searched, found.end()):
            spans += [piece.span() for piece in PIECE.finditer(text, start, found.end())]
            start = found.end()
        searched = found.end()
    return spans + [piece.span() for piece in PIECE.finditer(text, start)]
