"""The form of the report, what it cites, and the unused works that it gives away."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from forensics_app.gui.questions.case import edit_matter
from forensics_app.gui.report.state import Writing
from forensics_app.gui.state.catalogue import caption, run_caption
from forensics_app.gui.widgets.dialogs import form
from forensics_app.gui.widgets.plain import Choice, Label, button, column, row
from forensics_app.records.plan import ReportForm

FORMS: dict[ReportForm, str] = {
    "us": "Expert report, United States",
    "england-wales": "Expert report, England and Wales",
    "memo": "Memo for a first look",
    "portfolio": "Portfolio report",
}
_LISTED = (
    "A run or search that you leave out is still listed, with its settings and its outcome. "
    "A work that nothing has used is only counted, in the report and the bundle, "
    "unless you tick it."
)


class Contents(QWidget):
    def __init__(self, writing: Writing) -> None:
        super().__init__()
        self._writing = writing
        self.form = Choice("Form", FORMS)
        self.form.activated.connect(lambda: writing.plan(form=self.form.value))
        hint = "The title, parties, court and reference"
        self.cover = button("Cover details…", lambda: edit_matter(self, writing.bench), hint)
        self.runs, self.searches = _Ticks(writing, "runs"), _Ticks(writing, "searches")
        self.unused = _Ticks(writing, "disclose", takes_later=False)
        self._headings = {
            self.runs: Label("Comparisons to cite", "strong"),
            self.searches: Label("Searches to cite", "strong"),
            self.unused: Label("Unused works to disclose", "strong"),
        }
        self._note = Label(look="quiet", wrap=True)
        page = column(row((form({"Form": self.form}), 1), self.cover), margin=10)
        for (ticks, heading), share in zip(self._headings.items(), (2, 1, 1), strict=True):
            ticks.setAccessibleName(heading.text())
            page.addWidget(heading)
            page.addWidget(ticks, share)
        page.addWidget(self._note, alignment=Qt.AlignmentFlag.AlignTop)
        self.setLayout(page)
        writing.changed.connect(self._refresh)

    def _refresh(self) -> None:
        writing = self._writing
        self.form.set_value(writing.draft.plan.form)
        self.runs.offer({run.id: run_caption(run) for run in writing.bench.finished_runs})
        self.searches.offer(
            {s.id: f"{s.label} · {s.query} in {s.portfolio}" for s in writing.status.searches}
        )
        self.unused.offer({work.id: caption(work) for work in writing.status.unused})
        for ticks, heading in self._headings.items():
            for widget in ticks, heading:
                widget.setVisible(ticks.count() > 0)
        nothing = "There is nothing to cite yet. Compare two works, or search a portfolio."
        self._note.setText(_LISTED if self.runs.count() or self.searches.count() else nothing)
        for control in self.form, self.cover, self.runs, self.searches, self.unused:
            control.setEnabled(writing.editable)


class _Ticks(QListWidget):
    """With all of them ticked, the plan takes later ones too, if `takes_later`."""

    def __init__(self, writing: Writing, part: str, takes_later: bool = True) -> None:
        super().__init__()
        self._writing, self._part, self._takes_later = writing, part, takes_later
        self._captions: dict[int, str] = {}
        self._shown: object = None
        self.setMinimumHeight(48)
        self.itemChanged.connect(self._save)

    def offer(self, captions: dict[int, str]) -> None:
        chosen = getattr(self._writing.draft.plan, self._part)
        if (captions, chosen) == self._shown:  # each key typed in the opinions comes here
            return
        self._shown = captions, chosen
        ticked = set(captions if chosen is None else chosen)
        self.blockSignals(True)
        if captions != self._captions:
            self._captions = captions
            self.clear()
            for text in captions.values():
                QListWidgetItem(text, self)
        for number, key in enumerate(captions):
            state = Qt.CheckState.Checked if key in ticked else Qt.CheckState.Unchecked
            self.item(number).setCheckState(state)
        self.blockSignals(False)

    def _save(self) -> None:
        ticks = (self.item(n).checkState() == Qt.CheckState.Checked for n in range(self.count()))
        ids = tuple(key for key, ticked in zip(self._captions, ticks, strict=True) if ticked)
        is_all = self._takes_later and len(ids) == self.count()
        self._writing.plan(**{self._part: None if is_all else ids})
        self._shown = None
        self.offer(self._captions)  # takes back a tick that could not be saved
