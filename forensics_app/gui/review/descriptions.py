"""Confirming or rejecting each description that a report would cite."""

from PySide6.QtWidgets import QComboBox, QWidget

from forensics_app.gui.review.state import Reviewing
from forensics_app.gui.widgets.elements import Crops, cuts_of, found_elements
from forensics_app.gui.widgets.layout import card, column, panel, row, split
from forensics_app.gui.widgets.plain import Autosave, Label
from forensics_app.gui.widgets.tables import KeyedTable, on_key
from forensics_app.records.ladder import Claim
from forensics_app.records.review import Check, Flag

_COLUMNS = {"No.": 52, "Verdict": 86, "Said of": 96, "Description": 0, "Flags": 52}
_CLAIMS: dict[Claim, str] = {"common": "Both", "only_a": "A alone", "only_b": "B alone"}
_QUESTIONS: dict[Claim, str] = {
    "common": "Is this true of both {things}?",
    "only_a": "Is this true of {a}, and not of {b}?",
    "only_b": "Is this true of {b}, and not of {a}?",
}
_USUAL_REASONS: dict[Claim, tuple[str, ...]] = {
    "common": ("It is not true of A.", "It is not true of B.", "It is true of neither."),
    "only_a": ("It is true of B too.", "It is not true of A."),
    "only_b": ("It is true of A too.", "It is not true of B."),
}
_CAUTIONS: dict[Flag, str] = {
    "name": "It seems to name an artist, a title or a character, perhaps from the model’s memory.",
    "style": "It makes a claim about style or medium, which the model most often gets wrong.",
}
_KEYS = "C confirms, E confirms the element’s rest. R asks why: type, or pick with ↓, then Enter."
_DONE = "Each description has a verdict. The element chart is on the next tab."


