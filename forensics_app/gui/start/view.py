"""The Start page: a new case, a recent one or the example, and any missing models."""

from functools import partial

from PySide6.QtCore import QSize
from PySide6.QtGui import QIcon, QShowEvent
from PySide6.QtWidgets import QFrame, QTreeWidgetItem, QWidget

from forensics_app.gui.shell.jobs import Job
from forensics_app.gui.shell.pairing import Pairing
from forensics_app.gui.shell.workbench import Workbench
from forensics_app.gui.start import dialogs
from forensics_app.gui.widgets.layout import column, panel, row
from forensics_app.gui.widgets.plain import Label, button, tip
from forensics_app.gui.widgets.tables import table
from forensics_app.jobs.models import download_megabytes, missing_models
from forensics_app.records.errors import ForensicsError
from forensics_app.records.paths import ICON
from forensics_app.reporting.wording import count


class StartView(QWidget):
    def __init__(self, pairing: Pairing) -> None:
        super().__init__()
        self._bench = bench = pairing.bench
        self.new = button("New case…", lambda: dialogs.new_case(self, bench), primary=True)
        self.open = button("Open a case…", lambda: dialogs.open_case(self, bench))
        self.example = button("Open the example matter", lambda: dialogs.example(self, pairing))
        self.recent = table("Recent cases", {"Case": 280, "Folder": 300})
        self.recent.setMaximumHeight(200)
        self.recent.itemActivated.connect(self._open_recent)
        self.models = MissingModels(bench)
        self._none_yet = Label("The cases that you open will be listed here.", "quiet")

        offers = {
            self.new: "One file holds the works, every run and the custody log.",
            self.open: "Carry on with a matter of your own, or one from a colleague.",
            self.example: "A fictional dispute over a poster, a redrawing and a story, "
            "worked through to the opinions.",
        }
        for offer in offers:
            offer.setFixedWidth(self.example.sizeHint().width() + 40)
        icon = Label()
        icon.setPixmap(QIcon(str(ICON)).pixmap(QSize(48, 48), self.devicePixelRatioF()))
        page = column(
            row(icon, Label("CC:DAE Forensics", "title"), None),
            Label("How alike two works are, and why. Works never leave this machine.", "large"),
            *(row(offer, (Label(why, "quiet", wrap=True), 1)) for offer, why in offers.items()),
            self.models,
            Label("Recent cases", "heading"),
            self.recent,
            self._none_yet,
        )
        page.setSpacing(14)
        page.insertSpacing(2, 12)
        page.insertSpacing(7, 12)
        sheet = panel(page)
        sheet.setMaximumWidth(820)
        self.setLayout(column(None, row(None, (sheet, 20), None), None, None, margin=16))
        bench.case_changed.connect(self._list_recent)
        self._list_recent()

    def _list_recent(self) -> None:
        self._paths = self._bench.preferences.recent()
        self.recent.clear()
        self.recent.addTopLevelItems(
            [QTreeWidgetItem([p.stem, str(p.parent)]) for p in self._paths]
        )
        self.recent.setVisible(bool(self._paths))
        self._none_yet.setVisible(not self._paths)

    def _open_recent(self, item: QTreeWidgetItem) -> None:
        dialogs.open_case(self, self._bench, self._paths[self.recent.indexOfTopLevelItem(item)])


class MissingModels(QFrame):
    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self._bench = bench
        self._download: Job | None = None
        self.setProperty("look", "notice")
        self.words = Label(wrap=True)
        self.fetch = button("Download now", self._fetch)
        self.setLayout(row((self.words, 1), self.fetch, margin=8))
        self.hide()
        bench.request_changed.connect(self._look)
        bench.jobs.changed.connect(self._look_again)
        self._look()

    def showEvent(self, event: QShowEvent) -> None:
        self._look()

    def _look(self) -> None:
        model = self._bench.request.settings.model
        self._bench.jobs.submit("", lambda _: _missing(model), self._show, "view", of_case=False)

    def _look_again(self) -> None:
        """Looks again when a job ends, since any comparison may have fetched them."""
        self.fetch.setEnabled(self._download not in self._bench.jobs.active)
        if self.isVisible():
            self._look()

    def _show(self, names: list[str]) -> None:
        megabytes = download_megabytes(names)
        size = f"{megabytes:,} MB" if megabytes else "size not known yet"
        self.words.setText(
            f"This machine lacks {count(len(names), 'model')} ({size}). The first comparison "
            "downloads what is missing, once; after that no network is needed."
        )
        self.words.setToolTip(tip("\n".join(names)))
        self.setVisible(bool(names))

    def _fetch(self) -> None:
        bench = self._bench
        self._download = bench.jobs.submit(
            "Get the models",
            partial(bench.worker.fetch_models, bench.request.settings.model),
            lambda _: bench.tell("The models are on this machine now."),
            "model",
            of_case=False,
        )
        self.fetch.setEnabled(False)


def _missing(model: str) -> list[str]:
    try:
        return missing_models(model)
    except ForensicsError:  # a bad folder is explained when it is used; no download would fix it
        return []
