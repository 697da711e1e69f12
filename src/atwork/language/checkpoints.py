"""Find a model's files, and name their revision, without loading the model."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from atwork.errors import AtworkError

SMALL_FILES = ["*.json", "*.txt", "*.model"]
WEIGHTS = ("model*.safetensors", "pytorch_model*.bin")


@dataclass(frozen=True)
class Checkpoint:
    name: str
    folder: Path
    revision: str


def locate(name: str, revision: str | None = None) -> Checkpoint:
    """Resolve a folder or a hub name. The hub is asked only if no whole copy is on disk."""
    if Path(name).is_dir():
        found = Checkpoint(name, Path(name), _fingerprint(Path(name)))
    else:
        folder = _on_disk(name, revision) or _download(name, revision)
        found = Checkpoint(name, folder, folder.name)
    if revision not in (None, found.revision):
        raise AtworkError(f"This machine's copy of '{name}' differs from the study's: update it.")
    return found


def _fingerprint(folder: Path) -> str:
    fingerprint = hashlib.sha256()
    for pattern in (*SMALL_FILES, *WEIGHTS):
        for path in sorted(folder.glob(pattern)):
            with path.open("rb") as file:
                fingerprint.update(hashlib.file_digest(file, "sha256").digest())
    return fingerprint.hexdigest()[:40]


def _has_weights(folder: Path) -> bool:
    return any(any(folder.glob(pattern)) for pattern in WEIGHTS)


def _on_disk(name: str, revision: str | None) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    try:
        config = try_to_load_from_cache(name, "config.json", revision=revision)
    except ValueError:  # not a hub name
        return None
    folder = Path(config).parent if isinstance(config, str) else None
    return folder if folder and _has_weights(folder) else None


def _download(name: str, revision: str | None) -> Path:
    from huggingface_hub import snapshot_download

    try:
        # Weights come last, so that a copy which has them is whole.
        folder = Path(snapshot_download(name, revision=revision, allow_patterns=SMALL_FILES))
        for pattern in WEIGHTS:
            snapshot_download(name, revision=revision, allow_patterns=pattern)
            if _has_weights(folder):
                return folder
        raise FileNotFoundError("it has no PyTorch weights")
    except Exception as error:  # the hub's client raises its HTTP library's errors too
        raise AtworkError(
            f"The model '{name}' is not a folder and could not be downloaded "
            f"({str(error).splitlines()[0]}). Check the name and the connection, "
            "or give the folder of a downloaded copy."
        ) from error
