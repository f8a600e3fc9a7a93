"""Where the elements of two texts lie: passages, characters and events, paired or in one alone."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice, zip_longest

import numpy as np

from forensics_app.analysis.texts.characters import cast_of, counterparts
from forensics_app.analysis.texts.links import Stretch
from forensics_app.analysis.texts.matched import touch
from forensics_app.analysis.texts.passages import Closest, Passages, meet
from forensics_app.analysis.texts.views import words_in
from forensics_app.records.alignment import Alignment, Likeness, PassagePair
from forensics_app.records.containment import Containment
from forensics_app.records.elements import ElementKind, Pairedness, Presence
from forensics_app.records.regions import Marks, Span

_MOST, _LEAST_PAIRED, _MOST_CHARACTERS = 10, 4, 2
_WORDS = 30  # of a passage, at least
_LONE_BESIDE_A_MATCH, _LONE = 2, 3  # of each text
_PAIRS_TRIED, _PIECES_TRIED = 12, 8  # of each likeness, and of each long run of wording
_RETOLD = 0.55  # from this cosine the other text may well have the passage, in looser words
_MOSTLY = 0.5
_ONLY: tuple[Presence, Presence] = ("only_a", "only_b")


@dataclass(frozen=True)
class Site:
    """An element before anything is said of it. A character's spans have its names as labels."""

    a: Span
    b: Span
    standing: Presence
    kind: ElementKind = "passage"
    paired: Pairedness = "aligned"
    name: str = ""
    by_analyst: bool = False

    def meets(self, other: "Site") -> bool:
        return touch(self.a, other.a) or touch(self.b, other.b)


