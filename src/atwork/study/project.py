"""A study's dbt_project.yml, read without dbt."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import yaml

from atwork.errors import AtworkError

VENDOR = "vendor/atwork"
MODEL_ROLES = ("similarity_model", "embedding_model")
# The settings that may name a folder, with their defaults.
FOLDERS = {
    "similarity_model": "cross-encoder/stsb-roberta-base",
    "embedding_model": "sentence-transformers/all-MiniLM-L6-v2",
    "cache_dir": "cache",
}


class ProjectFile:
    def __init__(self, folder: Path) -> None:
        self.path = folder / "dbt_project.yml"
        try:
            self.config: dict[str, Any] = dict(yaml.safe_load(self.path.read_bytes()))
            declared = self.config.pop("vars", None) or {}
            self.vars: dict[str, Any] = declared | (declared.get(self.config["name"]) or {})
        except (yaml.YAMLError, AttributeError, KeyError, TypeError, ValueError) as error:
            raise AtworkError(f"{self.path} cannot be read as a dbt project: {error}") from None

    @property
    def is_vendored(self) -> bool:
        """A study runs a copy of the release's models, and a checkout the models themselves."""
        return any(path.startswith(VENDOR) for path in self.config.get("model-paths", []))

    def own_paths(self, *kinds: str) -> list[str]:
        paths = (path for kind in kinds for path in self.config.get(f"{kind}-paths", [f"{kind}s"]))
        return [path for path in paths if not path.startswith(VENDOR)]


def located(settings: Mapping[str, Any], folder: Path) -> dict[str, Any]:
    """The settings with their folders in full. No table keeps those, as a study may move."""
    found = dict(settings) | {"study_dir": str(folder)}
    for name, default in FOLDERS.items():
        found[name] = str(settings.get(name) or default)
        local = folder / Path(found[name]).expanduser()
        if name == "cache_dir" or local.is_dir():
            found[name] = str(local)
    return found


def public_name(model: str) -> str:
    """A model's name as results give it. A folder's path stays private."""
    return Path(model).name if Path(model).is_absolute() else model
