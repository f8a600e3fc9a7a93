"""The two works with what they share marked, side by side or one over the other."""

from dataclasses import dataclass
from functools import partial
from typing import Literal

from PIL import Image, ImageChops, ImageOps
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QSlider, QWidget

from forensics_app.gui.compare.elements import Pointer
from forensics_app.gui.shell.pairing import SIDES, Pairing, Pyramid, Side
from forensics_app.gui.widgets.elements import (
    difference_shapes,
    element_shapes,
    found_elements,
    place_at,
)
from forensics_app.gui.widgets.layout import column, panel, row
from forensics_app.gui.widgets.picture import Layer, Shape, mark_shapes
from forensics_app.gui.widgets.plain import Choice, Label, button, check_box, tab_bar, tip
from forensics_app.gui.widgets.text import Stretch, TextPane, stretches
from forensics_app.gui.widgets.viewport import both_ways
from forensics_app.gui.widgets.work import WorkPane
from forensics_app.records.alignment import Alignment, PassagePair
from forensics_app.records.containment import MatchedPart
from forensics_app.records.elements import FoundElement
from forensics_app.records.regions import Place, Point
from forensics_app.records.work import Picture, Work
from forensics_app.reporting import wording
from forensics_app.reporting.plates import aligned, line_overlay, repeats
from forensics_app.reporting.wording import MATCH_NAMES

_LONGEST_SIDE = 3000
_VEIL = (128, 128, 128, 215)  # over what B does not reach, where there is no difference to show

_MODES = {
    "Side by side": "A on the left and B on the right, with matched parts outlined",
    "Overlay": "B aligned and laid over A, with omitted, added and altered areas marked",
    "Wipe": "A to the left of the line, and B, aligned, to the right",
    "Difference": "|A − B| for each pixel, after aligning: black where they agree",
    "Lines": wording.LINE_KEY,
}
SIDE_BY_SIDE, OVERLAY, WIPE, DIFFERENCE, LINES = range(5)

_KEY = (
    "Yellow: the same words (pale, if scattered). Orange: paraphrase or translation. "
    "Blue: like events. Green: the chosen element. Struck out: set aside."
)


@dataclass(frozen=True)
class Overlays:
    aligned: Pyramid
    difference: Pyramid
    lines: Pyramid


def overlays(work_a: Work, work_b: Work, part: MatchedPart) -> Overlays:
    """Puts B in A's frame, for the views that lay one over the other."""
    assert isinstance(work_a, Picture) and isinstance(work_b, Picture)  # only they have parts
    a = work_a.picture
    if max(a.size) > _LONGEST_SIDE:
        a = ImageOps.contain(a, (_LONGEST_SIDE, _LONGEST_SIDE))
    moved = aligned(a, work_b.picture, part)
    difference = Image.new("RGBA", a.size, _VEIL)
    difference.paste(ImageChops.difference(a, moved.convert("RGB")), mask=moved.getchannel("A"))
    return Overlays(Pyramid(moved), Pyramid(difference), Pyramid(line_overlay(a, moved)))


