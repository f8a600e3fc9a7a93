"""Tables and lists: plain, sortable, decided from the keyboard, or ticked."""

from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from PySide6.QtCore import QSignalBlocker, QSortFilterProxyModel, Qt, QTimer, Signal
from PySide6.QtGui import QIcon, QImage, QKeySequence, QPixmap, QShortcut, QStandardItemModel
from PySide6.QtWidgets import (
    QAbstractItemView,
    QHeaderView,
    QListWidget,
    QPushButton,
    QTreeView,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from forensics_app.gui.shell.catalogue import BETWEEN_TURNS, adding_rows, drop_rows
from forensics_app.gui.widgets.plain import button, tip

_ORDER = Qt.ItemDataRole.UserRole + 1
_HINT, _PICTURE = Qt.ItemDataRole.ToolTipRole, Qt.ItemDataRole.DecorationRole
_ROWS_A_TURN = 100


def as_table(view: QTreeView, name: str) -> None:
    view.setAccessibleName(name)
    view.setRootIsDecorated(False)
    view.setUniformRowHeights(True)
    view.setAlternatingRowColors(True)
    view.setAllColumnsShowFocus(True)
    view.header().setMinimumSectionSize(40)
    view.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)


def table(name: str, columns: Mapping[str, int]) -> QTreeWidget:
    """`columns` gives each heading its width."""
    made = QTreeWidget()
    as_table(made, name)
    made.setHeaderLabels(list(columns))
    for column_number, width in enumerate(columns.values()):
        made.setColumnWidth(column_number, width)
    return made


@dataclass(frozen=True)
class Cell:
    text: str
    order: float | None = None  # what it is sorted by, if not its text
    hint: str = ""
    picture: QImage | None = None


class LongTable(QTreeView):
    """A sortable table of thousands of rows, each known by its place in what `fill` was given."""

    chosen = Signal()

    def __init__(self, name: str, columns: Mapping[str, int], hints: Mapping[str, str]) -> None:
        super().__init__()
        as_table(self, name)
        self._cells = QStandardItemModel(0, len(columns), self)
        self._sorted = QSortFilterProxyModel(self, sortRole=_ORDER)
        self._sorted.setSourceModel(self._cells)
        self.setModel(self._sorted)
        self._cells.setHorizontalHeaderLabels(list(columns))
        for number, (heading, width) in enumerate(columns.items()):
            if hint := hints.get(heading):
                self._cells.setHeaderData(number, Qt.Orientation.Horizontal, tip(hint), _HINT)
            self.setColumnWidth(number, width)
        self.header().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.setSortingEnabled(True)
        self._waiting: Iterator[Iterable[Cell]] = iter(())
        self._turns = QTimer(self, interval=BETWEEN_TURNS)
        self._turns.timeout.connect(self._take_turn)
        self.selectionModel().currentRowChanged.connect(lambda: self.chosen.emit())

    @property
    def number(self) -> int | None:
        """The number of the chosen row."""
        index = self._sorted.mapToSource(self.currentIndex())
        return index.row() if index.isValid() else None

    def fill(self, rows: Iterable[Iterable[Cell]]) -> None:
        """The first rows come at once. `rows` is read as the rest are needed."""
        self.selectionModel().reset()
        drop_rows(self._cells)
        self._waiting = iter(rows)
        self._turns.start()
        self._take_turn()

    def choose(self, number: int) -> None:
        self.setCurrentIndex(self._sorted.mapFromSource(self._cells.index(number, 0)))

    def put(self, number: int, column: int, cell: Cell) -> None:
        index, picture = self._cells.index(number, column), cell.picture
        for role, value in (
            (Qt.ItemDataRole.DisplayRole, cell.text),
            (_HINT, tip(cell.hint) if cell.hint else None),
            (_PICTURE, None if picture is None else QIcon(QPixmap.fromImage(picture))),
            (_ORDER, cell.text.casefold() if cell.order is None else float(cell.order)),
        ):
            self._cells.setData(index, value, role)

    def number_below(self) -> int | None:
        """The number of the row that is shown beneath the chosen one."""
        index = self._sorted.mapToSource(self.indexBelow(self.currentIndex()))
        return index.row() if index.isValid() else None

    def _take_turn(self) -> None:
        rows = list(islice(self._waiting, _ROWS_A_TURN))
        if rows:
            with adding_rows(self._cells, len(rows)) as first:
                for number, cells in enumerate(rows, first):
                    for column, cell in enumerate(cells):
                        self.put(number, column, cell)
        if len(rows) < _ROWS_A_TURN:
            self._turns.stop()


