"""Read one grade sheet, long or wide, as single grades."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from atwork.errors import AtworkError
from atwork.importing.draft import Draft, Task
from atwork.importing.grades import across, orientation
from atwork.importing.grades.columns import Column, Headers
from atwork.importing.grades.layout import SheetLayout
from atwork.importing.grades.values import Scales
from atwork.importing.names import Judges
from atwork.importing.tables import fields, reader
from atwork.importing.tables.grid import Record
from atwork.importing.tables.reader import Table
from atwork.importing.wording import listing
from atwork.study import seeds

STATED = re.compile(r"(?:^|\t)([^\t\n:]+)(?::[\t ]?|\t)([^\t\n:]+)(?=\t|$)", re.MULTILINE)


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
        for found in reader.read(path, self.headers.score, self.draft.warn, self.headers.mapping):
            owner = self._owner(path, found)
            people = across.People(self.draft.roster.find, self.graders.__contains__, bool(owner))
            table, layout = orientation.find(found, self.headers, people)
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
                'their ids to participants.csv, and head the subtasks "Subtask".'
            )
        if passed_over:
            self.draft.warn(
                f"{path}: these sheets name no grade and were left out: {listing(passed_over)}."
            )
        return answers

    def _owner(self, path: Path, table: Table) -> str | None:
        find, stated = self.draft.roster.find, self._stated(table, "participant_id")
        return find(table.sheet.title) or self.participant or stated or find(path.stem)

    def _stated(self, table: Table, role: str) -> str | None:
        """A rubric may say "Participant: P01" and "Grader: Ann" above its header."""
        text = "\n".join("\t".join(record.typed()) for record in table.titles)
        pairs = STATED.findall(text)
        return next((v for label, v in pairs if self.headers.column(label) == Column(role)), None)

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
        has_codes, grader = False, self.grader or self._stated(table, "grader_id") or ""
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
                keys["grader_id"] = keys.get("grader_id") or grader
                try:
                    said = self._said(path, table, record, layout, numbers + shared, keys)
                    for subtask in {subtask for subtask, _ in said}:
                        self._check_is_task("" if is_seed else keys.get("task", ""), subtask)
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
            yield Answer(
                self.draft.task_of_row(keys.get("task"), self.task),
                self.draft.roster.of_cell(keys["participant_id"]) or "",
                subtask,
                self.graders.admit(keys["grader_id"]),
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
