"""Slow results, kept outside the study's database so that no rebuild discards them."""

import hashlib
import json
import sqlite3
import sys
import time
import zlib
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing, suppress
from itertools import chain, islice
from pathlib import Path
from typing import Any

from atwork.errors import AtworkError

FORMAT_VERSION = 2
LOCK_WAIT_SECONDS = 120
KEYS_PER_QUERY = 900
STORE = "insert or replace into entries values (?, ?, ?, ?)"
# What takes a file from each format to the next.
MIGRATIONS = (
    ["create table entries (key blob primary key, value blob, checksum integer) without rowid"],
    [
        "alter table entries add column owner blob",
        # Format 1 may hold scores from a model with no vocabulary, which repeat as no others do.
        "delete from entries where value in (select value from entries "
        "where length(value) = 5 group by value having count(*) > 2)",
    ],
)
DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def digest(*parts: Any) -> bytes:
    """A key for values that JSON can hold."""
    return hashlib.blake2b(json.dumps(parts, sort_keys=True).encode(), digest_size=16).digest()


class Cache:
    """A key-value file. Each write is a transaction, and each entry has a checksum.

    An entry is marked with a hash of the participant it was made for, if it was made for one.
    """

    def __init__(self, folder: str | Path, participant: str | None = None) -> None:
        self.path = Path(folder) / "cache.sqlite"
        self._owner = None if participant is None else digest("participant", participant)

    def get_many(self, keys: Sequence[bytes]) -> dict[bytes, bytes]:
        def read(connection: sqlite3.Connection) -> dict[bytes, bytes]:
            found, unmarked, remaining = {}, [], iter(keys)
            while batch := list(islice(remaining, KEYS_PER_QUERY)):
                marks = ",".join("?" * len(batch))
                entries = connection.execute(f"select * from entries where key in ({marks})", batch)
                for key, value, _, owner in filter(_intact, entries):
                    found[key] = value
                    unmarked += [(self._owner, key)] if self._owner and not owner else []
            if unmarked:
                connection.executemany("update entries set owner = ? where key = ?", unmarked)
            return found

        return self._transact(read)

    def put_many(self, values: Mapping[bytes, bytes]) -> None:
        entries = [
            (key, value, zlib.crc32(key + value), self._owner) for key, value in values.items()
        ]
        self._transact(lambda connection: connection.executemany(STORE, entries))

    def get(self, key: bytes) -> Any:
        """The JSON value stored under the key, or None."""
        return json.loads(self.get_many([key]).get(key, b"null"))

    def put(self, key: bytes, value: Any) -> Any:
        """Store a value as JSON, and give it as `get` will."""
        self.put_many({key: (stored := json.dumps(value).encode())})
        return json.loads(stored)

    def remember(self, key: bytes, compute: Callable[[], Any]) -> Any:
        """The stored JSON value, computed first if there is none."""
        value = self.get(key)
        return self.put(key, compute()) if value is None else value

    def knows_participant(self) -> bool:
        query = "select 1 from entries where owner = ?"
        return bool(self._transact(lambda file: file.execute(query, [self._owner]).fetchone()))

    def forget_participant(self) -> None:
        """Erase the participant's entries, and those of no one person, such as regressions."""

        def erase(connection: sqlite3.Connection) -> None:
            connection.execute("pragma secure_delete = on")
            connection.execute(
                "delete from entries where owner is null or owner = ?", [self._owner]
            )
            connection.commit()
            connection.execute("vacuum")  # pages that were freed earlier

        self._transact(erase)
        for damaged in self.path.parent.glob("cache.damaged-*"):
            damaged.unlink()

    def _transact[T](self, work: Callable[[sqlite3.Connection], T], may_repair: bool = True) -> T:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with (
                closing(sqlite3.connect(self.path, timeout=LOCK_WAIT_SECONDS)) as connection,
                connection,
            ):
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
        if connection.execute("pragma user_version").fetchone()[0] == FORMAT_VERSION:
            return
        connection.execute("begin immediate")  # another process may be preparing it too
        version = connection.execute("pragma user_version").fetchone()[0]
        if version > FORMAT_VERSION:
            raise AtworkError(
                f"The cache {self.path} has format {version}, and this release reads "
                f"{FORMAT_VERSION}. Upgrade atwork, or set cache_dir to another folder."
            )
        for statement in chain(*MIGRATIONS[version:], [f"pragma user_version = {FORMAT_VERSION}"]):
            connection.execute(statement)
        connection.commit()

    def _repair(self) -> None:
        """Set the damaged file aside, and carry over the entries that can still be read."""
        damaged = self.path.replace(self.path.with_suffix(f".damaged-{time.time_ns()}"))
        print(f"The cache was damaged; it is set aside as {damaged}.", file=sys.stderr)

        def salvage(connection: sqlite3.Connection) -> None:
            for direction in ("asc", "desc"):  # reach the damage from both ends
                with closing(sqlite3.connect(damaged)) as old, suppress(sqlite3.DatabaseError):
                    entries = old.execute(f"select * from entries order by key {direction}")
                    connection.executemany(
                        STORE, ((*entry, None)[:4] for entry in entries if _intact(entry))
                    )

        self._transact(salvage, may_repair=False)


def _intact(entry: Sequence[Any]) -> bool:
    key, value, checksum = entry[:3]
    return type(key) is type(value) is bytes and zlib.crc32(key + value) == checksum
