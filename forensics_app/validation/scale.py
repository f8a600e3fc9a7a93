"""What a query costs among 5,000 works and among 50,000, and what the index makes it miss."""

import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import psutil
from PIL import Image

from forensics_app.analysis.pictures.screen import PictureScreen
from forensics_app.analysis.search.lookup import Lookup
from forensics_app.analysis.search.pacing import Pace
from forensics_app.analysis.search.screen import Index, Scores, screening_order, unit
from forensics_app.analysis.search.shortlist import PATIENCE
from forensics_app.models.cache import ResultCache, cache_key
from forensics_app.models.toolkit import Toolkit
from forensics_app.records.errors import ForensicsError
from forensics_app.records.progress import Progress, Step
from forensics_app.records.suite import Figure, SuiteResult
from forensics_app.records.work import picture_work
from forensics_app.validation.containment.cases import crop_case, insert_case
from forensics_app.validation.containment.collection import load_picture
from forensics_app.validation.production import pictures_of
from forensics_app.validation.search import TOP
from forensics_app.validation.statistics import rate
from forensics_app.validation.suites import SuiteOptions

_WORKS, _QUERIES, _TIMED, _DONORS = 50_000, 51, 3, 50
_POINTS, _TILES = 600, 35
_NOTES = (
    "The sources are paintings, and the queries in turn crops of 5%, crops of 15 to 25% and "
    "inserts on 6% of a page. All other works are stand-ins, whose indexes are made up at the size "
    f"of a 512-pixel photograph's: {_POINTS} points and {_TILES} tiles drawn from up to {_DONORS} "
    "real photographs, with noise on each descriptor, and a blend of two wholes. Real works may be "
    "more alike than that.",
    "A query's time is processor time to index it, to read and search the index, and to score what "
    "that brings up. It leaves out hashing the portfolio's files, which grows with their number.",
    "The linear scan is not run on the stand-ins that the index left out. They could only make it "
    "miss more, so the difference in misses is an upper bound.",
)


