"""The text of slides, OpenDocument, RTF and old Excel files, as anydoc's model holds it."""

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from atwork.errors import AtworkError
from atwork.importing import files

if TYPE_CHECKING:
    from anydoc import Block, Document, Inline

# Word gives each hidden or deleted run of an RTF file a group of its own.
UNSEEN = re.compile(rb"\\(?:v|deleted)1?(?![a-z\d])")
RTF_GROUP = re.compile(rb"\\[\\{}]|\{(?:[^{}\\]|\\.)*\}", re.DOTALL)
RTF_RUN = re.compile(rb"\\v1?(?![a-z\d])(?:[^{}\\]|\\[^v{}]|\\v[a-z])*\\v0 ?")


def parse(content: bytes, suffix: str) -> Document:
    import anydoc

    # Unlike its functions for Markdown, this one has no option that uses a network.
    with files.parsing(f"a {suffix} file"):
        return anydoc.to_document(_rtf_as_shown(content) if suffix == ".rtf" else content)


def text(content: bytes, suffix: str) -> str:
    document = parse(content, suffix)
    blocks = document.blocks + [block for note in document.notes for block in note.blocks]
    if suffix in (".xls", ".ods"):  # its headings are the sheets' names
        blocks = [block for block in blocks if block.kind != "heading"]
    return "\n".join(_lines(blocks))


def inline_text(inlines: Sequence[Inline] | None) -> str:
    return "".join(
        "\n" if one.kind == "line_break" else one.text or inline_text(one.content)
        for one in inlines or ()
    )


def _lines(blocks: Sequence[Block]) -> Iterator[str]:
    for block in blocks:
        if line := block.text or inline_text(block.content):
            yield line
        yield from _lines(block.blocks or [])
        for item in block.list.items if block.list else []:
            yield from _lines(item.blocks)
        for row in block.table.grid if block.table else []:
            if cells := [line for slot in row if slot.cell for line in _lines(slot.cell.blocks)]:
                yield "\t".join(cells)


def _rtf_as_shown(content: bytes) -> bytes:
    def shown(group: re.Match[bytes]) -> bytes:
        is_unseen = group.start() > 0 and UNSEEN.search(group[0].replace(b"\\\\", b""))
        return b"" if is_unseen else group[0]

    content = RTF_GROUP.sub(shown, RTF_RUN.sub(b"{}", content))
    if UNSEEN.search(content.replace(b"\\\\", b"")):
        raise AtworkError(
            "it has hidden or deleted text that cannot be told apart. Save it as .docx."
        )
    return re.sub(rb"(\\super )(?=\d)", rb"\1 ", content)
