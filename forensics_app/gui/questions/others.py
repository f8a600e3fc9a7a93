"""Choosing the prior art and the controls."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QLineEdit, QListWidget, QListWidgetItem, QWidget

from forensics_app.gui.state.analysing import compare
from forensics_app.gui.state.others import Others
from forensics_app.gui.state.pairing import Pairing
from forensics_app.gui.state.workbench import Workbench
from forensics_app.gui.widgets.dialogs import Question
from forensics_app.gui.widgets.plain import Choice
from forensics_app.jobs.references import near_copies
from forensics_app.records.controls import LEAST_CONTROLS
from forensics_app.records.references import References
from forensics_app.reporting.wording import count
from forensics_app.store.case import Case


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


def compare_again(parent: QWidget, pairing: Pairing) -> None:
    """The run that is shown, with its own settings and marks."""
    bench, run, result = pairing.bench, pairing.run, pairing.result
    assert run is not None and result is not None
    note = bench.others.note or (result.controls.note if result.controls else "")
    fields, chosen = others_fields(bench, replace(bench.others, note=note))

    copies, admitted = admission_field(near_copies(result))

    def start() -> None:
        others, hashes = chosen(), admitted()
        bench.others = others

        def references(case: Case, a_id: int, b_id: int) -> References:
            return others.references(case, a_id, b_id).admitting(hashes)

        compare(pairing, run.a.id, run.b.id, replace(run.request, sensitivity=False), references)

    words = (
        f"This repeats {run.label} as a new, listed run. Only works of the pair’s kind count, and "
        f"a rate needs {LEAST_CONTROLS} controls. Choose them before you see how they score."
    )
    Question(parent, "Prior art and controls", words, fields | copies, "Compare", start)
