"""Find the conversation in a saved ChatGPT share page, of any of its three generations."""

import json
import re
from collections.abc import Iterator
from typing import Any

from atwork.errors import AtworkError
from atwork.importing.documents import html_text

NEXT_DATA = re.compile(r"<script[^<>]*__NEXT_DATA__[^<>]*>\s*(?=\{)")
REMIX = re.compile(r"__remixContext\s*=\s*(?=\{)")
STREAM = re.compile(r"streamController\.enqueue\(\s*(?=\")")


def read(html: str) -> dict[str, Any]:
    """Give the conversation as an export holds it or, failing that, as a list of messages."""
    error = None
    try:
        for node in _objects(list(_payloads(html))):
            if isinstance(node.get("mapping"), dict) or node.get("linear_conversation"):
                return node
            if isinstance(response := node.get("serverResponse"), dict):
                error = response.get("error") or error
    except (ValueError, LookupError, TypeError, RecursionError):
        raise AtworkError("the page's data is damaged or cut short. Save it again.") from None
    if error:
        raise AtworkError(
            "the share link was dead when the page was saved, so it holds no conversation. "
            "Ask the participant for a new link or an export."
        )
    if messages := _rendered(html):
        return {"messages": messages}
    raise AtworkError(
        "the page holds no conversation. Save the /share/ page once it has loaded, "
        "or paste the chat into a text file."
    )


def _payloads(html: str) -> Iterator[Any]:
    # Decoding from the opening mark finds the true end, whatever the messages contain.
    def values(pattern: re.Pattern[str]) -> list[Any]:
        return [json.JSONDecoder().raw_decode(html, at.end())[0] for at in pattern.finditer(html)]

    yield from values(NEXT_DATA)
    yield from values(REMIX)
    # The first line is the table; later ones settle promises. A line can span several calls.
    if stream := "".join(values(STREAM)).lstrip():
        yield _inflate(json.JSONDecoder().raw_decode(stream)[0])


def _inflate(table: list[Any]) -> Any:
    """Rebuild values from a table whose containers hold indexes, each slot once."""
    values: list[Any] = [type(slot)() if isinstance(slot, dict | list) else slot for slot in table]

    def at(index: int) -> Any:
        return values[index] if index >= 0 else None

    for slot, value in zip(table, values, strict=True):
        if isinstance(slot, dict):
            value.update({table[int(key[1:])]: at(index) for key, index in slot.items()})
        elif isinstance(slot, list) and all(isinstance(index, int) for index in slot):
            value.extend(map(at, slot))  # other lists are tagged dates and promises
    return values[0]


def _objects(root: Any) -> Iterator[dict[str, Any]]:
    queue, seen = [root], set()
    for node in queue:
        if isinstance(node, dict | list) and id(node) not in seen:
            seen.add(id(node))
            if isinstance(node, dict):
                yield node
            queue.extend(node.values() if isinstance(node, dict) else node)


def _rendered(html: str) -> list[dict[str, Any]]:
    from bs4 import BeautifulSoup

    messages = []
    for element in BeautifulSoup(html, "html.parser").select("[data-message-author-role]"):
        for control in element.select("button, .sr-only"):
            control.extract()
        role = element["data-message-author-role"]
        messages.append({"role": role, "content": html_text(element)})
    return messages
