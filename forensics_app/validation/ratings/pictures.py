"""Photographs that people rated against one another or a caption: Tables 2 and 3, and `mur92`."""

import functools
import itertools
import math
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from forensics_app.intake.read import read_work
from forensics_app.records.errors import ForensicsError
from forensics_app.records.progress import Progress
from forensics_app.records.suite import SuiteResult
from forensics_app.records.work import Work, text_work
from forensics_app.validation.datasets import (
    balanced,
    numbers,
    read_table,
    seeded_order,
    seeded_part,
)
from forensics_app.validation.ratings.measures import (
    DISTANCE,
    all_measures,
    compared_figures,
    rated_suite,
    suite_result,
)
from forensics_app.validation.statistics import Statistic, rate
from forensics_app.validation.suites import SuiteOptions

_PAIRS, _TOP_BIN = 100, 4
_CXC = "rated by five people each (Parekh et al. 2021; photographs of MS-COCO, Lin et al. 2014)."
_SHARED = "Some pairs share a photograph, so the intervals are narrower than they should be."
_ITEMS = 105
_CAPTIONS = ("caption", "negative_caption")
_SUGARCREPE = (
    "MS-COCO captions, with machine-written false ones that people checked (Hsieh et al. 2023). "
    "The categories take turns, and a tie counts as wrong."
)


def run_sits(data: Path, options: SuiteOptions, progress: Progress) -> SuiteResult:
    """Most of the set is rated 4 or more, so each whole point of the scale takes its turn."""
    table = read_table(data / "sits.tsv", ("image", "caption", "score"))
    scored = list(zip(table, numbers(table, "score"), strict=True))
    part = seeded_part(scored, options.tuning, options.settings.seed, None)
    chosen = balanced(part, lambda one: min(int(one[1]), _TOP_BIN))[: options.limit or _PAIRS]
    rows, picture = [row for row, _ in chosen], pictures_in(data)
    pairs = [(picture(row["image"]), text_work(row["caption"])) for row in rows]
    notes = (f"Photographs and captions, in balanced bins of the rating, {_CXC}", _SHARED)
    return rated_suite("cxc-sits", pairs, numbers(rows, "score"), rows, notes, options, progress)


def run_sis(data: Path, options: SuiteOptions, progress: Progress) -> SuiteResult:
    """Nothing is tuned on this set, so it is not split."""
    table = read_table(data / "sis.tsv", ("image1", "image2", "score"))
    rows = seeded_order(table, options.settings.seed)[: options.limit or _PAIRS]
    picture = pictures_in(data)
    pairs = [(picture(row["image1"]), picture(row["image2"])) for row in rows]
    notes = (f"Pairs of photographs, {_CXC}",)
    return rated_suite("cxc-sis", pairs, numbers(rows, "score"), rows, notes, options, progress)


def run_mur92(data: Path, options: SuiteOptions, progress: Progress) -> SuiteResult:
    """All pairs of a seeded set of photographs, as many as keep within the limit (190: 20)."""
    table = read_table(data / "pairs.tsv", ("image1", "image2", "dissimilarity"))
    rated = {frozenset((row["image1"], row["image2"])): row for row in table}
    count = (1 + math.isqrt(1 + 8 * (options.limit or 190))) // 2
    names = seeded_part(sorted(set().union(*rated)), options.tuning, options.settings.seed, count)
    rows = [rated[two] for two in map(frozenset, itertools.combinations(names, 2)) if two in rated]
    picture = pictures_in(data)
    pairs = [(picture(row["image1"]), picture(row["image2"])) for row in rows]
    likeness = [-rating for rating in numbers(rows, "dissimilarity")]
    credit = f"All pairs of {len(names)} object photographs, rated by 16 people (Mur et al. 2013)."
    return rated_suite("mur92", pairs, likeness, rows, (credit, _SHARED), options, progress)


def pictures_in(folder: Path) -> Callable[[str], Work]:
    """Reads each file once, however many pairs name it."""
    return functools.cache(lambda name: read_work(folder / name))


def run_sugarcrepe(data: Path, options: SuiteOptions, progress: Progress) -> SuiteResult:
    """Which of two near-identical captions belongs to a photograph."""
    table = read_table(data / "items.tsv", ("category", "image", *_CAPTIONS))
    part = seeded_part(table, options.tuning, options.settings.seed, None)
    rows = balanced(part, lambda row: row["category"])[: options.limit or _ITEMS]
    if not rows:
        raise ForensicsError(f"{data} holds too few items to split; give it two or more.")
    picture = pictures_in(data)
    pairs = [(picture(row["image"]), text_work(row[one])) for row in rows for one in _CAPTIONS]
    margins = {
        name: np.subtract(values[1::2], values[::2]).tolist()
        for name, values in all_measures(pairs, options, progress).items()
    }
    categories = [row["category"] for row in rows]
    statistics = {name: mean_accuracy(values, categories) for name, values in margins.items()}
    figures = compared_figures(statistics, "right caption, mean of the categories", len(rows))
    for category in sorted(set(categories)):
        within = np.array(margins[DISTANCE])[np.array(categories) == category]
        figures.append(rate(f"Distance: {category}", int((within > 0).sum()), len(within)))
    return suite_result("sugarcrepe", pairs[0], figures, (_SUGARCREPE,), rows, margins, options)


def mean_accuracy(margins: Sequence[float], categories: Sequence[str]) -> Statistic:
    """Each category weighs the same. A margin is how much further the false caption lies."""
    _, places, sizes = np.unique(categories, return_inverse=True, return_counts=True)
    right, weights = np.asarray(margins) > 0, 1 / sizes[places]
    return lambda drawn: np.average(right[drawn], -1, weights[drawn])
