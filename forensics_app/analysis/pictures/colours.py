"""An element's colours: the model says which are the named thing's, and the pixels must agree."""

from collections.abc import Iterator, Sequence

import numpy as np

from forensics_app.analysis.descriptions.answers import definite, with_articles
from forensics_app.analysis.descriptions.checker import ask_together
from forensics_app.analysis.descriptions.words import ARTICLES
from forensics_app.analysis.method import BARS
from forensics_app.analysis.parts import ONLY, Statement
from forensics_app.analysis.pictures.measures import COLOURS, Look
from forensics_app.analysis.pictures.nouns import PERSON, kind_of
from forensics_app.analysis.pictures.prompts import COLOURING
from forensics_app.analysis.pictures.study import Study
from forensics_app.models.prompt import Prompt, Tick
from forensics_app.models.toolkit import Toolkit

_SURE = 0.75  # the model's probability for the one or two colours that are named
_SECOND = 0.15  # and for the second of them
_PRESENT = 0.1  # of the thing's pixels
_MOSTLY = 0.5
_LACKS = 0.06


def checked_colours(
    studies: Sequence[Study], toolkit: Toolkit, tick: Tick
) -> dict[Study, list[Statement]]:
    describer = toolkit.describer
    asked = [(study, side) for study in studies for side in study.holders if study.name_in(side)]
    answers = [describer.tokens("", colour.capitalize()) for colour in COLOURS]
    prompts = [
        Prompt(study.spot.parts.views[side], COLOURING.format(_coloured_part(study.name_in(side))))
        for study, side in asked
    ]
    scores = describer.score([(prompt, answers) for prompt in prompts], tick)
    found: dict[Study, dict[int, list[str]]] = {study: {} for study in studies}
    for (study, side), score in zip(asked, scores, strict=True):
        found[study][side] = _agreed(np.exp(score), study.looks[side])
    ask_together(
        [
            (study.checker, _in_colours(study.name_in(side), colours), crop)
            for study, side in asked
            if (colours := found[study][side])
            for crop in (0, 1)
        ],
        tick,
    )
    return {study: list(_stated(study, found[study])) for study in studies}


def _coloured_part(name: str) -> str:
    """A person's dress is never to be taken for their skin."""
    return f"the clothing of {definite(name)}" if kind_of(name) == PERSON else definite(name)


def _agreed(chances: np.ndarray, look: Look) -> list[str]:
    first, second = np.argsort(-chances)[:2]
    named = [first, second] if chances[second] >= _SECOND else [first]
    colours = [COLOURS[n] for n in sorted(named)]
    return colours if chances[named].sum() >= _SURE and all(_has(look, c) for c in colours) else []


def _has(look: Look, colour: str) -> bool:
    return look.share(colour) >= _PRESENT or look.share(colour, loosely=True) >= _MOSTLY


def _in_colours(name: str, colours: Sequence[str]) -> str:
    words = " and ".join(colours)
    if kind_of(name) == PERSON:
        return f"{name} dressed in {words}"
    first, _, rest = name.partition(" ")
    return with_articles(f"{first} {words} {rest}") if first in ARTICLES else f"{words} {name}"


def _stated(study: Study, found: dict[int, list[str]]) -> Iterator[Statement]:
    part, bars = study.spot.part, BARS.describer
    same_paint = study.is_copied and part is not None and not part.colouring
    for side, colours in sorted(found.items(), key=lambda one: one[0] != study.spot.side):
        if not colours:
            continue
        text, other = _in_colours(study.name_in(side), colours), study.looks[1 - side]
        own, theirs = (margins := study.margins(text))[:: 1 - 2 * side]
        if own <= bars.image.shown:
            continue
        if side in study.own:
            yield Statement(text, ONLY[side], "colour", margins)
        elif found.get(1 - side) == colours or (
            all(_has(other, colour) for colour in colours) and (same_paint or study.moved)
        ):
            if study.common and theirs > bars.second_view:
                yield Statement(text, "common", "colour", margins)
            return
        elif not (same_paint or study.moved) and own - theirs > bars.second_view:
            is_other = found.get(1 - side) and not set(colours) & set(found[1 - side])
            lacks = any(other.share(colour, loosely=True) < _LACKS for colour in colours)
            if lacks or (is_other and theirs < bars.doubtful):
                yield Statement(text, ONLY[side], "colour", margins)
