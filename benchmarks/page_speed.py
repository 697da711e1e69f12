"""Time the coding page in Chromium, on a paper-sized study with one transcript of 200 turns.

A key's time runs from its event to the end of the next frame. Give a folder to keep the study, and
its embeddings, between runs.
"""

import statistics
import sys
import tempfile
import time
from itertools import groupby
from pathlib import Path

from harness import measure

from browsers import open_chromium, serving  # isort: skip
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.wait import WebDriverWait
from studies import read_rows, set_vars, write_seed

N_TURNS, N_ROUNDS = 200, 15
KEYS = {
    "next sentence": Keys.ARROW_DOWN,
    "accept": "a",
    "reject": "x",
    "open the search": "c",
    "type in it": "r",
    "give the code": Keys.ENTER,
    "undo": "u",
    "read, and on": Keys.ENTER,
}
TIME_KEYS = """
window.times = [];
addEventListener("keydown", ({ timeStamp }) => {
  requestAnimationFrame(() => setTimeout(() => times.push(performance.now() - timeStamp)));
}, true);
"""


def make(study: Path) -> None:
    measure("simulate", study, "--size", "paper")
    set_vars(study, {"blind_share": 0})
    said = read_rows(study / "seeds" / "utterances.csv")
    turns = [list(rows) for _, rows in groupby(said, lambda r: (r["participant_id"], r["turn"]))]
    long = [
        row | {"participant_id": "long", "turn": number}
        for number, rows in enumerate(turns[:N_TURNS], start=1)
        for row in rows
    ]
    write_seed(study, "utterances", said + long)
    people = read_rows(study / "seeds" / "participants.csv")
    write_seed(study, "participants", [*people, {"participant_id": "long"}])


def start_afresh(study: Path) -> None:
    """Or the page would resume on a turn that has been read, and so has no suggestions."""
    write_seed(study, "coverage", "coder,participant_id\n")
    codes = read_rows(study / "seeds" / "codes.csv")
    write_seed(study, "codes", [row for row in codes if row["participant_id"] != "long"])


def time_page(study: Path) -> None:
    print(f"atwork suggest: {measure('suggest', study)}")
    with open_chromium() as browser:

        def seconds_until(condition: str) -> float:
            started = time.perf_counter()
            WebDriverWait(browser, 600, 0.02).until(lambda _: browser.execute_script(condition))
            return time.perf_counter() - started

        started = time.perf_counter()
        with serving("code", study, "--coder", "timer") as address:
            browser.get(address)
            seconds_until("return document.querySelector('.current')")
            print(f"From the command to the transcript: {time.perf_counter() - started:.1f} s")
            seconds_until("return document.querySelector('.proposed')")
            print(f"And to its suggestions: {time.perf_counter() - started:.1f} s")
            browser.execute_script(TIME_KEYS)
            saves = []
            for _ in range(N_ROUNDS):
                for key in KEYS.values():
                    ActionChains(browser).send_keys(key).pause(0.25).perform()
                saves.append(0.25 + seconds_until("return saved.innerText == 'Saved'"))
            times = browser.execute_script("return times")
    for number, name in enumerate(KEYS):
        own = times[number :: len(KEYS)]
        print(f"{name}: median {statistics.median(own):.0f} ms, most {max(own):.0f} ms")
    print(f"From the last key to Saved: median {statistics.median(saves):.1f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(sys.argv[1] if sys.argv[1:] else scratch) / "study"
        if not folder.exists():
            make(folder)
        start_afresh(folder)
        time_page(folder)
