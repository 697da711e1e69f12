"""Write out an outline that a word processor holds, with the numbers and indents that it shows."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from atwork.errors import AtworkError
from atwork.importing import documents, files
from atwork.importing.documents import converted, office
from atwork.importing.documents.package import Element, Package, build, named, value

if TYPE_CHECKING:
    from anydoc import Block

SUFFIXES = (*documents.WORD, ".odt", ".rtf")
TITLE = "# "  # it ranks above the headings
TWIPS_PER_SPACE = 180  # a tab stop, at half an inch, is four spaces
ONES = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")


def text(path: Path) -> str:
    suffix = path.suffix.lower()
    if suffix == ".rtf":
        content = files.read_bytes(path)
    else:
        package = office.as_shown(path, None)
        with files.parsing("a document"):
            _write_indents(package)
        content = package.zipped()
    return "\n".join(_lines(converted.parse(content, suffix).blocks, 0))


def _lines(blocks: Sequence[Block], depth: int, label: str = "") -> Iterator[str]:
    for block in blocks:
        if block.table:
            raise AtworkError("it has a table. Save that as a sheet, or write it as a list.")
        for line in filter(str.strip, converted.inline_text(block.content).split("\n")):
            name = line.lstrip()
            indent = line.removesuffix(name).expandtabs(4) or "    " * depth
            if name.startswith(TITLE):
                yield name
            else:
                yield f"#{'#' * block.level} {name}" if block.level else f"{indent}{label}{name}"
            label = ""
        yield from _lines(block.blocks or [], depth + 1)
        if listed := block.list:
            for number, item in enumerate(listed.items, start=listed.start):
                marker = item.marker_label or _marker(listed.marker, number)
                yield from _lines(item.blocks, depth + 1, f"{marker} ")


def _marker(family: str, number: int) -> str:
    if family in ("bullet", "decimal"):
        return "-" if family == "bullet" else f"{number}."
    roman = "x" * min(number // 10, 9) + ONES[number % 10]
    letters = roman if "roman" in family else chr(ord("a") + (number - 1) % 26)
    return f"{letters.upper() if 'upper' in family else letters}."


def _write_indents(package: Package) -> None:
    """People nest by indents too, which come from a paragraph, its list's level or its style."""
    numbering = package.tree("word/numbering.xml")
    kinds = {value(kind, "abstractNumId"): kind for kind in named(numbering, "abstractNum")}
    levels = {
        (value(one, "numId"), value(level, "ilvl")): level
        for one in named(numbering, "num")
        for level in kinds.get(value(one.find("{*}abstractNumId")), [])
    }
    styles = {value(one, "styleId"): one for one in named(package.tree("word/styles.xml"), "style")}
    for paragraph in named(package.tree("word/document.xml"), "p"):
        style = styles.get(value(_setting("pStyle", paragraph)))
        place = (_setting(f"numPr/{{*}}{name}", paragraph, style) for name in ("numId", "ilvl"))
        number, depth = map(value, place)
        indent = _setting("ind", paragraph, levels.get((number, depth or "0")), style)
        left, start, first, hanging = (
            float(value(indent, side) or 0) for side in ("left", "start", "firstLine", "hanging")
        )
        twips = int(depth or 0) * 720 if indent is None else left + start + first - hanging
        # Every paragraph gets one more, so that this indent, not its list's depth, is taken.
        spaces = " " * (1 + round(min(max(twips, 0), 20_000) / TWIPS_PER_SPACE))
        start_run = build(paragraph, "r/t", TITLE if value(style, "styleId") == "Title" else spaces)
        paragraph.insert(len(paragraph.findall("{*}pPr")), start_run)


def _setting(path: str, *holders: Element) -> Element:
    found = (one.find(f"{{*}}pPr/{{*}}{path}") for one in holders if one is not None)
    return next((one for one in found if one is not None), None)
