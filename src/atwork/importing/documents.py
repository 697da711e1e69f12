"""The text of Word, PDF, Excel, Markdown and plain files."""

import logging
import re
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING
from unicodedata import normalize

from atwork.errors import AtworkError
from atwork.importing import files, sheets
from atwork.study import delimited

if TYPE_CHECKING:
    from bs4 import Tag

Warn = Callable[[str], None]
HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
BLOCKS = ("p", "div", "pre", "ul", "ol", "li", "table", "tr", "td", "th", *HEADINGS)
PLAIN = (".txt", ".text", ".md", ".markdown")
SUFFIXES = (".docx", ".pdf", *sheets.WORKBOOKS, *PLAIN)


def read(path: Path, warn: Warn) -> str:
    suffix = path.suffix.lower()
    if suffix not in SUFFIXES:
        raise AtworkError(f"files of this type are not read. Save it as {', '.join(SUFFIXES)}.")
    if suffix in PLAIN:
        # Markdown saved from a word processor carries its pictures as text.
        return re.sub(r"data:[\w/+.-]{1,60};base64,[\w+/=]+", "", files.read_text(path))
    reader = {".docx": _word, ".pdf": _pdf}.get(suffix, _workbook)
    return delimited.unix_lines(reader(path, warn))


def html_text(element: "Tag") -> str:
    """An element's text, with a line for each paragraph, list item and table cell."""
    for tag in element.find_all(("br", *BLOCKS)):
        before = tag.previous_sibling
        inline = getattr(before, "name", None) not in BLOCKS
        if tag.name != "br" and before and inline and before.get_text().strip():
            tag.insert(0, "\n")  # after loose text, as where a list item holds a list
        if not tag.find(BLOCKS):
            tag.append("\n")
    return element.get_text()


def _word(path: Path, warn: Warn) -> str:
    import mammoth
    from bs4 import BeautifulSoup

    files.check_office_file(path)
    # mammoth's own plain text drops line breaks, which joins words, and leaves out footnotes.
    with files.parsing("a Word document"), path.open("rb") as file:
        result = mammoth.convert_to_html(
            file,
            convert_image=lambda image: [],
            ignore_empty_paragraphs=False,
            include_embedded_style_map=False,
        )
        page = BeautifulSoup(result.value, "html.parser")
    if any("oMath" in message.message for message in result.messages):
        warn(f"{path}: the text of its equations was left out.")
    for mark in page.select('a[href^="#footnote-"], a[href^="#endnote-"]'):
        mark.clear()
    for raised in page.find_all("sup"):
        if raised.get_text().isdigit():
            raised.insert_before(" ")  # or a note's mark would become a number's last digit
    return html_text(page)


def _pdf(path: Path, warn: Warn) -> str:
    from pypdf import PdfReader

    files.within(path.stat().st_size, files.MAX_DOCUMENT_BYTES)
    logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # it logs each flaw that it gets past
    with files.parsing("a PDF"):
        pages = [page.extract_text() for page in PdfReader(path).pages]
    blank = [str(number) for number, text in enumerate(pages, start=1) if not text.strip()]
    if blank:
        where = "it has" if len(blank) == len(pages) else f"page {', '.join(blank)} has"
        warn(f"{path}: {where} no text layer. If it is a scan, run OCR on it and import it again.")
    # Typesetters' ligatures would keep "proﬁt" from matching "profit".
    return "\n".join(pages).translate({ord(one): normalize("NFKC", one) for one in "ﬀﬁﬂﬃﬄ"})


def _workbook(path: Path, warn: Warn) -> str:
    lines = []
    for sheet in sheets.read_workbook(path, warn):
        lines += ["\t".join(filter(None, record.cells)) for record in sheet.records]
        if sheet.uncomputed:
            warn(
                f"{path}, sheet '{sheet.title}': {len(sheet.uncomputed):,} formulas have no saved "
                f"result and were left out ({', '.join(sheet.uncomputed[:10])}). Open the file "
                "in Excel, save it, and import it with --replace."
            )
    return "\n".join(lines)
