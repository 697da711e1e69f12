"""A conversation as an OpenAI-style list of messages."""

import re
from datetime import datetime
from typing import Any

from atwork.importing.tables import fields
from atwork.importing.transcripts import parts
from atwork.importing.transcripts.conversation import Conversation, moment

NOT_DIALOGUE = {"system": "hidden", "developer": "hidden", "tool": "tool", "function": "tool"}
REASONING = ("reasoning", "reasoning_content", "thinking")
PERSON = re.compile("|".join((*fields.PARTICIPANT, fields.PERSON[0])))
TIMES = ("sent_at", "created_at", "create_time", "created", "timestamp", "time")


def fill(conversation: Conversation, data: dict[str, Any]) -> None:
    if (participant := data.get("participant_id")) is not None:
        conversation.participant = str(participant)
    people = [_person(record) for record in (data, *data["messages"])]
    if len({*people[1:]} - {None}) > 1:
        raise ValueError("it has several people's messages, which belong in a table or JSON lines")
    conversation.account = next(filter(None, people), None)
    for message in data["messages"]:
        role, content = message["role"].strip().lower(), message.get("content")
        if role in NOT_DIALOGUE:
            conversation.left_out[NOT_DIALOGUE[role]] += 1
            continue
        if role not in ("user", "assistant"):
            raise ValueError(f"the role '{role}' is neither user nor assistant")
        conversation.left_out["tool"] += len(message.get("tool_calls") or [])
        conversation.left_out["reasoning"] += any(map(message.get, REASONING))
        model = str(data["model"]) if role == "assistant" and data.get("model") else None
        is_cut = message.get("finish_reason", message.get("stop_reason")) in (
            "length",
            "max_tokens",
        )
        if said := parts.message(role, content or message.get("refusal"), conversation.left_out):
            said = said._replace(model=model, sent_at=_time(message), is_cut=is_cut)
            conversation.messages.append(said)
    conversation.started = _time(data)


def _person(record: dict[str, Any]) -> str | None:
    ids = (one for key, one in record.items() if one and PERSON.fullmatch(fields.words(key)))
    return next(map(str, ids), None)


def _time(record: dict[str, Any]) -> datetime | None:
    return next(filter(None, (moment(record.get(name)) for name in TIMES)), None)
