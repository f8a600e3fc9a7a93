"""The Works page: a grid or a table, with the chosen work's details beside it."""

from functools import partial
from itertools import islice

from PySide6.QtCore import QPoint, QSize, QSortFilterProxyModel, Qt, QTimer
from PySide6.QtGui import QIcon, QImage, QPaintEvent, QPalette, QPixmap, QResizeEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QLineEdit,
    QListView,
    QMenu,
    QTreeView,
    QTreeWidgetItem,
    QWidget,
)

from forensics_app.gui.shell import catalogue
from forensics_app.gui.shell.catalogue import ID, THUMBNAIL, tiles
from forensics_app.gui.shell.pairing import Pairing
from forensics_app.gui.shell.workbench import Workbench
from forensics_app.gui.widgets.layout import column, empty_state, panel, row, split, stack
from forensics_app.gui.widgets.plain import Choice, Label, button, tip
from forensics_app.gui.widgets.tables import as_table, table
from forensics_app.gui.works import dialogs
from forensics_app.gui.works.details import Details
from forensics_app.gui.works.dialogs import add_paths, purge_unread
from forensics_app.gui.works.state import assign_role
from forensics_app.records.case import Role, WorkEntry
from forensics_app.reporting.wording import count

_COLUMN_WIDTHS = 70, 170, 210, 90, 80, 90, 90, 90, 240

_CELL = QSize(176, 192)  # at its narrowest
_MOST_KEPT = 400

_MOST_LISTED = 1000


class _Found(QSortFilterProxyModel):
    """Leaves sorting to its source, so that no letter of a search sorts the works again."""

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self.sourceModel().sort(column, order)


class WorksView(QWidget):
    def __init__(self, pairing: Pairing) -> None:
        super().__init__()
        self._pairing = pairing
        self._bench = bench = pairing.bench
        self._of_role = QSortFilterProxyModel(
            self, filterRole=catalogue.ROLE, sortRole=catalogue.ORDER
        )
        self._of_role.setSourceModel(bench.catalogue)
        self.found = _Found(self, filterRole=catalogue.SEARCH)
        self.found.setFilterCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        self.found.setSourceModel(self._of_role)

        self.grid, self.table = WorkGrid(bench), QTreeView()
        self._set_up_lists()
        self.details, self.unread = Details(bench), UnreadFiles(bench)
        advice = "Drop pictures, texts or whole folders on this window, or choose Add files."
        no_match = empty_state("Nothing matches", "Clear the search, or show every role.")
        self._pages = stack(self.grid, self.table, empty_state("No works yet", advice), no_match)
        lists = split("works-unread", (self._pages, 4), (self.unread, 1), upright=True)
        body = split("works-details", (lists, 11), (self.details, 4))
        self.setLayout(column(self._tool_row(), (body, 1), margin=8))

        self._tidy = QTimer(self, singleShot=True, interval=0)  # one refresh for a burst of rows
        self._tidy.timeout.connect(self._refresh)
        for signal in (
            self.found.rowsInserted,
            self.found.rowsRemoved,
            self.found.modelReset,
            self.grid.selectionModel().selectionChanged,
            self.layout_choice.currentIndexChanged,
            bench.catalogue.settled,
            bench.case_changed,
        ):
            signal.connect(lambda *_: self._tidy.start())

    def selected(self) -> list[WorkEntry]:
        works, selection = self._bench.catalogue.works, self.grid.selectionModel().selection()
        ids = dict.fromkeys(
            self.found.index(n, 0).data(catalogue.ID)
            for stretch in map(selection.at, range(selection.count()))
            for n in range(stretch.top(), stretch.bottom() + 1)
        )
        return [works[id] for id in ids if id in works]

    def _set_up_lists(self) -> None:
        as_table(self.table, "Works as a table")
        for view in self.grid, self.table:
            view.setModel(self.found)
            view.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
            view.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
            view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
            view.customContextMenuRequested.connect(partial(self._offer_roles, view))
            view.activated.connect(lambda: self.details.preview.click())
        self.table.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.table.setSelectionModel(self.grid.selectionModel())
        for hidden in range(catalogue.LABEL):
            self.table.hideColumn(hidden)
        for n, width in enumerate(_COLUMN_WIDTHS, catalogue.LABEL):
            self.table.setColumnWidth(n, width)
        self.table.header().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.table.setSortingEnabled(True)

    def _tool_row(self) -> QWidget:
        bench = self._bench
        self.add_files = button("Add files…", lambda: dialogs.add_files(self, bench), primary=True)
        self.add_folder = button("Add a folder…", lambda: dialogs.add_folder(self, bench))
        self.roles = QMenu("Set the role", self)
        for role, name in catalogue.ROLE_NAMES.items():
            self.roles.addAction(name, partial(self._assign, role))
        self._set_role = button("Set the role", lambda: None, "Of every selected work")
        self._set_role.setMenu(self.roles)
        self.compare = button("Compare these two", self._compare, "Select two works first")
        self.search = QLineEdit(placeholderText="Search", clearButtonEnabled=True)
        self.search.setAccessibleName("Search the works")
        self.search.textChanged.connect(self.found.setFilterFixedString)
        self.role = Choice("Role to show", {"": "Every role", **catalogue.ROLE_NAMES})
        self.role.currentIndexChanged.connect(
            lambda: self._of_role.setFilterFixedString(self.role.value)
        )
        layouts = {"grid": "Thumbnails", "table": "Table"}
        self.layout_choice = Choice("Layout", layouts, bench.preferences.word("works"))
        self.layout_choice.activated.connect(
            lambda: bench.preferences.keep("works", self.layout_choice.value)
        )
        self.tally = Label(look="quiet")
        tools = self.add_files, self.add_folder, self._set_role, self.compare
        return panel(row(*tools, None, self.tally, (self.search, 1), self.role, self.layout_choice))

    def _refresh(self) -> None:
        total, shown = self._bench.catalogue.rowCount(), self.found.rowCount()
        selected = self.selected()
        works = count(total, "work")
        self.tally.setText(works if shown == total else f"{shown:,} of {works}")
        self._pages.setCurrentIndex(
            self.layout_choice.currentIndex() if shown else 3 if total else 2
        )
        writable = self._bench.writable
        self.add_files.setEnabled(writable)
        self.add_folder.setEnabled(writable)
        self._set_role.setEnabled(writable and bool(selected))
        self.compare.setEnabled(len(selected) == 2 and all(map(catalogue.is_comparable, selected)))
        self.details.show_work(selected[0] if len(selected) == 1 else None)

    def _offer_roles(self, view: QAbstractItemView, place: QPoint) -> None:
        if self._set_role.isEnabled():
            self.roles.popup(view.viewport().mapToGlobal(place))

    def _assign(self, role: Role) -> None:
        assign_role(self._bench, [work.id for work in self.selected()], role)

    def _compare(self) -> None:
        a, b = sorted(
            self.selected(), key=lambda work: (work.role != "claimant", work.role == "accused")
        )
        self._pairing.choose(a.id, b.id)
        self._pairing.revealed.emit()


