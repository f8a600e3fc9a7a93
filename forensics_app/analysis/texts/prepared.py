"""One text, made ready to align. Preparing it once serves for any number of comparisons."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import compress, pairwise

import numpy as np
import regex

from forensics_app.analysis.texts.citations import Citations
from forensics_app.analysis.texts.folding import undisguised
from forensics_app.analysis.texts.headings import find_headings
from forensics_app.analysis.texts.language import COMMON_RANKS, language_of
from forensics_app.analysis.texts.sentences import find_breaks, sentence_bounds
from forensics_app.analysis.texts.set_aside import Aside, blanked
from forensics_app.analysis.texts.spacing import closed_up
from forensics_app.analysis.texts.words import Words, split_words
from forensics_app.records.alignment import Passage
from forensics_app.records.regions import Span
from forensics_app.records.work import Text

_LEAST_UNCOMMON_WORDS = 4
_OPENING_MARKS = regex.compile(r"(?r)(?:[\p{Ps}\p{Pi}\"'¿¡]\p{Cf}*){0,3}")
_CLOSING_MARKS = regex.compile(r"(?:\p{Cf}*+[\p{Po}\p{Pe}\p{Pf}]){0,4}")
_MOST_CAPITALISED = 0.4  # above this the text is in capitals or title case, which tells nothing
_LEAST_CUES = 3


class PreparedText:
    """Words are counted from 0, without those set aside; `first` to `end` leaves out `end`."""

    def __init__(
        self, work: Text, asides: Sequence[Aside] = (), known: Counter[str] | None = None
    ) -> None:
        self.work = work
        self.asides = tuple(asides)
        self._kept = closed_up(blanked(work.text, asides), known or Counter())
        self._headings = find_headings(self._kept)
        self._citations = Citations(work)
        self.words = split_words(self._kept)
        self.language = language_of(self._kept, self.words)

    def read_beside(self, other: "PreparedText") -> "PreparedText":
        """Puts broken words together again where the other text shows what they are."""
        known = self._whole_words + other._whole_words
        if closed_up(self._kept, known) == self._kept:
            return self
        return PreparedText(self.work, self.asides, known)

    @cached_property
    def _whole_words(self) -> Counter[str]:
        return Counter(compress(self.words.keys, self.words.sizes == 1))

    @cached_property
    def vocabulary(self) -> dict[str, int]:
        return {key: number for number, key in enumerate(dict.fromkeys(self.words.keys))}

    @cached_property
    def word_ids(self) -> np.ndarray:
        return np.array([self.vocabulary[key] for key in self.words.keys], int)

    @cached_property
    def names(self) -> np.ndarray:
        if not self.language.english:  # other languages capitalise by other rules
            return np.zeros(len(self.words), bool)
        return find_names(self._kept, self.words)

    @cached_property
    def in_heading(self) -> np.ndarray:
        edges = [edge for heading in self._headings for edge in (heading.start, heading.end)]
        return np.searchsorted(edges, self.words.starts, side="right") % 2 == 1

    @cached_property
    def breaks(self) -> np.ndarray:
        """How firmly the text breaks before each word. Text runs on past a running head."""
        gaps = [at.end for one in self.asides if one.reason != "running_head" for at in one.spans]
        return find_breaks(self._kept, self.words, [*(h.start for h in self._headings), *gaps])

    @cached_property
    def sentences(self) -> list[tuple[int, int]]:
        return list(pairwise(sentence_bounds(self.breaks, self.words.sizes).tolist()))

    @cached_property
    def says_enough(self) -> np.ndarray:
        """For each sentence. "Enter Hamlet" and "Yes, my lord" have their like in any play."""
        uncommon = np.array([key not in COMMON_RANKS for key in self.vocabulary])[self.word_ids]
        telling = (uncommon & ~self.names & ~self.in_heading).astype(int)
        counts = np.add.reduceat(telling, [first for first, _ in self.sentences])
        return np.asarray(counts >= _LEAST_UNCOMMON_WORDS)

    def sentences_in(self, first: int, end: int) -> slice:
        """The numbers of the sentences that hold any of these words."""
        low, high = (
            bisect_right(self.sentences, at, key=lambda s: s[0]) for at in (first, end - 1)
        )
        return slice(low - 1, high)

    def size(self, first: int, end: int) -> float:
        return float(self.words.sizes[first:end].sum())

    def reading(self, first: int, end: int) -> str:
        """The words as a model should read them: undisguised, and without what is set aside."""
        span = self._span(first, end)
        return undisguised(self._kept[span.start : span.end], self.language.latin)

    def nameless_reading(self, first: int, end: int, stand_in: str = "") -> str:
        """The same whatever the people and places are called, unless it holds nothing else."""
        names = first + np.flatnonzero(self.names[first:end])
        if len(names) == end - first:
            return self.reading(first, end)
        span = self._span(first, end)
        starts = [span.start, *self.words.ends[names].tolist()]
        ends = [*self.words.starts[names].tolist(), span.end]
        rest = stand_in.join(
            self._kept[start:stop] for start, stop in zip(starts, ends, strict=True)
        )
        return undisguised(rest, self.language.latin)

    def neutral_reading(self, first: int, end: int) -> str:
        """With "someone" for each name of however many words, and no cue of a speaker."""
        span, names = self._span(first, end), self.names
        pieces, done = list[str](), span.start
        for word in (first + np.flatnonzero(names[first:end])).tolist():
            start, stop = int(self.words.starts[word]), int(self.words.ends[word])
            if pieces and self._kept[done:start].isspace() and "\n\n" not in self._kept[done:start]:
                pieces.pop()
            else:
                pieces.append(self._kept[done:start])
            owns = "'s" * self._kept.endswith(("'s", "’s"), start, stop)
            pieces.append("" if _alone_on_line(self._kept, start, stop) else f"someone{owns}")
            done = stop
        return undisguised("".join([*pieces, self._kept[done : span.end]]), self.language.latin)

    def passage(self, first: int, end: int, shared: Iterable[int] = ()) -> Passage:
        """The words with their citation. Those in `shared`, which must rise, are marked."""
        span = self._span(first, end)
        above = bisect_right(self._headings, span.start, key=lambda heading: heading.start)
        return Passage(
            span,
            self._citations.of(span.start, span.end),
            self._marks(shared),
            self.work.text[span.start : span.end],
            self._headings[above - 1].title if above else "",
        )

    def _span(self, first: int, end: int) -> Span:
        """With the quotation marks and stops that cling to the first and the last word."""
        start, stop = int(self.words.starts[first]), int(self.words.ends[end - 1])
        opening = _OPENING_MARKS.match(self._kept, 0, start)
        closing = _CLOSING_MARKS.match(self._kept, stop)
        return Span(opening.start() if opening else start, closing.end() if closing else stop)

    def _marks(self, shared: Iterable[int]) -> tuple[Span, ...]:
        """Neighbours make one mark, unless something set aside lies between them."""
        text = self.work.text
        marks: list[Span] = []
        previous = -2
        for word in shared:
            start, end = int(self.words.starts[word]), int(self.words.ends[word])
            between = slice(marks[-1].end if word == previous + 1 else start, start)
            if word == previous + 1 and text[between] == self._kept[between]:
                start = marks.pop().start
            marks.append(Span(start, end))
            previous = word
        return tuple(marks)


def find_names(text: str, words: Words) -> np.ndarray:
    """True for each word that an English text mostly capitalises where it has no need to.

    A word in capitals that keeps standing on a line of its own is a speaker's name.
    """
    starts, ends = words.starts.tolist(), words.ends.tolist()
    capital = [text[start].isupper() for start in starts]
    unforced: Counter[str] = Counter()
    cues: Counter[str] = Counter()
    small: Counter[str] = Counter()
    for index, key in enumerate(words.keys):
        start, end = starts[index], ends[index]
        if not capital[index]:
            small[key] += 1
        elif key in COMMON_RANKS or text[start : start + 2] in ("I'", "I’"):
            continue
        elif index and text[ends[index - 1] : start] in (" ", ", "):
            unforced[key] += 1
        elif text[start:end].isupper() and _alone_on_line(text, start, end):
            cues[key] += 1
    if unforced.total() > _MOST_CAPITALISED * len(words) and len(words) > 5:
        return np.zeros(len(words), bool)
    names = {key for key, count in unforced.items() if count > small[key]}
    names |= {key for key, count in cues.items() if count >= _LEAST_CUES}
    names |= {key + "s" for key in names}  # possessives
    return np.array(
        [up and key in names for up, key in zip(capital, words.keys, strict=True)], bool
    )


def _alone_on_line(text: str, start: int, end: int) -> bool:
    before, after = text[max(0, start - 60) : start], text[end : end + 60]
    return not before.rpartition("\n")[2].strip() and not after.partition("\n")[0].strip(" :.")
