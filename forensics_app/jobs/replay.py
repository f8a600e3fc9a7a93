"""Checking a stored run by measuring it again. It knows no case, so it can run in a worker."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import astuple, replace

import numpy as np

from forensics_app.ccdae.controls import rank_among
from forensics_app.ccdae.curves import delta_curves, distance_of
from forensics_app.jobs.analyse import toolkit_for
from forensics_app.jobs.findings import on_files
from forensics_app.models.hub import PUBLISHED
from forensics_app.models.toolkit import Toolkit
from forensics_app.records.case import Replayed
from forensics_app.records.controls import Control
from forensics_app.records.elements import MatchedPair, matched_distance
from forensics_app.records.measurement import Curves, Sample
from forensics_app.records.method import TOLERANCE, Method, tolerance_for
from forensics_app.records.progress import Progress, silent
from forensics_app.records.references import NO_REFERENCES, References
from forensics_app.records.regions import Marks
from forensics_app.records.report import CitedComparison
from forensics_app.records.result import Comparison, ModelInfo
from forensics_app.records.work import Work
from forensics_app.reporting.wording import series

_Loaders = Mapping[str, Callable[[], Work]]  # by digest

_ROUNDING = 1e-6
_CONTROLS_RESCORED = 3


def replay(
    cited: CitedComparison,
    progress: Progress = silent,
    model: str | None = None,
    device: str = "auto",
    references: References = NO_REFERENCES,
) -> Replayed:
    """Checks a run against its works and its model, without the cache.

    `references` are the run's own. `model` says where the run's model is on this machine, if not
    under its stored name.
    """
    from forensics_app.analysis.compare import library_versions
    from forensics_app.analysis.method import in_force, method_to_replay
    from forensics_app.analysis.replay import ladders_follow

    result, then = cited.result, cited.result.provenance
    distance = result.measurement.distance if result.measurement else None
    outcome = Replayed(cited.run, "differs", "", TOLERANCE, stored_distance=distance)
    if fault := next(_arithmetic_faults(result), None):
        return replace(outcome, summary=fault)
    if changes := tuple(method_changes(then.method, method_to_replay(then))):
        summary = (
            "The method has changed since it was made, so it cannot be checked; make a new run "
            f"with `forensics compare --case CASE --rerun {cited.run}`, or in the window."
        )
        return replace(outcome, outcome="other_method", summary=summary, differences=changes)
    if not ladders_follow(result):
        return replace(outcome, summary="Its ladder does not follow from its elements’ claims.")
    if then.model is None:
        summary = "It records no model to check it with."
        return replace(outcome, outcome="not_replayed", summary=summary)

    settings = then.request.settings
    in_its_format = device if "/" in device else f"{device}/{then.model.dtype}"
    toolkit = toolkit_for(replace(settings, model=model or settings.model, device=in_its_format))
    now = toolkit.prepare_describer(progress).info
    others = tuple(_model_changes(then.model, now, then.encoders, toolkit))
    setting = _setting_changes(then.model, now, then.versions, library_versions())
    tolerance = tolerance_for(then.model.dtype, now.dtype)
    outcome = replace(outcome, differences=(*others, *setting), tolerance=tolerance)
    if others:  # the stored tokens may mean nothing to another model
        summary = "It was made with a different model, so it cannot be checked with this one."
        return replace(outcome, outcome="other_model", summary=summary)

    loaders = {work.ref.digest: work.load for work in references.works()}
    with in_force(then.method):
        faults, said = _containment_faults(cited, loaders, toolkit, progress), []
        if result.containment and not faults:
            said.append("The finding, its shares and its places are the same.")
        if result.measurement:
            outcome = _rescored(outcome, cited, loaders, toolkit, progress)
            said.append(outcome.summary)
    largest_gap = outcome.largest_gap if result.measurement else 0
    agrees = not faults and largest_gap is not None and largest_gap <= tolerance
    summary = " ".join((*faults, *said))
    return replace(outcome, outcome="agrees" if agrees else "differs", summary=summary)


def _containment_faults(
    cited: CitedComparison, loaders: _Loaders, toolkit: Toolkit, progress: Progress
) -> list[str]:
    """Searches the two works again, with the prior art that the run used, whatever its dates."""
    from forensics_app.analysis.medium import pairing_of
    from forensics_app.analysis.replay import containment_changes

    result, a, b = cited.result, cited.a.work, cited.b.work
    if result.containment is None:
        return []
    assert a is not None and b is not None
    request, earlier = result.provenance.request, _earlier(result, loaders)
    with toolkit.cache.ignored():
        again = pairing_of(a, b).containment((a, b), request, earlier, toolkit, progress)
    again = on_files(again, (a, b), result.containment.survey)
    return list(containment_changes(result.containment, again))


def _earlier(result: Comparison, loaders: _Loaders) -> list[Work]:
    """Prior art bears on the search only as wording that an alignment sets aside."""
    is_aligned = result.containment and result.containment.alignment
    offered = result.filtration.earlier if result.filtration and is_aligned else ()
    return [loaders[work.ref.digest]() for work in offered if not work.left_out]


def _rescored(
    outcome: Replayed,
    cited: CitedComparison,
    loaders: _Loaders,
    toolkit: Toolkit,
    progress: Progress,
) -> Replayed:
    """Scores the samples of the wholes and of the matched parts, every claim with its check, and
    the controls whose matched distance lies nearest the pair's, on which the rank turns."""
    from forensics_app.analysis.medium import view
    from forensics_app.analysis.replay import claim_drifts, rescore, rescore_matched

    result, request = cited.result, cited.result.provenance.request
    stored, a, b, settings = result.measurement, cited.a.work, cited.b.work, request.settings
    assert stored is not None and a is not None and b is not None
    seen_a, earlier = cited.seen_a or a, _earlier(result, loaders)

    def matched_gap(other: Work, marks: Marks, pairs: Sequence[MatchedPair]) -> float:
        fresh = rescore_matched((a, other), marks, pairs, earlier, settings, toolkit, progress)
        if fresh is None:
            return math.inf
        both = zip(fresh, pairs, strict=True)
        return max(_gap(now.samples, then.measurement.samples) for now, then in both)

    again = rescore((seen_a, cited.seen_b or b), stored.samples, settings, toolkit, progress)
    checks = claim_drifts((a, b), result, toolkit, progress)
    gaps = [_gap(again.samples, stored.samples), *checks.values()]
    gaps.append(matched_gap(b, request.marks, result.matched))
    controls = _measured_controls(result)
    nearest = [one for one in controls if one.ref.digest in loaders]
    nearest.sort(key=lambda one: abs((one.matched_distance or 0) - (result.matched_distance or 0)))
    for control in (nearest := nearest[:_CONTROLS_RESCORED]):
        work = loaders[control.ref.digest]()
        fresh = rescore((seen_a, view(work)), control.samples, settings, toolkit, progress)
        gaps.append(_gap(fresh.samples, control.samples))
        gaps.append(matched_gap(work, request.marks.for_controls(), control.matched))
    if math.inf in gaps:
        summary = "The parts that correspond are not the stored ones."
        return replace(outcome, summary=summary)
    gap, tolerance = max(gaps), outcome.tolerance
    summary = (
        f"The largest gap from a stored score is {gap:.2g} nats a token, "
        f"{'within' if gap <= tolerance else 'past'} the tolerance of {tolerance:g}. "
        f"The distance was {stored.distance:.4f} and is {again.distance:.4f}."
    )
    if moved := [name for name, drift in checks.items() if drift > tolerance]:
        summary += f" The scores or check of {series(moved)} are not the stored ones."
    if controls:
        summary += f" Controls scored again: {len(nearest)} of {len(controls)}."
    return replace(outcome, summary=summary, largest_gap=gap, replayed_distance=again.distance)


