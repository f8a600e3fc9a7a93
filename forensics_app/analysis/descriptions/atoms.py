"""Gathers the short phrases that the ladder's descriptions are composed of."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from forensics_app.analysis.descriptions.phrases import Phrase, aspect_of, noun_phrases
from forensics_app.analysis.medium import Question, medium_of
from forensics_app.analysis.method import BARS
from forensics_app.analysis.prompts import LISTING, gathering_questions
from forensics_app.models.prompt import Prompt, Recipe, Tick
from forensics_app.records.request import Settings
from forensics_app.records.work import Work

if TYPE_CHECKING:
    from forensics_app.models.describer import Describer

_SAMPLES = 4
_TOKENS = 24
_TEMPERATURE = 0.8
_MOST_ATOMS = 90
# A capital usually marks an artist, a title or a place, and the model guesses those.
_PROPER_ADJECTIVE = re.compile(r"[A-Z][\w-]*(ese|ist|ism|istic|ian|ean|ish|ench|utch|ance|oque)")


def gather_atoms(
    works: tuple[Work, Work], describer: "Describer", settings: Settings, tick: Tick, brief: bool
) -> list[Phrase]:
    """Whole phrases, the most often drawn first. None has been checked against a work yet."""
    sources = list(_sources(works, settings, brief))
    recipe = Recipe(_SAMPLES, _TOKENS, settings.seed, _TEMPERATURE, one_sentence=True)
    drawn = describer.describe([prompts for _, prompts in sources], recipe, tick)
    support, phrases = Counter[str](), dict[str, Phrase]()
    for (question, prompts), lines in zip(sources, drawn, strict=True):
        source_text = " ".join(prompt.work.own_words for prompt in prompts if prompt.work)
        for tokens in lines:
            for found in noun_phrases(describer.text(tokens), finished=len(tokens) < _TOKENS):
                phrase = _placed(found, question)
                if _suits(phrase.text, settings) and _names_are_sound(phrase.text, source_text):
                    support[phrase.text] += 1
                    earlier = phrases.get(phrase.text, phrase)
                    parts = tuple(sorted({*earlier.parts, *phrase.parts}))
                    phrases[phrase.text] = Phrase(phrase.text, parts)
    ranked = sorted(support, key=lambda text: (-support[text], len(text.split()), text))
    return _whole([phrases[text] for text in ranked[:_MOST_ATOMS]], describer, tick)


def _sources(
    works: tuple[Work, Work], settings: Settings, brief: bool
) -> Iterator[tuple[Question, list[Prompt]]]:
    for work in works:
        for question in gathering_questions(work.kind, settings)[: 1 if brief else None]:
            yield question, [question.put_to(work)]
            if not (brief or question.place):
                for part in medium_of(work.kind).excerpts(work):
                    yield question, [question.put_to(part)]
    if works[0].kind == works[1].kind and not brief:
        for question in gathering_questions(works[0].kind, settings):
            if question.joint:
                yield question, [question.put_to(work) for work in works]


def _placed(phrase: Phrase, question: Question) -> Phrase:
    if not question.place or aspect_of(phrase.text) != "content":
        return phrase
    return Phrase(f"{phrase.text} {question.place}", (*phrase.parts, phrase.text))


def _suits(text: str, settings: Settings) -> bool:
    if settings.focus:
        return aspect_of(text) == settings.focus
    return aspect_of(text) != "composition"  # the check is lax about where in a picture a thing is


def _names_are_sound(text: str, source_text: str) -> bool:
    """A name or a figure stays only where the work itself has it."""
    written = set(re.findall(r"[\w-]+", source_text))
    return all(
        word.islower() or word in written or _PROPER_ADJECTIVE.fullmatch(word)
        for word in re.findall(r"[\w-]+", text)
    )


def _whole(phrases: Sequence[Phrase], describer: "Describer", tick: Tick) -> list[Phrase]:
    """A phrase is whole where the model, given no work, would let a sentence end with it."""
    lines = [describer.tokens(LISTING.opening, p.text + end) for p in phrases for end in ("", ".")]
    (scores,) = describer.score([(LISTING.put_to(None), lines)], tick)
    least = BARS.describer.least_ending
    endings = scores[1::2] - scores[::2]
    return [phrase for phrase, end in zip(phrases, endings, strict=True) if end > least]
