"""The report's folder, which holds a whole current report or none, and perhaps a user's files."""

import hashlib
import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from atwork.errors import AtworkError
from atwork.report.wording import listed

PAGE = "index.html"
MANIFEST = "atwork-files.json"  # what the last run wrote, and so what the next may delete
STAGING = ".atwork-unfinished"


@contextmanager
def replacing(folder: Path) -> Iterator[Path]:
    """Remove the last report, and give a place to write the next. It moves in only if whole."""
    staging = folder / STAGING
    shutil.rmtree(staging, ignore_errors=True)
    _remove_last(folder)
    staging.mkdir(parents=True)
    try:
        yield staging
        _move_in(staging, folder)
    finally:
        shutil.rmtree(staging)
        _remove_if_empty(folder)


def _remove_last(folder: Path) -> None:
    manifest = folder / MANIFEST
    if not manifest.exists():
        return
    try:
        written = dict(json.loads(manifest.read_bytes()))
    except (ValueError, TypeError):
        raise AtworkError(
            f"{manifest} is damaged. Move or delete the folder that it is in."
        ) from None
    edited = []
    for name in sorted(written, key=lambda name: name != PAGE):
        path = folder / name
        if not (path.is_file() and path.resolve().is_relative_to(folder.resolve())):
            continue
        if _digest(path) == written[name]:
            path.unlink()
            _remove_if_empty(path.parent)
        else:
            edited.append(name)
    if edited:
        raise AtworkError(
            f"In {folder}, {listed(edited)} changed since atwork wrote it. To keep the changes, "
            "move or rename it; otherwise delete it. Then run the command again."
        )
    manifest.unlink()


def _move_in(staging: Path, folder: Path) -> None:
    written = {
        path.relative_to(staging).as_posix(): _digest(path)
        for path in sorted(staging.rglob("*"))
        if path.is_file()
    }
    if taken := [name for name in written if (folder / name).exists()]:
        raise AtworkError(
            f"In {folder}, atwork has no record of writing {listed(taken, 3)}, and will not "
            "overwrite it. Move or delete it, and run the command again."
        )
    # The manifest goes first and the page last, so that even a killed run can be cleared up.
    (folder / MANIFEST).write_text(json.dumps(written, indent=0))
    for name in sorted(written, key=lambda name: name == PAGE):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (staging / name).rename(folder / name)


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()
