"""Read a REFI-QDA project (.qdpx) or codebook (.qdc)."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element

from atwork.errors import AtworkError
from atwork.importing import files
from atwork.study import delimited

SUFFIXES = (".qdpx", ".qde", ".qdc")


class Code(NamedTuple):
    path: tuple[str, ...]  # its name, after those of the codes above it
    description: str = ""
    is_group: bool = False


class Selection(NamedTuple):
    start: int
    end: int
    name: str
    codings: list[tuple[Code, str]]  # each with its coder, who may be nameless


class Source(NamedTuple):
    name: str
    text: str  # as bundled, with any byte-order mark and carriage returns
    inline: bool
    selections: list[Selection]


@dataclass
class Project:
    origin: str
    codes: dict[str, Code]
    coders: dict[str, str]
    sources: list[Source] = field(default_factory=list)
    left_out: Counter[str] = field(default_factory=Counter)


def read(path: Path) -> Project:
    if path.suffix.lower() != ".qdpx":
        return _project(files.read_bytes(path), None)
    with files.Archive(path) as archive:
        found = [member for member in archive.members if member.filename.lower().endswith(".qde")]
        if len(found) != 1:
            raise AtworkError(f"it holds {len(found)} .qde files, not one. Export it again.")
        return _project(archive.read(found[0]), archive)


def _project(xml: bytes, archive: files.Archive | None) -> Project:
    root = files.parse_xml(xml)
    if root.tag not in ("Project", "CodeBook"):
        raise AtworkError("it is not a REFI-QDA project or codebook. Export it as one.")
    project = Project(
        root.get("origin", ""),
        dict(pair for codes in root.iter("Codes") for pair in _codes(codes, ())),
        {_guid(user, "guid"): user.get("name", "").strip() for user in root.iter("User")},
    )
    bundled = {_file_name(member.filename): member for member in archive.members} if archive else {}
    for source in root.iterfind("Sources/*"):
        name = source.get("name") or _guid(source, "guid")
        holder = source if source.tag == "TextSource" else source.find("Representation")
        with files.naming(f"source '{name}'"):
            selections = _selections(project, source, holder)
            if holder is None:
                continue
            if not (location := holder.get("plainTextPath")):
                text = holder.findtext("PlainTextContent") or ""
            elif archive and (member := bundled.get(_file_name(location))):
                text = delimited.decode(archive.read(member))
            elif any(selection.codings for selection in selections):
                raise AtworkError(
                    "its text is not in this file, so its codings cannot be placed. Export the "
                    "project as a .qdpx with its sources included."
                )
            else:
                continue
        project.sources.append(Source(name, text, not location, selections))
    return project


def _codes(parent: Element, above: tuple[str, ...]) -> Iterator[tuple[str, Code]]:
    for code in parent.iterfind("Code"):
        path = (*above, " ".join(code.get("name", "").split()) or _guid(code, "guid"))
        is_group = code.get("isCodable") in ("false", "0") or code.find("Code") is not None
        yield _guid(code, "guid"), Code(path, code.findtext("Description") or "", is_group)
        yield from _codes(code, path)


def _selections(project: Project, source: Element, holder: Element | None) -> list[Selection]:
    rectangles = {_guid(one, "guid"): one for one in source.iterfind("PDFSelection")}
    selections = []
    for element in holder.iterfind("PlainTextSelection") if holder is not None else ():
        # ATLAS.ti writes a PDF quotation twice under one guid, as text and as a rectangle.
        twins = [element, rectangles.pop(_guid(element, "guid"), element)]
        codings = (_coding(project, coding) for one in twins for coding in one.iterfind("Coding"))
        try:
            start, end = int(element.attrib["startPosition"]), int(element.attrib["endPosition"])
        except KeyError, ValueError:
            raise AtworkError("a selection has no position. Export the project again.") from None
        selections.append(
            Selection(start, end, element.get("name", ""), list(dict.fromkeys(codings)))
        )
    if holder is None and source.tag != "PDFSource":
        project.left_out["on pictures, audio or video"] += len(source.findall(".//Coding"))
    else:
        project.left_out["on a whole source"] += sum(
            len(one.findall("Coding")) for one in {source, holder} if one is not None
        )
    project.left_out["on PDF rectangles with no text selection of their own"] += sum(
        len(one.findall("Coding")) for one in rectangles.values()
    )
    return selections


def _coding(project: Project, coding: Element) -> tuple[Code, str]:
    target = coding.find("CodeRef")
    if target is None or (code := project.codes.get(_guid(target, "targetGUID"))) is None:
        raise AtworkError("a coding's code is not in the codebook. Export the project again.")
    # Not the selection's creator, who is often someone else.
    user = _guid(coding, "creatingUser")
    return code, project.coders.get(user) or user


def _guid(element: Element, attribute: str) -> str:
    return element.get(attribute, "").strip("{} ").lower()


def _file_name(location: str) -> str:
    return location.replace("\\", "/").rpartition("/")[2].lower()
