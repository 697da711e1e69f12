"""Gemini's conversations, from Google Takeout's log of activity or from AI Studio."""

import re
from datetime import datetime
from typing import Any

from atwork.errors import AtworkError
from atwork.importing import files
from atwork.importing.documents import html_text
from atwork.importing.transcripts import parts
from atwork.importing.transcripts.conversation import (
    MEDIA,
    Attachment,
    Conversation,
    Message,
    moment,
)

PROMPT = re.compile(r"(?:Prompted|Branched|Live Prompt)(?:\s|$)")
CANVAS = "Created Gemini Canvas"
CHAT_LINK = re.compile(r"gemini\.google\.com/(?:u/\d+/)?app/(?:c/)?([\w-]+)")


def is_activity(record: dict[str, Any]) -> bool:
    return "time" in record and "gemini" in str(record.get("header")).lower()


def activity(records: list[dict[str, Any]], _: str) -> list[Conversation]:
    """A record is a prompt with its response. Older ones name no chat, and are grouped by day."""
    found: dict[str, Conversation] = {}
    chat = None
    timed = [(moment(record["time"]), record) for record in filter(is_activity, records[::-1])]
    for time, record in sorted(timed, key=lambda pair: pair[0] or datetime.min):
        title, html = record.get("title") or "", record.get("safeHtmlItem") or []
        if prompt := PROMPT.match(title):
            link = CHAT_LINK.search(f"{record.get('titleUrl')} {record.get('details')}")
            name, text = link[1] if link else record["time"][:10], title[prompt.end() :]
            label = " ".join(files.storable(text).split())[:60]
            chat = found.setdefault(name, Conversation(name, label, time))
            names = [str(file) for file in record.get("attachedFiles") or []]
            attached = [Attachment(file) for file in names if not MEDIA.search(file)]
            chat.left_out["image or audio"] += len(names) - len(attached)
            chat.messages.append(Message("user", text, sent_at=time, attachments=attached))
            drafts = [html_text(item["html"]) for item in html]
        elif title.startswith(CANVAS):  # it names no chat, and follows its prompt
            drafts = [subtitle["name"] for subtitle in record.get("subtitles") or []]
        elif html and not title.startswith(("Added chat", "Used ", "Gave ", "Selected ")):
            raise AtworkError(
                f"Gemini's record of {record['time']} does not start with 'Prompted'. Set the "
                "Google account's language to English, and export it again."
            )
        else:
            continue
        if chat and (reply := parts.message("assistant", drafts, chat.left_out)):
            chat.messages.append(reply._replace(sent_at=time))
    return list(found.values())


def ai_studio(conversation: Conversation, data: dict[str, Any]) -> None:
    model = (data.get("runSettings") or {}).get("model")
    for chunk in data["chunkedPrompt"].get("chunks") or []:
        speaker = {"user": "user", "model": "assistant"}[chunk["role"]]
        content: list[Any] = [{"text": chunk.get("text"), "thought": chunk.get("isThought")}]
        content += [{"type": key} for key in chunk if re.search("Image|Audio|Video|Code", key)]
        content += [{"type": "file"} for key in chunk if key in ("driveDocument", "inlineFile")]
        if not (message := parts.message(speaker, content, conversation.left_out)):
            continue
        before = conversation.messages[-1] if conversation.messages else None
        # Each file of a prompt is a chunk of its own.
        if before and before.speaker == speaker == "user" and not before.text:
            conversation.messages.pop()
            message = message._replace(attachments=[*before.attachments, *message.attachments])
        conversation.messages.append(
            message._replace(
                model=model if speaker == "assistant" else None,
                sent_at=moment(chunk.get("createTime")),
            )
        )
