"""The preview of the draft, which follows the case, or of a final version.

Typesetting takes seconds of pure Python, so it has a process of its own.
"""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from PySide6.QtCore import QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QAbstractScrollArea, QCheckBox, QWidget

from forensics_app.gui.report.state import Writing
from forensics_app.gui.report.typeset import Typeset, draft_pdf, page_picture, surveyed
from forensics_app.gui.shell.jobs import JobQueue
from forensics_app.gui.shell.pairing import to_qimage
from forensics_app.gui.shell.worker import ModelWorker
from forensics_app.gui.widgets.layout import column, panel, row, stack
from forensics_app.gui.widgets.plain import Choice, Label, Line, button, check_box, tip
from forensics_app.gui.widgets.theme import colours
from forensics_app.records.errors import ForensicsError
from forensics_app.records.plan import Version
from forensics_app.records.progress import Progress

_PAUSE_MILLISECONDS = 800
_DIED = (
    "The preview’s process ended unexpectedly, most often for want of memory, and the case is "
    "unharmed; close other programs, then press Refresh."
)

_GAP = 12  # pixels around a page
_PAGES_KEPT = 3  # on either side of those in view
_Wanted = tuple[Typeset, int]  # a page's picture is of this document, and this many pixels wide


class Preview(QWidget):
    def __init__(self, writing: Writing) -> None:
        super().__init__()
        self._writing, self._bench = writing, writing.bench
        self._press = ModelWorker()
        self._draft: Typeset | None = None
        self._fault, self._head, self._busy = "", "", False  # `_head` is of the draft's case
        self._version: Version | None = None
        self.pages = Pages(self._bench.jobs)
        self.section = Choice("Go to a section", {}).shrinkable()
        self.section.setPlaceholderText("Go to a section")
        following = self._bench.preferences.word("preview") != "on request"
        self.whole, self.follow = QCheckBox("Whole page"), check_box("Follow edits", following)
        self.follow.setToolTip(tip("Typeset the draft again whenever the case changes"))
        self.refresh = button("Refresh", self._typeset, "Typeset the draft again")
        self.state, self._place = Line(look="quiet"), Label(look="quiet")
        self.warnings, self.absence = Label("", "warning", True), Label("", "quiet", True)
        self.absence.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._stack = stack(panel(column(None, self.absence, None, margin=40)), self.pages)
        above = row((self.section, 1), self.whole, self.follow, self.refresh)
        beneath = row((self.state, 1), self._place)
        self.setLayout(column(above, self.warnings, (self._stack, 1), beneath))

        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MILLISECONDS)
        self._pause.timeout.connect(self._keep_up)
        self.section.activated.connect(lambda: self.pages.turn_to(self.section.value[1]))
        self.whole.toggled.connect(self.pages.fit_whole_page)
        self.follow.toggled.connect(self._set_following)
        self.pages.turned.connect(self._show_place)
        writing.status_changed.connect(self._show)
        self._bench.case_closing.connect(self._forget)
        self._bench.purged.connect(self._drop_draft)
        self._show()

    @property
    def _stale(self) -> bool:
        return self._writing.status.head not in ("", self._head)

    def show_version(self, version: Version | None) -> None:
        """Shows a final version, or with None the draft."""
        if version == self._version:
            return
        self._version = version
        self._bench.jobs.void(self)
        self._put(None if version else self._draft)
        if version is not None:
            read = partial(self._bench.case.versions.document, version)
            self._bench.jobs.fetch(self, lambda: surveyed(read()), self._put)

    def showEvent(self, event: QShowEvent) -> None:
        self._show()

    def _set_following(self, wanted: bool) -> None:
        self._bench.preferences.keep("preview", "following" if wanted else "on request")
        self._show()

    def _keep_up(self) -> None:
        if self._stale and self.follow.isChecked() and self.isVisible() and not self._version:
            self._typeset()

    def _typeset(self) -> None:
        self._writing.history.settling.emit()
        if self._busy or not self._bench.is_open:
            return
        case = self._bench.case

        def work(progress: Progress) -> tuple[str, Typeset | str]:
            head = ""
            try:
                head = case.log.head()
                with TemporaryDirectory(prefix="forensics-preview-") as folder:
                    places = case.path, Path(folder)
                    return head, self._press.call(draft_pdf, *places, progress=progress)
            except (ForensicsError, OSError) as fault:
                died = isinstance(fault.__cause__, EOFError | ConnectionError)
                return head, _DIED if died else str(fault)

        self._busy = True
        self._bench.jobs.submit("", work, lambda made: self._receive(*made), "report")
        self._show()

    def _receive(self, head: str, made: Typeset | str) -> None:
        self._busy, self._head = False, head or self._writing.status.head
        self._draft, self._fault = (None, made) if isinstance(made, str) else (made, "")
        if self._version is None:
            self._put(self._draft)

    def _drop_draft(self) -> None:
        self._draft, self._fault, self._head, self._version = None, "", "", None
        self._put(None)

    def _forget(self) -> None:
        self._press.stop()
        self._busy = False
        self._drop_draft()

    def _put(self, typeset: Typeset | None) -> None:
        sections = typeset.sections if typeset else ()
        self.section.offer({section: section[0] for section in sections})
        self.section.setEnabled(bool(sections))
        self.pages.show_pages(typeset)
        self._show()

    def _show(self) -> None:
        shown = self.pages.typeset
        self._stack.setCurrentIndex(shown is not None)
        self.warnings.say(" ".join(shown.warnings) if shown else "")
        self.refresh.setEnabled(not self._busy and self._version is None)
        self.state.setText(self._state())
        waiting = self._busy or self.follow.isChecked() or self._version is not None
        advice = "The pages will appear here." if waiting else "Press Refresh to see the pages."
        self.absence.setText(self._fault if self._fault and not self._version else advice)
        if self._stale:
            self._pause.start()

    def _state(self) -> str:
        if self._version is not None:
            return f"{self._version.label}, final, of {self._version.at:%Y-%m-%d %H:%M} UTC"
        if self._busy:
            return "Typesetting the draft…"
        if self._draft is None:
            return ""
        return "The draft as it was before the latest changes" if self._stale else "The draft"

    def _show_place(self) -> None:
        pages, sections = self.pages, self.pages.typeset.sections if self.pages.typeset else ()
        self._place.setText(f"Page {pages.current + 1:,} of {pages.count:,}" if pages.count else "")
        if not (0 <= (at := self.section.currentIndex()) < len(sections)) or (
            sections[at][1] != pages.current
        ):
            self.section.setCurrentIndex(sum(page <= pages.current for _, page in sections) - 1)


