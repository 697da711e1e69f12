"""The report's folder, which holds a whole current report or none, and perhaps a user's files."""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from atwork.errors import AtworkError
from atwork.study.folders import file_digest

NAME, PAGE = "report", "index.html"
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


def remove_if_stale(folder: Path, inputs: str) -> bool:
    """Says whether there was a report of other inputs. Its page gives their fingerprint's start."""
    page = (folder / PAGE).read_bytes() if (folder / PAGE).exists() else b""
    if is_stale := (folder / MANIFEST).exists() and inputs[:16].encode() not in page:
        _remove_last(folder)
        _remove_if_empty(folder)
    return is_stale


def _written(folder: Path) -> dict[str, str]:
    """The digest of each file of the last report, by its path within the folder."""
    manifest = folder / MANIFEST
    try:
        return dict(json.loads(manifest.read_bytes())) if manifest.exists() else {}
    except ValueError, TypeError:
        raise AtworkError(
            f"{manifest} is damaged. Move or delete the folder that it is in."
        ) from None


def unedited_files(folder: Path) -> list[Path]:
    """The last report's files that are as atwork wrote them: the page first, the manifest last."""
    written = _written(folder)
    paths = [folder / name for name in sorted(written, key=lambda name: name != PAGE)]
    return [
        path
        for path in paths
        if path.is_file()
        and path.resolve().is_relative_to(folder.resolve())
        and _digest(path) == written[path.relative_to(folder).as_posix()]
    ] + [folder / MANIFEST] * bool(written)


def _remove_last(folder: Path) -> None:
    written = _written(folder)
    for path in unedited_files(folder)[:-1]:
        path.unlink()
        _remove_if_empty(path.parent)
    if edited := [name for name in written if (folder / name).is_file()]:
        raise AtworkError(
            f"In {folder}, {', '.join(edited)} changed since atwork wrote it. To keep the changes, "
            "move or rename it; otherwise delete it. Then run the command again."
        )
    (folder / MANIFEST).unlink(missing_ok=True)


def _move_in(staging: Path, folder: Path) -> None:
    written = {
        path.relative_to(staging).as_posix(): _digest(path)
        for path in sorted(staging.rglob("*"))
        if path.is_file()
    }
    if taken := [name for name in written if (folder / name).exists()]:
        raise AtworkError(
            f"In {folder}, atwork has no record of writing {taken[0]}, and will not "
            "overwrite it. Move or delete it, and run the command again."
        )
    # The manifest goes first and the page last, so that even a killed run can be cleared up.
    (folder / MANIFEST).write_text(json.dumps(written, indent=0))
    for name in sorted(written, key=lambda name: name == PAGE):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (staging / name).rename(folder / name)


def _digest(path: Path) -> str:
    return file_digest(path).hex()


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()
