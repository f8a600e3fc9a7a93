"""A run's elements on the Compare page: which is chosen, their list, and what is said of one."""

from itertools import chain

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from forensics_app.gui.shell.pairing import Pairing
from forensics_app.gui.widgets.elements import Crops, cuts_of, found_elements
from forensics_app.gui.widgets.layout import card, column, split
from forensics_app.gui.widgets.plain import Label, Look, tip
from forensics_app.gui.widgets.tables import KeyedTable
from forensics_app.records.elements import FoundElement
from forensics_app.records.ladder import Claim, Description
from forensics_app.reporting import wording
from forensics_app.reporting.element_names import (
    CLOSEST,
    SUBJECTS,
    is_unmatched,
    presence_of,
    title_of,
)

_COLUMNS = {"No.": 42, "Element": 0, "Found": 126, "Δ B→A": 58, "Δ A→B": 58}
_LOW = "Near 0, the other work accounts for all that this one has in that place."
_LOOKS: dict[Claim, Look] = {"common": "strong", "only_a": "a", "only_b": "b"}
_EARLIER = {"struck": "in the prior art", "doubtful": "perhaps in the prior art"}


class Pointer(QObject):
    """The elements that are pointed out. A run opens on its first."""

    changed = Signal()

    def __init__(self, pairing: Pairing) -> None:
        super().__init__(pairing)
        self._pairing = pairing
        self.chosen: tuple[str, ...] = ()
        pairing.changed.connect(self._begin)

    @property
    def element(self) -> FoundElement | None:
        return next(map(found_elements(self._pairing).get, self.chosen), None)

    def choose(self, ids: tuple[str, ...]) -> None:
        self.chosen = ids
        self.changed.emit()

    def _begin(self) -> None:
        self.chosen = tuple(found_elements(self._pairing))[:1]


class ElementList(QWidget):
    def __init__(self, pairing: Pairing, pointer: Pointer) -> None:
        super().__init__()
        self._pairing, self._pointer = pairing, pointer
        self.table, self.crops = KeyedTable("Elements", _COLUMNS), Crops(pairing.bench.jobs)
        for number, meaning in enumerate(wording.delta_names(), 3):
            self.table.headerItem().setToolTip(number, tip(f"{meaning}, in nats a token. {_LOW}"))
        self.setLayout(column(split("compare-elements", (self.table, 6), (self.crops, 5))))
        self.table.chosen.connect(
            lambda n: pointer.choose(tuple(found_elements(pairing))[n : n + 1])
        )
        for signal in pairing.changed, pairing.verdicts_changed, pointer.changed:
            signal.connect(self._refresh)

    def _refresh(self) -> None:
        elements, chosen = list(found_elements(self._pairing).values()), self._pointer.element
        rows = [
            (
                one.id,
                title_of(one, self._pairing.rejected),
                presence_of(one),
                *("" if d is None else f"{d:.2f}" for d in (one.delta_b_to_a, one.delta_a_to_b)),
            )
            for one in elements
        ]
        self.table.show_rows(rows, elements.index(chosen) if chosen else -1)
        self.crops.show_cuts(cuts_of(self._pairing, chosen))


class ElementPanel(QWidget):
    """What the chosen element shares, and how it differs."""

    def __init__(self, pairing: Pairing, pointer: Pointer) -> None:
        super().__init__()
        self._pairing, self._pointer = pairing, pointer
        self.heading, self._caution = Label("", "heading", True), Label("", "warning", True)
        self._subjects = {claim: Label(SUBJECTS[claim], look) for claim, look in _LOOKS.items()}
        self.claims = {claim: Label(wrap=True) for claim in _LOOKS}
        self._note = Label(look="quiet", wrap=True)
        rows = chain(*zip(self._subjects.values(), self.claims.values(), strict=True))
        sheet = column(self.heading, self._caution, *rows, None, self._note, margin=10)
        sheet.setSpacing(2)
        self.setLayout(column(card(sheet, "The chosen element")))
        for signal in pairing.changed, pairing.verdicts_changed, pointer.changed:
            signal.connect(self._refresh)

    def _refresh(self) -> None:
        one, rejected = self._pointer.element, self._pairing.rejected
        self.heading.say(f"{one.id} · {title_of(one, rejected)}" if one else "")
        self._caution.say(CLOSEST if one and is_unmatched(one) else "")
        described = one.descriptions if one else ()
        for claim, label in self.claims.items():
            label.say("\n".join(self._line(d) for d in described if d.claim == claim))
            self._subjects[claim].setVisible(bool(label.text()))
        check = "Machine-written: check each against the works."
        self._note.say(check if described else "No description of it passed the checks.")

    def _line(self, description: Description) -> str:
        pairing, check = self._pairing, self._pairing.checks.get(description.id)
        phrases = pairing.filtration.phrases if pairing.filtration else ()
        status = next((p.status for p in phrases if p.description.id == description.id), "")
        note = _EARLIER.get(status)
        if check and (check.verdict == "rejected" or check.overruled):
            note = "strike overruled by you" if check.overruled else "rejected by you"
        line = f"{wording.identifier(description)}  {description.text}"
        return f"{line} ({note})" if note else line
