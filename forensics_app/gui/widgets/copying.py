"""Copies any part of the window to the clipboard, as a picture."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint, QRect, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter
from PySide6.QtWidgets import (
    QAbstractScrollArea,
    QApplication,
    QHeaderView,
    QMenu,
    QScrollArea,
    QWidget,
)

from forensics_app.gui.widgets.theme import colours

_LEAST_DENSITY = 2.0  # a screen's own pixels look coarse on a slide
_STRIP = 24


def views_around(widget: QWidget | None) -> dict[str, QWidget]:
    """The views that hold a widget, by name, the innermost first.

    A view is anything that scrolls, or that has a name in its property "view".
    """
    views: dict[str, QWidget] = {}
    while widget is not None:
        scrolls = isinstance(widget, QAbstractScrollArea) and not isinstance(widget, QHeaderView)
        if name := widget.property("view") or (scrolls and "this view"):
            views.setdefault(name, widget)
        widget = widget.parentWidget()
    return views


def copy_view(view: QWidget, label: str = "") -> None:
    """`label` is written beneath it. A sheet that scrolls is copied whole."""
    view = (view.widget() or view) if isinstance(view, QScrollArea) else view
    density = max(view.devicePixelRatioF(), _LEAST_DENSITY)
    size = view.size() + QSize(0, _STRIP if label else 0)
    image = QImage(size * density, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(density)
    image.fill(QColor(colours().paper))
    view.render(image)
    with QPainter(image) as painter:
        painter.setPen(QColor(colours().ink))
        strip = QRect(6, view.height(), view.width() - 12, _STRIP)
        label = painter.fontMetrics().elidedText(label, Qt.TextElideMode.ElideMiddle, strip.width())
        painter.drawText(strip, Qt.AlignmentFlag.AlignVCenter, label)
    QApplication.clipboard().setImage(image)


def offer_copying(root: QWidget, copy: Callable[[QWidget], object] = copy_view) -> None:
    """Gives a right click a menu, on whatever in `root` has none of its own."""

    def show_menu(point: QPoint) -> None:
        if views := views_around(root.childAt(point)):
            menu = QMenu(root)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            for name, view in views.items():
                menu.addAction(f"Copy {name} as a picture", partial(copy, view))
            menu.popup(root.mapToGlobal(point))

    root.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
    root.customContextMenuRequested.connect(show_menu)
