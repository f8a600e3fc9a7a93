"""A run's charts, and its descriptions at the chosen level of detail."""

import html
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Any

from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PySide6.QtCore import QPointF, QRectF, QSignalBlocker, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSlider, QTabWidget, QWidget

from forensics_app.gui.shell.jobs import JobQueue
from forensics_app.gui.shell.pairing import Pairing
from forensics_app.gui.widgets.layout import card, column, row
from forensics_app.gui.widgets.plain import Label, tip
from forensics_app.gui.widgets.theme import colours
from forensics_app.records.controls import ControlRank
from forensics_app.records.filtration import FilteredPhrase
from forensics_app.records.ladder import Description
from forensics_app.reporting import controls_wording, figures, wording
from forensics_app.reporting.figures import Palette, given

Draw = Callable[[Figure, Any, Palette], Axes]

_DOTS_AN_INCH = 96, 116  # the report's lettering is small, so it grows where there is room
_LEAST_INCHES_HIGH = 2.6
_MARGIN = 6
_SETTLING_MILLISECONDS = 80

_DELTA = "Δ B→A = fit to A of A’s best descriptions − fit to A of B’s best. Δ A→B mirrors it."
_TABS = {
    "Descriptions": f"Drag to change the level of detail.\n{_DELTA}",
    "Distance": f"Distance = mean of (Δ B→A + Δ A→B) / 2 over capacities 0 to c_max.\n{_DELTA}",
    "Containment": "“A in B” = (Δ B→A + Δ A→B) / 2 between all of A and B’s closest part.",
    "Place by place": "Each element’s Δs. Near 0, the other work accounts for that place.",
    "Match map": "Where the matches fall in each text. Click to go to that place in A.",
}

_EARLIER = {"struck": "Struck by prior art", "doubtful": "Doubtful"}


@dataclass(frozen=True)
class _Order:
    draw: Draw
    data: object
    width: int
    height: int
    density: float
    palette: Palette


@dataclass(frozen=True)
class _Sheet:
    image: QImage
    axes: QRectF  # in the widget's pixels
    limits: tuple[float, float]


class Chart(QWidget):
    """One of the report's charts. It is drawn in the background, so a drag only moves a line."""

    dragged = Signal(float)  # to this value of x

    def __init__(self, jobs: JobQueue, name: str, equation: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setAccessibleDescription(equation)
        self.setToolTip(tip(equation))
        self.setMinimumSize(320, 170)
        self.setProperty("view", "this chart")
        self.sheet: _Sheet | None = None
        self.data: object = None
        self._jobs = jobs
        self._draw: Draw | None = None
        self._ordered: _Order | None = None
        self._absence = ""
        self._pointer: float | None = None
        self._settling = QTimer(self, singleShot=True, interval=_SETTLING_MILLISECONDS)
        self._settling.timeout.connect(self._order)

    def show_chart(self, draw: Draw, data: object, absence: str) -> None:
        """`absence` is shown if `data` is None."""
        self._jobs.void(self)
        self._draw, self.data, self._absence = draw, data, absence
        self.sheet = self._ordered = None
        self.update()

    def point_at(self, x: float | None) -> None:
        self._pointer = x
        self.update()

    def pixel_of(self, x: float) -> float:
        assert self.sheet is not None
        (low, high), axes = self.sheet.limits, self.sheet.axes
        return axes.left() + axes.width() * (x - low) / (high - low)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._wanted() != self._ordered:
            self._settling.start()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillRect(self.rect(), QColor(colours().paper))
            if self.data is None:
                painter.setPen(QColor(colours().common))
                centred = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.rect().adjusted(24, 0, -24, 0), centred, self._absence)
            elif self.sheet is not None:
                painter.drawImage(_MARGIN, _MARGIN, self.sheet.image)
                if self._pointer is not None:
                    _paint_pointer(painter, self.pixel_of(self._pointer), self.sheet.axes)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.sheet is not None:
            (low, high), axes = self.sheet.limits, self.sheet.axes
            along = (event.position().x() - axes.left()) / axes.width()
            self.dragged.emit(low + along * (high - low))

    def _wanted(self) -> _Order | None:
        if self._draw is None or self.data is None:
            return None
        width, height = self.width() - 2 * _MARGIN, self.height() - 2 * _MARGIN
        return _Order(self._draw, self.data, width, height, self.devicePixelRatioF(), colours())

    def _order(self) -> None:
        if (order := self._wanted()) is not None:
            self._ordered = order
            self._jobs.fetch(self, lambda: _render(order), self._receive)

    def _receive(self, sheet: _Sheet) -> None:
        self.sheet = sheet
        self.update()


