"""A conversation as an OpenAI-style list of messages."""

from datetime import datetime
from typing import Any

from atwork.importing.transcripts.conversation import Attachment, Conversation, Message, moment
from atwork.importing.transcripts.markers import strip_markers

NOT_DIALOGUE = {"system": "hidden", "developer": "hidden", "tool": "tool", "function": "tool"}
FILES = ("file", "input_file")
TIMES = ("sent_at", "created_at", "create_time", "created", "timestamp", "time")


def fill(conversation: Conversation, data: dict[str, Any]) -> None:
    if (participant := data.get("participant_id")) is not None:
        conversation.participant = str(participant)
    for message in data["messages"]:
        role, content = message["role"].strip().lower(), message.get("content")
        if role in NOT_DIALOGUE:
            conversation.left_out[NOT_DIALOGUE[role]] += 1
            continue
        if role not in ("user", "assistant"):
            raise ValueError(f"the role '{role}' is neither user nor assistant")
        parts = [content] if isinstance(content, str) else content or []
        texts = [
            part if isinstance(part, str) else part.get("text", part.get("refusal"))
            for part in parts
        ]
        attached = [
            Attachment((part.get("file") or part).get("filename") or "file")
            for part in parts
            if role == "user" and isinstance(part, dict) and part.get("type") in FILES
        ]
        conversation.left_out["image or audio"] += texts.count(None) - len(attached)
        conversation.left_out["tool"] += len(message.get("tool_calls") or [])
        text = strip_markers("\n".join(filter(None, [*texts, message.get("refusal")])))
        model = str(data["model"]) if role == "assistant" and data.get("model") else None
        conversation.messages.append(Message(role, text, model, None, _time(message), attached))
    conversation.started = _time(data)


def _time(record: dict[str, Any]) -> datetime | None:
    return next(filter(None, (moment(record.get(name)) for name in TIMES)), None)
