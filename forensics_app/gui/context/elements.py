"""Each shared element beside the part of an earlier work that is most like it."""

from functools import partial

from PySide6.QtWidgets import QPlainTextEdit, QWidget

from forensics_app.gui.shell.pairing import Loaded, Pairing, load
from forensics_app.gui.widgets.dialogs import FormDialog
from forensics_app.gui.widgets.elements import Crops, Cut, cuts_of, found_elements
from forensics_app.gui.widgets.layout import card, column, panel, row, split
from forensics_app.gui.widgets.plain import Choice, Label, button
from forensics_app.gui.widgets.tables import KeyedTable
from forensics_app.jobs import elements
from forensics_app.jobs.review import overrule_claim
from forensics_app.records.filtration import FilteredElement, FilteredPhrase, Sighting
from forensics_app.records.regions import Place
from forensics_app.records.review import Chart, Element
from forensics_app.reporting import wording
from forensics_app.reporting.element_names import title_of

_COLUMNS = {"No.": 52, "Element, and what A and B share of it": 0, "Outcome": 130, "Found in": 130}
_OUTCOMES = {"struck": "Struck", "doubtful": "Doubtful", "survives": "Not found"}
_MEANINGS = {
    "struck": "The software finds {what} in {name}.",
    "doubtful": "The software cannot rule out {what} in {name}.",
    "survives": "No one part of these earlier works was found to show {what}. That does not make "
    "it new.",
}
_WHY = (
    "The software found {what} in {name}. Say why you do not accept that. The report prints "
    "the strike, and your reason beside it."
)

Row = FilteredElement | FilteredPhrase


