"""The menus, with their shortcuts."""

from collections.abc import Callable
from functools import cached_property, partial

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QActionGroup, QCursor, QKeySequence
from PySide6.QtWidgets import QApplication, QMenu, QMessageBox, QPushButton, QWidget

from forensics_app import __version__
from forensics_app.gui.custody.view import bundle
from forensics_app.gui.shell.workbench import History, Workbench
from forensics_app.gui.start import dialogs as case
from forensics_app.gui.widgets.copying import views_around
from forensics_app.gui.widgets.dialogs import edit_matter, show_sheet
from forensics_app.gui.widgets.exhibits import export_plates
from forensics_app.gui.widgets.manual import Manual
from forensics_app.gui.widgets.pair_bar import edit_settings
from forensics_app.gui.widgets.plain import reader
from forensics_app.gui.widgets.theme import THEMES, apply_theme
from forensics_app.gui.window import PRODUCT, MainWindow
from forensics_app.gui.works import dialogs as works
from forensics_app.jobs.desktop import add_shortcut
from forensics_app.jobs.doctor.diagnosis import Diagnosis
from forensics_app.jobs.doctor.examine import examine

Key = QKeySequence.StandardKey


class Menus(QObject):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window, self._bench = window, window.bench
        self._conditions: dict[QAction, Callable[[], bool]] = {}
        self._histories: dict[QWidget | None, History] = {
            page: page.history
            for page in (
                window.mark,
                window.portfolio,
                window.schedule,
                window.review,
                window.report,
            )
        }
        bar = window.menuBar()
        self._fill_file(bar.addMenu("&File"))
        self._fill_edit(bar.addMenu("&Edit"))
        self._fill_case(bar.addMenu("&Case"))
        self._fill_view(bar.addMenu("&View"))
        self._fill_help(bar.addMenu("&Help"))
        for signal in (
            self._bench.case_changed,
            self._bench.runs_changed,
            window.pairing.changed,
            self._bench.jobs.changed,
            *(history.changed for history in self._histories.values()),
            window.pages.currentChanged,
        ):
            signal.connect(lambda *_: self._enable())
        self._enable()

    def _fill_file(self, menu: QMenu) -> None:
        window, bench = self._window, self._bench
        self._add(menu, "&New case…", partial(case.new_case, window, bench), Key.New)
        self._add(menu, "&Open a case…", partial(case.open_case, window, bench), Key.Open)
        recent = menu.addMenu("Open &recent")
        recent.aboutToShow.connect(partial(self._fill_recent, recent))
        self._add(menu, "Open the e&xample matter", partial(case.example, window, window.pairing))
        close = partial(case.when_jobs_may_stop, window, bench, bench.close)
        self._add(menu, "&Close the case", close, Key.Close, lambda: bench.is_open)
        menu.addSeparator()
        report = partial(self._press, window.report, window.report.export)
        self._add(menu, "Export the re&port…", report, "Ctrl+E", lambda: bench.can_export)
        self._add(menu, "Export p&lates…", self._export_plates, when=lambda: bench.can_export)
        export = partial(bundle, window, bench)
        self._add(menu, "Export a &bundle…", export, when=lambda: bench.can_export)
        menu.addSeparator()
        self._add(menu, "&Quit", window.close, "Ctrl+Q")

    def _fill_recent(self, menu: QMenu) -> None:
        menu.clear()
        for path in self._bench.preferences.recent():
            reopen = partial(case.open_case, self._window, self._bench, path)
            self._add(menu, str(path).replace("&", "&&"), reopen)

    def _fill_edit(self, menu: QMenu) -> None:
        unused = History(self._bench, self)  # for the pages on which nothing can be undone

        def history() -> History:
            return self._histories.get(self._window.pages.currentWidget(), unused)

        self._add(menu, "&Undo", lambda: history().undo(), Key.Undo, lambda: history().can_undo)
        self._add(menu, "&Redo", lambda: history().redo(), Key.Redo, lambda: history().can_redo)
        menu.addSeparator()
        self._add(menu, "Copy the &view as a picture", self._copy_view, "Ctrl+Shift+C")
        self._add(menu, "Copy the &page as a picture", self._copy_page)
        menu.addSeparator()
        self._add(menu, "&Find a work", self._find, Key.Find, lambda: self._bench.is_open)

    def _fill_case(self, menu: QMenu) -> None:
        window, bench = self._window, self._bench
        for text, ask, keys in (
            ("&Matter details…", edit_matter, ""),
            ("&Add files…", works.add_files, "Ctrl+I"),
            ("Add a &folder…", works.add_folder, "Ctrl+Shift+I"),
            ("Take &details from a spreadsheet…", works.import_details, ""),
            ("Re&link moved files…", works.relink, ""),
            ("Purge an &unread file…", works.purge_unread, ""),
        ):
            self._add(menu, text, partial(ask, window, bench), keys, lambda: bench.writable)
        menu.addSeparator()
        compare, custody = window.compare, window.custody
        run = partial(self._press, compare, compare.bar.compare)
        self._add(menu, "&Compare", run, "Ctrl+R", compare.bar.compare.isEnabled)
        self._add(menu, "As&k about a description", self._ask, "Ctrl+K", lambda: bench.is_open)
        context = window.context
        for text, button in (
            ("&Prior art and controls…", context.again),
            ("&Test stability", context.test),
        ):
            self._add(menu, text, partial(self._press, context, button), when=button.isEnabled)
        search = partial(self._press, window.portfolio, window.portfolio.start)
        self._add(menu, "Search a p&ortfolio…", search, "Ctrl+Shift+F", lambda: bench.writable)
        cross = partial(self._press, window.schedule, window.schedule.start)
        self._add(menu, "Make a sc&hedule of uses…", cross, when=lambda: bench.writable)
        self._add(menu, "&Settings…", partial(edit_settings, window, bench), "Ctrl+,")
        menu.addSeparator()
        verify = partial(self._press, custody, custody.verify)
        self._add(menu, "&Verify", verify, when=lambda: bench.is_open)
        replay = partial(self._press, custody, custody.replay)
        self._add(menu, "&Replay", replay, when=lambda: bool(bench.finished_runs))

    def _fill_view(self, menu: QMenu) -> None:
        window, pairing = self._window, self._window.pairing
        menu.addActions(list(window.page_actions.values()))
        menu.addSeparator()
        for text, step, keys in ("L&ess detail", -1, "Ctrl+["), ("M&ore detail", 1, "Ctrl+]"):
            move = partial(lambda step: pairing.set_level(pairing.level_number + step), step)
            self._add(menu, text, move, keys, lambda: bool(pairing.ladder))
        menu.addSeparator()
        jobs = window.job_panel.toggleViewAction()
        jobs.setShortcut("Ctrl+J")
        menu.addAction(jobs)
        themes, group = menu.addMenu("&Theme"), QActionGroup(window)
        for name, text in THEMES.items():
            action = group.addAction(self._add(themes, text, partial(self._set_theme, name)))
            action.setCheckable(True)
            action.setChecked(name == self._bench.preferences.word("theme", "system"))

    def _fill_help(self, menu: QMenu) -> None:
        window, bench = self._window, self._bench
        self._add(menu, "Ma&nual", lambda: self._manual.open_at("window"), "F1")
        self._add(menu, "&Glossary", lambda: self._manual.open_at("glossary"), "Shift+F1")
        menu.addSeparator()
        self._add(menu, "&Check this installation", partial(check_installation, window, bench))
        self._add(menu, "Add to the desktop’s &menu", partial(add_to_menu, bench))
        self._add(menu, f"&About {PRODUCT}", partial(about, window))

    def _add(
        self,
        menu: QMenu,
        text: str,
        act: Callable[[], object],
        keys: str | QKeySequence.StandardKey = "",
        when: Callable[[], bool] | None = None,
    ) -> QAction:
        action = menu.addAction(text)
        action.setShortcuts(
            [QKeySequence(keys)] if isinstance(keys, str) else QKeySequence.keyBindings(keys)
        )
        action.triggered.connect(lambda: act())
        if when is not None:
            self._conditions[action] = when
        return action

    def _enable(self) -> None:
        for action, condition in self._conditions.items():
            action.setEnabled(condition())

    def _press(self, page: QWidget, button: QPushButton) -> None:
        self._window.go_to(page)
        button.click()

    @cached_property
    def _manual(self) -> Manual:
        return Manual(self._window)

    def _export_plates(self) -> None:
        window = self._window
        shown = window.schedule.schedules.shown if window.schedule.isVisible() else None
        subject = shown.entry if shown else window.pairing.run
        export_plates(window, self._bench, subject.label if subject else "")

    def _copy_view(self) -> None:
        """The one under the pointer, or else the one with the focus."""
        pointed = views_around(QApplication.widgetAt(QCursor.pos()))
        views = pointed or views_around(self._window.focusWidget())
        self._window.copy_view(next(iter(views.values()), self._window.pages))

    def _copy_page(self) -> None:
        self._window.copy_view(self._window.pages)

    def _find(self) -> None:
        self._window.go_to(self._window.works)
        self._window.works.search.setFocus()
        self._window.works.search.selectAll()

    def _ask(self) -> None:
        self._window.go_to(self._window.ask)
        self._window.ask.words.setFocus()

    def _set_theme(self, name: str) -> None:
        self._bench.preferences.keep("theme", name)
        apply_theme(name)


