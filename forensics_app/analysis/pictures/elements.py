"""The elements of two pictures: each spot named, described, and found shared or not."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from forensics_app.analysis.descriptions.checker import Checker, ask_together
from forensics_app.analysis.distance import ticking
from forensics_app.analysis.method import BARS
from forensics_app.analysis.parts import HERE, ONLY, DraftElement, Statement
from forensics_app.analysis.pictures.arrangement import arrangement
from forensics_app.analysis.pictures.claims import checked_details
from forensics_app.analysis.pictures.colours import checked_colours
from forensics_app.analysis.pictures.contrasts import checked_contrasts
from forensics_app.analysis.pictures.directed import C_MAX
from forensics_app.analysis.pictures.naming import name_things
from forensics_app.analysis.pictures.nouns import head_of
from forensics_app.analysis.pictures.spots import Scenes, Spot
from forensics_app.analysis.pictures.study import Study
from forensics_app.ccdae.containment import height
from forensics_app.ccdae.geometry import box_overlap
from forensics_app.models.prompt import Tick
from forensics_app.records.elements import Presence
from forensics_app.records.measurement import Curves
from forensics_app.records.progress import Progress
from forensics_app.records.request import Settings

_SAME_THING = 0.2  # of the smaller of two crops that have one name
_SAME_BOX = 0.7
_A_PIECE = 0.1
_ORDER: tuple[Presence, ...] = ("shared", "altered", "only_a", "only_b")

Said = dict[Study, list[Statement]]


def picture_elements(
    spots: Sequence[Spot],
    curves: Sequence[Curves | None],
    scenes: Scenes,
    settings: Settings,
    progress: Progress,
) -> list[DraftElement]:
    """A spot that is merely the closest, and whose standing stays in doubt, makes no element."""
    toolkit = scenes[0].toolkit
    studies = [
        Study(spot, scenes, Checker(spot.parts.views, toolkit.describer), _deltas(its))
        for spot, its in zip(spots, curves, strict=True)
    ]
    name_things(studies, toolkit, settings.seed, tick := ticking(progress, "Naming the elements"))
    kept = _standing_out(studies, tick)
    said = {study: _ideas(study) for study in kept}
    tick = ticking(progress, "Describing the elements")
    found = [checked_details(kept, toolkit, settings, tick)]
    if settings.focus in (None, "content"):
        found.append(checked_contrasts(kept, tick))
    if settings.focus != "composition":
        found.append(checked_colours(kept, toolkit, tick))
    for study in kept:
        said[study] += (one for some in found for one in some[study])
    tick = ticking(progress, "Checking the descriptions")
    said = _true_of_wholes(said, tick)
    drafts = []
    for study in kept:
        placed = list(arrangement(study, kept, tick))
        drafts.append(
            DraftElement(
                study.spot.name
                or " / ".join(study.own.values())
                or study.common
                or study.name_in(study.spot.side),
                _standing(study, said[study] if study.spot.part else said[study] + placed),
                study.spot.parts,
                (*said[study], *placed),
                deltas=study.deltas,
                by_analyst=study.spot.origin == "analyst",
            )
        )
    return sorted(drafts, key=lambda draft: (_ORDER.index(draft.standing), not draft.name))


def _deltas(curves: Curves | None) -> tuple[float, float] | None:
    if curves is None:
        return None
    b_to_a, a_to_b = curves.delta_b_to_a, curves.delta_a_to_b
    return height(curves.capacity, b_to_a, C_MAX), height(curves.capacity, a_to_b, C_MAX)


def _standing_out(studies: Sequence[Study], tick: Tick) -> list[Study]:
    """Those that make an element. Of two crops of one thing, the closer is kept."""
    loose = [one for one in studies if not (one.spot.part or one.spot.origin == "analyst")]
    lacked = [(one.scenes[1 - side].checker, n, 0) for one in loose for side, n in one.own.items()]
    ask_together(lacked, tick)
    kept: list[Study] = []
    for study in sorted(
        studies,
        key=lambda s: (not s.guesses, not s.spot.changed, s.spot.origin == "cover", s.spot.area),
    ):
        stands = (study.common or _is_lacked(study)) if study in loose else not _is_vague(study)
        if stands and not any(_repeats(study, other) for other in kept):
            kept.append(study)
    return sorted(kept, key=studies.index)


def _is_vague(study: Study) -> bool:
    """In a redrawing the map alone does not show that a thing is in both."""
    return study.is_redrawn and study.spot.origin == "thing" and not (study.common or study.own)


def _is_lacked(study: Study) -> bool:
    """Without a map, a thing is in one work only if the other lacks it anywhere. The description
    model misses what is small in a whole picture, and the detector does not."""
    return bool(study.own) and not any(
        study.scenes[1 - side].checker.leans_to_yes(name, 0)
        or study.scenes[1 - side].detections.find(name)[0] >= BARS.detector.seen
        for side, name in study.own.items()
    )


def _repeats(study: Study, other: Study) -> bool:
    """Within a match, a close-up of a thing has more to say than the thing's own crop."""
    if study.spot.changed and other.spot.changed and not study.guesses:  # a piece of that change
        return bool(box_overlap(study.spot.boxes[0], other.spot.boxes[0], np.minimum) > _A_PIECE)
    if study.spot.origin == "analyst" or study.spot.changed or study.holders != other.holders:
        return False
    side = study.side
    if any(one.origin == "cover" and one.part for one in (study.spot, other.spot)):
        return bool(box_overlap(study.spot.boxes[side], other.spot.boxes[side]) > _SAME_BOX)
    own, its = (one.box_in(side) if one.name_in(side) else None for one in (study, other))
    if own is not None and its is not None and box_overlap(own, its) > _SAME_BOX:
        return True
    shared = box_overlap(np.array(study.spot.boxes), np.array(other.spot.boxes), np.minimum)
    is_same_name = head_of(study.name_in(side)) == head_of(other.name_in(side))
    is_alike = is_same_name and study.spot.parts.paired == other.spot.parts.paired
    return is_alike and shared[study.holders].max() > _SAME_THING


