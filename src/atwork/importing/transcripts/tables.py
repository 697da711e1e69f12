"""Read the chats in a table, and never take two people's for one's."""

import json
import re
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any
from unicodedata import normalize

from atwork.errors import AtworkError
from atwork.importing import facts, files
from atwork.importing.draft import Draft
from atwork.importing.tables import fields, formats
from atwork.importing.tables.fields import Reading
from atwork.importing.tables.grid import Heading, Record
from atwork.importing.transcripts import layouts, log_forms, messages, pasted
from atwork.importing.transcripts.conversation import Conversation
from atwork.importing.transcripts.log import Key, Log, Rows
from atwork.importing.transcripts.log_chats import Chats
from atwork.importing.wording import listing
from atwork.study import seeds
from atwork.study.cells import fold

PEEK_BYTES, PEEK_RECORDS = 4 * files.MIB, 100
OF_A_MESSAGE = re.compile(
    r"(message|msg|row|parent) (id|uuid)|tool calls|weight|refusal"
    r"|.*\b(tokens?|words?|length|latency|cost)\b.*"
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
        has_reply = "response" in log_forms.CHATS.columns(headings, mapping)
        return bool(named - {"participant_id"} or (named and has_reply))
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
    if not records and len(text) > PEEK_BYTES // 4 and text.lstrip().startswith("{"):
        with suppress(AtworkError):  # one long object
            return [files.parse_json(files.read_bytes(path, files.MAX_JSON_BYTES))]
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
        table, is_whole = reading.table, reading.form is log_forms.CHATS
        log = Chats(reading, self.labels) if is_whole else Log(reading, self.labels, self.dates)
        about, others = facts.columns(reading), {} if log.is_seed else reading.others
        about |= {seeds.column_name(meant): n for n, meant in others.items() if meant}
        unused = [n for n, meant in others.items() if not meant]
        is_named = "participant_id" in reading.columns
        owner = None if is_named else self.draft.roster.find(table.sheet.title.partition("/")[0])
        unowned: list[Record] = []
        for record in reading.rows():
            try:
                cell = reading.cell(record, "participant_id")
                who = self.draft.roster.of_cell(cell, self.participant) if is_named else owner
                if is_named and not who:
                    continue
                task = self.draft.task_of_row(reading.cell(record, "task"), self.task)
                conversation = normalize("NFC", reading.cell(record, "conversation_id"))
                key = Key(who, task, conversation or ("" if log.is_seed else name))
                if log.add(key, record) and not who:
                    unowned.append(record)
                if about:
                    whose = who or self._whose(given)
                    self.facts.mention(str(given.path), whose, task, facts.values(record, about))
            except AtworkError as error:
                raise AtworkError(f"{table.sheet.place(record)}: {error}") from None
        if unowned:
            chats = [] if log.is_copilot else [reading.columns.get("conversation_id")]
            private = [n for n, heading in enumerate(table.headings) if heading.is_metadata]
            columns = [n for n in (*unused, *private, *chats) if n is not None]
            self._check_is_one_persons(given, reading, columns, unowned, name != given.path.stem)
        reading.name_unused([n for n in unused if n != log.id_column])
        found = []
        for key, one in log.conversations():
            one.participant, one.task = key.participant, key.task.name
            one.table = f"{given.path}: {table.sheet.title}"
            found.append(one)
        self._describe(given.path, found, log)
        return found

    def _whose(self, given: files.Input) -> str:
        name = self.participant or self.draft.roster.of_file(given.owner)
        return self.draft.roster.admit(name, bool(self.participant))

    def _check_is_one_persons(
        self,
        given: files.Input,
        reading: Reading,
        columns: list[int],
        records: list[Record],
        is_further_sheet: bool,
    ) -> None:
        roster = self.draft.roster
        owner = self.participant or roster.find(roster.of_file(given.owner))
        telling = [
            f"'{reading.table.headings[n].full}'"
            for n in columns
            if _may_name_people(reading, n, records)
            and (not owner or any(fold(record.cell(n)) == fold(owner) for record in records))
        ]
        is_survey = reading.form in (log_forms.NUMBERED_TURNS, log_forms.CHATS) and records[1:]
        if telling or (not owner and (is_further_sheet or is_survey)):
            raise AtworkError(
                "no column is known to name the participant, and the rows may be several "
                f"people's{f' (see {listing(telling, limit=8)})' if telling else ''}. Give --map "
                '"HEADER=participant_id" or, if all are one person\'s, --participant ID. If each '
                'has a sheet, give --map "Sheet=participant_id".'
            )

    def _describe(self, path: Path, found: list[Conversation], log: Rows) -> None:
        sides = [Counter(row["speaker"] for row in one.utterances()) for one in found]
        prompts, responses = (sum(one[side] for one in sides) for side in ("user", "assistant"))
        if prompts and responses and max(map(len, sides)) < 2 and not log.is_seed:
            raise AtworkError(
                "no conversation has both a prompt and a response. Each row, even the model's, "
                "must have its participant's id, and a conversation's rows must share its id."
            )
        counts = "; ".join(f"{count:,} {kind}" for kind, count in (+log.left_out).items())
        self.draft.note(
            f"{path}: participants: {len({one.participant for one in found}):,}; conversations: "
            f"{len(found):,}; prompts: {prompts:,}; responses: {responses:,}."
            + (f" Left out: {counts}." if counts else "")
        )


def _may_name_people(reading: Reading, column: int, records: list[Record]) -> bool:
    """Whether one speaker's rows differ in it, and not because each message has its own id."""
    header = fields.words(reading.table.headings[column].text)
    said = {(reading.cell(record, "speaker"), fold(record.cell(column))) for record in records}
    said = {(speaker, value) for speaker, value in said if value}
    is_unique = "speaker" in reading.columns and len({value for _, value in said}) == len(records)
    if OF_A_MESSAGE.fullmatch(header) or (is_unique and header in ("id", "uuid", "index")):
        return False
    return len(said) > len({speaker for speaker, _ in said})
