"""The element chart: the analyst's rows, then the product's proposals."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QTreeWidgetItem, QWidget

from forensics_app.gui.review.state import Reviewing
from forensics_app.gui.shell.pairing import SIDES
from forensics_app.gui.widgets.dialogs import FormDialog
from forensics_app.gui.widgets.elements import Crops, Cut, cuts_of
from forensics_app.gui.widgets.layout import card, column, form, panel, row, split
from forensics_app.gui.widgets.plain import Autosave, Choice, Label, Line, button, tip
from forensics_app.gui.widgets.tables import KeyedTable, on_key
from forensics_app.jobs.elements import decided, is_struck
from forensics_app.records.regions import Place
from forensics_app.records.review import Element, Proposal, Standing
from forensics_app.reporting.element_names import described

_COLUMNS = {"No.": 40, "Element": 0, "Standing": 130, "Reason, or basis": 0, "": 66, " ": 62}
_ACCEPT, _REJECT = 4, 5  # the columns that decide a proposal at a click
_STANDINGS: dict[Standing, str] = {"shared": "Shared", "different": "Different", "stock": "Stock"}
_STANDINGS_MEAN = (
    "Shared: in both works (key 1). Different: not alike in the two (2). "
    "Stock: in both, but commonplace (3)."
)
_WHY = "Why you mark it so. A final report needs this. Ctrl+Enter goes on to the next."
_OVERRULE = (
    "The software found this in the prior art. Say why it is shared even so. The report prints "
    "the strike, and your reason beside it."
)
_KEYS = "In the table: A accepts, Del rejects, 1 to 3 set the standing, Enter edits the reason."


class Elements(QWidget):
    def __init__(self, reviewing: Reviewing) -> None:
        super().__init__()
        self._reviewing = reviewing
        self.table = rows = KeyedTable("Element chart", _COLUMNS)
        self.new = rows.keyed("New", "N", self._add, "Add an element of your own")
        self.take = rows.keyed("Accept", "A", reviewing.accept, "Put it on the chart", True)
        self.take_all = button("Accept all", reviewing.accept_all, "Each still needs your reason")
        self.strike = rows.keyed("Reject", "Del", reviewing.strike, "No report will hold this row")
        self.up = rows.keyed("Up", "Ctrl+Up", partial(reviewing.move, -1), "Number it earlier")
        self.down = rows.keyed("Down", "Ctrl+Down", partial(reviewing.move, 1), "Number it later")
        self.restore = button("", reviewing.restore, "Offer the rejected proposals again")
        self.name, self.reason = QLineEdit(), QPlainTextEdit()
        self.reason.setFixedHeight(3 * self.fontMetrics().height() + 4)
        self.standing = Choice("Standing", _STANDINGS)
        self.standing.setToolTip(tip(_STANDINGS_MEAN))
        self._name = Autosave(self.name, reviewing.history, self._save_name)
        self._reason = Autosave(self.reason, reviewing.history, self._save_reason)
        self._places = {side: Line(look="quiet") for side in SIDES}
        self.unplace = {
            side: button(f"Clear in {side.upper()}", partial(reviewing.edit, **{side: None}))
            for side in SIDES
        }
        self._basis = Label(wrap=True)
        self.crops = Crops(reviewing.bench.jobs)
        self._lay_out()

        rows.itemClicked.connect(self._decide)
        rows.chosen.connect(reviewing.choose_row)
        self.standing.activated.connect(lambda: self._mark_as(self.standing.value))
        for digit, standing in enumerate(_STANDINGS, 1):
            on_key(rows, str(digit), partial(self._mark_as, standing))
        for field, key, following in (
            (rows, "Return", self.reason),
            (self.reason, "Esc", rows),
        ):
            on_key(field, key, following.setFocus)
        on_key(self.reason, "Ctrl+Return", self._go_on)
        self.name.returnPressed.connect(self.reason.setFocus)
        reviewing.changed.connect(self._refresh)

    def begin_naming(self) -> None:
        self.name.setFocus()
        self.name.selectAll()

    def _lay_out(self) -> None:
        buttons = row(self.take, self.strike, self.take_all, self.new, self.up, self.down)
        buttons.addStretch(1)
        buttons.addWidget(self.restore)
        self.name.setAccessibleName("Name of the element")
        fields = form({"Element": panel(row((self.name, 1), self.standing)), "Reason": self.reason})
        places = row(*(w for s in SIDES for w in (self.unplace[s], (self._places[s], 1))))
        grounds = card(column(self._basis, None, margin=6), "What the software found")
        editor = panel(column((row((self.crops, 1), (grounds, 1)), 3), fields, places))
        chart = panel(column((self.table, 1), buttons))
        self.setLayout(column(split("review-elements", (chart, 1), (editor, 1))))
        self.setFocusProxy(self.table)

    def _refresh(self) -> None:
        reviewing, rows, chosen = self._reviewing, self._reviewing.rows, self._reviewing.chosen
        cells = [_cells(*each) for each in zip(self._reviewing.tags(), rows, strict=True)]
        proposed = range(len(reviewing.chart.elements), len(rows))
        self.table.show_rows(cells, reviewing.row if chosen else -1, proposed)
        for number in proposed:
            self._show_buttons(number)
        self.crops.show_cuts(self._cuts(chosen))
        subject = reviewing.review and reviewing.review.run.id, reviewing.row
        self._name.show(chosen.name if chosen else "", subject)
        self._reason.show(chosen.reason if isinstance(chosen, Element) else "", subject)
        self.reason.setPlaceholderText(_WHY if chosen else "")
        self.standing.set_value(chosen.standing if chosen else "shared")
        for side, label in self._places.items():
            label.setText(_where(getattr(chosen, side)) if chosen else "")
        self._basis.setText(self._grounds(chosen))
        self.restore.setText(f"Restore {len(reviewing.chart.struck):,}")
        self.restore.setVisible(bool(reviewing.chart.struck))
        self._enable(chosen)

    def _grounds(self, chosen: Element | Proposal | None) -> str:
        found, pairing = self._reviewing.found(chosen), self._reviewing.pairing
        said = described(found, pairing.rejected) if found else []
        return "\n".join([chosen.basis, *said] if isinstance(chosen, Proposal) else said or [_KEYS])

    def _show_buttons(self, number: int) -> None:
        item, font = self.table.topLevelItem(number), self.font()
        assert item is not None
        font.setUnderline(True)
        for place, verb in (_ACCEPT, "Accept"), (_REJECT, "Reject"):
            item.setText(place, verb if self._reviewing.editable else "")
            item.setFont(place, font)
            item.setForeground(place, self.palette().link())

    def _decide(self, item: QTreeWidgetItem, place: int) -> None:
        if place in (_ACCEPT, _REJECT) and item.text(place):
            self._reviewing.choose_row(self.table.indexOfTopLevelItem(item))
            (self.take if place == _ACCEPT else self.strike).click()

    def _cuts(self, chosen: Element | Proposal | None) -> list[Cut]:
        pairing, found = self._reviewing.pairing, self._reviewing.found(chosen)
        if chosen is None or (found and (found.a, found.b) == (chosen.a, chosen.b)):
            return cuts_of(pairing, found)
        return list(map(Cut, "AB", pairing.works, (chosen.a, chosen.b), (False, False)))

    def _enable(self, chosen: Element | Proposal | None) -> None:
        editable, reviewing = self._reviewing.editable, self._reviewing
        for widget, wanted in (
            (self.new, True),
            (self.restore, True),
            (self.take, isinstance(chosen, Proposal)),
            (self.take_all, bool(reviewing.proposals)),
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

    def _go_on(self) -> None:
        """To the next element that lacks a reason."""
        reviewing = self._reviewing
        reviewing.history.settling.emit()
        bare = [n for n, one in enumerate(reviewing.chart.elements) if not one.reason]
        if following := [n for n in bare if n > reviewing.row] or bare:
            reviewing.choose_row(following[0])
        else:
            self.table.setFocus()

    def _mark_as(self, standing: Standing) -> None:
        reviewing = self._reviewing
        reviewing.history.settling.emit()
        chosen, result = reviewing.chosen, reviewing.pairing.result
        if not (reviewing.editable and chosen and result):
            return
        element = chosen.accepted() if isinstance(chosen, Proposal) else chosen
        if standing != "shared" or element.overruled or not is_struck(result, element.origin):
            reviewing.edit(standing=standing)
            return
        reason = QPlainTextEdit(element.reason)
        reason.setTabChangesFocus(True)

        def save() -> None:
            fields: dict[str, Any] = {"standing": standing, "reason": reason.toPlainText().strip()}
            decided(result, replace(element, **fields))  # its fault belongs in the dialog
            reviewing.edit(**fields)

        self._refresh()
        FormDialog(self, "Overrule the strike", _OVERRULE, {"Reason": reason}, "Overrule", save)
        reason.setFocus()

    def _save_name(self, name: str) -> bool:
        return self._reviewing.edit(name=name.strip())

    def _save_reason(self, reason: str) -> bool:
        return self._reviewing.edit(reason=reason.strip())


def _cells(tag: str, chart_row: Element | Proposal) -> tuple[str, ...]:
    standing = _STANDINGS[chart_row.standing]
    if isinstance(chart_row, Proposal):
        return (
            tag,
            chart_row.name,
            f"Proposed: {standing.lower()}",
            chart_row.basis.removeprefix(f"{tag}. "),
        )
    standing += ", overruling" if chart_row.overruled else ""
    return tag, chart_row.name, standing, chart_row.reason or "(needs a reason)", "", ""


def _where(place: Place | None) -> str:
    if place is None:
        return "not marked"
    return place.citation or "outlined"
