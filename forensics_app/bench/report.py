"""Measures the memory that exporting a long report takes, beside a short one's."""

import multiprocessing
import os
import platform
import random
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor, wait
from contextlib import closing
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path

import psutil
import pypdfium2
from PIL import Image

from forensics_app.bench.made_up_results import Maker
from forensics_app.bench.suites import BenchOptions
from forensics_app.jobs.add import AddOptions, add_works
from forensics_app.jobs.load import load_work
from forensics_app.jobs.report import export_report
from forensics_app.jobs.search import select_works
from forensics_app.records.case import Role, WorkEntry
from forensics_app.records.progress import Progress, Step
from forensics_app.records.review import Chart
from forensics_app.records.search import Hit, LeftOut, Member, Search, SearchRequest
from forensics_app.records.suite import Figure, SuiteResult
from forensics_app.records.work import WorkRef
from forensics_app.store.case import Case

ACCUSED_A_CLAIM = 5
REFERENCES = 20  # of prior art, and as many controls
_SMALL = (64, 48)
_THUMBNAILED = (480, 320)
_BETWEEN_LOOKS = 0.01  # seconds


@dataclass(frozen=True)
class Size:
    comparisons: int
    searched: int
    analysed: int
    pixels: tuple[int, int]


_SIZES = Size(1, 100, 10, (3000, 2000)), Size(50, 5000, 200, (3000, 2000))
_QUICK_SIZES = Size(1, 5, 2, (300, 200)), Size(2, 10, 4, (300, 200))


def run(options: BenchOptions, progress: Progress) -> SuiteResult:
    short, long = _QUICK_SIZES if options.quick else _SIZES
    figures: list[Figure] = []
    with tempfile.TemporaryDirectory() as scratch:
        cases = {
            name: build_case(Path(scratch) / name, size, progress)
            for name, size in (("Short", short), ("Long", long))
        }
        peaks = {}
        for name, form in ("Short", "PDF"), ("Long", "PDF"), ("Long", "DOCX"):
            progress(Step(f"Writing the {name.lower()} report as {form}"))
            file = cases[name].with_suffix(f".{form.lower()}")
            seconds, peaks[name, form] = peak_memory(partial(_export, cases[name], file))
            figures += (
                Figure(f"{name} {form}: peak memory", peaks[name, form] / 1e6, unit="MB"),
                Figure(f"{name} {form}: processor time", seconds, unit="s"),
                Figure(f"{name} {form}: file", file.stat().st_size / 1e6, unit="MB"),
            )
            if form == "PDF":
                with closing(pypdfium2.PdfDocument(file)) as pdf:
                    figures.append(Figure(f"{name} PDF: pages", len(pdf)))
    ratio = peaks["Long", "PDF"] / peaks["Short", "PDF"]
    figures.insert(0, Figure("Peak memory, the long PDF against the short", ratio, unit="×"))
    notes = (
        f"The long report cites {long.comparisons} comparisons and a search of {long.searched:,} "
        f"works, {long.analysed} of them analysed; the short one, {short.comparisons} and "
        f"{short.searched:,}.",
        f"The compared pictures are generated, of {long.pixels[0]:,} × {long.pixels[1]:,} pixels, "
        f"with {ACCUSED_A_CLAIM} accused works to each of the claimant’s. Each result is made up, "
        f"with a ladder, {REFERENCES} earlier works, {REFERENCES} controls, reruns and elements.",
        "Each export is a draft, in a fresh process whose resident memory is read every "
        f"{_BETWEEN_LOOKS * 1e3:.0f} ms.",
    )
    return SuiteResult("report", tuple(figures), {"system": platform.platform()}, notes)


def peak_memory(job: Callable[[], float]) -> tuple[float, int]:
    """What the job returns in a fresh process, and the most bytes that the process held."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        child, peak = psutil.Process(pool.submit(os.getpid).result()), 0
        running = pool.submit(job)
        while wait([running], _BETWEEN_LOOKS).not_done:
            peak = max(peak, child.memory_info().rss)
        return running.result(), peak


def _export(case_path: Path, file: Path) -> float:
    """Processor seconds."""
    started = time.process_time()
    with Case.open(case_path) as case:
        export_report(case, file)
    return time.process_time() - started


def build_case(folder: Path, size: Size, progress: Progress) -> Path:
    """Makes a real case of made-up results in `folder`, with its pictures' files."""
    folder.mkdir()
    maker = Maker(0)
    with Case.create(folder / "bench.case") as case:
        add = partial(_add, case, folder, random.Random(0), progress)
        claims = add("claimant", [size.pixels] * -(-size.comparisons // ACCUSED_A_CLAIM))
        accused = add("accused", [size.pixels] * size.comparisons)
        earlier = [_ref(case, work) for work in add("prior-art", [_THUMBNAILED] * REFERENCES)]
        controls = [_ref(case, work) for work in add("control", [_THUMBNAILED] * REFERENCES)]
        load = lru_cache(2)(partial(load_work, case))
        for done, b in enumerate(accused):
            progress(Step("Storing comparisons", done, len(accused)))
            a = claims[done // ACCUSED_A_CLAIM]
            result = maker.comparison(_ref(case, a), _ref(case, b), earlier, controls)
            run = case.runs.add(a.id, b.id, load(a.id), load(b.id), result)
            case.review.save_chart(run.id, Chart(maker.elements()))
        sizes = [_THUMBNAILED] * size.analysed + [_SMALL] * (size.searched - size.analysed)
        case.searches.add(_search(case, accused[0], add("unassigned", sizes), size, maker))
        return case.path


def _add(
    case: Case,
    folder: Path,
    stream: random.Random,
    progress: Progress,
    role: Role,
    sizes: list[tuple[int, int]],
) -> list[WorkEntry]:
    files = [folder / f"{role}-{number}.jpg" for number in range(len(sizes))]
    for done, (file, size) in enumerate(zip(files, sizes, strict=True)):
        progress(Step("Generating pictures", done, len(files)))
        _picture(stream, size).save(file, quality=90)
    options = AddOptions(role, "portfolio" if role == "unassigned" else None)
    return [added.work for added in add_works(case, files, options, progress) if added.work]


def _picture(stream: random.Random, size: tuple[int, int]) -> Image.Image:
    """Broad colours under finer detail, so that its files are the size of a photograph’s."""

    def noise(coarseness: int) -> Image.Image:
        width, height = (max(side // coarseness, 4) for side in size)
        cells = Image.frombytes("RGB", (width, height), stream.randbytes(width * height * 3))
        return cells.resize(size, Image.Resampling.BILINEAR)

    return Image.blend(noise(200), noise(6), 0.25)


def _ref(case: Case, work: WorkEntry) -> WorkRef:
    return WorkRef(work.name, "image", work.sha256, case.originals.digest(work.id) or "")


def _search(
    case: Case, query: WorkEntry, works: list[WorkEntry], size: Size, make: Maker
) -> Search:
    members, wanted = select_works(case, "portfolio", works, query.id).members, _ref(case, query)
    hits = (
        Hit(member, make.hit(_ref(case, work), wanted), 100)
        for member, work in zip(members[: size.analysed], works, strict=False)
    )
    return Search(
        Member(query.name, "", query.sha256, "image", query.label, query.id),
        "portfolio",
        SearchRequest(top=size.analysed),
        tuple(hits),
        tuple(LeftOut(member, "screened_out") for member in members[size.analysed :]),
    )