class Pages(QAbstractScrollArea):
    """A PDF's pages. Only those in view are drawn, and off the window's thread."""

    turned = Signal()

    def __init__(self, jobs: JobQueue) -> None:
        super().__init__()
        self.setAccessibleName("Pages of the report")
        self._jobs = jobs
        self.typeset: Typeset | None = None
        self.drawn: dict[int, tuple[_Wanted, QImage]] = {}
        self._whole_page = False
        self._pitch = 1.0  # pixels from the top of one page to the top of the next
        self._soon = QTimer(self, singleShot=True, interval=30)  # one request for a burst of moves
        self._soon.timeout.connect(self._draw_next)
        self.verticalScrollBar().setSingleStep(40)
        self.verticalScrollBar().valueChanged.connect(self._moved)

    @property
    def count(self) -> int:
        return len(self.typeset.page_sizes) if self.typeset else 0

    @property
    def current(self) -> int:
        """The page that lies a third of the way down the view, from 0."""
        place = self.verticalScrollBar().value() + min(self.viewport().height(), self._pitch) / 3
        return min(int(place / self._pitch), self.count - 1)

    def show_pages(self, typeset: Typeset | None) -> None:
        """Shows a document at the same place. An old page stays until the new one is drawn."""
        self.typeset = typeset
        if typeset is None:
            self._jobs.void(self)
            self.drawn.clear()
        self._lay_out()

    def fit_whole_page(self, wanted: bool) -> None:
        self._whole_page = wanted
        self._lay_out()

    def turn_to(self, number: int) -> None:
        self.verticalScrollBar().setValue(round(number * self._pitch))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.fillRect(self.viewport().rect(), QColor(colours().rule))
            width, height = self._page_size()
            for number in self._in_view():
                top = _GAP + round(number * self._pitch) - self.verticalScrollBar().value()
                frame = QRectF((self.viewport().width() - width) // 2, top, width, height)
                painter.fillRect(frame, QColor("white"))
                if number in self.drawn:
                    painter.drawImage(frame, self.drawn[number][1])

    def _page_size(self) -> tuple[int, int]:
        wide, high = self.typeset.page_sizes[0] if self.typeset else (1.0, 1.0)
        width = self.viewport().width() - 2.0 * _GAP
        if self._whole_page:
            width = min(width, (self.viewport().height() - 2 * _GAP) * wide / high)
        pixels = max(round(width), 1)
        return pixels, round(pixels * high / wide)

    def _in_view(self) -> range:
        top = self.verticalScrollBar().value()
        first, last = (int(y / self._pitch) for y in (top, top + self.viewport().height()))
        return range(first, min(last + 1, self.count))

    def _lay_out(self) -> None:
        bar, height = self.verticalScrollBar(), self.viewport().height()
        place, self._pitch = bar.value() / self._pitch, self._page_size()[1] + _GAP
        bar.setRange(0, max(round(self.count * self._pitch) + _GAP - height, 0))
        bar.setPageStep(round(min(height, self._pitch)))
        bar.setValue(round(place * self._pitch))
        self._moved()

    def _moved(self) -> None:
        self.viewport().update()
        self._soon.start()
        self.turned.emit()

    def _draw_next(self) -> None:
        if self.typeset is None:
            return
        seen = self._in_view()
        near = range(seen.start - _PAGES_KEPT, seen.stop + _PAGES_KEPT)
        self.drawn = {number: kept for number, kept in self.drawn.items() if number in near}
        wanted = self.typeset, round(self._page_size()[0] * self.devicePixelRatioF())
        for number in *seen, seen.stop, seen.start - 1:
            if 0 <= number < self.count and self.drawn.get(number, (None,))[0] != wanted:
                draw = partial(_draw, number, *wanted)
                self._jobs.fetch(self, draw, partial(self._receive, number, wanted))
                return

    def _receive(self, number: int, wanted: _Wanted, picture: QImage) -> None:
        self.drawn[number] = wanted, picture
        self.viewport().update()
        self._draw_next()


def _draw(number: int, typeset: Typeset, pixels_wide: int) -> QImage:
    return to_qimage(page_picture(typeset, number, pixels_wide))
