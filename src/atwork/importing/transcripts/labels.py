"""Find the speaker labels of pasted or typed text, alone on their lines or before the words."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from atwork.errors import AtworkError
from atwork.importing.transcripts.debris import Line
from atwork.study.cells import fold


class Labels(NamedTuple):
    user: Sequence[str] = ()
    assistant: Sequence[str] = ()


class Mark(NamedTuple):
    """A line that starts with a label."""

    line: Line
    speaker: str
    label: str
    width: int  # of the label, or 0 if it is alone on its line
    is_odd: bool  # it is in a block of code, or has other marks before it than its like


MODELS = ("ChatGPT", "Claude", "Gemini", "Copilot")
PEOPLE = ("You", "User", "Human", "Me", "Participant", "Student")
OTHERS = ("GitHub Copilot", "Cursor", "DeepSeek", "Grok", "Perplexity")
MACHINES = (*MODELS, *OTHERS, "Assistant", "AI", "GPT", "Chat GPT", "Bot", "Chatbot", "LLM")
VERSION = re.compile(r"(?<=gpt)[ -]?\d[\w.-]*$| #?\d+$")  # as in "GPT-4o:" and "Prompt 2:"
SAID = [f"{model} said{colon}" for model in MODELS for colon in (":", "")]
CLAUDE = "claude responded:"
# A page's own headings come first, so that a "User:" line in a reply does not split the page.
PAGE = Labels(("You said:", "You said"), (*SAID, CLAUDE, "ChatGPT:"))
TYPED = (
    Labels([f"{name}:" for name in PEOPLE], (*SAID, *(f"{name}:" for name in MACHINES))),
    Labels(("Prompt:",), ("Response:", "Answer:", "Reply:", *(f"{name}:" for name in MACHINES))),
    Labels(PEOPLE, MACHINES),
)
TIME = r"[\[(]?(?:[\d/.-]{6,10},?[ T])?\d\d?:\d\d(?::\d\d)?(?:\s?[ap]m)?[\])]?"
# Around a label there may be Markdown, an emoji, a number and a time.
HEAD = re.compile(
    rf"(?:[^\w>\"'“`|(\[+•-]{{0,12}}{TIME}[ -]*)?(?:\d{{1,3}}[.)] )?(?:[^\w>\"'“`|+•-]|_){{0,12}}"
    rf"(?P<name>\w[^:：\n]{{0,60}}?)\]?(?:\s{{1,3}}{TIME}| \([^()\n]{{1,30}}\))?[*_ \xa0]{{0,4}}"
    r"(?:(?P<colon>[:：])(?:[*_]{1,2}(?![^\s]))?|\s*$)",
    re.IGNORECASE,
)


@lru_cache(maxsize=1000)  # the usual labels are folded again for every quotation
def key(text: str) -> str:
    return fold(text).strip("#*_ ").replace(" :", ":")


def find(lines: Sequence[Line], given: Labels) -> tuple[list[Mark], list[Mark], bool]:
    """The labels, the lines that only resemble one, and whether the text is a copied page."""
    options = []
    for usual in (PAGE, *TYPED):
        marks = marked(lines, Labels(given.user or usual.user, given.assistant or usual.assistant))
        prompts = [mark for mark in marks if mark.speaker == "user"]
        # With one side's label unknown, its words would pass for the other side's.
        if not (0 < len(prompts) < len(marks) or (marks and all(given))):
            continue
        is_page = usual is PAGE and (marks[:1] == prompts[:1] or any(not m.width for m in prompts))
        if is_page or all(given):
            return *_sift(marks, {mark.label for mark in marks}), is_page
        options.append(marks)
    if not options:
        raise AtworkError(
            "speaker labels were not found for both sides. Each must start a line, like 'You "
            "said:' and 'ChatGPT said:'. Name others with --user-label and --assistant-label."
        )
    marks = max(options, key=len)
    # The first exchange shows how this file spells its labels.
    first = next((p for p in pairwise(marks) if p[0].speaker == "user" != p[1].speaker), None)
    spelt = {mark.label for mark in first or marks} | set(map(key, (*given.user, *given.assistant)))
    return *_sift(marks, spelt), False


def marked(lines: Sequence[Line], labels: Labels) -> list[Mark]:
    sides = zip(("user", "assistant"), labels, strict=True)
    speakers = {key(label): speaker for speaker, side in sides for label in side if key(label)}
    signs = tuple(label for label in speakers if not label[-1].isalnum() and label[-1] != ":")
    bare = {label for label in speakers if label[-1].isalnum()} - set(map(key, PEOPLE + MACHINES))
    marks, prefixes, is_code = [], dict[str, str](), False
    for line in lines:
        is_code ^= line.text.count("```") % 2 == 1
        label, width, prefix = line.key, len(line.text), ""
        if head := HEAD.match(line.text):
            prefix = re.sub(r"[\w\s]", "", line.text[: head.start("name")])
        if label not in speakers and head:
            name, width = key(head["name"]), head.end()
            unnumbered = VERSION.sub("", name)
            names = (
                [f"{name}:", f"{unnumbered}:", name * (name in bare)] if head["colon"] else [name]
            )
            label = next((name for name in names if name in speakers), "")
        if label not in speakers:
            label = next((sign for sign in signs if line.text.lower().startswith(sign)), "")
            width = len(label)
        if label:
            width *= bool(line.text[width:].strip())
            is_odd = prefixes.setdefault(label, prefix) != prefix or (
                is_code and "```" not in line.text
            )
            marks.append(Mark(line, speakers[label], label, width, is_odd and width > 0))
    return marks


def _sift(marks: list[Mark], spelt: set[str]) -> tuple[list[Mark], list[Mark]]:
    """A label that is spelt or placed unlike the rest counts only if the turns alternate by it."""
    inline = dict.fromkeys(spelt, 0)
    for mark in marks:
        if mark.label in spelt:
            inline[mark.label] += 1 if mark.width else -1
    taken: list[Mark] = []
    doubtful: list[Mark] = []
    run: list[Mark] = []
    for last in [*marks, None]:
        if last and (
            last.is_odd or last.label not in spelt or (last.width and inline[last.label] <= 0)
        ):
            run.append(last)
            continue
        speakers = [mark.speaker for mark in (*taken[-1:], *run, *filter(None, [last]))]
        is_needed = len(run) % 2 or all(mark.label in spelt and not mark.is_odd for mark in run)
        alternates = all(a != b for a, b in pairwise(speakers))
        (taken if is_needed and alternates else doubtful).extend(run)
        taken += filter(None, [last])
        run = []
    return taken, doubtful
