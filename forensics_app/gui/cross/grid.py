"""The grid of a schedule: the claimant's works down the side, and the accused files across."""

from collections import defaultdict
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QTableView

from forensics_app.gui.widgets.plain import tip
from forensics_app.gui.widgets.theme import colours
from forensics_app.records.schedule import Schedule, Use
from forensics_app.records.search import Member
from forensics_app.reporting import schedule_wording as words
from forensics_app.reporting.search_wording import brief_names, title
from forensics_app.reporting.wording import count

_Role = Qt.ItemDataRole
_Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()

_COLUMN_WIDTH, _SIDE_WIDTH = 112, 170
_MOST_PAGES, _MOST_HINTED = 3, 12


class _Cells(QAbstractTableModel):
    def __init__(self, view: QTableView) -> None:
        super().__init__(view)
        self._view = view
        self.uses: tuple[Use, ...] = ()
        self.down: list[Member] = []
        self.across: list[Member] = []
        self._names: dict[str, str] = {}
        self.numbers: dict[tuple[int, int], list[int]] = {}  # of each cell's rows, from 0

    def fill(self, schedule: Schedule | None, everything: bool) -> None:
        self.beginResetModel()
        self.uses = schedule.uses if schedule else ()
        down = {use.a.work.sha256: use.a.work for use in self.uses}
        across = {use.b.work.sha256: use.b.work for use in self.uses}
        if schedule and everything:
            down |= {one.sha256: one for one in words.files(schedule.claimant)}
            across |= {one.sha256: one for one in words.files(schedule.accused)}
        self.down, self.across = list(down.values()), list(across.values())
        self._names = brief_names(self.down) | brief_names(self.across)
        row, column = ({key: n for n, key in enumerate(side)} for side in (down, across))
        self.numbers = defaultdict(list)
        for number, use in enumerate(self.uses):
            self.numbers[row[use.a.work.sha256], column[use.b.work.sha256]].append(number)
        self.endResetModel()

    def rowCount(self, parent: _Index = _ROOT) -> int:
        return len(self.down)

    def columnCount(self, parent: _Index = _ROOT) -> int:
        return len(self.across)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        is_across = orientation == Qt.Orientation.Horizontal
        member = (self.across if is_across else self.down)[section]
        if role == _Role.DisplayRole and is_across:
            room = self._view.columnWidth(section) - 12
            return f"{member.label}\n{self._fitted(member, room)}"
        if role == _Role.DisplayRole:
            return f"{member.label}  {self._fitted(member, _SIDE_WIDTH)}"
        return tip(title(member)) if role == _Role.ToolTipRole else None

    def data(self, index: _Index, role: int = 0) -> Any:
        if not (numbers := self.numbers.get((index.row(), index.column()))):
            return None
        uses = [self.uses[number] for number in numbers]
        match role:
            case _Role.DisplayRole:
                return _in_brief(uses)
            case _Role.ToolTipRole:
                lines = (
                    f"Row {n + 1}: {words.finding(use)}; {words.cited(use.b)}"
                    for n, use in zip(numbers[:_MOST_HINTED], uses, strict=False)
                )
                return tip("\n".join(lines))
            case _Role.TextAlignmentRole:
                return Qt.AlignmentFlag.AlignCenter
            case _Role.BackgroundRole if any(map(words.is_match, uses)):
                tint = QColor(colours().b)
                tint.setAlpha(70)
                return tint
        return None

    def _fitted(self, member: Member, width: int) -> str:
        name = self._names[member.name]
        return self._view.fontMetrics().elidedText(name, Qt.TextElideMode.ElideMiddle, width)


def _in_brief(uses: list[Use]) -> str:
    matches = list(filter(words.is_match, uses))
    if not matches:
        return count(len(uses), "lead")
    pages = [use.b.page for use in matches if use.b.page and not use.b.citation.count("›")]
    if len(set(pages)) == len(matches) <= _MOST_PAGES:
        return f"p. {', '.join(map(str, pages))}"
    return count(len(matches), "use")


class Grid(QTableView):
    picked = Signal(int)  # the number of a row of the schedule, from 0

    def __init__(self) -> None:
        super().__init__()
        self._cells, self._number = _Cells(self), -1
        self.setAccessibleName("The claimant’s works against the accused files")
        self.setModel(self._cells)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setTabKeyNavigation(False)
        self.horizontalHeader().setDefaultSectionSize(_COLUMN_WIDTH)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 8)
        self.selectionModel().currentChanged.connect(lambda index: self._pick(index, False))
        self.activated.connect(lambda index: self._pick(index, True))

    def show_schedule(self, schedule: Schedule | None, everything: bool) -> None:
        """Files with no row come last, and only with `everything`."""
        self._cells.fill(schedule, everything)

    def point_out(self, number: int | None) -> None:
        self._number = -1 if number is None else number
        for cell, numbers in self._cells.numbers.items():
            if number in numbers:
                self.setCurrentIndex(self._cells.index(*cell))

    def _pick(self, index: QModelIndex, go_on: bool) -> None:
        """A cell's first row; or, to `go_on`, the one after the chosen row."""
        numbers = self._cells.numbers.get((index.row(), index.column()), [])
        if self._number in numbers:
            if go_on:
                self.picked.emit(numbers[(numbers.index(self._number) + 1) % len(numbers)])
        elif numbers:
            self.picked.emit(numbers[0])
