"""Open files that came from elsewhere, within limits."""

import io
import json
import re
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, NamedTuple
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException, ElementTree

from atwork.errors import AtworkError
from atwork.study.delimited import lines, plain_text, unix_lines

MIB = 1 << 20
MAX_JSON_BYTES = 1024 * MIB
MAX_DOCUMENT_BYTES = 256 * MIB
MAX_UNPACKED_BYTES = 8192 * MIB
MAX_MEMBERS = 200_000
MAX_RATIO = 200  # prose packs about 4 to 1 and XML about 20 to 1
RATIO_FREE_BYTES = 32 * MIB
MAX_XML_DEPTH = 100
OTHER_TYPES = {
    "": "a file whose name has no ending",
    ".doc": "a Word 97-2003 document",
    ".ppt": "a PowerPoint 97-2003 presentation",
    ".pages": "an Apple Pages document",
    ".key": "an Apple Keynote presentation",
    ".numbers": "an Apple Numbers spreadsheet",
    ".xls": "an Excel 97-2003 workbook",
    ".xlsb": "a binary Excel workbook",
    ".ods": "an OpenDocument spreadsheet",
    ".sav": "an SPSS file",
    ".dta": "a Stata file",
    ".rds": "an R data file",
    ".parquet": "a Parquet file",
    ".webarchive": "a Safari web archive",
    ".one": "a OneNote section",
    ".epub": "an e-book",
    **dict.fromkeys((".gdoc", ".gsheet", ".gslides"), "only a link to a file in Google Drive"),
    **dict.fromkeys((".png", ".jpg", ".jpeg", ".heic"), "a picture, which needs OCR"),
    **dict.fromkeys((".db", ".sqlite", ".vscdb"), "a program's own database"),
    **dict.fromkeys((".7z", ".rar", ".tgz", ".gz"), "an archive, but not a zip"),
}
UNSTORABLE = re.compile(r"[\0\ud800-\udfff]")
EXPORT_PART = re.compile(r"conversations(-\d+)?\.json", re.IGNORECASE)
Warn = Callable[[str], None]


class Input(NamedTuple):
    path: Path
    owner: str  # the name that says whose file it is: its own, or its subfolder's


def expand(paths: Iterable[Path], suffixes: Collection[str], warn: Warn) -> list[Input]:
    """List the files named, and those in the folders named, in natural order."""
    inputs: dict[Path, Input] = {}
    for path in paths:
        if not path.is_dir():
            inputs.setdefault(path.resolve(), Input(path, path.stem))
            continue
        found = list(_walk(path))
        usable = [file for file in found if file.suffix.lower() in suffixes]
        if not usable:
            first = f" {found[0].name}: {unread_type(found[0], suffixes)}" if found else ""
            raise AtworkError(f"{path} holds no file that is read.{first}")
        for file in found:
            if file.suffix.lower() in suffixes:
                owner = file.stem if file.parent == path else file.relative_to(path).parts[0]
                inputs.setdefault(file.resolve(), Input(file, owner))
            else:
                what = OTHER_TYPES.get(file.suffix.lower(), "not of a type that is read here")
                warn(f"{file} is {what}, and was left out.")
    return list(inputs.values())


def unread_type(path: Path, suffixes: Collection[str]) -> AtworkError:
    what = OTHER_TYPES.get(path.suffix.lower(), f"of the type '{path.suffix}'")
    return AtworkError(f"it is {what}. Save it as one that is read: {', '.join(suffixes)}.")


def _walk(folder: Path) -> Iterator[Path]:
    entries = sorted(
        (entry for entry in folder.iterdir() if not entry.name.startswith((".", "~$", "__MACOSX"))),
        # By stem, so that "P1.txt" comes before "P1 day 2.txt".
        key=lambda entry: (_natural(entry.stem if entry.is_file() else entry.name), entry.name),
    )
    # The rest of an unpacked export is the account's private data.
    for entry in [entry for entry in entries if EXPORT_PART.fullmatch(entry.name)] or entries:
        if entry.is_file():
            yield entry
        elif entry.is_dir() and not folder.resolve().is_relative_to(entry.resolve()):
            yield from _walk(entry)


def _natural(name: str) -> str:
    spaced = re.sub(r"[\W_]+", " ", name.lower())
    return re.sub(r" ?(\d+)", lambda digits: f" {digits[1].zfill(20)}", spaced)


