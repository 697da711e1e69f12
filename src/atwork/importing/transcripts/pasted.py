"""Split pasted text at its speaker labels, keeping each message's place in the original."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from atwork.errors import AtworkError
from atwork.importing.transcripts.conversation import Conversation, Message
from atwork.importing.transcripts.markers import strip_markers
from atwork.study.cells import fold

LINE = re.compile(r"[^\n\u2028\u2029]*[\n\u2028\u2029]|[^\n\u2028\u2029]+")
MAX_LABEL_LENGTH = 120
BUTTON = re.compile(r"copy|edit|copy ?edit|copy code")
PAGE_TEXT = re.compile(
    r"skip to content|(thought|reasoned) for (a (few|couple of) |\d+ ?)(s|m|second|minute)"
    r"s?( \d+ ?s(econds?)?)?|(chatgpt|claude) can make mistakes\..*"
)


class Labels(NamedTuple):
    user: Sequence[str] = ()
    assistant: Sequence[str] = ()


# Tried in order, so that a "User:" line in a reply does not split a page that has real headings.
USUAL = (
    Labels(("You said:",), ("ChatGPT said:", "ChatGPT:", "Claude said:")),
    Labels(
        ("You:", "User:", "Human:"),
        ("ChatGPT said:", "ChatGPT:", "Assistant:", "Claude:"),
    ),
)


@dataclass
class Block:
    """One utterance, as the stretches of the original that are not labels or buttons."""

    speaker: str
    first_line: int | None = None
    spans: list[tuple[int, int]] = field(default_factory=list)

    def text(self, original: str, start: int = 0, end: int | None = None) -> str:
        end = len(original) if end is None else end
        return strip_markers("".join(original[max(a, start) : min(b, end)] for a, b in self.spans))


def read(name: str, text: str, labels: Labels) -> tuple[Conversation, list[Block]]:
    speakers = _speakers(text, labels)
    conversation, blocks = Conversation(name), list[Block]()
    preamble = 0
    for number, line in enumerate(LINE.finditer(text), start=1):
        key = _key(line[0])
        block = blocks[-1] if blocks else None
        if speaker := speakers.get(key):
            if not block or "user" in (speaker, block.speaker):
                blocks.append(Block(speaker))
        elif _is_debris(key, block):
            conversation.left_out["page text"] += 1
        elif not block:
            preamble += bool(line[0].strip())
        elif block.spans or line[0].strip():
            if key.endswith(" said:") and len(key.split()) <= 4:
                conversation.warnings.append(
                    f"line {number}, '{line[0].strip()}', was kept as text. If it is a label, "
                    "give --assistant-label for each such label."
                )
            block.first_line = block.first_line or number
            joined = block.spans and block.spans[-1][1] == line.start()
            block.spans.append((block.spans.pop()[0] if joined else line.start(), line.end()))
    if preamble:
        conversation.warnings.append(f"lines before the first label were left out: {preamble}.")
    conversation.messages = [
        Message(block.speaker, block.text(text), first_line=block.first_line) for block in blocks
    ]
    return conversation, blocks


def dialogue(text: str, labels: Labels) -> str:
    """A stretch of a pasted page without its labels and buttons."""
    known = {_key(label) for pair in (labels, USUAL[0]) for side in pair for label in side}
    lines = [(line, _key(line)) for line in LINE.findall(text)]
    kept = [line for line, key in lines if key not in known and not _is_debris(key, None)]
    return strip_markers("".join(kept))


def _key(line: str) -> str:
    return fold(line).strip("#*_ ").replace(" :", ":") if len(line) <= MAX_LABEL_LENGTH else ""


def _is_debris(key: str, block: Block | None) -> bool:
    if BUTTON.fullmatch(key):  # but a prompt can open with the word "Edit"
        return not block or block.speaker == "assistant" or bool(block.spans)
    return bool(PAGE_TEXT.fullmatch(key))


def _speakers(text: str, given: Labels) -> dict[str, str]:
    lines = set(map(_key, LINE.findall(text)))
    for usual in USUAL:
        user = set(map(_key, given.user or usual.user)) - {""}
        assistant = set(map(_key, given.assistant or usual.assistant)) - {""}
        found = [bool(user & lines), bool(assistant & lines)]
        # With one side's label unknown, its words would pass for the other side's.
        if all(found) or (any(found) and all(given)):
            return dict.fromkeys(user, "user") | dict.fromkeys(assistant, "assistant")
    raise AtworkError(
        "speaker labels were not found for both sides. Each must be on a line of its own, like "
        "'You said:' and 'ChatGPT said:'. Name others with --user-label and --assistant-label."
    )
