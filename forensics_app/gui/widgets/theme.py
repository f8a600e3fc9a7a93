"""Light and dark looks, in the colours of the report's charts.

A is blue and B orange, which colour-blind users can tell apart. Nothing relies on colour alone.
"""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

from forensics_app.reporting.figures import DARK, LIGHT, Palette

THEMES = {"system": "&Follow the system", "light": "&Light", "dark": "&Dark"}
FAINT = "#858d97"  # for what is disabled or set aside, in either theme

_STYLE = """
QLabel[look="title"] {{ font-size: 22pt; font-weight: 600; }}
QLabel[look="heading"] {{ font-size: 13pt; font-weight: 600; }}
QLabel[look="strong"] {{ font-weight: 600; }}
QLabel[look="large"] {{ font-size: 11pt; }}
QLabel[look="quiet"] {{ color: {c.common}; }}
QLabel[look="doubt"] {{ font-style: italic; margin-left: 12px; }}
QLabel[look="a"] {{ color: {c.a}; font-weight: 600; }}
QLabel[look="b"], QLabel[look="warning"] {{ color: {c.b}; font-weight: 600; }}
QPushButton {{ padding: 5px 12px; }}
QPushButton[look="primary"]:enabled {{
    background: {c.a}; color: {c.paper}; border: 1px solid {c.a}; border-radius: 3px;
}}
QPushButton[look="primary"]:focus, QPushButton[look="primary"]:hover {{ border-color: {c.ink}; }}
QFrame[look="card"] {{ background: {c.paper}; border: 1px solid {c.rule}; }}
QFrame[look="notice"] {{ background: {c.paper}; border-left: 4px solid {c.a}; padding-left: 6px; }}
QFrame[look="fault"] {{ background: {c.paper}; border-left: 4px solid {c.b}; padding-left: 6px; }}
QDialogButtonBox {{ dialogbuttonbox-buttons-have-icons: 0; }}
QCheckBox::indicator:unchecked, QListWidget::indicator:unchecked {{
    width: 12px; height: 12px; background: {c.paper}; border: 1px solid {c.common};
}}
QLineEdit {{ border: 1px solid {c.rule}; border-radius: 2px; padding: 2px; }}
QLineEdit:focus {{ border-color: {c.a}; }}
QComboBox QLineEdit, QAbstractSpinBox QLineEdit {{ border: none; padding: 0; }}
QTabBar::tab {{ padding: 5px 12px; border: none; border-bottom: 3px solid transparent; }}
QTabBar::tab:hover, QTabBar::tab:selected:focus {{ background: {c.rule}; }}
QTabBar::tab:selected {{ color: {c.a}; border-bottom-color: {c.a}; }}
QTabBar::tab:disabled {{ color: {faint}; }}
QToolBar {{ border: none; border-right: 1px solid {c.rule}; padding: 6px 0; }}
QToolBar QToolButton {{
    border: none; border-left: 3px solid transparent; padding: 10px 8px; min-width: 62px;
}}
QToolBar QToolButton:hover, QToolBar QToolButton:focus {{ background: {c.rule}; }}
QToolBar QToolButton:checked {{
    background: {c.paper}; border-left-color: {c.a}; color: {c.a}; font-weight: 600;
}}
QStatusBar {{ border-top: 1px solid {c.rule}; }}
QStatusBar QPushButton {{ padding: 2px 10px; }}
QStatusBar::item {{ border: none; }}
"""


def colours() -> Palette:
    """The colours of the theme in force."""
    return DARK if QApplication.palette().base().color() == QColor(DARK.paper) else LIGHT


def apply_theme(name: str) -> None:
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    system_is_dark = application.styleHints().colorScheme() == Qt.ColorScheme.Dark
    chosen = DARK if name == "dark" or (name != "light" and system_is_dark) else LIGHT
    application.setPalette(_qt_palette(chosen))
    application.setStyleSheet(_STYLE.format(c=chosen, faint=FAINT))


def _qt_palette(chosen: Palette) -> QPalette:
    role = QPalette.ColorRole
    button = QColor(chosen.tint).lighter(125 if chosen is DARK else 103)
    palette = QPalette(button, QColor(chosen.tint))
    inks = role.WindowText, role.Text, role.ButtonText, role.ToolTipText
    for roles, colour in (
        (inks, chosen.ink),
        ((role.Base, role.ToolTipBase, role.HighlightedText), chosen.paper),
        ((role.AlternateBase,), chosen.tint),
        ((role.Highlight, role.Accent, role.Link), chosen.a),
        ((role.PlaceholderText,), "#8b949e" if chosen is DARK else "#6b7480"),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in inks:
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(FAINT))
    return palette
