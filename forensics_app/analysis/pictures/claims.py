"""What is said of an element's looks: its details, its colours and its style, each checked."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from forensics_app.analysis.descriptions.answers import answering, phrase_of, short_answers
from forensics_app.analysis.descriptions.words import ARTICLES, content_words
from forensics_app.analysis.medium import Question
from forensics_app.analysis.method import BARS
from forensics_app.analysis.parts import ONLY, Statement
from forensics_app.analysis.pictures.measures import without_colours
from forensics_app.analysis.pictures.naming import Study
from forensics_app.analysis.pictures.prompts import DETAILS, STYLES
from forensics_app.models.prompt import Tick
from forensics_app.models.toolkit import Toolkit
from forensics_app.records.ladder import Claim, Facet
from forensics_app.records.request import Settings

_ANSWERS, _ANSWER_TOKENS = 2, 11
_MOST_DETAILS = {"common": 3, "only_a": 2, "only_b": 2}
_OTHER_THINGS = 4  # that were seen in an element's crop
_ALSO_HAS = 0.15  # of the other's thing, for a colour to be common
_LACKS = 0.06
_WRAPPING = content_words("top pattern series")
_OTHER_END = " at the top", " at the bottom"  # the check is lax about where a thing is
_COUNTED = re.compile(r"\b(?:two|three|four|five|six|seven|eight|nine|ten) ")  # it miscounts
_ANY_STYLE = content_words("art artwork artistic painting image picture color colorful")


class Candidate(NamedTuple):
    text: str
    side: int  # that it was said of
    facet: Facet
    detail: str = ""  # its new part, which must be seen alone too: the idea can carry a false one


def propose(
    studies: Sequence[Study], toolkit: Toolkit, settings: Settings, tick: Tick
) -> dict[Study, list[Candidate]]:
    """The element is named first and then asked about, since an open question wastes the answer."""
    names = {study.name_in(side) for study in studies for side in (0, 1)}
    found = {
        study: [
            Candidate(text, side, "detail")
            for side, some in study.heard.items()
            for text in some
            if (name := study.name_in(side)) and content_words(name) < content_words(text)
        ]
        + [
            Candidate(name, side, "detail")
            for name in study.names[:_OTHER_THINGS]
            for side, called in study.called.items()
            if name in called and name not in names and not study.spot.changed
        ]
        for study in studies
    }
    first = next((one for one in studies if one.common and not one.spot.changed), None)
    asked: list[tuple[Study, int, Question, Facet]] = []
    for study in studies:
        for side in [study.spot.side] if study.is_copied or study.moved else study.holders:
            name = study.name_in(side)
            if settings.focus == "style" or (study is first and not settings.focus):
                asked += [
                    (study, side, one, "style") for one in STYLES[: 2 if settings.focus else 1]
                ]
            if name and settings.focus in (None, "content"):
                asked += [(study, side, _about(one, name), "detail") for one in DETAILS]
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
                    found[study].append(Candidate(style, side, facet))
            elif detail := phrase_of(_COUNTED.sub("", answer)):
                alone = detail if " with {}" in question.claim else ""
                found[study].append(Candidate(question.claim.format(detail), side, facet, alone))
    return found


def _about(question: Question, name: str) -> Question:
    first, _, rest = name.partition(" ")
    thing = f"the {rest if first in ARTICLES else name}"
    text, opening = (
        words.replace("{it}", thing).replace("{name}", name)
        for words in (question.text, question.opening)
    )
    claim = question.claim.replace("{name}", name.replace("{", "{{").replace("}", "}}"))
    return Question(text, opening[0].upper() + opening[1:], claim)


def checked_details(study: Study, candidates: Sequence[Candidate], tick: Tick) -> list[Statement]:
    """A question is asked only once the cheaper tests have passed."""
    known = content_words(" ".join([study.common, study.name_in(0), study.name_in(1)]))
    checker, bars = study.checker, BARS.describer
    left = [
        one
        for one in dict.fromkeys(candidates)
        if content_words(without_colours(one.detail or one.text)) - known
        and not content_words(one.detail) & known
        and not content_words(one.text) & study.changed_nearby
        and one.side in study.holders
        and study.looks[one.side].bears_out(one.text)
    ]
    checker.ask([(one.text, one.side) for one in left], tick)
    left = [
        one for one in left if checker.margin(one.text, one.side) > bars.crop_shown + bars.rival
    ]
    checker.ask([(one.detail, one.side) for one in left if one.detail], tick)
    left = [one for one in left if not one.detail or checker.shows(one.detail, one.side)]
    rivals = {one: one.text.replace(*_OTHER_END) for one in left if _OTHER_END[0] in one.text}
    checker.ask([(rival, one.side) for one, rival in rivals.items()], tick)
    left = [
        one
        for one in left
        if one not in rivals
        or checker.margin(one.text, one.side) - checker.margin(rivals[one], one.side)
        > 2 * bars.rival
    ]
    study.ask([one.text for one in left], tick)

    said: list[Statement] = []
    for one in sorted(left, key=lambda one: -checker.margin(one.text, one.side)):
        margins, claim = study.margins(one.text), _claim_of(study, one)
        if claim is None or (one.facet == "style" and max(margins) < bars.style_shown):
            continue
        alike = [_stems(other.text, known) for other in said if other.claim == claim]
        new = _stems(one.text, known)
        if len(alike) < _MOST_DETAILS[claim] and not any(
            2 * len(new & w) >= len(new) for w in alike
        ):
            said.append(Statement(one.text, claim, one.facet, margins))
    return said


def _stems(text: str, known: frozenset[str]) -> set[str]:
    """Enough to see that "stripes" repeats "a striped pattern"."""
    return {word[:5] for word in content_words(without_colours(text)) - known - _WRAPPING}


def _claim_of(study: Study, candidate: Candidate) -> Claim | None:
    text, side = candidate.text, candidate.side
    if side in study.own:  # what is said of a thing that the other lacks
        return None if study.checker.leans_to_yes(text, 1 - side) else ONLY[side]
    if study.holds_of_both(text):
        if study.spot.changed and not study.moved:  # it may be the very thing that was changed
            return None
        return "common" if study.looks[1 - side].bears_out(text) else None
    return ONLY[side] if study.tells_apart(text, side) and not study.moved else None


def checked_colours(study: Study, tick: Tick) -> Iterator[Statement]:
    """The pixels give the colours, and the model confirms that they are the named thing's.

    "In red" is said for "red", so that a person's dress is never taken for their skin.
    """
    part = study.spot.part
    same_paint = study.is_copied and part is not None and not part.colouring
    has_common = False
    for side in sorted(study.holders, key=lambda side: side != study.spot.side):
        name, colours = study.name_in(side), study.looks[side].colours
        if not (name and colours):
            continue
        shares = {colour: study.looks[1 - side].share(colour, loosely=True) for colour in colours}
        shared = [colour for colour in colours if shares[colour] >= _ALSO_HAS]
        lacked = colours if side in study.own else [c for c in colours if shares[c] < _LACKS]
        texts = [f"{name} in {' and '.join(some)}" if some else "" for some in (shared, lacked)]
        study.ask([text for text in texts if text], tick)
        common, own = texts
        if common and not (study.own or has_common) and study.holds_of_both(common):
            has_common = True
            yield Statement(common, "common", "colour", study.margins(common))
        if own and not same_paint and study.margins(own)[side] > BARS.describer.crop_shown:
            margins = study.margins(own)
            if side in study.own or margins[side] - margins[1 - side] > BARS.describer.second_view:
                yield Statement(own, ONLY[side], "colour", margins)