def _render(order: _Order) -> _Sheet:
    dots = min(max(order.height / _LEAST_INCHES_HIGH, _DOTS_AN_INCH[0]), _DOTS_AN_INCH[1])
    figure = Figure((order.width / dots, order.height / dots), dots * order.density)
    canvas = FigureCanvasAgg(figure)
    axes = order.draw(figure, order.data, order.palette)
    pixels, (width, height) = canvas.print_to_buffer()
    image = QImage(pixels, width, height, QImage.Format.Format_RGBA8888).copy()
    image.setDevicePixelRatio(order.density)
    box = axes.get_position()
    corner = QPointF(box.x0 * order.width + _MARGIN, (1 - box.y1) * order.height + _MARGIN)
    area = QRectF(corner.x(), corner.y(), box.width * order.width, box.height * order.height)
    return _Sheet(image, area, axes.get_xlim())


def _paint_pointer(painter: QPainter, x: float, axes: QRectF) -> None:
    """A band, not a line, so that the identifiers under it stay legible."""
    wash = QColor(colours().ink)
    wash.setAlpha(28)
    painter.fillRect(QRectF(x - 16, axes.top(), 32, axes.height()), wash)
    painter.setPen(QColor(colours().paper))
    painter.setBrush(QColor(colours().ink))
    painter.drawEllipse(QPointF(x, axes.bottom()), 6, 6)


class Curves(QTabWidget):
    """The charts that `names` lists; by default, all."""

    def __init__(self, pairing: Pairing, names: Collection[str] = tuple(_TABS)) -> None:
        super().__init__()
        self._pairing = pairing
        self.setAccessibleName("Charts")
        self.setDocumentMode(True)
        charts = [Chart(pairing.bench.jobs, name, meaning) for name, meaning in _TABS.items()]
        self.ladder, self.distance, self.directed, self.places, self.match_map = charts
        self._charts = [chart for chart in charts if chart.accessibleName() in names]
        for chart in self._charts:
            self.addTab(chart, chart.accessibleName())
        self.measured: list[tuple[str, float, float]] = []  # the elements that `places` shows
        follow_level(self.ladder, pairing)
        self.match_map.dragged.connect(lambda percent: pairing.place_chosen.emit(percent / 100))
        pairing.changed.connect(self._refresh)

    @property
    def is_drawn(self) -> bool:
        chart = self.currentWidget()
        return not isinstance(chart, Chart) or chart.sheet is not None

    def _refresh(self) -> None:
        pairing, result = self._pairing, self._pairing.result
        measurement, bands = (result.measurement, result.sensitivity) if result else (None, None)
        directed = pairing.containment.curves if pairing.containment else None
        if directed and not directed.capacity:
            directed = None
        self.measured = [
            (one.id, one.delta_b_to_a, one.delta_a_to_b)
            for one in (result.elements if result else ())
            if one.delta_b_to_a is not None and one.delta_a_to_b is not None
        ]
        for chart, draw, data in (
            (self.ladder, figures.draw_ladder, pairing.ladder),
            (self.distance, given(figures.draw_capacity, sensitivity=bands), measurement),
            (self.directed, given(figures.draw_directed, sensitivity=bands), directed),
            (self.places, figures.draw_places, self.measured),
            (self.match_map, figures.draw_match_map, pairing.alignment),
        ):
            absence = "This run has no such curves." if result else "No result yet."
            chart.show_chart(draw, data or None, absence)
        self.setTabVisible(self.indexOf(self.places), bool(self.measured))
        self.setTabVisible(self.indexOf(self.match_map), pairing.alignment is not None)
        if isinstance(shown := self.currentWidget(), Chart) and shown.data is None:
            self.show_first_chart()

    def show_first_chart(self) -> None:
        if drawn := [chart for chart in self._charts if chart.data is not None]:
            self.setCurrentWidget(drawn[0])
        elif self.currentWidget() not in self._charts:
            self.setCurrentWidget(self._charts[0])


