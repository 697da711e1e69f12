"""Find the conversations in a saved page: a share page, a chat, or an export's chat.html."""

import json
import re
from collections.abc import Iterator
from typing import Any

from atwork.errors import AtworkError
from atwork.importing.documents import web

NEXT_DATA = re.compile(r"<script[^<>]*__NEXT_DATA__[^<>]*>\s*(?=\{)")
REMIX = re.compile(r"__remixContext\s*=\s*(?=\{)")
EXPORT = re.compile(r"(?:^|<script>)[ \t]*(?:var|let|const) jsonData\s*=\s*(?=\[\s*\{\s*\")", re.M)
STREAM = re.compile(r"streamController\.enqueue\(\s*(?=\")")
# The elements that hold a prompt and a response, on the pages of ChatGPT, Claude and Gemini.
PROMPTS = '[data-message-author-role="user"], [data-testid="user-message"], user-query'
RESPONSES = (
    '[data-message-author-role="assistant"], .font-claude-response, .font-claude-message, '
    "message-content"
)


def read(html: str) -> dict[str, Any] | None:
    """Give the conversations as an export holds them or, failing that, a list of messages."""
    if "outer-cell" in html and "mdl-typography" in html:
        raise AtworkError(
            "it is Google Takeout's activity as HTML, which is not read. Export it again, "
            "choosing JSON under 'Multiple formats'."
        )
    error = None
    try:
        for node in _objects(list(_payloads(html))):
            if "jsonData" in node:
                return {"conversations": node["jsonData"]}
            if isinstance(node.get("mapping"), dict) or node.get("linear_conversation"):
                return node
            if isinstance(response := node.get("serverResponse"), dict):
                error = response.get("error") or error
    except ValueError, LookupError, TypeError, RecursionError:
        raise AtworkError("the page's data is damaged or cut short. Save it again.") from None
    if error:
        raise AtworkError(
            "the share link was dead when the page was saved, so it holds no conversation. "
            "Ask the participant for a new link or an export."
        )
    return {"messages": messages} if (messages := _rendered(html)) else None


def _payloads(html: str) -> Iterator[Any]:
    # Decoding from the opening mark finds the true end, whatever the messages contain.
    def values(pattern: re.Pattern[str]) -> list[Any]:
        return [json.JSONDecoder().raw_decode(html, at.end())[0] for at in pattern.finditer(html)]

    if start := EXPORT.search(html):
        yield {"jsonData": json.JSONDecoder().raw_decode(html, start.end())[0]}
        return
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
    page = web.parse(html)
    prompts = set(map(id, page.select(PROMPTS)))
    elements = page.select(f"{PROMPTS}, {RESPONSES}")
    known = set(map(id, elements))
    return [
        {
            "role": "user" if id(element) in prompts else "assistant",
            "content": web.text(element, True),
        }
        for element in elements
        if known.isdisjoint(map(id, element.parents))
    ]
