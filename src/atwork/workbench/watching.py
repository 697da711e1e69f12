"""Read seeds again only when they have changed, here or in another program."""

import threading
from collections.abc import Callable
from pathlib import Path

from atwork.study.folders import file_digest, seed_files


class Watched[T]:
    """Calling it gives what `read` makes of the settings and the named seeds as they are now."""

    def __init__(self, folder: Path, seeds: tuple[str, ...], read: Callable[[], T]) -> None:
        self._folder, self._seeds, self._read = folder, seeds, read
        self._version: list[bytes] = []
        self._lock = threading.Lock()

    def __call__(self) -> T:
        with self._lock:
            files = (path for path in seed_files(self._folder) if path.stem.lower() in self._seeds)
            version = [file_digest(path) for path in (self._folder / "dbt_project.yml", *files)]
            if version != self._version:
                self._value, self._version = self._read(), version
            return self._value
