"""The best of many unrelated works looks far closer than any one of them does."""

from collections.abc import Sequence

import numpy as np
from scipy.special import ndtri

from forensics_app.records.search import LEAST_UNMATCHED, Baseline


def best_of_many(
    searched: int, screen_scores: Sequence[int], distances: Sequence[float]
) -> Baseline:
    """From the screen scores of all the unmatched works, and the distances of a fair sample."""
    best_score = max(screen_scores) if len(screen_scores) >= LEAST_UNMATCHED else None
    usual = rare = None
    if len(distances) >= LEAST_UNMATCHED:
        usual, rare = (nearest_of(searched, distances, chance) for chance in (0.5, 0.05))
    return Baseline(searched, len(screen_scores), best_score, tuple(distances), usual, rare)


def nearest_of(count: int, sample: Sequence[float], chance: float) -> float:
    """What the least of `count` draws falls below with that chance, if they are normal."""
    each = 1 - (1 - chance) ** (1 / count)
    return max(float(np.mean(sample) + np.std(sample, ddof=1) * ndtri(each)), 0.0)
