"""Open a transcript file of any format, and hand each conversation to its reader."""

import shutil
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path, PurePosixPath
from typing import Any

from atwork.errors import AtworkError
from atwork.importing import documents, files
from atwork.importing.transcripts import chatgpt, claude, messages, pasted, share_page
from atwork.importing.transcripts.conversation import Conversation

ARCHIVES = (".zip", ".dat")
PASTED = (*documents.PLAIN, ".docx", ".pdf")
SUFFIXES = (*ARCHIVES, ".json", ".jsonl", ".ndjson", ".html", ".htm", *PASTED)
MAX_ARCHIVE_DEPTH = 3
READERS = {
    "mapping": chatgpt.fill,
    "linear_conversation": chatgpt.fill,
    "chat_messages": claude.fill,
    "messages": messages.fill,
}


def read(path: Path, labels: pasted.Labels, warn: Callable[[str], None]) -> list[Conversation]:
    suffix = path.suffix.lower()
    if suffix in PASTED:
        return [pasted.read(path.stem, documents.read(path, warn), labels)[0]]
    if suffix in ARCHIVES:
        with files.Archive(path) as archive:
            found = list(_from_archive(archive, 1))
    elif suffix in (".html", ".htm"):
        data = share_page.read(files.read_text(path))
        if "messages" in data:
            warn(f"{path} has only the messages on show when it was saved: check none is missing.")
        found = [_conversation(data, path.stem)]
    elif suffix == ".json":
        found = _from_json(
            files.parse_json(files.read_bytes(path, files.MAX_JSON_BYTES)), path.stem
        )
    elif suffix in SUFFIXES:
        found = _from_json(list(_json_lines(path)), path.stem)
    else:
        raise AtworkError(f"transcripts are read from these types only: {', '.join(SUFFIXES)}.")
    if not found:
        raise AtworkError("it holds no conversations. An export has them in conversations.json.")
    return found


def _from_archive(archive: files.Archive, depth: int) -> Iterator[Conversation]:
    named = [(PurePosixPath(member.filename), member) for member in archive.members]
    parts = [(name, member) for name, member in named if files.EXPORT_PART.fullmatch(name.name)]
    for name, member in parts:
        with files.naming(name):
            data = files.parse_json(archive.read(member, files.MAX_JSON_BYTES))
        yield from _from_json(data, name.stem)
    # Beside the conversations, a zip is one of the account's uploads.
    for name, member in [] if parts else named:
        if name.suffix.lower() != ".zip":
            continue
        if depth == MAX_ARCHIVE_DEPTH:
            raise AtworkError(f"its zips are nested beyond the limit of {MAX_ARCHIVE_DEPTH}.")
        with tempfile.TemporaryFile() as copy, files.naming(name):
            with archive.open(member, files.MAX_UNPACKED_BYTES) as file:
                shutil.copyfileobj(file, copy)
            with files.Archive(copy, archive) as inner:
                yield from _from_archive(inner, depth + 1)


def _json_lines(path: Path) -> Iterator[Any]:
    # As bytes, since U+2028 may stand inside a string.
    for number, line in enumerate(files.read_bytes(path, files.MAX_JSON_BYTES).split(b"\n"), 1):
        if line.strip():
            with files.naming(f"line {number}"):
                record = files.parse_json(line)
            yield record


def _from_json(data: Any, name: str) -> list[Conversation]:
    if isinstance(data, dict):
        data = data.get("conversations", [data])
    if not isinstance(data, list):
        return []
    if data and all(isinstance(item, dict) and "role" in item for item in data):
        owners = {str(item.get("participant_id")) for item in data}
        if len(owners) > 1 or len({str(item.get("conversation_id")) for item in data}) > 1:
            raise AtworkError(
                "it mixes the messages of several conversations. Write each conversation "
                'on one line, as {"participant_id": ..., "messages": [...]}.'
            )
        data = [{"messages": data, "participant_id": data[0].get("participant_id")}]
    return [
        _conversation(item, name if len(data) == 1 else f"{name}#{number}")
        for number, item in enumerate(data, start=1)
    ]


def _conversation(data: Any, fallback_id: str) -> Conversation:
    data = data if isinstance(data, dict) else {}
    name = data.get("conversation_id") or data.get("id") or data.get("uuid") or fallback_id
    title = data.get("title") or data.get("name") or ""
    conversation = Conversation(files.storable(str(name)), files.storable(str(title)))
    fill = next((fill for key, fill in READERS.items() if data.get(key)), None)
    if not fill:
        conversation.fault = "it has no messages"
        return conversation
    # No schema is published, and one odd conversation must not block the rest of an account.
    try:
        fill(conversation, data)
    except ValueError as error:
        conversation.fault = str(error)
    except (LookupError, TypeError, AttributeError, RecursionError) as error:
        conversation.fault = f"its layout is not known ({error!r})"
    return conversation
