"""The text that a reader of a document sees."""

import tempfile
from functools import partial
from pathlib import Path

from atwork.errors import AtworkError
from atwork.importing import files
from atwork.importing.documents import converted, drawings, latex, office, pdf, sources, web, word
from atwork.importing.documents.package import Package
from atwork.importing.files import Warn
from atwork.importing.tables import formats, workbook
from atwork.study import delimited

PLAIN = (".txt", ".text", ".md", ".markdown")
SOURCE_CODE = (".py", ".r", ".rmd", ".qmd", ".sql", ".js", ".ts", ".c", ".cpp", ".java")
PAGES = (".html", ".htm", ".mht", ".mhtml")
WORD = (".docx", ".docm")
OFFICE = (*WORD, ".pptx", ".pptm", ".ppsx", ".odt", ".odp", ".ods")
# The words of these cannot be found in their bytes.
PACKED = (*OFFICE, ".pdf", *workbook.SUFFIXES, ".xls")
SUFFIXES = (*PACKED, ".rtf", *PAGES, ".ipynb", ".tex", ".csv", ".tsv", *PLAIN, *SOURCE_CODE)


def read(path: Path, warn: Warn, is_embedded: bool = False) -> str:
    suffix, left_out = path.suffix.lower(), list[str]()
    if suffix in (".md", ".markdown"):
        text = sources.markdown(files.read_text(path))
    elif suffix in (*PLAIN, *SOURCE_CODE):
        text = sources.PICTURE.sub("", files.read_text(path))
    elif suffix in OFFICE:
        read_part = None if is_embedded else partial(read_content, warn=warn, is_embedded=True)
        package = office.as_shown(path, read_part)
        text = word.text(package) if suffix in WORD else converted.text(package.zipped(), suffix)
        left_out = package.left_out
    elif suffix in (".rtf", ".xls"):
        text = converted.text(files.read_bytes(path), suffix)
    elif suffix in (*workbook.SUFFIXES, ".csv", ".tsv"):
        text = _sheets(path, warn, left_out)
    elif suffix in PAGES:
        text = html_text(markup(path))
    elif suffix == ".pdf":
        text = pdf.text(path, warn)
    elif suffix == ".ipynb":
        text = sources.notebook(files.parse_json(files.read_bytes(path)))
    elif suffix == ".tex":
        text = latex.text(files.read_text(path), left_out)
    else:
        raise files.unread_type(path, SUFFIXES)
    if left_out:
        name = "An embedded file" if is_embedded else path
        warn(f"{name}: these were left out: {'; '.join(dict.fromkeys(left_out))}.")
    return delimited.unix_lines(text).replace("\xad", "")  # a soft hyphen is not shown


def read_content(name: str, content: bytes, warn: Warn, is_embedded: bool = False) -> str:
    """Read a file that another holds."""
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder) / f"copy{Path(name).suffix}"
        copy.write_bytes(content)
        return read(copy, lambda message: warn(message.replace(str(copy), name)), is_embedded)


def markup(path: Path) -> str:
    if path.suffix.lower() in (".html", ".htm"):
        return files.read_text(path)
    from email import message_from_bytes, policy

    # A page saved as a single file is a MIME message.
    with files.parsing("a saved page"):
        message = message_from_bytes(files.read_bytes(path).lstrip(), policy=policy.default)
        for part in message.walk():
            if part.get_content_type() == "text/html":
                content = part.get_payload(decode=True)
                assert isinstance(content, bytes)
                return content.decode(part.get_content_charset() or "utf-8")
    raise AtworkError("it holds no page. Save it again, as HTML.")


def html_text(html: str) -> str:
    return web.text(web.parse(html))


def _sheets(path: Path, warn: Warn, left_out: list[str]) -> str:
    lines = []
    for sheet in formats.read(path, len, lambda message: warn(f"{path}: {message}")):
        lines += ["\t".join(record.shown()) for record in sheet.records]
        if sheet.uncomputed:
            warn(
                f"{path}, sheet '{sheet.title}': {len(sheet.uncomputed):,} formulas have no saved "
                f"result and were left out ({', '.join(sheet.uncomputed[:10])}). Open the file "
                "in Excel, save it, and import it with --replace."
            )
    if path.suffix.lower() in workbook.SUFFIXES:
        lines += drawings.of_workbook(Package(path, left_out))
    return "\n".join(lines)