class Evidence(QWidget):
    element_clicked = Signal()

    def __init__(self, pairing: Pairing, pointer: Pointer) -> None:
        super().__init__()
        self._pairing, self._pointer = pairing, pointer
        self._overlays: Overlays | None = None
        self.a, self.b = WorkPane("Work A"), WorkPane("Work B")
        self.modes = tab_bar("How the pictures are shown", _MODES)
        for mode, meaning in enumerate(_MODES.values()):
            self.modes.setTabToolTip(mode, tip(meaning))
        self.amount = QSlider(Qt.Orientation.Horizontal)
        self.amount.setMaximum(100)
        self.amount.setValue(50)
        self.amount.setAccessibleName("From A to B")
        self._blend = panel(row(Label("A", "a"), (self.amount, 1), Label("B", "b")))
        self.part = Choice("Matched part", {})
        self.outlines, self.linked = check_box("Outlines", True), check_box("Zoom together", True)
        fit = button("Fit", self._fit)
        tools = self.modes, self.part, (self._blend, 2), None, self.outlines, self.linked, fit
        self._picture_bar = panel(row(*tools))
        self.passages = PassageBar(pairing, self.a.text, self.b.text)
        panes = panel(row((self.a, 1), (self.b, 1)))
        panes.setProperty("view", "both works")
        self.setLayout(column(self._picture_bar, self.passages, (panes, 1), self.passages.footer))

        for signal in self.modes.currentChanged, self.amount.valueChanged, self.outlines.toggled:
            signal.connect(lambda _: self._show_works())
        self.part.activated.connect(self._align)
        self.a.picture.moved.connect(partial(self._follow, "a"))
        self.b.picture.moved.connect(partial(self._follow, "b"))
        self.a.clicked.connect(partial(self._choose_at, "a"))
        self.b.clicked.connect(partial(self._choose_at, "b"))
        pairing.changed.connect(self._refresh)
        pairing.verdicts_changed.connect(self._show_works)
        pointer.changed.connect(self._point_out)

    def _choose_at(self, side: Side, at: Point | int) -> None:
        elements = found_elements(self._pairing)
        own = place_at({id: getattr(one, side) for id, one in elements.items()}, at)
        if self.modes.currentIndex() != SIDE_BY_SIDE:  # what B adds is seen on A there
            own = place_at({id: _on_a(one) for id, one in elements.items()}, at)
        if own is not None:
            self._pointer.choose((own,))
            self.element_clicked.emit()

    def _point_out(self) -> None:
        self._show_works()
        if element := self._pointer.element:
            self.a.point_out(element.a or _on_a(element))
            self.b.point_out(element.b)

    def _refresh(self) -> None:
        parts = self._pairing.parts
        self.part.offer({n: f"Part {n + 1}" for n in range(len(parts))})
        self.part.setVisible(len(parts) > 1)
        if not parts:
            self.modes.setCurrentIndex(SIDE_BY_SIDE)
        for mode in LINES, DIFFERENCE, WIPE, OVERLAY:
            self.modes.setTabEnabled(mode, bool(parts))
        self._align()
        self._picture_bar.setVisible(self.a.has_picture or self.b.has_picture)
        self.passages.refresh()

    def _align(self) -> None:
        self._overlays, (a, b), jobs = None, self._pairing.works, self._pairing.bench.jobs
        jobs.void(self)
        if a and b and self._pairing.parts:
            part = self._pairing.parts[self.part.value]
            jobs.fetch(self, partial(overlays, a.work, b.work, part), self._receive)
        self._show_works()

    def _receive(self, made: Overlays) -> None:
        self._overlays = made
        self._show_works()

    def _show_works(self) -> None:
        mode, pairing = self.modes.currentIndex(), self._pairing
        for side, pane, loaded in zip(SIDES, (self.a, self.b), pairing.works, strict=True):
            marked = stretches(side, pairing.alignment, getattr(pairing.run_marks, side))
            places = (getattr(found_elements(pairing)[id], side) for id in self._pointer.chosen)
            chosen = [Stretch(place.span, "chosen") for place in places if place and place.span]
            marked = [*chosen, *marked]
            pane.show_work(loaded, self._shapes(side) if self.outlines.isChecked() else (), marked)
        self.b.setVisible(mode == SIDE_BY_SIDE)
        self.linked.setVisible(mode == SIDE_BY_SIDE)
        self._blend.setVisible(mode in (OVERLAY, WIPE))
        if self._overlays is not None:
            amount = self.amount.value() / 100
            self.a.picture.layer = {
                OVERLAY: Layer(self._overlays.aligned, opacity=amount),
                WIPE: Layer(self._overlays.aligned, wipe=amount),
                DIFFERENCE: Layer(self._overlays.difference),
                LINES: Layer(self._overlays.lines),
            }.get(mode)

    def _shapes(self, side: Side) -> list[Shape]:
        parts, containment = self._pairing.parts, self._pairing.containment
        shapes = mark_shapes(getattr(self._pairing.run_marks, side))
        if self.modes.currentIndex() != SIDE_BY_SIDE and parts:
            if found_elements(self._pairing):
                return shapes + difference_shapes(self._pairing)
            changes = parts[self.part.value].changes
            return shapes + [
                Shape(change.kind, change.outline_a, change.kind) for change in changes
            ]
        for n, part in enumerate(parts, 1):
            found = containment is not None and wording.is_named(containment)
            name = wording.MATCH_NAMES[part.match] if found else "located only"
            outline = part.outline_a if side == "a" else part.outline_b
            tag = f"{n}: {name}" if len(parts) > 1 else name
            is_crowded = found and len(parts) == 1 and found_elements(self._pairing)
            shapes.append(Shape("match", outline, "" if is_crowded else tag))
            shapes += [
                Shape("match", one, "") for one in repeats(part, "A" if side == "a" else "B")
            ]
        return shapes + element_shapes(self._pairing, side, self._pointer.chosen)

    def _fit(self) -> None:
        for pane in self.a, self.b:
            pane.picture.fit()

    def _follow(self, leading: Side) -> None:
        if not self.linked.isChecked():
            return
        parts = self._pairing.parts
        forth, back = both_ways(parts[self.part.value].affine) if parts else (None, None)
        leader, follower, affine = (
            (self.a.picture, self.b.picture, forth)
            if leading == "a"
            else (self.b.picture, self.a.picture, back)
        )
        follower.look(follower.viewport.following(leader.viewport, affine))


