"""Screening a portfolio from cold, at two sizes a factor of ten apart, and then once more."""

import tempfile
import time
from pathlib import Path

import numpy as np
import psutil
from PIL import Image, ImageDraw

from forensics_app.analysis.search.portfolio import Files, Held
from forensics_app.analysis.search.shortlist import PATIENCE
from forensics_app.analysis.search.sides import Sides
from forensics_app.analysis.search.workers import ThisProcess
from forensics_app.bench.suites import BenchOptions
from forensics_app.models.cache import ResultCache
from forensics_app.models.toolkit import Toolkit
from forensics_app.records.progress import Progress, Step
from forensics_app.records.suite import Figure, SuiteResult
from forensics_app.records.work import picture_work

_SIZES, _QUICK_SIZES = (500, 5000), (2, 20)
_PICTURE, _SHAPES = (512, 384), 150


def run(options: BenchOptions, progress: Progress) -> SuiteResult:
    toolkit = Toolkit(options.settings.model, options.settings.device)
    few, many = _QUICK_SIZES if options.quick else _SIZES
    rng = np.random.default_rng(options.settings.seed)
    # Other programs disturb processor time less than the clock, but it misses a GPU's work.
    clock = time.process_time if toolkit.device == "cpu" else time.perf_counter
    query, process = picture_work(_generated(rng)), psutil.Process()
    ThisProcess(toolkit).index(query, False, False)(progress)  # it loads the model

    def screen(paths: list[Path], cache: str) -> tuple[float, float]:
        """The seconds that the works take, and the most memory in use after any of them."""
        started, peak = clock(), 0

        def watch(step: Step) -> None:
            nonlocal peak
            peak = max(peak, process.memory_info().rss)
            progress(step)

        toolkit.cache = ResultCache(folder / cache)
        sides = Sides(
            (Files("generated", paths), Held(query)), toolkit, ThisProcess(toolkit), watch
        )
        sides.screened("image", PATIENCE)
        return clock() - started, peak

    # Windows cannot delete a cache that is still open.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        folder = Path(scratch)
        paths = [folder / f"{number}.jpg" for number in range(many)]
        for done, path in enumerate(paths):
            progress(Step("Generating pictures", done, many))
            _generated(rng).save(path)
        (short, low), (long, high) = screen(paths[:few], "few"), screen(paths, "many")
        again, _ = screen(paths, "many")
        stored = (folder / "many").stat().st_size
        del toolkit.cache

    figures = (
        Figure(f"Time a work, among {few:,}", short / few, unit="s"),
        Figure(f"Time a work, among {many:,}", long / many, unit="s"),
        Figure("Time for ten times the works", long / short, unit="×"),
        Figure(f"Peak memory with {few:,} works", low / 1e6, unit="MB"),
        Figure("Peak memory for ten times the works", high / low, unit="×"),
        Figure("Time a work, once it is cached", again / many, unit="s"),
        Figure("Cache a work", stored / many / 1e3, unit="kB"),
    )
    note = (
        f"Generated JPEG pictures of {_PICTURE[0]} by {_PICTURE[1]} pixels. "
        "On a CPU, times are processor time."
    )
    return SuiteResult("index", figures, {"device": toolkit.device_name}, (note,))


def _generated(rng: np.random.Generator) -> Image.Image:
    picture = Image.fromarray(rng.integers(0, 256, (3, 4, 3), np.uint8)).resize(_PICTURE)
    draw = ImageDraw.Draw(picture)
    for _ in range(_SHAPES):
        corners = rng.random(2) * _PICTURE + rng.normal(0, 20, (3, 2))
        draw.polygon(corners.ravel().tolist(), tuple(rng.integers(0, 256, 3).tolist()))
    return picture
