"""Speak to the person at the terminal, and not to dbt's log file, which would keep the words."""

import sys

from tqdm import tqdm


def say(message: str) -> None:
    """Standard error, unlike standard output, takes any letter in any code page."""
    tqdm.write(message, file=sys.stderr)
