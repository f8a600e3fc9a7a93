"""Which cases a run holds. A case depends on the seed and its own number, never on the limit."""

import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from pathlib import Path

import numpy as np

from forensics_app.validation.containment.cases import Case, crop_case, furnished_case, insert_case
from forensics_app.validation.containment.collection import Picture, load_picture, optional_table
from forensics_app.validation.containment.edits import FURNITURE, Choice, Random, pick

COPIES = 40
WITH_CURVES = 20  # of those; the curves take ten times as long as the locator
UNRELATED = 210
FURNISHED = 30
REPAINTED = 20

Pair = tuple[Picture, Picture]


@dataclass(frozen=True)
class Planned:
    group: str
    number: int
    sources: tuple[Path, ...]
    build: Callable[[], Case]


def built_cases(pictures: Sequence[Picture], seed: int) -> Iterator[Planned]:
    """Crops and inserts, plain and repainted; then unrelated pairs, plain and furnished alike."""
    sources = _shuffled(list({p.family: p for p in pictures}.values()), _random(seed, "sources"))
    for number, source in enumerate(sources[:COPIES]):
        for group in ("crop", "insert"):
            build = partial(_copy, group, source, pictures, False, seed, number)
            yield Planned(
                group if number < WITH_CURVES else "further", number, (source.path,), build
            )
    for number, source in enumerate(sources[::-1][:REPAINTED]):
        build = partial(_copy, ("crop", "insert")[number % 2], source, pictures, True, seed, number)
        yield Planned("repainted", number, (source.path,), build)

    pairs = _shuffled(unrelated_pairs(pictures), _random(seed, "unrelated"))
    by_one = [(a, b) for a, b in pairs if a.artist and a.artist == b.artist][: UNRELATED // 3]
    by_two = [(a, b) for a, b in pairs if not a.artist or a.artist != b.artist]
    for group, chosen in (("one-artist", by_one), ("unrelated", by_two[: UNRELATED - len(by_one)])):
        for number, (a, b) in enumerate(chosen):
            yield given_pair(group, number, a.path, b.path)
    for number, (a, b) in enumerate(by_two[::-1][:FURNISHED]):
        yield Planned(
            "furnished", number, (a.path, b.path), partial(_furnished, a, b, seed, number)
        )


def unrelated_pairs(pictures: Sequence[Picture]) -> list[Pair]:
    return [(a, b) for a, b in combinations(pictures, 2) if a.family != b.family]


def given_pair(group: str, number: int, a: Path, b: Path) -> Planned:
    return Planned(group, number, (a, b), lambda: Case(load_picture(a), load_picture(b)))


def pdq_cases(folder: Path) -> Iterator[Planned]:
    rows = optional_table(folder / "pairs.tsv", "original", "other", "is_copy")
    for flag, group in (("1", "pdq-copy"), ("0", "pdq-other")):
        for number, (original, other, _) in enumerate(row for row in rows if row[2] == flag):
            yield given_pair(group, number, folder / original, folder / other)


def _random(seed: int, purpose: str, number: int = 0) -> Random:
    return np.random.default_rng([seed % 2**32, zlib.crc32(purpose.encode()), number])


def _shuffled(items: list[Choice], rng: Random) -> list[Choice]:
    return [items[index] for index in rng.permutation(len(items))]


def _copy(
    kind: str, source: Picture, pictures: Sequence[Picture], repaint: bool, seed: int, number: int
) -> Case:
    rng = _random(seed, kind + " repainted" * repaint, number)
    if kind == "crop":
        case = crop_case(load_picture(source.path), rng, repaint=repaint)
    else:
        others = _shuffled([p for p in pictures if p.family != source.family], rng)
        neighbours = [load_picture(other.path) for other in others[: pick(rng, (1, 2, 4))]]
        case = insert_case(load_picture(source.path), neighbours, rng, repaint=repaint)
    return case.swapped() if rng.random() < 0.5 else case


def _furnished(a: Picture, b: Picture, seed: int, number: int) -> Case:
    furniture = list(FURNITURE)[number % len(FURNITURE)]
    rng = _random(seed, "furnished", number)
    return furnished_case(load_picture(a.path), load_picture(b.path), furniture, rng)
