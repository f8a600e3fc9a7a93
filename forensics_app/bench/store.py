"""How import time, memory and opening time grow with the number of works in a case."""

import multiprocessing
import platform
import random
import statistics
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import psutil
from PIL import Image

from forensics_app.bench.suites import BenchOptions
from forensics_app.jobs.add import add_works
from forensics_app.records.progress import Progress, Step
from forensics_app.records.suite import Figure, SuiteResult
from forensics_app.store.case import Case

_OPENINGS = 51
_FILES_A_FOLDER = 250


def run(options: BenchOptions, progress: Progress) -> SuiteResult:
    few, many = (10, 100) if options.quick else (1_000, 10_000)
    with tempfile.TemporaryDirectory() as scratch:
        folder, costs = Path(scratch), []
        files = _write_pictures(folder / "works", many, progress)
        for count in (few, many):
            progress(Step(f"Importing {count:,} works"))
            # A fresh process for each, so that one's memory does not count towards the other's.
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
                job = process.submit(_import, folder / f"{count}.case", files[:count])
                costs.append(job.result())
        Case.create(folder / "empty.case").close()
        empty, full = _opening_seconds([folder / "empty.case", folder / f"{many}.case"])
    (few_seconds, few_bytes), (many_seconds, many_bytes) = costs
    figures = (
        Figure(f"Import of {few:,} works", few_seconds, unit="s"),
        Figure(f"Import of {many:,} works", many_seconds, unit="s"),
        Figure("Import time, for ten times the works", many_seconds / few_seconds, unit="×"),
        Figure(f"Peak memory, {few:,} works", few_bytes / 1e6, unit="MB"),
        Figure(f"Peak memory, {many:,} works", many_bytes / 1e6, unit="MB"),
        Figure("Peak memory, for ten times the works", many_bytes / few_bytes, unit="×"),
        Figure("Opening an empty case", empty * 1e3, _OPENINGS, unit="ms"),
        Figure(f"Opening a case of {many:,} works", full * 1e3, _OPENINGS, unit="ms"),
        Figure("Opening time, full against empty", full / empty, unit="×"),
    )
    notes = (
        "The works are generated JPEG files of 64 × 48 pixels, so the case's own costs dominate.",
        "Import times are processor time. Opening times are medians of the time on the clock.",
    )
    return SuiteResult("store", figures, {"system": platform.platform()}, notes)


def _write_pictures(folder: Path, count: int, progress: Progress) -> list[str]:
    stream, files = random.Random(0), []
    for number in range(count):
        progress(Step("Generating pictures", number, count))
        file = folder / str(number // _FILES_A_FOLDER) / f"{number}.jpg"
        file.parent.mkdir(parents=True, exist_ok=True)
        Image.frombytes("RGB", (8, 6), stream.randbytes(8 * 6 * 3)).resize((64, 48)).save(file)
        files.append(str(file))
    return files


def _import(path: Path, files: list[str]) -> tuple[float, int]:
    """Processor seconds, and the most memory held after any file."""
    process, peak = psutil.Process(), 0
    Image.init()  # loading the decoders is no part of what grows
    with Case.create(path) as case:
        started = time.process_time()
        for added in add_works(case, files):
            if added.outcome != "added":
                raise RuntimeError(f"the benchmark's own file was not added: {added}")
            peak = max(peak, process.memory_info().rss)
        return time.process_time() - started, peak


def _opening_seconds(paths: list[Path]) -> list[float]:
    """In turns, so that a busy machine slows both alike."""
    times: list[list[float]] = [[] for _ in paths]
    for _ in range(_OPENINGS):
        for path, taken in zip(paths, times, strict=True):
            started = time.perf_counter()
            with Case.open(path) as case:
                case.matter.get()
                case.works.count()
                taken.append(time.perf_counter() - started)
    return [statistics.median(taken) for taken in times]
