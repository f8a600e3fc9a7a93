"""Starts the window."""

import signal
import sys
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QStandardPaths
from PySide6.QtWidgets import QApplication

from forensics_app.gui.menus import Menus
from forensics_app.gui.state.preferences import Preferences
from forensics_app.gui.state.worker import explained
from forensics_app.gui.theme import apply_theme
from forensics_app.gui.window import MainWindow


def make_window(preferences: Preferences) -> MainWindow:
    window = MainWindow(preferences)
    Menus(window)
    return window


def run(case: Path | None = None) -> int:
    """Returns the exit status once the window is closed."""
    application = QApplication(sys.argv[:1])
    application.setApplicationName("ccdae-forensics")
    application.setStyle("Fusion")
    folder = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppLocalDataLocation)
    preferences = Preferences(Path(folder))
    apply_theme(preferences.word("theme"))
    application.styleHints().colorSchemeChanged.connect(
        lambda: apply_theme(preferences.word("theme"))
    )
    window = make_window(preferences)

    def show_fault(kind: type, fault: BaseException, trace: TracebackType | None) -> None:
        if isinstance(fault, Exception):
            window.bench.complain(explained(fault))

    sys.excepthook = show_fault
    sys.setswitchinterval(0.001)  # how long a busy job can keep the window waiting for Python
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Qt's event loop would swallow Ctrl+C
    window.show()
    window.bench.find_device()
    if case is not None:
        window.bench.open(case)
    try:
        return application.exec()
    finally:
        window.bench.shut_down()
