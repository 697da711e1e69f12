"""The sessions of coding agents. What an agent says, and what it writes to files, is its reply."""

import json
import re
from collections import Counter, defaultdict
from pathlib import PurePosixPath
from typing import Any

from atwork.importing.transcripts import parts
from atwork.importing.transcripts.conversation import Conversation, Message, moment

# The agent's program adds these to the user's side.
INJECTED = re.compile(
    r"^[ \t]*<(system-reminder|task-notification|command-message|(?:local-command|bash)-\w+|ide_\w+"
    r"|environment_context|user_instructions|user_shell_command|turn_aborted|skill"
    r"|subagent_notification|recommended_plugins)>"
    r"(?s:.*?)(?:</\1>|\Z)"
    r"|\A# AGENTS\.md instructions(?s:.*)|\A\[Request interrupted by user.*\]|\A</?image\b.*>\Z"
    r"|\A# (?:Context from my IDE|Files mentioned by)(?s:.*?)## My request for Codex:",
    re.MULTILINE,
)
COMMAND = re.compile(r"</?command-(?:name|args)>\s*")
REFUSAL = re.compile(r"The user doesn't want to proceed.*?the user said:\s*(.+)", re.DOTALL)
PATCH = re.compile(r"\*\*\* Begin Patch.*?(?:\*\*\* End Patch|\Z)", re.DOTALL)


def is_claude_code(record: dict[str, Any]) -> bool:
    is_message = record.get("type") in ("user", "assistant") and "sessionId" in record
    return is_message and isinstance(record.get("message"), dict)


def claude_code(records: list[dict[str, Any]], _: str) -> list[Conversation]:
    sessions: dict[str, dict[str, Any]] = defaultdict(dict)
    for number, record in enumerate(records):
        if "sessionId" in record and not record.get("isSidechain"):  # a subagent's own chat
            sessions[record["sessionId"]].setdefault(record.get("uuid") or str(number), record)
    found = [_claude_session(name, list(session.values())) for name, session in sessions.items()]
    return [conversation for conversation in found if conversation.messages]


def _claude_session(name: str, records: list[dict[str, Any]]) -> Conversation:
    conversation = Conversation(name)
    said, left_out = conversation.messages, conversation.left_out
    prompted: dict[str, int] = {}  # by its parent, where each prompt stands
    for record in records:
        speaker, data = record.get("type"), record.get("message") or {}
        content, queued = data.get("content"), record.get("attachment") or {}
        if queued.get("type") == "queued_command":  # typed while the agent worked
            speaker, content = "user", queued["prompt"]
        if str(content or record.get("content")).startswith("<local-command-stdout>"):
            if said and said[-1].speaker == "user" and said[-1].text.startswith("/"):
                said.pop()  # a command such as /model, which the model does not answer
        elif speaker not in ("user", "assistant"):
            continue
        flags = ("isMeta", "isCompactSummary", "isApiErrorMessage")
        if any(map((record | queued).get, flags)) or data.get("model") == "<synthetic>":
            left_out["hidden"] += 1
        elif speaker == "assistant":
            _reply(conversation, content, record.get("timestamp"), data.get("model"))
        elif prompt := _prompt(content, record.get("timestamp"), left_out):
            if (parent := record.get("parentUuid")) in prompted:
                _rewind(conversation, prompted[parent])
            if parent:
                prompted[parent] = len(said)
            said.append(prompt)
    return conversation


def is_codex(record: dict[str, Any]) -> bool:
    return record.get("type") in ("session_meta", "response_item") or "record_type" in record


