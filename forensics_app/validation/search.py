"""Whether a search finds a work's source, through the whole funnel or the screen alone."""

import tempfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image, ImageOps

from forensics_app.analysis.search.funnel import search
from forensics_app.analysis.search.index import Screening
from forensics_app.analysis.search.portfolio import Files
from forensics_app.intake.folders import walk
from forensics_app.records.errors import ForensicsError
from forensics_app.records.progress import Progress, Step
from forensics_app.records.search import SearchRequest
from forensics_app.records.suite import Figure, SuiteResult
from forensics_app.records.work import Work, picture_work, text_work
from forensics_app.validation.containment.cases import crop_case, insert_case
from forensics_app.validation.containment.collection import load_picture, read_collection
from forensics_app.validation.statistics import rate, rates
from forensics_app.validation.suites import SuiteOptions, model_conditions
from forensics_app.validation.texts.library import CREDIT, RETELLERS, Library, conditions, edited

TOP = 3
_PORTFOLIO, _QUERIES, _NEIGHBOURS = 300, 20, 8
_CROPS, _INSERTS = "Crops of 15 to 25% of a picture", "Mirrored inserts on 6% of a page"
_SMALL_CROPS, _SMALL_INSERTS = "Crops of 5% of a picture", "Mirrored inserts on 2% of a page"
_PAGES = "Pages that hold the query, mirrored, on 6%"
_REPAINTED = "Real repainted copies and versions"
_SHARES = {
    _CROPS: (0.15, 0.25),
    _SMALL_CROPS: (0.05, 0.05),
    _INSERTS: (0.06, 0.06),
    _SMALL_INSERTS: (0.02, 0.02),
    _PAGES: (0.06, 0.06),
}
_NOTES = (
    "Crops and inserts are also turned, recoloured, lettered and recompressed, by lot. They share "
    "their source's pixels, which favours the screen's points.",
    "The models may have met these pictures in training.",
)
_TUNED = (
    "Weak screen scores were given a turn after a first run on the artworks set's held-out part, "
    "so its misses of 5% crops, 2% inserts and pages may be understated."
)
_TAKEN_WORDS = (300, 50, 20)
_HOST_WORDS = 400


@dataclass(frozen=True)
class Query:
    group: str
    work: Work
    portfolio: Sequence[Path]
    wanted: Path


def run(data: Path, options: SuiteOptions, progress: Progress) -> SuiteResult:
    """20 crops and 20 inserts, through the whole funnel. `options.limit` is the most of each."""
    items, request = [], SearchRequest(options.settings, top=TOP)
    pictures = _Pictures(data, options, progress)
    for query, tick in _counted(pictures.queries((_CROPS, _INSERTS)), progress):
        found = search(query.work, Files("", query.portfolio), request, options.toolkit, tick)
        ranked = [hit.work.path for hit in found.hits]
        rank = ranked.index(str(query.wanted)) + 1 if str(query.wanted) in ranked else None
        items.append({"group": query.group, "source": query.wanted.name, "rank": rank})
    figures = (
        rate("Source ranked first", sum(item["rank"] == 1 for item in items), len(items)),
        rate("Source analysed", sum(item["rank"] is not None for item in items), len(items)),
    )
    conditions = model_conditions(options, "image") | pictures.conditions
    return SuiteResult("search", figures, conditions, pictures.notes, tuple(items))


def run_screen(data: Path, options: SuiteOptions, progress: Progress) -> SuiteResult:
    """The same queries and harder ones, through the screen alone."""
    pictures = _Pictures(data, options, progress)
    items = screen_places(pictures.queries((*_SHARES, _REPAINTED)), options, progress)
    main = [item["place"] for item in items if item["group"] in (_CROPS, _INSERTS)]
    kept = "Crops of 15 to 25% and inserts on 6% whose source the screen"
    misses = miss_figures(items)
    figures = (
        rate(f"{kept} keeps", sum(place <= TOP for place in main), len(main)),
        rate(f"{kept} puts first", main.count(1), len(main)),
        *misses,
    )
    conditions = pictures.conditions | {"screen_misses": {"image": [one.name for one in misses]}}
    return SuiteResult("screen", figures, conditions, (*pictures.notes, _TUNED), tuple(items))


def screen_places(
    queries: Iterator[Query], options: SuiteOptions, progress: Progress
) -> list[dict[str, Any]]:
    """Where the screen puts each wanted work. Hidden behind a near-identical one, it is lost."""
    items = []
    for query, tick in _counted(queries, progress):
        screening = Screening(query.work, Files("", query.portfolio), options.toolkit, tick)
        leaders = [group[0] for group in screening.groups(TOP)]
        order = [Path(work.member.path) for work in (*leaders, *screening.ordered)]
        place = order.index(query.wanted) + 1 if query.wanted in order else len(order) + 1
        place = place if place <= len(leaders) else max(place - len(leaders), TOP + 1)
        scores = {Path(w.member.path): w.scores.exact for w in screening.ordered if w.scores}
        items.append(
            {"group": query.group, "source": query.wanted.name, "place": place}
            | {"score": scores.pop(query.wanted, 0), "best_other": max(scores.values(), default=0)}
        )
    return items


