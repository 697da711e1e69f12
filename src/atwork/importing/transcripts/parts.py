"""A message's content, as the text or the list of typed parts that most tools store."""

import re
from collections import Counter
from typing import Any

from atwork.importing.transcripts.conversation import Attachment, Message
from atwork.importing.transcripts.markers import strip_asides, strip_markers

# By a word in the part's type.
NOT_DIALOGUE = {
    "reasoning": re.compile("think|thought|reason"),
    "tool": re.compile("tool|function|_call|_result|executablecode|codeexecution"),
    "image or audio": re.compile("image|audio|video|inline_?data"),
    "hidden": re.compile("token_budget|step-start"),
}
FILES = ("file", "input_file", "document")
# The person reads what these tools write, as a draft or as a change to a file.
WRITING_TOOLS = (
    *("artifacts", "create_file", "str_replace"),
    *("Write", "Edit", "MultiEdit", "NotebookEdit", "ExitPlanMode"),
    *("write_file", "replace"),
)
WRITTEN = ("content", "file_text", "new_str", "new_string", "new_source", "plan")


def message(speaker: str, content: Any, left_out: Counter[str], gap: str = "\n") -> Message | None:
    """None for the results of tools, which some programs send in the user's name."""
    texts: list[str] = []
    attached, results, was_cited = [], 0, False
    parts = content if isinstance(content, list) else [] if content is None else [content]
    for part in parts:
        part = part if isinstance(part, dict) else {"text": str(part)}
        kind = "thought" if part.get("thought") else part.get("type") or next(iter(part), "text")
        text = part.get("text", part.get("refusal"))
        aside = next((n for n, words in NOT_DIALOGUE.items() if words.search(kind.lower())), None)
        results += kind == "tool_result"
        if kind == "tool_use" and part.get("name") in WRITING_TOOLS:
            texts += _written(part.get("input") or {})
        elif kind in FILES:
            attached.append(_attachment(part))
        elif aside and kind != "audio_transcription":
            left_out[aside] += 1
        elif text is not None or kind == "text":
            text = text["value"] if isinstance(text, dict) else text or ""
            # A citation divides a sentence into parts.
            is_cited = bool(part.get("citations"))
            texts.append(texts.pop() + text if texts and (is_cited or was_cited) else text)
            was_cited = is_cited
        else:
            left_out[f"of unknown type '{kind}'"] += 1
    if results and results == len(parts):
        return None
    text = strip_markers(gap.join(filter(None, texts)), left_out)
    if speaker == "user":
        return Message(speaker, text, attachments=attached or ())
    return Message(speaker, strip_asides(text, left_out))


def _written(call: dict[str, Any]) -> list[str]:
    return [edit[name] for edit in call.get("edits") or [call] for name in WRITTEN if name in edit]


def _attachment(part: dict[str, Any]) -> Attachment:
    name = (part.get("file") or part).get("filename") or part.get("title") or "file"
    source = part.get("source") or {}
    return Attachment(name, source["data"] if source.get("type") == "text" else "")
