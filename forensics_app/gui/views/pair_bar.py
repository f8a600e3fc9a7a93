"""The row that picks the two works and starts their comparison."""

from dataclasses import replace

from PySide6.QtCore import QSortFilterProxyModel, Qt
from PySide6.QtWidgets import QComboBox, QCompleter, QListView, QWidget

from forensics_app.gui.questions.settings import departures, edit_settings
from forensics_app.gui.state import catalogue
from forensics_app.gui.state.analysing import compare
from forensics_app.gui.state.marking import Marking
from forensics_app.gui.state.pairing import Pairing
from forensics_app.gui.widgets.plain import Label, button, row, tip
from forensics_app.records.regions import Marks


class PairBar(QWidget):
    def __init__(self, pairing: Pairing, marking: Marking) -> None:
        super().__init__()
        self._pairing, self._marking = pairing, marking
        self._bench = bench = pairing.bench
        self._works = QSortFilterProxyModel(self, filterRole=catalogue.COMPARABLE)
        self._works.setFilterFixedString("True")
        self._works.setSourceModel(bench.catalogue)
        self.a, self.b = self._picker("A, the claimant’s work"), self._picker("B, the accused work")
        self.swap = button("Swap", lambda: pairing.choose(*pairing.ids[::-1]), "Exchange A and B")
        self.settings = button("Settings…", lambda: edit_settings(self, bench))
        self.compare = button("Compare", self._compare, primary=True)
        pickers = Label("A", "a"), (self.a, 1), self.swap, Label("B", "b"), (self.b, 1)
        self.setLayout(row(*pickers, self.settings, self.compare))
        for signal in (
            pairing.changed,
            marking.changed,
            bench.catalogue.settled,
            bench.request_changed,
            bench.case_changed,
        ):
            signal.connect(self._refresh)

    def _picker(self, name: str) -> QComboBox:
        """Typing any part of a label or title narrows the list."""
        picker, view = QComboBox(editable=True), QListView()
        view.setUniformItemSizes(True)
        picker.setView(view)
        picker.setAccessibleName(name)
        picker.setPlaceholderText(name)  # also stops Qt from picking the first work by itself
        picker.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        picker.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        picker.setMinimumContentsLength(12)
        picker.setModel(self._works)
        picker.setModelColumn(catalogue.CAPTION)
        completer, field = picker.completer(), picker.lineEdit()
        assert completer is not None and field is not None
        completer.setFilterMode(Qt.MatchFlag.MatchContains)
        completer.setCompletionMode(QCompleter.CompletionMode.PopupCompletion)
        field.setPlaceholderText(f"Choose {name}")
        field.editingFinished.connect(
            lambda: picker.setEditText(picker.itemText(picker.currentIndex()))
        )
        picker.activated.connect(lambda number: self._pick(picker, number))
        return picker

    def _pick(self, picker: QComboBox, number: int) -> None:
        chosen, (a, b) = self._works.index(number, 0).data(catalogue.ID), self._pairing.ids
        self._pairing.choose(*((chosen, b) if picker is self.a else (a, chosen)))

    def _refresh(self) -> None:
        for picker, work_id in zip((self.a, self.b), self._pairing.ids, strict=True):
            number = self._works.mapFromSource(self._bench.catalogue.index_of(work_id)).row()
            if number != picker.currentIndex():
                picker.setCurrentIndex(number)
        changed = departures(self._bench.request)
        self.settings.setText(f"Settings ({len(changed)} changed)…" if changed else "Settings…")
        self.settings.setToolTip(tip("\n".join(changed) or "Focus, prompt, model and more"))
        self.compare.setText("Compare" if self._marking.marks == Marks() else "Compare with marks")
        self.compare.setEnabled(self._bench.writable and self._pairing.both is not None)
        self.swap.setEnabled(self._pairing.ids != (None, None))

    def _compare(self) -> None:
        if (pair := self._pairing.both) is not None:
            compare(self._pairing, *pair, replace(self._bench.request, marks=self._marking.marks))
            self._pairing.revealed.emit()
