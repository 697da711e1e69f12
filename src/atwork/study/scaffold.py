"""Make a study's folder, and keep its copy of our models current."""

import json
import shutil
from pathlib import Path

from atwork.errors import AtworkError
from atwork.study.folders import seed_files
from atwork.study.seeds import LAYOUTS, read_seed
from atwork.study.settings import Settings

PACKAGE = Path(__file__).parents[1]
# A wheel holds the dbt project inside the package; a checkout has it at the top.
PROJECT = PACKAGE / "project" if (PACKAGE / "project").is_dir() else PACKAGE.parents[1]
VENDORED = ("models", "python_models", "macros", "tests/data", "analyses")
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
!/seeds/codebook.csv
!/seeds/dependencies.csv
!/seeds/regressions.csv
!/seeds/stop_words.csv
!/seeds/subtasks.csv
"""


def new_study(folder: Path, example: bool = False) -> None:
    if folder.exists() and any(entry.name != ".git" for entry in folder.iterdir()):
        raise AtworkError(f"{folder} is not empty. Name a new folder.")
    seeds = folder / "seeds"
    seeds.mkdir(parents=True)
    (folder / "models").mkdir()
    settings = "".join(
        f"  ## {field.description}\n  # {name}: {json.dumps(field.default)}\n"
        for name, field in Settings.model_fields.items()
    )
    (folder / "dbt_project.yml").write_text(PROJECT_FILE + settings)
    (folder / ".gitignore").write_text(GITIGNORE)
    shutil.copyfile(PROJECT / "profiles.yml", folder / "profiles.yml")
    for name, layout in LAYOUTS.items():
        (seeds / f"{name}.csv").write_text(",".join(layout.columns) + "\n")
    for path in (PROJECT / "seeds").iterdir():
        if example or path.stem in STARTER_SEEDS:
            shutil.copyfile(path, seeds / path.name)
    refresh_vendor(folder)


def refresh_vendor(folder: Path) -> None:
    if b"vendor/atwork" not in (folder / "dbt_project.yml").read_bytes():
        return  # a checkout, which runs the models themselves
    vendor = folder / "vendor" / "atwork"
    if vendor.exists():
        shutil.rmtree(vendor)
    for part in VENDORED:
        shutil.copytree(PROJECT / part, vendor / part, ignore=shutil.ignore_patterns("__pycache__"))


def holds_no_data(folder: Path) -> bool:
    """Whether this is a study whose seeds can be overwritten with nothing lost."""
    seeds = (read_seed(path) for path in seed_files(folder) if path.stem not in STARTER_SEEDS)
    return (folder / "dbt_project.yml").exists() and not any(
        seed.rows or seed.problems for seed in seeds
    )
