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
    "painting|drawing|illustration|picture|image|photo|photograph|scene|scenery|landscape|view|"
    "depiction|close-up"
)
_A_PICTURE_OF = re.compile(
    rf"^(?:\S+ ){{1,3}}?(?:{_PICTURE}|group|pair|piece|part|pattern) (?:of|with) "
)
_SAYS_NOTHING = re.compile(
    rf"\b(?:{_PICTURE}|object|thing|item|shape|surface|area|background|texture|design|appearance|"
    r"beauty|setting|liquid|structure|atmosphere|"
    rf"art|artwork|color|none|nothing|there|he|she|they|standing|sitting|same|word|text|name|number|black|white|gray|grey|part|piece|side)s?$|\b(?:no|not|left|right|{_PICTURE})\b"
)
_BETWEEN_ITEMS = re.compile(r"[.,]| (?:and |(?:with|wearing|holding|on|in|near|beside) (?=an? ))")
_LEAD_IN = re.compile(r"^(?:we can (?:also )?see|there (?:is|are)|(?:holding|wearing)) ")
_AFTER_A_PHRASE = re.compile(r" (?:an?|the|and|which|with|possibly|likely|specifically)\b")
_ADJECTIVE = re.compile(r"red|green|blue|yellow|brown|pink|purple|dark|long|tall|\w+(ful|ous)")
_COUNT = re.compile(r"\b(?:two|three|four|five|six|seven|eight|nine|ten|a few|a lot of|some) ")
_FILLER = re.compile(r"\b(?:very|visible|distinct|distinctive|simple|unique|beautiful) (?:and )?")


def short_answers(
    asked: Sequence[tuple[Work, Question]], recipe: Recipe, toolkit: Toolkit, tick: Tick
) -> list[list[tuple[str, bool]]]:
    """For each question its answers, up to the first stop, and whether each got that far."""
    describer = toolkit.describer
    sources = [(Prompt(work, question.text, question.opening),) for work, question in asked]
    drawn = describer.describe(sources, recipe, tick)
    return [
        [_first_clause(describer.text(one), len(one) < recipe.max_tokens) for one in some]
        for some in drawn
    ]


def _first_clause(answer: str, has_ended: bool) -> tuple[str, bool]:
    """The comma of "a tall, dark tree" ends nothing."""
    first, *rest = re.split(r"[.,;:(\n]", answer)
    is_list = answer[len(first) :].startswith(",") and not first.endswith("s")
    is_whole = bool(_AFTER_A_PHRASE.match(rest[0])) if is_list else bool(rest) or has_ended
    return " ".join(first.split()), is_whole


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
    if words[-2:-1] in (["a"], ["an"]) and _ADJECTIVE.fullmatch(words[-1]):  # its noun was cut off
        return ""
    return with_articles(phrase) if re.fullmatch(r"[a-z' -]+", phrase) else ""


def subject_of(answer: str, is_whole: bool) -> str:
    """What an answer is about: "a man" of "a man holding a stick"."""
    words = _A_PICTURE_OF.sub("", _LEAD_IN.sub("", answer)).split()
    for number, word in enumerate(words):
        is_verb = number > 1 and len(word) > 4 and word.endswith(("ing", "ed"))
        followed = set(words[number + 1 : number + 2]) <= LINKS | ARTICLES or word == "wearing"
        if word in LINKS - {"of"} or (is_verb and followed and word != "building"):
            return phrase_of(" ".join(words[:number]))
    return phrase_of(" ".join(words)) if is_whole else ""


def without_counts(phrase: str) -> str:
    """The model miscounts."""
    return _COUNT.sub("", phrase)


def definite(name: str) -> str:
    """Gives "the house" for "a house"."""
    first, _, rest = name.partition(" ")
    return f"the {rest if first in ARTICLES else name}"


def with_articles(phrase: str) -> str:
    """Puts "a" and "an" right, after a word has been taken out."""
    return re.sub(
        r"\ban?(?= (?!uni|one|eu)[aeiou])", "an", re.sub(r"\ban(?= [^aeiouh]| uni)", "a", phrase)
    )
