"""The longest that the window's event loop stalls, while it works on a case of many works."""

import os
import platform
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from unittest import mock

from PIL import Image
from PySide6.QtCore import QLoggingCategory, Qt
from PySide6.QtWidgets import QApplication

from forensics_app.bench.stalls import Script, Turn, knows_queueing, turns
from forensics_app.bench.suites import BenchOptions
from forensics_app.gui.app import make_application, make_window
from forensics_app.gui.shell.catalogue import LABEL
from forensics_app.gui.shell.pairing import compare
from forensics_app.gui.shell.workbench import Preferences
from forensics_app.gui.shell.worker import ModelWorker
from forensics_app.gui.widgets.theme import apply_theme
from forensics_app.gui.window import MainWindow
from forensics_app.gui.works.state import add_files
from forensics_app.jobs.add import AddOptions
from forensics_app.records.errors import ForensicsError
from forensics_app.records.paths import shipped_folder
from forensics_app.records.progress import Progress, Step
from forensics_app.records.request import Request
from forensics_app.records.search import LeftOut, Member, Search, SearchRequest
from forensics_app.records.suite import Figure, SuiteResult
from forensics_app.store.case import Case

_LIMIT = 200  # milliseconds
_PAIR = "gannet-head.jpg", "festival-poster.jpg"
_TURNS_A_CLICK = 50


def run(options: BenchOptions, progress: Progress) -> SuiteResult:
    count = 30 if options.quick else 10_000
    request = Request(options.settings, "distance" if options.quick else None)
    with (
        tempfile.TemporaryDirectory() as scratch,
        mock.patch.dict(os.environ, FORENSICS_CACHE=scratch),  # so that the model really runs
    ):
        folder = Path(scratch)
        _generate(folder / "works", count, progress)
        timed = _work_through(folder, request, 5 if options.quick else 200, progress)
        fresh = ModelWorker()  # this process may have torch from another suite
        try:
            imported = fresh.call(_opening_imports_torch, folder, progress=progress)
        finally:
            fresh.stop()
    stalls = [(name, turn) for name, each in timed.items() for turn in each if turn.clock >= _LIMIT]
    figures = (
        *(figure for name, each in timed.items() for figure in _longest(name, each)),
        Figure(f"Stalls of {_LIMIT} ms or more", len(stalls), sum(map(len, timed.values()))),
        Figure("Opening the case imports torch (1 if so)", imported),
    )
    notes = (
        f"The case holds {count:,} generated pictures, and the window is 1920 × 1080, off screen.",
        "Time on the clock is computing, being blocked (by Python’s lock or the case file) and "
        f"queueing for a processor, which {'is left out of' if knows_queueing() else 'counts in'} "
        "the time blocked. With --json, each stall is listed in these parts.",
    )
    items = tuple({"during": name, **t._asdict(), "blocked": t.blocked} for name, t in stalls)
    return SuiteResult("window", figures, {"system": platform.platform()}, notes, items)


def _longest(activity: str, timed: list[Turn]) -> Iterator[Figure]:
    for part, words in ("clock", "on the clock"), ("computing",) * 2, ("blocked",) * 2:
        longest = max(getattr(turn, part) for turn in timed)
        yield Figure(f"{activity}: longest turn, {words}", longest, len(timed), unit="ms")


