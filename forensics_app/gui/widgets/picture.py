"""Panes that show a picture with outlines on it, and let the analyst draw more."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import dist
from typing import Literal

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QBrush,
    QColor,
    QContextMenuEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QPolygonF,
    QWheelEvent,
)
from PySide6.QtWidgets import QWidget

from forensics_app.gui.shell.pairing import Pyramid
from forensics_app.gui.widgets.plain import tip
from forensics_app.gui.widgets.theme import colours
from forensics_app.gui.widgets.viewport import Viewport
from forensics_app.records.regions import Box, Outline, Point, WorkMarks, bounds

ShapeKind = Literal[
    "match",
    "omitted",
    "added",
    "altered",
    "region",
    "mask",
    "outline",
    "element",
    "chosen",
    "closest",
]

# From the Okabe-Ito palette. A black edge keeps them visible on any picture, in either theme.
_PENS: dict[ShapeKind, tuple[str, Qt.PenStyle]] = {
    "match": ("#f0e442", Qt.PenStyle.SolidLine),
    "outline": ("#f0e442", Qt.PenStyle.DashLine),
    "omitted": ("#56b4e9", Qt.PenStyle.DashLine),
    "added": ("#e69f00", Qt.PenStyle.SolidLine),
    "altered": ("#ffffff", Qt.PenStyle.DotLine),
    "region": ("#56b4e9", Qt.PenStyle.SolidLine),
    "mask": ("#ffffff", Qt.PenStyle.SolidLine),
    "element": ("#ffffff", Qt.PenStyle.SolidLine),
    "chosen": ("#5fe3b5", Qt.PenStyle.SolidLine),
    "closest": ("#ffffff", Qt.PenStyle.DashLine),
}
_QUIET = ("element", "closest")  # there may be many, which must not hide the picture

_MARGIN = 8  # leaves an outline along the picture's edge in sight, and within reach
_ZOOM_A_NOTCH = 1.25
_ARROWS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (40, 0),
    Qt.Key.Key_Right: (-40, 0),
    Qt.Key.Key_Up: (0, 40),
    Qt.Key.Key_Down: (0, -40),
}
_ZOOM_KEYS = {"+": _ZOOM_A_NOTCH, "=": _ZOOM_A_NOTCH, "-": 1 / _ZOOM_A_NOTCH, "0": 0.0}

_REACH = 14  # pixels within which a press takes hold of a corner
_LEAST_SIDE = 5  # pixels: anything smaller was a click
_HOW = "Drag to draw, scroll to zoom, drag with the right button to pan."


@dataclass(frozen=True)
class Shape:
    kind: ShapeKind
    outline: Outline
    tag: str = ""
    handles: bool = False

    def paint(self, painter: QPainter, corners: QPolygonF) -> None:
        colour, style = _PENS[self.kind]
        if self.kind == "mask":
            painter.setPen(Qt.PenStyle.NoPen)
            for brush in QBrush(QColor(0, 0, 0, 150)), QBrush(Qt.BrushStyle.BDiagPattern):
                painter.setBrush(brush)
                painter.drawPolygon(corners)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        weight = 1 if self.kind in _QUIET else 3 if self.kind == "chosen" else 2
        for pen in QPen(QColor(0, 0, 0, 200), weight + 2), QPen(QColor(colour), weight, style):
            painter.setPen(pen)
            painter.drawPolygon(corners)
        painter.setPen(QColor("black"))
        painter.setBrush(QColor(colour))
        for corner in corners.toList() if self.handles else ():
            painter.drawEllipse(corner, 6, 6)

    def paint_tag(self, painter: QPainter, seen: QRectF, pane: QRectF, taken: list[QRectF]) -> None:
        """At the first corner that no other tag has `taken`."""
        metrics = painter.fontMetrics()
        width, height = metrics.horizontalAdvance(self.tag) + 8, metrics.height()
        plates = [
            QRectF(
                max(min(left, pane.right() - width), 0),
                min(max(top, 0), pane.bottom() - height),
                width,
                height,
            )
            for top in (seen.top() - height, seen.bottom(), seen.bottom() - height, seen.top())
            for left in (seen.left(), seen.right() - width)
        ]
        taken.append(next((p for p in plates if not any(map(p.intersects, taken))), plates[0]))
        painter.setPen(QColor("black"))
        painter.setBrush(QColor(_PENS[self.kind][0]))
        painter.drawRect(taken[-1])
        painter.drawText(taken[-1], Qt.AlignmentFlag.AlignCenter, self.tag)


def corners_of(box: Box) -> Outline:
    return (
        (box.left, box.top),
        (box.right, box.top),
        (box.right, box.bottom),
        (box.left, box.bottom),
    )


def mark_shapes(marks: WorkMarks) -> list[Shape]:
    """The region and the masks."""
    region = [Shape("region", corners_of(marks.region), "region")] if marks.region else []
    return [*region, *(Shape("mask", corners_of(box), box.label or "mask") for box in marks.masks)]


@dataclass(frozen=True)
class Layer:
    """A picture in the same frame as the one beneath, shown to the right of `wipe`."""

    pyramid: Pyramid
    opacity: float = 1.0
    wipe: float | None = None  # a fraction of the visible width


class PicturePane(QWidget):
    moved = Signal()  # by the user
    clicked = Signal(object)  # a `Point`

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setToolTip(tip("Scroll to zoom, drag to pan, double-click to fit."))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMinimumSize(160, 120)
        self.setProperty("view", "this work")
        self.pyramid: Pyramid | None = None
        self.layer: Layer | None = None
        self.shapes: Sequence[Shape] = ()
        self._view = Viewport((1, 1), (1, 1))
        self._grabbed = self._pressed = QPointF()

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

    def bring_into_view(self, outline: Outline) -> None:
        box, view = bounds(outline), self.viewport
        middle = (box.left + box.right) / 2, (box.top + box.bottom) / 2
        self.look(view.looking_at(middle, view.zoom))

    def fit(self) -> None:
        self._move(self.viewport.looking_at((0.5, 0.5), 1))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.fillRect(self.rect(), QColor(colours().paper))
            if self.pyramid is not None:
                self._paint_pictures(painter, self.pyramid)
                self._paint_shapes(painter)
            painter.setPen(QColor(colours().a if self.hasFocus() else colours().rule))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5))

    def wheelEvent(self, event: QWheelEvent) -> None:
        factor = _ZOOM_A_NOTCH ** (event.angleDelta().y() / 120)
        self._move(self.viewport.zoomed(factor, (event.position().x(), event.position().y())))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._grabbed = self._pressed = event.position()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        at = event.position()
        if event.button() == Qt.MouseButton.LeftButton and self._is_still(at):
            self.clicked.emit(self.viewport.on_picture((at.x(), at.y())))

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        """A pan with the right button ends in no menu."""
        event.setAccepted(not self._is_still(self._grabbed))

    def _is_still(self, at: QPointF) -> bool:
        return (at - self._pressed).manhattanLength() < _LEAST_SIDE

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

    def _paint_shapes(self, painter: QPainter) -> None:
        pane, taken = QRectF(self.rect()), list[QRectF]()
        polygons = [
            QPolygonF([QPointF(*self.viewport.on_screen(point)) for point in shape.outline])
            for shape in self.shapes
        ]
        for shape, corners in zip(self.shapes, polygons, strict=True):
            shape.paint(painter, corners)
        boxes = (corners.boundingRect().intersected(pane) for corners in polygons)
        # A small part has the first choice of a place, as a tag within it would hide it.
        for shape, seen in sorted(zip(self.shapes, boxes, strict=True), key=lambda s: s[1].width()):
            if shape.tag and not seen.isEmpty():
                shape.paint_tag(painter, seen, pane, taken)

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


class DrawingPane(PicturePane):
    """The left button draws, and any other pans. Without a tool, every button pans."""

    boxed = Signal(object)  # a `Box`
    reshaped = Signal(object)  # an `Outline`

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._tool: ShapeKind | None = None
        self._tip_without_tool = self.toolTip()
        self._start: Point | None = None
        self._corner: int | None = None
        self._before: Sequence[Shape] = ()

    def hold(self, tool: ShapeKind | None) -> None:
        self._tool, self._start = tool, None
        self.setCursor(Qt.CursorShape.CrossCursor if tool else Qt.CursorShape.ArrowCursor)
        self.setToolTip(tip(_HOW) if tool else self._tip_without_tool)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        if event.button() == Qt.MouseButton.LeftButton and self._tool and self.pyramid is not None:
            self._start, self._before = self._point(event), self.shapes
            pixel = event.position().x(), event.position().y()
            gaps = [dist(self.viewport.on_screen(corner), pixel) for corner in self._outline()]
            self._corner = gaps.index(min(gaps)) if gaps and min(gaps) <= _REACH else None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._start is None or self._tool is None:
            super().mouseMoveEvent(event)
            return
        if self._corner is None:
            drawn = Shape(self._tool, corners_of(_box(self._start, self._point(event))))
        else:
            drawn = Shape("outline", self._with_corner(self._point(event)), handles=True)
        self.shapes = [*(shape for shape in self._before if not shape.handles), drawn]
        self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._start is None or event.button() != Qt.MouseButton.LeftButton:
            super().mouseReleaseEvent(event)
            return
        start, end, self._start, self.shapes = self._start, self._point(event), None, self._before
        self.update()
        sides = [abs(end[n] - start[n]) * self.viewport.drawn[n] for n in (0, 1)]
        if self._corner is not None:
            if max(sides) > 0:
                self.reshaped.emit(self._with_corner(end))
        elif min(sides) >= _LEAST_SIDE:
            self.boxed.emit(_box(start, end))
        else:
            super().mouseReleaseEvent(event)

    def _outline(self) -> Outline:
        return next((shape.outline for shape in self._before if shape.handles), ())

    def _with_corner(self, point: Point) -> Outline:
        return tuple(point if n == self._corner else old for n, old in enumerate(self._outline()))

    def _point(self, event: QMouseEvent) -> Point:
        place = self.viewport.on_picture((event.position().x(), event.position().y()))
        x, y = (round(min(max(fraction, 0.0), 1.0), 5) for fraction in place)
        return x, y


def _box(one: Point, other: Point) -> Box:
    (left, right), (top, bottom) = (sorted((one[n], other[n])) for n in (0, 1))
    return Box(left, top, right, bottom)