class WorkGrid(QListView):
    """Works as thumbnails. Only those in view are read, and only a few hundred are kept."""

    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self._bench = bench
        self._drawn: dict[int, None] = {}  # in order of arrival
        self.setAccessibleName("Works as thumbnails")
        self.setViewMode(QListView.ViewMode.IconMode)
        self.setMovement(QListView.Movement.Static)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.setUniformItemSizes(True)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setIconSize(THUMBNAIL)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setViewportMargins(0, 8, 0, 0)
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.setAutoFillBackground(True)
        self._pause = QTimer(self, singleShot=True, interval=60)
        self._pause.timeout.connect(self._fetch_visible)
        bench.catalogue.modelReset.connect(lambda: self._drawn.clear())

    def resizeEvent(self, event: QResizeEvent) -> None:
        room = self.viewport().width() - 2
        self.setGridSize(QSize(room // max(room // _CELL.width(), 1), _CELL.height()))
        super().resizeEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self._pause.isActive():
            self._pause.start()

    def _fetch_visible(self) -> None:
        size, cell = self.viewport().size(), self.gridSize()
        ids = dict.fromkeys(
            self.indexAt(QPoint(x, y)).data(ID)
            for y in range(0, size.height() + cell.height() // 3, cell.height() // 3)
            for x in range(cell.width() // 2, size.width(), cell.width())
        )
        works = self._bench.catalogue.works
        wanted = [id for id in ids if id in works and id not in self._drawn]
        if wanted:
            self._drawn |= dict.fromkeys(wanted)
            read = partial(tiles, self._bench.case, wanted, self.devicePixelRatioF())
            self._bench.jobs.submit("", lambda _: read(), self._show_tiles, "view")

    def _show_tiles(self, drawn: dict[int, QImage]) -> None:
        catalogue = self._bench.catalogue
        for work_id, tile in drawn.items():
            if work_id in self._drawn:
                catalogue.set_icon(work_id, QIcon(QPixmap.fromImage(tile)))
        for work_id in list(self._drawn)[:-_MOST_KEPT]:
            del self._drawn[work_id]
            catalogue.set_icon(work_id, None)


class UnreadFiles(QWidget):
    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self._bench = bench
        self._heading = Label(look="warning")
        self.files = table("Files that could not be read", {"File": 200, "Cause and fix": 400})
        hint = "With a password or other choices, or after fixing the files"
        self.retry = button("Try again…", lambda: add_paths(self, bench, list(bench.unread)), hint)
        purge = button(
            "Purge one…", lambda: purge_unread(self, bench), "Erase its name from the case"
        )
        top = row(self._heading, None, self.retry, purge, button("Dismiss", self._dismiss))
        self.setLayout(column(top, self.files))
        self._listed: list[object] = []
        bench.unread_changed.connect(self._refresh)
        self.hide()

    def _refresh(self) -> None:
        unread = self._bench.unread
        first = f"; the first {_MOST_LISTED:,} are listed" if len(unread) > _MOST_LISTED else ""
        self._heading.setText(f"{count(len(unread), 'file')} could not be read{first}")
        self.setVisible(bool(unread))
        files = list(islice(unread.values(), _MOST_LISTED))
        if files[: len(self._listed)] != self._listed:
            self.files.clear()
        for file in files[self.files.topLevelItemCount() :]:
            item = QTreeWidgetItem(self.files, [file.path.name, " ".join(file.notes)])
            item.setToolTip(0, tip(str(file.path)))
            item.setToolTip(1, tip(item.text(1)))
        self._listed = list(files)

    def _dismiss(self) -> None:
        self._bench.unread.clear()
        self._bench.unread_changed.emit()
