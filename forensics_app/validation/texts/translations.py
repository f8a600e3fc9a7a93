"""Translations of the Iliad: the same events in the same order, and not the same words."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate, combinations, product
from pathlib import Path

from forensics_app.analysis.texts.align import align, prepare
from forensics_app.analysis.texts.containment import contain
from forensics_app.analysis.texts.locate import locate
from forensics_app.analysis.texts.prepared import PreparedText
from forensics_app.records.errors import ForensicsError
from forensics_app.records.progress import Progress, Step
from forensics_app.records.suite import Figure, SuiteResult
from forensics_app.records.work import Text, text_work
from forensics_app.validation.statistics import rate, rates
from forensics_app.validation.suites import SuiteOptions, model_conditions
from forensics_app.validation.texts.library import CREDIT, Library, conditions

_BETWEEN_BOOKS = "\n\n"


def run(data: Path, options: SuiteOptions, progress: Progress) -> SuiteResult:
    """Book against book, then whole against whole. A limit keeps that many books."""
    library, toolkit = Library(data), options.toolkit
    names = [path.stem.split("-book-") for path in (data / "iliad").glob("*-book-*.txt")]
    translators = sorted({translator for translator, _ in names})
    numbers = sorted({number for _, number in names}, key=lambda n: (len(n), n))
    numbers = numbers[: max(options.limit or len(numbers), 2)]
    if min(len(translators), len(numbers)) < 2:
        raise ForensicsError(
            f"{data} lacks two translations of two books in a folder named iliad; "
            "give the pd-texts folder."
        )
    books = {
        who: [library.text("iliad", f"{who}-book-{n}") for n in numbers] for who in translators
    }
    couples = list(combinations(translators, 2))

    cases = list(product(couples, product(range(len(numbers)), repeat=2)))
    items = []
    for done, ((first, second), (i, j)) in enumerate(cases):
        progress(Step("Aligning books", done, len(cases)))
        a, b = books[first][i], books[second][j]
        match = locate(align(a, b, toolkit)).match
        items.append({"a": a.work.name, "b": b.work.name, "same_book": i == j, "match": match})
    same, other = ([i["match"] for i in items if i["same_book"] == it] for it in (True, False))

    wholes = {who: prepare(_joined(books[who], who)) for who in translators}
    aligned = [align(wholes[first], wholes[second], toolkit, progress) for first, second in couples]
    results = contain(aligned, toolkit, options.settings, progress)
    in_their_book, worded = [], [0.0]
    for (first, second), result in zip(couples, results, strict=True):
        assert result.alignment is not None
        in_their_book += [
            _book_at(books[first], pair.a.span.start) == _book_at(books[second], pair.b.span.start)
            for pair in result.alignment.pairs
            if pair.likeness == "events"
        ]
        coverage: dict[str, float] = {
            c.likeness: max(c.share_of_a, c.share_of_b) for c in result.alignment.coverage
        }
        worded.append(coverage.get("wording", 0.0))
        items.append(
            {"a": first, "b": second, "finding": result.finding, "match": result.match, **coverage}
        )
    as_events = sum(r.match == "events" for r in results)
    figures = [
        rate("Pairs of one book matched as the same events", same.count("events"), len(same)),
        rate("Pairs of different books given any match", sum(map(bool, other)), len(other)),
        rate("Whole translations reported as the same events", as_events, len(results)),
        Figure("Largest share of a whole translation in the same words", max(worded), len(results)),
    ]
    name = "Pairs of events, between whole translations, that lie in the same book"
    figures += rates({name: in_their_book})
    notes = (
        f"{len(numbers)} books of the Iliad in {len(translators)} translations, none of which set "
        "a threshold. Books are judged by the alignment alone, and wholes by the curves too.",
        "One rule was changed after a first run on them, in which the curves left one of three "
        "wholes indeterminate: a sentence's counterpart is now taken from its paired passage.",
        CREDIT,
    )
    known = model_conditions(options, "text") | conditions(options)
    return SuiteResult("translations", tuple(figures), known, notes, tuple(items))


def _joined(books: Sequence[PreparedText], name: str) -> Text:
    return text_work(_BETWEEN_BOOKS.join(book.work.text for book in books), name)


def _book_at(books: Sequence[PreparedText], offset: int) -> int:
    ends = accumulate(len(book.work.text) + len(_BETWEEN_BOOKS) for book in books)
    return bisect_right(list(ends), offset)
