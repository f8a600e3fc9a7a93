"""Everyday widgets. Qt guesses whether a string is HTML; these never let it."""

import html
from collections.abc import Callable, Mapping
from typing import Any, Literal

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFormLayout,
    QFrame,
    QLabel,
    QLayout,
    QLineEdit,
    QPlainTextEdit,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QSpinBox,
    QSplitter,
    QWidget,
)

from forensics_app.gui.shell.workbench import History

Look = Literal["", "title", "heading", "strong", "large", "quiet", "a", "b", "warning", "doubt"]
Part = QWidget | QLayout | None | tuple[QWidget | QLayout, int]
"""None is empty space that stretches, and a number is a part's share of the spare room."""

READ_ONLY = "The case is open read-only, so nothing here can be changed."

_PAUSE_MILLISECONDS = 2500


class Label(QLabel):
    def __init__(self, text: str = "", look: Look = "", wrap: bool = False) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("look", look)
        self.setText(text)
        if wrap:
            self.setWordWrap(True)
            self.setMinimumWidth(40)  # or one long file name would widen the window
            self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)

    def say(self, text: str) -> None:
        """Takes no room when there is nothing to say."""
        self.setText(text)
        self.setVisible(bool(text))


class Line(Label):
    """One line, cut short to fit the room that it is given."""

    def __init__(self, text: str = "", look: Look = "") -> None:
        super().__init__(text, look)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def paintEvent(self, event: QPaintEvent) -> None:
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width())
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment(), text)


class Choice(QComboBox):
    """Offers values under names."""

    def __init__(self, name: str, options: Mapping[Any, str], value: object = None) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.offer(options)
        self.set_value(value)

    @property
    def value(self) -> Any:
        return self._values[self.currentIndex()] if self.currentIndex() >= 0 else None

    def offer(self, options: Mapping[Any, str]) -> None:
        self.clear()
        self._values = list(options)
        self.addItems(list(options.values()))

    def set_value(self, value: object) -> None:
        if value in self._values:
            self.setCurrentIndex(self._values.index(value))

    def shrinkable(self) -> "Choice":
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(12)
        return self


def tip(text: str) -> str:
    """A tooltip is always open to HTML, so its text is escaped."""
    return f"<qt>{html.escape(text).replace(chr(10), '<br>')}</qt>"


def button(
    text: str, act: Callable[[], object], hint: str = "", primary: bool = False
) -> QPushButton:
    made = QPushButton(text)
    made.setProperty("look", "primary" if primary else "")
    made.setToolTip(hint and tip(hint))
    made.clicked.connect(lambda: act())
    return made


def number(value: int, least: int, most: int) -> QSpinBox:
    made = QSpinBox()
    made.setRange(least, most)
    made.setValue(value)
    return made


def reader(name: str, placeholder: str = "") -> QPlainTextEdit:
    made = QPlainTextEdit()
    made.setReadOnly(True)
    made.setAccessibleName(name)
    made.setPlaceholderText(placeholder)
    return made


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


class UndoRedo(QWidget):
    def __init__(self, history: History) -> None:
        super().__init__()
        self._history = history
        self._undo, self._redo = button("Undo", history.undo), button("Redo", history.redo)
        self.setLayout(row(self._undo, self._redo))
        history.changed.connect(self._enable)
        self._enable()

    def _enable(self) -> None:
        self._undo.setEnabled(self._history.can_undo)
        self._redo.setEnabled(self._history.can_redo)


class Autosave(QObject):
    """Saves a field as it is left, as its history settles, and at a pause in a long text.

    `save` says whether it took the text. A text that it refused stays in the field.
    """

    def __init__(
        self, field: QLineEdit | QPlainTextEdit, history: History, save: Callable[[str], bool]
    ) -> None:
        super().__init__(field)
        self.field, self._save = field, save
        self._subject: object = None
        self._saved = ""
        if isinstance(field, QPlainTextEdit):
            pause = QTimer(self, singleShot=True, interval=_PAUSE_MILLISECONDS)
            pause.timeout.connect(self.flush)
            field.textChanged.connect(pause.start)
            field.setTabChangesFocus(True)
        else:
            field.returnPressed.connect(self.flush)
        (field.focusProxy() or field).installEventFilter(self)
        history.settling.connect(self.flush)

    @property
    def text(self) -> str:
        field = self.field
        return field.toPlainText() if isinstance(field, QPlainTextEdit) else field.text()

    def show(self, text: str, subject: object) -> None:
        """What is being typed is left alone, unless the field is now about another `subject`."""
        if subject == self._subject and self.text != self._saved:
            return
        if text.strip() != self.text.strip():  # or the cursor would jump as the text is saved
            if isinstance(self.field, QPlainTextEdit):
                self.field.setPlainText(text)
            else:
                self.field.setText(text)
                self.field.setCursorPosition(0)
        self._subject, self._saved = subject, self.text

    def flush(self) -> None:
        if (typed := self.text) != self._saved:
            before, self._saved = self._saved, typed  # first, since saving leads back to `show`
            if not self._save(typed):
                self._saved = before

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FocusOut:
            self.flush()
        return False
