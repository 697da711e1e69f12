"""Find the files that a participant attached, where an export holds them beside the chats."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path, PurePosixPath

from atwork.errors import AtworkError
from atwork.importing import documents, files
from atwork.importing.files import Warn
from atwork.importing.transcripts.conversation import Attachment, Conversation


def fill(export: Path, conversations: Sequence[Conversation], warn: Warn) -> None:
    """Only the chosen conversations' files are opened. Each file's name starts with its id."""
    wanted = [
        attachment
        for conversation in conversations
        for message in conversation.messages
        for attachment in message.attachments
        if attachment.id and Path(attachment.name).suffix.lower() in documents.SUFFIXES
    ]
    for attachment, content in _contents(export, wanted) if wanted else ():
        try:
            text = documents.read_content(attachment.name, content, lambda _: None)
            attachment.text = text or attachment.text
        except AtworkError as error:
            warn(f"{export}: the attachment '{attachment.name}' was not read: {error}")


def _contents(export: Path, wanted: list[Attachment]) -> Iterator[tuple[Attachment, bytes]]:
    with ExitStack() as stack:
        readers: dict[str, Callable[[], bytes]]
        if export.suffix.lower() == ".zip":
            archive = stack.enter_context(files.Archive(export))
            readers = {
                PurePosixPath(member.filename).name: partial(archive.read, member)
                for member in archive.members
            }
        else:
            readers = {
                path.name: partial(files.read_bytes, path) for path in export.parent.iterdir()
            }
        for attachment in wanted:
            own = re.compile(rf"{re.escape(attachment.id)}([-.].*)?")
            if name := next(filter(own.fullmatch, readers), None):
                yield attachment, readers[name]()