def miss_figures(items: Sequence[dict[str, Any]]) -> list[Figure]:
    missed: dict[str, list[bool]] = {}
    for item in items:
        missed.setdefault(f"{item['group']}, missed", []).append(item["place"] > TOP)
    return rates(missed)


def _counted(queries: Iterator[Query], progress: Progress) -> Iterator[tuple[Query, Progress]]:
    def named(number: int) -> Callable[[Step], None]:
        return lambda step: progress(Step(f"Query {number}: {step.stage}", step.done, step.total))

    return ((query, named(number)) for number, query in enumerate(queries, 1))


class _Pictures:
    """`data` is a folder of pictures, or holds `artworks`. Photographs of the sets beside it
    fill the portfolio. A source has no known relative, so that one answer alone is right."""

    def __init__(self, data: Path, options: SuiteOptions, progress: Progress) -> None:
        folder = data / "artworks" if (data / "artworks").is_dir() else data
        collection = read_collection(folder, progress)
        everything = [*collection.tuning, *collection.measured]
        sizes = np.bincount([picture.family for picture in everything])
        tuning, measured = (
            [picture.path for picture in part if sizes[picture.family] == 1]
            for part in (collection.tuning, collection.measured)
        )
        sources, others = (tuning, measured) if options.tuning else (measured, tuning)
        if not sources:
            raise ForensicsError(f"{folder} holds too few different pictures; give it ten or more.")
        self._seed, self._most = options.settings.seed, min(options.limit or _QUERIES, _QUERIES)
        self._sources, self._neighbours = sources, others[: min(_NEIGHBOURS, len(others) // 2)]
        self._copies = [
            (first, second)
            for first, second, relation in collection.labelled
            if relation in ("copy-after", "version") and not options.tuning
        ]
        # The other pictures on a page would rightly be found too, so they are not searched.
        self._portfolio = [one.path for one in everything if one.path not in self._neighbours]
        beside = (folder.resolve().parent / name / "images" for name in ("sugarcrepe", "cxc"))
        photographs = list(walk(path for path in beside if path.is_dir()))
        self._portfolio += photographs[: max(_PORTFOLIO - len(self._portfolio), 0)]
        self.conditions = {
            "kind": "image",
            "part": "tuning" if options.tuning else "held out",
            "portfolio": len(self._portfolio),
            "top": TOP,
            "seed": self._seed,
        }
        self.notes: tuple[str, ...] = _NOTES
        if self._copies:
            self.notes += (
                "Copies are those of pairs.tsv; in the artworks set it is model-labelled.",
            )
        if len(self._portfolio) < _PORTFOLIO:
            self.notes += (f"Not validated: the portfolio holds under {_PORTFOLIO} pictures.",)

    def queries(self, groups: Sequence[str]) -> Iterator[Query]:
        with tempfile.TemporaryDirectory() as scratch:
            for group in groups:
                if group == _REPAINTED:
                    for source, copy in self._copies[: self._most]:
                        yield Query(group, _work(copy), self._without(copy), source)
                    continue
                stream = [self._seed, zlib.crc32(group.encode())]
                drawn = np.random.default_rng(stream).permutation(len(self._sources))
                for number in drawn[: self._most].tolist():
                    source = self._sources[number]
                    made = self._made(group, source, np.random.default_rng([*stream, number]))
                    if group == _PAGES:
                        made.save(page := Path(scratch, f"page-{source.stem}.png"))
                        yield Query(group, _work(source), [*self._without(source), page], page)
                    else:
                        yield Query(group, picture_work(made), self._portfolio, source)

    def _made(self, group: str, source: Path, rng: np.random.Generator) -> Image.Image:
        if group in (_CROPS, _SMALL_CROPS):
            return crop_case(load_picture(source), rng, _SHARES[group]).b
        drawn = rng.permutation(len(self._neighbours))[: rng.choice((1, 2, 4))]
        others = [load_picture(self._neighbours[number]) for number in drawn]
        case = insert_case(load_picture(source), others, rng, _SHARES[group])
        return case.b if "mirrored" in case.edits else ImageOps.mirror(case.b)

    def _without(self, path: Path) -> list[Path]:
        return [other for other in self._portfolio if other != path]


def _work(path: Path) -> Work:
    return picture_work(load_picture(path), path.name)


def run_text_screen(data: Path, options: SuiteOptions, progress: Progress) -> SuiteResult:
    """`data` is pd-texts. `options.limit` is the most queries of each group."""
    library = Library(data)
    plays = {name: data / "shakespeare" / f"{name}.txt" for name in library.plays}
    items = screen_places(_text_queries(library, plays, options), options, progress)
    figures = miss_figures(items)
    shown = {"portfolio": len(plays), "top": TOP}
    return SuiteResult(
        "text-screen",
        tuple(figures),
        conditions(options) | shown | {"screen_misses": {"text": [one.name for one in figures]}},
        ("A tenth of each passage is changed, and it is set in a tale of another play.", CREDIT),
        tuple(items),
    )


def _text_queries(
    library: Library, plays: dict[str, Path], options: SuiteOptions
) -> Iterator[Query]:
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