def _measured_controls(result: Comparison) -> list[Control]:
    works = result.controls.works if result.controls else ()
    return [control for control in works if control.distance is not None]


def _fits(samples: Sequence[Sample]) -> np.ndarray:
    return np.array([(sample.fit_a, sample.fit_b) for sample in samples])


def _gap(again: Sequence[Sample], stored: Sequence[Sample]) -> float:
    return float(np.abs(_fits(again) - _fits(stored)).max())


def _arithmetic_faults(result: Comparison) -> Iterator[str]:
    """Computes every distance and the rank again, from the stored fits."""
    if (stored := result.measurement) is None:
        return

    def curves_of(samples: Sequence[Sample]) -> Curves:
        fit_a, fit_b = _fits(samples).T
        return delta_curves(fit_a, fit_b, stored.c_max, result.provenance.request.settings.protocol)

    reruns = result.sensitivity.reruns if result.sensitivity else ()
    controls = _measured_controls(result)
    matched: list[Comparison | Control] = [result, *controls]
    parts = (pair.measurement for one in matched for pair in one.matched)
    for measured in (stored, *parts, *(rerun.measurement for rerun in reruns if rerun.measurement)):
        curves = curves_of(measured.samples)
        ours = np.hstack([*astuple(curves), distance_of(curves)])
        theirs = np.hstack([*astuple(measured.curves), measured.distance])
        if ours.shape != theirs.shape or not np.allclose(ours, theirs, rtol=0, atol=_ROUNDING):
            yield "Its curves or distance do not follow from its stored fits."
    if any(
        one.matched and one.matched_distance != matched_distance(one.matched) for one in matched
    ):
        yield "A matched distance does not follow from its parts."
    for control in controls:
        if not abs(distance_of(curves_of(control.samples)) - (control.distance or 0)) <= _ROUNDING:
            yield f"The distance of the control {control.ref.name} does not follow from its fits."
    if result.controls and (rank := result.controls.distance):
        own = stored.distance if result.matched_distance is None else result.matched_distance
        again = rank_among(own, [getattr(one, result.controls.ranked_by) for one in controls])
        if replace(again, interval=rank.interval) != rank:  # libraries round an interval apart
            yield "Its rank does not follow from the distances of its controls."


