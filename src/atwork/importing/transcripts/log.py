"""Read a table of messages, turns or chats, as a study's own program or Copilot writes it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from atwork.errors import AtworkError
from atwork.importing import files
from atwork.importing.draft import Task
from atwork.importing.table import Cells
from atwork.importing.tables.fields import Reading, words
from atwork.importing.tables.grid import JsonCell, Record, held
from atwork.importing.transcripts import layouts, log_cells, log_forms, log_order, parts, pasted
from atwork.importing.transcripts.conversation import Conversation
from atwork.importing.transcripts.log_order import Line
from atwork.importing.transcripts.pasted import Labels
from atwork.study.seeds import column_name

COPILOT = {"conversation", "time", "author", "message"}
ATTACHED = ("attached", "attached_from")


class Key(NamedTuple):
    """What keeps a row apart from other conversations."""

    participant: str | None
    task: Task
    conversation: str


@dataclass
class Logged(Conversation):
    rows: list[Cells] = field(default_factory=list)

    def utterances(self) -> list[Cells]:
        return self.rows


class Log:
    """Takes a table's rows one by one, and gives its conversations."""

    def __init__(self, reading: Reading, labels: Labels, dates: str | None) -> None:
        self._reading, self._sheet = reading, reading.table.sheet
        self._speakers, self._clock = log_cells.Speakers(labels), log_cells.Clock(dates)
        with files.naming(reading.table.place):
            self._turns = log_forms.turn_columns(reading)
        self.is_seed = reading.is_seed("utterances")
        self.is_copilot = {words(one.text) for one in reading.table.headings} >= COPILOT
        # A seed keeps its own columns, and its times as they are written.
        self._keeps_times = self.is_seed and reading.is_headed("sent_at", "sent at") and not dates
        names = ("model", *ATTACHED, *(("sent_at",) if self._keeps_times else ()))
        self._kept = {name: n for name, n in reading.columns.items() if name in names}
        if self.is_seed:
            also = reading.columns.keys() & ("position", "date", "finish_reason")
            self._kept |= {column_name(reading.header(f)): reading.columns[f] for f in sorted(also)}
            self._kept |= reading.own_columns("utterances")
        self._lines: dict[Key, list[Line]] = defaultdict(list)
        self._wholes: dict[Key, list[Conversation]] = defaultdict(list)
        self._labels, self.left_out = labels, Counter[str]()

    def add(self, key: Key, record: Record) -> bool:
        """Say whether the row is dialogue."""
        reading, speaker = self._reading, None
        if "transcript" in reading.columns:
            with files.naming(f"'{reading.header('transcript')}'"):
                return self._add_whole(key, record)
        if not self._turns:
            speaker = self._speakers.of(reading.cell(record, "speaker"), key.participant)
            if speaker not in ("user", "assistant"):
                self.left_out[speaker] += 1
                return False
        turn, position = (
            log_cells.turn(record.cell(n)) if (n := reading.columns.get(name)) is not None else None
            for name in ("turn", "position")
        )
        time = self._time(record, "sent_at")
        if speaker:
            said = self._said(record, speaker, reading.columns["text"])
            is_cut = reading.cell(record, "finish_reason") in ("length", "max_tokens")
            self._lines[key].append(
                Line(record.number, speaker, said, turn, position, time, is_cut)
            )
        for prompt, response in self._turns:
            said = self._said(record, "user", prompt) + self._said(record, "assistant", response)
            if said and said[-1]["speaker"] == "assistant":
                said[-1]["sent_at"] = self._time(record, "answered_at")
            self._lines[key].append(Line(record.number, None, said, turn, position, time))
        return True

    def _add_whole(self, key: Key, record: Record) -> bool:
        """A cell holds pasted text, or a list of messages."""
        if not (text := self._reading.text(record, self._reading.columns["transcript"])):
            return False
        if isinstance(text, JsonCell) or re.match(r'[\s\[]*\{\s*"', text):
            data = text.parts if isinstance(text, JsonCell) else files.parse_json(text)
            if isinstance(data, list):
                data = {"messages": data, "model": self._reading.cell(record, "model")}
            (chat,) = layouts.conversations([data], key.conversation)
        else:
            chat, _ = pasted.read(key.conversation, text, self._labels)
        if chat.fault:
            raise AtworkError(f"its chat cannot be read: {chat.fault}.")
        # A program may log the whole history again with each request.
        chats, said = self._wholes[key], [message[:2] for message in chat.messages]
        if chats and [one[:2] for one in chats[-1].messages] == said[: len(chats[-1].messages)]:
            chats.pop()
        chats.append(chat)
        return True

    def _time(self, record: Record, name: str) -> str:
        time, date = (held(self._reading.cell(record, one)) for one in (name, "date"))
        if date and (name == "sent_at" or time) and len(time) < len("2026-03-04 0"):
            time = time if time.isdigit() else f"{date} {time}".strip()
        self._clock.see(time)
        return time

    def _said(self, record: Record, speaker: str, column: int) -> list[Cells]:
        row: Cells = {"speaker": speaker, "text": (text := self._reading.text(record, column))}
        if text and not self.is_seed:
            content = text.parts if isinstance(text, JsonCell) else text
            message = parts.message(speaker, content, self.left_out)
            row["text"] = files.valid(message.text) if message and message.text.strip() else ""
            if message and message.attachments:
                row["attached_from"] = "; ".join(one.name for one in message.attachments)
                row["attached"] = "\n\n".join(one.text for one in message.attachments).strip()
        for name, n in self._kept.items():
            is_others = name in (ATTACHED if speaker == "assistant" else ("model",))
            if (self.is_seed or not is_others) and (cell := record.cell(n)):
                row[name] = cell
        row = {name: cell or None for name, cell in row.items()}
        return [row] if row["text"] or self.is_seed or not row.keys().isdisjoint(ATTACHED) else []

    def conversations(self) -> Iterator[tuple[Key, Conversation]]:
        yield from ((key, chat) for key, chats in self._wholes.items() for chat in chats)
        table, everything = self._reading.table, self._lines.values()
        for lines in everything:
            for line in lines:
                line.moment, line.time = self._moment(line.time, line), ""
        backwards = log_order.runs_backwards(everything, usually=self.is_copilot)
        is_numbered = "turn" in self._reading.columns and log_order.counts_turns(everything)
        if "turn" in self._reading.columns and not is_numbered:
            table.warn("it numbers each message, so turns were numbered anew, from each prompt.")
        if is_numbered and not self.is_seed and log_order.model_leads(everything):
            table.warn(
                "each turn lists the model first, and that was read as the response to the turn's "
                'prompt. If the model did speak first, give --map "TURN=ignore" and --replace.'
            )
        for key in list(self._lines)[:: -1 if backwards else 1]:
            lines = log_order.ordered(self._lines.pop(key)[:: -1 if backwards else 1])
            for line in () if self._keeps_times else lines:
                for row in line.said:
                    if moment := self._moment(row.pop("sent_at", None), line) or line.moment:
                        row["sent_at"] = f"{moment.isoformat(' ', 'milliseconds')}Z"
            one = Logged(key.conversation, started=lines[0].moment, is_numbered=is_numbered)
            one.rows = log_order.utterances(lines, is_numbered, self._sheet.unit)
            if one.rows:
                one.rows[0]["conversation_id"] = key.conversation
                yield key, one

    def _moment(self, time: str | None, line: Line) -> datetime | None:
        try:
            return self._clock.read(time or "")
        except AtworkError as error:
            raise AtworkError(f"{self._sheet.place(Record(line.row, []))}: {error}") from None
