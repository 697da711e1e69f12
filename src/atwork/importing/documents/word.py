"""The text of a Word document."""

import io

from atwork.importing import files
from atwork.importing.documents import web
from atwork.importing.documents.office import BODIES
from atwork.importing.documents.package import Package, words


def text(package: Package) -> str:
    import mammoth

    # mammoth's own plain text drops line breaks, which joins words, and leaves out footnotes.
    with files.parsing("a Word document"):
        result = mammoth.convert_to_html(
            io.BytesIO(package.zipped()),
            convert_image=lambda image: [],
            ignore_empty_paragraphs=False,
            include_embedded_style_map=False,
        )
    page = web.parse(result.value)
    for mark in page.select('a[href^="#footnote-"], a[href^="#endnote-"]'):
        mark.clear()
    found = web.text(page, as_written=True)
    written = "".join(words(package.tree(part)) for part in filter(BODIES.fullmatch, package.parts))
    if (lost := sum(map(str.isalnum, written)) - sum(map(str.isalnum, found))) > 0:
        package.left_out.append(f"{lost:,} characters in parts of a kind that is not read")
    return found
