"""The longest that the window's event loop stalls, while it works on a case of many works."""

import platform
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from PIL import Image
from PySide6.QtCore import QEventLoop, QLoggingCategory, Qt, QTimer
from PySide6.QtWidgets import QApplication

from forensics_app.bench.suites import BenchOptions
from forensics_app.gui.app import make_application, make_window
from forensics_app.gui.state.analysing import compare
from forensics_app.gui.state.catalogue import LABEL
from forensics_app.gui.state.importing import add_files
from forensics_app.gui.state.preferences import Preferences
from forensics_app.gui.theme import apply_theme
from forensics_app.gui.window import MainWindow
from forensics_app.jobs.add import AddOptions
from forensics_app.records.errors import ForensicsError
from forensics_app.records.paths import shipped_folder
from forensics_app.records.progress import Progress, Step
from forensics_app.records.request import Request
from forensics_app.records.suite import Figure, SuiteResult
from forensics_app.store.case import Case

Script = Iterator[None]
"""What a user does, with a turn of the event loop at each yield."""

_TICK_MILLISECONDS = 10
_PAIR = "gannet-head.jpg", "festival-poster.jpg"


def run(options: BenchOptions, progress: Progress) -> SuiteResult:
    count = 30 if options.quick else 10_000
    application = QApplication.instance() or make_application("offscreen")
    QLoggingCategory.setFilterRules("default.warning=false")  # off screen, every resize warns
    apply_theme("light")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "works").mkdir()
        for n in range(count):
            progress(Step("Generating pictures", n, count))
            colour = n % 256, n // 256, 128
            Image.new("RGB", (64, 48), colour).save(folder / "works" / f"{n}.png")
        window = make_window(Preferences(folder))
        window.resize(1920, 1080)
        window.show()
        scripts = {
            "Importing": _import(window, folder),
            "Opening the case": _reopen(window),
            "Scrolling": _scroll(window, 5 if options.quick else 200),
            "Searching and sorting": _search(window),
            "Analysing": _analyse(window, Request(options.settings, "distance")),
        }
        figures = []
        try:
            window.bench.adopt(Case.create(folder / "bench.case"))
            application.processEvents()
            for name, script in scripts.items():
                progress(Step(name))
                for clock, seconds in _stalls(script).items():
                    figures.append(
                        Figure(f"{name}: longest stall, {clock}", 1e3 * seconds, unit="ms")
                    )
        finally:
            window.bench.close()
            window.close()
    notes = (
        f"The case holds {count:,} generated pictures, and the window is 1920 × 1080, off screen.",
        "Time on the clock includes waiting for other threads and for other programs.",
    )
    return SuiteResult("window", tuple(figures), {"system": platform.platform()}, notes)


def _stalls(script: Script) -> dict[str, float]:
    """The longest gaps between the ticks of a quick timer, which also steps the script."""
    clocks = {"on the clock": time.perf_counter, "processor time": time.thread_time}
    loop, timer = QEventLoop(), QTimer()
    timer.timeout.connect(loop.quit)
    timer.start(_TICK_MILLISECONDS)
    before = {name: clock() for name, clock in clocks.items()}
    longest = dict.fromkeys(clocks, 0.0)
    for _ in script:
        loop.exec()
        now = {name: clock() for name, clock in clocks.items()}
        longest = {name: max(longest[name], now[name] - before[name]) for name in clocks}
        before = now
    return longest


def _until_settled(window: MainWindow) -> Script:
    catalogue = window.bench.catalogue
    yield
    while not window.bench.jobs.idle or catalogue.rowCount() < len(catalogue.works):
        yield
    if window.fault.isVisible():
        raise ForensicsError(window.fault.message.text())


def _import(window: MainWindow, folder: Path) -> Script:
    pair = [shipped_folder("casefiles") / "example" / name for name in _PAIR]
    add_files(window.bench, [*pair, folder / "works"], AddOptions(), lambda locked: None)
    yield from _until_settled(window)


def _reopen(window: MainWindow) -> Script:
    path = window.bench.case.path
    window.bench.close()
    yield
    window.bench.open(path)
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
    while window.compare.curves.distance.sheet is None:
        yield from _until_settled(window)
