"""A picture that zooms and pans, with outlines on it and perhaps another picture over it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QPolygonF,
    QWheelEvent,
)
from PySide6.QtWidgets import QWidget

from forensics_app.gui.state.pyramid import Pyramid
from forensics_app.gui.state.viewport import Viewport
from forensics_app.gui.theme import colours
from forensics_app.gui.widgets.plain import tip
from forensics_app.gui.widgets.shapes import Shape

_MARGIN = 8  # leaves an outline along the picture's edge in sight, and within reach
_ZOOM_A_NOTCH = 1.25
_ARROWS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (40, 0),
    Qt.Key.Key_Right: (-40, 0),
    Qt.Key.Key_Up: (0, 40),
    Qt.Key.Key_Down: (0, -40),
}
_ZOOM_KEYS = {"+": _ZOOM_A_NOTCH, "=": _ZOOM_A_NOTCH, "-": 1 / _ZOOM_A_NOTCH, "0": 0.0}


@dataclass(frozen=True)
class Layer:
    """A picture in the same frame as the one beneath, shown to the right of `wipe`."""

    pyramid: Pyramid
    opacity: float = 1.0
    wipe: float | None = None  # a fraction of the visible width


class PicturePane(QWidget):
    moved = Signal()  # by the user

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setToolTip(tip("Scroll to zoom, drag to pan, double-click to fit."))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMinimumSize(160, 120)
        self.pyramid: Pyramid | None = None
        self.layer: Layer | None = None
        self.shapes: Sequence[Shape] = ()
        self._view = Viewport((1, 1), (1, 1))
        self._grabbed = QPointF()

    @property
    def viewport(self) -> Viewport:
        sized = replace(self._view, pane=(self.width(), self.height()), margin=_MARGIN)
        return sized.looking_at(sized.centre, sized.zoom)

    def show_picture(
        self, pyramid: Pyramid | None, shapes: Sequence[Shape] = (), layer: Layer | None = None
    ) -> None:
        if pyramid is not None and pyramid is not self.pyramid:
            self._view = Viewport((1, 1), (pyramid.width, pyramid.height))
        self.pyramid, self.shapes, self.layer = pyramid, shapes, layer
        self.update()

    def look(self, viewport: Viewport) -> None:
        self._view = viewport
        self.update()

    def fit(self) -> None:
        self._move(self.viewport.looking_at((0.5, 0.5), 1))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.fillRect(self.rect(), QColor(colours().paper))
            if self.pyramid is not None:
                self._paint_pictures(painter, self.pyramid)
                for shape in self.shapes:
                    corners = [QPointF(*self.viewport.on_screen(point)) for point in shape.outline]
                    shape.paint(painter, QPolygonF(corners), QRectF(self.rect()))
            painter.setPen(QColor(colours().a if self.hasFocus() else colours().rule))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5))

    def wheelEvent(self, event: QWheelEvent) -> None:
        factor = _ZOOM_A_NOTCH ** (event.angleDelta().y() / 120)
        self._move(self.viewport.zoomed(factor, (event.position().x(), event.position().y())))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._grabbed = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        shift, self._grabbed = event.position() - self._grabbed, event.position()
        self._move(self.viewport.panned(shift.x(), shift.y()))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.fit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _ARROWS:
            self._move(self.viewport.panned(*_ARROWS[event.key()]))
        elif event.text() in _ZOOM_KEYS:
            middle = self.width() / 2, self.height() / 2
            self._move(self.viewport.zoomed(_ZOOM_KEYS[event.text()], middle))
        else:
            super().keyPressEvent(event)

    def _move(self, viewport: Viewport) -> None:
        self.look(viewport)
        self.moved.emit()

    def _paint_pictures(self, painter: QPainter, pyramid: Pyramid) -> None:
        frame = QRectF(*self.viewport.on_screen((0, 0)), *self.viewport.drawn)
        pixels = frame.width() * self.devicePixelRatioF()
        painter.drawImage(frame, pyramid.at_width(pixels))
        if self.layer is None:
            return
        visible = frame.intersected(QRectF(self.rect()))
        visible.setLeft(visible.left() + visible.width() * (self.layer.wipe or 0))
        painter.save()
        painter.setClipRect(visible)
        painter.setOpacity(self.layer.opacity)
        painter.drawImage(frame, self.layer.pyramid.at_width(pixels))
        painter.restore()
        if self.layer.wipe is not None:
            for colour, width in (("black", 4), ("white", 2)):
                painter.setPen(QPen(QColor(colour), width))
                painter.drawLine(visible.topLeft(), visible.bottomLeft())
