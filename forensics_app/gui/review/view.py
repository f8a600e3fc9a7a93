"""The Review page: both works above, and beneath them the descriptions or the element chart."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from forensics_app.gui.review.descriptions import Descriptions
from forensics_app.gui.review.elements import Elements
from forensics_app.gui.review.state import Reviewing
from forensics_app.gui.shell.catalogue import caption
from forensics_app.gui.shell.pairing import SIDES, Pairing, Side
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
from forensics_app.gui.widgets.picture import Shape, ShapeKind, corners_of, mark_shapes
from forensics_app.gui.widgets.plain import READ_ONLY, Line, button, tab_bar
from forensics_app.gui.widgets.text import Finder, Stretch, stretches
from forensics_app.gui.widgets.work import WorkPane
from forensics_app.jobs.elements import passage
from forensics_app.jobs.finalise import blockers
from forensics_app.records.plan import Blocker
from forensics_app.records.regions import Box, Outline, Place, Span
from forensics_app.records.review import Element
from forensics_app.records.work import Text

DESCRIPTIONS, ELEMENTS = range(2)
_NOTHING_CHOSEN = (
    "Choose a finished comparison in the list above. If there is none yet, compare two works on "
    "the Compare page."
)

_MOST_HANDLES = 8  # a traced outline has dozens of corners, whose handles would hide it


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
        body = split("review", (self.works, 3), (beneath, 2), upright=True)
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


class ReviewedWorks(QWidget):
    element_begun = Signal()

    def __init__(self, reviewing: Reviewing) -> None:
        super().__init__()
        self._reviewing = reviewing
        self._for_chart = False
        self._pointed: dict[Side, object] = {}
        self.panes = {side: WorkPane(f"Work {side.upper()} under review") for side in SIDES}
        self.canvases = {side: pane.picture for side, pane in self.panes.items()}
        self._captions = {side: Line(look=side) for side in SIDES}
        self.advice = Line(look="quiet")
        self.use_selection = button("Use the selected words", self._use_selection)
        self.finders = {side: Finder(self.panes[side].text, side.upper()) for side in SIDES}
        self.setLayout(both := row())
        for side in SIDES:
            heading = row((self._captions[side], 1), self.finders[side])
            both.addLayout(column(heading, (self.panes[side], 1)), 1)
            self.canvases[side].boxed.connect(partial(self._use_box, side))
            self.canvases[side].reshaped.connect(partial(self._reshape, side))
            self.panes[side].text.selectionChanged.connect(self._advise)
        reviewing.changed.connect(self._refresh)

    def serve_chart(self, wanted: bool) -> None:
        self._for_chart = wanted
        self._refresh()

    def _refresh(self) -> None:
        reviewing, pairing = self._reviewing, self._reviewing.pairing
        if not self.isVisible():  # setting a novel takes a moment
            return
        for side, loaded in zip(SIDES, pairing.works, strict=True):
            entry = reviewing.bench.catalogue.works.get(loaded.id) if loaded else None
            self._captions[side].setText(f"{side.upper()}: {caption(entry)}" if entry else "")
            self.canvases[side].hold("chosen" if self._for_chart and reviewing.editable else None)
            shapes, marked, span = (self._of_chart if self._for_chart else self._of_check)(side)
            self.panes[side].show_work(loaded, shapes, marked)
            self.finders[side].setVisible(self.panes[side].has_text)
            if span is not None:  # an edit must not pull the reader back from where they are
                self.panes[side].text.point_out(span, self._pointed.get(side) != (loaded, span))
            self._pointed[side] = loaded, span
        self._advise()

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _of_check(self, side: Side) -> tuple[list[Shape], list[Stretch], Span | None]:
        pairing, check = self._reviewing.pairing, self._reviewing.check
        marks, alignment = getattr(pairing.run_marks, side), pairing.alignment
        pairs = alignment.pairs if alignment and check else ()
        spans = (getattr(p, side).span for p in pairs if check and p.id == check.passages)
        span = next(spans, None)
        aside = [one for one in stretches(side, alignment, marks) if one.tone == "set_aside"]
        return mark_shapes(marks), [Stretch(span, "echoed"), *aside] if span else aside, span

    def _of_chart(self, side: Side) -> tuple[list[Shape], list[Stretch], Span | None]:
        """Every element, and over them the chosen row. Other proposals would crowd the works."""
        reviewing, chosen = self._reviewing, self._reviewing.row
        shapes, marked, span = [], [], None
        rows = sorted(enumerate(reviewing.rows), key=lambda numbered: numbered[0] == chosen)
        tags = reviewing.tags()
        for number, chart_row in rows:
            place, is_chosen = getattr(chart_row, side), number == chosen
            if place is None or not (is_chosen or isinstance(chart_row, Element)):
                continue
            if place.outline:
                is_simple = len(place.outline) <= _MOST_HANDLES
                handles = is_chosen and is_simple and self._reviewing.editable
                kind: ShapeKind = "chosen" if is_chosen else "element"
                shapes.append(Shape(kind, place.outline, tags[number], handles))
            if place.span:
                marked.append(Stretch(place.span, "shared" if is_chosen else "echoed"))
                span = place.span if is_chosen else None
        return shapes, marked, span

    def _advise(self) -> None:
        reviewing = self._reviewing
        a, b = self.panes.values()
        charting = self._for_chart and reviewing.editable
        self.use_selection.setVisible(charting and (a.has_text or b.has_text))
        self.use_selection.setEnabled(any(pane.text.selection() for pane in self.panes.values()))
        if not charting:
            self.advice.setText("" if reviewing.bench.writable else READ_ONLY)
            return
        act = "Select words" if a.has_text and b.has_text else "Drag a box"
        if empty := [side.upper() for side in SIDES if self._reviewing.has_room(side)]:
            tag = self._reviewing.tags()[reviewing.row]
            self.advice.setText(f"{act} in {' and '.join(empty)} to show where row {tag} is.")
        else:
            self.advice.setText(f"{act} in either work to begin a new element.")

    def _use_box(self, side: Side, box: Box) -> None:
        self._place({side: Place(corners_of(box))})

    def _reshape(self, side: Side, outline: Outline) -> None:
        self._reviewing.edit(**{side: Place(outline)})

    def _use_selection(self) -> None:
        places = {
            side: passage(loaded.work, span)
            for side, loaded in zip(SIDES, self._reviewing.pairing.works, strict=True)
            if loaded and isinstance(loaded.work, Text)
            if (span := self.panes[side].text.take_selection())
        }
        self._place(places)

    def _place(self, places: dict[Side, Place]) -> None:
        self._reviewing.history.settling.emit()
        begins = not self._reviewing.has_room(*places)
        if self._reviewing.place(places) and begins:
            self.element_begun.emit()
