"""Open a transcript file of any format, and hand each conversation to its reader."""

import re
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import Any

from atwork.errors import AtworkError
from atwork.importing import documents, files
from atwork.importing.files import Warn
from atwork.importing.tables import formats
from atwork.importing.transcripts import layouts, pasted, share_page
from atwork.importing.transcripts.conversation import Conversation
from atwork.study.delimited import plain_text

ARCHIVES = (".zip", ".dat")
PASTED = (*documents.PLAIN, *documents.WORD, ".odt", ".rtf", ".pdf")
SUFFIXES = (*ARCHIVES, ".json", ".jsonl", ".ndjson", *documents.PAGES, *PASTED)
MAX_ARCHIVE_DEPTH = 3
TAKEOUT = re.compile(r"gemini[^/]*/my ?activity\.(json|html)$|(^|/)chat\.html$", re.IGNORECASE)


def read(path: Path, labels: pasted.Labels, warn: Warn) -> list[Conversation]:
    suffix = path.suffix.lower()
    if suffix in PASTED:
        text = documents.read(path, warn)
        if re.match(r'[\s\[]*\{\s*"', text):  # Google saves some exports as .txt
            return _from_json(files.parse_json(text), path.stem)
        return [pasted.read(path.stem, text, labels)[0]]
    if suffix in ARCHIVES:
        with files.Archive(path) as archive:
            found = list(_from_archive(archive, 1))
    elif suffix in documents.PAGES:
        found = _from_page(documents.markup(path), path, labels, warn)
    elif suffix == ".json":
        found = _from_json(
            files.parse_json(files.read_bytes(path, files.MAX_JSON_BYTES)), path.stem
        )
    elif suffix in SUFFIXES:
        lines = files.json_lines(files.read_bytes(path, files.MAX_JSON_BYTES))
        found = _from_json([record for _, record in lines], path.stem)
    else:
        raise files.unread_type(path, (*SUFFIXES, *formats.SPREADSHEETS))
    if not found and suffix in (".jsonl", ".ndjson") and path.stat().st_size:
        warn(
            f"{path} was left out: it has no dialogue with a person, as a subagent's log has none."
        )
    elif not found:
        raise AtworkError("it holds no conversations. An export has them in conversations.json.")
    return found


def _from_page(html: str, path: Path, labels: pasted.Labels, warn: Warn) -> list[Conversation]:
    if data := share_page.read(html):
        if "messages" in data:
            warn(f"{path} has only the messages on show when it was saved: check none is missing.")
        return _from_json(data, path.stem)
    try:
        return [pasted.read(path.stem, documents.html_text(html), labels)[0]]
    except AtworkError:
        raise AtworkError(
            "the page has neither ChatGPT's data nor speaker labels. Save the /share/ page once "
            "it has loaded, or paste the chat into a text file."
        ) from None


def _from_archive(archive: files.Archive, depth: int) -> Iterator[Conversation]:
    named = [(PurePosixPath(member.filename), member) for member in archive.members]
    parts = [(name, member) for name, member in named if files.EXPORT_PART.fullmatch(name.name)]
    parts = parts or [(name, member) for name, member in named if TAKEOUT.search(str(name))]
    for name, member in parts:
        with files.naming(name):
            content = archive.read(member, files.MAX_JSON_BYTES)
            is_json = name.suffix.lower() == ".json"
            data = files.parse_json(content) if is_json else share_page.read(plain_text(content))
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


def _from_json(data: Any, name: str) -> list[Conversation]:
    if isinstance(data, dict):
        data = (
            [data] if layouts.has(data, "conversations/from") else data.get("conversations", [data])
        )
    if not isinstance(data, list):
        return []
    if (found := layouts.log(data, name)) is not None:
        return found
    if data and all(isinstance(item, dict) and "role" in item for item in data):
        if len({str(item.get("conversation_id")) for item in data}) > 1:
            raise AtworkError("it mixes several conversations. Import it by itself, as .json.")
        data = [{"messages": data, "participant_id": data[0].get("participant_id")}]
    return layouts.conversations(data, name)
