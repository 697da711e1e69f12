"""Make a study's folder, and keep its copy of our models current."""

import json
import shutil
from pathlib import Path

from atwork.errors import AtworkError
from atwork.study.delimited import NotText, decode
from atwork.study.folders import SUGGESTIONS, require_usable_path, seed_files
from atwork.study.release import PROJECT, refresh_vendor
from atwork.study.seeds import LAYOUTS, REQUIRED_SEEDS, read_seed

STARTER_SEEDS = ("regressions", "stop_words")

PROJECT_FILE = """\
name: study
profile: atwork

# vendor/atwork is replaced by `atwork build`. Your own SQL goes in models/.
model-paths: [models, vendor/atwork/models, vendor/atwork/python_models]
macro-paths: [macros, vendor/atwork/macros]
test-paths: [tests, vendor/atwork/tests/data]
analysis-paths: [analyses, vendor/atwork/analyses]

flags:
  send_anonymous_usage_stats: false
  indirect_selection: buildable

models:
  +materialized: table
  +persist_docs: {relation: true, columns: true}

# Each setting is shown with its default. To change one, remove the "# " before its name.
vars:
"""
GITIGNORE = """\
# Participants' text and all that is made from it stay out of git.
/*
!/.gitignore
!/dbt_project.yml
!/profiles.yml
!/README.md
!/analyses/
!/macros/
!/models/
!/tests/
!/seeds/
/seeds/*
!/seeds/dependencies.csv
!/seeds/regressions.csv
!/seeds/stop_words.csv
!/seeds/subtasks.csv
"""


def new_study(folder: Path, example: bool = False) -> None:
    from atwork.study.settings import Settings

    require_usable_path(folder)
    if folder.exists() and any(entry.name != ".git" for entry in folder.iterdir()):
        raise AtworkError(f"{folder} is not empty. Name a new folder.")
    seeds = folder / "seeds"
    seeds.mkdir(parents=True)
    (folder / "models").mkdir()
    settings = "".join(
        f"  ## {field.description}\n  # {name}: {json.dumps(field.default)}\n"
        for name, field in Settings.model_fields.items()
    )
    (folder / "dbt_project.yml").write_text(PROJECT_FILE + settings, "utf-8")
    (folder / ".gitignore").write_text(GITIGNORE, "utf-8")
    hide_suggestions_from_dbt(folder)
    shutil.copyfile(PROJECT / "profiles.yml", folder / "profiles.yml")
    for name, layout in LAYOUTS.items():
        (seeds / f"{name}.csv").write_text(",".join(layout.columns) + "\n", "utf-8")
    for path in (PROJECT / "seeds").iterdir():
        if example or path.stem in STARTER_SEEDS:
            shutil.copyfile(path, seeds / path.name)
    refresh_vendor(folder)


def upgrade(folder: Path) -> bool:
    """Bring a study up to the installed release. Says whether its models were another's."""
    keep_codebook_out_of_git(folder)
    hide_suggestions_from_dbt(folder)
    return refresh_vendor(folder)


def hide_suggestions_from_dbt(folder: Path) -> None:
    """It would load them as a seed, and fail on a damaged file."""
    path, line = folder / ".dbtignore", f"/{SUGGESTIONS}".encode()
    lines = path.read_bytes().splitlines() if path.exists() else []
    if line not in lines:
        path.write_bytes(b"\n".join([*lines, line, b""]))


def keep_codebook_out_of_git(folder: Path) -> None:
    """Release 0.1.0 let it in, but codes and their descriptions often quote participants."""
    path = folder / ".gitignore"
    lines = path.read_bytes().splitlines(keepends=True) if path.exists() else []
    if lines != (kept := [line for line in lines if line.strip() != b"!/seeds/codebook.csv"]):
        path.write_bytes(b"".join(kept))


def check_seed_files(folder: Path) -> None:
    seeds = seed_files(folder)
    for path in seeds:
        try:
            decode(path.read_bytes())
        except NotText as error:
            raise AtworkError(f"{path}: {error}") from None
    names = {path.stem for path in seeds}
    for path in (folder / "seeds").glob("*"):
        name = path.name.lower().partition(".")[0]
        if name in LAYOUTS and name not in names and path.name != f"{name}.csv":
            raise AtworkError(f"{path} would not be read. Save it as CSV, named {name}.csv.")
    for name in REQUIRED_SEEDS:
        if name not in names:
            raise AtworkError(
                f"{folder / 'seeds' / name}.csv is missing. "
                "Restore it, or copy it from a new study."
            )


def holds_no_data(folder: Path) -> bool:
    """Whether this is a study whose seeds can be overwritten with nothing lost."""
    seeds = (read_seed(path) for path in seed_files(folder) if path.stem not in STARTER_SEEDS)
    return (folder / "dbt_project.yml").exists() and not any(
        seed.rows or seed.problems for seed in seeds
    )
