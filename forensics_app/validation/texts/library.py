"""The public-domain texts, in a part that thresholds are set on and a part that is quoted.

Excerpts and insertions are cut from them, with direction and shares known by construction.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from forensics_app.analysis.texts.align import prepare
from forensics_app.analysis.texts.prepared import PreparedText
from forensics_app.intake.read import read_work
from forensics_app.records.alignment import SENTENCE_MODEL
from forensics_app.records.containment import Finding
from forensics_app.records.errors import ForensicsError
from forensics_app.records.work import Text, text_work
from forensics_app.validation.suites import SuiteOptions

CREDIT = (
    "Public-domain texts from MIT Shakespeare, Project Gutenberg and Standard Ebooks. The models "
    "may have met them in training."
)
RETELLERS = ("lamb", "nesbit")
_CHANGED = 0.1
_EXCERPT_SHARES, _INSERT_SHARES = (0.1, 0.6), (0.06, 0.4)
_PLAY_SENTENCES = 250  # of a play, a stretch of about a tale's length serves as the whole work


class Library:
    """A folder with one subfolder for each author, in which a play and its tales share a name."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.text = cache(self._read)

    @property
    def plays(self) -> list[str]:
        names = sorted(path.stem for path in (self._folder / "shakespeare").glob("*.txt"))
        if len(names) < 4:
            raise ForensicsError(
                f"{self._folder} has fewer than four plays in a folder named shakespeare; "
                "give the pd-texts folder."
            )
        return names

    def part(self, author: str, tuning: bool) -> list[str]:
        """Every other play, with Lamb's tale of it, is for tuning. Nesbit's tales never are."""
        if author == "nesbit":
            return [] if tuning else self.plays
        return self.plays[0 if tuning else 1 :: 2]

    def _read(self, author: str, name: str) -> PreparedText:
        return prepared_file(self._folder / author / f"{name}.txt")


def prepared_file(path: Path) -> PreparedText:
    if not isinstance(work := read_work(path), Text):
        raise ForensicsError(f"{path} is not a text; give the folder that holds this suite's data.")
    return prepare(work)


def conditions(options: SuiteOptions, **rates: str) -> dict[str, Any]:
    """Of a suite that runs the alignment alone."""
    return {
        "kind": "text",
        "part": "tuning" if options.tuning else "held out",
        "encoder": SENTENCE_MODEL,
        "seed": options.settings.seed,
        "rates": rates,
    }


@dataclass(frozen=True)
class SeededCase:
    kind: str  # "excerpt" or "insertion"
    a: Text
    b: Text
    finding: Finding
    share_of_a: float
    share_of_b: float


def seeded_cases(library: Library, tuning: bool, seed: int, count: int) -> Iterator[SeededCase]:
    """Excerpts and insertions by turns. A smaller count gives the start of a larger one.

    An excerpt is cut from a work and edited. An insertion is an edited passage put into another
    work by the same author. Which side holds the smaller text is drawn by lot.
    """
    authors = [author for author in ("shakespeare", *RETELLERS) if library.part(author, tuning)]
    for number in range(count):
        rng = np.random.default_rng([seed, number])
        author = authors[number // 2 % len(authors)]
        names = rng.choice(library.part(author, tuning), 2, replace=False)
        source, host = (library.text(author, name) for name in names)
        kind = "insertion" if number % 2 else "excerpt"
        small, large, share = _insertion(source, host, rng) if number % 2 else _excerpt(source, rng)
        part, whole = text_work(small, f"{author}/{names[0]}, part"), text_work(large, kind)
        if rng.random() < 0.5:
            yield SeededCase(kind, part, whole, "a_in_b", 1.0, share)
        else:
            yield SeededCase(kind, whole, part, "b_in_a", share, 1.0)


def _excerpt(source: PreparedText, rng: np.random.Generator) -> tuple[str, str, float]:
    first, end = _whole(source, rng)
    length = round(rng.uniform(*_EXCERPT_SHARES) * (end - first))
    start = int(rng.integers(first, end - length))
    excerpt = edited(source, start, start + length, rng)[0]
    return excerpt, _cut(source, first, end), length / (end - first)


def _insertion(
    source: PreparedText, host: PreparedText, rng: np.random.Generator
) -> tuple[str, str, float]:
    first, end = _whole(host, rng)
    share = rng.uniform(*_INSERT_SHARES)
    length = min(round((end - first) * share / (1 - share)), len(source.words) - 1)
    start = int(rng.integers(len(source.words) - length))
    inserted, words = edited(source, start, start + length, rng)
    at = int(rng.choice([at for at, _ in host.sentences if first < at < end]))
    joined = "\n\n".join([_cut(host, first, at), inserted, _cut(host, at, end)])
    return _cut(source, start, start + length), joined, words / (words + end - first)


def _whole(text: PreparedText, rng: np.random.Generator) -> tuple[int, int]:
    count = min(len(text.sentences), _PLAY_SENTENCES)
    first = int(rng.integers(len(text.sentences) - count + 1))
    return text.sentences[first][0], text.sentences[first + count - 1][1]


def _cut(text: PreparedText, first: int, end: int) -> str:
    return text.passage(first, end).text


def edited(text: PreparedText, first: int, end: int, rng: np.random.Generator) -> tuple[str, int]:
    """A tenth of the words replaced, dropped or given a neighbour; and how many words result."""
    whole, starts, ends = text.work.text, text.words.starts, text.words.ends
    changed = rng.choice(np.arange(first, end), round(_CHANGED * (end - first)), replace=False)
    pieces, done, count = [], starts[first], end - first
    for word in np.sort(changed):
        drawn = rng.integers(len(starts))
        old, new = whole[starts[word] : ends[word]], whole[starts[drawn] : ends[drawn]]
        replacement = [[new], [new], [], [old, new]][rng.integers(4)]
        pieces += [whole[done : starts[word]], " ".join(replacement)]
        done, count = ends[word], count + len(replacement) - 1
    return "".join([*pieces, whole[done : ends[end - 1]]]), count