def _generate(folder: Path, count: int, progress: Progress) -> None:
    folder.mkdir()
    for n in range(count):
        progress(Step("Generating pictures", n, count))
        Image.new("RGB", (64, 48), (n % 256, n // 256, 128)).save(folder / f"{n}.png")


def _window(folder: Path) -> MainWindow:
    application = QApplication.instance() or make_application("offscreen")
    QLoggingCategory.setFilterRules("default.warning=false")  # off screen, every resize warns
    apply_theme("light")
    preferences = Preferences(folder)
    preferences.keep("preview", "on request")  # the report is typeset in a process of its own
    window = make_window(preferences)
    window.resize(1920, 1080)
    window.show()
    application.processEvents()
    return window


def _work_through(
    folder: Path, request: Request, steps: int, progress: Progress
) -> dict[str, list[Turn]]:
    window = _window(folder)
    scripts = {
        "Importing": _import(window, folder),
        "Opening the case": _reopen(window, folder),
        "Scrolling": _scroll(window, steps),
        "Searching and sorting": _search(window),
        "Analysing": _analyse(window, request),
        "Showing a search": _show_search(window),
    }
    timed = {}
    try:
        window.bench.adopt(Case.create(folder / "bench.case"))
        for name, script in scripts.items():
            progress(Step(name))
            timed[name] = turns(script)
    finally:
        window.bench.close()
        window.close()
    return timed


def _opening_imports_torch(folder: Path, progress: Progress) -> bool:
    """Opens the case and its run, and visits every page."""
    window = _window(folder)
    try:
        turns(_reopen(window, folder))
        for page in window.page_actions:
            window.go_to(page)
            turns(_until_settled(window))
    finally:
        window.bench.shut_down()
    return "torch" in sys.modules


def _until_settled(window: MainWindow) -> Script:
    catalogue = window.bench.catalogue
    yield
    while not window.bench.jobs.idle or catalogue.rowCount() < len(catalogue.works):
        yield
    if window.fault.isVisible():
        raise ForensicsError(window.fault.message.text())


def _import(window: MainWindow, folder: Path) -> Script:
    """The user clicks on works meanwhile, which reads the case while it is being written."""
    pair = [shipped_folder("casefiles") / "example" / name for name in _PAIR]
    add_files(window.bench, [*pair, folder / "works"], AddOptions(), lambda locked: None)
    for turn, _ in enumerate(_until_settled(window)):
        if turn % _TURNS_A_CLICK == 0:
            window.works.grid.setCurrentIndex(window.works.found.index(turn % 7, 0))
        yield


def _reopen(window: MainWindow, folder: Path) -> Script:
    window.bench.close()
    yield
    window.bench.open(folder / "bench.case")
    yield from _until_settled(window)


def _scroll(window: MainWindow, steps: int) -> Script:
    for layout, view in enumerate((window.works.grid, window.works.table)):
        window.works.layout_choice.setCurrentIndex(layout)
        yield
        bar = view.verticalScrollBar()
        for step in range(steps + 1):
            bar.setValue(bar.maximum() * step // steps)
            yield
        yield from _until_settled(window)


def _search(window: MainWindow) -> Script:
    for layout in 1, 0:
        window.works.layout_choice.setCurrentIndex(layout)
        for words in "1", "12", "12.png", "12", "1", "":
            window.works.search.setText(words)
            yield
        window.works.table.sortByColumn(LABEL + layout, Qt.SortOrder.DescendingOrder)
        yield from _until_settled(window)


def _analyse(window: MainWindow, request: Request) -> Script:
    window.pairing.choose(1, 2)
    window.go_to(window.compare)
    compare(window.pairing, 1, 2, request)
    yield from _until_settled(window)
    while not window.compare.curves.is_drawn:
        yield from _until_settled(window)


def _show_search(window: MainWindow) -> Script:
    """One that lists every work, made up, since a real one would take hours."""
    case, works = window.bench.case, window.bench.catalogue.works.values()
    query, *rest = (Member(w.name, label=w.label, work_id=w.id) for w in works)
    left_out = tuple(LeftOut(member, "screened_out") for member in rest)
    search = Search(query, "Generated", SearchRequest(), (), left_out)
    window.bench.jobs.submit("", lambda _: case.searches.add(search), lambda _: None)
    window.go_to(window.portfolio)
    yield from _until_settled(window)
    for _ in range(2):  # the second time, the first one's rows must go
        window.portfolio.searches.show()
        yield from _until_settled(window)
        while window.portfolio.left_out.model().rowCount() < len(rest):
            yield
