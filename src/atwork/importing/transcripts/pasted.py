"""Split pasted text at its speaker labels, keeping each message's place in the original."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from atwork.errors import AtworkError
from atwork.importing.transcripts import debris, labels
from atwork.importing.transcripts.conversation import Attachment, Conversation, Message
from atwork.importing.transcripts.debris import Line
from atwork.importing.transcripts.labels import Labels, Mark
from atwork.importing.transcripts.markers import strip_asides, strip_markers

LINE = re.compile(r"[^\n\u2028\u2029]*[\n\u2028\u2029]|[^\n\u2028\u2029]+")
# Some browsers copy Claude's headings and times with no line break before them.
RUN_ON = re.compile(
    r"(?:(?:1[0-2]|[1-9]):\d\d\s[AP]M)?(?<![\s#*])(?:Claude responded|You said): (?=\S)"
)
PERSON = re.compile(r"\W*(?:participant|student|subject|p)(?: id)?:? ?p?(\d{1,9})\W*")
MAX_KEY_LENGTH = 120


@dataclass
class Block:
    """One utterance, as the stretches of the original that are not labels or buttons."""

    speaker: str
    first_line: int | None = None
    spans: list[tuple[int, int]] = field(default_factory=list)
    attached: list[str] = field(default_factory=list)

    def text(self, original: str, start: int = 0, end: int | None = None) -> str:
        return self.cleaned(original, start, len(original) if end is None else end, Counter())

    def cleaned(self, original: str, start: int, end: int, left_out: Counter[str]) -> str:
        text = "".join(original[max(a, start) : min(b, end)] for a, b in self.spans)
        text = strip_markers(text, left_out)
        return strip_asides(text, left_out) if self.speaker == "assistant" else text


def read(name: str, text: str, given: Labels) -> tuple[Conversation, list[Block]]:
    lines, conversation = _lines(text), Conversation(name)
    marks, doubtful, is_page = labels.find(lines, given)
    _check_is_one_persons(lines, marks)
    before, *blocks = _blocks(lines, marks, is_page, conversation.left_out)
    if preamble := sum(bool(line.strip()) for line in before.text(text).splitlines()):
        conversation.warnings.append(f"lines before the first label were left out: {preamble}.")
    taken = {mark.line for mark in marks}
    unknown = [line for line in lines if re.fullmatch(r"(\S+ ){1,3}said:", line.key)]
    for line in sorted({*unknown, *(mark.line for mark in doubtful)} - taken):
        conversation.warnings.append(
            f"line {line.number}, '{line.text.strip()[:40]}', was kept as text. If it starts a "
            "message, put its label on a line of its own, and name each label with "
            "--user-label and --assistant-label."
        )
    for block in blocks:
        said = block.cleaned(text, 0, len(text), conversation.left_out)
        attached = [Attachment(name) for name in block.attached]
        conversation.messages.append(
            Message(block.speaker, said, first_line=block.first_line, attachments=attached)
        )
    return conversation, blocks


def _check_is_one_persons(lines: list[Line], marks: list[Mark]) -> None:
    """One file may hold everyone's chats, each below a heading."""
    prompts = {mark.line for mark in marks if mark.speaker == "user"}
    named: dict[int, Line] = {}
    for line, below in pairwise(line for line in lines if line.text.strip()):
        if below in prompts and (found := PERSON.fullmatch(line.key)):
            named.setdefault(int(found[1]), line)
    if len(named) > 1:
        first, second, *_ = named.values()
        raise AtworkError(
            f"lines {first.number} and {second.number} name two participants. Give each person's "
            "chat a file of its own."
        )


def locate[Found](quote: str, given: Labels, find: Callable[[str], list[Found]]) -> list[Found]:
    """Find a stretch of a pasted page. A label such as "User:" may be one of its own words."""
    known = (given, labels.PAGE)
    return find(_dialogue(quote, known)) or find(_dialogue(quote, (*known, *labels.TYPED[:2])))


def _dialogue(text: str, known: Sequence[Labels]) -> str:
    lines = _lines(text)
    marks = {mark.line: mark for usual in known for mark in labels.marked(lines, usual)}
    is_page = any("said" in mark.label or mark.label == labels.CLAUDE for mark in marks.values())
    blocks = _blocks(lines, sorted(marks.values()), is_page, Counter())
    return "\n".join(block.text(text) for block in blocks)


def _lines(text: str) -> list[Line]:
    lines, is_claude = [], "Claude responded: " in text
    for number, line in enumerate(LINE.finditer(text), start=1):
        run_on = RUN_ON.finditer(text, *line.span()) if is_claude else ()
        starts = sorted({line.start(), *(found.start() for found in run_on)})
        for start, end in zip(starts, [*starts[1:], line.end()], strict=True):
            lines.append(_line(number, start, text[start:end]))
    return lines


def _line(number: int, start: int, text: str) -> Line:
    key = labels.key(text) if len(text) <= MAX_KEY_LENGTH else ""
    return Line(number, start, start + len(text), text, key)


def _blocks(
    lines: list[Line], marks: list[Mark], is_page: bool, left_out: Counter[str]
) -> list[Block]:
    """What comes before the first label, then each message."""
    starts = {mark.line: mark for mark in marks}
    is_claude = any(mark.label == labels.CLAUDE and mark.width for mark in marks)
    groups: list[tuple[Mark | None, list[Line]]] = [(None, [])]
    for line in lines:
        if mark := starts.get(line):
            before = groups[-1][0]
            if not before or is_claude or "user" in (mark.speaker, before.speaker):
                groups.append((mark, []))
            if not mark.width:
                continue
            words = line.text[mark.width :].lstrip()
            line = _line(line.number, line.end - len(words), words)
        groups[-1][1].append(line)

    blocks = []
    for mark, own in groups:
        block = Block(mark.speaker if mark else "")
        written = [line for line in own if line.text.strip()]
        kept = written
        if mark and is_claude:
            kept = debris.of_claude(kept, block.speaker, bool(mark.width))
        kept = debris.anywhere(kept, block.speaker)
        if mark and is_page:
            kept, block.attached = debris.of_page(kept, block.speaker)
        elif mark:
            kept = debris.of_typed(kept)
        left_out["page text"] += len(written) - len(kept)
        if kept:
            block.first_line = kept[0].number
            blank = [line for line in own if not line.text.strip() and line.start > kept[0].start]
            block.spans = _spans(sorted(kept + blank))
        blocks.append(block)
    return blocks


def _spans(lines: list[Line]) -> list[tuple[int, int]]:
    spans: list[tuple[int, int]] = []
    for line in lines:
        is_joined = spans and spans[-1][1] == line.start
        spans.append((spans.pop()[0] if is_joined else line.start, line.end))
    return spans
