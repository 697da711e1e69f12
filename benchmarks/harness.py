"""Run a command as a user would, and measure it."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

CHECKOUT = Path(__file__).resolve().parents[1]
# The tests' helpers for making studies serve here too.
sys.path.insert(0, str(CHECKOUT / "tests" / "python"))


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_mb: float

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.cpu_seconds:.1f} CPU-s, {self.peak_mb:.0f} MB"


def measure(*arguments: object) -> Cost:
    command = [str(part) for part in (Path(sys.executable).parent / "atwork", *arguments)]
    with tempfile.TemporaryFile("w+") as output:
        started = time.perf_counter()
        process = subprocess.Popen(command, stdout=output, stderr=output)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        if status:
            output.seek(0)
            sys.exit(output.read()[-4000:])
    return Cost(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def model_seconds(study: Path) -> dict[str, float]:
    """How long each node took in the last build, slowest first."""
    results = json.loads((study / "target" / "run_results.json").read_text())["results"]
    results.sort(key=lambda result: -result["execution_time"])
    return {result["unique_id"].split(".")[2]: result["execution_time"] for result in results}
