"""A conversation in a ChatGPT export or share page: a tree of messages, one branch on show."""

import json
from collections import Counter
from itertools import takewhile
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
from atwork.importing.transcripts.markers import strip_markers

CANVAS = ("canmore.create_textdoc", "canmore.update_textdoc")
NOT_DIALOGUE = {
    **dict.fromkeys(("thoughts", "reasoning_recap"), "reasoning"),
    **dict.fromkeys(("user_editable_context", "model_editable_context"), "hidden"),
    **dict.fromkeys(("code", "execution_output", "system_error"), "tool"),
    **dict.fromkeys(("tether_quote", "tether_browsing_display", "sonic_webpage"), "tool"),
}


def fill(conversation: Conversation, data: dict[str, Any]) -> None:
    conversation.started = moment(data.get("create_time"))
    if not data.get("mapping") and not data.get("linear_conversation"):
        return
    nodes = data.get("mapping") or {node["id"]: node for node in data["linear_conversation"]}
    parents = {name: node.get("parent") for name, node in nodes.items()}
    if data.get("linear_conversation"):
        shown = [node["id"] for node in data["linear_conversation"]]
    else:
        leaf = data.get("current_node", "")
        if leaf not in nodes:
            leaf = _newest_leaf(nodes, parents)
            conversation.warnings.append("it names no current branch, so the newest was taken.")
        shown = branch(parents, leaf)
        if parents[shown[0]] and len(shown) < len(nodes):
            conversation.warnings.append("a message is missing, so its start may be cut off.")
    model = data.get("default_model_slug")
    for name in shown:
        message = _message(nodes[name].get("message"), model, conversation.left_out)
        # A widget's state can be stored more than once.
        if message and not _repeats(message, conversation.messages):
            conversation.messages.append(message)
            conversation.origin = conversation.origin or name
    _add_quoted_uploads(conversation, [nodes[name].get("message") or {} for name in shown])
    on_show = set(shown)
    for name, node in nodes.items():
        if name not in on_show and (message := _message(node.get("message"), model, Counter())):
            conversation.abandoned.append(message)


def _repeats(message: Message, before: list[Message]) -> bool:
    replies = takewhile(lambda one: one.speaker == "assistant", reversed(before))
    is_long_reply = message.speaker == "assistant" and len(message.text) > 40
    return is_long_reply and any(one.text == message.text for one in replies)


def _add_quoted_uploads(conversation: Conversation, shown: list[dict[str, Any]]) -> None:
    """An upload's text is not in its prompt, but a tool's message may quote it to the model."""
    uploads = {one.id: one for message in conversation.messages for one in message.attachments}
    for content in (message.get("content") or {} for message in shown):
        if content.get("content_type") == "tether_quote" and content.get("url") in uploads:
            uploads[content["url"]].text += f"{content.get('text') or ''}\n"


def _newest_leaf(nodes: dict[str, Any], parents: dict[str, str | None]) -> str:
    def time(leaf: str) -> float:
        node: str | None = leaf
        for _ in nodes:  # a message without a time is as new as its nearest ancestor with one
            if node is None or node not in nodes:
                break
            if created := (nodes[node].get("message") or {}).get("create_time"):
                return float(created)
            node = parents[node]
        return 0

    return max(reversed(leaves(parents)), key=time)


def _message(data: Any, default_model: str | None, left_out: Counter[str]) -> Message | None:
    if not data:
        return None
    role, content = data["author"]["role"], data.get("content") or {}
    kind, metadata = content.get("content_type", "text"), data.get("metadata") or {}
    recipient = data.get("recipient") or "all"
    model = (metadata.get("model_slug") or default_model) if role == "assistant" else None
    model, sent_at = str(model) if model else None, moment(data.get("create_time"))
    if report := _research_report(metadata):
        message = _message(report, default_model, left_out)
        return message and message._replace(sent_at=message.sent_at or sent_at)
    if metadata.get("is_visually_hidden_from_conversation") or role == "system":
        left_out["hidden"] += 1
    elif role == "assistant" and recipient in CANVAS:
        return Message(role, _canvas(content, left_out), model, sent_at=sent_at)
    elif role not in ("user", "assistant") or recipient != "all":
        left_out["tool"] += 1
    elif data.get("channel") == "analysis":
        left_out["reasoning"] += 1
    elif kind not in ("text", "multimodal_text"):
        left_out[NOT_DIALOGUE.get(kind, f"of unknown type '{kind}'")] += 1
    else:
        texts = [
            part if isinstance(part, str) else (part or {}).get("text")
            for part in content.get("parts") or []
        ]
        uploads = metadata.get("attachments") or []
        attached = [
            Attachment(upload.get("name") or "file", id=upload.get("id") or "")
            for upload in uploads
            if role == "user"
            and not MEDIA.search(f"{upload.get('mime_type')} {upload.get('name')}")
        ]
        left_out["image or audio"] += max(texts.count(None), len(uploads) - len(attached))
        text = strip_markers("\n".join(filter(None, texts)), left_out)
        is_cut = (metadata.get("finish_details") or {}).get("type") == "max_tokens"
        return Message(role, text, model, None, sent_at, attached, is_cut)
    return None


def _research_report(metadata: dict[str, Any]) -> Any:
    """Deep Research shows its report in a widget, whose state a tool's message holds."""
    widget = metadata.get("chatgpt_sdk") or {}
    state = widget.get("widget_state") or (widget.get("tool_response_metadata") or {}).get(
        "venus_widget_state"
    )
    if isinstance(state, str):
        state = json.loads(state, strict=False) if "report_message" in state else None
    report = state.get("report_message") if isinstance(state, dict) else None
    return report and {"author": {"role": "assistant"}} | report


def _canvas(content: dict[str, Any], left_out: Counter[str]) -> str:
    """A Canvas draft is a tool call, but the user reads it."""
    try:
        call = json.loads(content.get("text") or "".join(content["parts"]), strict=False)
        texts = [update["replacement"] for update in call.get("updates", [])] or [call["content"]]
        return strip_markers("\n\n".join(texts))
    except ValueError, LookupError, TypeError, AttributeError:
        left_out["unreadable Canvas draft"] += 1
        return ""
