"""Read a grade sheet that has a column for each grader, or for each participant."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple
from unicodedata import normalize

from atwork.errors import AtworkError
from atwork.importing.grades.columns import KEYS, Column, Headers, field, split
from atwork.importing.grades.layout import SheetLayout, arrange
from atwork.study.cells import fold

BRACKETED = re.compile(r"(.+?)\s*\(([^()]+)\)")
MAX_NAME_WORDS = 3
# These follow a measure's name as a person's would.
NOBODY = re.compile(
    r"\b(mean|average|avg|median|total|sum|sd|diff\w*|agree\w*|consensus|final|overall|max\w*"
    r"|min|weight\w*|points|before|after|pre|post|draft|revised|old|new|round|time|date|wave"
    r"|week|day|session|task|version|attempt|condition|scale|description|name|id|t\d|v\d)\b"
    r"|^\d+ ?(-|–|to) ?\d+$"
)


class People(NamedTuple):
    is_participant: Callable[[str], object]
    is_grader: Callable[[str], object]
    has_owner: bool  # whether the sheet as a whole is one participant's


def read(
    texts: Sequence[str], headers: Headers, title: str, people: People, may_be_bare: bool
) -> SheetLayout | None:
    """Give None unless the headers name several people, or one who is known.

    A bare header is a name and nothing else.
    """
    columns = [headers.read(text, title) for text in texts]
    roles = {one.role for one in columns if one and not one.is_grade and not one.guessed}
    free = [
        n
        for n, one in enumerate(columns)
        if texts[n] and (not one or one.is_grade or one.guessed or one.role == "comment")
    ]
    wide = roles.isdisjoint(("subtask_id", "task"))
    found = {n: one for n in free if (one := _peeled(texts[n], headers, title, wide))}
    bare = not wide and not any(column.is_grade for column in found.values())
    if bare:
        if not may_be_bare or any(
            one.is_measure for one in filter(None, map(headers.column, texts))
        ):
            return None
        grade = headers.read("grade", title) or Column("grade")
        found = {n: grade._replace(person=texts[n]) for n in free if _is_name(texts[n], headers)}
    names = {column.person for column in found.values()}
    if "participant_id" in roles or (
        people.has_owner and not any(map(people.is_participant, names))
    ):
        across, is_known = "grader_id", people.is_grader
    else:
        across, is_known = "participant_id", people.is_participant
        # Any other header would become a new participant.
        names = {name for name in names if is_known(name) or _may_be_id(name)}
    if across in roles or not (len(names) > 1 or any(map(is_known, names))):
        return None
    for n in free:
        if n in found and found[n].person in names:
            columns[n] = found[n]
        elif (one := columns[n]) and (one.is_grade or one.guessed):
            columns[n] = None
    if bare and not grade.is_measure and "measure" not in roles:
        raise AtworkError(
            f"it seems to have a column for each {across.removesuffix('_id')}, but does not say "
            "which grade they hold. Give --measure NAME or, if they are grades of your own, "
            "declare them in grade_scales."
        )
    return arrange(texts, columns)._replace(across=across)


def _peeled(text: str, headers: Headers, title: str, wide: bool) -> Column | None:
    """Part "Output quality (Ann)" into a column and a person."""
    text = normalize("NFKC", headers.mapping.get(fold(text), text))
    ways = [(found[1], found[2], True)] if (found := BRACKETED.fullmatch(text)) else []
    ways += split(text)
    ways.sort(key=lambda way: (not headers.is_exact(way[0]), not way[2], len(way[1])))
    for rest, person, marked in ways:
        if not (marked or headers.is_exact(rest)) or not (column := headers.column(rest)):
            continue
        has_subtask = bool(column.subtask and headers.subtasks.matches(column.subtask))
        fits = has_subtask if wide else not column.subtask
        if fits and (column.is_grade or column.role == "comment") and _is_name(person, headers):
            return (headers.read(rest, title) or column)._replace(person=person)
    return None


def _is_name(text: str, headers: Headers) -> bool:
    words = fold(text.replace("_", " "))
    return (
        len(words.split()) <= MAX_NAME_WORDS
        and not NOBODY.search(words)
        and not field(text)
        and (text.isdigit() or not headers.subtasks.matches(text))
    )


def _may_be_id(name: str) -> bool:
    return bool(re.search(r"\d", name)) and not re.match(KEYS["grader_id"][0], fold(name))
