"""The installed release: its dbt project, and the copy of it that each study runs."""

import hashlib
import shutil
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.metadata import version
from pathlib import Path

from atwork.study.folders import file_digest

PACKAGE = Path(__file__).parents[1]
# A wheel holds the dbt project inside the package; a checkout has it at the top.
PROJECT = PACKAGE / "project" if (PACKAGE / "project").is_dir() else PACKAGE.parents[1]
VENDOR = "vendor/atwork"
VENDORED = ("models", "python_models", "macros", "tests/data", "analyses")
PACKAGES = "atwork dbt-core duckdb sentence-transformers torch numpy scipy statsmodels"


@cache
def versions() -> dict[str, str]:
    return {name: version(name) for name in PACKAGES.split()}


def code_fingerprint(folder: Path) -> str:
    """Changes with the release, and with a study's macros, which can override the release's."""
    return _release_fingerprint() + _fingerprint(folder, ["macros"])


@cache
def _release_fingerprint() -> str:
    parts = _fingerprint(PACKAGE, ["."], "*.py"), _fingerprint(PROJECT, VENDORED), versions()
    return hashlib.sha256(repr(parts).encode()).hexdigest()


def refresh_vendor(folder: Path) -> bool:
    """Give the study this release's models. Says whether it had others."""
    vendor = folder / VENDOR
    if VENDOR.encode() not in (folder / "dbt_project.yml").read_bytes():
        return False  # a checkout, which runs the models themselves
    if _fingerprint(vendor, VENDORED) == _fingerprint(PROJECT, VENDORED):
        return False
    if vendor.exists():
        shutil.rmtree(vendor)
    for part in VENDORED:
        shutil.copytree(PROJECT / part, vendor / part, ignore=shutil.ignore_patterns("__pycache__"))
    return True


def _fingerprint(root: Path, parts: Iterable[str], pattern: str = "*") -> str:
    fingerprint = hashlib.sha256()
    for path in _files(root, parts, pattern):
        fingerprint.update(path.relative_to(root).as_posix().encode() + file_digest(path))
    return fingerprint.hexdigest()


def _files(root: Path, parts: Iterable[str], pattern: str) -> Iterator[Path]:
    for part in parts:
        for path in sorted((root / part).rglob(pattern)):
            if path.suffix in (".py", ".sql", ".yml", ".yaml", ".md"):
                yield path
