"""Undo how a program stored people's writing in a table. The whole table must show that it did."""

import re
from collections.abc import Iterable

from atwork.importing.documents import html_text
from atwork.importing.files import Warn
from atwork.importing.table import Cells

# As an editor or a chat's page saves it. A reply that gives code has it between fences.
HTML = re.compile(r"\s*<(p|h[1-6]|ul|ol|div|pre|table|blockquote)[\s>].*>\s*", re.DOTALL)
ESCAPED_BREAK = re.compile(r"(?<!\\)(\\r)?\\n")


def decode(rows: Iterable[Cells], warn: Warn) -> None:
    """Tags and escapes would count as words, or run into the numbers beside them."""
    written = [row for row in rows if row["text"]]
    texts = [row["text"] or "" for row in written]
    if not any("\n" in text.strip() for text in texts) and any(r"\n\n" in text for text in texts):
        warn(r"its texts have no line breaks, so each \n in them was read as one.")
        for row, text in zip(written, texts, strict=True):
            row["text"] = ESCAPED_BREAK.sub("\n", text)
    for speaker in {row.get("speaker") for row in written}:
        own = [row for row in written if row.get("speaker") == speaker]
        pages = [row for row in own if HTML.fullmatch(row["text"] or "")]
        if len(pages) * 2 > len(own) and any("</p>" in (row["text"] or "") for row in pages):
            warn(f"texts that are HTML, and were read as a browser shows them: {len(pages):,}.")
            for row in pages:
                row["text"] = html_text(row["text"] or "").strip() or None
