"""Say what a table's columns hold, by their usual headers and the user's --map."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from atwork.errors import AtworkError
from atwork.importing.files import Warn
from atwork.importing.tables import reader
from atwork.importing.tables.formats import Score
from atwork.importing.tables.grid import Heading, Record
from atwork.importing.tables.reader import Table
from atwork.importing.wording import listing
from atwork.study import seeds
from atwork.study.cells import MISSING, fold

MAX_HEADER_LENGTH = 2000
EXCEL_CELL = 32_767
# All that is left of a text that Excel took for a formula, or that a page failed to save.
LOST = ("#NAME?", "#VALUE!", "#REF!", "#ERROR!", "[object Object]")
IGNORE = "ignore"
# Each field's usual headers, the surest first, as `words` writes them.
Usual = Mapping[str, Sequence[str]]
ID = r"(id|code|number|no|nr|num)"
PARTICIPANT = (rf"participant( ?{ID})?", rf"(student|subject) ?{ID}|pid")
PERSON = (
    r"prolific ?p?id|(user|worker|person|respondent|student) ?(id|uuid|number)|uid",
    r"student|subject|person|respondent|worker|user ?name|(participant|student|subject) name",
    r".*\b(participant|prolific|student|subject|worker) (id|code|number)\b.*",
    r".*\bwhich participant\b.*|\w+ user id",
)
ATTEMPT: Usual = {
    "task": (rf"task( ?{ID})?", "task name"),
    "condition": ("(experimental|study|treatment) (condition|group|arm)|treatment|arm",),
    "cohort": (),
}
TURN = (
    rf"turn ?({ID}|index|idx)?",
    r"(exchange|round|interaction)( (number|no|index))?|prompt (number|no|index)",
)
SPEAKER = (r"((message|author|sender) )?role", r"(sender|author|speaker)( type)?|from|who")
TEXT = (r"((message|msg|utterance) )?(text|content|body)", "message|msg|utterance")
CONVERSATION = (
    rf"(conversation|conv|convo|chat|thread|dialog|dialogue) ?({ID}|uuid|hash)",
    rf"session( ?({ID}|uuid))?",
    r"(conversation|chat|thread)( ?(title|name))?",
)
CODE = (
    r"codes?( applied( combined)?| ?name)?",
    rf"sub ?tasks?( {ID})?|tags?|labels?|category|themes?",
    r"(code|tag|sub ?task) 1|(primary|main) code",
)
CODER = (r"(coder|annotator|rater)( id| name)?|coded by", "created by|excerpt creator")
BODY = r"( text| content)?"
PROMPT = (
    rf"((user|participant|student|human) )?(prompt|query|question|input|message|msg|request){BODY}"
    r"|(user|human) text"
)
MODEL = r"(ai|assistant|bot|llm|gpt|chat ?gpt|chatbot|claude|copilot|gemini)"
RESPONSE = (
    rf"(({MODEL}|model) ?)?(response|reply|answer|completion|output){BODY}|{MODEL}( message| text)?"
    r"|response choices"
)
# As in "Prompt 3", "3_prompt" and "Turn 3 response".
SIDE = rf"({PROMPT}|user|human|{RESPONSE})"
NUMBERED = re.compile(rf"{SIDE} \d+|((turn|t) )?\d+ {SIDE}")
TRANSCRIPT = (
    r"(chat ?(gpt)? |full )?(transcript|conversation|dialogue|chat)( ?(log|history|text))?",
    "(request (body )?)?messages",
    "history|turns|exchanges",
    r".*\bpaste\b.*\b(transcript|conversation|chat)\b.*",
)
REPORT = (
    r"(final |submitted |your )?(report|essay|memo|submission|deliverable)( (text|content|body))?",
    r"(final|document|full) (text|draft|answer|document)",
    r".*\b(paste|write|enter|submit)\b.*\b(report|essay|memo)\b.*",
)


class NoTable(AtworkError):
    """The file has no table of the kind that was asked for."""


@lru_cache(maxsize=4096)
def words(header: str) -> str:
    """Write `userId`, `user_id` and `User ID:` alike."""
    parted = re.sub(r"(?<=[a-z])(?=[A-Z\d])", " ", header.replace("#", " number"))
    return " ".join(re.sub(r"[\W_]+", " ", fold(parted)).split())


def meaning(heading: Heading, mapping: Mapping[str, str]) -> str | None:
    """What --map says of a column."""
    return next((mapping[name] for name in map(fold, heading.names) if name in mapping), None)


class Form(NamedTuple):
    """One way to lay out a kind of table."""

    usual: Usual
    required: tuple[str, ...]
    name: str = ""

    def columns(
        self, headings: Sequence[Heading], mapping: Mapping[str, str]
    ) -> dict[str, list[int]]:
        """The best columns for each field. A mapped column comes before any other."""
        meant = {n: name for n, one in enumerate(headings) if (name := meaning(one, mapping))}
        mapped = {n: [words(name)] for n, name in meant.items() if name != IGNORE}
        plain = {
            n: [words(name) for name in one.names if len(name) <= MAX_HEADER_LENGTH]
            for n, one in enumerate(headings)
            if n not in meant and not one.is_metadata
        }
        found: dict[str, list[int]] = {}
        own_names = {field: [words(field)] for field in self.usual}
        for free in (mapped, plain):
            for field, forms in (*own_names.items(), *self.usual.items()):
                for form in () if field in found else forms:
                    match = re.compile(form).fullmatch
                    if same := [n for n, names in free.items() if any(map(match, names))]:
                        found[field] = same
                        free = {n: names for n, names in free.items() if n not in same}
                        break
        return found

    def fits(self, headings: Sequence[Heading], mapping: Mapping[str, str]) -> bool:
        return all(map(self.columns(headings, mapping).get, self.required))


@dataclass
class Reading:
    """A table, with the column of each field that it has."""

    table: Table
    form: Form
    columns: dict[str, int]
    others: dict[int, str | None]  # the remaining columns, with any name that --map gives

    def header(self, field: str) -> str:
        return self.table.headings[self.columns[field]].full

    def is_headed(self, field: str, usual: str) -> bool:
        return field in self.columns and bool(re.fullmatch(usual, words(self.header(field))))

    def cell(self, record: Record, field: str) -> str:
        return record.cell(self.columns.get(field))

    def text(self, record: Record, column: int, as_it_is: bool = False) -> str:
        """People's writing, with the white space from which quotes' offsets count."""
        text = record.verbatim(column)
        if len(text) == EXCEL_CELL:
            self.table.warn(
                f"{self.table.sheet.place(record)}: the text has {EXCEL_CELL:,} characters, which "
                "is where Excel cuts a cell. Import the original, if there is one."
            )
        if text in LOST:
            self.table.warn(f"{self.table.sheet.place(record)}: '{text}' stands for a lost text.")
        is_blank = not text.strip() or (not as_it_is and (text in MISSING or text in LOST))
        return "" if is_blank else text

    def rows(self, needed: int | None = None) -> Iterator[Record]:
        """The data, less any row of totals."""
        person = self.columns.get("participant_id")
        for record in self.table.rows(max(self.columns.values()) if needed is None else needed):
            if seeds.SUMMARY_ROW.fullmatch(record.cell(person)):
                self.table.warn(f"{self.table.sheet.place(record)}: a row of totals was left out.")
            else:
                yield record

    def is_seed(self, seed: str) -> bool:
        """Whether it has atwork's own headers."""
        names = {seeds.column_name(heading.text) for heading in self.table.headings}
        return names.issuperset(seeds.LAYOUTS[seed].required)

    def own_columns(self, seed: str) -> dict[str, int]:
        """In a seed's own layout, the other columns are kept. Elsewhere they are named."""
        headings = self.table.headings
        if not self.is_seed(seed):
            self.name_unused([n for n, name in self.others.items() if not name])
        return {
            seeds.column_name(name or headings[n].text): n
            for n, name in self.others.items()
            if name or self.is_seed(seed)
        }

    def name_unused(self, columns: Sequence[int]) -> None:
        if unused := [f"'{self.table.headings[n].full}'" for n in columns]:
            self.table.warn(f"these columns were not used: {listing(unused, limit=12)}.")


