"""The main window: a page at a time, messages above it and jobs beneath."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Literal

from PySide6.QtCore import Qt
from PySide6.QtGui import (
    QAccessible,
    QAccessibleAnnouncementEvent,
    QAction,
    QActionGroup,
    QCloseEvent,
    QDragEnterEvent,
    QDropEvent,
)
from PySide6.QtWidgets import (
    QDockWidget,
    QFrame,
    QMainWindow,
    QSplitter,
    QStackedWidget,
    QToolBar,
    QWidget,
)

from forensics_app.gui.ask.view import AskView
from forensics_app.gui.compare.view import CompareView
from forensics_app.gui.context.view import ContextView
from forensics_app.gui.cross.view import CrossView
from forensics_app.gui.custody.view import CustodyView
from forensics_app.gui.mark.view import MarkView
from forensics_app.gui.portfolio.view import PortfolioView
from forensics_app.gui.report.view import ReportView
from forensics_app.gui.review.view import ReviewView
from forensics_app.gui.shell.pairing import Pairing
from forensics_app.gui.shell.workbench import Preferences, Workbench
from forensics_app.gui.start.dialogs import open_case, when_jobs_may_stop
from forensics_app.gui.start.view import StartView
from forensics_app.gui.widgets.copying import copy_view, offer_copying
from forensics_app.gui.widgets.job_status import JobList, JobStatus
from forensics_app.gui.widgets.layout import column, panel, row
from forensics_app.gui.widgets.plain import Label, button, tip
from forensics_app.gui.works.dialogs import add_paths
from forensics_app.gui.works.view import WorksView

PRODUCT = "CC:DAE Forensics"

_MOST_CHARACTERS = 600


class MainWindow(QMainWindow):
    def __init__(self, preferences: Preferences) -> None:
        super().__init__()
        self.bench = bench = Workbench(preferences, self)
        self.pairing = Pairing(bench)
        self.start, self.works = StartView(self.pairing), WorksView(self.pairing)
        self.compare = CompareView(self.pairing)
        self.mark, self.custody = MarkView(self.pairing), CustodyView(self.pairing)
        self.context, self.ask = ContextView(self.pairing), AskView(self.pairing)
        self.review, self.report = ReviewView(self.pairing), ReportView(self.pairing)
        self.portfolio, self.schedule = PortfolioView(self.pairing), CrossView(self.pairing)
        self.fault, self.notice = Banner("fault"), Banner("notice")
        self.pages = QStackedWidget()
        self.page_actions: dict[QWidget, QAction] = {}
        self._add_pages()
        self.setCentralWidget(panel(column(self.fault, self.notice, (self.pages, 1))))
        self._add_status()
        self.setAcceptDrops(True)
        offer_copying(self.pages, self.copy_view)

        bench.failed.connect(self.fault.announce)
        bench.noticed.connect(self.notice.announce)
        bench.case_changed.connect(self._show_case)
        bench.case_opened.connect(lambda: self.go_to(self.works))
        for banner in self.fault, self.notice:
            bench.case_opened.connect(banner.hide)
            bench.case_closing.connect(banner.hide)
        self.pages.currentChanged.connect(lambda: self.notice.hide())
        self.pairing.revealed.connect(lambda: self.go_to(self.compare))
        self.portfolio.searches.revealed.connect(lambda: self.go_to(self.portfolio))
        self.schedule.schedules.revealed.connect(lambda: self.go_to(self.schedule))
        bench.report_wanted.connect(lambda: self.go_to(self.report))
        self.report.compare_wanted.connect(lambda: self.go_to(self.compare))
        self.report.review_wanted.connect(lambda: self.go_to(self.review))
        self.report.review_wanted.connect(self.review.show_description)
        self._show_case()
        self._restore_layout()

    def go_to(self, page: QWidget) -> None:
        self.page_actions[page].setChecked(True)
        self.pages.setCurrentWidget(page)

    def copy_view(self, view: QWidget) -> None:
        """A view of a run is labelled with it, so that the picture can be traced."""
        run, of_run = self.pairing.run, (self.compare, self.context, self.review)
        label = run and f"{run.label} · A: {run.a.label} · B: {run.b.label}"
        copy_view(view, label if label and self.pages.currentWidget() in of_run else "")
        self.statusBar().showMessage("Copied as a picture. A copy is not logged in custody.", 4000)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            # Never a move: the file manager would then delete the client's original.
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        if len(paths) == 1 and paths[0].suffix.lower() == ".case":
            open_case(self, self.bench, paths[0])
        elif self.bench.writable:
            self.go_to(self.works)
            add_paths(self, self.bench, paths)
        else:
            self.bench.complain("No case is open for writing; open or start one, then drop again.")

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.bench.jobs.active:
            event.ignore()
            when_jobs_may_stop(self, self.bench, self._stop_and_close, everything=True)
            return
        self.setFocus()  # a field that is being edited saves itself as it is left
        preferences = self.bench.preferences
        preferences.keep("layout/geometry", self.saveGeometry())
        preferences.keep("layout/panels", self.saveState())
        for splitter in self.pages.findChildren(QSplitter):
            if splitter.objectName():
                preferences.keep(f"layout/{splitter.objectName()}", splitter.saveState())
        self.bench.shut_down()

    def _stop_and_close(self) -> None:
        self.bench.jobs.drain(everything=True)
        self.close()

    def _add_pages(self) -> None:
        rail, group = QToolBar("Pages", movable=False), QActionGroup(self)
        rail.setObjectName("pages")
        rail.toggleViewAction().setVisible(False)
        self.addToolBar(Qt.ToolBarArea.LeftToolBarArea, rail)
        named: dict[str, QWidget] = {
            "Start": self.start,
            "Works": self.works,
            "Compare": self.compare,
            "Mark": self.mark,
            "Ask": self.ask,
            "Prior art": self.context,
            "Portfolio": self.portfolio,
            "Schedule": self.schedule,
            "Review": self.review,
            "Report": self.report,
            "Custody": self.custody,
        }
        digits = iter(range(10))
        for name, page in named.items():
            keys = "Ctrl+U" if page is self.schedule else f"Ctrl+{next(digits)}"
            action = self.page_actions[page] = QAction(name, group, checkable=True)
            action.setShortcut(keys)
            action.setToolTip(f"{name} ({keys})")
            action.triggered.connect(partial(lambda page, *_: self.go_to(page), page))
            page.setAccessibleName(name)
            page.setProperty("view", "the page")
            self.pages.addWidget(page)
            rail.addAction(action)

    def _add_status(self) -> None:
        self.status, self.job_list = JobStatus(self.bench.jobs), JobList(self.bench.jobs)
        self.job_panel = QDockWidget("Jobs", self)
        self.job_panel.setObjectName("jobs")
        self.job_panel.setTitleBarWidget(QWidget())  # the Jobs button shows and hides it
        self.job_panel.setWidget(self.job_list)
        self.addDockWidget(Qt.DockWidgetArea.BottomDockWidgetArea, self.job_panel)
        self.resizeDocks([self.job_panel], [130], Qt.Orientation.Vertical)
        self.job_panel.hide()
        self.device = Label("Device: not known yet", "quiet")
        self.device.setToolTip("Where the models run. Settings can choose another.")
        self.device.setContentsMargins(6, 0, 6, 0)
        self.bench.device_found.connect(lambda name: self.device.setText(f"Device: {name}"))
        self.statusBar().addWidget(self.status, 1)
        self.statusBar().addPermanentWidget(
            button("Jobs", self.job_panel.toggleViewAction().trigger)
        )
        self.statusBar().addPermanentWidget(self.device)

    def _show_case(self) -> None:
        bench = self.bench
        for page, action in self.page_actions.items():
            action.setEnabled(bench.is_open or page is self.start)
        if not bench.is_open:
            self.setWindowTitle(PRODUCT)
            self.go_to(self.start)
            return
        title = (bench.case.matter.get().title or bench.case.path.stem).replace("[*]", "[*][*]")
        self.setWindowTitle(f"{title}{'' if bench.writable else ' (read-only)'} – {PRODUCT}")

    def _restore_layout(self) -> None:
        preferences = self.bench.preferences
        if not self.restoreGeometry(preferences.layout("geometry")):
            self.resize(self.screen().availableSize() * 0.9)
        self.restoreState(preferences.layout("panels"))
        for splitter in self.pages.findChildren(QSplitter):
            splitter.restoreState(preferences.layout(splitter.objectName()))


class Banner(QFrame):
    """A message across the top of the window, which interrupts nothing."""

    def __init__(self, look: Literal["notice", "fault"]) -> None:
        super().__init__()
        self.setProperty("look", look)
        self.setAccessibleName(look.capitalize())
        self.message = Label(wrap=True)
        self.offer = button("", self._take_offer)
        self._act: Callable[[], object] | None = None
        self.setLayout(row((self.message, 1), self.offer, button("Dismiss", self.hide), margin=6))
        self.hide()

    def announce(self, text: str, verb: str = "", act: Callable[[], object] | None = None) -> None:
        too_long = len(text) > _MOST_CHARACTERS
        self.message.setText(f"{text[:_MOST_CHARACTERS]}…" if too_long else text)
        self.message.setToolTip(tip(text) if too_long else "")
        self.offer.setText(verb)
        self.offer.setVisible(act is not None)
        self._act = act
        self.show()
        QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, text))

    def _take_offer(self) -> None:
        self.hide()
        if self._act is not None:
            self._act()
