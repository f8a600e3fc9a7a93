"""Runs of words that two texts share, with room for changed, added and dropped words.

Shared trigrams are the seeds. Seeds that follow each other closely in both texts are chained, and
a chain is worth the information in its shared words, in bits, less a price for each gap.
"""

from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import pairwise

import numpy as np
from scipy.spatial import KDTree

SEED = 3  # words
_PARTNERS = 8  # the most places that one trigram is tried against, which keeps the cost linear
_WIDEST_GAP = 16
_GAP_BITS, _BITS_A_SKIPPED_WORD = 5.0, 2.5
_GIVE_UP_BITS = 20.0


@dataclass(frozen=True)
class Row:
    """One text's words as numbers below 2**21. Equal words have equal numbers in both texts."""

    ids: np.ndarray
    bits: np.ndarray  # what sharing each word is worth
    names: np.ndarray  # any name may stand for any other, at no price and to no credit

    @property
    def nameless(self) -> np.ndarray:
        return np.where(self.names, 0, self.ids + 1)


@dataclass(frozen=True)
class Run:
    """Word `a[n]` of A answers to word `b[n]` of B. Both rise."""

    a: np.ndarray
    b: np.ndarray
    bits: float


def shared_runs(a: Row, b: Row, least_bits: float) -> list[Run]:
    """Runs worth `least_bits` or more, best first. Each is mostly new in one text or the other."""
    if min(len(a.ids), len(b.ids)) < SEED:
        return []
    polished = (_polished(a, b, *chain) for chain in _chains(a, b, 0.6 * least_bits))
    taken_a, taken_b = np.zeros(len(a.ids), bool), np.zeros(len(b.ids), bool)
    runs = []
    for run in sorted(polished, key=lambda run: -run.bits):
        if run.bits >= least_bits and min(taken_a[run.a].mean(), taken_b[run.b].mean()) < 0.5:
            taken_a[run.a] = taken_b[run.b] = True
            runs.append(run)
    return runs


