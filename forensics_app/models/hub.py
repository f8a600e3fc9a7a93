"""Finds a model's files. A model is downloaded once, and read from disk ever after."""

import hashlib
import json
import os
from pathlib import Path

from forensics_app.records.errors import ForensicsError
from forensics_app.records.progress import Progress, Step, silent

_WANTED = ["*.json", "*.safetensors", "*.txt", "*.model", "*.jinja"]
_UNWANTED = ["onnx/*", "openvino/*", "original/*"]


def model_folder(name: str, progress: Progress = silent) -> Path:
    """The folder of a model given by hub name or by path."""
    folder = Path(name).expanduser()
    if folder.is_dir():
        if not _is_whole(folder):
            raise ForensicsError(
                f"The folder {name} holds no whole model; "
                "choose one with a config.json and all its safetensors weights."
            )
        return folder
    if (downloaded := _downloaded(name)) is not None:
        return downloaded
    progress(Step(f"Downloading {name}, which is needed only once"))
    return _download(name)


def weights_files(folder: Path) -> list[Path]:
    index = folder / "model.safetensors.index.json"
    if index.is_file():
        shards = json.loads(index.read_text(encoding="utf-8"))["weight_map"].values()
        return [folder / shard for shard in sorted(set(shards))]
    return sorted(folder.glob("*.safetensors"))


def weights_digest(folder: Path) -> str:
    """SHA-256 of the weights files, joined in order of name."""
    hasher = hashlib.sha256()
    for path in weights_files(folder):
        with path.open("rb") as file:
            while block := file.read(1 << 22):
                hasher.update(block)
    return hasher.hexdigest()


def _is_whole(folder: Path) -> bool:
    try:
        weights = weights_files(folder)
    except (ValueError, KeyError):
        return False
    return bool(weights) and all(path.is_file() for path in [folder / "config.json", *weights])


def _downloaded(name: str) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    try:
        config = try_to_load_from_cache(name, "config.json")
    except ValueError:
        return None
    if not isinstance(config, str):
        return None
    folder = Path(config).parent
    return folder if _is_whole(folder) else None


def _download(name: str) -> Path:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import errors, snapshot_download

    unknown = ForensicsError(
        f"There is no model or folder named {name} that you can reach; check the spelling, "
        "or log in to the model hub if the model is restricted."
    )
    try:
        # Weights come last, so that a folder which has them has everything.
        snapshot_download(
            name, allow_patterns=_WANTED, ignore_patterns=[*_UNWANTED, "*.safetensors"]
        )
        folder = Path(snapshot_download(name, allow_patterns=_WANTED, ignore_patterns=_UNWANTED))
    except (errors.HFValidationError, errors.RepositoryNotFoundError) as fault:
        raise unknown from fault
    except Exception as fault:  # the hub's client passes on the faults of several HTTP libraries
        if _status(fault) in (401, 403, 404):
            raise unknown from fault
        raise _download_failed(name) from fault
    if not _is_whole(folder):
        raise ForensicsError(
            f"The model {name} arrived without whole safetensors weights; "
            "try again, or choose a model that has them."
        )
    return folder


def _status(fault: BaseException | None) -> int | None:
    """The HTTP status behind a fault, which the hub's client may have wrapped in another."""
    while fault is not None:
        if (response := getattr(fault, "response", None)) is not None:
            return int(response.status_code)
        fault = fault.__cause__
    return None


def _download_failed(name: str) -> ForensicsError:
    return ForensicsError(
        f"The model {name} could not be downloaded; check the network connection and the free "
        "disk space, or give --model a folder that holds it."
    )
