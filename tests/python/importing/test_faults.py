import errno
import json
import os
import random
import signal
import subprocess
import sys
from contextlib import suppress

import pytest
from importing.builders import case, chatgpt, pdf, word, zipped

from atwork.errors import AtworkError
from atwork.study import store
from atwork.study.folders import exclusive

OLD = {"seeds/a.csv": b"old a", "seeds/b.csv": b"old b"}
NEW = {"seeds/a.csv": b"new a", "seeds/c.csv": b"new c", "seeds/b.csv": b"new b"}
KILLED = f"""
import os, signal, sys
from pathlib import Path
from atwork.study import store

steps, fsync = iter(range(int(sys.argv[2]), -1, -1)), os.fsync
os.fsync = lambda file: fsync(file) if next(steps) else os.kill(os.getpid(), signal.SIGKILL)
store.commit(Path(sys.argv[1]), {NEW!r})
"""
posix = pytest.mark.skipif(os.name != "posix", reason="needs SIGKILL and file size limits")


def reset(study):
    (study.folder / "seeds/c.csv").unlink(missing_ok=True)
    for name, content in OLD.items():
        (study.folder / name).write_bytes(content)
    return study.snapshot()


def kill_at(study, step):
    return subprocess.run([sys.executable, "-c", KILLED, study.folder, str(step)]).returncode


@posix
def test_a_kill_at_any_step_leaves_all_or_nothing(study):
    before, torn, step = reset(study), 0, 0
    while kill_at(study, step) == -signal.SIGKILL:
        found = study.snapshot()
        torn += (found["seeds/a.csv"], found["seeds/b.csv"]) == (b"new a", b"old b")
        store.recover(study.folder)
        assert study.snapshot() in (before, before | NEW)
        reset(study)
        step += 1
    assert study.snapshot() == before | NEW
    assert torn


@posix
def test_recovery_does_not_overwrite_an_edit_made_after_the_kill(study, tmp_path):
    before = reset(study)
    kill_at(study, 8)
    edited = study.folder / "seeds/a.csv"
    assert edited.read_bytes() == b"new a"
    edited.write_bytes(b"edited")
    with pytest.raises(AtworkError, match="edited since"):
        store.recover(study.folder)
    edited.rename(tmp_path / "kept.csv")
    store.recover(study.folder)
    assert study.snapshot() == before


@pytest.mark.parametrize("step", range(11))
def test_a_full_disk_at_any_step_changes_nothing(study, monkeypatch, step):
    before, steps = reset(study), iter(range(100))

    def fsync(_):
        if next(steps) == step:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fsync)
    with pytest.raises(AtworkError, match="No space"):
        store.commit(study.folder, NEW)
    assert study.snapshot() == before


@posix
def test_a_write_that_the_system_cuts_short_ends_in_a_message(study):
    pytest.importorskip("resource")
    before = study.snapshot()
    script = (
        "import resource; from atwork.cli.main import main;"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (150, 150)); main()"
    )
    arguments = ["import", "codes", case("07a"), "--study", study.folder]
    done = subprocess.run([sys.executable, "-Bc", script, *arguments], capture_output=True)
    assert done.stderr.startswith(b"Error: The seeds cannot be written")
    assert study.snapshot() == before
    assert "3 added" in study.run("codes", case("07a"))


def test_an_import_waits_its_turn(study, refused):
    with exclusive(study.folder):
        refused("Another atwork command", "transcripts", case("05"))


def test_one_bad_file_or_seed_stops_the_whole_import(study, refused):
    refused("04b", "transcripts", case("05"), case("04b"))
    study.seed("participants", "participant_id\nP1,extra\n")
    refused(r"participants\.csv, row 2", "transcripts", case("05"))


def nested(depth):
    content = zipped({"conversations.json": json.dumps([chatgpt("Q", "A")])})
    for _ in range(depth):
        content = zipped({"inner.zip": content})
    return content


@pytest.mark.parametrize(
    ("kind", "name", "content", "message"),
    [
        ("transcripts", "a.json", lambda: "[" * 100_000, "nested too deeply"),
        ("transcripts", "a.zip", lambda: nested(3), "limit of 3"),
        ("transcripts", "a.zip", lambda: zipped({"conversations.json": " " * 40_000_000}), "200 t"),
        ("transcripts", "a.txt", lambda: "You said:\né".encode("cp1252"), "Line 2 is not UTF-8"),
        ("codes", "a.qde", lambda: "<a>" * 101, "limit of 100"),
        ("codes", "a.qde", lambda: '<!DOCTYPE a [<!ENTITY e "e">]><a>&e;</a>', "entities"),
        ("reports", "a.docx", lambda: "not a zip", "damaged"),
        ("reports", "a.xlsx", lambda: zipped({"a": "b"}), "cannot be read as an Excel"),
    ],
)
def test_limits_and_wrong_types(study, refused, kind, name, content, message):
    refused(message, kind, study.file(name, content()))


@pytest.mark.parametrize(
    ("kind", "name"),
    [("transcripts", name) for name in ("01", "03", "04a", "05")]
    + [("codes", "07a"), ("codes", "08"), ("grades", "09a"), ("decomposition", "10")]
    + [("reports", name) for name in ("12", "a.pdf", "a.docx")],
)
def test_a_damaged_file_never_gives_a_traceback(study, monkeypatch, kind, name):
    monkeypatch.setattr(os, "fsync", lambda _: None)
    made = {"a.pdf": pdf, "a.docx": word}.get(name)
    content = made("Text.") if made else case(name).read_bytes()
    draw = random.Random(1)
    for _ in range(8):
        start = draw.randrange(len(content))
        damaged = content[:start] + content[start + draw.choice([1, 9, len(content)]) :]
        with suppress(AtworkError):
            study.run(kind, study.file(name if made else case(name).name, damaged), "--replace")
