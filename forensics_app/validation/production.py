"""Whether a schedule has the uses that were planted in made-up catalogues, and what it costs."""

import tempfile
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

import numpy as np
from PIL import Image

from forensics_app.analysis.search.cross import cross
from forensics_app.analysis.search.portfolio import Files
from forensics_app.intake.folders import walk
from forensics_app.models.cache import ResultCache
from forensics_app.models.toolkit import Toolkit
from forensics_app.records.errors import ForensicsError
from forensics_app.records.progress import Progress, Step
from forensics_app.records.schedule import ScheduleRequest, UsesSoFar
from forensics_app.records.suite import Figure, SuiteResult
from forensics_app.validation.containment.cases import insert_case
from forensics_app.validation.containment.collection import load_picture, read_collection
from forensics_app.validation.statistics import rate
from forensics_app.validation.suites import SuiteOptions

_SHARES = (0.04, 0.25)  # of a page
_WORKS, _PAGES, _USES, _CATALOGUE = 30, 300, 40, 60
_NOTES = (
    "The works are paintings. Each page is a picture of print with up to four photographs or other "
    "paintings. A use covers 4 to 25% of its page, is by lot mirrored, turned, recoloured and "
    "lettered, and shares its work's pixels. A quarter of the uses are two to a double page.",
    "A row is false if its page has no use of its work left to account for. Costs are processor "
    "time within one run, from an empty cache.",
)


def run(data: Path, options: SuiteOptions, progress: Progress) -> SuiteResult:
    """`options.limit` is the number of pages, with works and uses in proportion."""
    pages = min(options.limit or _PAGES, _PAGES)
    count, uses = (max(round(one * pages / _PAGES), 1) for one in (_WORKS, _USES))
    paintings, photographs = pictures_of(data, options.tuning, progress)
    if len(paintings) <= count:
        raise ForensicsError(f"{data} holds too few different pictures; give it the artworks set.")
    rng = np.random.default_rng(options.settings.seed)
    drawn = [paintings[number] for number in rng.permutation(len(paintings))]
    works, planted = drawn[:count], Counter[tuple[str, str, int]]()
    made = planted_pages(works, drawn[count:] + photographs, pages, uses, rng)
    toolkit, clock = Toolkit(device=options.settings.device), _Clock(progress)
    # Windows cannot delete a cache that is still open.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        catalogues = [Path(scratch, f"from-{first}.tif") for first in range(0, pages, _CATALOGUE)]
        for done, path in enumerate(catalogues):
            progress(Step("Making the catalogues", done, len(catalogues)))
            sheets, held = zip(*islice(made, _CATALOGUE), strict=True)
            sheets[0].save(path, save_all=True, append_images=sheets[1:], compression="jpeg")
            planted.update(
                (w.name, path.name, n) for n, on in enumerate(held, 1) for w in on.elements()
            )
        toolkit.cache = ResultCache(Path(scratch, "cache"))
        toolkit.patches  # noqa: B018 (loading the model is no part of any cost)
        clock.start()
        sides = Files("works", works), Files("catalogues", catalogues)
        schedule = cross(*sides, ScheduleRequest(options.settings), toolkit, clock)
        clock(Step(""))
    firm, leads = (
        Counter(
            (u.a.work.name, u.b.work.name, u.b.page or 1)
            for u in schedule.uses
            if u.is_lead is lead
        )
        for lead in (False, True)
    )
    spent = clock.spent
    figures = (
        rate("Planted uses found", (firm & planted).total(), uses),
        Figure("False rows", (firm - planted).total()),
        Figure("Leads where nothing was planted", (leads - (planted - firm)).total()),
        Figure("Pairs located", schedule.located, schedule.pairs),
        Figure("Time to index both sides", spent["indexing"], unit="s"),
        Figure("Time to locate the hits", spent["hits"], unit="s"),
        Figure(
            "Whole time, over those two",
            sum(spent.values()) / (spent["indexing"] + spent["hits"]),
            unit="×",
        ),
    )
    conditions = {
        "kind": "image",
        "part": "tuning" if options.tuning else "held out",
        "seed": options.settings.seed,
        "works": count,
        "pages": pages,
        "schedule": [figures[0].name],
    }
    items = tuple({"work": w, "file": f, "page": n} for w, f, n in planted - firm)
    return SuiteResult("schedule", figures, conditions, _NOTES, items)


class _Clock:
    """A `Progress` that charges processor time to indexing, to locating hits, or to the rest."""

    def __init__(self, progress: Progress) -> None:
        self._progress, self.spent = progress, dict.fromkeys(("indexing", "hits", "rest"), 0.0)

    def start(self) -> None:
        self._since, self._last = time.process_time(), Step("Listing")

    def __call__(self, step: Step) -> None:
        if (step.stage, step.done) != (self._last.stage, self._last.done):
            now, is_indexing = time.process_time(), self._last.stage.startswith(("List", "Index"))
            account = "hits" if isinstance(step, UsesSoFar) else "rest"
            self.spent["indexing" if is_indexing else account] += now - self._since
            self._since, self._last = now, step
        self._progress(step)


def pictures_of(data: Path, tuning: bool, progress: Progress) -> tuple[list[Path], list[Path]]:
    """Paintings with no known relative, and photographs. Tuning has its own of each."""
    folder = data / "artworks" if (data / "artworks").is_dir() else data
    collection = read_collection(folder, progress)
    sizes = np.bincount([one.family for one in (*collection.tuning, *collection.measured)])
    part = collection.tuning if tuning else collection.measured
    names = ("coco-objects",) if tuning else ("sugarcrepe", "cxc")
    beside = (folder.resolve().parent / name / "images" for name in names)
    photographs = list(walk(path for path in beside if path.is_dir()))
    return [one.path for one in part if sizes[one.family] == 1], photographs


def planted_pages(
    works: Sequence[Path], fillers: Sequence[Path], pages: int, uses: int, rng: np.random.Generator
) -> Iterator[tuple[Image.Image, Counter[Path]]]:
    """Each page, with the works on it. A quarter of the uses are in pairs, on double pages: every
    other pair is one work twice."""

    def page_with(picture: Path) -> Image.Image:
        drawn = rng.permutation(len(fillers))[: rng.integers(1, 4)]
        others = [load_picture(fillers[number]) for number in drawn]
        return insert_case(load_picture(picture), others, rng, _SHARES).b

    drawn = [works[number] for number in rng.integers(len(works), size=uses)]
    plan = [[drawn[2 * n], drawn[2 * n + n % 2]] for n in range(uses // 8)]
    plan += [[work] for work in drawn[2 * len(plan) :]]
    plan += [[] for _ in range(pages - len(plan))]
    for number in rng.permutation(len(plan)):
        halves = [
            page_with(one) for one in plan[number] or [fillers[int(rng.integers(len(fillers)))]]
        ]
        yield Image.fromarray(np.hstack([*map(np.asarray, halves)])), Counter(plan[number])
