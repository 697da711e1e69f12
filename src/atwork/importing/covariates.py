"""Import a sheet with a row for each participant, or for each attempt, and any other columns."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from atwork.errors import AtworkError
from atwork.importing import files, sheets
from atwork.importing.draft import Draft, bullets, listing
from atwork.importing.grades import qualtrics
from atwork.importing.grades.columns import KEYS
from atwork.importing.names import folded
from atwork.importing.sheets import NumberCell, Sheet
from atwork.importing.table import Cells
from atwork.study import seeds
from atwork.study.cells import fold

USUAL_HEADERS = {
    "participant_id": KEYS["participant_id"][0],
    "task": r"task( (id|name|number))?",
}


def run(
    draft: Draft,
    paths: Sequence[Path],
    seed: str,
    mapping: Mapping[str, str] | None = None,
    task: str | None = None,
) -> None:
    """A blank cell, like an absent column, leaves what the study has."""
    table = draft.table(seed)
    arrived: dict[tuple[str, str], set[str]] = {}
    held, conflicts = {_key(row, seed): row for row in table.rows}, []
    for path, _ in files.expand(paths, sheets.SUFFIXES, draft.warn):
        with files.naming(path):
            for place, cells in _rows(draft, path, seed, folded(mapping), task):
                key = _key(cells, seed)
                values = {name: cells[name] for name in cells if name not in seeds.ATTEMPT}
                if key in arrived and arrived[key] & values.keys():
                    raise AtworkError(
                        f"{place}: {key[0]} has a row already. Delete one of the two or, if they "
                        "are of different tasks, name those and use `atwork import attempts`."
                    )
                arrived.setdefault(key, set()).update(values)
                if key not in held and seed == "participants":
                    held[key] = draft.roster.row(key[0])
                elif key not in held:
                    held[key] = {name: cells.get(name) for name in seeds.ATTEMPT}
                    table.rows.append(held[key])
                for name, value in values.items():
                    if value and (old := held[key].get(name)) not in (None, value):
                        conflicts.append(f"{place}, {name}: {old} in the study, {value} here")
                    held[key][name] = value or held[key].get(name)
    if conflicts and not draft.replace:
        raise AtworkError(
            f"These differ from the study's. Give --replace to take them:{bullets(conflicts)}"
        )


def _key(row: Cells, seed: str) -> tuple[str, str]:
    return row["participant_id"] or "", (seed == "attempts" and row.get("task")) or seeds.MAIN


def _rows(
    draft: Draft, path: Path, seed: str, mapping: Mapping[str, str], task: str | None
) -> Iterator[tuple[str, Cells]]:
    def names(headers: list[str]) -> list[str]:
        found = [_name(mapping.get(fold(header), header)) for header in headers]
        bare = "participant_id" not in found
        return ["participant_id" if bare and name == "id" else name for name in found]

    def score(cells: list[str]) -> int:
        return int("participant_id" in names(cells))

    found = [(sheet, sheet.header(score)) for sheet in sheets.read(path, score, draft.warn)]
    if all(top is None for _, top in found):
        raise AtworkError('no column names the participant. Give --map "HEADER=participant_id".')
    for sheet, top in found:
        if top is None:
            draft.warn(f"{path}: the sheet '{sheet.title}' names no participant, and was left out.")
            continue
        header = names(sheet.records[top].cells)
        _check(sheet, top, header, seed)
        for record in sheet.records[top + 1 :]:
            with files.naming(place := sheet.place(record)):
                cells = _cells(draft, sheet, header, record.cells, task)
            yield place, cells


def _name(header: str) -> str:
    words = fold(header.replace("_", " "))
    usual = (name for name, form in USUAL_HEADERS.items() if re.fullmatch(form, words))
    return next(usual, seeds.column_name(header))


def _check(sheet: Sheet, top: int, header: list[str], seed: str) -> None:
    if sheet.header(qualtrics.is_export) is not None:
        raise AtworkError(
            "it seems to be a Qualtrics export, with several headers and perhaps unfinished "
            "responses. Save only the rows and columns that you need, under one header."
        )
    sheet.check_titles(top)
    if sheet.uncomputed:
        raise AtworkError(
            f"the formulas in {listing(sheet.uncomputed, limit=5)} have no saved result. Open the "
            "file in Excel and save it."
        )
    if seed == "participants" and "task" in header:
        raise AtworkError(
            'it has a task column. Use `atwork import attempts`, or give --map "HEADER=NAME".'
        )
    kept = [name for name in header if name != "ignore"]
    for problem, _ in seeds.header_problems(kept, seeds.LAYOUTS[seed]):
        raise AtworkError(f'{problem} Rename a column with --map "HEADER=NAME".')


def _cells(
    draft: Draft, sheet: Sheet, header: list[str], row: list[str], task: str | None
) -> Cells:
    # Excel, unlike a CSV file, leaves out the empty cells that end a row.
    unnamed = any(cell for n, cell in enumerate(row) if n >= len(header) or not header[n])
    if unnamed or (not sheet.title and any(header[len(row) :])):
        raise AtworkError("its cells do not line up with the header. Name each column.")
    given = {
        name: cell for name, cell in zip(header, row, strict=False) if name not in ("", "ignore")
    }
    who = given.pop("participant_id", "")
    if not who or seeds.SUMMARY_ROW.fullmatch(who) or _name(who) in ("participant_id", "id"):
        raise AtworkError("it names no participant. Fill that in, or delete the row.")
    if isinstance(who, NumberCell):
        draft.roster.check_number(who)
    named = draft.task(given.pop("task", task))
    if task and named != draft.task(task):
        raise AtworkError(f"its task is not {task}. Leave out --task.")
    # A cell's format may round an outcome, so it is taken as Excel holds it.
    return {"participant_id": draft.roster.admit(who), **named.cells} | {
        name: f"{cell.number:.15g}" if isinstance(cell, NumberCell) else cell or None
        for name, cell in given.items()
    }
