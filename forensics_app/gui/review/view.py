"""The Review page: both works above, and beneath them the descriptions or the element chart."""

from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from forensics_app.gui.review.descriptions import Descriptions
from forensics_app.gui.review.elements import Elements
from forensics_app.gui.review.state import Reviewing
from forensics_app.gui.review.works import ReviewedWorks
from forensics_app.gui.shell.pairing import Pairing
from forensics_app.gui.widgets.layout import (
    column,
    empty_state,
    panel,
    row,
    split,
    stack,
    undo_redo,
)
from forensics_app.gui.widgets.pair_bar import RunChoice
from forensics_app.gui.widgets.plain import button, tab_bar
from forensics_app.jobs.finalise import blockers
from forensics_app.records.plan import Blocker

DESCRIPTIONS, ELEMENTS = range(2)
_NOTHING_CHOSEN = (
    "Choose a finished comparison in the list above. If there is none yet, compare two works on "
    "the Compare page."
)


class ReviewView(QWidget):
    def __init__(self, pairing: Pairing) -> None:
        super().__init__()
        self._pairing, self._bench = pairing, pairing.bench
        self.reviewing = reviewing = Reviewing(pairing)
        self.history = reviewing.history
        self._elsewhere: Blocker | None = None
        self.runs = RunChoice(pairing)
        self.next = button("Next to review", self._go_on)
        self.works = ReviewedWorks(reviewing)
        self.descriptions, self.elements = Descriptions(reviewing), Elements(reviewing)
        self.tabs = tab_bar("What to review", ("Descriptions", "Elements"))
        self._parts = stack(self.descriptions, self.elements)
        self._lay_out()

        self.runs.activated.connect(self._focus_table)
        self.tabs.currentChanged.connect(self._show_part)
        self.works.element_begun.connect(self.elements.begin_naming)
        self.history.stepped.connect(lambda: self.tabs.setCurrentIndex(reviewing.chart_edited_last))
        reviewing.changed.connect(self._refresh)
        for signal in self._bench.runs_changed, self._bench.review_changed, pairing.changed:
            signal.connect(self._look_elsewhere)
        self._refresh()

    def show_description(self, run_id: int, check_id: str) -> None:
        """Shows a description of a run, or without a `check_id` its element chart."""
        if self._pairing.run is None or self._pairing.run.id != run_id:
            self._pairing.show(self._bench.case.runs.get(run_id))
        self.tabs.setCurrentIndex(DESCRIPTIONS if check_id else ELEMENTS)
        if check_id:
            self.reviewing.choose_check(check_id)
        self._focus_table()

    def showEvent(self, event: QShowEvent) -> None:
        self._focus_table()
        self._look_elsewhere()

    def _lay_out(self) -> None:
        tools = row(self.tabs, None, (self.works.advice, 40), self.works.use_selection)
        tools.addStrut(self.next.sizeHint().height())
        beneath = panel(column(tools, (self._parts, 1)))
        body = split("review", (self.works, 1), (beneath, 1), upright=True)
        self._pages = stack(empty_state("Nothing to review yet", _NOTHING_CHOSEN), body)
        top = row((self.runs, 1), self.next, undo_redo(self.history))
        self.setLayout(column(top, (self._pages, 1), margin=8))

    def _show_part(self, number: int) -> None:
        self.history.settling.emit()
        self._parts.setCurrentIndex(number)
        self.works.serve_chart(number == ELEMENTS)
        if not self.tabs.hasFocus():
            self._focus_table()

    def _focus_table(self) -> None:
        if self.isVisible():
            (self.descriptions, self.elements)[self.tabs.currentIndex()].setFocus()

    def _refresh(self) -> None:
        reviewing, run = self.reviewing, self._pairing.run
        self._pages.setCurrentIndex(run is not None and not run.status)
        done, total = sum(bool(c.verdict) for c in reviewing.checks), len(reviewing.checks)
        self.tabs.setTabText(DESCRIPTIONS, f"Descriptions ({done:,} of {total:,} checked)")
        counts = len(reviewing.chart.elements), len(reviewing.proposals)
        self.tabs.setTabText(ELEMENTS, "Elements ({:,} charted, {:,} proposed)".format(*counts))

    def _look_elsewhere(self) -> None:
        if self._bench.is_open and self.isVisible():
            self._bench.jobs.fetch(self, partial(blockers, self._bench.case), self._offer_next)

    def _offer_next(self, found: list[Blocker]) -> None:
        here = self._pairing.run and self._pairing.run.id
        others = (b for b in found if b.topic in ("descriptions", "elements") and b.run_id != here)
        self._elsewhere = next(others, None)
        self.next.setText("Next to review" if self._elsewhere else "On to the report")

    def _go_on(self) -> None:
        if self._elsewhere is not None and self._elsewhere.run_id is not None:
            self.show_description(self._elsewhere.run_id, self._elsewhere.check_id)
        else:
            self._bench.report_wanted.emit()
