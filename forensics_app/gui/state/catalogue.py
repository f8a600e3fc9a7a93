"""The case's works, as one table that every view of them shares.

The cells live in Qt's own model, so that painting, searching and sorting 10,000 works never call
into Python, where each call would queue behind a running import.
"""

import re
from collections import deque
from collections.abc import Callable, Iterable

from PySide6.QtCore import QModelIndex, QObject, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QIcon, QPixmap, QStandardItem, QStandardItemModel

from forensics_app.records.case import Role, Run, WorkEntry

ROLE_NAMES: dict[Role, str] = {
    "claimant": "Claimant",
    "accused": "Accused",
    "prior-art": "Prior art",
    "control": "Control",
    "supporting": "Supporting exhibit",
    "unassigned": "Unassigned",
}


def caption(work: WorkEntry) -> str:
    return f"{work.label} · {work.title or work.name}"


def is_comparable(work: WorkEntry) -> bool:
    return work.kind is not None and work.role != "supporting"


def run_caption(run: Run) -> str:
    """Without the finding, which cannot be worded fairly without its kind of match."""
    outcome = run.status or ("" if run.distance is None else f"distance {run.distance:.2f}")
    parts = run.label, f"{run.a.label} against {run.b.label}", outcome, run.request.settings.focus
    return " · ".join(filter(None, parts))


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
TILE, CAPTION, LABEL = range(3)  # the first two are not for a table to show
ID, SEARCH, ROLE, COMPARABLE, ORDER = (Qt.ItemDataRole.UserRole + n for n in range(1, 6))

THUMBNAIL = QSize(168, 132)

_ROWS_A_TURN = 80
_NUMBER = re.compile(r"\d+")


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
        self._blank = QIcon(blank)
        self._turns = QTimer(self)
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
        self.setRowCount(0)

    def index_of(self, work_id: int | None, column: int = TILE) -> QModelIndex:
        return self.index(self._rows.get(work_id or 0, -1), column)

    def set_icon(self, work_id: int, icon: QIcon | None) -> None:
        self.item(self._rows[work_id]).setIcon(icon or self._blank)

    def _take_turn(self) -> None:
        edited = False
        for _ in range(min(_ROWS_A_TURN, len(self._waiting))):
            work = self.works[self._waiting.popleft()]
            if work.id in self._rows:
                edited = True
                _fill([self.item(self._rows[work.id], n) for n in range(len(_COLUMNS))], work)
            else:
                self._rows[work.id] = self.rowCount()
                cells = [QStandardItem() for _ in _COLUMNS]
                cells[TILE].setIcon(self._blank)
                self.appendRow(_fill(cells, work))
        if edited:
            self.edited.emit()
        if not self._waiting:
            self._turns.stop()
            self.settled.emit()


def _fill(cells: list[QStandardItem], work: WorkEntry) -> list[QStandardItem]:
    texts = [column(work) for column in _COLUMNS.values()]
    for column, (cell, text) in enumerate(zip(cells, texts, strict=True)):
        if text or cell.text():
            cell.setText(text)
            if column >= LABEL:
                cell.setData(_natural(text), ORDER)
    first = cells[TILE]
    first.setData(work.id, ID)
    first.setData(" ".join((*texts[LABEL:], work.author, work.sha256)), SEARCH)
    first.setData(work.role, ROLE)
    first.setData(str(is_comparable(work)), COMPARABLE)
    return cells


def _natural(text: str) -> str:
    """Sorts EX-2 before EX-10."""
    return _NUMBER.sub(lambda number: number.group().zfill(12), text.casefold())
