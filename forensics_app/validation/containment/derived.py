"""Public pairs that are derived or independent: regenerations, look-alikes, views and cartons."""

import zlib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from forensics_app.validation.containment.collection import optional_table
from forensics_app.validation.containment.plan import Planned, given_pair

_OTHER_BRANDS = 50  # pairs that are added, since the set has few
_PACK_GROUPS = {"same product": "same-product", "other brand": "other-brand"}

Labelled = tuple[str, Path, Path]
"""A group of the suite, and two pictures."""


def is_tuned_on(group: str) -> bool:
    """Two groups in five, by a checksum of the name, so that no seed can move one across."""
    return zlib.crc32(group.encode()) % 5 < 2


def derived_cases(data: Path, tuning: bool, seed: int) -> Iterator[Planned]:
    """From whichever of `regenerated`, `same-subject`, `nights` and `pack-shots` lie in `data`."""
    numbers: Counter[str] = Counter()
    for group, a, b in (
        *regenerations(data / "regenerated", tuning),
        *_same_subject(data / "same-subject", tuning),
        *_nights(data / "nights", tuning),
        *_pack_shots(data / "pack-shots", tuning, seed),
    ):
        yield given_pair(group, numbers[group], a, b)
        numbers[group] += 1


def regenerations(folder: Path, tuning: bool) -> Iterator[Labelled]:
    for part, group, a, b in optional_table(folder / "pairs.tsv", "part", "group", "a", "b"):
        if is_tuned_on(group) == tuning:
            yield "sdedit" if part == "sdedit" else "regenerated", folder / a, folder / b


def _same_subject(folder: Path, tuning: bool) -> Iterator[Labelled]:
    """The landmarks are one group, which is never tuned on."""
    for part, group, a, b in optional_table(folder / "pairs.tsv", "part", "group", "a", "b"):
        if (is_tuned_on(group) and part != "landmark") == tuning:
            yield part, folder / a, folder / b


def _nights(folder: Path, tuning: bool) -> Iterator[Labelled]:
    columns = ("id", "part", "reference", "a", "b")
    for name, part, reference, *others in optional_table(folder / "items.tsv", *columns):
        if (is_tuned_on(name) and part != "random") == tuning:
            yield from (("nights", folder / reference, folder / other) for other in others)


def _pack_shots(folder: Path, tuning: bool, seed: int) -> Iterator[Labelled]:
    """Other products of one brand share parts of a design, and so have no right answer."""
    table = optional_table(folder / "pairs.tsv", "group", "a", "b", "label")
    rows = [row[1:] for row in table if is_tuned_on(row[0]) == tuning]
    for a, b, label in rows:
        if label in _PACK_GROUPS:
            yield _PACK_GROUPS[label], folder / a, folder / b
    crossed = {(a, b) for a, _, _ in rows for _, b, _ in rows if _brand(a) != _brand(b)}
    unlisted = sorted(crossed - {(a, b) for a, b, _ in rows})
    for number in np.random.default_rng(seed).permutation(len(unlisted))[:_OTHER_BRANDS]:
        yield "other-brand", folder / unlisted[number][0], folder / unlisted[number][1]


def _brand(picture: str) -> str:
    return Path(picture).name.partition("-")[0]
