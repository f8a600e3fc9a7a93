"""Shows works of either kind: one in a pane, or several as thumbnails."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QIcon, QImage, QPixmap
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QStackedWidget, QWidget

from forensics_app.gui.shell.catalogue import THUMBNAIL, caption, tiles
from forensics_app.gui.shell.pairing import Loaded, load
from forensics_app.gui.shell.workbench import Workbench
from forensics_app.gui.widgets.dialogs import show_sheet
from forensics_app.gui.widgets.picture import DrawingPane, Shape
from forensics_app.gui.widgets.plain import tip
from forensics_app.gui.widgets.text import Stretch, TextPane
from forensics_app.records.case import WorkEntry
from forensics_app.records.regions import Place
from forensics_app.records.work import Picture, Text

_LINES = 3
_MOST_DRAWN = 200


class WorkPane(QStackedWidget):
    """Chooses the pane that suits a work. Nothing else in the window asks its kind."""

    clicked = Signal(object)  # a `Point` of a picture, or an offset of a text

    def __init__(self, name: str) -> None:
        super().__init__()
        self.picture, self.text = DrawingPane(name), TextPane(name)
        self.addWidget(self.picture)
        self.addWidget(self.text)
        self.has_picture = self.has_text = False
        self.picture.clicked.connect(self.clicked)
        self.text.clicked.connect(self.clicked)

    def show_work(
        self, loaded: Loaded | None, shapes: Sequence[Shape] = (), stretches: Sequence[Stretch] = ()
    ) -> None:
        work = loaded.work if loaded else None
        self.has_picture, self.has_text = isinstance(work, Picture), isinstance(work, Text)
        self.picture.show_picture(loaded.pyramid if loaded else None, shapes)
        self.setCurrentWidget(self.text if self.has_text else self.picture)
        self.text.show_text(work.text if isinstance(work, Text) else "", stretches)

    def point_out(self, place: Place | None) -> None:
        if place and place.span:
            self.text.point_out(place.span)
        elif place and place.outline:
            self.picture.bring_into_view(place.outline)


def preview(parent: QWidget, bench: Workbench, work: WorkEntry) -> None:
    def show(loaded: Loaded) -> None:
        pane = WorkPane(caption(work))
        pane.show_work(loaded)
        show_sheet(parent, "What is analysed", caption(work), pane)

    bench.jobs.fetch("preview", partial(load, bench.case, work.id), show)


@dataclass(frozen=True)
class Tile:
    work_id: int | None  # None for a work that the case does not hold
    name: str
    lines: tuple[str, ...]  # two at most, beneath the work's caption
    hint: str = ""
    stands_out: bool = False


class Gallery(QListWidget):
    def __init__(self, bench: Workbench, name: str) -> None:
        super().__init__()
        self._bench = bench
        self._shown: Sequence[Tile] = ()
        self.setAccessibleName(name)
        self.setViewMode(QListWidget.ViewMode.IconMode)
        self.setMovement(QListWidget.Movement.Static)
        self.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.setIconSize(THUMBNAIL)
        self.setSpacing(4)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setMinimumWidth(THUMBNAIL.width() + 60)
        self.itemActivated.connect(self._enlarge)

    def show_tiles(self, shown: Sequence[Tile]) -> None:
        works, self._shown = self._bench.catalogue.works, shown
        size = THUMBNAIL + QSize(24, _LINES * self.fontMetrics().height() + 10)
        self.clear()
        for tile in shown:
            title = caption(works[tile.work_id]) if tile.work_id in works else tile.name
            item = QListWidgetItem(
                self._bench.catalogue.blank, "\n".join((title, *tile.lines)), self
            )
            item.setSizeHint(size)
            item.setToolTip(tip(f"{item.text()}\n{tile.hint}".strip()))
            font = self.font()
            font.setBold(tile.stands_out)
            item.setFont(font)
        self._bench.jobs.void(self)
        if ids := [tile.work_id for tile in shown[:_MOST_DRAWN] if tile.work_id]:
            draw = partial(tiles, self._bench.case, ids, self.devicePixelRatioF())
            self._bench.jobs.fetch(self, draw, self._receive)

    def _receive(self, drawn: dict[int, QImage]) -> None:
        for number, tile in enumerate(self._shown):
            if tile.work_id in drawn:
                self.item(number).setIcon(QIcon(QPixmap.fromImage(drawn[tile.work_id])))

    def _enlarge(self, item: QListWidgetItem) -> None:
        if work := self._bench.catalogue.works.get(self._shown[self.row(item)].work_id or 0):
            preview(self, self._bench, work)
