"""`forensics validate text-screen`: does the screen find the play that a text draws on?"""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from forensics_app.records.progress import Progress
from forensics_app.records.suite import SuiteResult
from forensics_app.records.work import text_work
from forensics_app.validation.search import TOP, Query, miss_figures, screen_places
from forensics_app.validation.suites import SuiteOptions
from forensics_app.validation.texts.library import CREDIT, RETELLERS, Library, conditions
from forensics_app.validation.texts.seeded import edited

_TAKEN_WORDS = (300, 50, 20)
_HOST_WORDS = 400
_QUERIES = 20


def run(data: Path, options: SuiteOptions, progress: Progress) -> SuiteResult:
    """`data` is pd-texts. `options.limit` is the most queries of each group."""
    library = Library(data)
    plays = {name: data / "shakespeare" / f"{name}.txt" for name in library.plays}
    items = screen_places(_queries(library, plays, options), options, progress)
    figures = miss_figures(items)
    shown = {"portfolio": len(plays), "top": TOP}
    return SuiteResult(
        "text-screen",
        tuple(figures),
        conditions(options) | shown | {"screen_misses": {"text": [one.name for one in figures]}},
        ("A tenth of each passage is changed, and it is set in a tale of another play.", CREDIT),
        tuple(items),
    )


def _queries(library: Library, plays: dict[str, Path], options: SuiteOptions) -> Iterator[Query]:
    portfolio, most = list(plays.values()), min(options.limit or _QUERIES, _QUERIES)
    names = library.part("shakespeare", options.tuning)
    for words in _TAKEN_WORDS:
        for number in range(most):
            rng = np.random.default_rng([options.settings.seed, words, number])
            name, other = (names[(number + step) % len(names)] for step in (0, 1))
            play, host = library.text("shakespeare", name), library.text("lamb", other)
            taken = min(words, len(play.words) - 1)
            start = int(rng.integers(len(play.words) - taken))
            around = host.passage(0, min(_HOST_WORDS, len(host.words))).text
            text = f"{around}\n\n{edited(play, start, start + taken, rng)[0]}"
            yield Query(f"Passages of {words} words", text_work(text), portfolio, plays[name])
    tales = [(one, name) for one in RETELLERS for name in library.part(one, options.tuning)]
    for author, name in tales[: options.limit]:
        yield Query("Retellings", library.text(author, name).work, portfolio, plays[name])
