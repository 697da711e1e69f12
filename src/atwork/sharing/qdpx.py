"""Write a coded study as a REFI-QDA project."""

import io
import uuid
import zipfile
from bisect import bisect_left
from importlib.metadata import version

from lxml import etree

from atwork.importing.codes.entries import Entry, legible
from atwork.importing.codes.offsets import astral_places
from atwork.sharing.coded_study import CodedDocument, CodedStudy

NAMESPACE = "urn:QDA-XML:project:1.0"
NAME_LENGTH = 100  # of a selection's name, which is its first words, as in ATLAS.ti


def project_file(study: CodedStudy, unit: str) -> bytes:
    """`unit` is what positions count. The same seeds give the same bytes."""
    project = etree.Element(f"{{{NAMESPACE}}}Project", nsmap={None: NAMESPACE})
    project.set("name", legible(study.name))
    project.set("origin", f"atwork {version('atwork')} ({unit})")
    # The schema allows no empty list.
    if coders := sorted({coding.coder for coding in study.codings} - {""}):
        users = _add(project, "Users")
        for coder in coders:
            _add(users, "User", guid=_guid("user", coder), name=coder)
    guids = {entry.id: _guid(entry.kind, entry.id, entry.name) for entry in study.entries}
    if study.entries:
        _add_codes(_add(_add(project, "CodeBook"), "Codes"), study.entries, guids)
    sources, members = _add(project, "Sources"), {}
    for coded in study.documents:
        guid = _add_source(sources, coded, guids, unit)
        members[f"sources/{guid}.txt"] = coded.document.text.encode()
    xml = etree.tostring(project, encoding="utf-8", xml_declaration=True, pretty_print=True)
    return _zipped({"project.qde": xml} | members)


def _add_codes(top: etree._Element, entries: list[Entry], guids: dict[str, str]) -> None:
    codes = {}
    for entry in entries:
        codes[entry.id] = _add(
            top, "Code", guid=guids[entry.id], name=entry.label, isCodable="true"
        )
        _add(codes[entry.id], "Description").text = entry.tagged_description
    for entry in entries:
        if entry.kind == "subtask" and entry.parent_id:
            codes[entry.parent_id].append(codes[entry.id])


def _add_source(
    sources: etree._Element, coded: CodedDocument, guids: dict[str, str], unit: str
) -> str:
    who, text, _ = coded.document
    guid, doubles = _guid("source", text), astral_places(text) if unit == "utf16" else []
    source = _add(
        sources, "TextSource", guid=guid, name=legible(who), plainTextPath=f"internal://{guid}.txt"
    )
    for span, codings in sorted(coded.selections.items()):
        start, end = (str(offset + bisect_left(doubles, offset)) for offset in span)
        words = " ".join(legible(text[slice(*span)]).split())
        selection = _add(
            source,
            "PlainTextSelection",
            guid=_guid(guid, span),
            name=words[:NAME_LENGTH] + "…" * (len(words) > NAME_LENGTH),
            startPosition=start,
            endPosition=end,
        )
        for code, coder in sorted(codings):
            user = {"creatingUser": _guid("user", coder)} if coder else {}
            coding = _add(selection, "Coding", guid=_guid(guid, span, code, coder), **user)
            _add(coding, "CodeRef", targetGUID=guids[code])
    return guid


def _add(parent: etree._Element, tag: str, **attributes: str) -> etree._Element:
    return etree.SubElement(parent, f"{{{NAMESPACE}}}{tag}", attributes)


def _guid(*identity: object) -> str:
    return str(uuid.uuid5(uuid.NAMESPACE_OID, ascii(identity))).upper()


def _zipped(members: dict[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
