"""Make an Office or OpenDocument file's XML say just what its pages show, for a library to read.

The libraries keep hidden text, and pass over fields, equations and embedded files.
"""

import io
import re
import zipfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from atwork.errors import AtworkError
from atwork.importing import files
from atwork.importing.documents import drawings
from atwork.importing.documents.package import (
    Element,
    Package,
    around,
    build,
    is_on,
    named,
    replace,
    tag_name,
    value,
    words,
)

ReadPart = Callable[[str, bytes], str] | None
BODIES = re.compile(r"word/(document\d*|footnotes|endnotes)\.xml")
CHARACTERS = {"tab": "\t", "ptab": "\t", "noBreakHyphen": "\u2011"}


def as_shown(path: Path, read_part: ReadPart) -> Package:
    """`read_part` gives the text of an embedded file."""
    package = Package(path, [])
    with files.parsing("a document"), files.Archive(path) as archive:
        linked = _Linked(package, archive, read_part)
        for part in list(package.parts):
            if BODIES.fullmatch(part):
                _word(package, part, linked)
            elif re.fullmatch(r"ppt/slides/[^/]+", part):
                _slide(package, part, linked)
            elif re.fullmatch(r"ppt/notesSlides/[^/]+", part):
                shapes = named(package.tree(part), "sp")
                _hide(package, [s for s in shapes if not named(s, "fld")], "speaker notes")
            elif re.fullmatch(r"word/(header|footer|comments)\d*\.xml", part):
                if re.search(r"[^\W\d]", words(package.tree(part))):
                    package.left_out.append("comments" if "comm" in part else "headers and footers")
            elif part == "content.xml":
                _open_document(package, package.tree(part))
    return package


def _hide(package: Package, elements: list[Element], what: str) -> None:
    for element in elements:
        if "".join(element.itertext()).strip():
            package.left_out.append(what)
        replace(element)


class _Linked:
    """Reads each chart, diagram or embedded file once."""

    def __init__(self, package: Package, archive: files.Archive, read_part: ReadPart) -> None:
        self._package, self._archive, self._read_part = package, archive, read_part
        self._unread = {member.filename: member for member in archive.members}

    def lines(self, part: str, link: Element) -> list[str]:
        kind = tag_name(link)
        target = self._package.target(part, link, "dm" if kind == "relIds" else "id")
        member = self._unread.pop(target, None)
        if kind in ("chart", "relIds"):
            return drawings.lines(self._package, target) if member else []
        name = link.get("ProgID") or link.get("progId") or target
        is_icon = link.get("DrawAspect") == "Icon" or link.get("showAsIcon") == "1"
        if member and self._read_part and not is_icon:
            content = self._archive.read(member)
            if zipfile.is_zipfile(io.BytesIO(content)):  # it shares this file's limits
                with files.Archive(io.BytesIO(content), self._archive) as inner:
                    for one in inner.members:
                        inner.admit(one, files.MAX_DOCUMENT_BYTES)
            with suppress(AtworkError):
                return self._read_part(target, content).split("\n")
        self._package.left_out.append(f"the embedded object '{name}'")
        return []


def _word(package: Package, part: str, linked: _Linked) -> None:
    root = package.tree(part)
    for both in named(root, "AlternateContent"):
        forms = [form for form in both if words(form)] or list(both)
        replace(both, *forms[-1])
    for gone in filter(len, named(root, "del", "moveFrom", "rt", "rubyPr")):
        replace(gone)  # an empty one marks its row or its paragraph's end
    styles = named(package.tree("word/styles.xml"), "style")
    hidden = {value(one, "styleId") for one in styles if is_on(one.find("{*}rPr/{*}vanish"))}
    runs = [run for run in named(root, "r") if _is_hidden(run, hidden)]
    _hide(package, [run for run in runs if not named(run, "fldChar", "instrText")], "hidden text")
    for equation in named(root, "oMath"):
        if (paragraph := around(equation, "p")) is not None:
            is_displayed = tag_name(equation.getparent()) == "oMathPara"
            replace(
                equation, build(paragraph, "r/t", drawings.linear(equation) + " " * is_displayed)
            )
    for wrapper in named(root, "fldSimple", "dir", "bdo", "ruby", "rubyBase", "oMathPara"):
        replace(wrapper, *wrapper)
    for mark in named(root, "br", "cr", *CHARACTERS):
        if tag_name(mark.getparent()) == "r":  # not a tab stop
            text = CHARACTERS.get(tag_name(mark), "")
            replace(mark, build(mark, "t" if text else "br", text))
    for link in named(
        root, "txbxContent", "OLEObject", "objectEmbed", "chart", "relIds", "altChunk"
    )[::-1]:
        place = link if tag_name(link) == "altChunk" else around(link, "p")
        if tag_name(link) == "txbxContent":
            blocks = list(link)
        else:
            blocks = [build(root, "p/r/t", line) for line in linked.lines(part, link)]
        for block in reversed(blocks):
            place.addnext(block)


def _is_hidden(run: Element, styles: set[str]) -> bool:
    if (own := run.find("{*}rPr/{*}vanish")) is not None or not styles:
        return is_on(own)
    paragraph = around(run, "p")
    outer = None if paragraph is None else paragraph.find("{*}pPr/{*}pStyle")
    return bool(styles & {value(run.find("{*}rPr/{*}rStyle")), value(outer)})


def _slide(package: Package, part: str, linked: _Linked) -> None:
    root = package.tree(part)
    if root.get("show") in ("0", "false"):
        _hide(package, list(root.find(".//{*}spTree")), "hidden slides")
    hidden = [one for one in named(root, "cNvPr") if one.get("hidden") in ("1", "true")]
    _hide(package, [one.getparent().getparent() for one in hidden], "hidden text")
    for run in named(root, "r"):
        if value(run.find("{*}rPr"), "baseline").strip("0%") and words(run).isdigit():
            run.find("{*}t").text = f" {words(run)}"
    for frame in named(root, "graphicFrame"):
        for link in named(frame, "oleObj", "chart", "relIds")[:1]:
            shape, drawn = build(frame, "sp/txBody"), frame.find("{*}graphic")
            shape[0].extend(build(drawn, "p/r/t", line) for line in linked.lines(part, link))
            replace(frame, shape)


def _open_document(package: Package, root: Element) -> None:
    styles = named(root, "style") + named(package.tree("styles.xml"), "style")
    hidden = {value(style, "name") for style in styles if any(map(_hides, style))}
    raised = {value(s, "name") for s in styles if any(value(p, "text-position") for p in s)}
    for body in named(root, "body"):
        _hide(package, named(body, "annotation"), "comments")
        _hide(package, named(body, "notes"), "speaker notes")
        elements = list(body.iter("{*}*"))
        unseen = [one for one in elements if _hides(one) or value(one, "style-name") in hidden]
        _hide(package, unseen, "hidden text")
        for one in elements:
            is_mark = value(one, "style-name") in raised and (one.text or "").isdigit()
            if is_mark or (tag_name(one) == "p" and tag_name(one.getparent()) == "custom-shape"):
                one.text = f" {one.text or ''}"
        for link in named(body, "object", "object-ole"):
            inner = package.tree(f"{value(link, 'href').strip('./')}/content.xml")
            if tag_name(inner) != "math" and not named(link, "math"):
                package.left_out.append("embedded charts and sheets")


def _hides(element: Element) -> bool:
    return (
        value(element, "display") in ("none", "false")
        or value(element, "visibility") == "hidden"
        or value(element, "is-hidden") == "true"
    )
