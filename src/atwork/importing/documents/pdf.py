"""The text layer of a PDF, with its words whole."""

import logging
import re
from pathlib import Path
from typing import Any
from unicodedata import normalize

from atwork.importing import files
from atwork.importing.files import Warn

BREAK = re.compile(r"(?<![\w-])(\w[\w-]*)[-\u2010] *\n *(?=(\w+)(-?))")
# These start far more compounds, as in "long-term", than words that a typesetter would split there.
COMPOUNDS = re.compile(
    r"(self|well|non|long|short|high|low|full|half|cross|risk|cost|year|two|three|five|first|third"
    r"|pre(?=-tax)|after(?=-tax))-(?!est$|ing$|ness$|light)\w{3,}"
    r"|\w+-(based|related|specific|driven|oriented|adjusted|making|wide|free|term)"
)
HIDDEN_ANNOTATION = 2 | 32  # its flags Hidden and NoView


def text(path: Path, warn: Warn) -> str:
    from pypdf import PdfReader

    files.within(path.stat().st_size, files.MAX_DOCUMENT_BYTES)
    logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # it logs each flaw that it gets past
    with files.parsing("a PDF"):
        pages = ["\n".join([page.extract_text(), *_typed(page)]) for page in PdfReader(path).pages]
    blank = [str(number) for number, page in enumerate(pages, start=1) if not page.strip()]
    if blank:
        where = "it has" if len(blank) == len(pages) else f"page {', '.join(blank)} has"
        warn(f"{path}: {where} no text layer. If it is a scan, run OCR on it and import it again.")
    # Typesetters' ligatures would keep "proﬁt" from matching "profit".
    ligatures = {ord(one): normalize("NFKC", one) for one in "ﬀﬁﬂﬃﬄ"}
    return rejoined("\n".join(page.rstrip("\n") for page in pages).translate(ligatures))


def _typed(page: Any) -> list[str]:
    """What was typed into a form's fields, or into boxes on the page."""
    found = []
    for note in (one.get_object() for one in page.annotations or []):
        if int(note.get("/F", 0)) & HIDDEN_ANNOTATION:
            continue
        field = note if "/V" in note or "/Parent" not in note else note["/Parent"]
        if note.get("/Subtype") == "/FreeText" and "/Contents" in note:
            found.append(note["/Contents"])
        elif field.get("/FT") in ("/Tx", "/Ch") and "/V" in field:
            found.append(field["/V"])
    return [one for one in found if isinstance(one, str)]


def rejoined(text: str) -> str:
    """Join what a line's end divides. How the rest of the text spells it settles the hyphen."""
    text = re.sub(r"\xad( *\n)?", "", text)
    spelt = set(re.findall(r"\w+(?:-\w+)*", text.lower()))

    def join(found: re.Match[str]) -> str:
        head, tail, goes_on = found.groups()
        closed, hyphenated = (head + tail).lower(), f"{head}-{tail}".lower()
        if closed in spelt and closed.isalpha() and hyphenated not in spelt:
            return head
        if tail in ("and", "or", "to"):  # "pre- and post-tax"
            return found[0]
        is_word = closed.isalpha() and (tail.islower() != head.isupper()) and not goes_on
        is_compound = hyphenated in spelt or COMPOUNDS.fullmatch(hyphenated) or len(head) == 1
        return head if is_word and not is_compound else f"{head}-"

    return BREAK.sub(join, text)
