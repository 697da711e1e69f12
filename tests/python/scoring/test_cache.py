import sqlite3
import subprocess
import sys
import zlib

import pytest

from atwork.errors import AtworkError
from atwork.study.cache import Cache, digest

ENTRIES = {digest(n): f"value {n:05}".encode() for n in range(3000)}
WRITER = """
import itertools, sys
from atwork.study.cache import Cache, digest
for n in itertools.count():
    Cache(sys.argv[1]).put(digest(n), n)
    print(n, flush=True)
"""


@pytest.fixture
def cache(tmp_path):
    cache = Cache(tmp_path)
    cache.put_many(ENTRIES)
    return cache


def test_format_1_opens(tmp_path):
    with sqlite3.connect(tmp_path / "cache.sqlite") as file:
        file.executescript(
            "create table entries "
            "(key blob primary key, value blob, checksum integer) without rowid;"
            "insert into entries values (x'61', x'6263', 891568578); pragma user_version = 1"
        )  # the CRC-32 of "abc"
    assert Cache(tmp_path).get_many([b"a"]) == {b"a": b"bc"}


def test_a_later_format_is_left_alone(cache):
    with sqlite3.connect(cache.path) as file:
        file.execute("pragma user_version = 3")
    with pytest.raises(AtworkError, match="has format 3"):
        cache.get(b"key")


def test_a_changed_value_is_a_miss(cache):
    cache.path.write_bytes(cache.path.read_bytes().replace(b"value 00007", b"value 00008"))
    assert cache.get_many(list(ENTRIES)) == {
        key: value for key, value in ENTRIES.items() if key != digest(7)
    }


@pytest.mark.parametrize(("offset", "kept"), [(0, 0), (4096 * 10, 2700)])
def test_a_damaged_file_is_set_aside_and_salvaged(cache, offset, kept):
    with cache.path.open("r+b") as file:
        file.seek(offset)
        file.write(b"\xff" * 4096)
    found = cache.get_many(list(ENTRIES))
    assert len(found) >= kept
    assert found.items() <= ENTRIES.items()
    assert len(list(cache.path.parent.glob("*.damaged-*"))) == 1
    assert cache.remember(b"new", lambda: [1]) == cache.get(b"new") == [1]


def test_every_finished_write_outlives_a_kill(tmp_path):
    with subprocess.Popen(
        [sys.executable, "-c", WRITER, tmp_path], stdout=subprocess.PIPE
    ) as writer:
        written = [int(writer.stdout.readline()) for _ in range(50)]
        writer.kill()
    assert [Cache(tmp_path).get(digest(n)) for n in written] == written


def test_scores_that_a_model_without_a_vocabulary_left_in_format_1_are_dropped(tmp_path):
    scores = {b"a": b"same!", b"b": b"same!", b"c": b"same!", b"d": b"twin!", b"e": b"twin!"}
    with sqlite3.connect(tmp_path / "cache.sqlite") as file:
        file.executescript("create table entries (key, value, checksum); pragma user_version = 1")
        rows = [(key, value, zlib.crc32(key + value)) for key, value in scores.items()]
        file.executemany("insert into entries values (?, ?, ?)", rows)
    assert list(Cache(tmp_path).get_many(list(scores))) == [b"d", b"e"]


def test_forgetting_a_participant_leaves_only_other_peoples_entries(tmp_path):
    Cache(tmp_path).put_many({b"fit": b"names ann", b"unmarked": b"bob's old score"})
    Cache(tmp_path, "ann").put_many({b"ann": b"ann's score"})
    Cache(tmp_path, "bob").put_many({b"bob": b"bob's score"})
    Cache(tmp_path, "bob").get_many([b"unmarked"])
    Cache(tmp_path, "ann").forget_participant()
    found = Cache(tmp_path).get_many([b"fit", b"unmarked", b"ann", b"bob"])
    assert sorted(found) == [b"bob", b"unmarked"]
    assert b"ann" not in (tmp_path / "cache.sqlite").read_bytes()