class KeyedTable(QTreeWidget):
    """A table whose rows are decided from the keyboard."""

    chosen = Signal(int)  # by the user

    def __init__(self, name: str, columns: Mapping[str, int]) -> None:
        """Columns of width 0 share the room that the others leave."""
        super().__init__()
        as_table(self, name)
        self.setHeaderLabels(list(columns))
        self.header().setStretchLastSection(False)
        for number, width in enumerate(columns.values()):
            if width:
                self.setColumnWidth(number, width)
            else:
                self.header().setSectionResizeMode(number, QHeaderView.ResizeMode.Stretch)
        self._showing = False
        self.itemSelectionChanged.connect(self._tell_choice)

    def show_rows(
        self,
        rows: Sequence[Sequence[str]],
        chosen: int,
        open_rows: Container[int] = (),
        heads: Container[int] = (),
    ) -> None:
        """Rows that await a decision are in italics, and those that head a group in bold.

        Items are kept, as a click may be on one.
        """
        self._showing = True
        while self.topLevelItemCount() > len(rows):
            self.takeTopLevelItem(len(rows))
        font = self.font()
        for number, cells in enumerate(rows):
            item = self.topLevelItem(number) or QTreeWidgetItem(self)
            font.setItalic(number in open_rows)
            font.setBold(number in heads)
            for column, text in enumerate(cells):
                item.setText(column, " ".join(text.split()))
                item.setToolTip(column, text and tip(text))
                item.setFont(column, font)
        self.setCurrentIndex(self.model().index(chosen, 0))
        if chosen < 0:
            self.clearSelection()
        self.scrollTo(self.currentIndex())
        self._showing = False

    def keyed(
        self, text: str, key: str, act: Callable[[], object], hint: str, primary: bool = False
    ) -> QPushButton:
        """A button that `key` presses while the table has the focus."""
        made = button(text, act, f"{hint}\nKey: {key}", primary)
        on_key(self, key, made.click)
        return made

    def keyboardSearch(self, search: str) -> None:
        """Letters are commands here, so a stray one must not move the choice."""

    def _tell_choice(self) -> None:
        if not self._showing and (items := self.selectedItems()):
            self.chosen.emit(self.indexOfTopLevelItem(items[0]))


def on_key(widget: QWidget, key: str, act: Callable[[], object]) -> None:
    """A key that is held down acts once: each decision must be made on its own."""
    shortcut = QShortcut(QKeySequence(key), widget, autoRepeat=False)
    shortcut.setContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
    shortcut.activated.connect(act)


class TickList(QListWidget):
    """Offers values under names, any number of which can be ticked."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self._options: Mapping[Any, str] = {}

    @property
    def ticked(self) -> list[Any]:
        return [
            value
            for n, value in enumerate(self._options)
            if self.item(n).checkState() == Qt.CheckState.Checked
        ]

    def offer(self, options: Mapping[Any, str], ticked: Container[Any]) -> None:
        """Keeps the items if the options are the same, since a click may be on one."""
        with QSignalBlocker(self):
            if options != self._options:
                self._options = options
                self.clear()
                self.addItems(list(options.values()))
            for n, value in enumerate(options):
                state = Qt.CheckState.Checked if value in ticked else Qt.CheckState.Unchecked
                self.item(n).setCheckState(state)
