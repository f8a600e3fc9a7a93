"""The Mark page: regions, masks, outlines and excluded passages."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QComboBox, QListWidget, QStackedWidget, QTabBar, QWidget

from forensics_app.gui.shell.pairing import SIDES, Marking, Pairing, Side
from forensics_app.gui.widgets.pair_bar import PairBar
from forensics_app.gui.widgets.picture import DrawingPane, Shape, ShapeKind, corners_of, mark_shapes
from forensics_app.gui.widgets.plain import (
    READ_ONLY,
    Label,
    UndoRedo,
    button,
    column,
    empty_state,
    panel,
    row,
    split,
)
from forensics_app.gui.widgets.text import Finder, stretches
from forensics_app.gui.widgets.work import WorkPane
from forensics_app.records.regions import Box

_TOOLS: dict[ShapeKind, str] = {
    "region": "Drag a box around the part to compare. The rest of that work is left out.",
    "mask": "Drag a box over a signature, caption, frame or watermark to hide it.",
    "outline": "Drag a corner of the matched part’s outline, or drag a new box around the part.",
}
_TEXT_ADVICE = "Select words in a text, then exclude them from the comparison."


class MarkView(QWidget):
    def __init__(self, pairing: Pairing, marking: Marking) -> None:
        super().__init__()
        self._pairing, self._marking = pairing, marking
        self.bar = PairBar(pairing, marking)
        self.canvases = {side: DrawingPane(f"Marks on {side.upper()}") for side in SIDES}
        self.panes = {side: WorkPane(canvas) for side, canvas in self.canvases.items()}
        self.finders = {side: Finder(self.panes[side].text, side.upper()) for side in SIDES}
        self.tools = QTabBar(drawBase=False, expanding=False)
        self.tools.setAccessibleName("What to draw")
        for tool in _TOOLS:
            self.tools.addTab(tool.capitalize())
        self.label = QComboBox(editable=True)
        self.label.setAccessibleName("What the mask covers")
        self.label.addItems(["signature", "caption", "frame", "watermark"])
        self.exclude = button("Exclude the selection", self._exclude)
        self.history = marking.history
        self._advice = Label(look="quiet", wrap=True)
        self.list = QListWidget()
        self.list.setWordWrap(True)
        self.list.setAccessibleName("Marks")
        self.remove = button("Remove", self._remove)
        self._lay_out()

        for side in SIDES:
            self.canvases[side].boxed.connect(partial(self._add_box, side))
            self.canvases[side].reshaped.connect(partial(marking.set_outline, side))
            self.panes[side].text.selectionChanged.connect(self._enable)
        self.tools.currentChanged.connect(self._refresh)
        self.list.currentRowChanged.connect(self._enable)
        marking.changed.connect(self._refresh)
        pairing.changed.connect(self._refresh)

    @property
    def _tool(self) -> ShapeKind:
        return list(_TOOLS)[self.tools.currentIndex()]

    def _lay_out(self) -> None:
        tools = row(self.tools, self.label, self.exclude, (self._advice, 1), UndoRedo(self.history))
        sides = (column(row(None, self.finders[s]), (self.panes[s], 1)) for s in SIDES)
        works = panel(row(*((side, 1) for side in sides)))
        kept = Label(
            "Marks are saved as you make them, and printed with each run that uses them.",
            "quiet",
            True,
        )
        marks = panel(column(Label("Marks on this pair", "strong"), self.list, self.remove, kept))
        advice = "Marks belong to a pair: choose the claimant’s work as A and the accused as B."
        self._pages = QStackedWidget()
        self._pages.addWidget(empty_state("Choose two works", advice))
        self._pages.addWidget(panel(column(tools, (split("mark", (works, 5), (marks, 1)), 1))))
        self.setLayout(column(self.bar, (self._pages, 1), margin=8))

    def _refresh(self) -> None:
        works, writable = self._pairing.works, self._pairing.bench.writable
        self._pages.setCurrentIndex(self._pairing.both is not None)
        for side, loaded in zip(SIDES, works, strict=True):
            self.canvases[side].hold(self._tool if writable else None)
            marked = stretches(side, None, self._marking.of(side))
            self.panes[side].show_work(loaded, self._shapes(side), marked)
            self.finders[side].setVisible(bool(loaded and loaded.work.text))
        kinds = [loaded.work.kind for loaded in works if loaded]
        self.tools.setVisible("image" in kinds)
        self.label.setVisible("image" in kinds and self._tool == "mask")
        self.exclude.setVisible("text" in kinds)
        advice = _TOOLS[self._tool] if "image" in kinds else _TEXT_ADVICE
        self._advice.setText(advice if writable else READ_ONLY)
        self.tools.setTabEnabled(list(_TOOLS).index("outline"), "text" not in kinds)
        self.list.clear()
        self.list.addItems([mark.words for mark in self._marking.listed()])
        self._enable()

    def _shapes(self, side: Side) -> list[Shape]:
        marks, parts = self._marking.of(side), self._pairing.parts
        shapes, editing = mark_shapes(marks), self._tool == "outline"
        if marks.outline:
            shapes.append(Shape("outline", marks.outline, "corrected outline", editing))
        elif parts and editing:
            found = parts[0].outline_a if side == "a" else parts[0].outline_b
            shapes.append(Shape("match", found, "as located", handles=True))
        return shapes

    def _enable(self) -> None:
        writable = self._pairing.bench.writable
        selected = any(pane.text.selection() for pane in self.panes.values())
        self.remove.setEnabled(writable and self.list.currentRow() >= 0)
        self.exclude.setEnabled(writable and selected)

    def _add_box(self, side: Side, box: Box) -> None:
        if self._tool == "region":
            self._marking.set_region(side, box)
        elif self._tool == "mask":
            self._marking.add_mask(side, replace(box, label=self.label.currentText().strip()))
        else:
            self._marking.set_outline(side, corners_of(box))

    def _exclude(self) -> None:
        for side, pane in self.panes.items():
            if span := pane.text.take_selection():
                self._marking.exclude(side, span)

    def _remove(self) -> None:
        mark = self._marking.listed()[self.list.currentRow()]
        self._marking.put(mark.side, mark.without)
