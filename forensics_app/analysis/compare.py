"""Two works in, a comparison out. `analysis.run` adds prior art, controls and sensitivity."""

import platform
from collections.abc import Callable, Sequence
from dataclasses import replace
from importlib import metadata
from typing import Any

from forensics_app import __version__
from forensics_app.analysis.descriptions.citing import Identifiers, cited_elements
from forensics_app.analysis.descriptions.ladder import build_ladder
from forensics_app.analysis.descriptions.words import listed
from forensics_app.analysis.distance import Pair, measure, ticking
from forensics_app.analysis.matched import measure_matched
from forensics_app.analysis.medium import Pairing, medium_of, pairing_of, view
from forensics_app.analysis.method import judging, method_for
from forensics_app.analysis.prompts import distance_prompts, ladder_prompts_in_words
from forensics_app.models.hub import PUBLISHED
from forensics_app.models.toolkit import Toolkit
from forensics_app.records.containment import Containment
from forensics_app.records.elements import matched_distance
from forensics_app.records.errors import ForensicsError
from forensics_app.records.measurement import Measurement
from forensics_app.records.progress import Progress, Step, silent
from forensics_app.records.request import Request, Settings
from forensics_app.records.result import Comparison, Provenance, ViewRef
from forensics_app.records.work import Kind, Work, WorkRef

_LIBRARIES = ("torch", "transformers", "tokenizers", "numpy", "pillow", "opencv-python-headless")
_NOTHING_CITED = (
    "Nothing is cited, because no description of a part of either work passed the model’s check. "
    "That is no sign that the works are alike, or that they differ."
)


def compare(
    a: Work,
    b: Work,
    request: Request,
    toolkit: Toolkit,
    progress: Progress = silent,
    earlier: Sequence[Work] = (),
) -> Comparison:
    """Compares A, the claimant's work, with B, the accused.

    Where the medium sets prior art aside, what an `earlier` work has too counts towards no match.
    """
    _check(request.settings)
    with judging(toolkit, progress, judged_kinds((a, b), request)):
        return recorded(toolkit, lambda: _compare(a, b, request, toolkit, progress, earlier))


def judged_kinds(works: Pair, request: Request) -> list[Kind]:
    """Those that the description model needs bars for. A bare distance needs none."""
    return [] if request.only == "distance" else [work.kind for work in works]


def _compare(
    a: Work,
    b: Work,
    request: Request,
    toolkit: Toolkit,
    progress: Progress,
    earlier: Sequence[Work],
) -> Comparison:
    settings, pairing = request.settings, pairing_of(a, b)
    view_a, view_b = view(a, request.marks.a), view(b, request.marks.b)
    prompts = {} if request.only else ladder_prompts_in_words(view_a, view_b)
    provenance = Provenance(
        WorkRef.of(a),
        WorkRef.of(b),
        request,
        toolkit.describer.info,
        prompts,
        library_versions(),
        method=method_for(toolkit),
        views=(ViewRef.of(view_a, a), ViewRef.of(view_b, b)),
    )
    result = Comparison(provenance, views=(view_a, view_b))
    if request.only != "distance":
        progress(Step("Looking for one work in the other"))
        found = find_containment(pairing, (a, b), request, toolkit, progress, earlier)
        result = replace(result, containment=found)
    if request.only != "containment":
        parts = pairing.matched_parts((a, b), request.marks, earlier, toolkit, progress)
        (matched,) = measure_matched([parts], toolkit, settings, progress)
        result = replace(result, matched=matched, matched_distance=matched_distance(matched))
        measurement = measure(view_a, view_b, toolkit, settings, progress)
        result = with_distance(result, measurement, (a, b), (view_a, view_b))
    if request.only is None:
        result = _with_elements(result, pairing, (a, b), toolkit, progress)
    return result


