"""The two works under review, on which elements are shown, chosen and placed."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from forensics_app.gui.review.state import Reviewing
from forensics_app.gui.shell.catalogue import caption
from forensics_app.gui.shell.pairing import SIDES, Side
from forensics_app.gui.widgets.elements import element_shapes, found_elements, place_at
from forensics_app.gui.widgets.layout import (
    column,
    row,
)
from forensics_app.gui.widgets.picture import Shape, ShapeKind, corners_of, mark_shapes
from forensics_app.gui.widgets.plain import READ_ONLY, Line, button
from forensics_app.gui.widgets.text import Finder, Stretch, stretches
from forensics_app.gui.widgets.work import WorkPane
from forensics_app.jobs.elements import passage
from forensics_app.records.regions import Box, Outline, Place, Point, Span
from forensics_app.records.review import Element
from forensics_app.records.work import Text

_MOST_HANDLES = 8  # a traced outline has dozens of corners, whose handles would hide it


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
        self.setProperty("view", "both works")
        for side in SIDES:
            heading = row((self._captions[side], 1), self.finders[side])
            both.addLayout(column(heading, (self.panes[side], 1)), 1)
            self.canvases[side].boxed.connect(partial(self._use_box, side))
            self.canvases[side].reshaped.connect(partial(self._reshape, side))
            self.panes[side].clicked.connect(partial(self._choose_at, side))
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
        about = check.elements if check else ()
        places = (getattr(one, side) for id, one in found_elements(pairing).items() if id in about)
        span = next((place.span for place in places if place), None) or next(spans, None)
        shapes = mark_shapes(marks) + element_shapes(pairing, side, about, others=False)
        aside = [one for one in stretches(side, alignment, marks) if one.tone == "set_aside"]
        return shapes, [Stretch(span, "echoed"), *aside] if span else aside, span

    def _of_chart(self, side: Side) -> tuple[list[Shape], list[Stretch], Span | None]:
        """Every element, and over them the chosen row."""
        reviewing, chosen = self._reviewing, self._reviewing.row
        shapes, marked, span = [], [], None
        rows = sorted(enumerate(reviewing.rows), key=lambda numbered: numbered[0] == chosen)
        tags = reviewing.tags()
        for number, chart_row in rows:
            place, is_chosen = getattr(chart_row, side), number == chosen
            is_charted = isinstance(chart_row, Element)
            if place is None or not (is_chosen or is_charted or reviewing.found(chart_row)):
                continue
            if place.outline:
                is_simple = len(place.outline) <= _MOST_HANDLES
                handles = is_chosen and is_simple and self._reviewing.editable
                kind: ShapeKind = "chosen" if is_chosen else "element" if is_charted else "closest"
                shapes.append(Shape(kind, place.outline, tags[number], handles))
            if place.span:
                marked.append(Stretch(place.span, "shared" if is_chosen else "echoed"))
                span = place.span if is_chosen else None
        return shapes, marked, span

    def _choose_at(self, side: Side, at: Point | int) -> None:
        reviewing = self._reviewing
        if self._for_chart:
            places = {n: getattr(one, side) for n, one in enumerate(reviewing.rows)}
            # A click in a text also begins a selection, which may be meant for the chosen row.
            if (number := place_at(places, at)) is not None and not reviewing.has_room(side):
                reviewing.choose_row(number)
            return
        found = found_elements(reviewing.pairing)
        element = place_at({id: getattr(one, side) for id, one in found.items()}, at)
        if own := [check for check in reviewing.checks if element in check.elements]:
            reviewing.choose_check(min(own, key=lambda check: bool(check.verdict)).id)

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
