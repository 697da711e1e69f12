"""Reduce a Qualtrics export to one header and the finished, real responses."""

import re
from collections.abc import Callable

from atwork.errors import AtworkError
from atwork.importing.draft import listing
from atwork.importing.grades.columns import Column
from atwork.importing.sheets import Record, Sheet
from atwork.study.cells import fold

IMPORT_ID = re.compile(r"""\{\s*["']ImportId["']\s*:\s*["']([^"']*)""", re.IGNORECASE)
# Under their import ids, export tags and legacy names. Blanking these headers drops the
# respondent's address, place and name.
METADATA = re.compile(
    r"(start|end|recorded)date|status|ipaddress|progress|duration.*|finished|_recordid|name"
    r"|response(id|set)|recipient\w+|external\w*reference|emailaddress|location\w+"
    r"|distributionchannel|userlanguage"
)
NOT_REAL = re.compile(r"1|2|8|9|12|17|.*(preview|test|spam|vorschau).*")
REAL = re.compile(r"0|4|16|ip.*|imported|offline|normal|")
FINISHED = {"true": True, "1": True, "wahr": True, "false": False, "0": False, "falsch": False}


def is_export(cells: list[str]) -> int:
    names = set(map(fold, cells))
    return bool(
        {"v1", "v2"} <= names or "responseid" in names or {"status", "finished"} <= names
    ) + 2 * any(map(IMPORT_ID.match, cells))


def responses(
    sheet: Sheet, known: Callable[[str], Column | None], warn: Callable[[str], None]
) -> Sheet | None:
    """Give None if the sheet is not from Qualtrics."""
    if (top := sheet.header(is_export)) is None:
        return None
    records = sheet.records
    ids = [found[1] if (found := IMPORT_ID.match(cell)) else "" for cell in records[top].cells]
    if any(ids):
        tags, wording, first = records[max(top - 2, 0)], records[max(top - 1, 0)], top + 1
    else:
        tags = records[top]
        below = records[top + 1].cells if top + 1 < len(records) else ["R_"]
        two_headers = not any(cell.startswith("R_") or fold(cell) in FINISHED for cell in below)
        wording, first = records[top + two_headers], top + two_headers + 1
        legacy = "v1" in map(fold, tags.cells)
        ids = [
            wording.cell(n) if legacy and re.fullmatch(r"v\d+", fold(tag)) else tag
            for n, tag in enumerate(tags.cells)
        ]
    names = [fold(name) for name in ids]
    header = []
    for column, name in enumerate(names):
        # Wording says which subtask a matrix column is; tags such as Q3_1 only count.
        question, tag = wording.cell(column), tags.cell(column)
        header.append("" if METADATA.fullmatch(name) else question)
        if header[-1] and not known(question) and (named := known(tag)) and not named.subtask:
            header[-1] = tag
    for name in ("enddate", "recordeddate"):
        if name in names and "Timestamp" not in header:
            header[names.index(name)] = "Timestamp"

    def metadata(record: Record, name: str) -> str:
        return fold(record.cell(names.index(name))) if name in names else ""

    kept, previews, unfinished = [Record(wording.number, header)], [], []
    for record in records[first:]:
        status, finished = metadata(record, "status"), metadata(record, "finished") or "true"
        if NOT_REAL.fullmatch(status) or metadata(record, "distributionchannel") in (
            "preview",
            "test",
        ):
            previews.append(str(record.number))
        elif finished not in FINISHED or not REAL.fullmatch(status):
            raise AtworkError(
                f"{sheet.place(record)}: Status '{status}' with Finished '{finished}' is not "
                "known. Download the responses in English, or delete those two columns."
            )
        elif FINISHED[finished]:
            kept.append(record)
        else:
            unfinished.append(str(record.number))
    for kind, rows in (("previews, tests or spam", previews), ("unfinished", unfinished)):
        if rows:
            warn(f"responses left out as {kind}: row {listing(rows)}.")
    return sheet._replace(records=kept)
