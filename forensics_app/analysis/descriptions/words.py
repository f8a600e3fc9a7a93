"""The little that is done with a description's words."""

import re
from collections.abc import Sequence

_WORD = re.compile(r"[^\W_]+(?:[-'’][^\W_]+)*")
ARTICLES = frozenset({"a", "an", "the"})
LINKS = frozenset(
    """about above across against along and are around at behind below beside between by for from
    has her his in inside into is it its near next of on or out over that their to under up which
    while who with""".split()  # noqa: SIM905
)
"""Words that tie one thing to another."""


def listed(phrases: Sequence[str]) -> str:
    """One description from several. The comma before "and" keeps each phrase apart."""
    if len(phrases) == 2 and all(len(phrase.split()) <= 3 for phrase in phrases):
        return " and ".join(phrases)
    return ", ".join([*phrases[:-1], "and " * (len(phrases) > 1) + phrases[-1]])


def content_words(text: str) -> frozenset[str]:
    """In lower case, with a plural's "s" cut off."""
    words = set(_WORD.findall(text.lower())) - ARTICLES - LINKS
    return frozenset(word.removesuffix("s") for word in words)


def occurs_in(phrase: str, text: str) -> bool:
    """Whether a text has the phrase word for word, articles aside. Capitals count, so that a name
    is not taken for a thing."""

    def plain(words: str) -> str:
        return f" {' '.join(w for w in _WORD.findall(words) if w.lower() not in ARTICLES)} "

    return plain(phrase) in plain(text)
