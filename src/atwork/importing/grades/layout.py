"""Check that a sheet's columns, taken together, say whose grade of what each cell is."""

from typing import NamedTuple

from atwork.errors import AtworkError
from atwork.importing.grades.columns import Column
from atwork.study.cells import fold

IDS = ("participant_id", "subtask_id", "grader_id")


class SheetLayout(NamedTuple):
    keys: dict[str, int]  # the columns that say whose grades a row holds, and of what
    grades: dict[int, Column]
    comments: dict[int, Column]

    def uses(self, number: int) -> bool:
        return number in self.grades or number in self.comments or number in self.keys.values()


def arrange(headers: list[str], columns: list[Column | None]) -> SheetLayout:
    used = {n: column for n, column in enumerate(columns) if column and column.role != "ignore"}
    sure = {column.role for column in used.values() if not column.guessed}
    wide = any(column.subtask for column in used.values())
    has_measure = any(column.is_measure for column in used.values())
    spare = {
        number
        for number, column in used.items()
        if (column.guessed and (column.role in sure or (wide and column.role == "subtask_id")))
        # Beside named measures, a bare "Score" is their total.
        or (column == Column("grade") and (wide or has_measure))
    }
    for role in IDS:  # of "Subtask ID" and "Subtask name", the id is the surer
        same = {number for number, column in used.items() if column.role == role} - spare
        if len(by_id := {number for number in same if fold(headers[number]).endswith("id")}) == 1:
            spare |= same - by_id
    layout, seen = SheetLayout({}, {}, {}), dict[tuple[str, str], int]()
    for number, column in used.items():
        if number in spare:
            continue
        if column.role == "comment":
            layout.comments[number] = column
        elif (
            first := seen.setdefault((column.role, fold(column.subtask or "")), number)
        ) != number:
            raise AtworkError(
                f"'{headers[first]}' and '{headers[number]}' both read as {column.role}. Name the "
                'subtask in each, as in "Output quality [Debt]", or give --map "HEADER=ignore".'
            )
        elif column.is_grade:
            layout.grades[number] = column
        else:
            layout.keys[column.role] = number
    for number, column in layout.grades.items():
        _check(headers[number], column, layout)
    return layout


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
