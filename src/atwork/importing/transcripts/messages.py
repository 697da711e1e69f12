"""A conversation as a list of messages, as a model's API takes them and programs store them."""

import re
from collections.abc import Iterator
from datetime import datetime
from itertools import takewhile
from typing import Any

from atwork.importing.tables import fields
from atwork.importing.transcripts import parts
from atwork.importing.transcripts.conversation import CUT, Conversation, moment

SPEAKERS = {
    "user": r"user|human|you|me|participant|student|subject|person|prompt(er)?|question|query",
    "assistant": r"assistant|ai|(chat ?)?bot|model|llm|agent|tutor|response|reply|answer"
    r"|(chat ?)?gpt.*|(claude|gemini|llama|deepseek)\b.*|copilot|bard|bing|ai assistant",
    "hidden": r"system|developer",
    "tool": r"(tool|function)([ _].*)?|observation",
    "reasoning": r"reasoning|thinking|thought",
}
ROLES = ("role", "sender", "author", "speaker", "from", "type")
CONTENTS = ("content", "text", "parts", "value", "message", "say", "refusal")
REASONING = ("reasoning", "reasoning_content", "thinking")
PERSON = re.compile("|".join((*fields.PARTICIPANT, fields.PERSON[0])))
TIMES = ("sent_at", "created_at", "create_time", "created", "timestamp", "time")


def speaker_of(role: str) -> str:
    """`user`, `assistant`, or the name of what is no dialogue. It is empty for an unknown role."""
    return next((side for side, form in SPEAKERS.items() if re.fullmatch(form, role)), "")


def fill(conversation: Conversation, data: dict[str, Any]) -> None:
    if (participant := data.get("participant_id")) is not None:
        conversation.participant = str(participant)
    records = [message for item in data["messages"] for message in _messages(item)]
    people = [_person(record) for record in (data, *records)]
    if len({*people[1:]} - {None}) > 1:
        raise ValueError("it has several people's messages, which belong in a table or JSON lines")
    conversation.account = next(filter(None, people), None)
    for message in records:
        role = str(_first(message, ROLES) or "").strip().lower()
        if not (speaker := speaker_of(role)):
            raise ValueError(f"the role '{role}' is neither user nor assistant")
        if speaker not in ("user", "assistant"):
            conversation.left_out[speaker] += 1
            continue
        conversation.left_out["tool"] += len(message.get("tool_calls") or [])
        conversation.left_out["reasoning"] += any(map(message.get, REASONING))
        model = str(data["model"]) if speaker == "assistant" and data.get("model") else None
        is_cut = _first(message, ("finish_reason", "stop_reason")) in CUT
        if said := parts.message(speaker, _first(message, CONTENTS), conversation.left_out):
            said = said._replace(model=model, sent_at=_time(message), is_cut=is_cut)
            conversation.messages.append(said)
    conversation.started = _time(data)


def content_in(data: Any, speaker: str) -> list[Any] | None:
    """What a speaker says last in a request or a reply that was logged whole, if it is one."""
    if isinstance(data, dict):
        data = _first(data, ("messages", "choices")) or [data]
    if not isinstance(data, list) or not data or not all(isinstance(one, dict) for one in data):
        return None
    records = list(map(_unwrapped, data))
    if not all("role" in one and one.keys() & CONTENTS for one in records):
        is_typed = any(str(one.get("type")).endswith("text") and "text" in one for one in data)
        return data if is_typed else None
    own = takewhile(lambda one: speaker_of(str(one["role"]).lower()) == speaker, records[::-1])
    contents = [_first(one, CONTENTS) or [] for one in own][::-1]
    if not contents and speaker == "assistant":
        return None  # the model wrote this JSON
    return [part for one in contents for part in (one if isinstance(one, list) else [one])]


def _messages(item: Any) -> Iterator[dict[str, Any]]:
    """An item is a message or a whole turn, which Gradio writes as a pair."""
    if isinstance(item, list):
        item = dict(zip(("prompt", "response"), item, strict=True))
    if _first(item := _unwrapped(item), ROLES):
        yield item
        return
    for role, usual in (("user", f"{fields.PROMPT}|user|human"), ("assistant", fields.RESPONSE)):
        if len(keys := [key for key in item if re.fullmatch(usual, fields.words(key))]) != 1:
            raise ValueError("a message does not say whether it is the user's or the assistant's")
        yield item | {"role": role, "content": item[keys[0]], "text": None, "message": None}


def _unwrapped(record: dict[str, Any]) -> dict[str, Any]:
    """OpenAI's replies and LangChain's histories hold each message one level down."""
    inner = _first(record, ("message", "data"))
    return record | {"message": None} | inner if isinstance(inner, dict) else record


def _first(record: dict[str, Any], keys: tuple[str, ...]) -> Any:
    return next(filter(None, map(record.get, keys)), None)


def _person(record: dict[str, Any]) -> str | None:
    ids = (one for key, one in record.items() if one and PERSON.fullmatch(fields.words(key)))
    return next(map(str, ids), None)


def _time(record: dict[str, Any]) -> datetime | None:
    return next(filter(None, (moment(record.get(name)) for name in TIMES)), None)
