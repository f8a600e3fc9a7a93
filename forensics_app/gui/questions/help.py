"""The Help menu's actions."""

from PySide6.QtWidgets import QMessageBox, QWidget

from forensics_app import __version__
from forensics_app.gui.state.workbench import Workbench
from forensics_app.gui.widgets.dialogs import show_sheet
from forensics_app.gui.widgets.plain import reader
from forensics_app.jobs.desktop import add_shortcut
from forensics_app.jobs.doctor.diagnosis import Diagnosis
from forensics_app.jobs.doctor.examine import examine

PRODUCT = "CC:DAE Forensics"


def check_installation(parent: QWidget, bench: Workbench) -> None:
    def show(diagnoses: list[Diagnosis]) -> None:
        found = reader("What the check found")
        paragraphs = (f"{d.status.upper()} · {d.check}: {d.found}\n{d.fix}" for d in diagnoses)
        found.setPlainText("\n\n".join(map(str.strip, paragraphs)))
        faults = sum(diagnosis.status == "fault" for diagnosis in diagnoses)
        verdict = "Each fault is given with its fix." if faults else "No fault was found."
        show_sheet(parent, "This installation", verdict, found)

    bench.jobs.submit("Check this installation", examine, show, of_case=False)


def add_to_menu(bench: Workbench) -> None:
    def tell(path: object) -> None:
        bench.tell(f"{PRODUCT} is now in the desktop’s menu, as {path}.")

    bench.jobs.submit("Add to the menu", lambda _: add_shortcut(), tell, of_case=False)


def about(parent: QWidget) -> None:
    words = (
        f"{PRODUCT} {__version__}\n\nIt measures how alike two works are. It never says that "
        "a work was copied or infringes: that opinion is the analyst’s.\n\n"
        "The window uses Qt through PySide6, under the LGPL, version 3."
    )
    QMessageBox.about(parent, f"About {PRODUCT}", words)
