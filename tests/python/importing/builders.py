"""Synthetic raw files, and a study to import them into."""

import csv
import io
import json
import zipfile
from pathlib import Path
from xml.sax.saxutils import quoteattr

from click.testing import CliRunner
from openpyxl import Workbook

from atwork.cli.importing import command

CASES = Path(__file__).resolve().parents[2] / "fixtures" / "formats"


def case(prefix):
    (path,) = CASES.glob(f"{prefix}*")
    return path


def fault(name):
    """`02/chats.jsonl` is in the folder whose name starts with 02."""
    (path,) = (CASES.parent / "faults" / "imports").glob(name.replace("/", "_*/"))
    return path


class Study:
    def __init__(self, root):
        self.raw, self.folder = root / "raw", root / "study"
        self.raw.mkdir()
        (self.folder / "seeds").mkdir(parents=True)
        (self.folder / "dbt_project.yml").write_text("name: study\n")

    def file(self, name, content):
        path = self.raw / name
        path.parent.mkdir(exist_ok=True)
        content = content if isinstance(content, str | bytes) else json.dumps(content)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def seed(self, name, text):
        (self.folder / "seeds" / f"{name}.csv").write_bytes(text.encode())

    def run(self, *arguments):
        arguments = [*map(str, arguments), "--study", str(self.folder)]
        result = CliRunner().invoke(command, arguments, catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.output

    def rows(self, name, columns):
        """Read a seed without the reader under test."""
        path = self.folder / "seeds" / f"{name}.csv"
        with path.open(encoding="utf-8", newline="") as file:
            rows = [
                tuple(row[column] for column in columns.split()) for row in csv.DictReader(file)
            ]
        return rows if " " in columns else [row[0] for row in rows]

    def snapshot(self):
        return {
            path.relative_to(self.folder).as_posix(): path.read_bytes()
            for path in self.folder.rglob("*")
            if path.is_file() and path.name != ".atwork.lock"
        }


def table(*rows):
    csv.writer(buffer := io.StringIO()).writerows(rows)
    return buffer.getvalue()


def lines(*records):
    return "".join(f"{json.dumps(record)}\n" for record in records)


def pasted(*texts):
    labels = ("You said:", "ChatGPT said:")
    return "".join(f"{labels[index % 2]}\n{text}\n" for index, text in enumerate(texts))


def chatgpt(*messages, name="chat", **fields):
    """A conversation in one branch. A message is its text, or the fields that it overrides."""
    mapping = {"0": {"id": "0", "parent": None, "message": None}}
    for number, message in enumerate(messages, start=1):
        if isinstance(message, str):
            message = {"content": {"content_type": "text", "parts": [message]}}
        role = "user" if number % 2 else "assistant"
        message = {"author": {"role": role}, "create_time": number} | message
        mapping[str(number)] = {"id": str(number), "parent": str(number - 1), "message": message}
    return {"id": name, "mapping": mapping, "current_node": str(len(messages))} | fields


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def qdpx(sources, origin="QualCoder"):
    """`sources` maps a name to its text and its (start, end, code, coder) selections."""
    selections = [selection for _, found in sources.values() for selection in found]
    codes = "".join(
        f"<Code guid={quoteattr(code)} name={quoteattr(code)}/>"
        for code in dict.fromkeys(selection[2] for selection in selections)
    )
    users = "".join(f'<User guid="{s[3]}" name="{s[3]}"/>' for s in selections)
    members, body = {}, ""
    for number, (name, (text, found)) in enumerate(sources.items()):
        members[f"sources/{number}.txt"] = text.encode()
        body += f'<TextSource name="{name}" plainTextPath="internal://{number}.txt">'
        for start, end, code, coder in found:
            body += (
                f'<PlainTextSelection startPosition="{start}" endPosition="{end}">'
                f'<Coding creatingUser="{coder}"><CodeRef targetGUID={quoteattr(code)}/></Coding>'
                "</PlainTextSelection>"
            )
        body += "</TextSource>"
    members["project.qde"] = (
        f'<Project xmlns="urn:QDA-XML:project:1.0" origin="{origin}"><Users>{users}</Users>'
        f"<CodeBook><Codes>{codes}</Codes></CodeBook><Sources>{body}</Sources></Project>"
    )
    return zipped(members)


def select(text, quote, code, coder="A"):
    start = text.rindex(quote)
    return start, start + len(quote), code, coder


def workbook(**sheets):
    book, buffer = Workbook(), io.BytesIO()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(buffer)
    return buffer.getvalue()


def word(*paragraphs):
    import docx

    document, buffer = docx.Document(), io.BytesIO()
    for paragraph in paragraphs:
        document.add_paragraph(paragraph)
    document.save(buffer)
    return buffer.getvalue()


def pdf(*pages):
    """A page of empty text has no text layer, as a scan has none."""
    from pypdf import PdfWriter
    from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject

    def entries(**items):
        return DictionaryObject({NameObject(f"/{key}"): item for key, item in items.items()})

    writer, buffer = PdfWriter(), io.BytesIO()
    font = entries(Subtype=NameObject("/Type1"), BaseFont=NameObject("/Helvetica"))
    for text in pages:
        page, stream = writer.add_blank_page(600, 800), DecodedStreamObject()
        stream.set_data(f"BT /F1 12 Tf 50 700 Td ({text}) Tj ET".encode() if text else b"")
        page[NameObject("/Resources")] = entries(Font=entries(F1=font))
        page.replace_contents(stream)
    writer.write(buffer)
    return buffer.getvalue()
