"""What a query costs among 5,000 works and among 50,000, and what the index makes it miss."""

import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import psutil
from PIL import Image

from forensics_app.analysis.search.portfolio import Files, Held
from forensics_app.analysis.search.screen import Index, Scores, screening_order, unit
from forensics_app.analysis.search.shortlist import PATIENCE
from forensics_app.analysis.search.sides import Sides
from forensics_app.analysis.search.stock import Piece
from forensics_app.analysis.search.workers import ThisProcess
from forensics_app.models.cache import ResultCache
from forensics_app.models.toolkit import Toolkit
from forensics_app.records.errors import ForensicsError
from forensics_app.records.progress import Progress, Step
from forensics_app.records.suite import Figure, SuiteResult
from forensics_app.records.work import Work, picture_work
from forensics_app.validation.containment.cases import crop_case, insert_case
from forensics_app.validation.containment.collection import load_picture
from forensics_app.validation.production import pictures_of
from forensics_app.validation.search import TOP
from forensics_app.validation.statistics import rate
from forensics_app.validation.suites import SuiteOptions

_WORKS, _QUERIES, _TIMED, _DONORS = 50_000, 60, 3, 80
_POINTS, _TILES = 600, 35
_NOTES = (
    "The sources are paintings, and the queries in turn crops of 5%, crops of 15 to 25% and "
    "inserts on 6% of a page. All other works are tiny files whose indexes are made up, at "
    f"the size of a 512-pixel photograph's: {_POINTS} points and {_TILES} tiles drawn from up to "
    f"{_DONORS} real photographs, with noise on each descriptor, and a blend of their wholes and "
    "lines. Real works may be more alike than that, and take longer to hash.",
    "A query's time is processor time for listing the files, indexing the query, searching the "
    "index and scoring what it brings up; locating and describing do not depend on the size.",
    "The linear scan is not run on the stand-ins that the index left out. They could only make it "
    "miss more, so the difference in misses is an upper bound.",
)


