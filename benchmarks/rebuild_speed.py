"""Everyday commands on a built study, beside the same commands of an earlier commit.

Tiny stand-ins replace the language models, whose scores a rebuild takes from the cache.
Usage: python benchmarks/rebuild_speed.py DIR [COMMIT]. The studies in DIR are used again.
"""

import csv
import os
import resource
import shutil
import subprocess
import sys
import tarfile
import time
from collections.abc import Callable
from io import BytesIO
from pathlib import Path
from statistics import median

import yaml

CHECKOUT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(CHECKOUT / "tests" / "python"))
REPEATS = 3
ENTRY = "import atwork.cli as c; getattr(c, 'main', None) or __import__('atwork.cli.main'); "
ATWORK = [sys.executable, "-c", ENTRY + "getattr(c.main, 'main', c.main)()"]
DBT = [str(Path(sys.executable).parent / "dbt")]


class Release:
    def __init__(self, source: Path, folder: Path) -> None:
        self.folder, self.environment = folder, os.environ | {"PYTHONPATH": str(source / "src")}

    def run(self, *command: str) -> tuple[float, float]:
        """Seconds on the clock, and of CPU."""
        started, before = time.perf_counter(), _cpu_seconds()
        subprocess.run(
            command, cwd=self.folder, env=self.environment, capture_output=True, check=True
        )
        return time.perf_counter() - started, _cpu_seconds() - before

    def make(self, size: str, models: dict[str, str]) -> None:
        if not self.folder.exists():
            self.folder.mkdir()
            if size == "paper":
                self.run(*ATWORK, "simulate", ".", "--size", "paper")
            else:
                self.run(*ATWORK, "new", ".")
                for path in (CHECKOUT / "tests" / "fixtures" / "worked").glob("*.csv"):
                    shutil.copy(path, self.folder / "seeds")
            path = self.folder / "dbt_project.yml"
            settings = {"vars": models | {"scoring_effort": 0.1}}
            path.write_text(yaml.safe_dump(yaml.safe_load(path.read_bytes()) | settings))
        self.run(*ATWORK, "build", ".")

    def edit_a_grade(self) -> None:
        """Of a subtask that was discussed, so that every model is refitted."""
        seeds = self.folder / "seeds"
        with (seeds / "codes.csv").open(encoding="utf-8") as file:
            coded = {(row["participant_id"], row["code"]) for row in csv.DictReader(file)}
        with (seeds / "grades.csv").open(encoding="utf-8") as file:
            rows = list(csv.DictReader(file))
        usable = [
            row
            for row in rows
            if (row["participant_id"], row["subtask_id"]) in coded and row["output_quality"]
        ]
        row = usable[time.time_ns() // 1000 % len(usable)]
        row["output_quality"] = (int(row["output_quality"]) + 1) % 6
        with (seeds / "grades.csv").open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, list(row))
            writer.writeheader()
            writer.writerows(rows)

    def delete_database(self) -> None:
        (self.folder / "study.duckdb").unlink()


def _cpu_seconds() -> float:
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


CASES: dict[str, tuple[Callable[[Release], None] | None, list[str]]] = {
    "`atwork build`, unchanged": (None, [*ATWORK, "build", "."]),
    "`atwork build`, one grade edited": (Release.edit_a_grade, [*ATWORK, "build", "."]),
    "`atwork report`": (None, [*ATWORK, "report", "."]),
    "`dbt build`, unchanged": (None, [*DBT, "build"]),
    "`dbt build`, one grade edited": (Release.edit_a_grade, [*DBT, "build"]),
    "`dbt build`, database deleted": (Release.delete_database, [*DBT, "build"]),
    "`atwork check`, database deleted": (Release.delete_database, [*ATWORK, "check", "."]),
    "`atwork check`, one grade edited": (Release.edit_a_grade, [*ATWORK, "check", "."]),
    "`atwork check`, unchanged": (None, [*ATWORK, "check", "."]),
}


def main(folder: Path, commit: str = "702d9c8") -> None:
    from stand_ins import save_stand_ins

    (folder / "models").mkdir(parents=True, exist_ok=True)
    models = save_stand_ins(folder / "models")
    archive = subprocess.check_output(["git", "archive", commit], cwd=CHECKOUT)
    with tarfile.open(fileobj=BytesIO(archive)) as files:
        files.extractall(folder / commit, filter="data")
    print(f"| Study | Command | {commit}, s | Now, s | Times quicker | By CPU time |")
    for size in ("worked", "paper"):
        releases = [
            Release(folder / commit, folder / f"{size}-{commit}"),
            Release(CHECKOUT, folder / size),
        ]
        for release in releases:
            release.make(size, models)
        cases = {
            name: case for name, case in CASES.items() if size == "paper" or "report" not in name
        }
        for name, (change, command) in cases.items():
            times = []
            for release in releases:
                runs = []
                # The slow release varies little in proportion, and would take most of the run.
                for _ in range(REPEATS if release is releases[-1] else 1):
                    if change:
                        change(release)
                    runs.append(release.run(*command))
                times.append([median(column) for column in zip(*runs, strict=True)])
            (then, then_cpu), (now, now_cpu) = times
            ratios = f"{then / now:.1f} | {then_cpu / now_cpu:.1f}"
            print(f"| {size} | {name} | {then:.1f} | {now:.1f} | {ratios} |", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), *sys.argv[2:])