class Descriptions(QWidget):
    def __init__(self, reviewing: Reviewing) -> None:
        super().__init__()
        self._reviewing = reviewing
        self._rejecting: Check | None = None  # its rejection awaits a reason
        self.table = rows = KeyedTable("Cited descriptions", _COLUMNS)
        self.confirm = rows.keyed("Confirm", "C", self._confirm, "It is true", primary=True)
        hint = "All that is still to check of this element, but for what is flagged"
        self.confirm_all = rows.keyed("", "E", self._confirm_element, hint)
        self.crops = Crops(reviewing.bench.jobs)
        self.reject = rows.keyed("Reject", "R", self._ask_why, "The report gives your reason")
        self.clear = rows.keyed("Clear", "Del", self._clear, "Take the verdict back")
        self.reason = QComboBox(editable=True, insertPolicy=QComboBox.InsertPolicy.NoInsert)
        self.reason.setAccessibleName("Reason for the verdict")
        self.reason.setCompleter(None)  # type: ignore[arg-type]
        field = self.reason.lineEdit()
        assert field is not None
        self._reason = Autosave(field, reviewing.history, self._save_reason)
        self._question, self._text = Label(look="strong", wrap=True), Label("", "large", True)
        self._cautions, self._keys = Label("", "warning", True), Label("", "quiet", True)
        sheet = column(self._question, self._text, self._cautions, None, margin=10)
        verdicts = row(self.confirm, self.confirm_all, self.reject, self.clear, (self.reason, 1))
        said = row((self.crops, 3), (card(sheet, "The chosen description"), 2))
        side = panel(column((said, 1), verdicts, self._keys))
        self.setLayout(column(split("review-descriptions", (rows, 4), (side, 5))))
        self.setFocusProxy(rows)

        rows.chosen.connect(lambda number: reviewing.choose_check(reviewing.checks[number].id))
        field.returnPressed.connect(self._move_on)
        on_key(self.reason, "Esc", self._withdraw)
        reviewing.changed.connect(self._refresh)

    def _refresh(self) -> None:
        reviewing, check = self._reviewing, self._reviewing.check
        checks = reviewing.checks
        waiting = {number for number, each in enumerate(checks) if each.verdict is None}
        chosen = checks.index(check) if check else -1
        self.table.show_rows(list(map(_cells, checks)), chosen, waiting)
        found = found_elements(reviewing.pairing)
        element = next(map(found.get, check.elements), None) if check else None
        self.crops.show_cuts(cuts_of(reviewing.pairing, element))
        self.crops.setVisible(element is not None)
        rest = len(reviewing.waiting_beside())
        self.confirm_all.setText(f"Confirm {rest or 'all'} of {element.id}" if element else "")
        self.confirm_all.setEnabled(reviewing.editable and rest > 0)
        self.confirm_all.setVisible(element is not None)
        if check != self._rejecting:
            self._rejecting = None
        editable = reviewing.editable and check is not None
        for widget in self.confirm, self.reject:
            widget.setEnabled(editable)
        self._keys.say((_KEYS if waiting or self._rejecting else _DONE) if editable else "")
        self.clear.setEnabled(editable and bool(check and check.verdict))
        self._question.setText(_question(check) if check else "")
        self._text.setText(f"“{check.text}”" if check else self._absence())
        self._cautions.say(" ".join(_CAUTIONS[flag] for flag in check.flags) if check else "")
        self._show_reason(check, editable)

    def _show_reason(self, check: Check | None, editable: bool) -> None:
        """The field is open only where what is typed in it has a verdict to be saved with."""
        rejected = self._rejecting is not None or bool(check and check.verdict == "rejected")
        usual = list(_USUAL_REASONS[check.claim]) if check and rejected else []
        if usual != [self.reason.itemText(n) for n in range(self.reason.count())]:
            typed = self.reason.currentText()
            self.reason.clear()
            self.reason.addItems(usual)
            self.reason.setCurrentIndex(-1)
            self.reason.setEditText(typed)
        reason = check.reason if check and not self._rejecting else ""
        self._reason.show(reason, (check, self._rejecting))
        self._reason.field.setPlaceholderText("Why is it wrong?" if rejected else "Remark, if any")
        self.reason.setEnabled(editable and (rejected or bool(check and check.verdict)))

    def _absence(self) -> str:
        if self._reviewing.review is None:
            return ""
        return "This comparison cites no description. Go on to its elements."

    def _confirm(self) -> None:
        self._reviewing.history.settling.emit()
        check = self._reviewing.check
        if check and (check.verdict == "confirmed" or self._reviewing.judge("confirmed")):
            self.table.setFocus()
            self._reviewing.choose_unchecked()

    def _confirm_element(self) -> None:
        self._reviewing.history.settling.emit()
        if self._reviewing.confirm_element():
            self.table.setFocus()
            self._reviewing.choose_unchecked()

    def _clear(self) -> None:
        self.table.setFocus()
        self._reviewing.judge(None)

    def _ask_why(self) -> None:
        check = self._reviewing.check
        self._rejecting = check if check and check.verdict != "rejected" else None
        self._refresh()
        self.reason.setFocus()

    def _withdraw(self) -> None:
        self._rejecting, check = None, self._reviewing.check
        self._reason.show(check.reason if check else "", None)
        self.table.setFocus()
        self._refresh()

    def _save_reason(self, reason: str) -> bool:
        check = self._reviewing.check
        if self._rejecting:
            return self._reviewing.judge("rejected", reason)
        return check is None or not check.verdict or self._reviewing.judge(check.verdict, reason)

    def _move_on(self) -> None:
        check = self._reviewing.check
        if check and not self._rejecting and check.reason == self._reason.text.strip():
            self.table.setFocus()
            self._reviewing.choose_unchecked()


def _cells(check: Check) -> tuple[str, ...]:
    verdict = check.verdict.capitalize() if check.verdict else "To check"
    subject = " ".join((*check.elements, _CLAIMS[check.claim]))
    return check.id, verdict, subject, check.text, ", ".join(check.flags)


def _question(check: Check) -> str:
    if check.passages:
        names = {"things": "underlined passages", "a": "A’s underlined passage", "b": "B’s"}
        if check.claim == "only_b":
            names |= {"a": "A’s", "b": "B’s underlined passage"}
    elif check.elements:
        names = {"things": "these parts", "a": "A’s part", "b": "B’s part"}
    else:
        names = {"things": "works", "a": "A", "b": "B"}
    return f"{check.id}. {_QUESTIONS[check.claim].format(**names)}"
