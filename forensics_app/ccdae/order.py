"""Whether alike passages come in one order in two works.

Likeness is first measured against each passage's likeness to all the others, which takes out the
topic. The best chain of pairs that advances through both works is then set against the best chain
with one work read backwards, which has the same topic and the same clumps, but not the order.
"""

from dataclasses import dataclass

import numpy as np

# The usual distance from one matched pair to the next, in passages of each work. A retelling
# strides through its source, and scenes taken here and there lie far apart in both.
_STRIDES = np.array([(1, 1), (1, 4), (4, 1), (1, 14), (14, 1), (5, 5), (40, 40)], float)
_STEP_PRICE = 1.0
# Evidence is linear in z, as the log-likelihood ratio of two normal distributions is.
_NATS_A_Z, _NEUTRAL_Z = 2.5, 1.5
_Z_A_DECADE, _SMALL_TABLE = 0.2, 10_000  # the more pairs there are, the more stand out by chance
_HIGHEST_Z = 5.0  # no single pair can make an order
_LEAST_LEAD, _LEAD_OVER_CHANCE = 12.0, 0.75  # set on different works, as docs/texts.md tells
_SHUFFLES, _SHUFFLE_DEVIATIONS = 16, 4.0


@dataclass(frozen=True)
class Chain:
    pairs: list[tuple[int, int]]  # rising in both works
    worth: float


def standing_out(similarity: np.ndarray) -> np.ndarray:
    """Standard scores, once each row and each column has its own level and spread taken out."""
    z = similarity - similarity.mean(axis=0)
    z -= z.mean(axis=1, keepdims=True)
    z /= np.sqrt(z.std(axis=0) * z.std(axis=1, keepdims=True)) + 1e-6
    return np.asarray(z / (z.std() + 1e-6))


def weigh_order(z: np.ndarray) -> tuple[Chain, float, float]:
    """The best chain of pairs, its lead over the best backward chain, and the lead that counts.

    The backward chain shows what chance gives, so it may not use the other's pairs or neighbours.
    """
    neutral = _NEUTRAL_Z + _Z_A_DECADE * max(np.log10(z.size / _SMALL_TABLE), 0)
    evidence = _NATS_A_Z * (np.minimum(z, _HIGHEST_Z) - neutral)
    forward = best_chain(evidence)
    rest = evidence.copy()
    for i, j in forward.pairs:
        around = rest[max(i - 1, 0) : i + 2, max(j - 1, 0) : j + 2]
        np.minimum(around, 0, out=around)
    chance = best_chain(rest[::-1]).worth
    # Where chance makes long chains, it also makes large leads.
    lead, threshold = forward.worth - chance, max(_LEAST_LEAD, _LEAD_OVER_CHANCE * chance)
    if lead >= threshold:
        threshold = max(threshold, _beyond_shuffling(evidence) - chance)
    return forward, lead, threshold


def _beyond_shuffling(evidence: np.ndarray) -> float:
    """A worth that these same passages do not reach in a random order, though some always rise."""
    rng = np.random.default_rng(0)
    worths = [best_chain(rng.permutation(evidence)).worth for _ in range(_SHUFFLES)]
    return float(np.mean(worths) + _SHUFFLE_DEVIATIONS * np.std(worths))


def step_price(skipped_rows: int, skipped_columns: int) -> float:
    """About the logarithm of the number of places that a step of this length could have reached."""
    skipped = np.array([skipped_rows, skipped_columns])
    return float((np.log(_STRIDES) + skipped / _STRIDES).sum(axis=1).min() + _STEP_PRICE)


def best_chain(evidence: np.ndarray) -> Chain:
    """The chain with the most evidence, less the `step_price` of each step. One pass a row."""
    rows, columns = evidence.shape
    if rows > columns:
        turned = best_chain(evidence.T)
        return Chain([(i, j) for j, i in turned.pairs], turned.worth)
    places = np.arange(columns)
    opening = np.log(_STRIDES).sum(axis=1, keepdims=True) + _STEP_PRICE
    row_price, ramp = 1 / _STRIDES[:, :1], places / _STRIDES[:, 1:]
    # For each stride and column: the best chain that ends above and not to the right, less the
    # price of the way from its end, and the cell in which it ends.
    reach = np.full(ramp.shape, -np.inf)
    ends = np.zeros(ramp.shape, int)
    previous = np.full(evidence.shape, -1, np.int32)
    best, last = -np.inf, 0
    for row in range(rows):
        offers = (reach - opening)[:, :-1]
        stride = offers.argmax(axis=0)
        offer = offers[stride, places[:-1]]
        worth = evidence[row] + np.concatenate([[0.0], np.maximum(offer, 0)])
        previous[row, 1:] = np.where(offer > 0, ends[stride, places[:-1]], -1)
        if worth.max() > best:
            best, last = float(worth.max()), row * columns + int(worth.argmax())

        raised = worth + ramp
        leading = np.maximum.accumulate(raised, axis=1)
        leader = np.maximum.accumulate(np.where(raised == leading, places, 0), axis=1)
        reach -= row_price
        newer = leading - ramp >= reach
        reach = np.where(newer, leading - ramp, reach)
        ends = np.where(newer, row * columns + leader, ends)

    pairs = []
    while last >= 0:
        pairs.append(divmod(last, columns))
        last = int(previous[pairs[-1]])
    return Chain(pairs[::-1], best)
