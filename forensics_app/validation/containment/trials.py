"""Runs planned cases through the locator and the curves, as `compare` does."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from forensics_app.analysis.pictures.canvas import canvas_of
from forensics_app.analysis.pictures.containment import checked
from forensics_app.analysis.pictures.directed import part_curves
from forensics_app.analysis.pictures.locate import Location, locate
from forensics_app.records.containment import DirectedCurves, Finding, Match
from forensics_app.records.progress import Progress, Step
from forensics_app.records.work import picture_work
from forensics_app.validation.containment.plan import Planned
from forensics_app.validation.suites import SuiteOptions

_LOCATOR_ONLY = ("further", "repainted", "sdedit")
_AT_ONCE = 8  # cases; sampling is much cheaper in a batch


@dataclass(frozen=True)
class Trial:
    group: str
    number: int
    sources: tuple[str, ...]
    edits: tuple[str, ...]
    truth: Finding | None
    true_shares: tuple[float, float]
    locator: Finding
    match: Match | None
    shares: tuple[float, float]
    points: int
    agreement: float
    both: Finding | None = None  # the product's finding; None where its curves were not run


def run_trials(plan: Sequence[Planned], options: SuiteOptions, progress: Progress) -> list[Trial]:
    """Features and model results go into the cache as they come, so a stopped run resumes."""
    trials: list[Trial] = []
    waiting: dict[int, Location] = {}
    for index, planned in enumerate(plan):
        step = Step("Running cases", index, len(plan))
        progress(step)
        trial, location = _locate(planned, options)
        trials.append(trial)
        if location.match == "reproduction" and planned.group not in _LOCATOR_ONLY:
            waiting[index] = location
        if waiting and (len(waiting) == _AT_ONCE or index == len(plan) - 1):
            measured = part_curves(
                list(waiting.values()),
                options.toolkit,
                options.settings,
                _repeating(progress, step),
            )
            for place, curves in zip(waiting, measured, strict=True):
                trials[place] = _with_curves(trials[place], waiting[place], curves)
            waiting.clear()
    return trials


def _repeating(progress: Progress, step: Step) -> Progress:
    """Lets a batch be cancelled, while the bar goes on counting cases."""
    return lambda _: progress(step)


def _locate(planned: Planned, options: SuiteOptions) -> tuple[Trial, Location]:
    case = planned.build()
    a, b = canvas_of(picture_work(case.a)), canvas_of(picture_work(case.b))
    location = locate(a, b, options.toolkit)
    best = location.parts[0] if location.parts else None
    trial = Trial(
        planned.group,
        planned.number,
        tuple(path.name for path in planned.sources),
        case.edits,
        case.finding,
        (case.share_of_a, case.share_of_b),
        location.finding,
        location.match,
        location.shares,
        best.points if best else 0,
        best.agreement if best else 0.0,
        None if location.match == "reproduction" else location.finding,
    )
    return trial, location


def _with_curves(trial: Trial, location: Location, curves: DirectedCurves) -> Trial:
    location, verdict = checked(location, curves)
    return replace(trial, match=location.match, both=verdict.finding)
