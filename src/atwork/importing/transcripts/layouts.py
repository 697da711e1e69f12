"""Tell which program wrote some JSON, and hand it to that program's reader."""

from collections.abc import Callable
from typing import Any

from atwork.errors import AtworkError
from atwork.importing import files
from atwork.importing.transcripts import agents, chatgpt, claude, front_ends, gemini, messages
from atwork.importing.transcripts.conversation import Conversation
from atwork.importing.wording import listing

Fill = Callable[[Conversation, dict[str, Any]], None]
ODD = (LookupError, TypeError, AttributeError, RecursionError)
IDS = ("conversation_id", "id", "uuid", "conversationId", "sessionId")


def _sharegpt(conversation: Conversation, data: dict[str, Any]) -> None:
    messages.fill(conversation, data | {"messages": data["conversations"]})


# A log has a record for each event.
LOGS = {
    agents.is_claude_code: agents.claude_code,
    agents.is_codex: agents.codex,
    gemini.is_activity: gemini.activity,
}
# The first of these fields that a conversation has gives its reader or, without one, its name.
# After a slash comes a field of what the first field holds.
LAYOUTS: dict[str, Fill | str] = {
    "inserted_at mapping": "DeepSeek's export",
    "mapping": chatgpt.fill,
    "linear_conversation": chatgpt.fill,
    "chat_messages": claude.fill,
    "chat/history": front_ends.open_webui,
    "chat/messages": front_ends.open_webui,
    "history/currentId": front_ends.open_webui,
    "messagesTree": front_ends.librechat,
    "messages/isCreatedByUser": front_ends.librechat,
    "chunkedPrompt": gemini.ai_studio,
    "requests/message": agents.vs_code,
    "sessionId projectHash messages": agents.gemini_cli,
    "conversations/from": _sharegpt,
    "messages/versions": "LM Studio's conversation",
    "info messages/parts": "OpenCode's session",
    "guild channel": "a Discord export",
    "messages": messages.fill,
    "conversation_turns": "Gemini in Workspace's history",
    "conversation responses": "Grok's export",
    "composerId": "Cursor's chat",
    "kind v": "VS Code's own log of a chat (its command 'Export Chat' gives a file that is read)",
    "type data parentId": "Copilot CLI's log of events",
    "sessionId projectHash": "Gemini CLI's log of events",
    "display project": "Claude Code's history of prompts, which has no responses",
    "session_id ts text": "Codex's history of prompts, which has no responses",
    "conversation_id is_anonymous": "ChatGPT's list of shared links, not its conversations.json",
    "email chatgpt_plus_user": "ChatGPT's account details, not its conversations.json",
    "prompt_template docs": "Claude's list of projects, not its conversations.json",
    "header products time": "Google's log of activity in another product than Gemini",
}


def has(data: Any, fields: str) -> bool:
    for field in fields.split():
        outer, _, inner = field.partition("/")
        if not isinstance(data, dict) or outer not in data:
            return False
        held = data[outer][0] if data[outer] and isinstance(data[outer], list) else data[outer]
        if inner and not has(held, inner):
            return False
    return True


def reader(records: list[Any]) -> object:
    """What reads these records or, if nothing does, their name. None if they are not known."""
    logs = (read for is_theirs, read in LOGS.items() if any(map(is_theirs, records)))
    return next(logs, None) or next(filter(None, map(_layout, records)), None)


def _layout(record: Any) -> Fill | str | None:
    return next((layout for fields, layout in LAYOUTS.items() if has(record, fields)), None)


def log(records: list[Any], name: str) -> list[Conversation] | None:
    """The conversations of a log, or None if the records are not one."""
    records = [record for record in records if isinstance(record, dict)]
    for is_theirs, read in LOGS.items():
        if any(map(is_theirs, records[:100])):
            try:
                found = read(records, name)
            except (ValueError, *ODD) as error:
                raise AtworkError(f"its layout is not known ({error!r}).") from None
            for one in found:
                one.started = next((m.sent_at for m in one.messages if m.sent_at), None)
            return found
    return None


def conversations(records: list[Any], name: str) -> list[Conversation]:
    records = [record if isinstance(record, dict) else {} for record in records]
    layouts = list(map(_layout, records))
    if records and not any(map(callable, layouts)):
        fields = listing(files.storable(" ".join(records[0])).split(), limit=8) or "none"
        what = next(filter(None, layouts), f"JSON of an unknown layout (fields: {fields})")
        raise AtworkError(f"it is {what}. That is not read: paste the chat into a text file.")
    found = [
        _conversation(record, fill, name if len(records) == 1 else f"{name}#{number}")
        for number, (record, fill) in enumerate(zip(records, layouts, strict=True), start=1)
    ]
    # An administrator's export has everyone's chats.
    accounts = [str(record.get("account") or record.get("user_id") or "") for record in records]
    if len(set(accounts)) > 1:
        for conversation, account in zip(found, accounts, strict=True):
            conversation.account = None if conversation.participant else account
    return found


def _conversation(data: dict[str, Any], fill: Fill | str | None, fallback_id: str) -> Conversation:
    name = next(filter(None, map(data.get, IDS)), fallback_id)
    title = data.get("title") or data.get("name") or ""
    conversation = Conversation(files.storable(str(name)), files.storable(str(title)))
    if not callable(fill):
        conversation.fault = "its layout is not that of the others"
        return conversation
    # No schema is published, and one odd conversation must not block the rest of an account.
    try:
        fill(conversation, data)
    except ValueError as error:
        conversation.fault = str(error)
    except ODD as error:
        conversation.fault = f"its layout is not known ({error!r})"
    return conversation
