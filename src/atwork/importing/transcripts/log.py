"""Read a table of messages or turns, as a study's own program or Copilot writes it."""

from abc import ABC, abstractmethod
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from atwork.errors import AtworkError
from atwork.importing import encoded, files
from atwork.importing.draft import Task
from atwork.importing.table import Cells
from atwork.importing.tables.fields import Reading, words
from atwork.importing.tables.grid import JsonCell, Record, held, nested
from atwork.importing.transcripts import log_cells, log_forms, log_order, messages, parts
from atwork.importing.transcripts.conversation import CUT, Conversation, Message, stamp
from atwork.importing.transcripts.log_order import Line
from atwork.importing.transcripts.pasted import Labels
from atwork.importing.wording import listing
from atwork.study.seeds import column_name

COPILOT = {"conversation", "time", "author", "message"}
ATTACHED = ("attached", "attached_from")
READ_ONLY = ("date", "finish_reason", "kind", "parent_id", "position")  # no seed has these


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


class Rows(ABC):
    """Takes a table's rows one by one, and gives its conversations."""

    def __init__(self, reading: Reading) -> None:
        self.reading, self.left_out = reading, Counter[str]()
        self.is_seed = reading.is_seed("utterances")
        self.is_copilot = {words(one.text) for one in reading.table.headings} >= COPILOT
        self.id_column: int | None = None  # of each message

    @abstractmethod
    def add(self, key: Key, record: Record) -> bool:
        """Say whether the row is dialogue."""

    @abstractmethod
    def conversations(self) -> Iterator[tuple[Key, Conversation]]: ...


class Log(Rows):
    def __init__(self, reading: Reading, labels: Labels, dates: str | None) -> None:
        super().__init__(reading)
        self._sheet = reading.table.sheet
        self._speakers, self._clock = log_cells.Speakers(labels), log_cells.Clock(dates)
        with files.naming(reading.table.place):
            self._turns = log_forms.turn_columns(reading)
        self.id_column = log_forms.other_column(reading, log_forms.MESSAGE_ID)
        # A seed keeps its own columns, and its times as they are written.
        self._keeps_times = self.is_seed and reading.is_headed("sent_at", "sent at") and not dates
        names = ("model", *ATTACHED, *(("sent_at",) if self._keeps_times else ()))
        self._kept = {name: n for name, n in reading.columns.items() if name in names}
        if self.is_seed:
            also = [name for name in READ_ONLY if name in reading.columns]
            self._kept |= {column_name(reading.header(f)): reading.columns[f] for f in also}
            self._kept |= reading.own_columns("utterances")
        self._lines: dict[Key, list[Line]] = defaultdict(list)
        self._parents: dict[Key, dict[str, str | None]] = defaultdict(dict)
        self._kinds: dict[str, set[str]] = defaultdict(set)

    def add(self, key: Key, record: Record) -> bool:
        reading, name = self.reading, record.cell(self.id_column)
        if name and "parent_id" in reading.columns and not self.is_seed:
            self._parents[key][name] = reading.cell(record, "parent_id")
        speaker = None if self._turns else self._speaker(key, record)
        if speaker not in (None, "user", "assistant"):
            self.left_out[speaker] += 1
            return False
        turn, position = (
            log_cells.turn(reading.cell(record, field)) if field in reading.columns else None
            for field in ("turn", "position")
        )
        lines, where = self._lines[key], (name, turn, position, self._time(record, "sent_at"))
        if speaker:
            said = self._said(record, speaker, reading.columns["text"])
            is_cut = reading.cell(record, "finish_reason") in CUT
            lines.append(Line(record.number, speaker, said, *where, is_cut))
        for prompt, response in self._turns:
            said = self._said(record, "user", prompt) + self._said(record, "assistant", response)
            if said and said[-1]["speaker"] == "assistant":
                said[-1]["sent_at"] = self._time(record, "answered_at")
            lines.append(Line(record.number, None, said, *where))
        return True

    def _speaker(self, key: Key, record: Record) -> str:
        speaker = self._speakers.of(self.reading.cell(record, "speaker"), key.participant)
        if self.is_seed or not (kind := self.reading.cell(record, "kind").lower()):
            return speaker
        aside = "reasoning" if kind == "analysis" else messages.speaker_of(kind)
        if aside in ("reasoning", "tool") and (speaker == "assistant" or "result" in kind):
            return aside
        self._kinds[speaker].add(kind)
        return speaker

    def _time(self, record: Record, name: str) -> str:
        time, date = (held(self.reading.cell(record, one)) for one in (name, "date"))
        if date and (name == "sent_at" or time) and len(time) < len("2026-03-04 0"):
            time = time if time.isdigit() else f"{date} {time}".strip()
        self._clock.see(time)
        return time

    def _said(self, record: Record, speaker: str, column: int) -> list[Cells]:
        text = self.reading.text(record, column, self.is_seed)
        row: Cells = {"speaker": speaker, "text": text}
        if text and not self.is_seed:
            content: object = messages.content_in(nested(text), speaker)
            if content is None:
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
        table, everything = self.reading.table, self._lines.values()
        if not self.is_seed:
            rows = (row for lines in everything for line in lines for row in line.said)
            encoded.decode(rows, table.warn)
        if mixed := sorted(set().union(*(one for one in self._kinds.values() if len(one) > 1))):
            table.warn(
                f"rows of these kinds were all read as messages: {listing(mixed, limit=12)}. If "
                "some are other events, delete those rows, and give --replace."
            )
        for lines in everything:
            for line in lines:
                line.moment, line.time = self._moment(line.time, line), ""
        backwards = log_order.runs_backwards(everything, usually=self.is_copilot)
        is_numbered = "turn" in self.reading.columns and log_order.counts_turns(everything)
        if "turn" in self.reading.columns and not is_numbered:
            table.warn("it numbers each message, so turns were numbered anew, from each prompt.")
        if is_numbered and not self.is_seed and log_order.model_leads(everything):
            table.warn(
                "each turn lists the model first, and that was read as the response to the turn's "
                'prompt. If the model did speak first, give --map "TURN=ignore" and --replace.'
            )
        for key in list(self._lines)[:: -1 if backwards else 1]:
            lines = log_order.ordered(self._lines.pop(key)[:: -1 if backwards else 1])
            if not self.is_seed:
                lines = log_order.once(lines, self.left_out)
            lines, off = log_order.on_show(lines, self._parents.get(key, {}))
            for line in () if self._keeps_times else lines:
                for row in line.said:
                    if moment := self._moment(row.pop("sent_at", None), line) or line.moment:
                        row["sent_at"] = stamp(moment)
            one = Logged(key.conversation, started=lines[0].moment, is_numbered=is_numbered)
            one.abandoned = [
                Message(x.speaker or "", row["text"] or "") for x in off for row in x.said
            ]
            one.rows = log_order.utterances(lines, is_numbered, self._sheet.unit)
            if one.rows:
                one.rows[0]["conversation_id"] = key.conversation
                yield key, one

    def _moment(self, time: str | None, line: Line) -> datetime | None:
        try:
            return self._clock.read(time or "")
        except AtworkError as error:
            raise AtworkError(f"{self._sheet.place(Record(line.row, []))}: {error}") from None
