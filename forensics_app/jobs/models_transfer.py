"""Carrying models, in a folder, to a machine that has no network."""

import hashlib
import math
import tempfile
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from forensics_app.jobs.models import fetch_models, needed_models
from forensics_app.jobs.output import check_target, replacing
from forensics_app.models.hub import model_folder, models_folder, stored_at
from forensics_app.records.errors import ForensicsError
from forensics_app.records.progress import Progress, Step, silent
from forensics_app.records.request import DEFAULT_MODEL

_MANIFEST = "models.json"
_WHAT = "the models"
_MEGABYTE = 1_000_000
# No part begins with a dot, so no name in a manifest leads out of its folder.
_PART = r"[A-Za-z0-9_][A-Za-z0-9_. +=-]*"
_Path = Annotated[str, Field(pattern=rf"^{_PART}(/{_PART})*$")]


class _Carried(BaseModel):
    name: _Path
    revision: Annotated[str, Field(pattern="^[0-9a-f]{40}$")]
    files: dict[_Path, str]  # SHA-256


_LIST = TypeAdapter(Annotated[list[_Carried], Field(min_length=1)])


def export_models(
    folder: Path, model: str = DEFAULT_MODEL, progress: Progress = silent, force: bool = False
) -> list[str]:
    """Copies what an analysis with `model` needs, downloading it first. Returns the names."""
    if Path(model).expanduser().is_dir():
        raise ForensicsError(f"{model} is a folder, which you can copy as it is; drop --model.")
    manifest = folder / _MANIFEST
    with _faults_explained(folder):
        folder.mkdir(parents=True, exist_ok=True)
    check_target(manifest, what=_WHAT, force=force)
    fetch_models(model, progress)
    carried, held = [], {name: _files_in(model_folder(name)) for name in needed_models(model)}
    for name, paths in held.items():
        for copy in filter(Path.exists, (folder / name / path for path in paths)):
            check_target(copy, what=_WHAT, force=force)
    writing = partial(replacing, what=_WHAT, force=force)
    with _faults_explained(folder):
        manifest.unlink(missing_ok=True)  # it is written last, and vouches for a whole export
        for name, paths in held.items():
            source = model_folder(name)
            digests = _copy(name, paths, source, folder / name, progress, writing)
            carried.append(_Carried(name=name, revision=source.name, files=digests))
        with writing(manifest) as file:
            file.write_bytes(_LIST.dump_json(carried, indent=2))
    return [each.name for each in carried]


def import_models(folder: Path, progress: Progress = silent) -> list[str]:
    """Installs what `export_models` wrote. Unless every digest is right, nothing changes."""
    carried, store = _read_manifest(folder), models_folder()
    with _faults_explained(store):
        store.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".import-", dir=store) as waiting:
            for each in carried:
                _copy_checked(each, folder, Path(waiting), progress)
            for each in carried:
                _install(each, Path(waiting))
    return [each.name for each in carried]


def _files_in(folder: Path) -> list[str]:
    files = (path for path in folder.glob("**/[!.]*") if path.is_file())
    return sorted(path.relative_to(folder).as_posix() for path in files)


def _read_manifest(folder: Path) -> list[_Carried]:
    try:
        return _LIST.validate_json((folder / _MANIFEST).read_bytes())
    except (OSError, ValidationError) as fault:
        raise ForensicsError(
            f"{folder} has no readable {_MANIFEST}; give a folder that "
            "`forensics models --export` wrote to its end."
        ) from fault


def _copy_checked(model: _Carried, folder: Path, waiting: Path, progress: Progress) -> None:
    source = folder / model.name
    present = [path for path in model.files if (source / path).is_file()]
    digests = _copy(model.name, present, source, waiting / model.name, progress, nullcontext)
    for path, digest in model.files.items():
        if digests.get(path) != digest:
            how = "has changed since it was exported" if path in digests else "is missing"
            raise ForensicsError(
                f"{source / path} {how}, so no model was imported; export or copy the folder again."
            )


def _install(model: _Carried, waiting: Path) -> None:
    """In the layout of the hub client's cache. The reference comes last, and makes it count."""
    home = stored_at(model.name)
    for path in model.files:
        target = home / "snapshots" / model.revision / path
        target.parent.mkdir(parents=True, exist_ok=True)
        (waiting / model.name / path).replace(target)
    (home / "refs").mkdir(parents=True, exist_ok=True)
    (home / "refs" / "main").write_text(model.revision, encoding="ascii")


def _copy(
    name: str,
    paths: list[str],
    source: Path,
    target: Path,
    progress: Progress,
    writing: Callable[[Path], AbstractContextManager[Path]],
) -> dict[str, str]:
    """The digest of each file, from the very bytes that were written."""
    total = math.ceil(sum((source / path).stat().st_size for path in paths) / _MEGABYTE)
    done, digests = 0, {}
    for path in paths:
        (target / path).parent.mkdir(parents=True, exist_ok=True)
        hasher = hashlib.sha256()
        with (
            writing(target / path) as file,
            (source / path).open("rb") as original,
            file.open("wb") as copy,
        ):
            while block := original.read(8 * _MEGABYTE):
                hasher.update(block)
                done += copy.write(block)
                progress(Step(f"Copying {total:,} MB of {name}", done // _MEGABYTE, total))
        digests[path] = hasher.hexdigest()
    return digests


@contextmanager
def _faults_explained(target: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise ForensicsError(
            f"The models could not be copied to {target} ({error.strerror}); check that both "
            "drives are connected, and that this folder is writable and has room."
        ) from error
