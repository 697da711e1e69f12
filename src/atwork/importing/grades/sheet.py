"""Read one grade sheet, long or wide, as single grades."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from atwork.errors import AtworkError
from atwork.importing import files, sheets
from atwork.importing.draft import Draft, listing
from atwork.importing.grades import qualtrics
from atwork.importing.grades.columns import Headers
from atwork.importing.grades.layout import SheetLayout, arrange
from atwork.importing.grades.values import Scales
from atwork.importing.sheets import Record, Sheet
from atwork.study import seeds
from atwork.study.cells import fold


class Answer(NamedTuple):
    participant: str
    subtask: str
    grader: str
    field: str  # a measure, or "comment"
    value: str | None
    timestamp: str
    place: str


@dataclass
class Reader:
    draft: Draft
    headers: Headers
    scales: Scales
    participant: str | None
    grader: str | None
    faults: list[str] = field(default_factory=list)

    def read(self, path: Path) -> list[Answer]:
        def warn(message: str) -> None:
            self.draft.warn(f"{path}: {message}")

        def score(cells: list[str]) -> int:
            return self.headers.score(cells) + qualtrics.is_export(cells)

        entries: list[Answer] = []
        passed_over, usable = [], False
        for sheet in sheets.read(path, score, self.draft.warn):
            survey = qualtrics.responses(sheet, self.headers.column, warn)
            sheet = survey or sheet
            top = 0 if survey else sheet.header(self.headers.score)
            header = Record(0, []) if top is None else sheet.records[top]
            with files.naming(sheet.place(header)):
                columns = [self.headers.read(cell, sheet.title) for cell in header.cells]
                if top is None or not any(column and column.is_grade for column in columns):
                    passed_over += [sheet.title] if sheet.records else []
                    continue
                layout, usable = arrange(header.cells, columns), True
                owner = "" if "participant_id" in layout.keys else self._owner(path, sheet)
            sheet.check_titles(top)
            if sheet.uncomputed:
                raise AtworkError(
                    f"sheet '{sheet.title}': the formulas in {listing(sheet.uncomputed, limit=5)} "
                    "have no saved result. Open the file in Excel and save it."
                )
            if unused := [f"'{c}'" for n, c in enumerate(header.cells) if c and not layout.uses(n)]:
                warn(
                    f"these columns were not used: {listing(unused)}. If one is a grade, declare "
                    "it in grade_scales."
                )
            if survey and any(r.cell(n).isdigit() for r in sheet.records for n in layout.grades):
                warn(
                    "its answers are bare numbers. If Qualtrics's codes are not the scale's "
                    'points, download the choice text, or give --label "CODE=GRADE" for each.'
                )
            for record in sheet.records[top + 1 :]:
                try:
                    if self._is_data(path, sheet, header, record, layout):
                        entries += self._entries(path, sheet, record, layout, owner)
                except AtworkError as error:
                    self.faults.append(f"{path}, {sheet.place(record)}: {error}")
        if not usable:
            raise AtworkError(
                f"no header names a grade ({', '.join(self.headers.measures)}). Declare your own "
                'in grade_scales, rename the columns, or give --map "HEADER=output_quality" or '
                '--map "HEADER=output_quality [SUBTASK]".'
            )
        if passed_over:
            warn(f"these sheets name no grade and were left out: {listing(passed_over)}.")
        return entries

    def _owner(self, path: Path, sheet: Sheet) -> str:
        roster = self.draft.roster
        if owner := roster.find(sheet.title) or self.participant or roster.find(path.stem):
            return owner
        raise AtworkError(
            'no column names the participant. Give --map "HEADER=participant_id" for the one '
            "that does, or --participant ID."
        )

    def _is_data(
        self, path: Path, sheet: Sheet, header: Record, record: Record, layout: SheetLayout
    ) -> bool:
        if all(fold(record.cell(n)) == fold(cell) for n, cell in enumerate(header.cells)):
            return False  # the header again, where two files were joined
        for name in map(record.cell, (0, *layout.keys.values())):
            if seeds.SUMMARY_ROW.fullmatch(name) and not self.headers.subtasks.matches(name):
                self.draft.warn(f"{path}, {sheet.place(record)}: a row of totals was left out.")
                return False
        # Excel, unlike a CSV file, leaves out the empty cells that end a row.
        width = len(header.cells)
        if not sheet.title and (
            any(record.cells[width:]) or len(record.cells) <= max(layout.grades)
        ):
            raise AtworkError(
                f"its {len(record.cells)} cells do not line up with the header's {width}. "
                "Mend the row, or delete it if it is a note."
            )
        return any(map(record.cell, (*layout.grades, *layout.comments)))

    def _entries(
        self, path: Path, sheet: Sheet, record: Record, layout: SheetLayout, owner: str
    ) -> Iterator[Answer]:
        keys = {role: record.cell(number) for role, number in layout.keys.items()}
        who, grader = keys.get("participant_id", owner), keys.get("grader_id") or self.grader or ""
        if not who:
            raise AtworkError("the participant is blank. Fill it in, or delete the row.")
        if self.participant and fold(who) != fold(self.participant):
            return
        if isinstance(who, sheets.NumberCell):
            self.draft.roster.check_number(who)
        who = self.draft.roster.admit(who, typed=bool(self.participant))
        said: dict[tuple[str, str], str | None] = {}
        for number, (role, label, _) in layout.grades.items():
            try:
                if text := record.cell(number):
                    subtask = self.headers.subtask(label or keys["subtask_id"])
                    measure = self.headers.measure(keys["measure"]) if role == "grade" else role
                    said[subtask, measure] = self.scales.read(measure, text)
            except AtworkError as error:
                self.faults.append(f"{path}, {sheet.place(record, number)}: {error}")
        place = f"{path}, {sheet.place(record)}"
        comments = defaultdict(list)
        for number, (_, label, _) in layout.comments.items():
            if text := record.cell(number):
                # A wide row's general comment goes with each subtask that it grades.
                label = label or keys.get("subtask_id")
                about = (
                    [self.headers.subtask(label)] if label else [s for s, m in said if said[s, m]]
                )
                if not about:
                    self.draft.warn(f"{place}: a comment with no grade was left out.")
                for subtask in dict.fromkeys(about):
                    comments[subtask, "comment"].append(files.storable(text))
        said |= {key: "\n".join(texts) for key, texts in comments.items()}
        for (subtask, name), value in said.items():
            yield Answer(who, subtask, grader, name, value, keys.get("timestamp", ""), place)
