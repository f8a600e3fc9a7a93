"""What can be said of two passages with no model: the words that they share, or do not."""

from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property

import regex

from forensics_app.analysis.texts.language import stem
from forensics_app.analysis.texts.prepared import PreparedText
from forensics_app.analysis.texts.sentences import COMMA, SENTENCE
from forensics_app.analysis.texts.views import words_in
from forensics_app.analysis.texts.words import split_words
from forensics_app.records.ladder import Claim, Facet
from forensics_app.records.regions import Span

Measured = tuple[str, Claim, Facet]

ONLY: tuple[Claim, Claim] = ("only_a", "only_b")
_LONGEST_QUOTE, _LONGEST_CHANGE = 16, 4  # words
_MOST_QUOTES, _MOST_CHANGES, _MOST_THINGS = 2, 2, 2
_MOST_COMPARED = 400  # words of a passage; the comparison takes quadratic time
_LONGEST_CHARACTERS = 120
_NUMBER = regex.compile(
    r"\d|\b(?:two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|twenty|thirty"
    r"|forty|fifty|sixty|seventy|eighty|ninety|hundred|thousand|million)\b"
)
_NEGATIONS = frozenset(["no", "not", "never", "nor", "nobody", "nothing", "dont", "didnt", "cant"])
_DETERMINERS = frozenset(["a", "an", "the", "his", "her", "my", "their"])
_JOINING = frozenset(["and", "or", "but"])
_STAND_INS = frozenset(map(stem, ["person", "someone"]))


@dataclass(frozen=True)
class Excerpt:
    """A passage, with the whole text that it is from. Its words are counted from its first."""

    text: PreparedText
    span: Span

    @cached_property
    def first(self) -> int:
        return words_in(self.text, self.span)[0]

    @cached_property
    def keys(self) -> list[str]:
        return self.text.words.keys[slice(*words_in(self.text, self.span))][:_MOST_COMPARED]

    def quote(self, first: int, end: int) -> str:
        words = self.text.reading(self.first + first, self.first + end)
        return str(regex.sub(r"^\W+|\W+$", "", words))

    def clauses(self, first: int, end: int, firmness: int = COMMA) -> Iterator[tuple[int, int]]:
        for n in range(first + 1, end + 1):
            if n == end or self.text.breaks[self.first + n] >= firmness:
                yield first, n
                first = n

    def worth(self, first: int, end: int) -> int:
        return sum(bool(stem(key)) for key in self.keys[first:end])

    def bears_out(self, phrase: str) -> bool:
        """Whether one sentence has the phrase's uncommon words in order, and no other denial."""
        keys = split_words(phrase).keys
        wanted = [_uninflected(key) for key in keys if stem(key) and stem(key) not in _STAND_INS]
        own = [_uninflected(key) for key in self.keys]
        for first, end in self.clauses(0, len(self.keys), SENTENCE) if wanted else ():
            ahead = iter(range(first, end))
            at = [next((n for n in ahead if own[n] == one), -1) for one in wanted]
            if min(at) >= 0:
                denied = _NEGATIONS.intersection(self.keys[max(at[0] - 2, first) : at[-1]])
                return bool(denied) == bool(_NEGATIONS.intersection(keys))
        return False


def has_words(text: PreparedText, keys: list[str]) -> bool:
    return f" {' '.join(keys)} " in f" {' '.join(text.words.keys)} "


def has_stems(text: PreparedText, phrase: str) -> bool:
    """Whether the text has each of the phrase's uncommon words, anywhere."""
    return gist(phrase) <= set(map(stem, text.vocabulary))


def gist(phrase: str) -> frozenset[str]:
    return frozenset(map(stem, split_words(phrase).keys)) - _STAND_INS - {""}


def shared_words(a: Excerpt, b: Excerpt) -> list[Measured]:
    """The most telling clauses that both have, the shortest first; failing those, single words."""
    blocks = SequenceMatcher(None, a.keys, b.keys, autojunk=False).get_matching_blocks()
    runs = [
        (first, min(end, first + _LONGEST_QUOTE))
        for block in blocks
        for first, end in a.clauses(block.a, block.a + block.size)
    ]
    best = sorted((run for run in runs if a.worth(*run) >= 2), key=lambda run: -a.worth(*run))
    quotes = [_quoted(a, *_trimmed(a, *run), "common") for run in best[:_MOST_QUOTES][::-1]]
    if found := [one for one in quotes if one]:
        return found
    both = {key: n for n, key in enumerate(a.keys) if key in b.keys and stem(key) and len(key) > 3}
    rarest = sorted(both, key=lambda key: (a.text.words.keys.count(key), -len(key)))[:3]
    words = [f"“{a.quote(both[key], both[key] + 1)}”" for key in rarest]
    if len(words) < 2 or len("".join(words)) > _LONGEST_CHARACTERS:
        return []
    return [(f"the words {', '.join(words[:-1])} and {words[-1]}", "common", "detail")]