@contextmanager
def naming(place: object) -> Iterator[None]:
    """Put the file, or a place in it, before the message of any error."""
    try:
        yield
    except AtworkError as error:
        raise AtworkError(f"{place}: {error}") from None


@contextmanager
def parsing(kind: str) -> Iterator[None]:
    """Office and PDF libraries raise errors of any class when a file is damaged."""
    try:
        yield
    except AtworkError:
        raise
    except Exception as error:
        raise AtworkError(
            f"it cannot be read as {kind} ({type(error).__name__}: {error}). Open it in its own "
            "program and save it again, without a password."
        ) from None


def within(size: int, limit: int, what: str = "it") -> None:
    if size > limit:
        raise AtworkError(f"{what} is larger than the limit of {limit // MIB:,} MiB. Split it.")


def read_bytes(path: Path, limit: int = MAX_DOCUMENT_BYTES) -> bytes:
    within(path.stat().st_size, limit)
    return path.read_bytes()


def read_text(path: Path) -> str:
    return plain_text(read_bytes(path))


def storable(text: str) -> str:
    return valid(text).strip()


def valid(text: str) -> str:
    """Text as the seed reader will return it. JSON and PDF can hold half a surrogate pair."""
    return UNSTORABLE.sub("\ufffd", unix_lines(text))


def parse_json(content: bytes | str) -> Any:
    try:
        return json.loads(content)
    except RecursionError:
        raise AtworkError("its JSON is nested too deeply to be an export.") from None
    except ValueError as error:
        raise AtworkError(f"it is not valid JSON ({error}). Download it again.") from None


def json_lines(content: bytes) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(lines(content), start=1):
        if line.strip():
            try:
                yield number, parse_json(line)
            except AtworkError as error:
                raise AtworkError(f"line {number}: {error}") from None


def parse_xml(content: bytes) -> Element:
    """Parse XML, dropping namespaces, which differ between versions of a format."""
    depth = 0
    try:
        for event, element in ElementTree.iterparse(io.BytesIO(content), ("start", "end")):
            depth += 1 if event == "start" else -1
            element.tag = element.tag.rpartition("}")[2]
            if depth > MAX_XML_DEPTH:
                raise AtworkError(f"its XML is nested beyond the limit of {MAX_XML_DEPTH} levels.")
    except DefusedXmlException:
        raise AtworkError("its XML declares entities, which no export does.") from None
    except (ParseError, LookupError, ValueError) as error:
        raise AtworkError(f"it is not valid XML ({error}). Export it again.") from None
    return element


class Archive:
    """A zip file. Sizes are checked before unpacking, and `zipfile` holds members to them."""

    def __init__(self, file: Path | IO[bytes], outer: Archive | None = None) -> None:
        with _unzipping():
            self._zip = zipfile.ZipFile(file)
        self._root: Archive = outer._root if outer else self
        self._unpacked = self._packed = 0
        self.members = [
            member
            for member in self._zip.infolist()
            if not member.filename.endswith("/") and "__MACOSX" not in member.filename
        ]
        if len(self.members) > MAX_MEMBERS:
            raise AtworkError(f"it holds more than the limit of {MAX_MEMBERS:,} files.")

    def __enter__(self) -> Archive:
        return self

    def __exit__(self, *_: object) -> None:
        self._zip.close()

    def admit(self, member: zipfile.ZipInfo, limit: int) -> None:
        within(member.file_size, limit, member.filename)
        root = self._root
        root._unpacked += member.file_size
        root._packed += member.compress_size if root is self else 0
        within(root._unpacked, MAX_UNPACKED_BYTES, "its content")
        if root._unpacked > max(RATIO_FREE_BYTES, MAX_RATIO * root._packed):
            raise AtworkError(f"it unpacks to more than the limit of {MAX_RATIO} times its size.")

    @contextmanager
    def open(self, member: zipfile.ZipInfo, limit: int) -> Iterator[IO[bytes]]:
        self.admit(member, limit)
        with _unzipping(), self._zip.open(member) as file:
            yield file

    def read(self, member: zipfile.ZipInfo, limit: int = MAX_DOCUMENT_BYTES) -> bytes:
        with self.open(member, limit) as file:
            return file.read(member.file_size)


@contextmanager
def _unzipping() -> Iterator[None]:
    try:
        yield
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError) as error:
        raise AtworkError(
            f"it is damaged, has a password or is of another type ({error}). "
            "Download or save it again."
        ) from None
