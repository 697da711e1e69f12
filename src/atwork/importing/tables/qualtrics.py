"""Reduce a Qualtrics export to one header and the finished, real responses."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from atwork.errors import AtworkError
from atwork.importing.files import Warn
from atwork.importing.tables.grid import Heading, Record, Sheet
from atwork.importing.tables.headers import Header
from atwork.importing.wording import listing
from atwork.study.cells import fold

IMPORT_ID = re.compile(r"""\{\s*["']ImportId["']\s*:\s*["']([^"']*)""", re.IGNORECASE)
# Under their import ids, export tags and legacy names.
METADATA = re.compile(
    r"(start|end|recorded)date|status|ipaddress|progress|duration(inseconds)?|finished|recordid"
    r"|response(id|set|type)|recipient\w+|external\w*reference|emailaddress|location[al]\w+"
    r"|name|distributionchannel|userlanguage|q(recaptcha|relevantid|ballotbox)\w*"
)
SURE_SIGNS = {"finished", "startdate", "enddate", "recordeddate", "ipaddress"}
DISPLAY_ORDER = re.compile(r"_DO(_\w+)?$|^DO-(Q|BL|BR)-| - Display Order\b")
NOT_REAL = re.compile(r"1|2|8|9|12|17|.*(preview|test|spam|vorschau).*")
REAL = re.compile(r"0|4|16|ip.*|imported|offline|normal|")
FINISHED = {"true": True, "1": True, "wahr": True, "false": False, "0": False, "falsch": False}


def squashed(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())


def header(head: Sequence[Record]) -> Header | None:
    """Tags, wording and import ids: an export has all three rows, or the first two, or one."""
    for top, record in enumerate(head):
        if top and any(map(IMPORT_ID.match, record.cells)):
            ids = [found[1] if (found := IMPORT_ID.match(cell)) else "" for cell in record.cells]
            first = max(top - 2, 0)
            return Header(_headings(head[first], head[top - 1], ids), first, top + 1)
    for top, (tags, below) in enumerate(pairwise(head)):
        names = [squashed(tag[:50]) for tag in tags.cells]
        if "v1" in names and squashed(below.cell(names.index("v1"))) == "responseid":
            ids = [
                below.cell(n) if re.fullmatch(r"v(\d|10)", name) else tags.cell(n)
                for n, name in enumerate(names)
            ]
            return Header(_headings(tags, below, ids), top, top + 2)
        for rows, response in enumerate(head[top + 1 : top + 3], start=1):
            cells = dict(zip(names, map(str.strip, response.cells), strict=False))
            # Under one header, a response's id alone may be the key of some other table.
            if _is_response(cells) and (rows == 2 or not SURE_SIGNS.isdisjoint(names)):
                return Header(_headings(tags, head[top + rows - 1], tags.cells), top, top + rows)
            if _is_response(cells) or cells.get("responseid") == "":
                break  # this is data, and no wording
    return None


def _is_response(cells: dict[str, str]) -> bool:
    if cells.get("responseid", "").startswith("R_"):
        return True
    status = fold(cells.get("status") or "?")
    is_known = REAL.fullmatch(status) or NOT_REAL.fullmatch(status)
    return bool(is_known) and fold(cells.get("finished", "")) in FINISHED


def _headings(tags: Record, wording: Record, ids: Sequence[str]) -> list[Heading]:
    headings = []
    for column, name in enumerate(ids):
        text, tag = wording.cell(column).removesuffix(" - Selected Choice"), tags.cell(column)
        if METADATA.fullmatch(squashed(name)):
            legacy = re.fullmatch(r"V\d+", tag)
            headings.append(Heading(text, tag=name if legacy else tag, is_metadata=True))
        else:
            is_order = any(map(DISPLAY_ORDER.search, (name, tag, text)))
            headings.append(Heading(text or tag, tag=tag, is_metadata=is_order))
    return headings


def responses(
    sheet: Sheet, headings: list[Heading], records: Iterable[Record], warn: Warn
) -> Iterator[Record]:
    columns = {squashed(one.tag): n for n, one in enumerate(headings) if one.is_metadata}
    names = ("status" if "status" in columns else "responsetype", "finished", "distributionchannel")
    previews, unfinished = [], []
    for record in records:
        status, finished, channel = (fold(record.cell(columns.get(name))) for name in names)
        if NOT_REAL.fullmatch(status) or channel in ("preview", "test"):
            previews.append(str(record.number))
        elif (finished or "true") not in FINISHED or not REAL.fullmatch(status):
            raise AtworkError(
                f"{sheet.place(record)}: Status '{status}' with Finished '{finished}' is not "
                "known. Download the responses in English, or delete those two columns."
            )
        elif FINISHED[finished or "true"]:
            yield record
        else:
            unfinished.append(str(record.number))
    for kind, rows in (("previews, tests or spam", previews), ("unfinished", unfinished)):
        if rows:
            warn(f"responses left out as {kind}: row {listing(rows)}.")
