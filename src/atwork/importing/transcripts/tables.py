"""Read the chats in a table, and never take two people's for one's."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any

from atwork.errors import AtworkError
from atwork.importing import facts, files
from atwork.importing.draft import Draft, listing
from atwork.importing.tables import fields, formats
from atwork.importing.tables.fields import Reading
from atwork.importing.tables.grid import Heading, JsonCell, Record
from atwork.importing.transcripts import layouts, log_forms, messages, pasted
from atwork.importing.transcripts.conversation import Conversation
from atwork.importing.transcripts.log import Key, Log
from atwork.study import seeds
from atwork.study.cells import fold

PEEK_BYTES, PEEK_RECORDS = 4 * files.MIB, 100
# These differ from row to row, and say nothing of whose a row is.
OF_A_MESSAGE = re.compile(
    r"((message|msg|row|parent|tool call) )?(id|uuid|index)|tool calls|name|weight|refusal"
    r"|finish reason|.*\b(tokens?|words?|length|latency|cost)\b.*"
)


def is_table(path: Path, mapping: Mapping[str, str]) -> bool:
    """A zip or a JSON file may instead be a chat program's export."""
    suffix = path.suffix.lower()
    if suffix == ".zip":
        with files.Archive(path) as archive:
            inside = {PurePosixPath(one.filename).suffix.lower() for one in archive.members}
        return not inside.isdisjoint(formats.SPREADSHEETS) and inside.isdisjoint((".json", ".zip"))
    if suffix not in formats.JSON:
        return suffix in formats.SPREADSHEETS
    records = [record for record in _first_records(path) if isinstance(record, dict)]
    reader = layouts.reader(records)
    if suffix == ".json" and len(records) == 1 and reader in (None, messages.fill):
        records = [row for row in formats.rows_of(records[0]) if isinstance(row, dict)]
    headings = [Heading(key) for key in {key: 0 for one in records for key in formats.flat(one)}]
    if reader is messages.fill:  # which reads no more of whose a chat is than `participant_id`
        about = log_forms.MESSAGES.columns(headings, mapping)
        named = {headings[n].text for field in log_forms.WHOSE for n in about.get(field, ())}
        return bool(named - {"participant_id"})
    is_flat = not any(isinstance(value, list | dict) for one in records for value in one.values())
    fits = any(form.fits(headings, mapping) for form in log_forms.FORMS)
    return len(headings) > 1 and not reader and (is_flat or fits)


def _first_records(path: Path) -> list[Any]:
    with path.open("rb") as file:
        text = file.read(PEEK_BYTES).decode("utf-8-sig", errors="replace")
    records, at, gap = list[Any](), 0, re.compile(r"[\s,\[]*")
    with suppress(ValueError, RecursionError):
        while len(records) < PEEK_RECORDS and (skipped := gap.match(text, at)):
            record, at = json.JSONDecoder().raw_decode(text, skipped.end())
            records.append(record)
    return records


