"""The elements of two pictures: each spot named, described, and found shared or not."""

from collections.abc import Sequence
from dataclasses import replace

from forensics_app.analysis.descriptions.checker import Checker
from forensics_app.analysis.descriptions.words import content_words
from forensics_app.analysis.distance import ticking, ticking_at
from forensics_app.analysis.method import BARS
from forensics_app.analysis.parts import HERE, ONLY, DraftElement, Statement
from forensics_app.analysis.pictures.arrangement import Scenes, arrangement
from forensics_app.analysis.pictures.claims import checked_colours, checked_details, propose
from forensics_app.analysis.pictures.directed import C_MAX
from forensics_app.analysis.pictures.naming import Study, name_things
from forensics_app.analysis.pictures.spots import Spot, area_of, overlap
from forensics_app.ccdae.containment import height
from forensics_app.models.prompt import Tick
from forensics_app.records.elements import Presence
from forensics_app.records.measurement import Curves
from forensics_app.records.progress import Progress, Step
from forensics_app.records.request import Settings

_SAME_THING = 0.4  # of the smaller of two crops that have one name
_A_PIECE = 0.1
_ORDER: tuple[Presence, ...] = ("shared", "altered", "only_a", "only_b")


def picture_elements(
    spots: Sequence[Spot],
    curves: Sequence[Curves | None],
    scenes: Scenes,
    settings: Settings,
    progress: Progress,
) -> list[DraftElement]:
    """A spot that is merely the closest, and whose standing stays in doubt, makes no element."""
    toolkit = scenes[0].toolkit
    describer = toolkit.describer
    studies = [
        Study(spot, _deltas(its), Checker(spot.parts.views, describer), (spot.focus, spot.focus))
        for spot, its in zip(spots, curves, strict=True)
    ]
    tick = ticking(progress, "Naming the elements")
    wholes = Checker([scene.canvas.work for scene in scenes], describer)
    studies = name_things(studies, wholes, toolkit, settings.seed, tick)
    kept: list[Study] = []
    # Of two crops of one thing, the closer is kept.
    for study in sorted(
        studies, key=lambda study: (not study.names, not study.spot.changed, area_of(study.spot))
    ):
        if _stands(study, wholes, tick) and not any(_repeats(study, other) for other in kept):
            kept.append(study)
    kept.sort(key=studies.index)
    proposed = propose(kept, toolkit, settings, ticking(progress, "Describing the elements"))

    drafts = []
    for done, study in enumerate(kept):
        tick = ticking_at(progress, Step("Checking the descriptions", done, len(kept)))
        said = [*_ideas(study), *checked_details(study, proposed[study], tick)]
        if settings.focus != "composition":
            said += checked_colours(study, tick)
        said = _true_of_wholes(said, study, wholes, tick)
        standing = _standing(study, said)
        said += arrangement(study, kept, scenes, tick)
        if standing == "shared" and not study.spot.part:
            standing = _standing(study, said)
        drafts.append(
            DraftElement(
                study.spot.name
                or " / ".join(study.own.values())
                or study.common
                or next(iter(study.names), ""),
                standing,
                study.spot.parts,
                tuple(said),
                deltas=study.deltas,
                by_analyst=study.spot.origin == "analyst",
            )
        )
    return sorted(drafts, key=lambda draft: (_ORDER.index(draft.standing), not draft.name))


def _deltas(curves: Curves | None) -> tuple[float, float] | None:
    if curves is None:
        return None
    capacity = curves.capacity
    return height(capacity, curves.delta_b_to_a, C_MAX), height(
        capacity, curves.delta_a_to_b, C_MAX
    )


def _stands(study: Study, wholes: Checker, tick: Tick) -> bool:
    """Without a map, a thing is in one work only if the other lacks it anywhere."""
    if study.spot.part or study.spot.origin == "analyst" or study.common:
        return True
    asked = [(name, 1 - side) for side, name in study.own.items()]
    wholes.ask(asked, tick)
    return bool(asked) and not any(wholes.leans_to_yes(*one) for one in asked)


def _repeats(study: Study, other: Study) -> bool:
    if study.spot.changed and other.spot.changed and not study.names:  # a piece of that change
        return overlap(study.spot.parts.a.place, other.spot.parts.a.place, min) > _A_PIECE
    if study.spot.origin == "analyst" or study.spot.changed or study.own != other.own:
        return False
    sides = (study.spot.parts.a, other.spot.parts.a), (study.spot.parts.b, other.spot.parts.b)
    covered = max(overlap(sides[n][0].place, sides[n][1].place, min) for n in study.holders)
    return content_words(study.common) == content_words(other.common) and covered > _SAME_THING


def _ideas(study: Study) -> list[Statement]:
    if study.own:
        return [Statement(t, ONLY[side], "idea", study.margins(t)) for side, t in study.own.items()]
    if study.common:
        return [Statement(study.common, "common", "idea", study.margins(study.common))]
    return []


def _true_of_wholes(
    said: Sequence[Statement], study: Study, wholes: Checker, tick: Tick
) -> list[Statement]:
    """A detail that its own whole picture gainsays is dropped. A difference that the other work may
    have elsewhere is tied to its place, if a map gives it one, and is otherwise dropped."""
    other = {"only_a": 1, "only_b": 0}
    own = {one: int(one.margins[1] > one.margins[0]) for one in said if one.facet != "idea"}
    wholes.ask([(one.text, side) for one, side in own.items()], tick)
    bar = BARS.describer.misread
    said = [one for one in said if one not in own or wholes.margin(one.text, own[one]) > bar]
    wholes.ask([(one.text, other[one.claim]) for one in said if one.claim != "common"], tick)
    kept = []
    for one in said:
        if one.claim == "common" or not wholes.leans_to_yes(one.text, other[one.claim]):
            kept.append(one)
        elif study.spot.part:
            kept.append(replace(one, text=one.text + HERE))
    return kept


def _standing(study: Study, said: Sequence[Statement]) -> Presence:
    if len(study.own) == 1:
        return ONLY[study.holders[0]]
    for side in (0, 1):
        if not study.common and study.is_bare(1 - side) and {s.claim for s in said} == {ONLY[side]}:
            return ONLY[side]
    if study.spot.changed or study.moved or any(one.claim != "common" for one in said):
        return "altered"
    if study.common or study.spot.part:
        return "shared"
    # The analyst's own element, which the model could not name: its distance decides.
    side = study.spot.side
    is_close = study.deltas and study.deltas[side] <= BARS.describer.elements_close
    return "shared" if is_close else ONLY[side]
