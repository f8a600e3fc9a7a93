"""Figures with their 95% intervals."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from scipy import stats

from forensics_app.ccdae.controls import exact_interval
from forensics_app.records.suite import Figure

Statistic = Callable[[np.ndarray], np.ndarray]
"""Takes the numbers of some items, along the last axis, to a value."""

_RESAMPLES = 2000


def rate(name: str, hits: int, n: int) -> Figure:
    """A proportion, with its exact (Clopper-Pearson) interval. `n` must be above 0."""
    return Figure(name, hits / n, n, exact_interval(hits, n))


def rates(outcomes: Mapping[str, Sequence[object]]) -> list[Figure]:
    """The share of true outcomes under each name that has any."""
    return [rate(name, sum(map(bool, some)), len(some)) for name, some in outcomes.items() if some]


def bootstrap(name: str, statistic: Statistic, n: int) -> Figure:
    """A statistic of `n` items, with a percentile interval over seeded resamples of them."""
    draws = np.random.default_rng(0).integers(n, size=(_RESAMPLES, n))
    low, high = np.percentile(statistic(draws), [2.5, 97.5])
    return Figure(name, float(statistic(np.arange(n))), n, (float(low), float(high)))


def rank_correlation(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Spearman's, along the last axis; 0 where one side is constant."""
    a, b = (stats.rankdata(side, axis=-1) - (side.shape[-1] + 1) / 2 for side in (x, y))
    spread = np.sqrt((a * a).sum(-1) * (b * b).sum(-1))
    return np.asarray((a * b).sum(-1) / np.maximum(spread, 1e-12))
