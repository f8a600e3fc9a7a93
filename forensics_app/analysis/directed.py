"""The directed curves of pictures or texts, from the pairs that their locator chose."""

from collections.abc import Sequence

from forensics_app.analysis.distance import Pair, measure_many
from forensics_app.ccdae.containment import directed_curves
from forensics_app.models.toolkit import Toolkit
from forensics_app.records.containment import DirectedCurves
from forensics_app.records.progress import Progress
from forensics_app.records.request import Settings


def measure_cases(
    cases: Sequence[Sequence[Pair]], toolkit: Toolkit, settings: Settings, progress: Progress
) -> list[DirectedCurves]:
    """One set of curves for each case. All run in one batch, which is cheaper than apart."""
    pairs = [pair for case in cases for pair in case]
    measured = iter(measure_many(pairs, toolkit, settings, progress))
    return [directed_curves(*(next(measured).curves for _ in case)) for case in cases]
