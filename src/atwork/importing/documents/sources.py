"""The text of Markdown and of notebooks."""

import re
from collections.abc import Iterator
from typing import Any

from atwork.errors import AtworkError
from atwork.importing import files
from atwork.importing.documents import web

COLOURS = re.compile(r"\x1b\[[\d;]*[A-Za-z]")
# Markdown saved from a word processor or a notebook carries its pictures as text.
PICTURE = re.compile(r"data:[\w/+.-]{1,60};base64,[\w+/=]+")
COMMENT = re.compile(
    r"(^```(?s:.*?)(?:^```|\Z))|^ {0,3}<!--(?s:.*?)(?:-->|\Z)|(?<!`)<!--[^<\n]*-->", re.MULTILINE
)


def markdown(source: str) -> str:
    return COMMENT.sub(r"\1", PICTURE.sub("", source))


def notebook(data: Any) -> str:
    if not isinstance(data, dict) or "cells" not in data:
        raise AtworkError("it is not a notebook of format 4. Open it in Jupyter and save it again.")
    with files.parsing("a notebook"):
        return "\n\n".join(filter(None, (text for cell in data["cells"] for text in _cell(cell))))


def _cell(cell: dict[str, Any]) -> Iterator[str]:
    view = (cell.get("metadata") or {}).get("jupyter") or {}
    if not view.get("source_hidden"):
        source = "".join(cell["source"])  # a string, or a list of lines
        yield markdown(source) if cell["cell_type"] == "markdown" else source
    for output in [] if view.get("outputs_hidden") else cell.get("outputs") or []:
        # An output is stored in several forms, and the richest is shown.
        forms = output.get("data") or {"text/plain": output.get("text") or output.get("evalue")}
        if "text/html" in forms:
            yield web.text(web.parse("".join(forms["text/html"])))
        elif not any(form.startswith(("image/", "application/vnd.")) for form in forms):
            shown = forms.get("text/markdown") or forms.get("text/latex") or forms.get("text/plain")
            yield COLOURS.sub("", "".join(shown or "")).rstrip()