def codex(records: list[dict[str, Any]], name: str) -> list[Conversation]:
    conversation, model = Conversation(name), None
    said, left_out = conversation.messages, conversation.left_out
    for record in records:
        item, time = record.get("payload", record), record.get("timestamp")  # early ones are bare
        kind = item.get("type") or record.get("type") or ""
        if kind == "session_meta" and not said:
            if "subagent" in str(item.get("source")):
                return []
            conversation.id = str(item.get("id") or name)
        elif kind == "turn_context":
            model = item.get("model")
        elif kind == "thread_rolled_back":
            prompts = [index for index, message in enumerate(said) if message.speaker == "user"]
            _rewind(conversation, min(prompts[::-1][: item["num_turns"]], default=len(said)))
        elif record.get("type") == "event_msg":  # these repeat the items
            continue
        elif kind == "message" and item["role"] == "user":
            said += filter(None, [_prompt(item["content"], time, left_out)])
        elif kind == "message" and item["role"] == "assistant":
            _reply(conversation, item["content"], time, model)
        elif kind == "message":
            left_out["hidden"] += 1
        elif kind == "reasoning" or "_call" in kind:
            _reply(conversation, _added_lines(item) or {"type": kind}, time, model)
    return [conversation]


def _added_lines(call: dict[str, Any]) -> str:
    script = call.get("input") or ""
    if "Begin Patch" in (arguments := call.get("arguments") or ""):
        values = json.loads(arguments).values()
        script = "\n".join(
            "\n".join(map(str, v)) if isinstance(v, list) else str(v) for v in values
        )
    return "\n".join(re.findall(r"^\+(.*)", "\n".join(PATCH.findall(script)), re.MULTILINE))


def gemini_cli(conversation: Conversation, data: dict[str, Any]) -> None:
    for record in data["messages"]:
        content, time = record.get("content") or [], record.get("timestamp")
        if record["type"] == "user":
            typed = record.get("displayContent") or content
            conversation.messages += filter(None, [_prompt(typed, time, conversation.left_out)])
        elif record["type"] == "gemini":
            conversation.left_out["reasoning"] += len(record.get("thoughts") or [])
            _reply(conversation, content, time, record.get("model"))
            for call in record.get("toolCalls") or []:
                use = {"type": "tool_use", "name": call["name"], "input": call.get("args")}
                _reply(conversation, use, time, record.get("model"))


def vs_code(conversation: Conversation, data: dict[str, Any]) -> None:
    for request in data["requests"]:
        time = request.get("timestamp")
        typed = request["message"]["text"]
        conversation.messages += filter(None, [_prompt(typed, time, conversation.left_out)])
        pieces = [_piece(piece, conversation.left_out) for piece in request.get("response") or []]
        _reply(conversation, "".join(pieces), time, request.get("modelId"))


def _piece(piece: dict[str, Any], left_out: Counter[str]) -> str:
    kind = piece.get("kind", "markdownContent")
    if kind in ("markdownContent", "markdownVuln"):
        return str(piece.get("content", piece)["value"])
    if kind == "inlineReference":
        target = piece["inlineReference"]
        path = target.get("uri", target).get("path", "")
        return str(piece.get("name") or target.get("name") or PurePosixPath(path).name)
    if kind == "textEditGroup":
        return "".join(edit["text"] for edits in piece["edits"] for edit in edits) + "\n"
    left_out["reasoning" if kind == "thinking" else "tool"] += 1
    return "\n\n" if kind.startswith(("thinking", "toolInvocation")) else ""


def _prompt(content: Any, time: Any, left_out: Counter[str]) -> Message | None:
    typed = []
    for part in content if isinstance(content, list) else [content or ""]:
        part = {"text": part} if isinstance(part, str) else part
        if part.get("is_error") and (reason := REFUSAL.match(str(part.get("content")))):
            typed.append({"text": reason[1]})
        elif "text" in part:
            text, count = INJECTED.subn("", part["text"])
            left_out["hidden"] += count
            typed += [{"text": COMMAND.sub(" ", text).strip()}] if text.strip() else []
        else:
            typed.append(part)
    message = parts.message("user", typed, left_out) if typed else None
    return message and message._replace(sent_at=moment(time))


def _reply(conversation: Conversation, content: Any, time: Any, model: str | None) -> None:
    if (message := parts.message("assistant", content, conversation.left_out)) and message.text:
        conversation.messages.append(message._replace(sent_at=moment(time), model=model))


def _rewind(conversation: Conversation, length: int) -> None:
    conversation.abandoned += conversation.messages[length:]
    del conversation.messages[length:]
