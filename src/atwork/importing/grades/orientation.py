"""Try the ways in which a grade sheet may be laid out, the plainest first."""

from atwork.errors import AtworkError
from atwork.importing import files
from atwork.importing.grades import across
from atwork.importing.grades.columns import ROLES, Column, Headers
from atwork.importing.grades.layout import SheetLayout, arrange
from atwork.importing.tables import fields, qualtrics
from atwork.importing.tables.grid import Heading
from atwork.importing.tables.reader import Table
from atwork.importing.wording import listing
from atwork.study.cells import fold

ENDS = ("enddate", "completiontime")


def find(table: Table, headers: Headers, people: across.People) -> tuple[Table, SheetLayout | None]:
    """Give the table, turned if it lay on its side, and its layout if it has grades."""
    with files.naming(table.place):
        layout = _layout(table, headers, people)
    if not layout and _lies_sideways(table, headers):
        table = table.turned()
        with files.naming(table.place):
            layout = _layout(table, headers, people)
    return table, layout


def _lies_sideways(table: Table, headers: Headers) -> bool:
    corner = next((one.text for one in table.headings if one.text), "")
    return headers.column(corner) == Column("participant_id")


def _layout(table: Table, headers: Headers, people: across.People) -> SheetLayout | None:
    """Try the lowest headers alone, then with those above them, then as naming people."""
    title, fault = table.sheet.title, None
    own, full = ([_text(one, headers, whole) for one in table.headings] for whole in (False, True))
    if not own[0] and Column("participant_id") not in map(headers.column, own):
        # The corner above the participants is often left empty, but so is that above row numbers.
        side = (record.cell(0) for record in table.peek())
        if any(people.is_participant(name) for name in side if not name.isdigit()):
            own[0] = full[0] = "Participant"
    needs_groups = any(_has_telling_group(one, headers) for one in table.headings)
    for texts in (full,) if needs_groups else (own, full):
        columns = [headers.read(text, title) for text in texts]
        try:
            if any(column and column.is_grade for column in columns):
                return arrange(texts, columns)
        except AtworkError as error:
            fault = error
    if not own[0] and not fault and not any(map(headers.column, own)):
        own[0] = full[0] = "Subtask"  # the corner above the subtasks is often left empty
    for texts in (full, own):
        if layout := across.read(texts, headers, title, people, texts == own):
            names = listing(column.person for column in layout.grades.values())
            table.warn(f"these headers were read as {layout.across[:-3]}s: {names}.")
            return layout
    if fault:
        raise fault
    return None


def _has_telling_group(heading: Heading, headers: Headers) -> bool:
    """Whether what is above a header changes its meaning, and so is no mere title."""
    own = headers.column(heading.text) if heading.groups else None
    above = filter(None, map(headers.column, heading.groups))
    return bool(own and own.is_grade and not own.is_measure) and any(
        column.is_measure for column in above
    )


def _text(heading: Heading, headers: Headers, whole: bool) -> str:
    if meant := fields.meaning(heading, headers.mapping):
        is_a_part = whole and heading.groups and fold(heading.full) not in headers.mapping
        return heading.full if is_a_part and meant not in ROLES else meant
    if heading.is_metadata:
        return "Timestamp" * (qualtrics.squashed(heading.tag or heading.text) in ENDS)
    if not (column := headers.column(heading.text)):
        # Wording says which subtask a matrix column is; tags such as Q3_1 only count.
        tagged = headers.column(heading.tag)
        if tagged and not tagged.subtask:
            return heading.tag
    is_key = column and not (column.is_grade or column.guessed or column.role == "comment")
    return heading.full if whole and not is_key else heading.text
