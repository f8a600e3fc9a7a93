"""The same words. This needs no model, and works in any language."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import log2

import numpy as np

from forensics_app.analysis.texts.language import COMMON_RANKS
from forensics_app.analysis.texts.links import Link, Matches, Stretch, cover
from forensics_app.analysis.texts.prepared import PreparedText
from forensics_app.analysis.texts.sentences import SECTION, SENTENCE
from forensics_app.analysis.texts.set_aside import Aside
from forensics_app.ccdae.runs import Row, Run, shared_runs
from forensics_app.records.regions import Span

# A run is listed from this many bits more than it takes to say where it is in both texts.
_LISTING_BITS = 30.0
_LEAST_PLACE_BITS = 24.0  # short texts on one topic share stock phrases as readily as long ones
_CHANGED_WORDS = 3  # so many changed words in a row still count as part of their run
_STRAY_WORDS = 2
_PAIR_WORDS = (60, 120)  # a long run is shown in pairs that end with a sentence in this range
# Short texts say little about how rare their words are, so counts start from those of an imagined
# English text of this length, in which the common words follow Zipf's law.
_PRIOR_WORDS = 10_000
_SHARE_OF_COMMONEST = 0.08
_MOST_BITS = 13.0
_MOST_BITS_OF_A_NAME = 3.0  # independent works on one subject share its names
_MOST_BITS_IF_FOREIGN = 9.0  # its common words are not known


@dataclass(frozen=True)
class Wording:
    runs: list[Run]
    surplus: float  # bits, over all runs, beyond what listing them takes
    matches: Matches


def find_wording(a: PreparedText, b: PreparedText) -> Wording:
    runs, least = _runs(a, b)
    matches = Matches(
        "wording",
        [link for run in runs for link in _links(a, b, run)],
        cover(a, (stretch for run in runs for stretch in _stretches(run.a))),
        cover(b, (stretch for run in runs for stretch in _stretches(run.b))),
    )
    # A formula that recurs is one piece of evidence, not many.
    distinct = {frozenset(a.word_ids[run.a[~a.names[run.a]]].tolist()): run for run in runs[::-1]}
    return Wording(runs, sum(run.bits - least for run in distinct.values()), matches)


def without_prior_art(text: PreparedText, prior_art: Sequence[PreparedText]) -> PreparedText:
    """`text` with the wording that earlier works also have set aside, each under its source."""
    asides = list(text.asides)
    gone = np.zeros(len(text.work.text), bool)
    for earlier in prior_art:
        read = text.read_beside(earlier)
        runs, _ = _runs(read, earlier.read_beside(text))
        taken = cover(read, (stretch for run in runs for stretch in _stretches(run.a)))
        edges = np.flatnonzero(
            np.diff(taken & ~gone[read.words.starts], prepend=False, append=False)
        )
        for first, end in edges.reshape(-1, 2):
            span = Span(int(read.words.starts[first]), int(read.words.ends[end - 1]))
            gone[span.start : span.end] = True
            asides.append(Aside("prior_art", (span,), earlier.work.name))
    return PreparedText(text.work, asides) if gone.any() else text


def _runs(a: PreparedText, b: PreparedText) -> tuple[list[Run], float]:
    places = max(len(a.words) * len(b.words), 1)
    least = max(log2(places), _LEAST_PLACE_BITS) + _LISTING_BITS
    return [_trimmed(a, run) for run in shared_runs(*word_rows(a, b), least)], least


def _trimmed(a: PreparedText, run: Run) -> Run:
    """Without a word or two, such as "The", that only chance joins on from another sentence."""
    starts = np.flatnonzero(a.breaks[run.a] >= SENTENCE).tolist()

    def common(words: np.ndarray) -> bool:
        return len(words) <= _STRAY_WORDS and all(a.words.keys[w] in COMMON_RANKS for w in words)

    first = max((at for at in starts[:2] if common(run.a[:at])), default=0)
    end = min((at for at in starts[-2:] if common(run.a[at:])), default=len(run.a))
    return Run(run.a[first:end], run.b[first:end], run.bits) if first < end else run


def _stretches(words: np.ndarray) -> list[Stretch]:
    parts = np.split(words, np.flatnonzero(np.diff(words) > _CHANGED_WORDS + 1) + 1)
    return [(int(part[0]), int(part[-1]) + 1) for part in parts]


def _links(a: PreparedText, b: PreparedText, run: Run) -> Iterator[Link]:
    for first, end in _pieces(a, b, run):
        in_a, in_b = run.a[first:end].tolist(), run.b[first:end].tolist()
        same = [
            (i, j) for i, j in zip(in_a, in_b, strict=True) if a.words.keys[i] == b.words.keys[j]
        ]
        if same:
            shared_a, shared_b = zip(*same, strict=True)
            strength = round(float(a.words.sizes[list(shared_a)].sum()))
            stretches = (in_a[0], in_a[-1] + 1), (in_b[0], in_b[-1] + 1)
            yield Link(*stretches, strength, shared_a, shared_b)


def _pieces(a: PreparedText, b: PreparedText, run: Run) -> Iterator[Stretch]:
    """Places in the run at which to part it, so that no pair spans a heading or an exclusion."""
    sections = sum(np.cumsum(text.breaks == SECTION)[at] for text, at in ((a, run.a), (b, run.b)))
    new_section = (np.diff(sections, prepend=0) > 0).tolist()
    new_sentence = (a.breaks[run.a] >= SENTENCE).tolist()
    size = np.cumsum(a.words.sizes[run.a]).tolist()
    enough, most = _PAIR_WORDS
    first = 0
    for at in range(1, len(size)):
        so_far, to_come = size[at] - size[first], size[-1] - size[at]
        if new_section[at] or (so_far >= (enough if new_sentence[at] else most) and to_come > 10):
            yield first, at
            first = at
    yield first, len(size)


def word_rows(a: PreparedText, b: PreparedText) -> tuple[Row, Row]:
    """Two texts' words as numbers, each with how much it means that both texts have it.

    A word that is a name in either text is one in both, so a change of case changes nothing.
    """
    numbers: dict[str, int] = {}
    ids_a, ids_b = (
        np.array([numbers.setdefault(key, len(numbers)) for key in text.vocabulary], int)[
            text.word_ids
        ]
        for text in (a, b)
    )
    names = np.zeros(len(numbers), bool)
    names[ids_a[a.names]] = names[ids_b[b.names]] = True

    counts = np.bincount(np.concatenate([ids_a, ids_b]), minlength=len(numbers)).astype(float)
    for key in COMMON_RANKS.keys() & numbers.keys():
        counts[numbers[key]] += _PRIOR_WORDS * _SHARE_OF_COMMONEST / COMMON_RANKS[key]
    english = a.language.english and b.language.english
    most = np.where(names, _MOST_BITS_OF_A_NAME, _MOST_BITS if english else _MOST_BITS_IF_FOREIGN)
    bits = np.minimum(np.log2((len(ids_a) + len(ids_b) + _PRIOR_WORDS) / counts), most)
    # Headings follow formulas, such as "Scene II. A room in the palace", so they prove nothing.
    return (
        Row(ids_a, bits[ids_a] * a.words.sizes * ~a.in_heading, names[ids_a]),
        Row(ids_b, bits[ids_b] * b.words.sizes * ~b.in_heading, names[ids_b]),
    )
