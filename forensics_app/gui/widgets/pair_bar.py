"""Chooses what to compare: the two works, the settings, or an earlier run."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QCompleter, QLineEdit, QListView, QWidget

from forensics_app.gui.shell.catalogue import CAPTION, ID, Catalogue, departures, run_captions
from forensics_app.gui.shell.pairing import Pairing, compare
from forensics_app.gui.shell.workbench import Others, Workbench
from forensics_app.gui.widgets.dialogs import FormDialog
from forensics_app.gui.widgets.layout import row
from forensics_app.gui.widgets.plain import Choice, Label, button, check_box, number, tip
from forensics_app.gui.widgets.tables import TickList
from forensics_app.records.regions import Marks
from forensics_app.records.request import DEFAULT_MODEL, Request
from forensics_app.reporting.wording import count

_MEASURES = {
    None: "Distance, descriptions and containment",
    "distance": "The distance only",
    "containment": "Containment only",
}
_FOCUSES = {None: "None", "content": "Content", "style": "Style", "composition": "Composition"}
_PROTOCOLS = {"standard": "Standard", "paper": "As in the paper"}


class WorkPicker(QComboBox):
    """Offers the works that can be compared."""

    def __init__(self, works: Catalogue, name: str) -> None:
        super().__init__()
        self._works, view = works, QListView()
        view.setUniformItemSizes(True)
        self.setView(view)
        self.setAccessibleName(name)
        self.setPlaceholderText(name)  # also stops Qt from picking the first work by itself
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(12)
        self.setModel(works.comparable)
        self.setModelColumn(CAPTION)

    @property
    def work_id(self) -> int | None:
        return self.model().index(self.currentIndex(), 0).data(ID)

    def show_work(self, work_id: int | None) -> None:
        number = self._works.comparable.mapFromSource(self._works.index_of(work_id)).row()
        if number != self.currentIndex():
            self.setCurrentIndex(number)
        self.setToolTip(tip(self.currentText()) if number >= 0 else "")
        if (field := self.lineEdit()) and not field.hasFocus():
            field.setCursorPosition(0)  # or a long name would push the label out of sight

    def searchable(self) -> "WorkPicker":
        """Lets any part of a label or title be typed, to narrow the list."""
        self.setEditable(True)
        self.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        completer, field = self.completer(), self.lineEdit()
        assert completer is not None and field is not None
        completer.setFilterMode(Qt.MatchFlag.MatchContains)
        completer.setCompletionMode(QCompleter.CompletionMode.PopupCompletion)
        field.setPlaceholderText(f"Choose {self.accessibleName()}")
        field.editingFinished.connect(lambda: self.setEditText(self.itemText(self.currentIndex())))
        return self


class PairBar(QWidget):
    def __init__(self, pairing: Pairing) -> None:
        super().__init__()
        self._pairing, bench = pairing, pairing.bench
        self.a = WorkPicker(bench.catalogue, "A, the claimant’s work").searchable()
        self.b = WorkPicker(bench.catalogue, "B, the accused work").searchable()
        self.a.activated.connect(lambda: pairing.choose(self.a.work_id, pairing.ids[1]))
        self.b.activated.connect(lambda: pairing.choose(pairing.ids[0], self.b.work_id))
        self.swap = button("Swap", lambda: pairing.choose(*pairing.ids[::-1]), "Exchange A and B")
        self.settings = button("Settings…", lambda: edit_settings(self, bench))
        self.compare = button("Compare", self._compare, primary=True)
        pickers = Label("A", "a"), (self.a, 1), self.swap, Label("B", "b"), (self.b, 1)
        self.setLayout(row(*pickers, self.settings, self.compare))
        for signal in (
            pairing.changed,
            pairing.history.changed,
            bench.catalogue.settled,
            bench.request_changed,
            bench.case_changed,
        ):
            signal.connect(self._refresh)

    def _refresh(self) -> None:
        pairing = self._pairing
        self.a.show_work(pairing.ids[0])
        self.b.show_work(pairing.ids[1])
        changed = departures(pairing.bench.request)
        self.settings.setText(f"Settings ({len(changed)} changed)…" if changed else "Settings…")
        self.settings.setToolTip(tip("\n".join(changed) or "Focus, prompt, model and more"))
        self.compare.setText("Compare" if pairing.marks == Marks() else "Compare with marks")
        self.compare.setEnabled(pairing.bench.writable and pairing.both is not None)
        self.swap.setEnabled(pairing.ids != (None, None))

    def _compare(self) -> None:
        if (pair := self._pairing.both) is not None:
            compare(self._pairing, *pair, self._pairing.request)
            self._pairing.revealed.emit()


class RunChoice(Choice):
    def __init__(self, pairing: Pairing) -> None:
        super().__init__("Runs in this case", {})
        self._pairing = pairing
        self.shrinkable().setPlaceholderText("Earlier runs")
        self.activated.connect(self._show)
        pairing.bench.runs_changed.connect(self._list)
        pairing.changed.connect(self._list)

    def _list(self) -> None:
        runs, shown = self._pairing.bench.runs, self._pairing.run
        self.offer(dict(reversed(run_captions(runs, self._pairing.bench.others_counts).items())))
        self.set_value(shown and shown.id)
        self.setEnabled(bool(runs))

    def _show(self) -> None:
        self._pairing.show(next(run for run in self._pairing.bench.runs if run.id == self.value))


def edit_settings(parent: QWidget, bench: Workbench) -> None:
    now = bench.request.settings
    only = Choice("Measure", _MEASURES, bench.request.only)
    focus = Choice("Focus", _FOCUSES, now.focus)
    prompt = QLineEdit(now.prompt or "", placeholderText="Replaces the question put to the model")
    protocol = Choice("Protocol", _PROTOCOLS, now.protocol)
    samples, tokens = number(now.samples, 2, 500), number(now.max_tokens, 2, 200)
    seed = number(now.seed, 0, 2**31 - 1)
    model = QLineEdit(now.model, placeholderText=DEFAULT_MODEL)
    device = QComboBox(editable=True)
    device.addItems(["auto", "cpu", "cuda", "mps"])
    device.setCurrentText(now.device)
    others, chosen = others_fields(bench, bench.others)

    def save() -> None:
        bench.others = chosen()
        settings = replace(
            now,
            model=model.text().strip() or DEFAULT_MODEL,
            device=device.currentText().strip() or "auto",
            seed=seed.value(),
            protocol=protocol.value,
            focus=focus.value,
            prompt=prompt.text().strip() or None,
            samples=samples.value(),
            max_tokens=tokens.value(),
        )
        bench.set_request(Request(settings, only.value))

    fields = {
        "Measure": only,
        **others,
        "Focus": focus,
        "Prompt": prompt,
        "Protocol": protocol,
        "Descriptions a work": samples,
        "Tokens a description": tokens,
        "Seed": seed,
        "Model or its folder": model,
        "Device": device,
    }
    words = "Every run is kept with its settings, and the report lists them all, cited or not."
    FormDialog(parent, "Settings of the next comparison", words, fields, "Save", save)


def others_fields(bench: Workbench, now: Others) -> tuple[dict[str, QWidget], Callable[[], Others]]:
    works = bench.catalogue.works.values()
    roles = Counter[str](work.role for work in works)
    portfolios = Counter(name for work in works for name in work.portfolios)
    prior_art = check_box(f"Use the works with that role ({roles['prior-art']:,})", now.prior_art)
    offered: dict[str | None, str] = {
        "": f"The works with that role ({roles['control']:,})",
        **{name: f"{name} ({count(n, 'work')})" for name, n in sorted(portfolios.items())},
        None: "None",
    }
    controls = Choice("Controls", offered, now.portfolio if now.controls else None).shrinkable()
    note = QLineEdit(now.note, placeholderText="In your own words, for the report")
    note.setCursorPosition(0)

    def chosen() -> Others:
        portfolio, words = controls.value, note.text().strip()
        return Others(prior_art.isChecked(), portfolio is not None, portfolio or "", words)

    return {"Prior art": prior_art, "Controls": controls, "How they were chosen": note}, chosen


def admission_field(copies: Mapping[str, tuple[str, bool]]) -> tuple[dict[str, QWidget], TickList]:
    """A list in which to tick near-copies by SHA-256, as a form's field if there are any."""
    ticks = TickList("Near-copies to admit")
    ticks.setMaximumHeight(96)
    ticks.setToolTip("Each holds a copy of one of the two works. The report names those admitted")
    admitted = [sha256 for sha256, (_, is_admitted) in copies.items() if is_admitted]
    ticks.offer({sha256: name for sha256, (name, _) in copies.items()}, admitted)
    return {ticks.accessibleName(): ticks} if copies else {}, ticks
