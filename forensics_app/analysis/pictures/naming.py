"""Names the thing at each spot, and decides whether both pictures have it."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from forensics_app.analysis.descriptions.answers import (
    answering,
    listed_things,
    phrase_of,
    short_answers,
    subject_of,
    without_counts,
)
from forensics_app.analysis.descriptions.checker import ask_together
from forensics_app.analysis.descriptions.words import content_words
from forensics_app.analysis.method import BARS
from forensics_app.analysis.pictures.measures import without_colours
from forensics_app.analysis.pictures.nouns import FAMILIES, PERSON, head_of, kind_of
from forensics_app.analysis.pictures.prompts import LISTING, NAMING
from forensics_app.analysis.pictures.study import Study
from forensics_app.ccdae.geometry import box_overlap
from forensics_app.models.prompt import Tick
from forensics_app.models.toolkit import Toolkit

_ANSWERS, _ANSWER_TOKENS = 3, 8
_LISTS, _LIST_TOKENS = 2, 16
_NOUNS = 3  # of the detector's, for each crop
_DETECTOR_WEIGHT = 2.0  # nats of margin, for each nat of its score
_LEAST_SCORE = 0.015
_RIVAL = 0.3  # of the score of the noun that a thing was chosen for
_VOTE, _ANALYST = 0.25, 100.0  # the analyst's own name comes first, if it passes the check

Votes = dict[int, Counter[str]]


def name_things(studies: Sequence[Study], toolkit: Toolkit, seed: int, tick: Tick) -> None:
    """Both models propose names, and each checks the other's."""
    votes = _proposed(studies, toolkit, seed, tick)
    for scene in studies[0].scenes if studies else ():
        scene.detections.ask([n for some in votes.values() for one in some.values() for n in one])
    _check(votes, tick)
    for study in sorted(studies, key=lambda study: not study.spot.changed):
        study.changed_nearby = _changed_nearby(study, studies)
        merits = {side: _merits(study, side, votes[study]) for side in votes[study]}
        ranked = {
            side: sorted(sorted(some), key=some.__getitem__, reverse=True)
            for side, some in merits.items()
        }
        study.guesses = {side: names[0] for side, names in ranked.items() if names}
        if study.moved:
            _name_moved(study, merits)
        elif study.spot.changed:
            _name_change(study, ranked)
        else:
            _name_thing(study, ranked[study.spot.side])
    members = [(s, n) for s in studies for at in (0, 1) for n in FAMILIES.get(s.name_in(at), ())]
    ask_together([(one.checker, name, side) for one, name in members for side in (0, 1)], tick)
    for study in studies:
        _narrow(study)


def _check(votes: dict[Study, Votes], tick: Tick) -> None:
    """A name is put to the other crop, and then to the wholes, only while it may still stand."""
    given = [(s, name, side) for s in votes for side in votes[s] for name in votes[s][side]]
    ask_together([(study.checker, name, side) for study, name, side in given], tick)
    asked = [
        (study, name, either)
        for study, name, side in given
        if study.spot.changed or study.checker.margin(name, side) > BARS.describer.second_view
        for either in (0, 1)
    ]
    ask_together([(study.checker, name, side) for study, name, side in asked], tick)
    ask_together(
        [
            (study.scenes[side].checker, name, 0)
            for study, name, side in asked
            if study.checker.margin(name, side) > BARS.describer.second_view
            and (study.needs_whole(name, side) or study.is_large(side))
        ],
        tick,
    )


def _proposed(
    studies: Sequence[Study], toolkit: Toolkit, seed: int, tick: Tick
) -> dict[Study, Votes]:
    """For each crop, the names that it was given, and how often by the description model."""
    asked = [(s, side) for s in studies for side in ((0, 1) if s.spot.changed else (s.spot.side,))]
    votes: dict[Study, Votes] = {study: {} for study in studies}
    questions = [(study.spot.parts.views[side], NAMING) for study, side in asked]
    answers = short_answers(questions, answering(_ANSWERS, _ANSWER_TOKENS, seed), toolkit, tick)
    for (study, side), some in zip(asked, answers, strict=True):
        nouns = study.scenes[side].detections.nouns_of(study.near(side), _NOUNS)
        nouns += filter(None, [study.spot.noun, study.spot.name])
        if study.spot.origin == "cover":
            nouns += study.scenes[side].checker.shown(0)
        votes[study][side] = Counter(dict.fromkeys(map(kind_of, nouns), 0))
        votes[study][side].update(_name_in(text, whole) for text, whole in some)
        study.heard[side] = [phrase_of(text) for text, whole in some if whole]
    # A change is seldom the main thing in its crop, and a window has no main thing.
    listing = [(study, side) for study, side in asked if study.spot.origin != "thing"]
    questions = [(study.spot.parts.views[side], LISTING) for study, side in listing]
    lists = listed_things(questions, answering(_LISTS, _LIST_TOKENS, seed), toolkit, tick)
    for (study, side), things in zip(listing, lists, strict=True):
        votes[study][side].update({_name_in(thing, True) for thing in things})
    for study, side in asked:
        del votes[study][side][""]
        if study.spot.origin == "change" and PERSON in votes[study][side]:  # one may have left
            votes[study][side].update(dict.fromkeys(FAMILIES[PERSON], 0))
    return votes


