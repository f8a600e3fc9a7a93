"""The details and the style of an element: proposed by pointed questions, and then checked."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from forensics_app.analysis.descriptions.answers import (
    answering,
    definite,
    phrase_of,
    short_answers,
    with_articles,
    without_counts,
)
from forensics_app.analysis.descriptions.checker import ask_together
from forensics_app.analysis.descriptions.words import content_words
from forensics_app.analysis.medium import Question
from forensics_app.analysis.method import BARS
from forensics_app.analysis.parts import ONLY, Statement
from forensics_app.analysis.pictures.crops import corners_of
from forensics_app.analysis.pictures.measures import without_colours
from forensics_app.analysis.pictures.nouns import BODY_PARTS, PERSON, is_scenery, kind_of
from forensics_app.analysis.pictures.prompts import DETAILS, STYLES, TOP
from forensics_app.analysis.pictures.study import Study
from forensics_app.ccdae.geometry import box_area, box_overlap
from forensics_app.models.prompt import Tick
from forensics_app.models.toolkit import Toolkit
from forensics_app.records.ladder import Claim, Facet
from forensics_app.records.request import Settings

_ANSWERS, _ANSWER_TOKENS = 3, 11
_MOST_DETAILS = {"common": 3, "only_a": 2, "only_b": 2}
_MOST_PARTS = 3
_ON_IT, _A_PART = 0.8, 0.5  # of a part's box, and of its thing's
_ELSEWHERE = 3.0  # times the detector's score on the thing
_WRAPPING = content_words("top pattern series color scheme")
_BACKDROP = content_words("sky cloud wall floor background foreground")
_ON_TOP = TOP.claim.rpartition("{}")[2]
_GUESSED = re.compile(r"\b(?:appears?|seems?|likely|looks?|possibly|or)\b")
_ANY_STYLE = content_words("art artwork artistic painting image picture color colorful")


class Candidate(NamedTuple):
    study: Study
    text: str
    side: int  # that it was said of
    facet: Facet
    detail: str = ""  # its new part, which must be seen alone too: the idea can carry a false one

    @property
    def margin(self) -> float:
        return self.study.checker.margin(self.text, self.side)


def checked_details(
    studies: Sequence[Study], toolkit: Toolkit, settings: Settings, tick: Tick
) -> dict[Study, list[Statement]]:
    """A question is asked only once the cheaper tests have passed."""
    proposed = [*_answered(studies, toolkit, settings, tick)]
    if settings.focus in (None, "content"):
        proposed += [one for study in studies for one in (*_heard(study), *_parts_of(study))]
    left = [one for one in dict.fromkeys(proposed) if _is_worth_asking(one)]
    ask_together([(one.study.checker, one.text, one.side) for one in left], tick)
    left = [one for one in left if one.margin > _least(one)]
    ask_together(
        [(one.study.checker, one.detail, one.side) for one in left if one.detail]
        + [(one.study.checker, one.text, 1 - one.side) for one in left],
        tick,
    )
    for side, scene in enumerate(studies[0].scenes if studies else ()):
        scene.detections.ask([one.detail for one in left if one.detail and one.side == side])
    left = [one for one in left if not one.detail or _is_in_place(one)]
    said: dict[Study, list[Statement]] = {study: [] for study in studies}
    for one in sorted(left, key=lambda one: (without_colours(one.text) == one.text, -one.margin)):
        study, claim = one.study, _claim_of(one)
        if claim is None or (one.detail and not study.checker.shows(one.detail, one.side)):
            continue
        if one.facet == "style" and one.margin < BARS.describer.style_shown:
            continue
        new = _stems(one.text, study)
        alike = [_stems(other.text, study) for other in said[study] if other.claim == claim]
        is_repeat = any(2 * len(new & words) >= min(len(new), len(words)) for words in alike)
        if len(alike) < _MOST_DETAILS[claim] and not is_repeat:
            said[study].append(Statement(one.text, claim, one.facet, study.margins(one.text)))
    return said


def _answered(
    studies: Sequence[Study], toolkit: Toolkit, settings: Settings, tick: Tick
) -> Iterator[Candidate]:
    """The element is named first and then asked about, since an open question wastes the answer."""
    first = next((one for one in studies if one.common and not one.spot.changed), None)
    asked: list[tuple[Study, int, Question, Facet]] = []
    for study in studies:
        for side in [study.spot.side] if study.is_copied or study.moved else study.holders:
            name = study.name_in(side)
            if settings.focus == "style" or (study is first and not settings.focus):
                styles = STYLES[: 2 if settings.focus else 1]
                asked += [(study, side, one, "style") for one in styles]
            if name and settings.focus in (None, "content"):
                has_top = not (is_scenery(name) or kind_of(name) == PERSON)
                details = (*DETAILS, TOP) if has_top else DETAILS
                asked += [(study, side, _about(one, name), "detail") for one in details]
            if settings.prompt:
                asked.append((study, side, Question(settings.prompt, "It depicts"), "detail"))
    questions = [(study.spot.parts.views[side], question) for study, side, question, _ in asked]
    recipe = answering(_ANSWERS, _ANSWER_TOKENS, settings.seed)
    for (study, side, question, facet), answers in zip(
        asked, short_answers(questions, recipe, toolkit, tick), strict=True
    ):
        for answer in (text for text, is_whole in answers if is_whole):
            if facet == "style":
                style = answer.partition(" of ")[0]
                if style.islower() and content_words(style) - _ANY_STYLE:
                    yield Candidate(study, style, side, facet)
            elif detail := phrase_of(without_counts(answer)):
                for words in (detail, with_articles(without_colours(detail))):
                    alone = words if " with {}" in question.claim else ""
                    yield Candidate(study, question.claim.format(words), side, facet, alone)


def _heard(study: Study) -> Iterator[Candidate]:
    """What was said of it, beyond its name, while it was being named."""
    yield from (Candidate(study, name, side, "detail") for name, side in study.besides)
    for side, texts in study.heard.items():
        if name := study.name_in(side):
            longer = (text for text in texts if content_words(name) < content_words(text))
            yield from (Candidate(study, t, side, "detail") for t in longer if " and " not in t)


def _parts_of(study: Study) -> Iterator[Candidate]:
    """The smaller things that the detector finds on it."""
    for side in study.holders:
        name = study.name_in(side)
        if name and not is_scenery(name) and (box := study.box_in(side)) is not None:
            found = [
                thing.noun
                for thing in study.scenes[side].detections.things
                if thing.score >= BARS.detector.seen
                and box_overlap(thing.box, box, np.minimum) > _ON_IT
                and box_area(thing.box) < _A_PART * box_area(box)
                and thing.noun not in BODY_PARTS
            ]
            for noun in list(dict.fromkeys(found))[:_MOST_PARTS]:
                yield Candidate(study, f"{name} with {noun}", side, "detail", noun)


def _about(question: Question, name: str) -> Question:
    text, opening = (
        words.replace("{it}", definite(name)).replace("{name}", name)
        for words in (question.text, question.opening)
    )
    claim = question.claim.replace("{name}", name.replace("{", "{{").replace("}", "}}"))
    return Question(text, opening[0].upper() + opening[1:], claim)


def _is_worth_asking(one: Candidate) -> bool:
    study, name = one.study, one.study.name_in(one.side)
    new = content_words(one.text) - content_words(name)
    return bool(
        one.side in study.holders
        and _stems(one.text, study)
        and not content_words(one.detail) & content_words(name)
        and not new & study.changed_nearby
        and not (new & _BACKDROP and not content_words(name) & _BACKDROP)
        and not (kind_of(name) == PERSON and PERSON in map(kind_of, new))  # it guesses sex and age
        and not _GUESSED.search(one.text)
        and study.looks[one.side].bears_out(one.text)
    )


def _least(one: Candidate) -> float:
    """A small crop needs the surer yes, since the whole picture cannot bear it out."""
    is_large = one.study.is_large(one.side)
    return BARS.describer.image.shown if is_large else BARS.describer.crop_shown


def _is_in_place(one: Candidate) -> bool:
    """The description model gives a house the cross of the tower beside it, and is lax about what
    is on top. So the detector must not find the detail elsewhere."""
    study, side, on_top = one.study, one.side, one.text.endswith(_ON_TOP)
    scene, box = study.scenes[side], study.box_in(side)
    if box is None:
        return not on_top
    score, its = scene.detections.find(one.detail, study.within(side, box))
    if on_top:
        return bool(score >= BARS.detector.trace and its[3] < (box[1] + box[3]) / 2)
    crop = scene.box_of(
        corners_of(scene.canvas, (study.spot.parts.a, study.spot.parts.b)[side].place)
    )
    in_crop, _ = scene.detections.find(one.detail, study.within(side, crop))
    return in_crop < max(_ELSEWHERE * score, BARS.detector.faint)


def _stems(text: str, study: Study) -> set[str]:
    """Of what is new in it. Enough to see that "stripes" repeats "a striped pattern"."""
    known = content_words(" ".join([study.common, study.name_in(0), study.name_in(1)]))
    return {word[:5] for word in content_words(without_colours(text)) - known - _WRAPPING}


def _claim_of(candidate: Candidate) -> Claim | None:
    study, text, side, *_ = candidate
    if side in study.own:  # what is said of a thing that the other lacks
        return None if study.checker.leans_to_yes(text, 1 - side) else ONLY[side]
    if study.holds_of_both(text):
        if study.spot.changed and not study.moved:  # it may be the very thing that was changed
            return None
        return "common" if study.looks[1 - side].bears_out(text) else None
    return ONLY[side] if study.tells_apart(text, side) and not study.moved else None
