"""Which text is inside which: locate with the alignment, then compare with CC:DAE."""

from collections.abc import Sequence
from dataclasses import replace

from forensics_app.analysis.method import BARS
from forensics_app.analysis.texts.align import Aligned, align, prepare
from forensics_app.analysis.texts.curves import C_MAX, measure_curves
from forensics_app.analysis.texts.explanations import explained
from forensics_app.analysis.texts.locate import NAMES, Located, locate
from forensics_app.analysis.texts.probes import probes
from forensics_app.ccdae.containment import decide
from forensics_app.models.toolkit import Toolkit
from forensics_app.records.containment import Containment, DirectedCurves
from forensics_app.records.progress import Progress, Step, silent
from forensics_app.records.regions import Marks
from forensics_app.records.request import Settings
from forensics_app.records.work import Text


def text_containment(
    a: Text,
    b: Text,
    marks: Marks,
    toolkit: Toolkit,
    settings: Settings,
    progress: Progress = silent,
    *,
    prior_art: Sequence[Text] = (),
    explain: bool = True,
) -> Containment:
    """Wording that a text in `prior_art` has too is set aside. With `explain`, CC:DAE describes
    the best pairs. No description model runs for texts that the alignment rejects."""
    progress(Step("Splitting the texts into passages"))
    earlier = [prepare(work) for work in prior_art]
    aligned = align(prepare(a, marks.a, earlier), prepare(b, marks.b, earlier), toolkit, progress)
    (found,) = contain([aligned], toolkit, settings, progress)
    if explain and found.alignment and found.curves.capacity:
        alignment = explained(found.alignment, aligned, toolkit, settings, progress)
        return replace(found, alignment=alignment)
    return found


def contain(
    alignments: Sequence[Aligned], toolkit: Toolkit, settings: Settings, progress: Progress = silent
) -> list[Containment]:
    """The finding for each alignment, without explanations. Several at once cost less each."""
    found = _judged(alignments, toolkit, settings, progress)
    for number, (aligned, whole) in enumerate(zip(alignments, found, strict=True)):
        if whole.finding == "indeterminate" and whole.match in ("paraphrase", "events"):
            found[number] = _by_wording_alone(aligned, whole, toolkit, settings, progress)
    return found


def _by_wording_alone(
    aligned: Aligned, whole: Containment, toolkit: Toolkit, settings: Settings, progress: Progress
) -> Containment:
    """Doubt about a looser likeness casts none on shared words, so they are judged apart."""
    (worded,) = _judged(
        [replace(aligned, paraphrase=None, events=None)], toolkit, settings, progress
    )
    if worded.match is None or worded.finding == "indeterminate":
        return whole
    assert whole.match in ("paraphrase", "events")
    doubt = f"it also finds {NAMES[whole.match]}, which the descriptions do not confirm."
    reason = f"{worded.reason.removesuffix('.')}; {doubt}"
    return replace(worded, reason=reason, alignment=whole.alignment)


def _judged(
    alignments: Sequence[Aligned], toolkit: Toolkit, settings: Settings, progress: Progress
) -> list[Containment]:
    cases = [(aligned, locate(aligned)) for aligned in alignments]
    probed = {
        number: probes(aligned, located)
        for number, (aligned, located) in enumerate(cases)
        if located.match and aligned.vectors
    }
    measured = measure_curves(list(probed.values()), toolkit, settings, progress) if probed else []
    curves = dict(zip(probed, measured, strict=True))
    return [_decided(*case, curves.get(number)) for number, case in enumerate(cases)]


def _decided(aligned: Aligned, located: Located, curves: DirectedCurves | None) -> Containment:
    finding, reason = located.finding, located.clause
    if curves:
        verdict = decide(finding, curves, BARS.describer.text.curves, C_MAX)
        finding, reason = verdict.finding, f"{reason}, {verdict.clause}"
    elif located.match:
        reason += "; the finding rests on that alone, since the models read only English"
    return Containment(
        finding,
        f"{reason}.",
        located.match,
        located.share_of_a,
        located.share_of_b,
        curves or DirectedCurves(),
        alignment=aligned.record(),
    )
