"""Import grades, settling a grader's repeated answers and keeping what the study has."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from dateutil import parser

from atwork.errors import AtworkError
from atwork.importing import files
from atwork.importing.draft import Draft, Task
from atwork.importing.grades.columns import Headers
from atwork.importing.grades.sheet import Answer, Reader
from atwork.importing.grades.values import Scales
from atwork.importing.names import Judges, Subtasks, folded
from atwork.importing.table import Cells
from atwork.importing.tables import formats
from atwork.importing.wording import bullets, listing
from atwork.study.cells import fold
from atwork.study.seeds import GRADES, MAIN

Key = tuple[str, str, str, str]  # the task, the participant, the subtask and the grader


def run(
    draft: Draft,
    paths: Sequence[Path],
    participant: str | None = None,
    grader: str | None = None,
    measure: str | None = None,
    mapping: Mapping[str, str] | None = None,
    label: Mapping[str, str] | None = None,
    duplicates: str | None = None,
    task: str | None = None,
) -> None:
    subtasks = Subtasks(draft.table("subtasks").rows)
    scales = Scales(draft.folder, label)
    if measure and measure not in scales.ranges:
        raise AtworkError(f"--measure takes a grade of grade_scales: {listing(scales.ranges)}.")
    headers = Headers(subtasks, scales.ranges, folded(mapping), measure)
    graders = Judges(draft.table("grades").by("grader_id"), headers.mapping, draft.warn)
    reader = Reader(draft, headers, scales, graders, participant, grader, task)
    answers: dict[tuple[Key, str], list[Answer]] = defaultdict(list)
    tasks: dict[str, Task] = {}
    for path, _ in files.expand(paths, formats.SPREADSHEETS, draft.warn):
        with files.naming(path):
            entries = reader.read(path)
            if not entries and not reader.faults:
                raise AtworkError(
                    f"it holds no grades{f' for {participant}' if participant else ''}."
                )
        for entry in entries:
            tasks[entry.task.key] = entry.task
            key = (entry.task.key, entry.participant, entry.subtask, entry.grader)
            answers[key, entry.field].append(entry)
        count = sum(entry.field in scales.ranges and entry.value is not None for entry in entries)
        whose = listing(entry.participant for entry in entries)
        by = listing(entry.grader or "no named grader" for entry in entries)
        draft.note(f"{path}: {count:,} grades of {whose}, by {by}.")
    if reader.faults:
        raise AtworkError(f"These cells cannot be read:{bullets(reader.faults)}")
    _merge(draft, _settle(draft, answers, duplicates), tasks)
    if not subtasks.names:
        draft.warn("The study has no subtasks yet. Import the decomposition to link the grades.")
    if draft.roster.added:
        draft.warn(
            "The new participants have grades but no transcript, so they will count as not having "
            "used the model. Check their ids for slips."
        )


def _settle(
    draft: Draft, answers: dict[tuple[Key, str], list[Answer]], policy: str | None
) -> dict[Key, Cells]:
    rows: dict[Key, Cells] = defaultdict(dict)
    repeats, unsettled = [], []
    for (key, field), entries in answers.items():
        kept: Answer | None = entries[0]
        if field == "comment":
            rows[key][field] = "\n".join(dict.fromkeys(entry.value or "" for entry in entries))
            continue
        if len(entries) > 1:
            first = entries[0]
            repeat = (
                f"{first.grader or 'an unnamed grader'} graded {first.participant} on "
                f"{first.subtask} more than once ({listing((e.place for e in entries), '; ')})"
            )
            if policy:
                kept = entries[0 if policy == "first" else -1]
            elif not first.grader or len({entry.value for entry in entries}) > 1:
                kept = _latest(entries)
            if not kept:
                unsettled.append(repeat)
                continue
            repeats.append(f"{repeat}; kept {field} {kept.value or 'N/A'}")
        rows[key][field] = kept.value if kept else None
    if unsettled:
        raise AtworkError(
            "These are duplicates, and nothing shows which is one grader's latest. Delete the "
            "wrong rows, name the graders (a Grader column, --grader with each file, or --map "
            f'"Sheet=grader_id"), or give --duplicates first or last:{bullets(unsettled)}'
        )
    if repeats:
        draft.warn(f"Of each duplicate, the {policy or 'latest'} counts:{bullets(repeats)}")
    return rows


def _latest(entries: list[Answer]) -> Answer | None:
    """The last submitted, if that is so whether 3/4 is in March or in April."""
    if not entries[0].grader:
        return None
    winners = []
    for dayfirst in (False, True):
        try:
            times = [
                parser.parse(
                    e.timestamp, dayfirst=dayfirst and not e.timestamp[:4].isdigit(), ignoretz=True
                )
                for e in entries
            ]
        except ValueError, OverflowError:
            return None
        winners += [entry for entry, time in zip(entries, times, strict=True) if time == max(times)]
    return winners[0] if len({entry.value for entry in winners}) == 1 else None


def _merge(draft: Draft, arrived: dict[Key, Cells], tasks: dict[str, Task]) -> None:
    table = draft.table("grades")
    held = {
        (
            row.get("task") or MAIN,
            row["participant_id"],
            row["subtask_id"],
            fold(row.get("grader_id") or ""),
        ): row
        for row in table.rows
    }
    conflicts, incomplete = [], 0
    for (task, who, subtask, grader), cells in arrived.items():
        if (row := held.get((task, who, subtask, fold(grader)))) is None:
            if not any(cells.values()):
                continue
            row = {
                "participant_id": who,
                "subtask_id": subtask,
                "grader_id": grader or None,
                **tasks[task].cells,
            }
            table.rows.append(row)
        for field, value in cells.items():
            old = row.get(field)
            if field == "comment" and old and value:
                value = old if value in old else value if old in value else f"{old}\n{value}"
            elif old and old.removesuffix(".0") != value and not draft.replace:
                conflicts.append(
                    f"{who}, {subtask}, {field}: {old} in the study, {value or 'N/A'} here"
                )
            row[field] = value
        incomplete += not row.get("completeness")
    if conflicts:
        raise AtworkError(
            "These grades differ from the study's. Give --replace to take the new ones, or "
            f"--grader or --task if they are another grader's or task's:{bullets(conflicts)}"
        )
    if incomplete and any(row.get(grade) for row in table.rows for grade in GRADES):
        draft.warn(
            f"Rows with no completeness grade, which the paper's regressions need: {incomplete:,}."
        )