def run(data: Path, options: SuiteOptions, progress: Progress) -> SuiteResult:
    """`options.limit` is the larger number of works."""
    many = max(options.limit or _WORKS, 20)
    paintings, photographs = pictures_of(data, options.tuning, progress)
    rng = np.random.default_rng(options.settings.seed)
    drawn = [paintings[number] for number in rng.permutation(len(paintings))]
    count = min(_QUERIES, many // 20, len(drawn) // 2)
    sources, others = drawn[:count], [*photographs, *drawn[count:]]
    donors, beside = others[::2][: min(_DONORS, count)], others[1::2]
    if not (sources and beside):
        raise ForensicsError(f"{data} holds too few different pictures; give it the artworks set.")
    toolkit = Toolkit(device=options.settings.device)
    toolkit.cache, screen = ResultCache(), PictureScreen(toolkit)

    def indexed(pictures: Sequence[Image.Image], stage: str) -> list[Index]:
        pace, indexes = Pace(progress, stage, len(pictures)), []
        for picture in pictures:
            indexes.append(screen.prepare(picture_work(picture))(pace.within))
            pace.advance()
        return indexes

    real = indexed([load_picture(path) for path in (*sources, *donors)], "Indexing the works")
    works = _Works(real[:count], real[count:])
    derived = [_derived(source, beside, turn, rng) for turn, source in enumerate(sources)]
    queries = [screen.query(index) for index in indexed(derived, "Indexing the queries")]
    # Windows cannot delete a cache that is still open.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        cache, keys = ResultCache(Path(scratch, "cache")), [cache_key(n) for n in range(many)]
        small, large = (Lookup(screen, keys[:n], works.index, cache) for n in (many // 10, many))
        votes, missed, by_scan = large.votes(queries, progress), 0, 0
        stored, pace = Path(scratch, "cache").stat().st_size, Pace(progress, "Scoring", count)
        for source, query in enumerate(queries):
            if _is_missed(source, scores := large.scores(query, votes[source], PATIENCE, pace)):
                scores |= {number: query.score(real[number]) for number in range(count)}
                missed, by_scan = missed + 1, by_scan + _is_missed(source, scores)
            pace.advance()
        small.votes([], progress)  # it builds the shard that ends the smaller portfolio
        costs = [
            [_cost(one, of, toolkit, progress) for of in (small, large)] for one in derived[:_TIMED]
        ]
    (short, _), (long, _) = np.mean(costs, axis=0).tolist()
    figures = (
        Figure(f"Time a query, among {many // 10:,}", short, len(costs), unit="s"),
        Figure(f"Time a query, among {many:,}", long, len(costs), unit="s"),
        Figure("Time for ten times the works", long / short, unit="×"),
        Figure("Peak memory of a query", max(cost[1][1] for cost in costs) / 1e9, unit="GB"),
        Figure("Index on disk", stored / 1e9, unit="GB"),
        rate("Sources missed with the index", missed, count),
        rate("Sources missed by the linear scan, at least", by_scan, count),
    )
    part = "tuning" if options.tuning else "held out"
    conditions = {"kind": "image", "part": part, "seed": options.settings.seed, "top": TOP}
    return SuiteResult("scale", figures, conditions | {"portfolio": many}, _NOTES)


class _Works:
    """The sources, and after them any number of stand-ins, each seeded by its number."""

    def __init__(self, sources: Sequence[Index], donors: Sequence[Index]) -> None:
        self._sources = sources
        self._rows = {
            n: np.concatenate([i[n] for i in donors]) for n in ("points", "roots", "tiles")
        }
        self._wholes = {n: np.array([i[n] for i in donors], np.float32) for n in ("whole", "lines")}

    def index(self, number: int) -> Index:
        if number < len(self._sources):
            return self._sources[number]
        rng, rows, wholes = np.random.default_rng(number), self._rows, self._wholes
        points = rng.integers(len(rows["points"]), size=_POINTS)
        noise = np.frombuffer(rng.bytes(_POINTS * 64), np.uint8).reshape(_POINTS, 64) & 0x11
        blended = rng.integers(len(wholes["whole"]), size=2)
        return {
            "points": rows["points"][points],
            "roots": rows["roots"][points] ^ noise,
            "tiles": rows["tiles"][rng.integers(len(rows["tiles"]), size=_TILES)],
            "whole": unit(wholes["whole"][blended].sum(axis=0)),
            "lines": wholes["lines"][blended].mean(axis=0),
        }


def _derived(
    source: Path, others: Sequence[Path], turn: int, rng: np.random.Generator
) -> Image.Image:
    if turn % 3 < 2:
        return crop_case(load_picture(source), rng, ((0.05, 0.05), (0.15, 0.25))[turn % 3]).b
    beside = load_picture(others[int(rng.integers(len(others)))])
    return insert_case(load_picture(source), [beside], rng, (0.06, 0.06)).b


def _is_missed(source: int, scores: dict[int, Scores]) -> bool:
    best = screening_order([*scores.values()], PictureScreen.strong)[:TOP]
    return source not in [[*scores][place] for place in best]


def _cost(
    picture: Image.Image, lookup: Lookup, toolkit: Toolkit, progress: Progress
) -> tuple[float, int]:
    """Seconds, and the most bytes that the process holds, for a query as `batch` makes it."""
    process, peak, started = psutil.Process(), 0, time.process_time()

    def watch(step: Step) -> None:
        nonlocal peak
        peak = max(peak, process.memory_info().rss)
        progress(Step("Timing a query", step.done, step.total))

    screen = PictureScreen(toolkit)
    with toolkit.cache.ignored():
        query = screen.query(screen.prepare(picture_work(picture), close=True)(watch))
    lookup.scores(query, lookup.votes([query], watch)[0], PATIENCE, Pace(watch, "", 0))
    return time.process_time() - started, peak