def shared_things(a: Excerpt, b: Excerpt) -> list[str]:
    """Such as "the doctor": a word that both put after a determiner, where one ends a phrase."""

    def determined(own: Excerpt) -> Iterator[tuple[str, str]]:
        for first, end in own.clauses(0, len(own.keys)):
            for n in range(first + 1, end):
                named = own.text.names[own.first + n]
                if own.keys[n - 1] in _DETERMINERS and own.worth(n, n + 1) and not named:
                    ends = n + 1 == end or not (
                        own.worth(n + 1, n + 2) or own.keys[n + 1] in _JOINING
                    )
                    yield own.keys[n], own.quote(n - 1, n + 1).lower() if ends else ""

    in_a, in_b = list(determined(a)), list(determined(b))
    both = dict(in_a).keys() & dict(in_b).keys()
    whole = ((key, phrase) for key, phrase in in_b + in_a if phrase and not phrase.endswith("'s"))
    things = {key: phrase for key, phrase in whole if key in both}
    return sorted(things.values(), key=lambda phrase: -len(phrase))[:_MOST_THINGS]


def changed_words(a: Excerpt, b: Excerpt) -> list[Measured]:
    """Where a few words give way to others, within wording that is otherwise the same."""
    matcher = SequenceMatcher(None, a.keys, b.keys, autojunk=False)
    changes: list[list[int]] = []
    for kind, *bounds in matcher.get_opcodes() if matcher.ratio() >= 0.5 else ():
        if kind != "replace":
            continue
        # "A crate of oranges" is one change, and not two around "of".
        if changes and bounds[0] - changes[-1][1] == 1 and not a.worth(bounds[0] - 1, bounds[0]):
            changes[-1][1::2] = bounds[1::2]
        else:
            changes.append(bounds)
    short = [c for c in changes if max(c[1] - c[0], c[3] - c[2]) <= _LONGEST_CHANGE]
    found = []
    for change in sorted(short, key=lambda c: -a.worth(*c[:2]))[:_MOST_CHANGES]:
        for own, other, (first, end), claim in ((a, b, change[:2], 0), (b, a, change[2:], 1)):
            if own.worth(first, end) and not own.text.names[own.first + first]:
                found.append(_own(own, other, *_in_context(own, first, end), ONLY[claim]))
    return [one for one in found if one]


def own_words(own: Excerpt, other: Excerpt, claim: Claim) -> list[Measured]:
    """The most telling clause that the other text has nowhere."""
    clauses = [
        _trimmed(own, first, min(end, first + _LONGEST_QUOTE))
        for first, end in own.clauses(0, len(own.keys))
    ]
    whole = set(own.clauses(0, len(own.keys)))
    clauses.sort(key=lambda run: (run not in whole or own.worth(*run) < 3, -own.worth(*run)))
    quotes = (_own(own, other, *run, claim) for run in clauses if own.worth(*run) >= 2)
    return [one] if (one := next(filter(None, quotes), None)) else []


def manner(passage: Excerpt) -> set[str]:
    """What can be counted of an English passage's style."""
    keys, found = passage.keys, set()
    if sum(key in ("i", "my", "me", "we", "our") for key in keys) >= 2:
        found.add("words in the first person")
    if any(key in ("thou", "thee", "thy", "hath") for key in keys):
        found.add("archaic words such as “thou” or “hath”")
    if any(end - first > 30 for first, end in passage.clauses(0, len(keys), SENTENCE)):
        found.add("a sentence of over 30 words")
    return found


def _uninflected(key: str) -> str:
    """Stricter than a stem, by which ninety-one is ninety-two."""
    return str(regex.sub(r"(?<=\p{L}{3})(?:ing|ed|es|e|s)$", "", key))


def _in_context(own: Excerpt, first: int, end: int) -> tuple[int, int]:
    """One word alone says little, so it takes an uncommon neighbour, the next for choice."""
    start, stop = next(c for c in own.clauses(0, len(own.keys)) if c[0] <= first < c[1])
    if end - first > 1:
        return first, end
    if end < stop and own.worth(end, end + 1):
        return first, end + 1
    return max(first - 1, start), end


def _trimmed(own: Excerpt, first: int, end: int) -> tuple[int, int]:
    while end - first > 1 and not own.worth(end - 1, end):
        end -= 1
    return first + (own.keys[first] in ("and", "but") and end - first > 1), end


def _own(own: Excerpt, other: Excerpt, first: int, end: int, claim: Claim) -> Measured | None:
    return None if has_words(other.text, own.keys[first:end]) else _quoted(own, first, end, claim)


def _quoted(own: Excerpt, first: int, end: int, claim: Claim) -> Measured | None:
    quote = own.quote(first, end)
    facet: Facet = "count" if _NUMBER.search(quote) and end - first <= 4 else "detail"
    text = f"the word{'s' * (end - first > 1)} “{quote}”"
    return (text, claim, facet) if len(quote) <= _LONGEST_CHARACTERS else None
