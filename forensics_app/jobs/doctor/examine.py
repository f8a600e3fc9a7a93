"""Checks the device, memory, disk and models, and runs every check in order."""

import shutil
import tempfile
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

import psutil

from forensics_app.intake.programs import find_program
from forensics_app.jobs.doctor.diagnosis import Broken, Diagnosis, probe, run_quietly
from forensics_app.jobs.doctor.fixes import CARD_QUERY, pip_fix, torch_arguments, torch_build
from forensics_app.jobs.doctor.libraries import (
    check_packages,
    check_programs,
    check_reports,
    check_window,
    reinstall,
)
from forensics_app.jobs.models import download_megabytes, missing_models, needed_models
from forensics_app.models.cache import cache_file, cache_limit
from forensics_app.models.hub import (
    PUBLISHED,
    model_folder,
    models_folder,
    stored_at,
    weights_digest,
    weights_files,
)
from forensics_app.models.tiers import fitting_tiers
from forensics_app.records.errors import ForensicsError
from forensics_app.records.paths import cache_folder
from forensics_app.records.progress import Progress, Step, silent
from forensics_app.reporting.wording import series

_PCI_DEVICES = Path("/sys/bus/pci/devices")
_NVIDIA, _DISPLAY_CLASS = "0x10de", "0x03"
_NEEDED_GB = 6
_WORKING_BYTES = 2e9
_TORCH = """
import torch
from forensics_app.models.device import Placement, describe_device, free_bytes
placed = Placement()
found = {"version": str(torch.__version__), "cuda": torch.version.cuda, "device": placed.device}
found |= {"name": describe_device(placed.device), "fallback": placed.fallback}
found |= {"format": placed.number_format(True), "free": free_bytes(placed.device)}
"""


def examine(progress: Progress = silent) -> list[Diagnosis]:
    """Runs every check. It uses no network, and loads no torch, Qt or Pango in this process."""
    checks: dict[str, Callable[[], Diagnosis | Iterable[Diagnosis]]] = {
        "packages": check_packages,
        "device": check_device,
        "memory": check_memory,
        "disk": check_disk,
        "models": check_models,
        "pdf": check_reports,
        "window": check_window,
        "scans": check_programs,
    }
    diagnoses: list[Diagnosis] = []
    for done, (name, check) in enumerate(checks.items()):
        progress(Step("Checking the installation", done, len(checks)))
        try:
            found = check()
            diagnoses += [found] if isinstance(found, Diagnosis) else found
        except Exception as fault:  # one broken part must not hide what the other checks find
            said = f"The check itself failed ({type(fault).__name__}: {fault})."
            diagnoses.append(Diagnosis(name, "fault", said, "Install CC:DAE Forensics again."))
    return diagnoses


def check_device() -> Diagnosis:
    try:
        torch = probe(_TORCH)
    except Broken as fault:
        return Diagnosis(
            "device", "fault", f"torch cannot be loaded ({fault}).", reinstall("torch")
        )
    version, name, seen = torch["version"], torch["name"], _nvidia_card()
    if torch["device"] != "cpu" or not (seen or torch["fallback"]):
        found = f"Models run on the {name} in {torch['format']}, with torch {version}."
        advice = "" if torch["device"] == "cpu" else _advice(torch["free"], torch["format"])
        return Diagnosis("device", "ok", found + advice)
    card, build = seen or ("a GPU", None)
    if torch["fallback"]:
        found = torch["fallback"].replace("models ran", "models run")
    elif torch["cuda"] is None:
        found = f"There is {card}, but torch {version} is a CPU-only build and cannot use it."
    else:
        found = f"There is {card}, but torch {version} cannot reach it, so models run on the CPU."
    if build and build != f"cu{torch['cuda']}".replace(".", ""):
        fix = pip_fix(*torch_arguments(version.partition("+")[0], build))
    else:
        fix = (
            f"To use it, install a driver for CUDA {torch['cuda'] or '12.6'} or later, close other "
            "programs that use it, and check CUDA_VISIBLE_DEVICES. The oldest cards cannot be used."
        )
    return Diagnosis("device", "warning", found, fix)


def _advice(free: int, number_format: str) -> str:
    fitting, room = fitting_tiers(free, number_format), f" With {free / 1e9:.0f} GB free,"
    if len(fitting) < 2:
        return f"{room} no recommended model larger than the default fits."
    model = fitting[-1].model
    return (
        f"{room} the largest recommended model that fits is {model}. "
        f"Before it can make findings, run `forensics calibrate --model {model}`."
    )


