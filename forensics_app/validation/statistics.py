"""Figures with their 95% intervals."""

from collections.abc import Sequence

import numpy as np
from scipy import stats

from forensics_app.records.suite import Figure

_RESAMPLES = 2000


def rate(name: str, hits: int, n: int) -> Figure:
    """A proportion, with its exact (Clopper-Pearson) interval. `n` must be above 0."""
    interval = stats.binomtest(hits, n).proportion_ci(method="exact")
    return Figure(name, hits / n, n, (float(interval.low), float(interval.high)))


def spearman(name: str, scores: Sequence[float], ratings: Sequence[float], seed: int = 0) -> Figure:
    """Rank correlation, with a percentile bootstrap over items."""
    x, y = np.asarray(scores), np.asarray(ratings)
    draws = np.random.default_rng(seed).integers(len(x), size=(_RESAMPLES, len(x)))
    low, high = np.percentile(_rank_correlation(x[draws], y[draws]), [2.5, 97.5])
    return Figure(name, float(_rank_correlation(x, y)), len(x), (float(low), float(high)))


def _rank_correlation(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Along the last axis; 0 where one side is constant."""
    a, b = (stats.rankdata(side, axis=-1) - (side.shape[-1] + 1) / 2 for side in (x, y))
    spread = np.sqrt((a * a).sum(-1) * (b * b).sum(-1))
    return np.asarray((a * b).sum(-1) / np.maximum(spread, 1e-12))
