"""Calibrating a description model, and carrying the result to another computer."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from forensics_app.analysis.calibrations import (
    read_calibration,
    store_calibration,
    stored_calibration,
    write_calibration,
)
from forensics_app.analysis.method import SHIPPED_DIGEST, is_current, refusal_of
from forensics_app.jobs.analyse import toolkit_for
from forensics_app.jobs.output import replacing
from forensics_app.records.calibration import PLURALS, Calibration
from forensics_app.records.errors import ForensicsError
from forensics_app.records.progress import Progress, silent
from forensics_app.records.request import Settings
from forensics_app.records.suite import Figure
from forensics_app.validation.published import shipped_results
from forensics_app.validation.suites import SuiteOptions

Agreement = Literal["within", "overlaps", "outside"]


@dataclass(frozen=True)
class Reproduced:
    """A shipped rate, beside the same rate measured again."""

    suite: str
    shipped: Figure
    measured: Figure
    agreement: Agreement  # within the shipped interval; or else, whether the two intervals overlap


def calibrate(
    settings: Settings,
    data: Path | None = None,
    limit: int | None = None,
    progress: Progress = silent,
    force: bool = False,
) -> Calibration:
    """Measures and stores. A model that fails has that stored, with the reason."""
    from forensics_app.validation.calibrating.run import measure_rates, set_bars, sets_in

    sets, toolkit = sets_in(data), toolkit_for(settings)
    digest = toolkit.prepare_describer(progress).info.digest
    earlier = stored_calibration(digest)
    if not force and earlier and is_current(earlier) and (lost := set(earlier.sets) - set(sets)):
        raise ForensicsError(
            f"The model {settings.model} is calibrated already on labelled sets that this run "
            f"lacks ({', '.join(sorted(lost))}); give them with --data, or replace it with --force."
        )
    calibration = set_bars(toolkit, data, limit, progress)
    if earlier and (earlier.bars, earlier.sets) == (calibration.bars, calibration.sets):
        # Its rates still hold, and a run that is stopped must not lose them.
        calibration = replace(calibration, rates=earlier.rates if is_current(earlier) else ())
    store_calibration(calibration)  # the suites judge by what is stored
    if data:
        # The default model is judged by the shipped bars, whatever was measured here.
        judged = replace(calibration, faults={}) if digest == SHIPPED_DIGEST else calibration
        for rates in measure_rates(judged, data, SuiteOptions(settings, limit, toolkit), progress):
            others = (one for one in calibration.rates if one.suite != rates.suite)
            calibration = replace(calibration, rates=(*others, rates))
            store_calibration(calibration)
    return calibration


def refusals(model: str, calibration: Calibration) -> list[str]:
    """A sentence for each kind of work that the model may make no findings about."""
    if calibration.digest == SHIPPED_DIGEST:
        return []
    return [
        refusal_of(model, calibration, [kind]) for kind in PLURALS if kind in calibration.faults
    ]


def reproduced(calibration: Calibration) -> Iterator[Reproduced]:
    """Nothing, unless rates are shipped for the model."""
    shipped = {
        (result.suite, figure.name): figure
        for result in shipped_results()
        if result.conditions.get("model_digest") == calibration.digest
        and result.conditions["method"] == calibration.method
        for figure in result.figures
    }
    for result in calibration.rates:
        for new in result.figures:
            if (old := shipped.get((result.suite, new.name))) and old.interval and new.interval:
                low, high = old.interval
                overlaps = new.interval[0] <= high and low <= new.interval[1]
                near: Agreement = "overlaps" if overlaps else "outside"
                yield Reproduced(
                    result.suite, old, new, "within" if low <= new.value <= high else near
                )


def export_calibration(
    settings: Settings, target: Path, progress: Progress = silent, force: bool = False
) -> Calibration:
    calibration = stored_calibration(toolkit_for(settings).prepare_describer(progress).info.digest)
    if calibration is None or not is_current(calibration):
        raise ForensicsError(
            f"The model {settings.model} has no calibration here to export; "
            "run the command without --export first."
        )
    with replacing(target, what=f"the calibration of {calibration.digest}", force=force) as partial:
        write_calibration(calibration, partial)
    return calibration


def import_calibration(source: Path, force: bool = False) -> Calibration:
    """It needs no model: the file names the weights that it belongs to."""
    calibration = read_calibration(source)
    if not is_current(calibration):
        raise ForensicsError(
            f"{source} is a calibration for another version of the method; "
            "install the same release on both computers, and calibrate again."
        )
    earlier = stored_calibration(calibration.digest)
    if not force and earlier and is_current(earlier) and earlier != calibration:
        raise ForensicsError(
            f"The model {calibration.model} has another calibration here, of {earlier.date}; "
            "replace it with --force."
        )
    store_calibration(calibration)
    return calibration
