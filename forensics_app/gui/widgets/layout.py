"""Arranges widgets: in rows, columns, forms, stacks, tabs and splitters."""

from collections.abc import Mapping

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QBoxLayout,
    QFormLayout,
    QFrame,
    QLayout,
    QScrollArea,
    QSplitter,
    QStackedWidget,
    QTabWidget,
    QWidget,
)

from forensics_app.gui.shell.workbench import History
from forensics_app.gui.widgets.plain import Label, button

Part = QWidget | QLayout | None | tuple[QWidget | QLayout, int]
"""None is empty space that stretches, and a number is a part's share of the spare room."""


def row(*parts: Part, margin: int = 0) -> QBoxLayout:
    return _box(QBoxLayout.Direction.LeftToRight, parts, margin)


def column(*parts: Part, margin: int = 0) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, parts, margin)


def panel(layout: QLayout) -> QWidget:
    made = QWidget()
    made.setLayout(layout)
    return made


def card(layout: QLayout, name: str) -> QScrollArea:
    """A sheet of paper that scrolls when its text outgrows it."""
    made = QScrollArea()
    made.setAccessibleName(name)
    made.setWidgetResizable(True)
    made.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    made.setFrameShape(QFrame.Shape.NoFrame)
    sheet = QFrame()
    sheet.setProperty("look", "card")
    sheet.setLayout(layout)
    made.setWidget(sheet)
    return made


def split(key: str, *parts: tuple[QWidget, int], upright: bool = False) -> QSplitter:
    """Shares its room in the given proportions. The window remembers it by `key`."""
    made = QSplitter(Qt.Orientation.Vertical if upright else Qt.Orientation.Horizontal)
    made.setObjectName(key)
    made.setChildrenCollapsible(False)
    made.setHandleWidth(8)
    for widget, _ in parts:
        made.addWidget(widget)
    made.setSizes([share * 1000 for _, share in parts])
    return made


def empty_state(heading: str, advice: str, *buttons: QWidget) -> QWidget:
    labels = Label(heading, "heading"), Label(advice, "quiet", wrap=True)
    for label in labels:
        label.setAlignment(Qt.AlignmentFlag.AlignCenter)
    return panel(column(None, *labels, row(None, *buttons, None), None, margin=16))


def form(fields: Mapping[str, QWidget]) -> QFormLayout:
    """Each field takes its label as its accessible name."""
    layout = QFormLayout()
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for name, field in fields.items():
        field.setAccessibleName(name)
        label = Label(name)
        label.setBuddy(field)
        layout.addRow(label, field)
    return layout


def stack(*pages: QWidget) -> QStackedWidget:
    made = QStackedWidget()
    for page in pages:
        made.addWidget(page)
    return made


def tabbed(name: str, pages: Mapping[str, QWidget]) -> QTabWidget:
    made = QTabWidget(documentMode=True)
    made.setAccessibleName(name)
    for title, page in pages.items():
        made.addTab(page, title)
    return made


def _box(direction: QBoxLayout.Direction, parts: tuple[Part, ...], margin: int) -> QBoxLayout:
    box = QBoxLayout(direction)
    box.setContentsMargins(margin, margin, margin, margin)
    box.setSpacing(6)
    for part in parts:
        item, share = part if isinstance(part, tuple) else (part, 0)
        if item is None:
            box.addStretch(1)
        elif isinstance(item, QLayout):
            box.addLayout(item, share)
        else:
            box.addWidget(item, share)
    return box


def undo_redo(history: History) -> QBoxLayout:
    undo, redo = button("Undo", history.undo), button("Redo", history.redo)

    def enable() -> None:
        undo.setEnabled(history.can_undo)
        redo.setEnabled(history.can_redo)

    history.changed.connect(enable)
    enable()
    return row(undo, redo)
