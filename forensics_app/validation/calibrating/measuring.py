"""Puts cases to the model as a comparison does. Each is cached, so a stopped run resumes."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from forensics_app.analysis.descriptions.checker import Checker
from forensics_app.analysis.distance import Pair, measure_many
from forensics_app.analysis.pictures import directed
from forensics_app.analysis.texts import containment
from forensics_app.ccdae.containment import height
from forensics_app.models.toolkit import Toolkit
from forensics_app.records.progress import Progress, Step, holding
from forensics_app.records.request import Settings
from forensics_app.validation.calibrating.cases import Claims

_CURVE_SETTINGS = {"image": directed.curve_settings, "text": containment.curve_settings}


@dataclass(frozen=True)
class Measured:
    """Of one half of the cases of one kind of work."""

    true: np.ndarray  # margins of claims
    false: np.ndarray
    copies: np.ndarray  # a row for each pair, with the heights of its two Δ curves
    unrelated: np.ndarray


def measure_half(
    claims: Sequence[Claims],
    copies: Sequence[Pair],
    toolkit: Toolkit,
    stage: str,
    progress: Progress,
) -> Measured:
    """Each original in `copies` is set against its own copy, and against the next one's."""
    settings, total = _CURVE_SETTINGS[copies[0][0].kind](Settings()), len(claims) + len(copies) - 1
    true, false, heights = [], [], []
    for done, case in enumerate(claims):
        step = Step(stage, done, total)
        progress(step)
        asked = [(text, 0, 0) for text in (*case.true, *case.false)]
        margins = Checker([case.view], toolkit.describer).put(asked, lambda *_: None)
        true += margins[: len(case.true)]
        false += margins[len(case.true) :]
    for done, ((work, copy), (_, other)) in enumerate(pairwise(copies), len(claims)):
        held = holding(progress, Step(stage, done, total))
        for one in measure_many([(work, copy), (work, other)], toolkit, settings, held):
            both = one.curves.delta_a_to_b, one.curves.delta_b_to_a
            heights.append([height(one.curves.capacity, curve, settings.c_max) for curve in both])
    return Measured(*map(np.array, (true, false, heights[::2], heights[1::2])))
