"""Everyday widgets. Qt guesses whether a string is HTML; these never let it."""

import html
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Literal

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QLabel,
    QLineEdit,
    QPlainTextEdit,
    QPushButton,
    QSizePolicy,
    QSpinBox,
    QTabBar,
)

from forensics_app.gui.shell.workbench import History

Look = Literal["", "title", "heading", "strong", "large", "quiet", "a", "b", "warning", "doubt"]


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
    """One line. Short of room, it loses its middle, since long names differ at their ends."""

    def __init__(self, text: str = "", look: Look = "") -> None:
        super().__init__(text, look)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def setText(self, text: str) -> None:
        super().setText(text)
        self.setToolTip(text and tip(text))

    def paintEvent(self, event: QPaintEvent) -> None:
        text = self.fontMetrics().elidedText(
            self.text(), Qt.TextElideMode.ElideMiddle, self.width()
        )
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
        for number, name in enumerate(options.values()):
            self.setItemData(number, tip(name), Qt.ItemDataRole.ToolTipRole)

    def showPopup(self) -> None:
        """The list may be wider than the box, so that its entries can be told apart."""
        wanted = self.view().sizeHintForColumn(0) + 32
        self.view().setMinimumWidth(min(wanted, self.window().width()))
        super().showPopup()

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


def check_box(text: str, checked: bool) -> QCheckBox:
    made = QCheckBox(text)
    made.setChecked(checked)
    return made


def tab_bar(name: str, titles: Iterable[str]) -> QTabBar:
    made = QTabBar(drawBase=False, expanding=False)
    made.setAccessibleName(name)
    for title in titles:
        made.addTab(title)
    return made
