"""Open a CSV file, a workbook, JSON lines or a zip of those, as sheets of text."""

import csv
import json
from collections.abc import Callable, Iterator
from pathlib import Path, PurePosixPath
from typing import Any

from atwork.errors import AtworkError
from atwork.importing import files
from atwork.importing.files import Warn
from atwork.importing.tables import workbook
from atwork.importing.tables.grid import JsonCell, Record, Sheet
from atwork.study import delimited

SPREADSHEETS = (".csv", ".tsv", *workbook.SUFFIXES)
JSON = (".jsonl", ".ndjson", ".json")
SUFFIXES = (*SPREADSHEETS, *JSON, ".zip")
MAX_NESTING = 3
Score = Callable[[list[str]], int]


def read(path: Path, score: Score, warn: Warn) -> Iterator[Sheet]:
    """`score` counts the known headers in a row, to tell the separator."""
    suffix = path.suffix.lower()
    if suffix == ".zip":
        yield from _zipped(path, score, warn)
    elif suffix in (*SUFFIXES, ".txt"):
        yield from _sheets(files.read_bytes(path, delimited.MAX_FILE_BYTES), suffix, score, warn)
    else:
        raise files.unread_type(path, SUFFIXES)


def _zipped(path: Path, score: Score, warn: Warn) -> Iterator[Sheet]:
    with files.Archive(path) as archive:
        named = {PurePosixPath(member.filename): member for member in archive.members}
        usable = [name for name in named if name.suffix.lower() in (*SPREADSHEETS, *JSON)]
        if not usable:
            raise AtworkError("it holds no CSV, .xlsx or JSON file. Unzip it, and give the folder.")
        for name in usable:
            content = archive.read(named[name], delimited.MAX_FILE_BYTES)
            for sheet in _sheets(content, name.suffix.lower(), score, warn):
                title = "/".join(filter(None, (name.stem, sheet.title)))
                yield sheet._replace(title=title) if usable[1:] else sheet


def _sheets(content: bytes, suffix: str, score: Score, warn: Warn) -> list[Sheet]:
    if suffix in workbook.SUFFIXES:
        return workbook.read(content, warn)
    if suffix in JSON:
        return [_json(content, suffix)]
    return [Sheet("", _delimited(content, score), is_delimited=True)]


def _delimited(content: bytes, score: Score) -> Iterator[Record]:
    def telling(cells: list[str]) -> int:
        return score(cells) + 1 if cells[1:] else 0

    separator, _ = delimited.find_header(content, telling)
    number, has_nul = 0, b"\0" in content
    try:
        for number, cells in enumerate(delimited.records(content, separator), start=1):
            if any(map(str.strip, cells)):
                yield Record(number, list(map(files.valid, cells)) if has_nul else cells)
    except csv.Error:
        raise AtworkError(f"row {number + 1}: {' '.join(delimited.OPEN_QUOTE)}") from None


def _json(content: bytes, suffix: str) -> Sheet:
    """Any object may bring a new key, so they are gone through twice."""
    is_whole = suffix == ".json" or content[:100].lstrip().startswith(b"[")
    whole = files.parse_json(content) if is_whole else None
    if isinstance(whole, dict):
        whole = rows_of(whole)
    unit = "line" if whole is None else "item"

    def objects() -> Iterator[tuple[int, dict[str, Any]]]:
        found = enumerate(whole, start=1) if isinstance(whole, list) else files.json_lines(content)
        for number, item in found:
            if not isinstance(item, dict):
                raise AtworkError(f"{unit} {number} is not a JSON object. Write one for each row.")
            yield number, flat(item)

    def records() -> Iterator[Record]:
        keys = list({key: None for _, item in objects() for key in item})
        yield Record(0, list(map(files.valid, keys)))
        for number, item in objects():
            if any(cells := [_cell(item.get(key)) for key in keys]):
                yield Record(number, cells)

    return Sheet("", records(), unit)


def rows_of(whole: dict[str, Any]) -> list[Any]:
    """An object is one row, or wraps a list of rows, or holds each person's under a key."""
    lists = [key for key, value in whole.items() if _is_rows(value)]
    if "messages" in whole and len(whole) > 1:  # a chat, with whose it is
        return [whole]
    kinds = set(map(type, whole.values()))
    if len(whole) > 1 and (kinds == {dict} or (kinds == {list} and lists)):
        return [
            {"key": key} | row if isinstance(row, dict) else row
            for key, value in whole.items()
            for row in (value if isinstance(value, list) else [value])
        ]
    if len(lists) != 1:
        return [whole]
    shared = {key: value for key, value in whole.items() if key != lists[0]}
    return [shared | row for row in whole[lists[0]]]


def _is_rows(value: Any) -> bool:
    return bool(value) and isinstance(value, list) and all(isinstance(one, dict) for one in value)


def flat(item: dict[str, Any], depth: int = MAX_NESTING) -> dict[str, Any]:
    """Write {"user": {"id": 7}} as {"user.id": 7}."""
    cells: dict[str, Any] = {}
    for key, value in item.items():
        if isinstance(value, dict) and depth:
            cells |= {f"{key}.{inner}": one for inner, one in flat(value, depth - 1).items()}
        else:
            cells[key] = value
    return cells


def _cell(value: Any) -> str:
    if isinstance(value, str):
        return files.valid(value)
    if value is None or value != value:  # pandas writes a blank as NaN
        return ""
    if isinstance(value, list):
        cell = JsonCell(files.valid(json.dumps(value, ensure_ascii=False)))
        cell.parts = value
        return cell
    return f"{value:.15g}" if isinstance(value, float) else json.dumps(value)
