"""Runs planned cases through the locator and the curves, as `compare` does."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from forensics_app.analysis.distance import Pair
from forensics_app.analysis.method import BARS
from forensics_app.analysis.pictures.canvas import canvas_of
from forensics_app.analysis.pictures.directed import C_MAX, directed_pairs, measure_directed
from forensics_app.analysis.pictures.locate import locate
from forensics_app.ccdae.containment import decide, finding_from_curves, height
from forensics_app.records.containment import DirectedCurves, Finding, Match
from forensics_app.records.progress import Progress, Step
from forensics_app.records.work import picture_work
from forensics_app.validation.containment.guess import best_guess
from forensics_app.validation.containment.plan import Planned
from forensics_app.validation.suites import SuiteOptions

GUESSED = 10  # of each group of unrelated pairs get curves although the locator rejects them
_UNRELATED = ("unrelated", "one-artist")
_LOCATOR_ONLY = ("repainted", "look-alike")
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
    curves: Finding | None = None
    heights: tuple[float, float] | None = None  # of "A in B" and "B in A"

    @property
    def in_curve_sample(self) -> bool:
        """Chosen beforehand, so that the rate of the curves alone owes nothing to the locator."""
        return self.group in ("crop", "insert") or (
            self.group in _UNRELATED and self.number < GUESSED
        )


def run_trials(plan: Sequence[Planned], options: SuiteOptions, progress: Progress) -> list[Trial]:
    """Features and model results go into the cache as they come, so a stopped run resumes."""
    trials: list[Trial] = []
    waiting: dict[int, list[Pair]] = {}
    for index, planned in enumerate(plan):
        step = Step("Running cases", index, len(plan))
        progress(step)
        trial, pairs = _locate(planned, options)
        trials.append(trial)
        if pairs:
            waiting[index] = pairs
        if waiting and (len(waiting) == _AT_ONCE or index == len(plan) - 1):
            measured = measure_directed(
                list(waiting.values()),
                options.toolkit,
                options.settings,
                _repeating(progress, step),
            )
            for place, curves in zip(waiting, measured, strict=True):
                trials[place] = _with_curves(trials[place], curves)
            waiting.clear()
    return trials


def _repeating(progress: Progress, step: Step) -> Progress:
    """Lets a batch be cancelled, while the bar goes on counting cases."""
    return lambda _: progress(step)


def _locate(planned: Planned, options: SuiteOptions) -> tuple[Trial, list[Pair]]:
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
        best.match if best else None,
        location.shares,
        best.points if best else 0,
        best.agreement if best else 0.0,
        None if best else location.finding,
    )
    if best and planned.group not in _LOCATOR_ONLY:
        return trial, directed_pairs(location)
    if trial.in_curve_sample:
        return trial, directed_pairs(best_guess(location, options.toolkit))[:2]
    return trial, []


def _with_curves(trial: Trial, curves: DirectedCurves) -> Trial:
    capacity = curves.capacity
    return replace(
        trial,
        both=decide(trial.locator, curves, BARS.describer.image.curves, C_MAX).finding,
        curves=finding_from_curves(curves, BARS.describer.image.curves, C_MAX),
        heights=(height(capacity, curves.a_in_b, C_MAX), height(capacity, curves.b_in_a, C_MAX)),
    )