def check_memory() -> Diagnosis:
    total = psutil.virtual_memory().total / 1e9
    if total >= _NEEDED_GB:
        return Diagnosis("memory", "ok", f"{total:.0f} GB.")
    return Diagnosis(
        "memory",
        "warning",
        f"{total:.1f} GB, and a comparison on the CPU needs about {_NEEDED_GB}.",
        "Close other programs, or choose --model HuggingFaceTB/SmolVLM-256M-Instruct, after "
        "`forensics calibrate` with the same option.",
    )


def _nvidia_card() -> tuple[str, str | None] | None:
    """The card in words, and the build of torch that suits it."""
    if program := find_program("nvidia-smi", "NVIDIA Corporation/NVSMI/nvidia-smi"):
        with suppress(Broken):
            ran = run_quietly(program, *CARD_QUERY)
            if ran.returncode == 0 and (cards := ran.stdout.strip().splitlines()):
                return f"an NVIDIA card ({cards[0].partition(',')[0]})", torch_build(cards[0])
    for device in _PCI_DEVICES.glob("*"):  # Linux lists a card that has no driver, too
        with suppress(OSError):
            vendor, kind = ((device / name).read_text("ascii") for name in ("vendor", "class"))
            if vendor.startswith(_NVIDIA) and kind.startswith(_DISPLAY_CLASS):
                return "an NVIDIA card", None
    return None


def check_models() -> Diagnosis:
    """Reads every byte of the default models' weights."""
    if missing := missing_models():
        return Diagnosis(
            "models",
            "fault",
            f"Not downloaded yet: {series(missing)} ({download_megabytes(missing):,} MB).",
            "Run `forensics models`, or with no network `forensics models --import DIR`.",
        )
    changed = []
    for name in needed_models():
        if not _is_readable(folder := model_folder(name)):
            return Diagnosis("models", "fault", f"{name} is damaged.", _fetch_again([name]))
        if weights_digest(folder) != PUBLISHED[name].weights_sha256:
            changed.append(name)
    if changed:
        return Diagnosis(
            "models",
            "warning",
            f"The weights of {series(changed)} are not those that the published figures were "
            "measured with: they are damaged, or have been replaced.",
            _fetch_again(changed),
        )
    found = f"All {len(PUBLISHED)} are in {models_folder()}, and their digests are right."
    return Diagnosis("models", "ok", found)


def check_disk() -> Diagnosis:
    needs = [("the result cache", cache_folder(), "FORENSICS_CACHE", _WORKING_BYTES)]
    needs.append(("temporary files", Path(tempfile.gettempdir()), "TMPDIR", _WORKING_BYTES))
    if megabytes := download_megabytes(missing_models()):
        needs.insert(0, ("the models", models_folder(), "HF_HOME", megabytes * 1e6))
    for what, folder, variable, needed in needs:
        fix = f"set {variable} to another folder."
        try:
            free = _free_bytes(folder)
        except OSError as error:
            found = f"{folder}, for {what}, cannot be written to ({error.strerror})."
            return Diagnosis("disk", "fault", found, f"Get the right to write there, or {fix}")
        if free < needed:
            room = f"{free / 1e9:.1f} GB free, and {needed / 1e9:.1f} are needed"
            found = f"{folder}, for {what}, has {room}."
            return Diagnosis("disk", "warning", found, f"Make room, or {fix}")
    try:
        limit = cache_limit() / 1e9
    except ForensicsError as error:
        return Diagnosis("disk", "fault", "The cache has no valid limit.", str(error))
    cache, held = cache_folder(), cache_file().stat().st_size if cache_file().exists() else 0
    found = (
        f"{_free_bytes(cache) / 1e9:,.0f} GB free. "
        f"The cache in {cache} holds {held / 1e6:,.0f} MB, of at most {limit:g} GB."
    )
    return Diagnosis("disk", "ok", found)


def _is_readable(folder: Path) -> bool:
    from safetensors import SafetensorError, safe_open

    try:
        for path in weights_files(folder):
            with safe_open(path, "numpy"):
                pass
    except (SafetensorError, OSError):
        return False
    return True


def _fetch_again(names: list[str]) -> str:
    return f"Delete {series([str(stored_at(name)) for name in names])}, and run `forensics models`."


def _free_bytes(folder: Path) -> int:
    """Raises `OSError` unless the folder can be written to, or made."""
    nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    with tempfile.TemporaryFile(dir=nearest):
        return shutil.disk_usage(nearest).free
