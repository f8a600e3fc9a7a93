"""Which text is inside which: locate with the alignment, then compare with CC:DAE."""

from collections.abc import Sequence
from dataclasses import replace

from forensics_app.analysis.distance import measure_cases
from forensics_app.analysis.method import BARS
from forensics_app.analysis.texts.align import Aligned, align, prepare
from forensics_app.analysis.texts.locate import NAMES, Located, locate
from forensics_app.analysis.texts.probes import Probe, probes
from forensics_app.ccdae.containment import decide
from forensics_app.models.toolkit import Toolkit
from forensics_app.records.containment import LEADS, Containment, DirectedCurves
from forensics_app.records.progress import Progress, Step, silent
from forensics_app.records.regions import Marks
from forensics_app.records.request import Settings
from forensics_app.records.work import Text

C_MAX = 1.0
_SAMPLES, _MAX_TOKENS = 5, 10


def text_containment(
    a: Text,
    b: Text,
    marks: Marks,
    toolkit: Toolkit,
    settings: Settings,
    progress: Progress = silent,
    *,
    prior_art: Sequence[Text] = (),
) -> Containment:
    """Wording that a text in `prior_art` has too is set aside. No description model runs for
    texts that the alignment rejects."""
    progress(Step("Splitting the texts into passages"))
    earlier = [prepare(work) for work in prior_art]
    aligned = align(prepare(a, marks.a, earlier), prepare(b, marks.b, earlier), toolkit, progress)
    return contain([aligned], toolkit, settings, progress)[0]


def contain(
    alignments: Sequence[Aligned], toolkit: Toolkit, settings: Settings, progress: Progress = silent
) -> list[Containment]:
    """The finding for each alignment. Several at once cost less each."""
    found = _judged(alignments, toolkit, settings, progress)
    for number, (aligned, whole) in enumerate(zip(alignments, found, strict=True)):
        if whole.finding == "indeterminate" and whole.match in ("paraphrase", "events"):
            found[number] = _by_wording_alone(aligned, whole, toolkit, settings, progress)
    return [replace(one, finding="indeterminate") if one.match in LEADS else one for one in found]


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
        if located.match and aligned.english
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
        reason += "; the finding rests on that alone, since the curves need English"
    return Containment(
        finding,
        f"{reason}.",
        located.match,
        located.share_of_a,
        located.share_of_b,
        curves or DirectedCurves(),
        alignment=aligned.record(),
    )


def curve_settings(settings: Settings) -> Settings:
    """The bars hold for one prompt and one size of sample, so only three choices carry over."""
    return Settings(
        settings.model,
        settings.device,
        settings.seed,
        samples=_SAMPLES,
        max_tokens=_MAX_TOKENS,
        c_max=C_MAX,
    )


def measure_curves(
    cases: Sequence[Sequence[Probe]],
    toolkit: Toolkit,
    settings: Settings,
    progress: Progress = silent,
) -> list[DirectedCurves]:
    """From the `probes` of each pair of texts. Several pairs together are cheaper than apart."""
    return measure_cases(cases, toolkit, curve_settings(settings), progress)
