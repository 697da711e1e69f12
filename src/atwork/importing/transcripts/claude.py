"""A conversation in a Claude export: a list of messages, which in newer exports is a tree."""

import re
from collections import Counter
from datetime import datetime
from typing import Any

from atwork.importing.transcripts.conversation import (
    MEDIA,
    Attachment,
    Conversation,
    Message,
    branch,
    leaves,
    moment,
)

SPEAKERS = {"human": "user", "assistant": "assistant"}
# The user reads what these tools write.
ARTIFACT_TOOLS = ("artifacts", "create_file", "str_replace")
ARTIFACT_FIELDS = ("content", "file_text", "new_str")
# The site turns a long paste into an attachment with such a name.
PASTE = re.compile(r"(paste(-\d+)?\.txt)?")
NOT_DIALOGUE = {"thinking": "reasoning", "tool_use": "tool", "tool_result": "tool"}


def fill(conversation: Conversation, data: dict[str, Any]) -> None:
    conversation.started = _time(data)
    messages = {
        message.get("uuid") or str(index): message
        for index, message in enumerate(data["chat_messages"])
    }
    shown = list(messages)
    if any(message.get("parent_message_uuid") in messages for message in messages.values()):
        # A message from before the field existed follows the one listed before it.
        parents = {
            name: messages[name].get("parent_message_uuid", before)
            for before, name in zip([None, *shown], shown, strict=False)
        }
        leaf, ends = data.get("current_leaf_message_uuid"), leaves(parents)
        if leaf not in messages:
            leaf = max(reversed(ends), key=lambda end: _time(messages[end]) or datetime.min)
            if len(ends) > 1:
                conversation.warnings.append("it names no current branch, so the newest was taken.")
        shown = branch(parents, leaf)
    conversation.messages = [_message(messages.pop(name), conversation.left_out) for name in shown]
    conversation.abandoned = [_message(message, Counter()) for message in messages.values()]


def _time(data: dict[str, Any]) -> datetime | None:
    return moment(data.get("created_at"))


def _message(data: dict[str, Any], left_out: Counter[str]) -> Message:
    # The flat text can include the model's reasoning, so it serves only where blocks are absent.
    texts = []
    for block in data.get("content") or [{"type": "text", "text": data.get("text")}]:
        kind = block["type"]
        if kind == "text":
            texts.append(block.get("text"))
        elif kind == "tool_use" and block.get("name") in ARTIFACT_TOOLS:
            texts += map((block.get("input") or {}).get, ARTIFACT_FIELDS)
        else:
            left_out[NOT_DIALOGUE.get(kind, f"of unknown type '{kind}'")] += 1
    attached = []
    for upload in data.get("attachments") or []:
        name, text = upload.get("file_name") or "", upload.get("extracted_content") or ""
        if PASTE.fullmatch(name):
            texts.append(text)
        else:
            attached.append(Attachment(name, text))
    names = [upload.get("file_name") or "" for upload in data.get("attachments") or []]
    for name in (upload.get("file_name") or "" for upload in data.get("files") or []):
        if MEDIA.search(name):
            left_out["image or audio"] += 1
        elif name and name not in names:
            attached.append(Attachment(name))
    speaker, text = SPEAKERS[data["sender"]], "\n\n".join(filter(None, texts))
    return Message(speaker, text, sent_at=_time(data), attachments=attached * (speaker == "user"))
