"""The two works with what they share marked, side by side or one over the other."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QSlider, QTabBar, QWidget

from forensics_app.gui.state.marking import SIDES, Side
from forensics_app.gui.state.overlays import Overlays, overlays
from forensics_app.gui.state.pairing import Pairing
from forensics_app.gui.state.passages import stretches
from forensics_app.gui.state.viewport import both_ways
from forensics_app.gui.views.passages import PassageBar
from forensics_app.gui.widgets.picture import Layer, PicturePane
from forensics_app.gui.widgets.plain import Choice, Label, button, column, panel, row, tip
from forensics_app.gui.widgets.shapes import Shape, mark_shapes
from forensics_app.gui.widgets.work import WorkPane
from forensics_app.reporting import wording

_MODES = {
    "Side by side": "A on the left and B on the right, with matched parts outlined",
    "Overlay": "B aligned and laid over A, with omitted, added and altered areas marked",
    "Wipe": "A to the left of the line, and B, aligned, to the right",
    "Difference": "|A − B| for each pixel, after aligning: black where they agree",
}
SIDE_BY_SIDE, OVERLAY, WIPE, DIFFERENCE = range(4)


class Evidence(QWidget):
    def __init__(self, pairing: Pairing) -> None:
        super().__init__()
        self._pairing = pairing
        self._overlays: Overlays | None = None
        self.a, self.b = WorkPane(PicturePane("Work A")), WorkPane(PicturePane("Work B"))
        self.modes = QTabBar(drawBase=False, expanding=False)
        self.modes.setAccessibleName("How the pictures are shown")
        for name, meaning in _MODES.items():
            self.modes.setTabToolTip(self.modes.addTab(name), tip(meaning))
        self.amount = QSlider(Qt.Orientation.Horizontal)
        self.amount.setMaximum(100)
        self.amount.setValue(50)
        self.amount.setAccessibleName("From A to B")
        self._blend = panel(row(Label("A", "a"), (self.amount, 1), Label("B", "b")))
        self.part = Choice("Matched part", {})
        self.outlines, self.linked = QCheckBox("Outlines"), QCheckBox("Zoom together")
        self.outlines.setChecked(True)
        self.linked.setChecked(True)
        fit = button("Fit", self._fit)
        tools = self.modes, self.part, (self._blend, 2), None, self.outlines, self.linked, fit
        self._picture_bar = panel(row(*tools))
        self.passages = PassageBar(pairing, self.a.text, self.b.text)
        panes = row((self.a, 1), (self.b, 1))
        self.setLayout(column(self._picture_bar, self.passages, (panes, 1), self.passages.footer))

        for signal in self.modes.currentChanged, self.amount.valueChanged, self.outlines.toggled:
            signal.connect(lambda _: self._show_works())
        self.part.activated.connect(self._align)
        self.a.picture.moved.connect(partial(self._follow, "a"))
        self.b.picture.moved.connect(partial(self._follow, "b"))
        pairing.changed.connect(self._refresh)

    def _refresh(self) -> None:
        parts = self._pairing.parts
        self.part.offer({n: f"Part {n + 1}" for n in range(len(parts))})
        self.part.setVisible(len(parts) > 1)
        if not parts:
            self.modes.setCurrentIndex(SIDE_BY_SIDE)
        for mode in DIFFERENCE, WIPE, OVERLAY:
            self.modes.setTabEnabled(mode, bool(parts))
        self._picture_bar.setVisible(any(work and work.pyramid for work in self._pairing.works))
        self._align()
        self.passages.refresh()

    def _align(self) -> None:
        self._overlays, (a, b), jobs = None, self._pairing.works, self._pairing.bench.jobs
        jobs.void(self)
        if a and b and a.work.picture and b.work.picture and self._pairing.parts:
            part = self._pairing.parts[self.part.value]
            jobs.fetch(self, partial(overlays, a.work.picture, b.work.picture, part), self._receive)
        self._show_works()

    def _receive(self, made: Overlays) -> None:
        self._overlays = made
        self._show_works()

    def _show_works(self) -> None:
        mode, pairing = self.modes.currentIndex(), self._pairing
        for side, pane, loaded in zip(SIDES, (self.a, self.b), pairing.works, strict=True):
            marked = stretches(side, pairing.alignment, getattr(pairing.run_marks, side))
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
            }.get(mode)

    def _shapes(self, side: Side) -> list[Shape]:
        parts, containment = self._pairing.parts, self._pairing.containment
        shapes = mark_shapes(getattr(self._pairing.run_marks, side))
        if self.modes.currentIndex() != SIDE_BY_SIDE and parts:
            changes = parts[self.part.value].changes
            return shapes + [
                Shape(change.kind, change.outline_a, change.kind) for change in changes
            ]
        for n, part in enumerate(parts, 1):
            found = containment is not None and wording.is_match(containment)
            name = wording.MATCH_NAMES[part.match] if found else "located only"
            outline = part.outline_a if side == "a" else part.outline_b
            shapes.append(Shape("match", outline, f"{n}: {name}" if len(parts) > 1 else name))
        return shapes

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
