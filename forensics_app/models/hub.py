"""Finds a model's files. A model is downloaded once, and read from disk ever after."""

import hashlib
import json
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from forensics_app.models.cache import ResultCache, cache_key, shared_cache
from forensics_app.models.fetch import download
from forensics_app.records.alignment import MULTILINGUAL_MODEL, SENTENCE_MODEL
from forensics_app.records.errors import ForensicsError
from forensics_app.records.progress import Progress, silent
from forensics_app.records.request import DEFAULT_MODEL

PATCH_MODEL = "facebook/dinov2-small"
DETECTOR_MODEL = "google/owlvit-base-patch32"

_SETTINGS = (".json", ".jinja", ".txt", ".model")
_CLOCK_STEP_NS = 2_000_000_000  # the coarsest of any file system


@dataclass(frozen=True)
class Published:
    """A model as it was when the product's published figures were measured."""

    megabytes: int
    revision: str
    weights_sha256: str


PUBLISHED = {
    DEFAULT_MODEL: Published(
        1020,
        "753c1752602b5e739af7a7fa6947a635051897a3",
        "d05b567eeaf534e83d375551f068ed57b5f52d37c657197f644af5ef9db091a2",
    ),
    PATCH_MODEL: Published(
        88,
        "ed25f3a31f01632728cabb09d1542f84ab7b0056",
        "ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1",
    ),
    DETECTOR_MODEL: Published(
        615,
        "cbc355fb364588351c5d51c7f74465e8e7ec6f72",
        "4dbe0399f0b7d7c8dddf1535a98769cc30743bebc877aea681998c8d984ce52b",
    ),
    SENTENCE_MODEL: Published(
        92,
        "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
        "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
    ),
    MULTILINGUAL_MODEL: Published(
        480,
        "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
        "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
    ),
}


@dataclass(frozen=True)
class Fingerprint:
    """What a model's files held when they were read."""

    folder: Path
    weights: str  # SHA-256
    identity: str  # of the weights, the tokenizer and the settings; it keys the cache
    stamp: str

    @property
    def revision(self) -> str:
        """Its commit on the hub. Empty for a folder of the user's own."""
        return self.folder.name if self.folder.parent.name == "snapshots" else ""

    def is_current(self) -> bool:
        return _is_whole(self.folder) and _stamp(self.folder) == self.stamp


def model_folder(name: str, progress: Progress = silent) -> Path:
    """The folder of a model given by hub name or by path. It is downloaded if need be."""
    if (folder := local_folder(name)) is None:
        download_models([name], progress)
        return model_folder(name)
    return folder


def download_models(names: Sequence[str], progress: Progress) -> None:
    """Each default model comes at its pinned commit, and any other at its latest."""
    download({n: PUBLISHED[n].revision if n in PUBLISHED else "main" for n in names}, progress)
    for name in names:
        if local_folder(name) is not None:
            continue
        if name in PUBLISHED:
            raise ForensicsError(
                f"The hub no longer has the weights of {name} that the product was measured with; "
                "carry them from another machine with `forensics models --export` and `--import`."
            )
        raise ForensicsError(
            f"The model {name} arrived without whole safetensors weights; "
            "try again, or choose a model that has them."
        )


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
    stamp = _stamp(folder)
    key = cache_key("weights digest", stamp)
    if (stored := cache.get(key)) is not None:
        weights = str(stored["digest"])
    else:
        settled = time.time_ns() - _CLOCK_STEP_NS  # a later write could leave a time unchanged
        weights = weights_digest(folder)
        if all(0 < _change_time(path) < settled for path in weights_files(folder)):
            cache.put(key, {"digest": np.array(weights)})
    settings = [(p.name, hashlib.sha256(p.read_bytes()).digest()) for p in _settings_files(folder)]
    return Fingerprint(folder, weights, cache_key(weights, settings), stamp)


def _stamp(folder: Path) -> str:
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
    """The hub's client keeps many revisions, and any program may move the one called "main"."""
    home = stored_at(name)
    whole = sorted(filter(_is_whole, home.glob("snapshots/*")), key=lambda f: -f.stat().st_mtime)
    main = home / "refs" / "main"
    if pin := PUBLISHED.get(name):
        wanted = pin.revision
    else:
        wanted = main.read_text("ascii", "replace").strip() if main.is_file() else ""
    if (folder := home / "snapshots" / wanted) in whole:
        return folder
    if pin:  # another commit serves only if it has the very same weights
        whole = [f for f in whole if fingerprint(f, shared_cache()).weights == pin.weights_sha256]
    return whole[0] if whole else None