class Sites:
    def __init__(self, a: Passages, b: Passages, found: Containment) -> None:
        """Without a match, the alignment's pairs are chance, and make no shared element."""
        self._sides, self._alignment = (a, b), found.alignment or Alignment()
        self._pairs = self._alignment.pairs if found.match else ()
        shares = found.share_of_a, found.share_of_b
        self._is_retelling = [found.match == "events" and share >= _MOSTLY for share in shares]

    def chosen(self, marks: Marks) -> list[Site]:
        """The analyst's, then the characters, the paired passages, and what one text has alone."""
        selected = list(self._selected(marks))
        characters = list(self._characters())[:_MOST_CHARACTERS]
        found = selected + characters
        lone = _by_turns(*(self._lone(side, found) for side in (0, 1)))
        lone = sorted(lone[: max(_MOST - len(found), 2)], key=lambda site: site.standing)
        room = max(_MOST - len(found) - len(lone), _LEAST_PAIRED)
        paired: list[Site] = []
        for site in self._paired():
            if len(paired) < room and not any(map(site.meets, found + paired)):
                paired.append(site)
        return found + sorted(paired, key=lambda site: site.a.start) + lone

    def _paired(self) -> list[Site]:
        """The likenesses take turns, so that one long quotation does not hide a paraphrase."""
        if not self._pairs:
            return self._alike()

        def best(likeness: Likeness) -> list[PassagePair]:
            return self._alignment.best(likeness, _PAIRS_TRIED)

        pieces = [piece for pair in best("wording") for piece in self._pieces(pair)]
        worded = [site for _, site in sorted(pieces, key=lambda piece: -piece[0])]
        reworded = [
            Site(pair.a.span, pair.b.span, "altered")
            for pair in best("paraphrase") + best("translation")
        ]
        close = [pair for pair in self._pairs if pair.likeness != "events"]
        events = [
            Site(pair.a.span, pair.b.span, "shared", "event")
            for pair in best("events")
            if not any(touch(pair.a.span, p.a.span) and touch(pair.b.span, p.b.span) for p in close)
        ]
        return _by_turns(worded[::2], reworded, worded[1::2], events)

    def _alike(self) -> list[Site]:
        """Where nothing matches, passages on one subject still have something in common."""
        a, b = self._sides
        if not (a.text.language.english and b.text.language.english):
            return []
        near = [one for one in self._closest(0, a.windows(_WORDS)) if one.cosine >= _RETOLD]
        spans = (
            (a.span(one.here), b.span(one.there))
            for one in sorted(near, key=lambda one: -one.score)
        )
        return [
            Site(*two, self._standing(*two), paired="closest")
            for two in islice(spans, _PAIRS_TRIED)
        ]

    def _pieces(self, pair: PassagePair) -> Iterator[tuple[float, Site]]:
        """A run of wording in whole sentences, a few at a time, each with its worth."""
        a, b = self._sides
        in_a, in_b = a.sentences_at(pair.a.span), b.sentences_at(pair.b.span)
        if not (in_a and in_b):
            return
        runs, start = [], in_a[0]
        for end in range(in_a[0] + 1, in_a[1] + 1):
            if a.size((start, end)) >= 0.7 * _WORDS or end == in_a[1]:
                runs.append((start, end))
                start = end
        for best in a.closest(runs[:: -(-len(runs) // _PIECES_TRIED)], b, b.runs_within(in_b)):
            (back,) = b.closest([best.there], a, a.runs_within(best.here))
            spans = a.span(back.there), b.span(best.there)
            yield back.score * min(a.size(back.there), _WORDS), Site(*spans, self._standing(*spans))

    def _standing(self, in_a: Span, in_b: Span) -> Presence:
        a, b = (
            side.text.words.keys[slice(*words_in(side.text, span))]
            for side, span in zip(self._sides, (in_a, in_b), strict=True)
        )
        return "shared" if a == b else "altered"

    def _characters(self) -> Iterator[Site]:
        a, b = self._sides
        if not (a.text.language.english and b.text.language.english):
            return
        if not self._pairs:
            yield from filter(None, (self._lone_character(side) for side in (0, 1)))
            return
        runs = ((a.sentences_at(p.a.span), b.sentences_at(p.b.span)) for p in self._pairs)
        links = [(a.words(in_a), b.words(in_b)) for in_a, in_b in runs if in_a and in_b]
        for one in counterparts(a.text, b.text, links):
            in_a = replace(a.span(_sentence_of(a, one.word_a)), label=one.name_a)
            in_b = replace(b.span(_sentence_of(b, one.word_b)), label=one.name_b)
            if one.name_a == one.name_b:
                yield Site(in_a, in_b, "shared", "character", name=one.name_a)
            else:
                name = f"{one.name_a} in A, {one.name_b} in B"
                yield Site(in_a, in_b, "altered", "character", name=name)

    def _lone_character(self, side: int) -> Site | None:
        """Only where nothing matches. Otherwise the other text may have it under another name."""
        own, other = self._sides[side], self._sides[1 - side]
        for name, mentions in cast_of(own.text).items():
            if not any(own.text.words.keys[n] in other.text.vocabulary for n in mentions):
                (closest,) = self._closest(side, [_sentence_of(own, mentions[0])])
                site = self._alone(side, closest, replace(own.span(closest.here), label=name))
                return replace(site, kind="character", name=name)
        return None

    def _lone(self, side: int, taken: Sequence[Site]) -> list[Site]:
        """From each stretch of what nothing matches, the passage least like the other text."""
        if not all(one.text.language.covered for one in self._sides):
            return []  # the other text may have any of it, in words that no model here reads
        if self._is_retelling[side]:
            return []  # what is left of it is more likely retold in looser words than added
        own = self._sides[side]
        spans = [(pair.a, pair.b)[side].span for pair in self._alignment.pairs]
        spans += [(s.a, s.b)[side] for s in taken if s.standing != _ONLY[1 - side]]
        used = np.zeros(len(own.sizes), bool)
        for run in filter(None, map(own.sentences_at, spans)):
            used[slice(*run)] = True
        free = [
            run
            for run in own.windows(_WORDS)
            if not used[slice(*run)].any() and own.text.says_enough[slice(*run)].any()
        ]
        unlike = [one for one in self._closest(side, free) if one.cosine < _RETOLD] if free else []
        count = min(_LONE_BESIDE_A_MATCH if self._pairs else _LONE, len(unlike))
        kept: list[Closest] = []
        for stretch in np.array_split(np.arange(len(unlike)), count) if count else ():
            options = (unlike[n] for n in stretch)
            clear = [one for one in options if not any(meet(one.here, k.here) for k in kept)]
            kept += sorted(clear, key=lambda one: one.score)[:1]
        return [self._alone(side, one, own.span(one.here)) for one in kept]

    def _selected(self, marks: Marks) -> Iterator[Site]:
        """Passages of A and of B with one name are paired with each other."""
        waiting = list(marks.b.passages)
        for span in marks.a.passages:
            twin = next((one for one in waiting if one.label and one.label == span.label), None)
            if twin:
                waiting.remove(twin)
                in_a, in_b = replace(span, label=""), replace(twin, label="")
                linked = any(touch(in_a, p.a.span) and touch(in_b, p.b.span) for p in self._pairs)
                paired: Pairedness = "aligned" if linked else "closest"
                site = Site(in_a, in_b, self._standing(in_a, in_b), paired=paired)
            else:
                site = self._sought(0, replace(span, label=""))
            yield replace(site, name=span.label, by_analyst=True)
        for span in waiting:
            yield replace(
                self._sought(1, replace(span, label="")), name=span.label, by_analyst=True
            )

    def _sought(self, side: int, span: Span) -> Site:
        """With its counterpart in the passages that it is aligned with, or else its closest."""
        own, other = self._sides[side], self._sides[1 - side]
        run = own.sentences_at(span)
        if run is None:  # all of it is set aside
            return self._alone(side, Closest((0, 1), (0, 1), 0, 0), span)
        touching = [p for p in self._pairs if touch(span, (p.a, p.b)[side].span)]
        linked = [p for p in touching if p.likeness != "events"] or touching
        within = [at for p in linked if (at := other.sentences_at((p.b, p.a)[side].span))]
        if not within:
            return self._alone(side, self._closest(side, [run])[0], span)
        alike = other.windows(max(0.8 * own.size(run), 1))
        among = [one for one in alike if any(meet(one, at) for at in within)]
        among += [one for at in within for one in other.runs_within(at)]
        there = other.span(own.closest([run], other, among)[0].there)
        in_a, in_b = (there, span) if side else (span, there)
        if all(pair.likeness == "events" for pair in linked):
            return Site(in_a, in_b, "shared", "event")
        return Site(in_a, in_b, self._standing(in_a, in_b))

    def _closest(self, side: int, runs: Sequence[Stretch]) -> list[Closest]:
        own, other = self._sides[side], self._sides[1 - side]
        return own.closest(runs, other, other.windows(_WORDS))

    def _alone(self, side: int, closest: Closest, span: Span) -> Site:
        there = self._sides[1 - side].span(closest.there)
        in_a, in_b = (there, span) if side else (span, there)
        return Site(in_a, in_b, _ONLY[side], paired="closest")


def _sentence_of(side: Passages, word: int) -> Stretch:
    found = side.text.sentences_in(word, word + 1)
    return found.start, found.stop


def _by_turns(*lists: Sequence[Site]) -> list[Site]:
    return [site for site in chain.from_iterable(zip_longest(*lists)) if site]
