"""A whole calibration: the bars first, and then the rates of the method with them."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

from forensics_app.analysis.distance import Pair
from forensics_app.models.toolkit import Toolkit
from forensics_app.records.calibration import PLURALS, Calibration
from forensics_app.records.errors import ForensicsError
from forensics_app.records.progress import Progress
from forensics_app.records.suite import Figure, SuiteResult
from forensics_app.records.work import Kind
from forensics_app.validation.calibrating import cases, scenes, tales
from forensics_app.validation.calibrating.bars import bars_from, checked
from forensics_app.validation.calibrating.measuring import measure_half
from forensics_app.validation.containment.collection import read_collection
from forensics_app.validation.suites import SuiteOptions, run_suite
from forensics_app.validation.texts.library import Library

Case = TypeVar("Case")

SETS: dict[str, tuple[Kind, tuple[str, ...]]] = {
    "coco-objects": ("image", ("objects",)),
    "artworks": ("image", ("curves", "containment")),
    "pd-texts": ("text", ("excerpts",)),
}
"""By its folder's name: the kind of work in each labelled set, and the suites that it serves."""

_DRAWN, _LABELLED, _LEAST = 12, 24, 6  # pairs in each half; twice as many parts have claims


def sets_in(data: Path | None) -> tuple[str, ...]:
    found = tuple(name for name in SETS if data and (data / name).is_dir())
    if data and not found:
        raise ForensicsError(
            f"{data} holds no labelled set; give the folder that holds one or more of the folders "
            f"{', '.join(SETS)}, or leave --data out."
        )
    return found


def set_bars(
    toolkit: Toolkit, data: Path | None, limit: int | None, progress: Progress
) -> Calibration:
    """Drawn cases stand in for each set that `data` lacks."""
    sets = sets_in(data)
    usual = _LABELLED if sets else _DRAWN
    halves = _halves(data, sets, max(_LEAST, min(limit or usual, usual)), progress)
    describer = toolkit.prepare_describer(progress)
    passed, checks, faults = {}, list[Figure](), dict[Kind, str]()
    for kind, (first, second) in halves.items():
        if kind == "image" and not describer.traits.sees_pictures:
            faults[kind] = "it reads only text"
            continue
        tuning = measure_half(*first, toolkit, f"Setting the bars for {PLURALS[kind]}", progress)
        held_out = measure_half(
            *second, toolkit, f"Checking them on other {PLURALS[kind]}", progress
        )
        figures, fault = checked(kind, tuning, held_out)
        checks += figures
        if fault:
            faults[kind] = fault
        else:
            passed[kind] = tuning
    info = describer.info
    return Calibration(
        info.name if info.revision else toolkit.fingerprint(toolkit.model).folder.resolve().name,
        info.digest,
        datetime.now(UTC).date().isoformat(),
        bars_from(passed),
        faults,
        info.revision,
        info.dtype,
        sets,
        tuple(checks),
    )


def measure_rates(
    calibration: Calibration, data: Path, options: SuiteOptions, progress: Progress
) -> Iterator[SuiteResult]:
    """On the held-out part of each set, with the bars that the model is now judged by."""
    for name in calibration.sets:
        kind, suites = SETS[name]
        for suite in suites if kind not in calibration.faults else ():
            result = run_suite(suite, data / name, options, progress)
            conditions: dict[str, Any] = result.conditions | {"method": calibration.method}
            # The file is made to be handed on, and a folder's path is no one else's business.
            conditions["model"] = calibration.model
            conditions["settings"] = conditions["settings"] | {"model": calibration.model}
            yield replace(result, conditions=conditions, items=())


def _halves(
    data: Path | None, sets: tuple[str, ...], count: int, progress: Progress
) -> dict[Kind, list[tuple[list[cases.Claims], list[Pair]]]]:
    """All are made before the model runs, so that a fault in the data shows at once."""
    claims: dict[Kind, Callable[[bool], Iterator[cases.Claims]]]
    copies: dict[Kind, Callable[[bool], Iterator[Pair]]]
    claims = {"image": scenes.scene_claims, "text": tales.tale_claims}
    copies = {"image": scenes.scene_copies, "text": tales.tale_copies}
    if data and "coco-objects" in sets:
        claims["image"] = partial(cases.object_claims, data / "coco-objects")
    if data and "artworks" in sets:
        copies["image"] = partial(
            cases.picture_copies, read_collection(data / "artworks", progress)
        )
    if data and "pd-texts" in sets:
        copies["text"] = partial(cases.passage_copies, Library(data / "pd-texts"))

    def taken(some: Iterator[Case], most: int, name: str) -> list[Case]:
        if len(found := list(islice(some, most))) <= _LEAST:
            raise ForensicsError(
                f"The set {name} in {data} is too small to calibrate on; "
                "give it 40 or more different pictures."
            )
        return found

    return {
        kind: [
            (
                taken(claims[kind](tuning), 2 * count, "coco-objects"),
                taken(copies[kind](tuning), count + 1, "artworks"),
            )
            for tuning in (True, False)
        ]
        for kind in PLURALS
    }