class PassageBar(QWidget):
    def __init__(self, pairing: Pairing, a: TextPane, b: TextPane) -> None:
        super().__init__()
        self._pairing = pairing
        self._panes: dict[Side, TextPane] = {"a": a, "b": b}
        self.pair = Choice("Matched passages", {}).shrinkable()
        self.pair.activated.connect(self._go)
        self.previous = button("Previous", lambda: self._go(self.pair.currentIndex() - 1))
        self.next = button("Next", lambda: self._go(self.pair.currentIndex() + 1))
        self.linked = check_box("Scroll together", True)
        self.footer = Label(look="quiet", wrap=True)
        self.setLayout(row(self.previous, self.next, (self.pair, 1), self.linked))
        for side, pane in self._panes.items():
            pane.scrolled.connect(partial(self._follow, side))
        pairing.place_chosen.connect(self._go_near)

    @property
    def _pairs(self) -> tuple[PassagePair, ...]:
        return self._pairing.alignment.pairs if self._pairing.alignment else ()

    def refresh(self) -> None:
        self.pair.offer(dict(enumerate(map(_caption, self._pairs))))
        self.setVisible(bool(self._pairs))
        self.footer.say("")
        self._go(0)

    def _go(self, number: int, leading: Side | None = None) -> None:
        if not 0 <= number < len(self._pairs):
            return
        pair = self._pairs[number]
        self.pair.setCurrentIndex(number)
        self.previous.setEnabled(number > 0)
        self.next.setEnabled(number < len(self._pairs) - 1)
        self.footer.say(_explanation(pair))
        for side, pane in self._panes.items():
            pane.point_out(getattr(pair, side).span, scroll=side != leading)

    def _follow(self, leading: Side) -> None:
        if self.linked.isChecked() and (alignment := self._pairing.alignment) and alignment.pairs:
            self._go(nearest_pair(alignment, leading, self._panes[leading].offset_at(0.3)), leading)

    def _go_near(self, fraction: float) -> None:
        if (alignment := self._pairing.alignment) and alignment.pairs:
            self._go(nearest_pair(alignment, "a", int(fraction * alignment.length_a)))


def _on_a(element: FoundElement) -> Place | None:
    return element.places[0] if element.paired == "aligned" else element.a


def _caption(pair: PassagePair) -> str:
    return f"{pair.id} · {MATCH_NAMES[pair.likeness]} · A: {pair.a.citation} · B: {pair.b.citation}"


def _explanation(pair: PassagePair) -> str:
    if (found := pair.explanation) is None:
        return _KEY
    phrases = {"both": found.common, "A alone": found.only_a, "B alone": found.only_b}
    described = "".join(f"; {subject}: “{text}”" for subject, text in phrases.items() if text)
    return f"{_KEY}\nThe model on {pair.id}: distance {found.distance:.2f}{described}."


def nearest_pair(alignment: Alignment, side: Literal["a", "b"], offset: int) -> int:
    """The index of the pair closest to a place in one text. Of those that hold it, the shortest."""

    def remoteness(index: int) -> tuple[int, int]:
        pair = alignment.pairs[index]
        span = pair.a.span if side == "a" else pair.b.span
        return max(span.start - offset, offset - span.end, 0), span.end - span.start

    return min(range(len(alignment.pairs)), key=remoteness)
