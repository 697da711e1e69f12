"""Find a table's header, which may lie below a title and take up several rows."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

from atwork.importing.tables.formats import Score
from atwork.importing.tables.grid import Heading, Record
from atwork.study import delimited
from atwork.study.cells import fold

# What SurveyMonkey writes below a question that has no rows.
PLACEHOLDERS = ("Response", "Open-Ended Response")
# By the headers that give away SurveyMonkey and Microsoft Forms, their other records of a response.
SURVEYS = {
    ("respondent id", "collector id"): (
        *("start date", "end date", "ip address", "email address", "first name", "last name"),
    ),
    ("id", "start time", "completion time", "email"): ("name", "last modified time"),
}


class Header(NamedTuple):
    headings: list[Heading]
    first: int  # the index of its first record
    end: int  # and of the one after its last


def find(head: Sequence[Record], score: Score) -> Header:
    """It is around the first row that scores best or, if none does, the widest."""
    rows = [record.typed() for record in head]
    scores = [score(row) for row in rows[: delimited.MAX_TITLE_ROWS]]
    if not any(scores):
        scores = [sum(map(bool, row)) for row in rows[: delimited.MAX_TITLE_ROWS]]
    first = last = scores.index(max(scores))
    while first and head[first - 1].number + 1 == head[first].number:
        upper, lower = rows[first - 1 : first + 1]
        if not _continues(upper, lower, score) and not _groups(upper, lower):
            break
        first -= 1
    while last + 1 < len(rows) and _continues(
        _lowest(rows[first : last + 1]), rows[last + 1], score
    ):
        last += 1
    return Header(_headings(head[first : last + 1]), first, last + 1)


def _lowest(rows: list[list[str]]) -> list[str]:
    """Each column's last header."""
    columns = zip_longest(*reversed(rows), fillvalue="")
    return [next(filter(None, column), "") for column in columns]


def _continues(upper: list[str], lower: list[str], score: Score) -> bool:
    """Whether the lower row names the parts of the upper's wider columns, and holds no data."""
    upper = upper + [""] * (len(lower) - len(upper))
    lower = lower + [""] * (len(upper) - len(lower))
    wide, start = set[int](), 0
    for n in range(1, len(upper)):
        if upper[n] not in ("", upper[start]):
            start = n
        elif lower[n]:
            wide |= {start, n}
    known = {
        n
        for n, cell in enumerate(lower)
        if cell[:1].isalpha() and cell != upper[n] and score([cell])
    }
    narrow = [n for n, cell in enumerate(upper) if cell and n not in wide]
    narrow = [n for n in narrow if n not in known or len(known) < 2]
    return (
        upper != lower
        and all(lower[n] in ("", upper[n], *PLACEHOLDERS) for n in narrow)
        and any(score([upper[n]]) for n in narrow)
    )


def _groups(upper: list[str], lower: list[str]) -> bool:
    """Whether the upper row may name groups of the lower's columns."""
    start = next(n for n, cell in enumerate(lower) if cell)
    named = list(filter(None, lower))
    repeats = len(set(named)) < len(named) and not any(upper[: start + 1])
    return any(upper[start + 1 :]) and (repeats or delimited.is_title(upper, lower))


def _headings(records: Sequence[Record]) -> list[Heading]:
    above, headings = [""] * len(records), []
    for column in range(max(len(record.cells) for record in records)):
        cells = [record.cell(column) for record in records]
        # A group's name is written once, over the first of its columns.
        for tier, record in enumerate(records):
            reaches = not record.spanned and cells[:tier] == above[:tier] and any(cells[tier + 1 :])
            cells[tier] = cells[tier] or (above[tier] if reaches else "")
        is_grouped, above = cells[0] == above[0], cells
        lower = [cell for cell in cells[1:] if is_grouped or cell not in PLACEHOLDERS]
        *groups, text = list(dict.fromkeys(filter(None, [cells[0], *lower]))) or [""]
        headings.append(Heading(text, tuple(groups)))
    for signs, others in SURVEYS.items():
        if {fold(heading.text) for heading in headings}.issuperset(signs):
            return [one._replace(is_metadata=fold(one.text) in signs + others) for one in headings]
    return headings