def _name_in(answer: str, is_whole: bool) -> str:
    return kind_of(subject_of(without_counts(without_colours(answer)), is_whole))


def _changed_nearby(study: Study, studies: Sequence[Study]) -> frozenset[str]:
    """A crop may take in a thing that was added or removed beside it, which is not shared."""
    names = (
        name
        for other in studies
        if other.spot.changed and box_overlap(study.spot.boxes[0], other.spot.boxes[0]) > 0
        for name in other.own.values()
    )
    return content_words(" ".join(names)) if study.is_copied else frozenset()


def _merits(study: Study, side: int, votes: Votes) -> dict[str, float]:
    """Of the names that may be said of a crop."""
    given = votes[side] + votes[1 - side] if study.moved else votes[side]
    return {
        name: min(study.checker.margin(name, side), BARS.describer.style_shown)
        + _DETECTOR_WEIGHT * float(np.log(max(study.sighting(name, side)[0], _LEAST_SCORE)))
        + _VOTE * given[name]
        + _ANALYST * (name == kind_of(study.spot.name))
        for name in {*votes[side], *given}
        if not content_words(name) & study.changed_nearby
        and (
            study.is_seen(name, side)
            or (given[name] and _names_a_change(study, name, side))
            # In a redrawing, each crop is the other's second view.
            or (study.is_redrawn and study.checker.shows(name, side) and study.holds_of_both(name))
        )
        and _fills_box(study, name, side)
    }


def _names_a_change(study: Study, name: str, side: int) -> bool:
    """Where the pixels differ there is surely a thing, and it is often too small for a second view.
    So less will do for a name that the crop itself suggested."""
    if not study.spot.changed or study.is_bare(side):
        return False
    if study.sighting(name, side)[0] >= BARS.detector.faint:
        return study.checker.shows(name, side)
    own, other = np.array(study.margins(name)[:: 1 - 2 * side]) > BARS.describer.crop_shown
    return bool(own and (other or study.is_bare(1 - side)))


def _fills_box(study: Study, name: str, side: int) -> bool:
    """The crop of a wall is apt to be named after the woman in front of it."""
    noun = study.spot.noun
    if not noun or head_of(name) == head_of(noun):
        return True
    held = study.scenes[side].detections.find(name, study.within(side, study.spot.boxes[side]))[0]
    rival = study.sighting(noun, side)[0] * study.checker.shows(kind_of(noun), side)
    return study.sighting(name, side)[0] >= _RIVAL * max(rival, held)


def _name_thing(study: Study, names: Sequence[str]) -> None:
    """A window has no main thing, so it is named after what is common, and the rest are details."""
    side = study.spot.side
    common = [
        name
        for name in names
        if (study.is_copied and study.checker.leans_to_yes(name, 1 - side))
        or study.is_seen(name, 1 - side)
        or study.holds_of_both(name)
    ]
    settled = [name for name in names if name in common or study.is_only_in(name, side)]
    if study.spot.origin == "cover" and common:
        study.besides = [(name, side) for name in settled if name not in common]
        study.common = common[0]
    elif settled and settled[0] in common:
        study.common = settled[0]
    elif settled:
        study.own[side] = settled[0]


def _name_change(study: Study, ranked: dict[int, list[str]]) -> None:
    """Asked outright, the model sees a boat in any sea. So each crop must have earned a name that
    is to be common."""
    shared = [name for name in ranked[study.spot.side] if name in ranked[1 - study.spot.side]]
    for side, names in ranked.items():
        own = [n for n in names if study.is_only_in(n, side)]
        # "A glass table" is a detail, where both have a table.
        study.heard[side] += own
        own = [name for name in own if head_of(name) not in map(head_of, set(shared) - {name})]
        if own:
            study.own[side] = own[0]
    study.common = next((name for name in shared if name not in study.own.values()), "")


def _name_moved(study: Study, merits: dict[int, dict[str, float]]) -> None:
    """It is one thing, so a clear view of it in either picture will do."""
    worth = {
        name: max(some.get(name, -np.inf) for some in merits.values())
        + min(study.margins(name)) / 3
        for name in sorted({*merits[0], *merits[1]})
        if min(study.margins(name)) > BARS.describer.doubtful
        and max(study.sighting(name, side)[0] for side in (0, 1)) > _LEAST_SCORE
    }
    study.common = max(worth, key=worth.__getitem__, default="")


def _narrow(study: Study) -> None:
    """A person is called a woman, or water a river, only where both models clearly prefer that."""
    found = {}
    for side in (side for side in (0, 1) if study.name_in(side) in FAMILIES):
        detections, near = study.scenes[side].detections, study.near(side)
        members = FAMILIES[study.name_in(side)]
        first = study.preferred(members, side)
        if first == max(members, key=lambda name: detections.find(name, near)[0]):
            found[side] = first
    names = set(found.values())
    if study.own:
        study.own |= found
    elif study.common and len(names) == 1 and (len(found) == 2 or study.is_copied):
        (study.common,) = names
