"""All that a table can be made from outside the database, each under a name that people read."""

import os
import re
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

from atwork.study import folders, release
from atwork.study.cache import digest
from atwork.study.project import MODEL_ROLES, ProjectFile, located
from atwork.study.store import JOURNAL

CODE = "the release, macros or project"
SETTINGS = "the settings"
OWN_FILES = "your own models or tests"
SEED_NAMES = "the list of seeds"
LANGUAGE_MODELS = "the language models"
CHECK_PAGES = "the checks' pages"
ENV_VAR = re.compile(rb"""env_var\(\s*['"](\w+)""")


class Inputs:
    """`given` holds the vars of the command line. A model's YAML names its inputs in `meta`.

    A trial, such as `dbt build --empty`, reads other tables than the models say.
    """

    def __init__(self, folder: Path, given: Mapping[str, Any], is_trial: bool = False) -> None:
        self.folder, self.given, self.project = folder, given, ProjectFile(folder)
        # As dbt read them, at the start.
        self._fixed = {
            CODE: [release.code_fingerprint(folder), is_trial],
            SEED_NAMES: [path.name for path in self._seeds()],
            SETTINGS: [
                repr(self.project.vars),
                repr(given),
                self._environment([self.project.path]),
            ],
            OWN_FILES: [
                release.fingerprint(folder, self.own_files),
                self._environment(self.own_files),
            ],
        }

    @cached_property
    def own_files(self) -> list[Path]:
        return release.source_files(
            self.folder, self.project.own_paths("model", "test", "seed", "snapshot")
        )

    def state(self, name: str) -> str:
        """A hash that changes when the input does."""
        return digest(self._fixed[name] if name in self._fixed else self._read(name)).hex()

    def _read(self, name: str) -> Any:
        if name == LANGUAGE_MODELS:
            from atwork.language.checkpoints import on_disk

            settings = located({**self.project.vars, **self.given}, self.folder)
            found = [on_disk(settings[role], role) for role in MODEL_ROLES]
            return [model.revision if model else None for model in found]
        if name == CHECK_PAGES:
            return (self.folder / folders.CHECKS_PAGE).exists()
        if name == JOURNAL:
            return (self.folder / JOURNAL).exists()
        if name == self.project.path.name:
            return folders.file_digest(self.project.path).hex()
        files = [*self._seeds(), *self.folder.glob(folders.SUGGESTIONS)]
        return [folders.file_digest(path).hex() for path in files if path.name.lower() == name]

    def _seeds(self) -> list[Path]:
        return folders.seed_files(self.folder, self.project.own_paths("seed"))

    def _environment(self, paths: list[Path]) -> list[str | None]:
        names = {name for path in paths for name in ENV_VAR.findall(path.read_bytes())}
        return [os.environ.get(name.decode()) for name in sorted(names)]
