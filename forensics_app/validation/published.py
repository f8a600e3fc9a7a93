"""The validation results that reports may quote: shipped, calibrated or measured here."""

import json
from dataclasses import replace
from pathlib import Path

from forensics_app.analysis.calibrations import stored_calibrations
from forensics_app.models.cache import cache_key
from forensics_app.records.codec import from_plain, to_plain
from forensics_app.records.errors import ForensicsError
from forensics_app.records.method import METHOD_VERSION
from forensics_app.records.paths import cache_folder
from forensics_app.records.suite import SuiteResult

_SHIPPED = Path(__file__).parent / "results"
_LEAST_ITEMS = 20  # a smaller run only shows that a suite works
_NOT_MEASURED = ("model", "device")  # settings that say where the weights are, and where they ran


def published_results() -> tuple[SuiteResult, ...]:
    """One for each suite, method, model, bars and settings: the largest, or else the shipped."""
    largest: dict[str, SuiteResult] = {}
    calibrated = (rates for one in stored_calibrations() for rates in one.rates)
    for result in (*shipped_results(), *calibrated, *_results_in(_own_folder())):
        earlier = largest.setdefault(_key(result), result)
        if _size(result) > _size(earlier):
            largest[_key(result)] = result
    return tuple(largest.values())


def shipped_results() -> list[SuiteResult]:
    return _results_in(_SHIPPED)


def keep_result(result: SuiteResult) -> Path | None:
    """Stores a result by its model's digest and its settings, unless it is no fit evidence or
    a larger one is stored already."""
    conditions = result.conditions | {"method": METHOD_VERSION, "measured_here": True}
    kept = replace(result, conditions=conditions, items=())
    path = _own_folder() / f"{result.suite}-{_key(kept)}.json"
    if "model_digest" not in conditions or conditions.get("part") == "tuning":
        return None
    earlier = _read(path)
    if _size(result) < max(_LEAST_ITEMS, _size(earlier) if earlier else 0):
        return None
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(to_plain(kept), indent=1), encoding="utf-8")
    except OSError as fault:
        raise ForensicsError(
            f"The result could not be stored in {path.parent} ({fault.strerror}); "
            "set FORENSICS_CACHE to a folder that can be written."
        ) from fault
    return path


def _own_folder() -> Path:
    return cache_folder() / "validation"


def _results_in(folder: Path) -> list[SuiteResult]:
    return list(filter(None, map(_read, sorted(folder.glob("*.json")))))


def _read(path: Path) -> SuiteResult | None:
    """A file that is missing or damaged validates nothing. Method 1 did not name itself."""
    try:
        result = from_plain(SuiteResult, json.loads(path.read_text(encoding="utf-8")))
    except (OSError, ValueError):
        return None
    return replace(result, conditions={"method": 1} | result.conditions)


def _key(result: SuiteResult) -> str:
    settings = result.conditions.get("settings", {})
    measured = sorted(item for item in settings.items() if item[0] not in _NOT_MEASURED)
    digest, method = (result.conditions.get(name) for name in ("model_digest", "method"))
    bars = sorted(result.conditions.get("bars", {}).items())
    return cache_key(result.suite, digest, method, measured, *bars)


def _size(result: SuiteResult) -> int:
    return max((figure.n or 0 for figure in result.figures), default=0)
