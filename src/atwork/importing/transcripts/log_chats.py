"""Read a table whose cells each hold a whole chat: pasted text, or a list of messages."""

import re
from collections import defaultdict
from collections.abc import Iterator

from atwork.errors import AtworkError
from atwork.importing import files
from atwork.importing.tables.fields import Reading
from atwork.importing.tables.grid import Record, nested
from atwork.importing.transcripts import layouts, log_forms, messages, parts, pasted
from atwork.importing.transcripts.conversation import Conversation, moment
from atwork.importing.transcripts.log import Key, Rows
from atwork.study.cells import MISSING, is_not_applicable

LATEST = 20  # more chats than one person keeps open


class Chats(Rows):
    def __init__(self, reading: Reading, labels: pasted.Labels) -> None:
        super().__init__(reading)
        self._labels, self._chats = labels, defaultdict[Key, list[Conversation]](list)
        self._time = log_forms.other_column(reading, re.compile(log_forms.TIME))
        reading.others = {n: meant for n, meant in reading.others.items() if n != self._time}

    def add(self, key: Key, record: Record) -> bool:
        reading = self.reading
        text = reading.text(record, reading.columns["transcript"])
        if not text or is_not_applicable(text[:30]) or text == "[]":
            return False
        with files.naming(f"'{reading.header('transcript')}'"):
            chat = self._chat(key, record, text)
        chat.started = chat.started or moment(record.cell(self._time))
        # A program may log the whole history again with each request.
        chats, said = self._chats[key], [message[:2] for message in chat.messages]
        for n in reversed(range(len(chats))[-LATEST:]):
            if [message[:2] for message in chats[n].messages] == said[: len(chats[n].messages)]:
                chat.started, chats[n] = chats[n].started, chat
                return True
        chats.append(chat)
        return True

    def _chat(self, key: Key, record: Record, text: str) -> Conversation:
        if (data := nested(text)) is None and re.match(r'[\s\[]*\{\s*"', text):
            files.parse_json(text)  # to say what is wrong with it
        if data is None:
            return pasted.read(key.conversation, text, self._labels)[0]
        if isinstance(data, list):
            data = {"messages": data, "model": self.reading.cell(record, "model")}
        (chat,) = layouts.conversations([data], key.conversation)
        if chat.fault:
            raise AtworkError(f"its chat cannot be read: {chat.fault}.")
        reply = self.reading.cell(record, "response")
        if reply and reply not in MISSING and chat.messages and chat.messages[-1].speaker == "user":
            content = messages.content_in(nested(reply), "assistant") or reply
            chat.messages += filter(None, [parts.message("assistant", content, chat.left_out)])
        return chat

    def conversations(self) -> Iterator[tuple[Key, Conversation]]:
        return ((key, chat) for key, chats in self._chats.items() for chat in chats)
