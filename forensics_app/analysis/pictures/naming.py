"""Names the thing at each spot, and decides whether both pictures have it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import permutations

import numpy as np

from forensics_app.analysis.descriptions.answers import (
    answering,
    listed_things,
    phrase_of,
    short_answers,
    subject_of,
)
from forensics_app.analysis.descriptions.checker import Checker
from forensics_app.analysis.descriptions.words import content_words
from forensics_app.analysis.method import BARS
from forensics_app.analysis.parts import PartPair
from forensics_app.analysis.pictures.measures import Look, without_colours
from forensics_app.analysis.pictures.prompts import LISTING, NAMING
from forensics_app.analysis.pictures.spots import Spot, area_of, overlap
from forensics_app.models.prompt import Tick
from forensics_app.models.toolkit import Toolkit

_ANSWERS, _ANSWER_TOKENS = 2, 9
_LIST_TOKENS = 20
_BARE = 0.25  # of the figure in the other crop
_CALM = 0.6  # of its edges
_SAME_COLOURS = 0.6
_TAKEN = 5  # votes
_RIVALS = 2  # other elements, to tell a thing from the setting that they all show


@dataclass(eq=False)
class Study:
    """What is known so far of one element. A side is 0 for A and 1 for B."""

    spot: Spot
    deltas: tuple[float, float] | None
    checker: Checker  # of its two crops
    focuses: tuple[np.ndarray, np.ndarray]
    heard: dict[int, list[str]] = field(default_factory=dict)  # longer answers, still unchecked
    names: list[str] = field(default_factory=list)  # that either crop shows, the best first
    called: dict[int, set[str]] = field(default_factory=dict)  # the names that each crop was given
    common: str = ""  # the name of what both crops show
    own: dict[int, str] = field(default_factory=dict)  # the name of what one alone shows
    changed_nearby: frozenset[str] = frozenset()  # words that must not be said of it
    moved: bool = False
    is_setting: bool = False  # its name, such as "a room", holds of other elements too

    @cached_property
    def looks(self) -> list[Look]:
        return list(map(Look, self.spot.parts.views, self.focuses))

    @property
    def is_copied(self) -> bool:
        """Whether the pixels agree, so that any difference which the model sees is its mistake."""
        part = self.spot.part
        return bool(part and part.match == "reproduction" and not self.spot.changed)

    @property
    def holders(self) -> list[int]:
        """The sides that have the thing."""
        return list(self.own) if len(self.own) == 1 else [0, 1]

    def is_bare(self, side: int) -> bool:
        """Whether a changed place shows only ground here, and a thing in the other work."""
        here, there = self.looks[side], self.looks[1 - side]
        is_plain = here.figure.mean() < _BARE * there.figure.mean()
        return bool(self.spot.changed and (is_plain or here.busyness < _CALM * there.busyness))

    def name_in(self, side: int) -> str:
        if self.own or self.common:
            return self.own.get(side, "" if self.own else self.common)
        given = (name for name in self.names if name in self.called.get(side, ()))
        return next(given, "") if self.spot.changed and not self.is_bare(side) else ""

    def holds_of_both(self, text: str) -> bool:
        bars, margins = BARS.describer, self.margins(text)
        if self.spot.changed and not self.moved:
            # Asked outright, the model sees a boat in any sea. So each crop must have suggested it.
            suggested = (content_words(" ".join(self.called.get(side, ()))) for side in (0, 1))
            is_sure = min(margins) > bars.crop_shown and np.ptp(margins) < bars.changed_gap / 2
            is_sure = is_sure and not (self.is_bare(0) or self.is_bare(1))
            return is_sure and all(content_words(text) & words for words in suggested)
        second = bars.second_view if self.is_copied else bars.image.shown
        return max(margins) > bars.crop_shown and min(margins) > second

    def tells_apart(self, text: str, side: int) -> bool:
        """Where the pixels are known to differ, a fainter difference is believed."""
        bars, yes, no = BARS.describer, *self.margins(text)[:: 1 - 2 * side]
        if self.spot.changed:
            return yes > bars.image.shown and no < bars.second_view and yes - no > bars.changed_gap
        clear = yes > bars.image.distinct and no < bars.image.absent and yes - no > bars.image.gap
        return clear and not self.is_copied

    def margins(self, text: str) -> tuple[float, float]:
        return self.checker.margin(text, 0), self.checker.margin(text, 1)

    def ask(self, texts: Sequence[str], tick: Tick) -> None:
        self.checker.ask([(text, side) for text in texts for side in (0, 1)], tick)


def name_things(
    studies: Sequence[Study], wholes: Checker, toolkit: Toolkit, seed: int, tick: Tick
) -> list[Study]:
    """A thing that has left one place and come to another becomes one element."""
    asked = [
        (study, side, question)
        for study in studies
        for side in ([0, 1] if study.spot.part and not study.is_copied else [study.spot.side])
        for question in NAMING
    ]
    questions = [(study.spot.parts.views[side], question) for study, side, question in asked]
    answers = short_answers(questions, answering(_ANSWERS, _ANSWER_TOKENS, seed), toolkit, tick)
    votes: dict[Study, Counter[str]] = {study: Counter() for study in studies}
    for (study, side, _), some in zip(asked, answers, strict=True):
        names = [subject_of(without_colours(text), whole) for text, whole in some]
        votes[study].update(names)
        study.called.setdefault(side, set()).update(names)
        study.heard.setdefault(side, []).extend(phrase_of(text) for text, whole in some if whole)
    # A change is seldom the main thing in its crop, and a sleeve is apt to be called "a woman".
    listing = [
        (study, side)
        for study in studies
        for side in ((0, 1) if study.spot.changed else (study.spot.side,))
    ]
    recipe = answering(_ANSWERS, _LIST_TOKENS, seed)
    lists = listed_things(
        [(study.spot.parts.views[side], LISTING) for study, side in listing], recipe, toolkit, tick
    )
    for (study, side), things in zip(listing, lists, strict=True):
        named = {subject_of(without_colours(thing), True) for thing in things}
        votes[study].update(named)
        study.called[side] |= named
    # A large crop is apt to be named after a small thing in it, which has a crop of its own.
    for study in sorted(studies, key=lambda study: (not study.spot.changed, area_of(study.spot))):
        study.changed_nearby = _changed_nearby(study, studies)
        for name in [n for n in votes[study] if not n or content_words(n) & study.changed_nearby]:
            del votes[study][name]
        for other in studies:
            if other.common in votes[study] and not study.spot.changed:
                votes[study][other.common] -= _TAKEN
        _choose_names(study, votes[study], _rivals(study, studies), wholes, tick)
    return _with_moves(studies, toolkit, tick)


def _changed_nearby(study: Study, studies: Sequence[Study]) -> frozenset[str]:
    """A crop may take in a thing that was added or removed beside it, which is not shared."""
    place = study.spot.parts.a.place
    names = (
        other.name_in(side)
        for other in studies
        if other.spot.changed and not other.common and overlap(place, other.spot.parts.a.place) > 0
        for side in (0, 1)
    )
    return content_words(" ".join(names)) if study.is_copied else frozenset()


def _rivals(study: Study, studies: Sequence[Study]) -> list[Study]:
    """Other parts of the picture in which it was chosen. A change needs none: its two crops tell
    the thing from its setting."""
    if study.spot.changed:
        return []
    side = study.spot.side
    own = (study.spot.parts.a, study.spot.parts.b)[side].place
    return [
        other
        for other in studies
        if overlap(own, (other.spot.parts.a, other.spot.parts.b)[side].place) < 0.1
    ][:_RIVALS]


def _choose_names(
    study: Study, votes: Counter[str], rivals: Sequence[Study], wholes: Checker, tick: Tick
) -> None:
    """A name is weighed by how often it was given, how sure the check is, and how seldom it holds
    elsewhere. The whole picture is a second view, which exposes a crop that was misread."""
    bars, side, checker = BARS.describer, study.spot.side, study.checker
    given = [study.spot.name] if study.spot.name else []
    study.ask([*given, *votes], tick)
    clearer = {
        n: int(np.argmax(study.margins(n)))
        for n in votes
        if max(study.margins(n)) > bars.crop_shown
    }
    wholes.ask(clearer.items(), tick)
    likely = [name for name, own in clearer.items() if wholes.margin(name, own) > bars.misread]
    for rival in rivals:
        rival.checker.ask([(name, side) for name in likely], tick)
    elsewhere = {
        name: min((rival.checker.margin(name, side) for rival in rivals), default=0)
        for name in likely
    }
    merit = {n: votes[n] + checker.margin(n, clearer[n]) - max(elsewhere[n], 0) for n in likely}
    study.names = given + sorted(likely, key=lambda name: (-merit[name], name))
    settled = (n for n in study.names if study.holds_of_both(n) or study.tells_apart(n, side))
    best = next(settled, "")
    if study.spot.changed or (best and study.holds_of_both(best)):
        study.common = next((name for name in study.names if study.holds_of_both(name)), "")
    study.is_setting = elsewhere.get(study.common, 0) > bars.second_view
    if study.common and not study.spot.changed:
        return
    for holder in (0, 1) if study.spot.part else (side,):
        own = next((name for name in study.names if study.tells_apart(name, holder)), "")
        if own and not study.is_bare(holder):
            study.own[holder] = own


def _with_moves(studies: Sequence[Study], toolkit: Toolkit, tick: Tick) -> list[Study]:
    placed = [study for study in studies if study.spot.part and study.spot.origin != "analyst"]
    moves, used = [], set[tuple[Study, int]]()
    for left, reached in permutations((one for one in placed if not one.is_copied), 2):
        names = [name for name in (left.own.get(0), reached.own.get(1)) if name]
        names.sort(key=lambda name: name not in left.names or name not in reached.names)
        if not names or {(left, 0), (reached, 1)} & used:
            continue
        for study in (left, reached):
            study.ask(names, tick)
        if not any(_has_moved(name, left, reached) for name in names):
            continue
        parts = PartPair(left.spot.parts.a, reached.spot.parts.b)
        checker = Checker(parts.views, toolkit.describer)
        focuses = left.focuses[0], reached.focuses[1]
        move = Study(replace(left.spot, parts=parts), None, checker, focuses, moved=True)
        move.common = next(name for name in names if _has_moved(name, left, reached))
        move.ask([move.common], tick)
        moves.append(move)
        used |= {(left, 0), (reached, 1)}
    involved = {study for study, _ in used}
    for study, side in used:
        study.own.pop(side, None)
    return moves + [study for study in studies if study.own or study not in involved]


def _has_moved(name: str, left: Study, reached: Study) -> bool:
    bars = BARS.describer
    (was_here, is_here), (was_there, is_there) = left.margins(name), reached.margins(name)
    gap = min(was_here - is_here, is_there - was_there)
    if min(was_here, is_there) > bars.second_view and gap > bars.changed_gap:
        return True
    # The model reads a small thing from one side alone, but its colours go with it.
    alike = left.looks[0].likeness(reached.looks[1]) > _SAME_COLOURS
    return alike and left.is_bare(1) and reached.is_bare(0) and gap > bars.second_view
