"""Turns the model's short answers into phrases. The questions are put so that little is to do."""

import re
from collections.abc import Sequence

from forensics_app.analysis.descriptions.words import ARTICLES, LINKS
from forensics_app.analysis.medium import Question
from forensics_app.models.prompt import Prompt, Recipe, Tick
from forensics_app.models.toolkit import Toolkit
from forensics_app.records.work import Work

_TEMPERATURE = 0.5
_PICTURE = (
    "painting|drawing|illustration|picture|image|photo|photograph|scene|view|depiction|close-up"
)
_A_PICTURE_OF = re.compile(rf"^(?:\S+ ){{1,3}}?(?:{_PICTURE}|group|pair|piece|part) (?:of|with) ")
_SAYS_NOTHING = re.compile(
    rf"\b(?:{_PICTURE}|object|thing|item|shape|surface|area|background|texture|design|appearance|"
    rf"art|artwork|color|none|nothing|same|word|text|name|number|black|white|gray|grey|part|piece|side)s?$|\b(?:no|not|left|right|{_PICTURE})\b"
)
_BETWEEN_ITEMS = re.compile(r"[.,]| (?:and |(?:with|wearing|holding|on|in|near|beside) (?=an? ))")
_FILLER = re.compile(r"\b(?:very|visible|distinct|distinctive|simple|unique|beautiful) ")


def short_answers(
    asked: Sequence[tuple[Work, Question]], recipe: Recipe, toolkit: Toolkit, tick: Tick
) -> list[list[tuple[str, bool]]]:
    """For each question its answers, up to the first stop, and whether each got that far."""
    describer = toolkit.describer
    sources = [(Prompt(work, question.text, question.opening),) for work, question in asked]
    drawn = describer.describe(sources, recipe, tick)
    pieces = [[re.split(r"[.,;:(\n]", describer.text(one)) for one in some] for some in drawn]
    return [
        [
            (" ".join(cut[0].split()), len(cut) > 1 or len(tokens) < recipe.max_tokens)
            for cut, tokens in zip(cuts, some, strict=True)
        ]
        for cuts, some in zip(pieces, drawn, strict=True)
    ]


def listed_things(
    asked: Sequence[tuple[Work, Question]], recipe: Recipe, toolkit: Toolkit, tick: Tick
) -> list[list[str]]:
    """For each question, the items of its answers. One that was cut off is left out."""
    describer = toolkit.describer
    sources = [(Prompt(work, question.text, question.opening),) for work, question in asked]
    return [
        [item.strip() for one in some for item in _BETWEEN_ITEMS.split(describer.text(one))[:-1]]
        for some in describer.describe(sources, recipe, tick)
    ]


def answering(count: int, max_tokens: int, seed: int) -> Recipe:
    return Recipe(count, max_tokens, seed, _TEMPERATURE, one_sentence=True)


def phrase_of(answer: str) -> str:
    """Empty for what is not worth citing, or cannot be checked: a capital, a figure or a
    quotation marks a name, a count or lettering, and the model guesses those."""
    phrase = _FILLER.sub("", _A_PICTURE_OF.sub("", answer))
    words = phrase.split()
    if not words or words[-1] in LINKS | ARTICLES or _SAYS_NOTHING.search(phrase):
        return ""
    return with_articles(phrase) if re.fullmatch(r"[a-z' -]+", phrase) else ""


def subject_of(answer: str, is_whole: bool) -> str:
    """What an answer is about: "a man" of "a man holding a stick"."""
    words = _A_PICTURE_OF.sub("", answer).split()
    for number, word in enumerate(words):
        is_verb = number > 1 and len(word) > 4 and word.endswith(("ing", "ed"))
        followed = set(words[number + 1 : number + 2]) <= LINKS | ARTICLES
        if word in LINKS - {"of"} or (is_verb and followed and word != "building"):
            return phrase_of(" ".join(words[:number]))
    return phrase_of(" ".join(words)) if is_whole else ""


def with_articles(phrase: str) -> str:
    """Puts "a" and "an" right, after a word has been taken out."""
    return re.sub(
        r"\ban?(?= (?!uni|one|eu)[aeiou])", "an", re.sub(r"\ban(?= [^aeiouh])", "a", phrase)
    )