def check_installation(parent: QWidget, bench: Workbench) -> None:
    def show(diagnoses: list[Diagnosis]) -> None:
        found = reader("What the check found")
        paragraphs = (f"{d.status.upper()} · {d.check}: {d.found}\n{d.fix}" for d in diagnoses)
        found.setPlainText("\n\n".join(map(str.strip, paragraphs)))
        faults = sum(diagnosis.status == "fault" for diagnosis in diagnoses)
        verdict = "Each fault is given with its fix." if faults else "No fault was found."
        show_sheet(parent, "This installation", verdict, found)

    bench.jobs.submit("Check this installation", examine, show, of_case=False)


def add_to_menu(bench: Workbench) -> None:
    def tell(path: object) -> None:
        bench.tell(f"{PRODUCT} is now in the desktop’s menu, as {path}.")

    bench.jobs.submit("Add to the menu", lambda _: add_shortcut(), tell, of_case=False)


def about(parent: QWidget) -> None:
    words = (
        f"{PRODUCT} {__version__}\n\nIt measures how alike two works are. It never says that "
        "a work was copied or infringes: that opinion is the analyst’s.\n\n"
        "The window uses Qt through PySide6, under the LGPL, version 3."
    )
    QMessageBox.about(parent, f"About {PRODUCT}", words)
