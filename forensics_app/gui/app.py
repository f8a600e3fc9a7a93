"""Starts the window."""

import gc
import os
import signal
import sys
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from forensics_app.gui.menus import Menus
from forensics_app.gui.shell.workbench import Preferences
from forensics_app.gui.shell.worker import explained
from forensics_app.gui.widgets.theme import apply_theme
from forensics_app.gui.window import MainWindow
from forensics_app.records.errors import ForensicsError
from forensics_app.records.paths import ICON, preferences_folder


def make_application(platform: str = "") -> QApplication:
    """`platform` names Qt's platform plug-ins to try, if not the usual one."""
    application = QApplication([sys.argv[0], *(("-platform", platform) if platform else ())])
    application.setApplicationName("ccdae-forensics")
    application.setDesktopFileName("ccdae-forensics")
    application.setWindowIcon(QIcon(str(ICON)))
    application.setStyle("Fusion")
    # As on Windows. The right button also pans a picture.
    application.styleHints().setContextMenuTrigger(Qt.ContextMenuTrigger.Release)
    sys.setswitchinterval(0.001)  # how long a busy job can keep the window waiting for Python
    gc.freeze()  # or each full collection would stall the window to walk every imported library
    return application


def make_window(preferences: Preferences) -> MainWindow:
    window = MainWindow(preferences)
    Menus(window)
    return window


def run(case: Path | None = None) -> int:
    """Returns the exit status once the window is closed."""
    application = _application_on_screen()
    preferences = Preferences(preferences_folder())
    apply_theme(preferences.word("theme"))
    application.styleHints().colorSchemeChanged.connect(
        lambda: apply_theme(preferences.word("theme"))
    )
    window = make_window(preferences)

    def show_fault(kind: type, fault: BaseException, trace: TracebackType | None) -> None:
        if isinstance(fault, Exception):
            window.bench.complain(explained(fault))

    sys.excepthook = show_fault
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Qt's event loop would swallow Ctrl+C
    window.show()
    window.bench.find_device()
    if case is not None:
        window.bench.open(case)
    try:
        return application.exec()
    finally:
        window.bench.shut_down()


def _application_on_screen() -> QApplication:
    if sys.platform != "linux" or os.environ.get("QT_QPA_PLATFORM"):
        return make_application()
    displays = {"wayland": "WAYLAND_DISPLAY", "xcb": "DISPLAY"}
    if not (platforms := [name for name, key in displays.items() if os.environ.get(key)]):
        raise ForensicsError(
            "There is no display for the window; run this on a desktop, or use the commands "
            "that `forensics --help` lists."
        )
    # Qt aborts the process if no platform starts, so it is given one that always does.
    application = make_application(";".join([*platforms, "offscreen"]))
    if application.platformName() == "offscreen":
        raise ForensicsError(
            "The window could not reach the display; check that it is running, and that the "
            "system libraries that the set-up script names are installed."
        )
    return application