@dataclass
class TableReader:
    draft: Draft
    facts: facts.Facts
    labels: pasted.Labels
    mapping: Mapping[str, str]
    participant: str | None
    task: str | None
    dates: str | None

    def read(self, given: files.Input) -> list[Conversation]:
        path, found = given.path, list[Conversation]()
        forms, wanted = log_forms.FORMS, log_forms.NO_TABLE
        for number, reading in enumerate(
            fields.read(path, forms, self.mapping, self.draft.warn, wanted)
        ):
            name = reading.table.sheet.title if number else path.stem
            found += self._conversations(given, reading, name)
        if not found:
            raise AtworkError(f"it holds no messages of {self.participant or 'anyone'}.")
        return found

    def _conversations(self, given: files.Input, reading: Reading, name: str) -> list[Conversation]:
        table, is_whole = reading.table, "transcript" in reading.columns
        log = Log(reading, self.labels, self.dates)
        about, others = facts.columns(reading), [] if log.is_seed else list(reading.others)
        about |= {seeds.column_name(m): n for n in others if (m := reading.others[n])}
        unused = [n for n in others if not reading.others[n]]
        is_named = "participant_id" in reading.columns
        owner = None if is_named else self.draft.roster.find(table.sheet.title.partition("/")[0])
        watched = [] if is_named or owner else self._may_name_people(reading, unused, log)
        values: dict[int, set[str]] = {n: set() for n in watched}
        chats: list[tuple[Key, Conversation]] = []
        for record in reading.rows():
            try:
                cell = reading.cell(record, "participant_id")
                who = self.draft.roster.of_cell(cell, self.participant) if is_named else owner
                if is_named and not who:
                    continue
                task = self.draft.task_of_row(reading.cell(record, "task"), self.task)
                conversation = reading.cell(record, "conversation_id")
                key = Key(who, task, conversation or ("" if log.is_seed else name))
                if is_whole:
                    chats += [(key, one) for one in self._chat(reading, record, key)]
                else:
                    log.add(key, record)
                if about:
                    whose = who or self._whose(given)
                    self.facts.mention(str(given.path), whose, task, facts.values(record, about))
            except AtworkError as error:
                raise AtworkError(f"{table.sheet.place(record)}: {error}") from None
            for n in watched:
                values[n].add(fold(record.cell(n)))
        if not is_named and not owner:
            self._check_is_one_persons(given, reading, values, name)
        reading.name_unused(unused)
        chats += log.conversations()
        for key, one in chats:
            one.participant, one.task = key.participant, key.task.name
            one.table = f"{given.path}: {table.sheet.title}"
        self._describe(given.path, [one for _, one in chats], log.left_out)
        return [one for _, one in chats]

    def _chat(self, reading: Reading, record: Record, key: Key) -> Iterator[Conversation]:
        """A cell holds pasted text, or a list of messages."""
        if not (text := reading.text(record, reading.columns["transcript"])):
            return
        if not isinstance(text, JsonCell) and not re.match(r'\s*(\[\s*)?\{\s*"', text):
            yield pasted.read(key.conversation, text, self.labels)[0]
            return
        data = text.parts if isinstance(text, JsonCell) else files.parse_json(text)
        if isinstance(data, list):
            data = {"messages": data, "model": reading.cell(record, "model")}
        for one in layouts.conversations([data], key.conversation):
            if one.fault:
                raise AtworkError(f"its chat cannot be read: {one.fault}.")
            yield one

    def _whose(self, given: files.Input) -> str:
        name = self.participant or self.draft.roster.of_file(given.owner)
        return self.draft.roster.admit(name, bool(self.participant))

    def _may_name_people(self, reading: Reading, unused: list[int], log: Log) -> list[int]:
        headings = reading.table.headings
        columns = [n for n in unused if not OF_A_MESSAGE.fullmatch(fields.words(headings[n].text))]
        if "conversation_id" in reading.columns and not log.is_copilot:
            columns.append(reading.columns["conversation_id"])
        return columns

    def _check_is_one_persons(
        self, given: files.Input, reading: Reading, values: Mapping[int, set[str]], name: str
    ) -> None:
        roster = self.draft.roster
        owner = self.participant or roster.find(roster.of_file(given.owner))
        varying = [
            f"'{reading.table.headings[n].full}'"
            for n, seen in values.items()
            if len(seen - {""}) > 1 and (not owner or fold(owner) in seen)
        ]
        is_a_persons_sheet = name != given.path.stem
        is_survey = reading.form in (log_forms.NUMBERED_TURNS, log_forms.CHATS)
        if varying or (not owner and (is_a_persons_sheet or is_survey)):
            raise AtworkError(
                "no column is known to name the participant, and the rows may be several "
                f"people's{f' (see {listing(varying, limit=8)})' if varying else ''}. Give --map "
                '"HEADER=participant_id" or, if all are one person\'s, --participant ID. A sheet '
                "may also bear the name of a participant whom the study has."
            )

    def _describe(self, path: Path, found: list[Conversation], left_out: Counter[str]) -> None:
        speakers = Counter(row["speaker"] for one in found for row in one.utterances())
        people = {one.participant for one in found}
        counts = "; ".join(f"{count:,} {kind}" for kind, count in (+left_out).items())
        self.draft.note(
            f"{path}: participants: {len(people):,}; conversations: {len(found):,}; prompts: "
            f"{speakers['user']:,}; responses: {speakers['assistant']:,}."
            + (f" Left out: {counts}." if counts else "")
        )
        if len(speakers) == 1:
            self.draft.warn(
                f"{path}: only the {min(map(str, speakers))} speaks. Check its columns."
            )