def read(
    path: Path, forms: Sequence[Form], mapping: Mapping[str, str], warn: Warn, wanted: str
) -> Iterator[Reading]:
    """Read each sheet by the first form that fits. `wanted` says what to do if none does."""

    passed_over, is_usable = [], False
    for table in reader.read(path, scorer(forms, mapping), warn, mapping):
        if reading := fit(table, forms, mapping):
            is_usable = True
            yield reading
        else:
            passed_over.append(table)
    if not is_usable:
        raise lacking(wanted, passed_over)
    if passed_over:
        titles = listing(table.sheet.title for table in passed_over)
        warn(f"{path}: these sheets lack the usual headers, and were left out: {titles}.")


def lacking(wanted: str, tables: Sequence[Table]) -> NoTable:
    names = (f"'{one.full[:60]}'" for table in tables for one in table.headings if one.text)
    return NoTable(f"{wanted} Its headers are: {listing(names, limit=30) or 'none'}.")


def scorer(forms: Sequence[Form], mapping: Mapping[str, str]) -> Score:
    def score(cells: list[str]) -> int:
        headings = [Heading(cell[: MAX_HEADER_LENGTH + 1]) for cell in cells]
        found = [(form, form.columns(headings, mapping)) for form in forms]
        return max(len(one) + 100 * all(map(one.get, form.required)) for form, one in found)

    return score


def fit(table: Table, forms: Sequence[Form], mapping: Mapping[str, str]) -> Reading | None:
    for form in forms:
        found = form.columns(table.headings, mapping)
        if not all(map(found.get, form.required)):
            continue
        for field, same in found.items():
            if same[1:]:
                first, second = (table.headings[n].full for n in same[:2])
                raise AtworkError(
                    f"{table.place}: '{first}' and '{second}' both read as {field}. Give "
                    f'--map "HEADER={field}" for the right one, or rename the other.'
                )
        columns = {field: same[0] for field, same in found.items()}
        others = {
            n: name
            for n, heading in enumerate(table.headings)
            if n not in columns.values() and (name := meaning(heading, mapping)) != IGNORE
            if name or (heading.text and not heading.is_metadata)
        }
        return Reading(table, form, columns, others)
    return None
