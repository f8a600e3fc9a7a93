"""The named characters of two English texts, and which of them correspond."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
import regex

from forensics_app.analysis.texts.links import Stretch
from forensics_app.analysis.texts.prepared import PreparedText

_NOT_NAMES = frozenset(
    regex.findall(
        r"\w+",
        """mr mrs ms miss dr sir madam lady lord king queen prince princess duke count captain
        father mother aunt uncle saint st god heaven english french christmas monday tuesday
        wednesday thursday friday saturday sunday january february march april may june july august
        september october november december""",
    )
)
_BEFORE_A_PLACE = frozenset(["in", "at", "on", "into", "near", "the", "a", "an"])
_MOST_AS_A_PLACE = 0.3  # share of a name's mentions
_LEAST_MEETINGS, _LEAST_DICE = 3, 0.5
_POSSESSIVE = regex.compile(r"['’]s$", regex.IGNORECASE)

Linked = tuple[Stretch, Stretch]
"""The words of two passages that the alignment pairs."""


@dataclass(frozen=True)
class Counterparts:
    name_a: str
    name_b: str
    word_a: int  # a mention of each, in passages that are paired
    word_b: int


def name_at(text: PreparedText, word: int) -> str:
    name = _POSSESSIVE.sub("", regex.sub(r"^\W+|\W+$", "", text.reading(word, word + 1)))
    return name.capitalize() if name.isupper() else name


def cast_of(text: PreparedText) -> dict[str, list[int]]:
    """Each name that recurs and is used as a person's is, with its mentions; the most named first.

    One that never stands alone is only part of a name.
    """
    keys = text.words.keys
    named = {int(n) for n in np.flatnonzero(text.names) if keys[n] not in _NOT_NAMES}
    mentions: defaultdict[str, list[int]] = defaultdict(list)
    for word in sorted(named):
        mentions[name_at(text, word)].append(word)

    def is_person(words: list[int]) -> bool:
        as_a_place = sum(n > 0 and keys[n - 1] in _BEFORE_A_PLACE for n in words)
        alone = any(not {n - 1, n + 1} & named for n in words)
        return len(words) > 1 and alone and as_a_place <= _MOST_AS_A_PLACE * len(words)

    people = [item for item in mentions.items() if is_person(item[1])]
    return dict(sorted(people, key=lambda item: -len(item[1])))


def counterparts(a: PreparedText, b: PreparedText, links: Sequence[Linked]) -> list[Counterparts]:
    """In the order of A's cast. A name is kept, or gives way to one that the other text lacks.

    Two names are one character if they stand between the same words of paired passages, or keep
    coming up in such passages together.
    """
    cast_a, cast_b = cast_of(a), cast_of(b)
    who_a, who_b = ({n: name for name in cast for n in cast[name]} for cast in (cast_a, cast_b))
    new_a = {name for name in cast_a if a.words.keys[cast_a[name][0]] not in b.vocabulary}
    new_b = {name for name in cast_b if b.words.keys[cast_b[name][0]] not in a.vocabulary}
    seen_a, seen_b = Counter[str](), Counter[str]()
    meetings, slots = Counter[tuple[str, str]](), Counter[tuple[str, str]]()
    shown: dict[tuple[str, str], tuple[int, int]] = {}
    for in_a, in_b in links:
        here, there = (
            [n for n in range(*in_a) if n in who_a],
            [n for n in range(*in_b) if n in who_b],
        )
        seen_a.update({who_a[n] for n in here})
        seen_b.update({who_b[n] for n in there})
        met = set()
        for i, j in product(here, there):
            names = who_a[i], who_b[j]
            if names[0] == names[1] or (names[0] in new_a and names[1] in new_b):
                met.add(names)
                same_slot = _around(a, i) == _around(b, j)
                if names not in shown or (same_slot and not slots[names]):
                    shown[names] = i, j
                slots[names] += same_slot
        meetings.update(met)

    def dice(names: tuple[str, str]) -> float:
        return 2 * meetings[names] / (seen_a[names[0]] + seen_b[names[1]])

    found: dict[str, Counterparts] = {}
    taken = set()
    for names in sorted(shown, key=lambda names: (-slots[names], -dice(names))):
        if names[0] in found or names[1] in taken:
            continue
        together = slots[names] or meetings[names] >= _LEAST_MEETINGS
        if names[0] == names[1] or (together and dice(names) >= _LEAST_DICE):
            found[names[0]] = Counterparts(*names, *shown[names])
            taken.add(names[1])
    return [found[name] for name in cast_a if name in found]


def _around(text: PreparedText, word: int) -> list[str]:
    keys = text.words.keys
    return [*keys[max(word - 1, 0) : word], "", *keys[word + 1 : word + 3]]
