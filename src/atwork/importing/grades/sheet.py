"""Read one grade sheet, long or wide, as single grades."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from atwork.errors import AtworkError
from atwork.importing import files
from atwork.importing.draft import Draft, Task, listing
from atwork.importing.grades import across
from atwork.importing.grades.columns import ROLES, Column, Headers
from atwork.importing.grades.layout import SheetLayout, arrange
from atwork.importing.grades.values import Scales
from atwork.importing.names import Judges
from atwork.importing.tables import fields, qualtrics, reader
from atwork.importing.tables.grid import Heading, Record
from atwork.importing.tables.reader import Table
from atwork.study import seeds
from atwork.study.cells import fold


class Answer(NamedTuple):
    task: Task
    participant: str
    subtask: str
    grader: str
    field: str  # a measure, "comment", or a column of the user's own in a seed
    value: str | None
    timestamp: str
    place: str


@dataclass
class Reader:
    draft: Draft
    headers: Headers
    scales: Scales
    graders: Judges
    participant: str | None
    grader: str | None
    task: str | None
    faults: list[str] = field(default_factory=list)

    def read(self, path: Path) -> list[Answer]:
        answers: list[Answer] = []
        passed_over, usable = [], False
        for table in reader.read(path, self.headers.score, self.draft.warn):
            owner = self._owner(path, table)
            with files.naming(table.place):
                layout = self._layout(table, owner)
            if not layout and self._lies_sideways(table):
                with files.naming((table := table.turned()).place):
                    layout = self._layout(table, owner)
            if not layout:
                passed_over.append(table.sheet.title)
                continue
            if "participant_id" not in (*layout.keys, layout.across) and not owner:
                raise AtworkError(
                    f"{table.place}: no column names the participant. Give each column a header, "
                    'and --map "HEADER=participant_id" for the one that does, or --participant ID.'
                )
            answers += self._answers(path, table, layout, owner)
            usable = True
        if not usable:
            raise AtworkError(
                f"no header names a grade ({', '.join(self.headers.measures)}). Declare your own "
                'in grade_scales, rename the columns, or give --map "HEADER=output_quality" or '
                '--map "HEADER=output_quality [SUBTASK]". If each column is a participant, add '
                "their ids to participants.csv first."
            )
        if passed_over:
            self.draft.warn(
                f"{path}: these sheets name no grade and were left out: {listing(passed_over)}."
            )
        return answers

    def _owner(self, path: Path, table: Table) -> str | None:
        roster = self.draft.roster
        return roster.find(table.sheet.title) or self.participant or roster.find(path.stem)

    def _lies_sideways(self, table: Table) -> bool:
        corner = next((one.text for one in table.headings if one.text), "")
        return self.headers.column(corner) == Column("participant_id")

    def _layout(self, table: Table, owner: str | None) -> SheetLayout | None:
        """Try the lowest headers alone, then with those above them, then as naming people."""
        title, fault = table.sheet.title, None
        own, full = ([self._text(one, whole) for one in table.headings] for whole in (False, True))
        for texts in (full,) if any(map(self._has_telling_group, table.headings)) else (own, full):
            columns = [self.headers.read(text, title) for text in texts]
            try:
                if any(column and column.is_grade for column in columns):
                    return arrange(texts, columns)
            except AtworkError as error:
                fault = error
        people = across.People(self.draft.roster.find, self.graders.__contains__, bool(owner))
        for texts in (full, own):
            if layout := across.read(texts, self.headers, title, people, texts == own):
                names = listing(column.person for column in layout.grades.values())
                table.warn(f"these headers were read as {layout.across[:-3]}s: {names}.")
                return layout
        if fault:
            raise fault
        return None

    def _has_telling_group(self, heading: Heading) -> bool:
        """Whether what is above a header changes its meaning, and so is no mere title."""
        own = self.headers.column(heading.text) if heading.groups else None
        above = filter(None, map(self.headers.column, heading.groups))
        return bool(own and own.is_grade and not own.is_measure) and any(
            column.is_measure for column in above
        )

    def _text(self, heading: Heading, whole: bool) -> str:
        if meant := fields.meaning(heading, self.headers.mapping):
            is_a_part = whole and heading.groups and fold(heading.full) not in self.headers.mapping
            return heading.full if is_a_part and meant not in ROLES else meant
        if heading.is_metadata:
            return "Timestamp" * (qualtrics.squashed(heading.tag or heading.text) == "enddate")
        if not (column := self.headers.column(heading.text)):
            # Wording says which subtask a matrix column is; tags such as Q3_1 only count.
            tagged = self.headers.column(heading.tag)
            if tagged and not tagged.subtask:
                return heading.tag
        is_key = column and not (column.is_grade or column.guessed or column.role == "comment")
        return heading.full if whole and not is_key else heading.text

    def _answers(
        self, path: Path, table: Table, layout: SheetLayout, owner: str | None
    ) -> Iterator[Answer]:
        unused = {
            n: heading
            for n, heading in enumerate(table.headings)
            if heading.text and not heading.is_metadata and not layout.uses(n)
        }
        is_seed = {one.text for one in table.headings} >= set(seeds.LAYOUTS["grades"].required)
        if unused:
            names = listing(f"'{one.full}'" for one in unused.values())
            fate = "kept, but not as grades" if is_seed else "not used"
            table.warn(
                f"these columns were {fate}: {names}. If one is a grade, declare it in "
                "grade_scales."
            )
        own = {
            seeds.column_name(heading.text): n
            for n, heading in unused.items()
            if is_seed and not fields.meaning(heading, self.headers.mapping)
        }
        has_codes = False
        for record in table.rows(max(layout.grades)):
            place = f"{path}, {table.sheet.place(record)}"
            if any(map(self._is_total, map(record.cell, (0, *layout.keys.values())))):
                self.draft.warn(f"{place}: a row of totals was left out.")
                continue
            has_codes |= table.is_qualtrics and any(record.cell(n).isdigit() for n in layout.grades)
            filled = defaultdict(list)
            for n, column in (*layout.grades.items(), *layout.comments.items()):
                if record.cell(n):
                    filled[column.person].append(n)
            shared = filled.pop("", []) if layout.across else []  # a comment on the whole row
            for person, numbers in filled.items():
                keys = {"participant_id": owner or "", layout.across: person}
                keys |= {role: record.cell(n) for role, n in layout.keys.items()}
                try:
                    said = self._said(path, table, record, layout, numbers + shared, keys)
                    for subtask in {subtask for subtask, _ in said}:
                        said |= {
                            (subtask, name): record.cell(n)
                            for name, n in own.items()
                            if record.cell(n)
                        }
                    yield from self._attributed(said, keys, place)
                except AtworkError as error:
                    self.faults.append(f"{place}: {error}")
        if has_codes:
            table.warn(
                "its answers are bare numbers. If Qualtrics's codes are not the scale's "
                'points, download the choice text, or give --label "CODE=GRADE" for each.'
            )

    def _is_total(self, name: str) -> bool:
        return bool(seeds.SUMMARY_ROW.fullmatch(name)) and not self.headers.subtasks.matches(name)

    def _said(
        self,
        path: Path,
        table: Table,
        record: Record,
        layout: SheetLayout,
        numbers: list[int],
        keys: dict[str, str],
    ) -> dict[tuple[str, str], str | None]:
        """One person's grades and comments in a row, by subtask and measure."""
        said: dict[tuple[str, str], str | None] = {}
        if not self.draft.roster.of_cell(keys["participant_id"], self.participant):
            return said
        for n in filter(layout.grades.__contains__, numbers):
            role, label, *_ = layout.grades[n]
            try:
                subtask = self.headers.subtask(label or keys["subtask_id"])
                measure = self.headers.measure(keys["measure"]) if role == "grade" else role
                said[subtask, measure] = self.scales.read(measure, record.cell(n))
            except AtworkError as error:
                self.faults.append(f"{path}, {table.sheet.place(record, n)}: {error}")
        comments = defaultdict(list)
        for n in filter(layout.comments.__contains__, numbers):
            # A wide row's general comment goes with each subtask that it grades.
            label = layout.comments[n].subtask or keys.get("subtask_id")
            about = [self.headers.subtask(label)] if label else [s for s, m in said if said[s, m]]
            if not about:
                table.warn(f"{table.sheet.place(record)}: a comment with no grade was left out.")
            for subtask in dict.fromkeys(about):
                comments[subtask, "comment"].append(record.cell(n))
        return said | {key: "\n".join(texts) for key, texts in comments.items()}

    def _attributed(
        self, said: dict[tuple[str, str], str | None], keys: dict[str, str], place: str
    ) -> Iterator[Answer]:
        for (subtask, name), value in said.items():
            self._check_is_task(keys.get("task", ""), subtask)
            yield Answer(
                self.draft.task_of_row(keys.get("task"), self.task),
                self.draft.roster.admit(keys["participant_id"]),
                subtask,
                self.graders.admit(keys.get("grader_id") or self.grader or ""),
                name,
                value,
                keys.get("timestamp", ""),
                place,
            )

    def _check_is_task(self, task: str, subtask: str) -> None:
        """In a rubric, "Task" is often the heading that a subtask is under."""
        subtasks = self.headers.subtasks
        is_heading = task and subtasks.parents.get(subtask) in subtasks.matches(task)
        if (
            is_heading
            and not self.draft.has_task(task)
            and "task" not in self.headers.mapping.values()
        ):
            raise AtworkError(
                f"the task '{task}' is also a subtask. Give --map \"Task=ignore\" if it is only a "
                'heading, or --map "Task=task" if each has a chat and a report of its own.'
            )
