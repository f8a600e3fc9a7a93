"""The Report page: what goes into the report and what is still to do, beside its pages."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QListWidget, QWidget

from forensics_app.gui.report import dialogs
from forensics_app.gui.report.preview import Preview
from forensics_app.gui.report.state import Writing
from forensics_app.gui.report.tabs import FORMS, Contents, Filing, OpinionsTab, ProfileTab
from forensics_app.gui.shell.pairing import Pairing
from forensics_app.gui.widgets.dialogs import DisclosureTable
from forensics_app.gui.widgets.layout import column, panel, row, split, tabbed, undo_redo
from forensics_app.gui.widgets.plain import READ_ONLY, Label, Line, button
from forensics_app.gui.widgets.tables import KeyedTable
from forensics_app.records.plan import Version
from forensics_app.reporting.wording import count

_VERSIONS = {"Version": 66, "Finalised (UTC)": 130, "By": 80, "Form": 0, "SHA-256 of the PDF": 140}
_NO_VERSIONS = "No version is final yet. Finalise the draft once nothing is left to do."
_KEPT = "The case keeps each final version as it was. Choose one to see its pages, or export it."
_BLOCKERS_IN_SIGHT = 6


class ReportView(QWidget):
    compare_wanted = Signal()
    review_wanted = Signal(int, str)  # a run, and a description of it or else its chart

    def __init__(self, pairing: Pairing) -> None:
        super().__init__()
        self._bench = pairing.bench
        self.writing = writing = Writing(pairing.bench, self)
        self.history = writing.history
        self.contents, self.filing = Contents(writing), Filing(writing)
        self.opinions, self.profile = OpinionsTab(writing), ProfileTab(writing)
        self.disclosure = DisclosureTable("report", "bundle")
        self.versions = KeyedTable("Final versions", _VERSIONS)
        self.preview, self.blockers = Preview(writing), QListWidget()
        self.blockers.setAccessibleName("Still to do before finalising")
        self.headline, self._versions_note = Line(look="strong"), Label("", "quiet", True)
        self.finalise = button("Finalise…", self._finalise, "Freeze this draft as final", True)
        self.export = button("Export…", self._export, "Write a PDF or a Word file")
        self._lay_out()

        self.blockers.itemClicked.connect(self._go_to_blocker)
        self.blockers.itemActivated.connect(self._go_to_blocker)
        for signal in self.tabs.currentChanged, self.versions.chosen:
            signal.connect(self._preview_version)
        writing.changed.connect(self._enable)
        writing.status_changed.connect(self._show_status)
        self.history.stepped.connect(self._show_edit)

    def showEvent(self, event: QShowEvent) -> None:
        self.writing.watch(True)

    def hideEvent(self, event: QHideEvent) -> None:
        self.writing.watch(False)

    def _lay_out(self) -> None:
        self._versions_tab = panel(column((self.versions, 1), self._versions_note, margin=10))
        parts = {
            "Contents": self.contents,
            "Opinions": self.opinions,
            "Profile": self.profile,
            "Filing": self.filing,
            "Disclosure": self.disclosure,
            "Versions": self._versions_tab,
        }
        self.tabs = tabbed("Parts of the report", parts)
        self.tabs.tabBar().setDrawBase(False)
        self.blockers.setWordWrap(True)
        self.blockers.setSpacing(1)
        self.blockers.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        tools = row(undo_redo(self.history), None, self.export, self.finalise)
        desk = panel(column((self.tabs, 1), self.headline, self.blockers, tools))
        self.setLayout(column(split("report", (desk, 1), (self.preview, 1)), margin=8))

    def _enable(self) -> None:
        writing, status = self.writing, self.writing.status
        self.finalise.setEnabled(writing.editable and bool(status.head) and not status.blockers)
        something = self._bench.finished_runs or status.searches or status.versions
        self.export.setEnabled(writing.editable and bool(something))
        self.headline.setText(self._headline())

    def _headline(self) -> str:
        status = self.writing.status
        if not self._bench.writable:
            return READ_ONLY
        if not self.writing.editable:
            return "Finalising…"
        if status.blockers:
            things = count(len(status.blockers), "thing")
            return f"{things} to do before finalising. Click one to go there."
        if status.versions:
            return f"{status.versions[-1].label} is final. Finalising again makes a new version."
        return "Nothing is left to do: the draft can be finalised." if status.head else ""

    def _show_status(self) -> None:
        status = self.writing.status
        sentences = [blocker.sentence for blocker in status.blockers]
        if sentences != [self.blockers.item(n).text() for n in range(self.blockers.count())]:
            self.blockers.clear()
            self.blockers.addItems(sentences)
        line = self.fontMetrics().height() + 2 * self.blockers.spacing()
        self.blockers.setFixedHeight(line * min(len(sentences) + 1, _BLOCKERS_IN_SIGHT) + 4)
        self.blockers.setVisible(bool(sentences))
        self.disclosure.show_disclosed(status.disclosed)
        rows = [_cells(version) for version in status.versions]
        is_same = len(rows) == self.versions.topLevelItemCount()
        chosen = self.versions.currentIndex().row() if is_same else len(rows) - 1
        self.versions.show_rows(rows, chosen)
        self._versions_note.setText(_KEPT if rows else _NO_VERSIONS)
        self._preview_version()

    def _chosen_version(self) -> Version | None:
        number, versions = self.versions.currentIndex().row(), self.writing.status.versions
        listed = self.tabs.currentWidget() is self._versions_tab and 0 <= number < len(versions)
        return versions[number] if listed else None

    def _preview_version(self) -> None:
        self.preview.show_version(self._chosen_version())

    def _show_edit(self) -> None:
        before, now = self.writing.before_edit, self.writing.draft
        cited = [
            (one.form, one.runs, one.searches, one.disclose) for one in (before.plan, now.plan)
        ]
        if before.opinions != now.opinions:
            self.tabs.setCurrentWidget(self.opinions)
        elif before.plan == now.plan:
            self.tabs.setCurrentWidget(self.profile)
        else:
            self.tabs.setCurrentWidget(self.filing if cited[0] == cited[1] else self.contents)

    def _go_to_blocker(self) -> None:
        blocker = self.writing.status.blockers[self.blockers.currentRow()]
        if blocker.run_id is not None:
            self.review_wanted.emit(blocker.run_id, blocker.check_id)
        elif blocker.topic in ("opinions", "profile"):
            tab = self.opinions if blocker.topic == "opinions" else self.profile
            self.tabs.setCurrentWidget(tab)
            tab.field(blocker.field).setFocus()
        elif blocker.field:
            self.tabs.setCurrentWidget(self.filing)
        elif self._bench.finished_runs or self.writing.status.searches:
            self.tabs.setCurrentWidget(self.contents)
        else:
            self.compare_wanted.emit()

    def _finalise(self) -> None:
        dialogs.ask_to_finalise(
            self, self.writing, lambda _: self.tabs.setCurrentWidget(self._versions_tab)
        )

    def _export(self) -> None:
        dialogs.export(self, self.writing, self._chosen_version())


def _cells(version: Version) -> tuple[str, ...]:
    when, form = f"{version.at:%Y-%m-%d %H:%M}", FORMS[version.plan.form]
    return version.label, when, version.user, form, version.pdf_sha256