def _ideas(study: Study) -> list[Statement]:
    if study.own:
        return [Statement(t, ONLY[side], "idea", study.margins(t)) for side, t in study.own.items()]
    if study.common:
        return [Statement(study.common, "common", "idea", study.margins(study.common))]
    return []


def _true_of_wholes(said: Said, tick: Tick) -> Said:
    """A detail that its own whole picture gainsays is dropped. A difference that the other work may
    have elsewhere is tied to its place, if a map gives it one, and is otherwise dropped."""
    ask_together(
        [(scene.checker, one.text, 0) for s in said for one in said[s] for scene in s.scenes], tick
    )
    kept: Said = {study: [] for study in said}
    for study, one in ((s, one) for s in said for one in said[s]):
        wholes = [scene.checker.margin(one.text, 0) for scene in study.scenes]
        sides = (0, 1) if one.claim == "common" else (ONLY.index(one.claim),)
        gainsaid = [wholes[side] < _least_of_whole(study, one, side) for side in sides]
        if one.facet != "idea" and (all if study.is_copied else any)(gainsaid):
            continue
        if one.claim == "common" or wholes[1 - sides[0]] <= BARS.describer.doubtful:
            kept[study].append(one)
        elif study.spot.part:
            kept[study].append(replace(one, text=one.text + HERE))
    return kept


def _least_of_whole(study: Study, said: Statement, side: int) -> float:
    """The whole picture must bear out what is said of a large part, the more so where the crop
    left a doubt. It cannot see a small part."""
    bars = BARS.describer
    if not study.is_large(side):
        return bars.misread
    return bars.second_view if said.margins[side] > bars.crop_shown else bars.image.shown


def _standing(study: Study, said: Sequence[Statement]) -> Presence:
    if len(study.own) == 1:
        return ONLY[study.holders[0]]
    for side in (0, 1):
        if not study.common and study.is_bare(1 - side) and {s.claim for s in said} == {ONLY[side]}:
            return ONLY[side]
    if study.spot.changed or any(one.claim != "common" for one in said):
        return "altered"
    if study.common or study.spot.part:
        return "shared"
    # The analyst's own element, which the model could not name: its distance decides.
    side = study.spot.side
    is_close = study.deltas and study.deltas[side] <= BARS.describer.elements_close
    return "shared" if is_close else ONLY[side]
