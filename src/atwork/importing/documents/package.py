"""The XML parts of an Office or OpenDocument file, held so that they can be changed."""

import io
import posixpath
import re
import zipfile
from itertools import pairwise
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from atwork.errors import AtworkError
from atwork.importing import files

Element = Any  # of lxml. Names are matched without their namespaces, which Strict files change.


class Package:
    def __init__(self, path: Path, left_out: list[str]) -> None:
        self.path, self.left_out = path, left_out
        self._trees: dict[str, Element] = {}
        self._targets: dict[str, dict[str, str]] = {}
        with files.Archive(path) as archive:
            self.parts = {
                member.filename: archive.read(member)
                for member in archive.members
                if member.filename.endswith((".xml", ".rels", "mimetype"))
            }

    def tree(self, name: str) -> Element:
        from lxml import etree

        if name not in self._trees:
            parser = etree.XMLParser(resolve_entities=False, no_network=True)
            self._trees[name] = etree.fromstring(self.parts.get(name, b"<none/>"), parser)
            if (
                doctype := self._trees[name].getroottree().docinfo.internalDTD
            ) and doctype.entities():
                raise AtworkError("its XML declares entities, which no document does.")
        return self._trees[name]

    def target(self, part: str, link: Element, attribute: str = "id") -> str:
        """The part to which an element of another part points."""
        folder, name = posixpath.split(part)
        if part not in self._targets:
            self._targets[part] = {
                one.get("Id"): posixpath.join("/", folder, unquote(one.get("Target")))
                for one in self.tree(f"{folder}/_rels/{name}.rels")
            }
        target = self._targets[part].get(value(link, attribute), "")
        return posixpath.normpath(target).lstrip("/")

    def zipped(self) -> bytes:
        from lxml import etree

        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w") as archive:
            for name, content in self.parts.items():
                tree = self._trees.get(name)
                archive.writestr(
                    name, content if tree is None else etree.tostring(tree, encoding="utf-8")
                )
        return buffer.getvalue()


def named(root: Element, *names: str) -> list[Element]:
    return list(root.iter(*(f"{{*}}{name}" for name in names)))


def around(element: Element, *names: str) -> Element:
    return next(element.iterancestors(*(f"{{*}}{name}" for name in names)), None)


def tag_name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def value(element: Element, name: str = "val") -> str:
    attributes = {} if element is None else element.attrib
    return next((v for key, v in attributes.items() if key.rpartition("}")[2] == name), "")


def is_on(switch: Element) -> bool:
    return switch is not None and value(switch) not in ("0", "false", "off")


def words(element: Element) -> str:
    return "".join(part.text or "" for part in named(element, "t"))


def build(like: Element, path: str, text: str = "") -> Element:
    """A chain of new elements such as `p/r/t`, in another's namespace."""
    namespace = like.tag[: like.tag.index("}") + 1]
    chain = [like.makeelement(namespace + name) for name in path.split("/")]
    for outer, inner in pairwise(chain):
        outer.append(inner)
    chain[-1].text = re.sub(r"[\0-\x08\x0a-\x1f\ud800-\udfff\ufffe\uffff]", " ", text)
    chain[-1].set("{http://www.w3.org/XML/1998/namespace}space", "preserve")
    return chain[0]


def replace(element: Element, *others: Element) -> None:
    """With no others, remove it. The text that follows it stays."""
    parent, before = element.getparent(), element.getprevious()
    if parent is None:
        return
    if before is None:
        parent.text = (parent.text or "") + (element.tail or "")
    else:
        before.tail = (before.tail or "") + (element.tail or "")
    for other in others:
        element.addprevious(other)
    parent.remove(element)
