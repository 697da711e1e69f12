"""Remove what a chat tool stores in a reply but does not show, whose digits would be matched."""

import json
import re
from collections import Counter

# The second form is a marker left open by a reply that was stopped.
SPAN = re.compile("\ue200([^\ue200\ue201]*)\ue201|\ue200[a-z_]*(?:\ue202[^\\s\ue200]*)?")
DEBRIS = re.compile(
    "|".join(
        (
            "【[^【】†\n]*†[^【】\n]*】",
            # ChatGPT's, as they come through the clipboard, and LibreChat's.
            r"(?:(?:file)?cite|\ue202|\\ue202)(?:turn\d+[a-z]+\d+)+",
            r"(?:&#8203;)?:?contentReference\[oaicite:\d+\](?:\{index=\d+\})?",
            r"\[cite_start\]| ?\[cite: ?[\d, -]+\]",  # Gemini's
            r"\[\^\d+\^\](?:\[\d+\])?",  # Copilot's
            r"<grok:render\b[^<>]*>(?:\s*<argument\b[^<>]*>[^<>]*</argument>)*\s*</grok:render>",
            r"</?antArtifact\b[^<>]*>",
            "[\ue201-\ue206]",
        )
    )
)
DRAFT = re.compile(
    r"^[ \t]*:::(?:writing|artifact)\b(?:\{(.*)\})?((?s:.*?))(?:^[ \t]*:::[ \t\r]*$|\Z)", re.M
)
CODE = r"^[ \t]*```(?s:.*?)(?:^[ \t]*```|\Z)"
# What opens and closes each kind of aside. Code that only mentions such a tag is passed over.
ASIDES = {
    r"<(?P<tag>think|thinking|thoughts?|reasoning|antThinking)>": (r"</(?P=tag)>", "reasoning"),
    r"<\|begin_of_thought\|>": (r"<\|end_of_thought\|>", "reasoning"),
    r"<\|channel\|>analysis": (r"<\|channel\|>final<\|message\|>", "reasoning"),
    r"\[THINK\]": (r"\[/THINK\]", "reasoning"),
    r"◁think▷": (r"◁/think▷", "reasoning"),
    r":::thinking": (r"^:::", "reasoning"),
    r"<details(?:\s[^<>]*type=.reasoning|>\s*<summary>\W*(?:Thinking|Thought for))": (
        r"</details>",
        "reasoning",
    ),
    r"<details\s[^<>]*type=.(?:tool_calls|code_interpreter)": (r"</details>", "tool"),
    r"<tool_call>": (r"</tool_call>", "tool"),
    r"(?:```\s*)?(?:This block is not supported on|Viewing artifacts created via the)": (
        r"\.(?:\s*```[ \t]*$)?",
        "tool",
    ),
}
ASIDE = re.compile(
    "".join(
        rf"(?:^|(?<=[>.]))[ \t]*{start}(?s:.*?)(?:(?P<closed{n}>{end})|(?P<open{n}>\Z))|"
        for n, (start, (end, _)) in enumerate(ASIDES.items())
    )
    + CODE,
    re.M,
)
# Some servers put the opening tag in the prompt, so that a reply has only the closing one.
UNOPENED = re.compile(r"(?s:(?!<think>|```).)*?</think>[ \t]*\n")
MARKER_SIGNS = ("cite", "ue202", "[^", "<", ":::", "†", *map(chr, range(0xE200, 0xE207)))
ASIDE_SIGNS = ("<", "◁", ":::", "[THINK]", "This block is", "Viewing artifacts")


def strip_markers(text: str, left_out: Counter[str] | None = None) -> str:
    if not _may_have(text, MARKER_SIGNS):
        return text
    counts = Counter[str]() if left_out is None else left_out
    text = SPAN.sub(lambda span: _visible(span[1] or "", counts), text)
    return DEBRIS.sub("", DRAFT.sub(_draft, text))


def strip_asides(reply: str, left_out: Counter[str]) -> str:
    """Take out the reasoning and tool calls that some tools keep in the text of a reply."""

    def cut(found: re.Match[str]) -> str:
        group = found.lastgroup
        if not group or (group.startswith("open") and reply[: found.start()].strip()):
            return found[0]
        left_out[list(ASIDES.values())[int(re.sub(r"\D", "", group))][1]] += 1
        return ""

    if not _may_have(reply, ASIDE_SIGNS):
        return reply
    if "</think>" in reply and (reasoning := UNOPENED.match(reply)):
        left_out["reasoning"] += 1
        reply = reply[reasoning.end() :]
    return ASIDE.sub(cut, reply)


def _may_have(text: str, signs: tuple[str, ...]) -> bool:
    """Far quicker than the patterns, and most messages have none."""
    return any(map(text.__contains__, signs))


def _draft(block: re.Match[str]) -> str:
    subject = re.search(r'\bsubject="([^"]*)"', block[1] or "")
    return (f"{subject[1]}\n" if subject else "") + block[2].strip("\r\n")


def _visible(span: str, left_out: Counter[str]) -> str:
    kind, _, fields = span.partition("\ue202")
    if kind.endswith("cite") or not fields:
        return ""
    if kind in ("url", "video", "link_title"):
        return fields.partition("\ue202")[0]
    try:
        data = json.loads(fields, strict=False)
        if kind.endswith("entity"):
            return str(data[1])
        return "\n".join(widget["content"] for widget in data.values())
    except ValueError, LookupError, TypeError, AttributeError, RecursionError:
        left_out[f"'{kind}' widget"] += 1
        return ""
