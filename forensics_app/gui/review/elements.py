"""The element chart: the analyst's rows, then the product's proposals."""

from functools import partial

from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from forensics_app.gui.review.state import Reviewing
from forensics_app.gui.shell.pairing import SIDES
from forensics_app.gui.widgets.layout import column, form, panel, row, split
from forensics_app.gui.widgets.plain import Autosave, Choice, Label, Line, button, tip
from forensics_app.gui.widgets.tables import KeyedTable, on_key
from forensics_app.records.regions import Place
from forensics_app.records.review import Element, Proposal, Standing

_COLUMNS = {"No.": 42, "Element": 0, "Standing": 138, "Reason, or basis": 0}
_STANDINGS: dict[Standing, str] = {"shared": "Shared", "different": "Different", "stock": "Stock"}
_STANDINGS_MEAN = (
    "Shared: in both works (key 1). Different: not alike in the two (2). "
    "Stock: in both, but commonplace (3)."
)
_WHY = "Why you mark it so. A final report needs this."
_KEYS = "In the table: T takes, Del strikes, 1 to 3 set the standing, Enter edits the reason."


class Elements(QWidget):
    def __init__(self, reviewing: Reviewing) -> None:
        super().__init__()
        self._reviewing = reviewing
        self.table = rows = KeyedTable("Element chart", _COLUMNS)
        self.new = rows.keyed("New", "N", self._add, "Add an element of your own")
        self.take = rows.keyed("Take", "T", self._take, "Put this proposal on the chart", True)
        self.strike = rows.keyed("Strike", "Del", reviewing.strike, "No report will hold this row")
        self.up = rows.keyed("Up", "Ctrl+Up", partial(reviewing.move, -1), "Number it earlier")
        self.down = rows.keyed("Down", "Ctrl+Down", partial(reviewing.move, 1), "Number it later")
        self.restore = button("", reviewing.restore, "Offer the struck proposals again")
        self.name, self.reason = QLineEdit(), QPlainTextEdit()
        self.reason.setMinimumHeight(44)
        self.standing = Choice("Standing", _STANDINGS)
        self.standing.setToolTip(tip(_STANDINGS_MEAN))
        self._name = Autosave(self.name, reviewing.history, self._save_name)
        self._reason = Autosave(self.reason, reviewing.history, self._save_reason)
        self._places = {side: Line(look="quiet") for side in SIDES}
        self.unplace = {
            side: button(f"Clear in {side.upper()}", partial(reviewing.edit, **{side: None}))
            for side in SIDES
        }
        self._basis = Label(look="quiet", wrap=True)
        self._lay_out()

        rows.chosen.connect(reviewing.choose_row)
        self.standing.activated.connect(lambda: reviewing.edit(standing=self.standing.value))
        for digit, standing in enumerate(_STANDINGS, 1):
            on_key(rows, str(digit), partial(self._mark_as, standing))
        for field, key, following in (
            (rows, "Return", self.reason),
            (self.reason, "Ctrl+Return", rows),
            (self.reason, "Esc", rows),
        ):
            on_key(field, key, following.setFocus)
        self.name.returnPressed.connect(self.reason.setFocus)
        reviewing.changed.connect(self._refresh)

    def begin_naming(self) -> None:
        self.name.setFocus()
        self.name.selectAll()

    def _lay_out(self) -> None:
        buttons = row(self.new, self.take, self.strike, self.up, self.down, None, self.restore)
        self.name.setAccessibleName("Name of the element")
        fields = form({"Element": panel(row((self.name, 1), self.standing)), "Reason": self.reason})
        places = row(*(w for s in SIDES for w in (self.unplace[s], (self._places[s], 1))))
        editor = panel(column((fields, 1), places, self._basis))
        chart = panel(column((self.table, 1), buttons))
        self.setLayout(column(split("review-elements", (chart, 6), (editor, 5))))
        self.setFocusProxy(self.table)

    def _refresh(self) -> None:
        reviewing, rows, chosen = self._reviewing, self._reviewing.rows, self._reviewing.chosen
        cells = [_cells(*each) for each in zip(self._reviewing.tags(), rows, strict=True)]
        proposed = range(len(reviewing.chart.elements), len(rows))
        self.table.show_rows(cells, reviewing.row if chosen else -1, proposed)
        subject = reviewing.review and reviewing.review.run.id, reviewing.row
        self._name.show(chosen.name if chosen else "", subject)
        self._reason.show(chosen.reason if isinstance(chosen, Element) else "", subject)
        self.reason.setPlaceholderText(_WHY if chosen else "")
        self.standing.set_value(chosen.standing if chosen else "shared")
        for side, label in self._places.items():
            label.setText(_where(getattr(chosen, side)) if chosen else "")
        self._basis.setText(chosen.basis if isinstance(chosen, Proposal) else _KEYS)
        self.restore.setText(f"Restore {len(reviewing.chart.struck):,} struck")
        self.restore.setVisible(bool(reviewing.chart.struck))
        self._enable(chosen)

    def _enable(self, chosen: Element | Proposal | None) -> None:
        editable, reviewing = self._reviewing.editable, self._reviewing
        for widget, wanted in (
            (self.new, True),
            (self.restore, True),
            (self.take, isinstance(chosen, Proposal)),
            (self.strike, chosen is not None),
            (self.standing, chosen is not None),
            (self.up, reviewing.can_move(-1)),
            (self.down, reviewing.can_move(1)),
            *((self.unplace[side], bool(chosen and getattr(chosen, side))) for side in SIDES),
        ):
            widget.setEnabled(editable and wanted)
        for field in self.name, self.reason:
            field.setEnabled(chosen is not None)
            field.setReadOnly(not editable)

    def _add(self) -> None:
        self._reviewing.history.settling.emit()
        if self._reviewing.add():
            self.begin_naming()

    def _take(self) -> None:
        if self._reviewing.edit():
            self.reason.setFocus()

    def _mark_as(self, standing: Standing) -> None:
        if self._reviewing.editable:
            self._reviewing.edit(standing=standing)

    def _save_name(self, name: str) -> bool:
        return self._reviewing.edit(name=name.strip())

    def _save_reason(self, reason: str) -> bool:
        return self._reviewing.edit(reason=reason.strip())


def _cells(tag: str, chart_row: Element | Proposal) -> tuple[str, ...]:
    standing = _STANDINGS[chart_row.standing]
    if isinstance(chart_row, Proposal):
        return tag, chart_row.name, f"Proposed: {standing.lower()}", chart_row.basis
    return tag, chart_row.name, standing, chart_row.reason or "(needs a reason)"


def _where(place: Place | None) -> str:
    if place is None:
        return "not marked"
    return place.citation or "outlined"