class StruckElements(QWidget):
    def __init__(self, pairing: Pairing) -> None:
        super().__init__()
        self._pairing, self._bench = pairing, pairing.bench
        self._rows: list[tuple[FilteredElement, Row]] = []
        self._number, self._chart = 0, Chart()
        self._earlier: Loaded | None = None
        self.table = KeyedTable("Shared elements, and what the earlier works have", _COLUMNS)
        self.crops = Crops(self._bench.jobs, ("A", "B", "the earlier work"))
        self.sighting = Choice("Earlier work to show", {}).shrinkable()
        self.heading, self.words = Label("", "heading", True), Label(wrap=True)
        self.overruling = Label(look="warning", wrap=True)
        self.overrule = self.table.keyed("Overrule…", "O", self._ask_why, "With your reason")
        self.withdraw = button("Let the strike stand", self._withdraw)
        sheet = card(column(self.heading, self.words, self.overruling, None, margin=10), "Outcome")
        side = panel(column((sheet, 1), row((self.sighting, 1), self.overrule, self.withdraw)))
        beneath = split("struck-beneath", (self.table, 6), (side, 5))
        self.setLayout(column(split("struck", (self.crops, 1), (beneath, 1), upright=True)))
        self.table.chosen.connect(self._choose)
        self.sighting.activated.connect(self._show_crops)
        pairing.changed.connect(self._list)
        self._bench.review_changed.connect(self._read_chart)
        for signal in pairing.verdicts_changed, self._bench.catalogue.edited:
            signal.connect(self._refresh)

    @property
    def _row(self) -> Row | None:
        return self._rows[self._number][1] if self._rows else None

    def _list(self) -> None:
        filtration, self._rows, self._earlier = self._pairing.filtration, [], None
        for element in filtration.elements if filtration else ():
            claims = (p for p in filtration.phrases if p.column == "common") if filtration else ()
            own = (p for p in claims if element.element in p.description.elements)
            self._rows += [(element, element), *((element, one) for one in own)]
        self._chart = Chart()
        self._read_chart()
        self._choose(0)

    def _read_chart(self) -> None:
        def arrive(chart: Chart) -> None:
            self._chart = chart
            self._refresh()

        self._bench.jobs.void(self)
        if self._rows and (run := self._pairing.run):
            self._bench.jobs.fetch(self, partial(self._bench.case.review.chart, run.id), arrive)

    def _choose(self, number: int) -> None:
        self._number, names = number, self._pairing.earlier_names
        seen = _sightings(self._row) if self._row else ()
        self.sighting.offer({one: f"Show {names[one.earlier]}" for one in seen})
        self.sighting.setEnabled(len(seen) > 1)
        self._refresh()
        self._show_crops()

    def _refresh(self) -> None:
        chosen = self._row
        heads = [n for n, (element, one) in enumerate(self._rows) if one is element]
        self.table.show_rows([self._cells(one) for _, one in self._rows], self._number, (), heads)
        self.heading.setText(" · ".join(self._cells(chosen)[:2]) if chosen else "")
        self.words.setText(self._worded(_MEANINGS[chosen.status], chosen) if chosen else "")
        reason = self._reason(chosen) if chosen else ""
        self.overruling.say(reason and f"You overrule this: {reason}")
        self.overrule.setEnabled(
            bool(chosen and chosen.status == "struck" and self._bench.writable)
        )
        self.withdraw.setVisible(bool(reason) and self._bench.writable)

    def _cells(self, one: Row) -> tuple[str, ...]:
        pairing = self._pairing
        seen = () if one.status == "survives" else _sightings(one)
        names = ", ".join(dict.fromkeys(pairing.earlier_names[each.earlier] for each in seen))
        outcome = "Overruled by you" if self._reason(one) else _OUTCOMES[one.status]
        if isinstance(one, FilteredElement):
            name = title_of(found_elements(pairing)[one.element], pairing.rejected)
            return one.element, name, outcome.replace("Not found", "Not found whole"), names
        if one.description.id in pairing.rejected:
            outcome = "Rejected by you"
        return wording.identifier(one.description), f"“{one.description.text}”", outcome, names

    def _worded(self, template: str, one: Row) -> str:
        names = (self._pairing.earlier_names[each.earlier] for each in _sightings(one))
        what = "this" if isinstance(one, FilteredPhrase) else "all that A and B share here"
        return template.format(name=next(names, "the prior art"), what=what)

    def _reason(self, one: Row) -> str:
        """Why the analyst overrules it. Empty if they do not."""
        if one.status != "struck" or self._pairing.result is None:
            return ""
        if isinstance(one, FilteredPhrase):
            check = self._pairing.checks.get(one.description.id)
            return check.overruled if check else ""
        charted = self._charted(one)
        return charted.reason if charted and charted.overruled else ""

    def _charted(self, one: FilteredElement) -> Element | None:
        result = self._pairing.result
        number = result and elements.row_of(self._chart, result, one.element)
        return elements.numbered(self._chart, number) if number else None

    def _show_crops(self) -> None:
        pairing, filtration = self._pairing, self._pairing.filtration
        element = (
            found_elements(pairing)[self._rows[self._number][0].element] if self._rows else None
        )
        cuts, seen = cuts_of(pairing, element), self.sighting.value
        self._bench.jobs.void("earlier work")
        if filtration is None or seen is None:
            self.crops.show_cuts([*cuts, Cut("Not found in the earlier works")] if cuts else [])
            return
        earlier = filtration.earlier[seen.earlier]
        title = f"Earlier: {pairing.earlier_names[seen.earlier]} ({earlier.date or 'undated'})"
        work_id = pairing.others.get(earlier.ref.digest)

        def arrive(work: Loaded) -> None:
            self._earlier = work
            self.crops.show_cuts([*cuts, Cut(title, work, seen.place or Place())])

        self.crops.show_cuts([*cuts, Cut(title)])
        if work_id:
            read = partial(load, self._bench.case, work_id, earlier.ref.digest, self._earlier)
            self._bench.jobs.fetch("earlier work", read, arrive)

    def _ask_why(self) -> None:
        if (chosen := self._row) is None:
            return
        charted = self._charted(chosen) if isinstance(chosen, FilteredElement) else None
        reason = QPlainTextEdit(charted.reason if charted else self._reason(chosen))
        reason.setTabChangesFocus(True)

        def save() -> None:
            self._overrule(chosen, reason.toPlainText())

        words = self._worded(_WHY, chosen)
        FormDialog(self, "Overrule the strike", words, {"Reason": reason}, "Overrule", save)
        reason.setFocus()

    def _withdraw(self) -> None:
        with self._bench.faults_shown():
            if self._row is not None:
                self._overrule(self._row, None)

    def _overrule(self, one: Row, reason: str | None) -> None:
        assert self._pairing.run is not None
        if isinstance(one, FilteredElement):
            elements.overrule(self._bench.case, self._pairing.run.id, one.element, reason)
        else:
            overrule_claim(self._bench.case, self._pairing.run.id, one.description.id, reason)
        self._bench.review_changed.emit()


def _sightings(one: Row) -> tuple[Sighting, ...]:
    return one.closest if isinstance(one, FilteredElement) else one.shown_by + one.maybe_shown_by
