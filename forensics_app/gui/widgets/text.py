"""A whole text with stretches marked. Only those in view are painted, so a novel stays quick."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from PySide6.QtCore import QEvent, QPoint, QRegularExpression, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QMouseEvent,
    QResizeEvent,
    QTextCharFormat,
    QTextCursor,
)
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QTextEdit, QToolTip

from forensics_app.gui.widgets.theme import FAINT, colours
from forensics_app.records.alignment import Alignment, Likeness
from forensics_app.records.regions import Span, WorkMarks

Tone = Likeness | Literal["shared", "echoed", "set_aside", "chosen"]
"""Words are "shared" in a run of the same words, and merely "echoed" in any other pair."""

_TWO_UNITS = re.compile("[\U00010000-\U0010ffff]")

_BEYOND_VIEW = 1000  # characters: more than any line at the edge of the pane holds


@dataclass(frozen=True)
class Stretch:
    span: Span
    tone: Tone


class Offsets:
    """Python counts characters, but Qt counts UTF-16 units, of which an emoji has two."""

    def __init__(self, text: str) -> None:
        self._wide = [found.start() for found in _TWO_UNITS.finditer(text)]
        self._wide_in_qt = [offset + n for n, offset in enumerate(self._wide)]

    def to_qt(self, offset: int) -> int:
        return offset + bisect_left(self._wide, offset)

    def from_qt(self, position: int) -> int:
        return position - bisect_left(self._wide_in_qt, position)


def stretches(
    side: Literal["a", "b"], alignment: Alignment | None, marks: WorkMarks
) -> list[Stretch]:
    """Lists one text's marked stretches in the order to paint them."""
    alignment = alignment or Alignment()
    passages = [(pair.a if side == "a" else pair.b, pair.likeness) for pair in alignment.pairs]
    passages.sort(key=lambda found: found[1])  # events, paraphrase, wording: weakest first
    aside = [part.span for part in alignment.set_aside if part.side == side]
    return [
        *(Stretch(passage.span, likeness) for passage, likeness in passages),
        *(
            Stretch(words, "shared" if likeness == "wording" else "echoed")
            for passage, likeness in passages
            for words in passage.shared
        ),
        *(Stretch(span, "set_aside") for span in (*aside, *marks.excluded)),
    ]


class TextPane(QPlainTextEdit):
    scrolled = Signal()  # by the user
    clicked = Signal(object)  # an offset

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setReadOnly(True)
        flags = Qt.TextInteractionFlag
        self.setTextInteractionFlags(flags.TextSelectableByMouse | flags.TextSelectableByKeyboard)
        self.document().setDocumentMargin(10)
        self.content = ""
        self._offsets = Offsets("")
        self._stretches: Sequence[Stretch] = ()
        self._current: Span | None = None
        self._steering = False
        self.verticalScrollBar().valueChanged.connect(self._note_scroll)

    def show_text(self, text: str, stretches: Sequence[Stretch] = ()) -> None:
        self._stretches, self._current = stretches, None
        if text != self.content:
            self.content, self._offsets, self._steering = text, Offsets(text), True
            self.setPlainText(text.replace("\r", " "))  # Qt would count CR LF as one character
            self._steering = False
        self._paint_stretches()

    def point_out(self, span: Span, scroll: bool = True) -> None:
        self._current, self._steering = span, True
        if scroll:
            self.setTextCursor(self._cursor(Span(span.start, span.start)))
            self.centerCursor()
            bar = self.verticalScrollBar()  # leaves more room below the start than above it
            if bar.value() > 0:
                bar.setValue(bar.value() + bar.pageStep() // 4)
        self._steering = False
        self._paint_stretches()

    def selection(self) -> Span | None:
        cursor = self.textCursor()
        start, end = map(self._offsets.from_qt, (cursor.selectionStart(), cursor.selectionEnd()))
        return Span(start, end) if cursor.hasSelection() else None

    def take_selection(self) -> Span | None:
        span, cursor = self.selection(), self.textCursor()
        cursor.clearSelection()
        self.setTextCursor(cursor)
        return span

    def offset_at(self, depth: float) -> int:
        """The offset of the line that lies this fraction of the way down the pane."""
        place = QPoint(0, int(depth * self.viewport().height()))
        return self._offsets.from_qt(self.cursorForPosition(place).position())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if event.button() == Qt.MouseButton.LeftButton and self.selection() is None:
            self.clicked.emit(self._offsets.from_qt(self.textCursor().position()))

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        """Without words to copy, the window offers to copy the view."""
        if self.selection() is None:
            event.ignore()
        else:
            super().contextMenuEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._steering = True
        super().resizeEvent(event)
        self._steering = False
        self._paint_stretches()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.StyleChange and self.isVisible():
            self._paint_stretches()

    def _note_scroll(self) -> None:
        if not self._steering:
            self._paint_stretches()
            self.scrolled.emit()

    def _cursor(self, span: Span) -> QTextCursor:
        start, end = (
            self._offsets.to_qt(min(n, len(self.content))) for n in (span.start, span.end)
        )
        cursor = QTextCursor(self.document())
        cursor.setPosition(start)
        cursor.setPosition(end, QTextCursor.MoveMode.KeepAnchor)
        return cursor

    def _paint_stretches(self) -> None:
        first, last = self.offset_at(0) - _BEYOND_VIEW, self.offset_at(1) + _BEYOND_VIEW
        looks = [
            (stretch.span, _look(stretch.tone))
            for stretch in self._stretches
            if stretch.span.start <= last and stretch.span.end >= first
        ]
        if self._current is not None:
            underlined = QTextCharFormat()
            underlined.setFontUnderline(True)
            looks.append((self._current, underlined))
        selections = []
        for span, look in looks:
            selection = QTextEdit.ExtraSelection()
            selection.cursor, selection.format = self._cursor(span), look
            selections.append(selection)
        self.setExtraSelections(selections)


def _look(tone: Tone) -> QTextCharFormat:
    look = QTextCharFormat()
    if tone == "set_aside":
        look.setFontStrikeOut(True)
        look.setForeground(QColor(FAINT))
    elif tone == "shared":
        look.setBackground(QColor("#f0e442"))
        look.setForeground(QColor("black"))
    elif tone == "chosen":
        look.setBackground(QColor(95, 227, 181, 90))
    elif tone == "echoed":
        look.setBackground(QColor(240, 228, 66, 60))
    else:
        is_reworded = tone in ("paraphrase", "translation")
        wash = QColor(
            colours().b if is_reworded else colours().a if tone == "events" else colours().ink
        )
        wash.setAlpha(60 if is_reworded else 26)
        look.setBackground(wash)
    return look


class Finder(QLineEdit):
    """Finds words in a text. Enter selects the next place, and goes round at the end."""

    def __init__(self, text: QPlainTextEdit, name: str) -> None:
        super().__init__(placeholderText=f"Find in {name}")
        self._text = text
        self.setAccessibleName(self.placeholderText())
        self.setMaximumWidth(180)
        self.returnPressed.connect(self._find)

    def _find(self) -> None:
        if not (words := self.text().split()):
            return
        pattern = r"\s+".join(map(QRegularExpression.escape, words))
        wanted, document = QRegularExpression(pattern), self._text.document()
        found = document.find(wanted, self._text.textCursor())
        if found.isNull() and (found := document.find(wanted)).isNull():
            QToolTip.showText(self.mapToGlobal(self.rect().bottomLeft()), "Not found", self)
            return
        self._text.setTextCursor(found)
        self._text.centerCursor()
