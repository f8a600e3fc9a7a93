"""The case's works, as one table that every view of them shares.

The cells live in Qt's own model, so that painting, searching and sorting 10,000 works never call
into Python, where each call would queue behind a running import.
"""

import html
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict

from PySide6.QtCore import (
    QModelIndex,
    QObject,
    QRect,
    QSignalBlocker,
    QSize,
    QSortFilterProxyModel,
    Qt,
    QTimer,
    Signal,
)
from PySide6.QtGui import QColor, QFont, QIcon, QImage, QPainter, QPixmap, QStandardItemModel

from forensics_app.records.case import Role, Run, WorkEntry
from forensics_app.records.request import Request, Settings
from forensics_app.reporting.wording import count
from forensics_app.store.case import Case

ROLE_NAMES: dict[Role, str] = {
    "claimant": "Claimant",
    "accused": "Accused",
    "prior-art": "Prior art",
    "control": "Control",
    "supporting": "Supporting exhibit",
    "unassigned": "Unassigned",
}
TILE, CAPTION, LABEL = range(3)  # the first two are not for a table to show
ID, SEARCH, ROLE, COMPARABLE, ORDER = (Qt.ItemDataRole.UserRole + n for n in range(1, 6))

THUMBNAIL = QSize(168, 132)


_MARKS = {
    "region": "a region",
    "masks": "masks",
    "outline": "a corrected outline",
    "excluded": "exclusions",
    "elements": "your elements",
    "passages": "your passages",
}
_ROWS_A_TURN = 80
_NUMBER = re.compile(r"\d+")

BETWEEN_TURNS = 1  # milliseconds; with none, two tables that fill at once keep other timers waiting


def caption(work: WorkEntry) -> str:
    return f"{work.label} · {work.title or work.name}"


def is_comparable(work: WorkEntry) -> bool:
    return work.kind is not None and work.role != "supporting"


def departures(request: Request) -> list[str]:
    """How a request differs from the usual one, marks and device aside."""
    usual = asdict(Settings(device=request.settings.device))
    changed = [
        f"{name.replace('_', ' ')} {value}"
        for name, value in asdict(request.settings).items()
        if value != usual[name]
    ]
    return [f"{request.only} only", *changed] if request.only else changed


def run_captions(runs: Sequence[Run], others: Mapping[int, int]) -> dict[int, str]:
    """Names each run by what sets it apart. `others` counts their prior art and controls.

    The finding is left out, as it cannot be worded fairly without its kind of match.
    """
    captions, latest = {}, dict[tuple[int, int], Run]()
    for run in runs:
        earlier, sides = latest.get((run.a.id, run.b.id)), asdict(run.request.marks).values()
        marked = (name for key, name in _MARKS.items() if any(side[key] for side in sides))
        parts = (
            f"{run.label} · {run.a.label} against {run.b.label}",
            run.status,
            earlier and f"rerun of {earlier.label}",
            "stability test" if run.request.sensitivity else "",
            *departures(run.request),
            *marked,
            others.get(run.id) and f"with {count(others[run.id], 'other work')}",
            f"{run.at.astimezone():%d %b, %H:%M}",
        )
        captions[run.id] = " · ".join(str(part) for part in parts if part)
        if not run.status:
            latest[run.a.id, run.b.id] = run
    return captions


_COLUMNS: dict[str, Callable[[WorkEntry], str]] = {
    "Tile": lambda work: f"{work.label} · {ROLE_NAMES[work.role]}\n{work.title or work.name}",
    "Caption": caption,
    "Label": lambda work: work.label,
    "File": lambda work: work.name,
    "Title": lambda work: work.title,
    "Role": lambda work: ROLE_NAMES[work.role],
    "Format": lambda work: work.format + (" (linked)" if work.link else ""),
    "Created": lambda work: work.created,
    "Published": lambda work: work.published,
    "Obtained": lambda work: work.obtained,
    "Source": lambda work: work.source,
    "Tags": lambda work: ", ".join((*work.portfolios, *work.tags)),
}


