"""The accuracy suites by name. Each is imported only when it runs."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from forensics_app.records.errors import ForensicsError
from forensics_app.records.progress import Progress, silent
from forensics_app.records.request import DEFAULT_MODEL, Settings
from forensics_app.records.suite import SuiteResult

if TYPE_CHECKING:  # `forensics --help` reads SUITES, and must not wait for NumPy
    from forensics_app.models.toolkit import Toolkit

SUITES = {
    "containment": "containment.suite:run",
    "search": "search:run",
    "screen": "search:run_screen",
    "text-screen": "search:run_text_screen",
    "schedule": "production:run",
    "scale": "scale:run",
    "stsb": "ratings.sentences:run_stsb",
    "sts12": "ratings.sentences:run_sts12",
    "sts13-16": "ratings.sentences:run_sts13_16",
    "sick": "ratings.sentences:run_sick",
    "cxc-sis": "ratings.pictures:run_sis",
    "cxc-sits": "ratings.pictures:run_sits",
    "mur92": "ratings.pictures:run_mur92",
    "sugarcrepe": "ratings.pictures:run_sugarcrepe",
    "ablations": "ratings.ablations:run",
    "citations": "elements.citations:run",
    "edits": "elements.edits:run",
    "objects": "elements.objects:run",
    "curves": "elements.curves:run",
    "triplets": "elements.triplets:run",
    "filtration": "filtration:run",
    "focus": "focus:run",
    "calibration": "calibration:run",
    "retellings": "texts.retellings:run",
    "excerpts": "texts.excerpts:run",
    "answers": "texts.answers:run",
    "translations": "texts.translations:run",
    "languages": "texts.languages:run",
    "matched-texts": "texts.matched:run",
}


@dataclass(frozen=True)
class SuiteOptions:
    settings: Settings
    limit: int | None  # the most cases to run, drawn by the seed
    toolkit: "Toolkit"
    tuning: bool = False  # run on the part of the data that thresholds are set on


def run_suite(
    name: str, data: Path, options: SuiteOptions, progress: Progress = silent
) -> SuiteResult:
    if name not in SUITES:
        raise ForensicsError(f"There is no suite named {name}; choose one of {', '.join(SUITES)}.")
    if not data.exists():
        raise ForensicsError(f"{data} does not exist; give the folder that holds the suite's data.")
    from forensics_app.analysis.method import describer_bars, judging

    run: Callable[..., SuiteResult] = resolve_name(f"{__package__}.{SUITES[name]}")
    if options.settings.model == DEFAULT_MODEL:  # many suites never need it downloaded
        return run(data, options, progress)
    with judging(options.toolkit, progress) as method:
        result = run(data, options, progress)
    if not (method.calibration and "model_digest" in result.conditions):
        return result
    # A later calibration may set other bars, for which these rates do not hold.
    return replace(result, conditions=result.conditions | {"bars": describer_bars(method)})


def model_conditions(options: SuiteOptions, kind: str) -> dict[str, Any]:
    info = options.toolkit.describer.info
    return {
        "kind": kind,
        "part": "tuning" if options.tuning else "held out",
        "model": info.name,
        "model_digest": info.digest,
        "device": info.device,
        "dtype": info.dtype,
        "settings": asdict(options.settings),
    }
