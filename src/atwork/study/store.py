"""Change several of a study's files together or not at all.

The new files and copies of the old ones are gathered in a scratch folder. Renaming that folder
makes it the journal, the new files are renamed into place, and renaming it back ends the change.
So a journal that is found later means an unfinished change, which renames alone can undo: they
need no free space.
"""

import hashlib
import json
import os
import shutil
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from atwork.errors import AtworkError

SCRATCH = ".atwork-scratch"
JOURNAL = ".atwork-journal"
MANIFEST = "manifest.json"


def commit(folder: Path, files: Mapping[str, bytes]) -> None:
    """Write files, named by their paths within the study. The caller holds the study's lock."""
    scratch, journal = folder / SCRATCH, folder / JOURNAL
    try:
        scratch.mkdir()
        for index, (name, content) in enumerate(files.items()):
            target = folder / name
            target.parent.mkdir(exist_ok=True)
            _write(scratch / f"{index}.new", content)
            if target.exists():
                _write(scratch / f"{index}.old", target.read_bytes())
                shutil.copymode(target, scratch / f"{index}.old")
                shutil.copymode(target, scratch / f"{index}.new")
        manifest = [
            (name, _digest(content), (folder / name).exists()) for name, content in files.items()
        ]
        _write(scratch / MANIFEST, json.dumps(manifest).encode())
        _sync(scratch)
        _move(scratch, journal)
        for index, name in enumerate(files):
            _move(journal / f"{index}.new", (folder / name).resolve())
        journal.replace(scratch)
        with suppress(OSError):  # the change is made, so this is no longer a failure
            _sync(folder)
    except OSError as error:
        raise AtworkError(
            f"The seeds cannot be written ({error}), and are as they were. Free some disk "
            "space or close the program that has them open, then try again."
        ) from None
    finally:
        recover(folder)


def recover(folder: Path) -> None:
    """Undo an import that was cut short. The caller holds the study's lock."""
    scratch, journal = folder / SCRATCH, folder / JOURNAL
    shutil.rmtree(scratch, ignore_errors=True)
    if not journal.is_dir():
        return
    undo = []
    for index, (name, digest, existed) in enumerate(json.loads((journal / MANIFEST).read_bytes())):
        target, old = (folder / name).resolve(), journal / f"{index}.old"
        if (journal / f"{index}.new").exists() or (existed and not old.exists()):
            continue  # never put in place, or already put back
        if target.exists() and _digest(target.read_bytes()) != digest:
            raise AtworkError(
                f"An import was cut short, and {folder / name} has been edited since. Move that "
                "file out of the study and run the command again, which restores the seeds "
                "from before the import; then repeat the import and your edits."
            )
        undo.append((old, target))
    for old, target in undo:
        if old.exists():
            _move(old, target)
        else:
            target.unlink(missing_ok=True)
    _move(journal, scratch)
    shutil.rmtree(scratch)


def write_whole(path: Path, content: bytes) -> None:
    """Write one file anywhere. After a fault, it is as it was."""
    with tempfile.TemporaryDirectory(prefix=f"{SCRATCH}-", dir=path.parent) as scratch:
        _write(Path(scratch) / path.name, content)
        _move(Path(scratch) / path.name, path)


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _write(path: Path, content: bytes) -> None:
    with path.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


def _move(source: Path, target: Path) -> None:
    source.replace(target)
    _sync(target.parent)


def _sync(directory: Path) -> None:
    """Make renames outlast a power cut, where the system lets a directory be opened."""
    if os.name == "posix":
        descriptor = os.open(directory, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
