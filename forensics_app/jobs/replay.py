"""Scoring a run's stored descriptions again. It knows no case, so it can run in a worker."""

from collections.abc import Iterator, Sequence
from dataclasses import astuple, replace

import numpy as np

from forensics_app.ccdae.controls import rank_among
from forensics_app.ccdae.curves import delta_curves, distance_of
from forensics_app.jobs.analyse import toolkit_for
from forensics_app.records.case import Replayed
from forensics_app.records.controls import Control
from forensics_app.records.measurement import Curves, Measurement, Sample
from forensics_app.records.progress import Progress, silent
from forensics_app.records.references import NO_REFERENCES, References
from forensics_app.records.regions import WorkMarks
from forensics_app.records.report import CitedComparison
from forensics_app.records.request import Settings
from forensics_app.records.result import Comparison, ModelInfo
from forensics_app.records.tolerance import TOLERANCE, tolerance_for

_ROUNDING = 1e-6
_CONTROLS_RESCORED = 3


def replay(
    cited: CitedComparison,
    progress: Progress = silent,
    model: str | None = None,
    device: str = "auto",
    references: References = NO_REFERENCES,
) -> Replayed:
    """`model` says where the run's model is on this machine, if not under its stored name.

    Every distance and the rank are computed again from the stored fits. The model scores the
    pair's samples, both ladders, and those of the controls in `references` that lie nearest the
    pair's distance, since the rank turns on them.
    """
    from forensics_app.analysis.compare import library_versions
    from forensics_app.analysis.medium import view
    from forensics_app.analysis.replay import ladder_drift, rescore

    stored, then = cited.result.measurement, cited.result.provenance
    if stored is None or then.model is None:
        summary = "It measured containment alone, and holds no descriptions to score again."
        return Replayed(cited.run, "not_replayed", summary, TOLERANCE)
    settings = then.request.settings
    outcome = Replayed(cited.run, "differs", "", TOLERANCE, stored_distance=stored.distance)
    if fault := next(_arithmetic_faults(cited.result, stored, settings), None):
        return replace(outcome, summary=fault)

    toolkit = toolkit_for(replace(settings, model=model or settings.model, device=device))
    now = toolkit.prepare_describer(progress).info
    differences = _differences(then.model, now, then.versions, library_versions())
    tolerance = tolerance_for(then.model.dtype, now.dtype)
    outcome = replace(outcome, differences=tuple(differences), tolerance=tolerance)
    if now.digest != then.model.digest:  # the stored tokens may mean nothing to another model
        summary = "It was made with a different model, so it cannot be checked with this one."
        return replace(outcome, outcome="other_model", summary=summary)

    given_a, given_b = cited.seen_a or cited.a.work, cited.seen_b or cited.b.work
    assert given_a is not None and given_b is not None
    again = rescore((given_a, given_b), stored.samples, settings, toolkit, progress)
    gap = _gap(again.samples, stored.samples)
    if cited.result.ladder:
        gap = max(gap, ladder_drift((given_a, given_b), cited.result, toolkit, progress))
    loaders = {work.ref.digest: work.load for work in references.works()}
    nearest = [one for one in _measured_controls(cited.result) if one.ref.digest in loaders]
    nearest.sort(key=lambda control: abs((control.distance or 0) - stored.distance))
    for control in (nearest := nearest[:_CONTROLS_RESCORED]):
        pair = given_a, view(loaders[control.ref.digest](), WorkMarks())
        fresh = rescore(pair, control.samples, settings, toolkit, progress)
        gap = max(gap, _gap(fresh.samples, control.samples))
    agrees = gap <= tolerance
    summary = (
        f"The largest gap from a stored score is {gap:.2g} nats a token, "
        f"{'within' if agrees else 'past'} the tolerance of {tolerance:g}. "
        f"The distance was {stored.distance:.4f} and is {again.distance:.4f}."
    )
    if controls := _measured_controls(cited.result):
        summary += f" Controls scored again: {len(nearest)} of {len(controls)}."
    return replace(
        outcome,
        outcome="agrees" if agrees else "differs",
        summary=summary,
        largest_gap=gap,
        replayed_distance=again.distance,
    )


def _measured_controls(result: Comparison) -> list[Control]:
    works = result.controls.works if result.controls else ()
    return [control for control in works if control.distance is not None]


def _fits(samples: Sequence[Sample]) -> np.ndarray:
    return np.array([(sample.fit_a, sample.fit_b) for sample in samples])


def _gap(again: Sequence[Sample], stored: Sequence[Sample]) -> float:
    return float(np.abs(_fits(again) - _fits(stored)).max())


def _arithmetic_faults(
    result: Comparison, stored: Measurement, settings: Settings
) -> Iterator[str]:
    def curves_of(samples: Sequence[Sample]) -> Curves:
        fit_a, fit_b = _fits(samples).T
        return delta_curves(fit_a, fit_b, stored.c_max, settings.protocol)

    reruns = result.sensitivity.reruns if result.sensitivity else ()
    for measured in (stored, *(rerun.measurement for rerun in reruns if rerun.measurement)):
        curves = curves_of(measured.samples)
        ours = np.hstack([*astuple(curves), distance_of(curves)])
        theirs = np.hstack([*astuple(measured.curves), measured.distance])
        if ours.shape != theirs.shape or not np.allclose(ours, theirs, rtol=0, atol=_ROUNDING):
            yield "Its curves or distance do not follow from its stored fits."
    controls = _measured_controls(result)
    distances = [control.distance or 0 for control in controls]
    for control, distance in zip(controls, distances, strict=True):
        if not abs(distance_of(curves_of(control.samples)) - distance) <= _ROUNDING:
            yield f"The distance of the control {control.ref.name} does not follow from its fits."
    if result.controls and (rank := result.controls.distance):
        again = rank_among(stored.distance, distances)
        if replace(again, interval=rank.interval) != rank:  # libraries round an interval apart
            yield "Its rank does not follow from the distances of its controls."


def _differences(
    then: ModelInfo, now: ModelInfo, versions_then: dict[str, str], versions_now: dict[str, str]
) -> Iterator[str]:
    if now.digest != then.digest:
        yield (
            f"The model was {then.name} (weights {then.digest[:12]}) "
            f"and is {now.name} (weights {now.digest[:12]})."
        )
    if (now.device, now.dtype) != (then.device, then.dtype):
        yield f"It ran on {then.device} in {then.dtype}, and now on {now.device} in {now.dtype}."
    for library, version in versions_then.items():
        if (current := versions_now.get(library, "absent")) != version:
            yield f"The version of {library} was {version} and is {current}."