def method_changes(then: Method, now: Method) -> Iterator[str]:
    if then.version != now.version:
        yield f"The method was version {then.version} and is version {now.version}."
        return
    if then.models != now.models:
        yield "The method’s bars were set for other models."
        return
    for model, pinned in now.models.items():
        old, new = then.bars.get(pinned.digest, {}), now.bars[pinned.digest]
        for name in sorted({name for name, _ in old.items() ^ new.items()}):
            was, value = old.get(name, "absent"), new.get(name, "absent")
            yield f"The bar {name} of {model} was {was} and is {value}."
    if then.prompts != now.prompts:
        yield "The method’s prompts have changed."


def _model_changes(
    then: ModelInfo, now: ModelInfo, encoders: dict[str, str], toolkit: Toolkit
) -> Iterator[str]:
    if now.digest != then.digest:
        yield (
            f"The model was {then.name} (weights {then.digest[:12]}) "
            f"and is {now.name} (weights {now.digest[:12]})."
        )
    yield from weight_changes(encoders, toolkit)


def weight_changes(encoders: dict[str, str], toolkit: Toolkit) -> Iterator[str]:
    for name, digest in encoders.items():
        if name in PUBLISHED and (weights := toolkit.fingerprint(name).weights) != digest:
            yield f"The weights of {name} were {digest[:12]} and are {weights[:12]}."


def _setting_changes(
    then: ModelInfo, now: ModelInfo, versions_then: dict[str, str], versions_now: dict[str, str]
) -> Iterator[str]:
    if (now.device, now.dtype) != (then.device, then.dtype):
        yield f"It ran on {then.device} in {then.dtype}, and now on {now.device} in {now.dtype}."
    for library, version in versions_then.items():
        if (current := versions_now.get(library, "absent")) != version:
            yield f"The version of {library} was {version} and is {current}."
