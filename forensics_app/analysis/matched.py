"""The matched distance: between the parts that correspond, or else the closest ones."""

from collections.abc import Sequence

from forensics_app.analysis.distance import brief_settings, measure_many
from forensics_app.analysis.parts import PartPair
from forensics_app.models.toolkit import Toolkit
from forensics_app.records.elements import MatchedPair
from forensics_app.records.progress import Progress
from forensics_app.records.request import Settings


def measure_matched(
    cases: Sequence[Sequence[PartPair]], toolkit: Toolkit, settings: Settings, progress: Progress
) -> list[tuple[MatchedPair, ...]]:
    """Each case is the `matched_parts` of two works. All run in one batch."""
    pairs = [pair.views for case in cases for pair in case]
    measured = iter(measure_many(pairs, toolkit, brief_settings(settings), progress))
    return [
        tuple(MatchedPair(one.a.place, one.b.place, next(measured), one.paired) for one in case)
        for case in cases
    ]
