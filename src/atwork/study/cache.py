"""Slow results, kept outside the study's database so that no rebuild discards them."""

import hashlib
import json
import sqlite3
import sys
import time
import zlib
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing, suppress
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

from atwork.errors import AtworkError

FORMAT_VERSION = 1
LOCK_WAIT_SECONDS = 120
KEYS_PER_QUERY = 900
STORE = "insert or replace into entries values (?, ?, ?)"
DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)

T = TypeVar("T")


def digest(*parts: Any) -> bytes:
    """A key for values that JSON can hold."""
    return hashlib.blake2b(json.dumps(parts, sort_keys=True).encode(), digest_size=16).digest()


class Cache:
    """A key-value file. Each write is a transaction, and each entry has a checksum."""

    def __init__(self, folder: str | Path) -> None:
        self.path = Path(folder) / "cache.sqlite"

    def get_many(self, keys: Sequence[bytes]) -> dict[bytes, bytes]:
        def read(connection: sqlite3.Connection) -> dict[bytes, bytes]:
            found, remaining = {}, iter(keys)
            while batch := list(islice(remaining, KEYS_PER_QUERY)):
                marks = ",".join("?" * len(batch))
                entries = connection.execute(f"select * from entries where key in ({marks})", batch)
                found.update({entry[0]: entry[1] for entry in entries if _intact(*entry)})
            return found

        return self._transact(read)

    def put_many(self, values: Mapping[bytes, bytes]) -> None:
        entries = [(key, value, zlib.crc32(key + value)) for key, value in values.items()]
        self._transact(lambda connection: connection.executemany(STORE, entries))

    def get(self, key: bytes) -> Any:
        """The JSON value stored under the key, or None."""
        return json.loads(self.get_many([key]).get(key, b"null"))

    def put(self, key: bytes, value: Any) -> None:
        self.put_many({key: json.dumps(value).encode()})

    def remember(self, key: bytes, compute: Callable[[], Any]) -> Any:
        """The stored JSON value, computed first if there is none."""
        if (value := self.get(key)) is None:
            value = json.loads(json.dumps(compute()))
            self.put(key, value)
        return value

    def _transact(self, work: Callable[[sqlite3.Connection], T], may_repair: bool = True) -> T:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with closing(sqlite3.connect(self.path, LOCK_WAIT_SECONDS)) as connection, connection:
                self._prepare(connection)
                return work(connection)
        except sqlite3.DatabaseError as error:
            if not (may_repair and error.sqlite_errorcode & 0xFF in DAMAGE):
                raise AtworkError(
                    f"The cache {self.path} cannot be used: {error}. "
                    "Free some disk space, or set cache_dir to a folder that can be written."
                ) from error
        self._repair()
        return self._transact(work, may_repair=False)

    def _prepare(self, connection: sqlite3.Connection) -> None:
        version = connection.execute("pragma user_version").fetchone()[0]
        if version == 0:
            connection.executescript(
                "begin immediate; create table if not exists entries "
                "(key blob primary key, value blob, checksum integer) without rowid; "
                f"pragma user_version = {FORMAT_VERSION}; commit"
            )
        elif version != FORMAT_VERSION:
            raise AtworkError(
                f"The cache {self.path} has format {version}, and this release reads "
                f"{FORMAT_VERSION}. Upgrade atwork, or set cache_dir to another folder."
            )

    def _repair(self) -> None:
        """Set the damaged file aside, and carry over the entries that can still be read."""
        damaged = self.path.replace(self.path.with_suffix(f".damaged-{time.time_ns()}"))
        print(f"The cache was damaged; it is set aside as {damaged}.", file=sys.stderr)

        def salvage(connection: sqlite3.Connection) -> None:
            for direction in ("asc", "desc"):  # reach the damage from both ends
                with closing(sqlite3.connect(damaged)) as old, suppress(sqlite3.DatabaseError):
                    entries = old.execute(f"select * from entries order by key {direction}")
                    connection.executemany(STORE, (entry for entry in entries if _intact(*entry)))

        self._transact(salvage, may_repair=False)


def _intact(key: Any, value: Any, checksum: Any) -> bool:
    return type(key) is type(value) is bytes and zlib.crc32(key + value) == checksum
