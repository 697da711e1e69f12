"""A conversation as Open WebUI or LibreChat exports it: a tree of messages."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from atwork.importing.transcripts import parts
from atwork.importing.transcripts.conversation import (
    MEDIA,
    Attachment,
    Conversation,
    Message,
    moment,
)

SOURCE_NUMBERS = re.compile(r"(?s)(```.*?```|`[^`\n]*`)| ?\[\d+(?:, ?\d+)*\](?!\()")


def open_webui(conversation: Conversation, data: dict[str, Any]) -> None:
    chat = data.get("chat") or data
    history = chat.get("history") or {}
    messages = list((history.get("messages") or {}).values()) or chat["messages"]
    conversation.title = conversation.title or str(chat.get("title") or "")
    conversation.started = moment(data.get("created_at") or chat.get("timestamp"))
    conversation.follow(messages, "id", "parentId", history.get("currentId"), _open_webui_message)


def _open_webui_message(data: dict[str, Any], left_out: Counter[str]) -> Message | None:
    if data["role"] not in ("user", "assistant"):
        left_out["hidden"] += 1
        return None
    output = [
        part
        for item in data.get("output") or []
        for part in (item["content"] if item["type"] == "message" else [item])
    ]
    message = parts.message(data["role"], data.get("content") or output, left_out)
    if message and (data.get("sources") or data.get("citations")):
        message = message._replace(text=SOURCE_NUMBERS.sub(r"\1", message.text))
    return message and message._replace(
        model=data.get("model"),
        sent_at=moment(data.get("timestamp")),
        attachments=_uploads(data, message, left_out),
    )


def librechat(conversation: Conversation, data: dict[str, Any]) -> None:
    messages = list(_flattened(data.get("messagesTree") or data["messages"]))
    conversation.follow(messages, "messageId", "parentMessageId", None, _librechat_message)


def _flattened(messages: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    for message in messages:
        yield message
        yield from _flattened(message.get("children") or [])


def _librechat_message(data: dict[str, Any], left_out: Counter[str]) -> Message | None:
    speaker = "user" if data["isCreatedByUser"] else "assistant"
    message = parts.message(speaker, data.get("content") or data.get("text"), left_out)
    return message and message._replace(
        model=data.get("model") if speaker == "assistant" else None,
        sent_at=moment(data.get("createdAt")),
        attachments=_uploads(data, message, left_out),
    )


def _uploads(data: dict[str, Any], message: Message, left_out: Counter[str]) -> list[Attachment]:
    attached = []
    for upload in data.get("files") or []:
        name, kind = upload.get("name") or upload.get("filename") or "file", upload.get("type")
        if MEDIA.search(f"{kind}/ {name}"):
            left_out["image or audio"] += 1
        elif message.speaker == "user":
            stored = (upload.get("file") or {}).get("data") or {}
            attached.append(Attachment(name, stored.get("content") or upload.get("text") or ""))
    return attached
