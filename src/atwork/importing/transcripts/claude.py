"""A conversation in a Claude export: a list of messages, which in newer exports is a tree."""

from collections import Counter
from typing import Any

from atwork.importing.transcripts import parts
from atwork.importing.transcripts.conversation import (
    MEDIA,
    Attachment,
    Conversation,
    Message,
    moment,
)

SPEAKERS = {"human": "user", "assistant": "assistant"}


def fill(conversation: Conversation, data: dict[str, Any]) -> None:
    conversation.started = moment(data.get("created_at"))
    leaf = data.get("current_leaf_message_uuid")
    conversation.follow(data["chat_messages"], "uuid", "parent_message_uuid", leaf, _message)


def _message(data: dict[str, Any], left_out: Counter[str]) -> Message | None:
    # The flat text can include the model's reasoning, so it serves only where blocks are absent.
    content = data.get("content") or data.get("text")
    attached = [
        Attachment(upload.get("file_name") or "paste.txt", upload.get("extracted_content") or "")
        for upload in data.get("attachments") or []
    ]
    names = [attachment.name for attachment in attached]
    for name in (upload.get("file_name") or "" for upload in data.get("files") or []):
        if MEDIA.search(name):
            left_out["image or audio"] += 1
        elif name and name not in names:
            attached.append(Attachment(name))
    speaker = SPEAKERS[data["sender"]]
    message = parts.message(speaker, content, left_out, "\n\n")
    return message and message._replace(
        sent_at=moment(data.get("created_at")), attachments=attached * (speaker == "user")
    )
