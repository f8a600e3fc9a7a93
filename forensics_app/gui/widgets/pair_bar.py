"""Chooses what to compare: the two works, the settings, or an earlier run."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import asdict, replace

from PySide6.QtCore import QSortFilterProxyModel, Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QCompleter,
    QLineEdit,
    QListView,
    QListWidget,
    QListWidgetItem,
    QWidget,
)

from forensics_app.gui.shell import catalogue
from forensics_app.gui.shell.catalogue import run_caption
from forensics_app.gui.shell.pairing import Marking, Pairing, compare
from forensics_app.gui.shell.workbench import Others, Workbench
from forensics_app.gui.widgets.dialogs import FormDialog
from forensics_app.gui.widgets.plain import Choice, Label, button, number, row, tip
from forensics_app.records.regions import Marks
from forensics_app.records.request import DEFAULT_MODEL, Request, Settings
from forensics_app.reporting.wording import count

_MEASURES = {
    None: "Distance, descriptions and containment",
    "distance": "The distance only",
    "containment": "Containment only",
}
_FOCUSES = {None: "None", "content": "Content", "style": "Style", "composition": "Composition"}
_PROTOCOLS = {"standard": "Standard", "paper": "As in the paper"}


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
        self.offer({run.id: run_caption(run) for run in reversed(runs)})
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


def departures(request: Request) -> list[str]:
    """How a request differs from the usual one, marks and device aside."""
    usual = asdict(Settings(device=request.settings.device))
    changed = [
        f"{name.replace('_', ' ')} {value}"
        for name, value in asdict(request.settings).items()
        if value != usual[name]
    ]
    return [f"{request.only} only", *changed] if request.only else changed


def others_fields(bench: Workbench, now: Others) -> tuple[dict[str, QWidget], Callable[[], Others]]:
    works = bench.catalogue.works.values()
    roles = Counter[str](work.role for work in works)
    portfolios = Counter(name for work in works for name in work.portfolios)
    prior_art = QCheckBox(f"Use the works with that role ({roles['prior-art']:,})")
    prior_art.setChecked(now.prior_art)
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


def admission_field(
    copies: Mapping[str, tuple[str, bool]],
) -> tuple[dict[str, QWidget], Callable[[], set[str]]]:
    """A list in which to tick near-copies, if there are any, and the SHA-256s of those ticked."""
    if not copies:
        return {}, set
    view, items = QListWidget(), {}
    view.setMaximumHeight(96)
    view.setToolTip("Each holds a copy of one of the two works. The report names those admitted")
    for sha256, (name, admitted) in copies.items():
        item = items[sha256] = QListWidgetItem(name, view)
        item.setCheckState(Qt.CheckState.Checked if admitted else Qt.CheckState.Unchecked)

    def ticked() -> set[str]:
        return {key for key, item in items.items() if item.checkState() == Qt.CheckState.Checked}

    return {"Near-copies to admit": view}, ticked
