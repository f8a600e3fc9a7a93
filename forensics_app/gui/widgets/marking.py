"""Marking the hits of a ranking or the rows of a schedule, with undo."""

from functools import partial

from PySide6.QtWidgets import QLineEdit, QWidget

from forensics_app.gui.shell.workbench import History, Workbench
from forensics_app.gui.widgets.layout import column, row, undo_redo
from forensics_app.gui.widgets.plain import button
from forensics_app.gui.widgets.tables import Cell, LongTable, on_key
from forensics_app.records.review import HitMark, Relevance

MARK_HINT = "Yours. Keys: R relevant, I irrelevant, U unsure, Delete to clear"

_RELEVANCES: tuple[Relevance, ...] = "relevant", "unsure", "irrelevant"


def mark_cell(mark: HitMark | None) -> Cell:
    if mark is None:
        return Cell("", len(_RELEVANCES))
    return Cell(mark.relevance.capitalize(), _RELEVANCES.index(mark.relevance), mark.reason)


class Marking(QWidget):
    """Marks the chosen row of a table. Its history lasts while one search is shown."""

    def __init__(self, bench: Workbench, table: LongTable, mark_column: int) -> None:
        super().__init__()
        self._bench, self._table, self._column = bench, table, mark_column
        self._search_id: int | None = None
        self._marks: dict[int, HitMark] = {}
        self.history = History(bench, self)
        self._buttons = [
            button(text, partial(self._mark, relevance), f"In the table, press {key}")
            for relevance, text, key in (
                *((each, each.capitalize(), each[0].upper()) for each in _RELEVANCES),
                (None, "Clear", "Delete"),
            )
        ]
        self.reason = QLineEdit(placeholderText="Your reason for the mark (optional)")
        self.reason.setAccessibleName("Reason for the mark")
        self.setLayout(column(row(*self._buttons), row((self.reason, 1), undo_redo(self.history))))

        keys: dict[str, Relevance | None] = {each[0]: each for each in _RELEVANCES}
        for key, relevance in (keys | {"Del": None, "Backspace": None}).items():
            on_key(table, key, partial(self._mark_and_go_on, relevance))
        for signal in self.reason.editingFinished, self.history.settling:
            signal.connect(self._save_reason)
        for signal in table.chosen, bench.case_changed:
            signal.connect(self._describe)

    def show_marks(self, search_id: int | None, marks: dict[int, HitMark]) -> None:
        """`marks` are by rank, and are kept up to date. A running search has no identifier."""
        if search_id != self._search_id:
            self.history.clear()
        self._search_id, self._marks = search_id, marks
        self._describe()

    @property
    def _rank(self) -> int | None:
        """Of the chosen row, if it can be marked."""
        number = self._table.number
        return number + 1 if number is not None and self._search_id else None

    def _mark(self, relevance: Relevance | None) -> bool:
        if (rank := self._rank) is None or not self._bench.writable:
            return False
        mark = HitMark(rank, relevance, self.reason.text().strip()) if relevance else None
        return self.history.make(partial(self._save, rank), self._marks.get(rank), mark)

    def _mark_and_go_on(self, relevance: Relevance | None) -> None:
        below = self._table.number_below()  # first, since a mark may move its row
        if self._mark(relevance) and relevance is not None and below is not None:
            self._table.choose(below)

    def _save_reason(self) -> None:
        if mark := self._marks.get(self._rank or 0):
            self._mark(mark.relevance)

    def _save(self, rank: int, mark: HitMark | None) -> None:
        """It chooses the row, so that an undo shows what it changed."""
        assert self._search_id is not None
        relevance, reason = (mark.relevance, mark.reason) if mark else (None, "")
        self._bench.case.review.mark_hit(self._search_id, rank, relevance, reason)
        self._marks.pop(rank, None)
        if mark is not None:
            self._marks[rank] = mark
        self._table.put(rank - 1, self._column, mark_cell(mark))
        self._table.choose(rank - 1)
        self._describe()
        self._bench.review_changed.emit()

    def _describe(self) -> None:
        mark, writable = self._marks.get(self._rank or 0), self._bench.writable
        for each in self._buttons:
            each.setEnabled(writable and self._rank is not None)
        self.reason.setText(mark.reason if mark else "")
        self.reason.setEnabled(writable and mark is not None)
