"""The calibrations on this computer: a file for each weights digest, which is also the export."""

import hashlib
import json
import math
import os
import re
import secrets
from contextlib import suppress
from pathlib import Path

from forensics_app.records.calibration import Calibration
from forensics_app.records.errors import ForensicsError
from forensics_app.records.paths import preferences_folder

_FORMAT = "CC:DAE Forensics calibration"
_MOST_BYTES = 1_000_000


def calibrations_folder() -> Path:
    """Not in the cache: findings rest on these, and may not change because it was emptied."""
    return Path(os.environ.get("FORENSICS_CALIBRATIONS") or preferences_folder() / "calibrations")


def stored_calibration(digest: str) -> Calibration | None:
    """One that is damaged counts as none, since the fix is the same."""
    with suppress(ForensicsError, OSError):
        calibration = read_calibration(calibrations_folder() / f"{digest}.json")
        return calibration if calibration.digest == digest else None
    return None


def stored_calibrations() -> list[Calibration]:
    found = (stored_calibration(path.stem) for path in sorted(calibrations_folder().glob("*.json")))
    return [one for one in found if one]


def store_calibration(calibration: Calibration) -> None:
    path = calibrations_folder() / f"{calibration.digest}.json"
    partial = path.with_suffix(f".{secrets.token_hex(4)}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        write_calibration(calibration, partial)
        partial.replace(path)
    except OSError as fault:
        raise ForensicsError(
            f"The calibration could not be stored in {path.parent} ({fault.strerror}); "
            "set FORENSICS_CALIBRATIONS to a folder that can be written."
        ) from fault


def write_calibration(calibration: Calibration, path: Path) -> None:
    from forensics_app.records.codec import to_plain  # a bare GPU host has no pydantic

    plain = to_plain(calibration)
    whole = {"format": _FORMAT, "sha256": _checksum(plain), "calibration": plain}
    path.write_text(json.dumps(whole, indent=1), encoding="utf-8")


def read_calibration(path: Path) -> Calibration:
    with path.open("rb") as file:
        content = file.read(_MOST_BYTES)
    from forensics_app.records.codec import from_plain

    try:
        whole = json.loads(content)
        calibration = from_plain(Calibration, whole["calibration"])
        if (
            (whole["format"], whole["sha256"]) == (_FORMAT, _checksum(whole["calibration"]))
            and re.fullmatch("[0-9a-f]{64}", calibration.digest)
            and all(map(math.isfinite, calibration.bars.values()))
            and all(r.conditions["model_digest"] == calibration.digest for r in calibration.rates)
        ):
            return calibration
    except (ValueError, KeyError, TypeError, RecursionError):
        pass
    fault = "is damaged, or was edited" if _FORMAT.encode() in content else "is not a calibration"
    raise ForensicsError(
        f"{path} {fault}; make one with `forensics calibrate --model NAME --export FILE`."
    )


def _checksum(plain: object) -> str:
    """Of the values, so that line ends which changed on the way do no harm."""
    return hashlib.sha256(json.dumps(plain, sort_keys=True).encode()).hexdigest()
