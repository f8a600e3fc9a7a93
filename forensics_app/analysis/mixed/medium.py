"""A picture and a text have no parts in common, so the two wholes are their one element."""

from typing import Any

from forensics_app.analysis.descriptions.answers import (
    answering,
    phrase_of,
    short_answers,
    subject_of,
)
from forensics_app.analysis.descriptions.checker import Checker
from forensics_app.analysis.distance import ticking
from forensics_app.analysis.medium import Question, medium_of, view
from forensics_app.analysis.parts import ONLY, DraftElement, Part, PartPair, Statement
from forensics_app.models.toolkit import Toolkit
from forensics_app.records.containment import Containment, DirectedCurves
from forensics_app.records.elements import Presence
from forensics_app.records.ladder import Facet
from forensics_app.records.progress import Progress
from forensics_app.records.regions import Marks, Place
from forensics_app.records.request import Request, Settings
from forensics_app.records.work import Work

_ANSWERS, _ANSWER_TOKENS = 8, 12
_MOST = 3  # of each claim


class Mixed:
    """Works of different media have a distance and descriptions, but no parts in common."""

    sets_aside_prior_art = False

    def __init__(self) -> None:
        self.prompts = medium_of("text").prompts  # what a work is about can be asked of any

    def containment(self, *_: Any, **__: Any) -> Containment:
        return Containment("not_applicable", "A picture and a text have no parts to align.")

    def directed_curves(self, *_: Any, **__: Any) -> DirectedCurves:
        return DirectedCurves()

    def matched_parts(
        self, works: tuple[Work, Work], marks: Marks, *_: Any, **__: Any
    ) -> list[PartPair]:
        whole = Place(citation="the whole work")
        a, b = Part(whole, view(works[0], marks.a)), Part(whole, view(works[1], marks.b))
        return [PartPair(a, b, "closest")]

    def elements(
        self,
        works: tuple[Work, Work],
        request: Request,
        found: Containment,
        toolkit: Toolkit,
        progress: Progress,
    ) -> list[DraftElement]:
        (wholes,) = self.matched_parts(works, request.marks)
        return _whole_element(wholes, toolkit, request.settings, progress)

    def precedents(self, *_: Any, **__: Any) -> None:
        return None

    def match_search(self, *_: Any, **__: Any) -> None:
        return None


def _whole_element(
    parts: PartPair, toolkit: Toolkit, settings: Settings, progress: Progress
) -> list[DraftElement]:
    tick = ticking(progress, "Describing the works")
    own = [Question(settings.prompt, "It is about")] if settings.prompt else []
    asked = [(v, q) for v in parts.views for q in (*own, *medium_of(v.kind).prompts.elements[:2])]
    recipe = answering(_ANSWERS, _ANSWER_TOKENS, settings.seed)
    answers = [one for some in short_answers(asked, recipe, toolkit, tick) for one in some]
    ideas = {subject_of(*answer) for answer in answers}
    texts = sorted((ideas | {phrase_of(text) for text, is_whole in answers if is_whole}) - {""})
    checker = Checker(parts.views, toolkit.describer)
    checker.ask([(text, side) for text in texts for side in (0, 1)], tick)

    said: list[Statement] = []
    for text in sorted(texts, key=lambda text: -checker.margin(text, 0) - checker.margin(text, 1)):
        shown = [side for side in (0, 1) if checker.shows(text, side)]
        if len(shown) == 2 or (shown and checker.denies(text, 1 - shown[0])):
            margins = checker.margin(text, 0), checker.margin(text, 1)
            facet: Facet = "idea" if text in ideas else "detail"
            one = Statement(text, "common" if len(shown) == 2 else ONLY[shown[0]], facet, margins)
            if sum(other.claim == one.claim for other in said) < _MOST:
                said.append(one)
    claims = {one.claim for one in said}
    standing: Presence = "shared" if claims == {"common"} else "altered"
    return [DraftElement("the whole works", standing, parts, tuple(said), "whole")] if said else []
