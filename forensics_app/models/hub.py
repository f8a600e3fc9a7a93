"""Finds a model's files. A model is downloaded once, and read from disk ever after."""

import hashlib
import json
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from forensics_app.models.cache import ResultCache, cache_key
from forensics_app.models.fetch import download
from forensics_app.records.errors import ForensicsError
from forensics_app.records.progress import Progress, silent

PATCH_MODEL = "facebook/dinov2-small"

_SETTINGS = (".json", ".jinja", ".txt", ".model")
_CLOCK_STEP_NS = 2_000_000_000  # the coarsest of any file system


@dataclass(frozen=True)
class Fingerprint:
    """What a model's files held when they were read."""

    weights: str  # SHA-256
    identity: str  # of the weights, the tokenizer and the settings; it keys the cache
    revision: str  # empty for a folder of the user's own
    stamp: str  # `folder_stamp` at the time


def model_folder(name: str, progress: Progress = silent) -> Path:
    """The folder of a model given by hub name or by path. It is downloaded if need be."""
    if (folder := local_folder(name)) is None:
        download([name], progress)
        if (folder := local_folder(name)) is None:
            raise ForensicsError(
                f"The model {name} arrived without whole safetensors weights; "
                "try again, or choose a model that has them."
            )
    return folder


def local_folder(name: str) -> Path | None:
    """As `model_folder`, but None for a model that is not here. It never uses the network."""
    folder = Path(name).expanduser()
    if not folder.is_dir():
        return _downloaded(name)
    if not _is_whole(folder):
        raise ForensicsError(
            f"The folder {name} holds no whole model; "
            "choose one with a config.json and all its safetensors weights."
        )
    return folder


def models_folder() -> Path:
    """Where downloaded models are kept: the hub client's own cache, which `HF_HOME` moves."""
    from huggingface_hub import constants

    return Path(constants.HF_HUB_CACHE)


def stored_at(name: str) -> Path:
    """The folder that holds every revision of a hub model."""
    return models_folder() / "--".join(["models", *name.split("/")])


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


def fingerprint(folder: Path, cache: ResultCache) -> Fingerprint:
    """Hashing a large model takes a minute, so that digest is kept until a file is written to."""
    stamp = folder_stamp(folder)
    key = cache_key("weights digest", stamp)
    if (stored := cache.get(key)) is not None:
        weights = str(stored["digest"])
    else:
        settled = time.time_ns() - _CLOCK_STEP_NS  # a later write could leave a time unchanged
        weights = weights_digest(folder)
        if all(0 < _change_time(path) < settled for path in weights_files(folder)):
            cache.put(key, {"digest": np.array(weights)})
    settings = [(p.name, hashlib.sha256(p.read_bytes()).digest()) for p in _settings_files(folder)]
    revision = folder.name if folder.parent.name == "snapshots" else ""
    return Fingerprint(weights, cache_key(weights, settings), revision, stamp)


def folder_stamp(folder: Path) -> str:
    """Changes when any of a model's files is written to, even if its size and date are put back."""
    files = [(path, path.stat()) for path in weights_files(folder) + _settings_files(folder)]
    return cache_key(
        *((str(p.resolve()), s.st_ino, s.st_size, s.st_mtime_ns, _change_time(p)) for p, s in files)
    )


def _settings_files(folder: Path) -> list[Path]:
    return sorted(p for p in folder.iterdir() if p.suffix in _SETTINGS and p.is_file())


def _change_time(path: Path) -> int:
    """The time of change that the system keeps and copying tools leave alone; 0 or less if none."""
    if sys.platform == "win32":  # where st_ctime is the time of creation
        import ctypes
        import msvcrt

        basic_info = (ctypes.c_int64 * 5)()
        with path.open("rb") as file:
            handle = ctypes.c_void_p(msvcrt.get_osfhandle(file.fileno()))
            ctypes.windll.kernel32.GetFileInformationByHandleEx(handle, 0, basic_info, 40)
        return int(basic_info[3]) * 100 - 11_644_473_600 * 10**9  # it counts from 1601
    return path.stat().st_ctime_ns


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
