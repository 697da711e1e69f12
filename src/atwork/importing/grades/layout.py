"""Check that a sheet's columns, taken together, say whose grade of what each cell is."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from atwork.errors import AtworkError
from atwork.importing.grades.columns import Column
from atwork.study.cells import fold

IDS = ("participant_id", "subtask_id", "grader_id", "task")


class SheetLayout(NamedTuple):
    keys: dict[str, int]  # the columns that say whose grades a row holds, and of what
    grades: dict[int, Column]
    comments: dict[int, Column]
    across: str = ""  # the key that the headers give, as each column's `person`

    def uses(self, number: int) -> bool:
        return number in self.grades or number in self.comments or number in self.keys.values()


def arrange(headers: Sequence[str], columns: Sequence[Column | None]) -> SheetLayout:
    used = {n: column for n, column in enumerate(columns) if column and column.role != "ignore"}
    layout, seen = SheetLayout({}, {}, {}), dict[tuple[str, str, str], int]()
    for number, column in _needed(headers, used).items():
        key = column.role, fold(column.subtask or ""), fold(column.person)
        if column.role == "comment":
            layout.comments[number] = column
        elif (first := seen.setdefault(key, number)) != number:
            raise AtworkError(
                f"'{headers[first]}' and '{headers[number]}' both read as {column.role}. Name the "
                'subtask in each as the study spells it, as in "Output quality [Debt]", or the '
                'grader, as in "Output quality (Ann)", or give --map "HEADER=ignore".'
            )
        elif column.is_grade:
            layout.grades[number] = column
        else:
            layout.keys[column.role] = number
    for number, column in layout.grades.items():
        _check(headers[number], column, layout)
    return layout


def _needed(headers: Sequence[str], used: Mapping[int, Column]) -> dict[int, Column]:
    sure = {column.role for column in used.values() if not column.guessed}
    wide = any(column.subtask for column in used.values() if column.is_grade)
    has_measure = any(column.is_measure for column in used.values())
    if not wide and "subtask_id" not in sure:  # by itself, "Task" is what was graded
        used = {n: Column("subtask_id") if c.role == "task" else c for n, c in used.items()}
        sure |= {"subtask_id"} if "task" in sure else set()
    spare = {
        number
        for number, column in used.items()
        if (column.guessed and (column.role in sure or (wide and column.role == "subtask_id")))
        # Beside named measures, a bare "Score" is their total.
        or (column.role == "grade" and not column.subtask and (wide or has_measure))
    }
    for role in IDS:  # of "Subtask ID" and "Subtask name", the id is the surer
        same = {number for number, column in used.items() if column.role == role} - spare
        if len(by_id := {number for number in same if fold(headers[number]).endswith("id")}) == 1:
            spare |= same - by_id
    return {number: column for number, column in used.items() if number not in spare}


def _check(header: str, column: Column, layout: SheetLayout) -> None:
    if column.role == "grade" and "measure" not in layout.keys:
        raise AtworkError(
            f"'{header}' does not say which grade it is. Give --measure NAME, "
            'or --map "QUESTION=MEASURE" for each question.'
        )
    if column.subtask and "subtask_id" in layout.keys:
        raise AtworkError(
            f"'{header}' seems to name a subtask, and so does a column of each row. "
            f'Give --map "{header}={column.role}" if the rows are right.'
        )
    if not column.subtask and "subtask_id" not in layout.keys:
        raise AtworkError(
            f"'{header}' names no subtask. Give --map \"HEADER=subtask_id\" for the column that "
            f'does, --map "{header}={column.role} [SUBTASK]", or --map "{header}=ignore".'
        )