def seeds(a: np.ndarray, b: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Places in `a` and `b` at which the same trigram starts. A pair of places may repeat.

    Every place that has a partner gets one. A frequent trigram gets only those of about its rank.
    """
    codes_a, codes_b = ((x[:-2].astype(np.int64) << 42) | (x[1:-1] << 21) | x[2:] for x in (a, b))
    order_a, order_b = np.argsort(codes_a, kind="stable"), np.argsort(codes_b, kind="stable")
    sorted_a, sorted_b = codes_a[order_a], codes_b[order_b]
    from_a, to_b = _partners(sorted_a, sorted_b)
    from_b, to_a = _partners(sorted_b, sorted_a)
    return order_a[np.concatenate([from_a, to_a])], order_b[np.concatenate([to_b, from_b])]


def _partners(own: np.ndarray, other: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    low = np.searchsorted(other, own)
    there = np.searchsorted(other, own, side="right") - low
    own_low = np.searchsorted(own, own)
    here = np.searchsorted(own, own, side="right") - own_low
    tried = np.minimum(there, _PARTNERS)
    rank = (np.arange(len(own)) - own_low) * there // here
    first = low + np.clip(rank - _PARTNERS // 2, 0, there - tried)
    return np.repeat(np.arange(len(own)), tried), _ranges(first, tried)


def _ranges(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """All the ranges, end to end."""
    return np.repeat(starts - np.cumsum(lengths) + lengths, lengths) + np.arange(lengths.sum())


def _stretches(a: Row, b: Row) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Seeds that overlap on one diagonal, joined: starts in A, starts in B, and lengths."""
    i, j = np.concatenate([seeds(a.ids, b.ids), seeds(a.nameless, b.nameless)], axis=1)
    width = len(a.ids) + SEED + 1
    cells = np.sort((j - i + width) * width + i)
    firsts = cells[np.diff(cells, prepend=-width) > SEED]
    lasts = cells[np.diff(cells, append=np.iinfo(np.int64).max) > SEED]
    start_a = firsts % width
    return start_a, firsts // width - width + start_a, lasts - firsts + SEED


def _worth(a: Row, b: Row, i: np.ndarray, j: np.ndarray) -> np.ndarray:
    return np.where(a.ids[i] == b.ids[j], np.minimum(a.bits[i], b.bits[j]), 0.0)


def _gap_price(skipped: np.ndarray) -> np.ndarray:
    return np.where(skipped > 0, _GAP_BITS + _BITS_A_SKIPPED_WORD * skipped, 0.0)


def _chains(a: Row, b: Row, least_bits: float) -> list[tuple[np.ndarray, np.ndarray]]:
    start_a, start_b, length = _stretches(a, b)
    if not len(length):
        return []
    each = _worth(a, b, _ranges(start_a, length), _ranges(start_b, length))
    own = np.add.reduceat(each, np.cumsum(length) - length)

    # Neighbours may overlap a little: an inserted word can equal the one before it.
    starts = np.column_stack([start_a, start_b])
    reach = (_WIDEST_GAP + SEED - 1) / 2
    middles = starts + length[:, None] + _WIDEST_GAP - reach
    near = KDTree(middles).sparse_distance_matrix(
        KDTree(starts), reach, p=np.inf, output_type="ndarray"
    )
    near = near[np.lexsort((near["i"], start_a[near["j"]]))]
    earlier, later = near["i"], near["j"]
    gaps = starts[later] - starts[earlier] - length[earlier, None]
    overlap = np.maximum(-gaps.min(axis=1), 0)
    gain = own[later] * (1 - overlap / length[later]) - _gap_price(gaps.max(axis=1) + overlap)

    best, previous = own.tolist(), [-1] * len(own)
    for p, q, added in zip(earlier.tolist(), later.tolist(), gain.tolist(), strict=True):
        if best[p] + added > best[q]:
            best[q], previous[q] = best[p] + added, p

    chains, used = [], set()
    for last in sorted(np.flatnonzero(np.array(best) >= least_bits), key=lambda n: -best[n]):
        members, at = [], int(last)
        while at >= 0 and at not in used:
            used.add(at)
            members.append(at)
            at = previous[at]
        if members and own[members].sum() >= least_bits:
            members.reverse()
            i, j = (_ranges(start[members], length[members]) for start in (start_a, start_b))
            fresh = _rises(i) & _rises(j)
            chains.append((i[fresh], j[fresh]))
    return chains


def _rises(places: np.ndarray) -> np.ndarray:
    return np.diff(np.maximum.accumulate(places), prepend=-1) > 0


def _polished(a: Row, b: Row, i: np.ndarray, j: np.ndarray) -> Run:
    """Adds the matches that are too short to be seeds: inside the gaps, and past both ends."""
    pairs = list(zip(i.tolist(), j.tolist(), strict=True))
    found = _onwards(a, b, *pairs[0], step=-1) + _onwards(a, b, *pairs[-1], step=1)
    for (p, q), (next_p, next_q) in pairwise(pairs):
        if next_p - p > 1 and next_q - q > 1:
            between = _nameless(a, p + 1, next_p), _nameless(b, q + 1, next_q)
            for x, y, size in SequenceMatcher(None, *between).get_matching_blocks():
                found += [(p + 1 + x + n, q + 1 + y + n) for n in range(size)]
    whole_i, whole_j = np.array(sorted(pairs + found)).T
    # A stray word inside a gap must not make the gap count twice.
    bits = max(_bits(a, b, whole_i, whole_j), _bits(a, b, i, j))
    same = np.flatnonzero(a.ids[whole_i] == b.ids[whole_j])
    # A name just past either end is as likely to open the next sentence as to close this one.
    kept = slice(same[0], same[-1] + 1)
    return Run(whole_i[kept], whole_j[kept], bits)


def _bits(a: Row, b: Row, i: np.ndarray, j: np.ndarray) -> float:
    skipped = np.maximum(np.diff(i), np.diff(j)) - 1
    return float(_worth(a, b, i, j).sum() - _gap_price(skipped).sum())


def _nameless(row: Row, first: int, end: int) -> list[int]:
    return [-1 if row.names[n] else int(row.ids[n]) for n in range(first, end)]


def _onwards(a: Row, b: Row, i: int, j: int, step: int) -> list[tuple[int, int]]:
    """Matches straight on from one end of a run, as far as they pay for the words between."""
    found: list[tuple[int, int]] = []
    kept, bits, best, in_gap = 0, 0.0, 0.0, False
    while 0 <= (i := i + step) < len(a.ids) and 0 <= (j := j + step) < len(b.ids):
        same = a.ids[i] == b.ids[j]
        if same or (a.names[i] and b.names[j]):
            found.append((i, j))
            bits, in_gap = bits + min(a.bits[i], b.bits[j]) * same, False
        else:
            bits, in_gap = bits - _BITS_A_SKIPPED_WORD - _GAP_BITS * (not in_gap), True
        if bits > best:
            kept, best = len(found), bits
        if bits < best - _GIVE_UP_BITS or len(found) - kept > _WIDEST_GAP:
            break
    return found[:kept]
