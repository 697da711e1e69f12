"""Find a model's files, and name their revision, without loading the model."""

import hashlib
import json
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from atwork.errors import AtworkError
from atwork.study.folders import file_digest

SMALL_FILES = ["*.json", "*.txt", "*.model"]
WEIGHTS = ("model*.safetensors", "pytorch_model*.bin")
VOCABULARIES = ("tokenizer.json", "vocab.txt", "merges.txt", "*.model")
NOT_A_SCORER = (
    "The model '{}' is not a cross-encoder that gives one similarity score from 0 to 1. "
    "Set similarity_model to one, such as cross-encoder/stsb-roberta-base."
)
MODULES = "modules.json"  # the steps of a sentence-transformers model, each with a folder


@dataclass(frozen=True)
class Checkpoint:
    name: str
    folder: Path
    revision: str


def locate(name: str, role: str, revision: str | None = None) -> Checkpoint:
    """Resolve a folder or a hub name. The hub is asked only if no whole copy is on disk."""
    found = on_disk(name, role, revision) or _download(name, revision)
    if revision not in (None, found.revision):
        raise AtworkError(f"This machine's copy of '{name}' differs from the study's: update it.")
    if lacking := _lacks(found.folder):
        raise AtworkError(f"The model '{name}' lacks {lacking}. Copy or download all of it again.")
    if role == "similarity_model":
        _require_classifier(found)
    return found


def check(name: str, role: str) -> None:
    """Refuse what `locate` would, as far as that shows without the hub."""
    from huggingface_hub.utils import validate_repo_id

    if Path(name).is_dir() or on_disk(name, role):
        locate(name, role)
        return
    try:
        validate_repo_id(name)
    except ValueError:
        raise AtworkError(f"The model '{name}' is neither a folder nor a hub's name.") from None


def _require_classifier(checkpoint: Checkpoint) -> None:
    """Given a network with no head, the library would add an untrained one and carry on."""
    with suppress(OSError, ValueError):
        config = json.loads((checkpoint.folder / "config.json").read_bytes())
        kinds, labels = config.get("architectures") or [], config.get("id2label") or [0]
        if len(labels) == 1 and any(kind.endswith("SequenceClassification") for kind in kinds):
            return
    raise AtworkError(NOT_A_SCORER.format(checkpoint.name))


def on_disk(name: str, role: str, revision: str | None = None) -> Checkpoint | None:
    """The folder of that name, or a whole copy in the hub's cache."""
    if Path(name).is_dir():
        return Checkpoint(name, Path(name), _fingerprint(Path(name)))
    from huggingface_hub import try_to_load_from_cache

    try:
        config = try_to_load_from_cache(name, "config.json", revision=revision)
    except ValueError:  # not a hub name
        return None
    if not isinstance(config, str) or _lacks(folder := Path(config).parent):
        return None
    # Another program may have fetched the network alone, and not the steps that follow it.
    if role == "embedding_model" and not try_to_load_from_cache(name, MODULES, revision=revision):
        return None
    return Checkpoint(name, folder, folder.name)


def _modules(folder: Path) -> list[tuple[str, Path]]:
    """Each step's class and folder. The first is the network."""
    try:
        steps = json.loads((folder / MODULES).read_bytes())
        return [(step["type"].rpartition(".")[2], folder / step["path"]) for step in steps]
    except OSError, ValueError, LookupError:  # a plain network, or damage that loading names
        return [("Transformer", folder)]


def _fingerprint(folder: Path) -> str:
    fingerprint = hashlib.sha256()
    for part in dict.fromkeys([folder, *(path for _, path in _modules(folder))]):
        for pattern in (*SMALL_FILES, *WEIGHTS):
            for path in sorted(part.glob(pattern)):
                fingerprint.update(file_digest(path))
    return fingerprint.hexdigest()[:40]


def _lacks(folder: Path) -> str | None:
    """Without its vocabulary a model still loads, and gives every text the same score."""
    for kind, part in _modules(folder):
        if kind in ("Transformer", "Pooling", "Dense") and not (part / "config.json").is_file():
            return str(part.relative_to(folder) / "config.json")
        if kind in ("Transformer", "Dense") and not _has_weights(part):
            return "some or all of its weights"
        if kind == "Transformer" and not any(any(part.glob(name)) for name in VOCABULARIES):
            return "its tokenizer's files"
    return None


def _has_weights(folder: Path) -> bool:
    for pattern in WEIGHTS:
        whole = pattern.replace("*", "")
        with suppress(OSError, ValueError, LookupError):
            shards = json.loads((folder / f"{whole}.index.json").read_bytes())["weight_map"]
            if all((folder / shard).is_file() for shard in shards.values()):
                return True
        if (folder / whole).is_file():
            return True
    return False


def _download(name: str, revision: str | None) -> Checkpoint:
    from huggingface_hub import hf_hub_download, snapshot_download
    from huggingface_hub.errors import EntryNotFoundError

    try:
        folder = Path(snapshot_download(name, revision=revision, allow_patterns=SMALL_FILES))
        with suppress(EntryNotFoundError):  # the cache then knows that there is none
            hf_hub_download(name, MODULES, revision=revision)
        for _, part in _modules(folder):
            for pattern in WEIGHTS:
                if not _has_weights(part):
                    wanted = (part.relative_to(folder) / pattern).as_posix()
                    snapshot_download(name, revision=revision, allow_patterns=wanted)
    except Exception as error:  # the hub's client raises its HTTP library's errors too
        raise AtworkError(
            f"The model '{name}' is not a folder and could not be downloaded "
            f"({str(error).splitlines()[0]}). Check the name and the connection, "
            "or give the folder of a downloaded copy."
        ) from error
    return Checkpoint(name, folder, folder.name)