class LevelPanel(QWidget):
    """Shows one level of the run's ladder, or with `filtered` of what the prior art leaves."""

    pointed = Signal(object)  # the ids of the elements that a chosen description is about

    def __init__(self, pairing: Pairing, filtered: bool = False) -> None:
        super().__init__()
        self._pairing, self._filtered = pairing, filtered
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setPageStep(1)
        self.slider.setAccessibleName("Level of detail")
        self.slider.setToolTip(tip("Complexity = −log p(description), with no work shown."))
        self.slider.valueChanged.connect(pairing.set_level)
        self._budget = Label(look="quiet")
        self._subjects = Label("Both works", "strong"), Label("A alone", "a"), Label("B alone", "b")
        self.descriptions = [Label(look="large", wrap=True) for _ in self._subjects]
        for label in self.descriptions:
            label.setTextInteractionFlags(Qt.TextInteractionFlag.TextBrowserInteraction)
            label.linkActivated.connect(lambda ids: self.pointed.emit(tuple(ids.split())))
        self.doubts = [Label(look="doubt", wrap=True) for _ in self._subjects]
        self._note = Label(look="quiet", wrap=True)
        self._rows = list(zip(self._subjects, self.descriptions, self.doubts, strict=True))
        sheet = column(*chain(*self._rows), None, self._note, margin=10)
        sheet.setSpacing(2)
        top = row(Label("Detail"), (self.slider, 1), self._budget)
        top.addStrut(22)
        self.setLayout(column(top, (card(sheet, "Descriptions"), 1)))
        for signal in pairing.changed, pairing.level_changed, pairing.verdicts_changed:
            signal.connect(self._refresh)

    def _refresh(self) -> None:
        pairing, level = self._pairing, self._pairing.level
        if self._filtered:  # both ladders have the same levels
            ladder = pairing.filtration.ladder if pairing.filtration else None
            level = ladder[pairing.level_number] if ladder else None
        with QSignalBlocker(self.slider):
            self.slider.setRange(0, max(len(pairing.ladder) - 1, 0))
            self.slider.setValue(pairing.level_number)
        self.slider.setEnabled(level is not None)
        self._budget.setText(f"up to {level.complexity:.0f} nats" if level else "")
        found = wording.descriptions_at(level) if level else (None, None, None)
        for (subject, label, doubts), description in zip(self._rows, found, strict=True):
            subject.setVisible(level is not None)
            linked = description and not self._filtered and _linked(pairing, description)
            label.setTextFormat(Qt.TextFormat.RichText if linked else Qt.TextFormat.PlainText)
            label.say(linked or (_words(description) if level else ""))
            label.setToolTip(_numbers(description) if description else "")
            doubts.say(" ".join(_doubts(pairing, description)) if description else "")
        if level is None:
            absent = "This run has no descriptions." if pairing.result else ""
            self._note.setText(absent or "Descriptions appear here after a comparison.")
        else:
            styled = any(wording.is_style_claim(each) for each in found if each)
            check = "Machine-written: check each against the works."
            self._note.setText(f"{check} {wording.STYLE_NOTE}" if styled else check)


def _words(description: Description | None) -> str:
    if description is None:
        return "None qualifies at this level."
    return f"{wording.identifier(description)}  “{description.text}”"


def _linked(pairing: Pairing, listing: Description) -> str:
    """HTML in which each phrase leads to its place. Empty for a run without elements."""
    if not (pairing.result and listing.elements):
        return ""
    elements = [one for one in pairing.result.elements if one.id in listing.elements]

    def link(words: str, ids: Iterable[str]) -> str:
        return f'<a href="{html.escape(" ".join(ids))}">{html.escape(words)}</a>'

    phrases = (
        link(atom, (e.id for e in elements if any(d.text == atom for d in e.descriptions)))
        for atom in listing.atoms or (listing.text,)
    )
    return f"{link(wording.identifier(listing), listing.elements)}&nbsp; {', '.join(phrases)}"


def _doubts(pairing: Pairing, description: Description) -> Iterator[str]:
    """Whatever stands against relying on a description."""
    if description.id in pairing.rejected:
        yield f"Rejected by you: {pairing.checks[description.id].reason.rstrip('.')}."
    removed = pairing.filtration.removed_from(description) if pairing.filtration else []
    for status, opening in _EARLIER.items():
        if found := [_where(pairing, phrase) for phrase in removed if phrase.status == status]:
            yield f"{opening}: {', '.join(found)}."
    tested = pairing.result.sensitivity if pairing.result else None
    if tested and (recheck := tested.recheck_of(description.id)) and not recheck.held:
        yield "Unstable: it did not hold when the check was reworded."


def _where(pairing: Pairing, phrase: FilteredPhrase) -> str:
    names = [pairing.earlier_names[one.earlier] for one in phrase.shown_by or phrase.maybe_shown_by]
    return f"“{phrase.description.text}” ({wording.series(names, 3)})"


def _numbers(description: Description) -> str:
    return tip(
        f"Complexity: {description.complexity:.1f} nats\n"
        f"Total fit: {description.total_fit_a:.1f} to A, {description.total_fit_b:.1f} to B\n"
        "Fit = log p(description | work) − log p(description)"
    )


def rank_sentences(controls: ControlRank) -> list[str]:
    is_whole = controls.distance and controls.ranked_by == "distance"
    whole = [controls_wording.WHOLE_WORKS] if is_whole else []
    return [*controls_wording.summary(controls), *whole]


def follow_level(chart: Chart, pairing: Pairing) -> None:
    """Makes the chart of a ladder point at the level of detail, and a drag along it set that."""
    chart.setCursor(Qt.CursorShape.SizeHorCursor)
    chart.dragged.connect(lambda place: pairing.set_level(round(place)))
    for signal in pairing.changed, pairing.level_changed:
        signal.connect(lambda: chart.point_at(pairing.level_number if pairing.level else None))
