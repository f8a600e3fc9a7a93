"""The elements of two pictures as `compare` finds them, without the distances that cost time."""

from dataclasses import replace

from forensics_app.analysis.parts import DraftElement
from forensics_app.analysis.pictures.canvas import canvas_of
from forensics_app.analysis.pictures.elements import picture_elements
from forensics_app.analysis.pictures.locate import locate
from forensics_app.analysis.pictures.spots import find_spots, scenes_of
from forensics_app.records.progress import Progress
from forensics_app.records.regions import Marks
from forensics_app.records.request import Focus
from forensics_app.records.work import Picture
from forensics_app.validation.suites import SuiteOptions


def drafts_of(
    a: Picture,
    b: Picture,
    options: SuiteOptions,
    progress: Progress,
    focus: Focus | None = None,
    changes_alone: bool = False,
) -> list[DraftElement]:
    """`changes_alone` leaves out the rest of a reproduction, in which no difference is cited."""
    location = locate(canvas_of(a), canvas_of(b), options.toolkit)
    scenes = scenes_of(location, options.toolkit)
    spots = find_spots(location, Marks(), scenes)
    if changes_alone and location.match == "reproduction" and location.finding == "same":
        spots = [spot for spot in spots if spot.changed]
    settings = replace(options.settings, focus=focus)
    return picture_elements(spots, [None] * len(spots), scenes, settings, progress)
