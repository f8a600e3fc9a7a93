"""The Mark page: regions, masks, outlines, elements and excluded passages."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QComboBox, QLineEdit, QListWidget, QWidget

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
from forensics_app.gui.widgets.pair_bar import PairBar
from forensics_app.gui.widgets.picture import Shape, ShapeKind, corners_of, mark_shapes
from forensics_app.gui.widgets.plain import READ_ONLY, Label, button, tab_bar
from forensics_app.gui.widgets.text import Finder, Stretch, stretches
from forensics_app.gui.widgets.work import WorkPane
from forensics_app.jobs.elements import counterpart
from forensics_app.records.regions import Box, Outline, Span

_TOOLS: dict[ShapeKind, str] = {
    "region": "Drag a box around the part to compare. The rest of that work is left out.",
    "mask": "Drag a box over a signature, caption, frame or watermark to hide it.",
    "outline": "Drag a corner of the matched part’s outline, or drag a new box around the part.",
    "element": "Name a part, and drag a box around it. The next run describes it as an element.",
}
_LISTS = {"masks": "mask", "excluded": "excluded", "elements": "element", "passages": "element"}
_KEPT = "Marks are saved as you make them, and printed with each run that uses them."
_TEXT_ADVICE = "Select words, then exclude them, or have the next run describe them."


class MarkView(QWidget):
    def __init__(self, pairing: Pairing) -> None:
        super().__init__()
        self._pairing = pairing
        self.bar = PairBar(pairing)
        self.panes = {side: WorkPane(f"Marks on {side.upper()}") for side in SIDES}
        self.canvases = {side: pane.picture for side, pane in self.panes.items()}
        self.finders = {side: Finder(self.panes[side].text, side.upper()) for side in SIDES}
        self.tools = tab_bar("What to draw", map(str.capitalize, _TOOLS))
        self.label = QComboBox(editable=True)
        self.label.setAccessibleName("What the mask covers")
        self.label.addItems(["signature", "caption", "frame", "watermark"])
        self.exclude = button("Exclude the selection", self._exclude)
        self.name = QLineEdit(placeholderText="Its name, such as “the tower”")
        self.name.setAccessibleName("Name of the element")
        self.name.setMinimumWidth(200)
        self.describe = button("Describe the selection", self._describe)
        self.history = pairing.history
        self._advice = Label(look="quiet", wrap=True)
        self.list = QListWidget()
        self.list.setWordWrap(True)
        self.list.setAccessibleName("Marks")
        self.remove = button("Remove", self._remove)
        self._lay_out()

        for side in SIDES:
            self.canvases[side].boxed.connect(partial(self._add_box, side))
            self.canvases[side].reshaped.connect(partial(self._set_outline, side))
            self.panes[side].text.selectionChanged.connect(self._enable)
        self.tools.currentChanged.connect(self._refresh)
        self.list.currentRowChanged.connect(self._enable)
        pairing.history.changed.connect(self._refresh)
        pairing.changed.connect(self._refresh)

    @property
    def _tool(self) -> ShapeKind:
        return list(_TOOLS)[self.tools.currentIndex()]

    def _lay_out(self) -> None:
        controls = self.tools, self.label, self.exclude, self.name, self.describe
        tools = row(*controls, (self._advice, 1), undo_redo(self.history))
        sides = (column(row(None, self.finders[s]), (self.panes[s], 1)) for s in SIDES)
        works = panel(row(*((side, 1) for side in sides)))
        kept = Label(_KEPT, "quiet", wrap=True)
        marks = panel(column(Label("Marks on this pair", "strong"), self.list, self.remove, kept))
        advice = "Marks belong to a pair: choose the claimant’s work as A and the accused as B."
        body = panel(column(tools, (split("mark", (works, 5), (marks, 1)), 1)))
        self._pages = stack(empty_state("Choose two works", advice), body)
        self.setLayout(column(self.bar, (self._pages, 1), margin=8))

    def _refresh(self) -> None:
        works, writable = self._pairing.works, self._pairing.bench.writable
        self._pages.setCurrentIndex(self._pairing.both is not None)
        for side, loaded in zip(SIDES, works, strict=True):
            self.canvases[side].hold(self._tool if writable else None)
            marks = getattr(self._pairing.marks, side)
            marked = [Stretch(span, "shared") for span in marks.passages]
            marked += stretches(side, None, marks)
            self.panes[side].show_work(loaded, self._shapes(side), marked)
            self.finders[side].setVisible(self.panes[side].has_text)
        a, b = self.panes.values()
        can_draw, can_select = a.has_picture or b.has_picture, a.has_text or b.has_text
        self.tools.setVisible(can_draw)
        self.label.setVisible(can_draw and self._tool == "mask")
        self.exclude.setVisible(can_select)
        self.describe.setVisible(can_select)
        self.name.setVisible(can_select or self._tool == "element")
        advice = _TOOLS[self._tool] if can_draw else _TEXT_ADVICE
        self._advice.setText(advice if writable else READ_ONLY)
        self.tools.setTabEnabled(list(_TOOLS).index("outline"), not can_select)
        self.list.clear()
        self.list.addItems([f"{side.upper()}: {words}" for side, words, _ in self._listed()])
        self._enable()

    def _shapes(self, side: Side) -> list[Shape]:
        marks, parts = getattr(self._pairing.marks, side), self._pairing.parts
        shapes, editing = mark_shapes(marks), self._tool == "outline"
        shapes += [
            Shape("chosen", corners_of(box), box.label or "element") for box in marks.elements
        ]
        other: Side = "b" if side == "a" else "a"
        for box in getattr(self._pairing.marks, other).elements:
            if outline := counterpart(self._pairing.containment, other, corners_of(box)):
                shapes.append(Shape("closest", outline, f"{box.label or 'element'}, as aligned"))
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
        self.describe.setEnabled(writable and selected)

    def _add_box(self, side: Side, box: Box) -> None:
        if self._tool == "region":
            self._pairing.mark(side, region=box)
        elif self._tool == "mask":
            mask = replace(box, label=self.label.currentText().strip())
            self._pairing.mark(side, masks=(*getattr(self._pairing.marks, side).masks, mask))
        elif self._tool == "element":
            named = replace(box, label=self.name.text().strip())
            self._pairing.mark(side, elements=(*getattr(self._pairing.marks, side).elements, named))
            self.name.clear()
        else:
            self._set_outline(side, corners_of(box))

    def _set_outline(self, side: Side, outline: Outline) -> None:
        self._pairing.mark(side, outline=outline)

    def _exclude(self) -> None:
        for side, pane in self.panes.items():
            if span := pane.text.take_selection():
                excluded = getattr(self._pairing.marks, side).excluded
                self._pairing.mark(side, excluded=(*excluded, span))

    def _describe(self) -> None:
        for side, pane in self.panes.items():
            if span := pane.text.take_selection():
                named = replace(span, label=self.name.text().strip())
                passages = getattr(self._pairing.marks, side).passages
                self._pairing.mark(side, passages=(*passages, named))
        self.name.clear()

    def _remove(self) -> None:
        side, _, removal = list(self._listed())[self.list.currentRow()]
        self._pairing.mark(side, **removal)

    def _listed(self) -> Iterator[tuple[Side, str, dict[str, object]]]:
        """Each mark in words, with the change to its work's marks that removes it."""
        for side, pane in self.panes.items():
            marks = getattr(self._pairing.marks, side)
            if marks.region:
                yield side, "region", {"region": None}
            if marks.outline:
                yield side, "corrected outline", {"outline": None}
            for field, noun in _LISTS.items():
                for n, mark in enumerate(held := getattr(marks, field)):
                    words = [noun, mark.label]
                    if isinstance(mark, Span):
                        opening = pane.text.content[mark.start : mark.end][:80].split()[:6]
                        words.append(f"“{' '.join(opening)}…”")
                    yield side, " ".join(filter(None, words)), {field: held[:n] + held[n + 1 :]}