class Catalogue(QStandardItemModel):
    edited = Signal()
    settled = Signal()  # every work that was put is now a row

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(0, len(_COLUMNS), parent)
        self.setHorizontalHeaderLabels(list(_COLUMNS))
        self.works: dict[int, WorkEntry] = {}
        self._rows: dict[int, int] = {}
        self._waiting: deque[int] = deque()
        blank = QPixmap(THUMBNAIL)
        blank.fill(QColor(128, 128, 128, 30))
        self.blank = QIcon(blank)  # until a thumbnail is drawn
        self.comparable = QSortFilterProxyModel(self, filterRole=COMPARABLE)
        self.comparable.setFilterFixedString("True")
        self.comparable.setSourceModel(self)
        self._turns = QTimer(self, interval=BETWEEN_TURNS)
        self._turns.timeout.connect(self._take_turn)

    def put(self, works: Iterable[WorkEntry]) -> None:
        """Adds or updates works. Many become rows over several turns of the event loop."""
        for work in works:
            self.works[work.id] = work
            self._waiting.append(work.id)
        self._turns.start()

    def empty(self) -> None:
        self.works.clear()
        self._rows.clear()
        self._waiting.clear()
        drop_rows(self)

    def index_of(self, work_id: int | None, column: int = TILE) -> QModelIndex:
        return self.index(self._rows.get(work_id or 0, -1), column)

    def set_icon(self, work_id: int, icon: QIcon | None) -> None:
        self.setData(self.index_of(work_id), icon or self.blank, Qt.ItemDataRole.DecorationRole)

    def _take_turn(self) -> None:
        turn = range(min(_ROWS_A_TURN, len(self._waiting)))
        ids = dict.fromkeys(self._waiting.popleft() for _ in turn)
        edited = [work_id for work_id in ids if work_id in self._rows]
        if new := [work_id for work_id in ids if work_id not in self._rows]:
            self._append(new)
        for work_id in edited:
            self._fill(work_id)
        if edited:
            self.edited.emit()
        if not self._waiting:
            self._turns.stop()
            self.settled.emit()

    def _append(self, ids: list[int]) -> None:
        with adding_rows(self, len(ids)) as first:
            for number, work_id in enumerate(ids, first):
                self._rows[work_id] = number
                self._fill(work_id)
                self.set_icon(work_id, None)

    def _fill(self, work_id: int) -> None:
        work = self.works[work_id]
        texts = [column(work) for column in _COLUMNS.values()]
        for column, text in enumerate(texts):
            cell = self.index_of(work_id, column)
            if text or cell.data():
                self.setData(cell, text)
                if column >= LABEL:
                    self.setData(cell, _natural(text), ORDER)
        first = self.index_of(work_id)
        self.setData(first, work_id, ID)
        self.setData(first, f"<qt>{html.escape(caption(work))}</qt>", Qt.ItemDataRole.ToolTipRole)
        self.setData(first, " ".join((*texts[LABEL:], work.author, work.sha256)), SEARCH)
        self.setData(first, work.role, ROLE)
        self.setData(first, str(is_comparable(work)), COMPARABLE)


def _natural(text: str) -> str:
    """Sorts EX-2 before EX-10."""
    return _NUMBER.sub(lambda number: number.group().zfill(12), text.casefold())


@contextmanager
def adding_rows(model: QStandardItemModel, count: int) -> Iterator[int]:
    """Adds rows, and gives the first one's number. The views hear of them once they are full.

    Fill the cells with `setData`: items made in Python are slow to collect and to delete.
    """
    first = model.rowCount()
    model.beginInsertRows(QModelIndex(), first, first + count - 1)
    try:
        with QSignalBlocker(model):
            model.insertRows(first, count)
            yield first
    finally:
        model.endInsertRows()


def drop_rows(model: QStandardItemModel) -> None:
    """Empties a model by a reset, or each proxy and view would go through every row."""
    model.beginResetModel()
    with QSignalBlocker(model):
        model.setRowCount(0)
    model.endResetModel()


def tiles(case: Case, work_ids: Iterable[int], density: float) -> dict[int, QImage]:
    """Draws thumbnails of one size, on any thread."""
    return {work_id: _tile(case, work_id, density) for work_id in work_ids}


def _tile(case: Case, work_id: int, density: float) -> QImage:
    tile = QImage(THUMBNAIL * density, QImage.Format.Format_ARGB32_Premultiplied)
    tile.fill(Qt.GlobalColor.transparent)
    with QPainter(tile) as painter:
        if (jpeg := case.works.thumbnail(work_id)) is not None:
            picture = QImage.fromData(jpeg).scaled(
                tile.size(),
                Qt.AspectRatioMode.KeepAspectRatio,
                Qt.TransformationMode.SmoothTransformation,
            )
            painter.drawImage(tile.rect().center() - picture.rect().center(), picture)
        else:
            painter.scale(density, density)
            _paint_page(painter, case.works.opening(work_id) or case.works.get(work_id).name)
    tile.setDevicePixelRatio(density)
    return tile


def _paint_page(painter: QPainter, words: str) -> None:
    page = QRect(24, 0, THUMBNAIL.width() - 48, THUMBNAIL.height() - 1)
    painter.setPen(QColor("#9aa2ac"))
    painter.setBrush(QColor("#fbfaf6"))
    painter.drawRect(page)
    font = QFont()
    font.setPixelSize(9)
    painter.setFont(font)
    painter.setPen(QColor("#30363d"))
    painter.drawText(page.adjusted(7, 6, -6, -6), Qt.TextFlag.TextWordWrap, words)
