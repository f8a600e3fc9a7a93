"""Downloads models from the hub. Nothing else in the product uses the network."""

import errno
import io
import math
import os
import threading
from collections.abc import Iterator, Mapping
from concurrent.futures import Future, wait
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from forensics_app.records.errors import Cancelled, ForensicsError
from forensics_app.records.progress import Progress, Step

_WANTED = ["*.json", "*.safetensors", "*.txt", "*.model", "*.jinja"]
_UNWANTED = ["onnx/*", "openvino/*", "original/*"]
_MEGABYTE = 1_000_000
_POLL_SECONDS = 0.25


@dataclass(frozen=True)
class _File:
    model: str
    revision: str
    path: str
    size: int


def download(revisions: Mapping[str, str], progress: Progress) -> None:
    """Downloads each named model at the given revision.

    Its steps count megabytes of all the models together, and come on the caller's thread.
    After a fault or a cancellation, files that had arrived whole are kept.
    """
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    what = next(iter(revisions)) if len(revisions) == 1 else f"{len(revisions)} models"
    progress(Step(f"Asking the model hub for {what}"))
    transfer = _Transfer([file for model in revisions.items() for file in _listing(*model)])
    total = math.ceil(sum(file.size for file in transfer.files) / _MEGABYTE)
    stage = f"Downloading {total:,} MB for {what}, needed only once"
    progress(Step(stage, 0, total))
    threading.Thread(target=transfer.run, name="download", daemon=True).start()
    try:
        while not wait([transfer.outcome], _POLL_SECONDS).done:
            progress(Step(stage, min(transfer.arrived // _MEGABYTE, total), total))
    finally:
        transfer.abandoned = True
    transfer.outcome.result()
    progress(Step(stage, total, total))


def _listing(name: str, revision: str) -> list[_File]:
    from huggingface_hub import list_repo_tree
    from huggingface_hub.utils import filter_repo_objects

    with _faults_explained(name):
        try:
            entries = list(list_repo_tree(name, recursive=True, revision=revision))
        except Exception as fault:
            if revision == "main" or _status(fault) not in (403, 404):
                raise
            # A mirror may hold only the latest commit, which serves if its weights are the same.
            revision = "main"
            entries = list(list_repo_tree(name, recursive=True))
        sizes = {entry.path: entry.size for entry in entries if hasattr(entry, "size")}
    paths = filter_repo_objects(sizes, allow_patterns=_WANTED, ignore_patterns=_UNWANTED)
    # Weights come last, so that a folder which has them has everything.
    in_order = sorted(paths, key=lambda path: (path.endswith(".safetensors"), path))
    return [_File(name, revision, path, sizes[path]) for path in in_order]


class _Transfer:
    """Has a thread to itself, since the hub's client counts bytes on threads of its own."""

    def __init__(self, files: list[_File]) -> None:
        self.files = files
        self.arrived = 0
        self.abandoned = False
        self.outcome: Future[None] = Future()

    def run(self) -> None:
        try:
            for file in self.files:
                before = self.arrived
                self._fetch(file, before)
                self._count(before + file.size)
        except Exception as fault:
            self.outcome.set_exception(fault)
        else:
            self.outcome.set_result(None)

    def _fetch(self, file: _File, before: int) -> None:
        from huggingface_hub import hf_hub_download
        from tqdm import tqdm

        count = self._count

        class Counter(tqdm):
            monitor_interval = 0

            def __init__(self, **options: Any) -> None:
                super().__init__(**options | {"file": io.StringIO(), "disable": False})

            def update(self, n: float | None = 1) -> None:
                self.n += n or 0
                # The client may keep a second bar for the same bytes.
                count(before + min(int(self.n), file.size))

        with _faults_explained(file.model):
            hf_hub_download(file.model, file.path, revision=file.revision, tqdm_class=Counter)

    def _count(self, arrived: int) -> None:
        if self.abandoned:
            raise Cancelled
        self.arrived = max(self.arrived, arrived)


@contextmanager
def _faults_explained(name: str) -> Iterator[None]:
    from huggingface_hub import errors

    try:
        yield
    except Exception as fault:  # the hub's client passes on the faults of several HTTP libraries
        if isinstance(fault, errors.HFValidationError) or _status(fault) in (401, 403, 404):
            raise ForensicsError(
                f"There is no model or folder named {name} that you can reach; check the "
                "spelling, or log in to the model hub if the model is restricted."
            ) from fault
        if isinstance(fault, OSError) and fault.errno in (errno.ENOSPC, errno.EACCES, errno.EROFS):
            raise ForensicsError(
                f"The model {name} could not be saved ({fault.strerror}); make room, or set "
                "HF_HOME to a folder that you can write to."
            ) from fault
        raise ForensicsError(
            f"The model {name} could not be downloaded; check the network connection, or carry "
            "it from another machine with `forensics models --export` and `--import`."
        ) from fault


def _status(fault: BaseException | None) -> int | None:
    """The HTTP status behind a fault, which the hub's client may have wrapped in another."""
    while fault is not None:
        if (response := getattr(fault, "response", None)) is not None:
            return int(response.status_code)
        fault = fault.__cause__
    return None