def _with_elements(
    result: Comparison, pairing: Pairing[Any], works: Pair, toolkit: Toolkit, progress: Progress
) -> Comparison:
    request, found = result.provenance.request, result.containment
    assert found is not None
    drafts = pairing.elements(works, request, found, toolkit, progress)
    elements = cited_elements(drafts, toolkit, ticking(progress, "Scoring the descriptions"))
    claims = [one for element in elements for one in element.descriptions]
    ladder = build_ladder(claims, Identifiers(claims), request.settings.focus)
    warnings = result.warnings
    if not claims:
        faults = (medium_of(one.kind).why_featureless(one) for one in result.views)
        causes = [
            f"{work.name} {fault}" for work, fault in zip(works, faults, strict=True) if fault
        ]
        cause = f"Nothing is cited, because {listed(causes)}." if causes else _NOTHING_CITED
        warnings += (cause,)
    return replace(result, elements=elements, ladder=ladder, warnings=warnings)


def with_distance(
    result: Comparison, measurement: Measurement, works: Pair, views: Pair
) -> Comparison:
    """Adds a distance, with its prompts and what the reader must know about it."""
    (a, b), (view_a, view_b) = works, views
    asked = distance_prompts(view_a, view_b, result.provenance.request.settings).in_words()
    prompts = {f"Distance, {name}": text for name, text in asked.items()}
    cautions = _cautions(a, view_a) + _cautions(b, view_b)
    return replace(
        result,
        provenance=replace(result.provenance, prompts=prompts | result.provenance.prompts),
        measurement=measurement,
        warnings=tuple(dict.fromkeys([*cautions, *result.warnings])),
    )


def recorded(toolkit: Toolkit, job: Callable[[], Comparison]) -> Comparison:
    """The result of `job`, with every model that it used, or whose cached answers it used.

    If the GPU fails half-way the job is run again, so that all its numbers are one device's.
    """
    device = toolkit.device
    with toolkit.recording() as used:
        result = job()
    if toolkit.device != device:
        return recorded(toolkit, job)
    known = {name: toolkit.fingerprint(name) for name in sorted(used)}
    made = replace(
        result.provenance,
        encoders={name: each.weights for name, each in known.items()},
        encoder_revisions={name: each.revision for name, each in known.items()},
    )
    weights = made.encoders | ({made.model.name: made.model.digest} if made.model else {})
    altered = (
        f"The weights of {name} are not the published ones; `forensics doctor` gives the fix."
        for name, digest in weights.items()
        if name in PUBLISHED and digest != PUBLISHED[name].weights_sha256
    )
    warnings = dict.fromkeys(filter(None, (*result.warnings, *altered, toolkit.fallback)))
    return replace(result, provenance=made, warnings=tuple(warnings))


def library_versions() -> dict[str, str]:
    versions = {"forensics": __version__, "python": platform.python_version()}
    for library in _LIBRARIES:
        try:
            versions[library] = metadata.version(library)
        except metadata.PackageNotFoundError:  # installed under another name
            versions[library] = "unknown"
    return versions


def find_containment(
    pairing: Pairing[Any],
    works: Pair,
    request: Request,
    toolkit: Toolkit,
    progress: Progress,
    earlier: Sequence[Work],
) -> Containment:
    """A full run tells the finding at once. A search that finds nothing is spared the curves."""
    found = pairing.containment(works, request, earlier, toolkit, progress)
    progress(Step("Measuring the parts", finding="" if request.only else found.reason))
    if found.match is None and request.only:
        return found
    return replace(found, curves=pairing.directed_curves(works, request, found, toolkit, progress))


def _cautions(work: Work, its_view: Work) -> list[str]:
    added = ViewRef.of(its_view, work).notes
    named = [note if work.name in note else f"{work.name}: {note}" for note in added]
    return named + medium_of(work.kind).cautions(its_view)


def _check(settings: Settings) -> None:
    if settings.samples < 1 or settings.max_tokens < 1 or not settings.c_max > 0:
        raise ForensicsError("The samples, their length and c_max must each be above 0.")
    if settings.seed < 0:
        raise ForensicsError(f"The seed {settings.seed} is negative; choose 0 or more.")