def run(data: Path, options: SuiteOptions, progress: Progress) -> SuiteResult:
    """`options.limit` is the larger number of works."""
    many = options.limit or _WORKS
    paintings, photographs = pictures_of(data, options.tuning, progress)
    rng = np.random.default_rng(options.settings.seed)
    drawn = [paintings[number] for number in rng.permutation(len(paintings))]
    count = min(_QUERIES, max(many // 20, 1), len(drawn) // 2)
    sources, others = drawn[:count], [*photographs, *drawn[count:]]
    donors, beside = others[::2][: min(_DONORS, 2 * count)], others[1::2]
    if not (sources and beside):
        raise ForensicsError(f"{data} holds too few different pictures; give it the artworks set.")
    toolkit = Toolkit(device=options.settings.device)
    # Windows cannot delete a cache that is still open.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        toolkit.cache = ResultCache(Path(scratch, "cache"))
        workers = _MakingUp(toolkit, donors, progress)
        works = [*sources, *(Path(scratch, f"stand-in-{n}.png") for n in range(many - count))]
        for number, path in enumerate(works[count:]):
            progress(Step("Making the stand-ins", number, many))
            Image.frombytes("RGB", (1, 1), number.to_bytes(3)).save(path)
        queries = [Path(scratch, f"query-{number}.png") for number in range(count)]
        for number, path in enumerate(queries):
            _derived(sources[number], beside, number, rng).save(path, compress_level=1)

        sides = Sides((Files("", works), Files("", queries)), toolkit, workers, progress)
        missed, by_scan = _misses(sides, dict(zip(queries, sources, strict=True)))
        del sides
        costs = []
        for size in (many // 10, many):
            fresh = [_derived(sources[n % count], beside, n, rng) for n in range(_TIMED + 1)]
            # The first builds the shards that the smaller portfolio lacks.
            timed = [_cost(one, works[:size], workers, toolkit, progress) for one in fresh][1:]
            costs.append((np.mean([seconds for seconds, _ in timed]), max(m for _, m in timed)))
        stored = Path(scratch, "cache").stat().st_size
    (short, _), (long, memory) = costs
    figures = (
        Figure(f"Time a query, among {many // 10:,}", float(short), _TIMED, unit="s"),
        Figure(f"Time a query, among {many:,}", float(long), _TIMED, unit="s"),
        Figure("Time for ten times the works", float(long / short), unit="×"),
        Figure("Peak memory of a query", memory / 1e9, unit="GB"),
        Figure("Cache, with the index", stored / 1e9, unit="GB"),
        rate("Sources missed with the index", missed, count),
        rate("Sources missed by the linear scan, at least", by_scan, count),
    )
    part = "tuning" if options.tuning else "held out"
    conditions = {"kind": "image", "part": part, "seed": options.settings.seed, "top": TOP}
    return SuiteResult("scale", figures, conditions | {"portfolio": many}, _NOTES)


class _MakingUp(ThisProcess):
    """Indexes real pictures as usual. A stand-in's one pixel seeds its index."""

    def __init__(self, toolkit: Toolkit, donors: Sequence[Path], progress: Progress) -> None:
        super().__init__(toolkit)
        works = (picture_work(load_picture(path)) for path in donors)
        real = [ThisProcess.index(self, work, False, False)(progress) for work in works]
        self._rows = {n: np.concatenate([i[n] for i in real]) for n in ("points", "roots", "tiles")}
        self._wholes = {n: np.array([i[n] for i in real], np.float32) for n in ("whole", "lines")}

    def index(self, work: Work, wide: bool, close: bool) -> Callable[[Progress], Index]:
        if work.pixel_count > 1:
            return super().index(work, wide, close)
        rng = np.random.default_rng(int(work.digest[:16], 16))
        points, tiles = (
            rng.integers(len(self._rows[name]), size=size)
            for name, size in (("points", _POINTS), ("tiles", _TILES))
        )
        noise = np.frombuffer(rng.bytes(_POINTS * 64), np.uint8).reshape(_POINTS, 64) & 0x11
        blended = rng.integers(len(self._wholes["whole"]), size=2)
        index = {
            "points": self._rows["points"][points],
            "roots": self._rows["roots"][points] ^ noise,
            "tiles": self._rows["tiles"][tiles],
            "whole": unit(self._wholes["whole"][blended].sum(axis=0)).astype(np.float16),
            "lines": self._wholes["lines"][blended].mean(axis=0).astype(np.float16),
        }
        return lambda _: index


def _derived(
    source: Path, others: Sequence[Path], turn: int, rng: np.random.Generator
) -> Image.Image:
    if turn % 3 < 2:
        return crop_case(load_picture(source), rng, ((0.05, 0.05), (0.15, 0.25))[turn % 3]).b
    beside = load_picture(others[rng.integers(len(others))])
    return insert_case(load_picture(source), [beside], rng, (0.06, 0.06)).b


def _misses(sides: Sides, source_of: dict[Path, Path]) -> tuple[int, int]:
    """With the index, and by a scan of what it brought up and of every real work."""
    screened, missed, by_scan = sides.screened("image", PATIENCE), 0, 0
    real = sides.a.pieces["image"][: len(source_of)]

    def is_missed(source: Piece, scores: dict[Piece, Scores]) -> bool:
        best = screening_order([*scores.values()], screened.screen.strong)[:TOP]
        return source not in [[*scores][number] for number in best]

    for query in sides.b.pieces["image"]:
        wanted = str(source_of[Path(query.file.member.path)])
        source = next(piece for piece in real if piece.file.member.path == wanted)
        scores = {pair.a: one for pair, one in screened.scores.items() if pair.b is query}
        if is_missed(source, scores):
            asked = screened.screen.query(sides.b.index_of(query) or {})
            scores |= {piece: asked.score(sides.a.index_of(piece) or {}) for piece in real}
            missed, by_scan = missed + 1, by_scan + is_missed(source, scores)
    return missed, by_scan


def _cost(
    query: Image.Image,
    works: Sequence[Path],
    workers: ThisProcess,
    toolkit: Toolkit,
    progress: Progress,
) -> tuple[float, int]:
    """Seconds, and the most bytes of memory in use."""
    process, peak, started = psutil.Process(), 0, time.process_time()

    def watch(step: Step) -> None:
        nonlocal peak
        if not step.stage.startswith("Listing"):
            peak = max(peak, process.memory_info().rss)
        progress(step)

    held = Held(picture_work(query))
    Sides((Files("", works), held), toolkit, workers, watch, held).screened("image", PATIENCE)
    return time.process_time() - started, peak
