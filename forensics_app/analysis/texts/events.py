"""The same events in the same order."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy import sparse

from forensics_app.analysis.method import BARS
from forensics_app.analysis.texts.language import stem
from forensics_app.analysis.texts.links import Matches, Stretch, cover, loose_link
from forensics_app.analysis.texts.prepared import PreparedText
from forensics_app.analysis.texts.sentences import PARAGRAPH, SECTION
from forensics_app.ccdae.geometry import unit
from forensics_app.ccdae.order import standing_out, weigh_order
from forensics_app.records.alignment import EventOrder

_LEAST_WORDS, _LEAST_PASSAGES = 250, 10  # a shorter text has no order to speak of
_PASSAGE_WORDS = 90
_WANTED_PASSAGES = (30, 3000)  # passages shrink or grow to keep their number in this range
_BRIDGED = 2  # so many passages between two pairs are taken to belong to the same events


@dataclass(frozen=True)
class _Passages:
    stretches: list[Stretch]
    meanings: np.ndarray  # unit vectors
    departures: np.ndarray  # the same, less what all the text's passages have in common


def find_events(
    a: PreparedText, b: PreparedText, vectors_a: np.ndarray, vectors_b: np.ndarray
) -> tuple[EventOrder | None, Matches]:
    """No order where a text is too short to have one, and no matches unless the order counts."""
    nothing = Matches("events", [], cover(a, []), cover(b, []))
    of_a, of_b = _passages(a, vectors_a), _passages(b, vectors_b)
    passages = min(len(of_a.stretches), len(of_b.stretches))
    if passages < _LEAST_PASSAGES or min(a.words.count, b.words.count) < _LEAST_WORDS:
        return None, nothing

    by_meaning = standing_out(of_a.departures @ of_b.departures.T)
    # The root tames the odd rare word that two unrelated passages share.
    by_words = standing_out(np.sqrt(_word_similarity(a, b, of_a.stretches, of_b.stretches)))
    z = standing_out(by_meaning + by_words)
    chain, score, threshold = weigh_order(z)
    pairs = [pair for pair in chain.pairs if z[pair] >= BARS.sentences.cited_z]
    same_order = score >= threshold
    order = EventOrder(round(score, 2), round(threshold, 2), same_order, len(pairs), passages)
    if not same_order:
        return order, nothing

    links = [
        loose_link(
            a, b, of_a.stretches[i], of_b.stretches[j], float(of_a.meanings[i] @ of_b.meanings[j])
        )
        for i, j in pairs
    ]
    covered_a = cover(a, _bridged(of_a.stretches, [i for i, _ in pairs]))
    covered_b = cover(b, _bridged(of_b.stretches, [j for _, j in pairs]))
    return order, Matches("events", links, covered_a, covered_b)


def _bridged(stretches: list[Stretch], matched: list[int]) -> list[Stretch]:
    gaps = (range(n + 1, m) for n, m in pairwise(matched))
    bridged = [n for gap in gaps if len(gap) <= _BRIDGED for n in gap]
    return [stretches[n] for n in matched + bridged]


def _passages(text: PreparedText, vectors: np.ndarray) -> _Passages:
    """Sentences are gathered within a chapter or scene, to a paragraph's end if one is near."""
    fewest, most = _WANTED_PASSAGES
    wanted = max(min(_PASSAGE_WORDS, text.words.count / fewest), text.words.count / most)
    sizes = np.array([text.size(*sentence) for sentence in text.sentences])
    firsts, so_far = [], 0.0
    for number, (first, _) in enumerate(text.sentences):
        kind = text.breaks[first]
        needed = 0 if kind == SECTION else 0.75 * wanted if kind == PARAGRAPH else wanted
        if so_far >= needed:
            firsts.append(number)
            so_far = 0.0
        so_far += sizes[number]
    starts = [text.sentences[number][0] for number in firsts]
    weights = np.sqrt(sizes, dtype=np.float32)[:, None]
    return _Passages(
        list(pairwise([*starts, len(text.words)])),
        unit(np.add.reduceat(vectors * weights, firsts)),
        unit(np.add.reduceat((vectors - vectors.mean(axis=0)) * weights, firsts)),
    )


def _word_similarity(
    a: PreparedText, b: PreparedText, in_a: list[Stretch], in_b: list[Stretch]
) -> np.ndarray:
    """TF-IDF cosines, over words cut to their stems. Names that were kept count here."""
    stems: dict[str, int] = {"": 0}
    columns = [
        np.array([stems.setdefault(stem(key), len(stems)) for key in text.vocabulary])[
            text.word_ids
        ]
        * ~text.in_heading  # or "Act II" would follow "Act I" in any two plays
        for text in (a, b)
    ]
    tables = []
    for stretches, column in zip((in_a, in_b), columns, strict=True):
        row = np.repeat(np.arange(len(stretches)), np.diff(stretches).ravel())
        table = sparse.csr_array(
            (np.ones(len(row), "f4"), (row, column)), (len(stretches), len(stems))
        )
        table.data = 1 + np.log(table.data)
        rarity = np.log(
            (len(stretches) + 1) / (np.bincount(table.indices, minlength=len(stems)) + 1)
        )
        table.data *= rarity[table.indices] * (table.indices > 0)
        tables.append(table / (np.sqrt((table * table).sum(axis=1))[:, None] + 1e-9))
    return np.asarray((tables[0] @ tables[1].T).toarray(), np.float32)
