"""Cuts a model's sentences into whole noun phrases, the atoms of the ladder.

A phrase is a noun group, and up to two more that hang from it: "a man | in | a boat | on | a
river". The rules are simple, and err towards giving nothing. The model then vets each phrase.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from forensics_app.analysis.descriptions import lexicon
from forensics_app.records.ladder import Aspect

_WORD = re.compile(r"[^\W_]+(?:[-'’][^\W_]+)*|\S")
_BODY_OF_WATER = re.compile(r"\b(?:an?|the) (?:\w+ )?(?:body of water|water body)")
_MOST_GROUPS = 3
_MOST_WORDS = 10


@dataclass(frozen=True)
class Phrase:
    text: str
    parts: tuple[str, ...] = ()  # shorter phrases that must be true if this one is


@dataclass(frozen=True)
class _Group:
    words: tuple[str, ...]
    link: tuple[str, ...]  # what ties it to the group before; empty if nothing does


def noun_phrases(sentence: str, finished: bool) -> list[Phrase]:
    """Where the sentence was cut off, its last group may be half of one, and is dropped."""
    plain = _BODY_OF_WATER.sub("water", re.split(r'["“(]', sentence)[0])
    words = _WORD.findall(plain + ("." if finished else ""))
    groups = list(_groups(words))
    found: dict[str, Phrase] = {}
    for start, first in enumerate(groups):
        if (opening := _standing_alone(first.words)) is None:
            continue
        text, parts = opening, tuple[str, ...]()
        found.setdefault(text, Phrase(text))
        for group in groups[start + 1 : start + _MOST_GROUPS]:
            noun = stem(group.words[-1])
            if not group.link or (noun in lexicon.EMPTY_NOUNS and noun not in lexicon.PLACES):
                break
            if is_style(text) or is_style(" ".join(group.words)):
                break  # a claim about the medium stands apart, since it is the least reliable
            alone = _standing_alone(group.words)
            # "a field" would be no phrase of its own in "a field of wheat"
            parts = (*parts, *[text] * (group.link != ("of",)), *filter(None, [alone]))
            text = " ".join((text, *group.link, *group.words))
            if len(text.split()) <= _MOST_WORDS:
                found.setdefault(text, Phrase(text, parts))
    return list(found.values())


def listed(phrases: Sequence[str]) -> str:
    """One description from several. The comma before "and" keeps each phrase apart."""
    if len(phrases) == 2 and all(len(phrase.split()) <= 3 for phrase in phrases):
        return " and ".join(phrases)
    return ", ".join([*phrases[:-1], "and " * (len(phrases) > 1) + phrases[-1]])


def stem(word: str) -> str:
    """Enough to match a plural with its singular."""
    word = word.lower().removesuffix("'s").removesuffix("’s")
    if not _is_plural(word) or word in lexicon.PLURALS:
        return {"men": "man", "women": "woman", "children": "child"}.get(word, word)
    if word.endswith("ies") and len(word) > 4:
        return word[:-3] + "y"
    return word[:-2] if word.endswith(("ches", "shes", "sses", "xes")) else word[:-1]


def content_words(text: str) -> frozenset[str]:
    closed = lexicon.DETERMINERS | lexicon.PREPOSITIONS | lexicon.BREAKS | {"and"}
    words = (word.lower() for word in _WORD.findall(text) if word[0].isalnum())
    return frozenset(stem(word) for word in words if word not in closed)


def occurs_in(phrase: str, text: str) -> bool:
    """Whether a text has the phrase word for word, articles aside. Capitals count, so that a name
    is not taken for a thing."""

    def plain(words: str) -> str:
        kept = (word for word in _WORD.findall(words) if word.lower() not in ("a", "an", "the"))
        return f" {' '.join(kept)} "

    return plain(phrase) in plain(text)


def is_style(text: str) -> bool:
    return bool(content_words(text) & lexicon.STYLE)


def aspect_of(text: str) -> Aspect:
    if is_style(text):
        return "style"
    return "composition" if content_words(text) & lexicon.PLACES else "content"


def topics(text: str) -> frozenset[str]:
    """What a phrase names. Two phrases with a topic in common are near-repeats."""
    words = content_words(text)
    families = {f"family {n}" for n, family in enumerate(lexicon.FAMILIES) if words & family}
    return (words - lexicon.ADJECTIVES) | families | ({"style"} if is_style(text) else set())


def _groups(words: Sequence[str]) -> Iterator[_Group]:
    run, link = list[str](), list[str]()
    attached = False  # whether `link` follows a group
    for place, word in enumerate(words):
        lower, following = word.lower(), "".join(words[place + 1 : place + 2]).lower()
        if lower in (",", "and") and _joins_adjectives(run, following):
            run.append(lower)
            continue
        starts_group = lower in lexicon.DETERMINERS
        links = lower in lexicon.PREPOSITIONS or _is_participle(lower, run, following)
        breaks = lower in lexicon.BREAKS or lower == "and" or not lower[0].isalnum()
        if place and words[place - 1].lower() in lexicon.SUBJECTS and not starts_group:
            breaks = True  # a verb
        if not (starts_group or links or breaks):
            run.append(word)
            continue
        if _has_noun(run):
            # A group that runs straight into a determiner ends in a verb: "a man rides a horse".
            whole = _tidied(run[:-1] if starts_group else run)
            if whole:
                yield _Group(whole, tuple(link) if attached else ())
            attached, link = bool(whole) and not starts_group, []
            run = []
        if breaks or (links and run):
            run, link, attached = [], [], False
        elif links:
            link.append(lower)
        else:
            run.append(lower)


def _has_noun(run: Sequence[str]) -> bool:
    return any(word not in lexicon.DETERMINERS for word in run)


def _joins_adjectives(run: Sequence[str], following: str) -> bool:
    """As in "a red and white tower", and not "a boat and stones"."""
    open_word = following.isalpha() and content_words(following)
    return bool(run and _is_adjective(run[-1]) and open_word)


def _is_adjective(word: str) -> bool:
    known = lexicon.ADJECTIVES | lexicon.FILLER
    return word.lower() in known or word.endswith(("ful", "ous", "ish", "-like", "-colored"))


def _is_participle(word: str, run: Sequence[str], following: str) -> bool:
    """As in "a man holding a stick" and "a pond surrounded by trees"."""
    formed = word.endswith("ing") or (word.endswith("ed") and len(word) > 4)
    if not formed or word in lexicon.NOUNS_IN_ING | lexicon.BREAKS or not _has_noun(run):
        return False
    takes_object = word.endswith("ing") and content_words(following) and not _is_adjective(run[-1])
    ties = following in lexicon.DETERMINERS | lexicon.PREPOSITIONS
    return bool(takes_object or ties or word in ("named", "called"))


def _tidied(run: Sequence[str]) -> tuple[str, ...]:
    """Without filler, or counts, which models get wrong. Empty unless it ends in a noun."""
    dropped = lexicon.FILLER | lexicon.NUMBERS | {","}
    words = [word for word in run if word.lower() not in dropped]
    if "and" in words and not (words.index("and") and _is_adjective(words[words.index("and") - 1])):
        words.remove("and")
    if "and" in words[-2:]:
        words.remove("and")
    if not _has_noun(words) or _is_adjective(stem(words[-1])):
        return ()
    if len(set(words)) < len(words):
        return ()
    if words[0] in ("a", "an"):
        if _is_plural(words[-1]) and words[1] != "few":
            return ()  # "a man sits"
        words[0] = _article(words[1])
    return tuple(words)


def _standing_alone(words: tuple[str, ...]) -> str | None:
    """The group as it would begin a description, or None where it says nothing by itself."""
    bare = [word for word in words if word not in lexicon.DETERMINERS]
    noun, said = stem(bare[-1]), content_words(" ".join(bare))
    if noun in lexicon.EMPTY_NOUNS and not said & (lexicon.STYLE - lexicon.BARE_STYLE):
        return None
    if said <= lexicon.BARE_STYLE:
        return None
    if _is_plural(bare[-1]) or noun in lexicon.UNCOUNTED:
        return " ".join(bare)
    if all(word[0].isupper() for word in bare):
        return " ".join(bare)
    return " ".join([_article(bare[0]), *bare]) if words[0] in lexicon.DETERMINERS else None


def _is_plural(word: str) -> bool:
    singular = word.endswith(("ss", "us", "is", "'s", "’s")) or word in ("canvas", "lens")
    return word in lexicon.PLURALS or (word.endswith("s") and not singular)


def _article(word: str) -> str:
    vowel = re.match(r"(?!uni|us[eu]|uk|eu|one)[aeiou]|hour|hon", word.lower())
    return "an" if vowel else "a"
