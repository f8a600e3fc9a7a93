"""Dialogs that several pages open. They call back, so the event loop is never nested."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Literal

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import (
    QAbstractItemView,
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QHeaderView,
    QLineEdit,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from forensics_app.gui.shell.workbench import Workbench
from forensics_app.gui.widgets.copying import copy_view, offer_copying
from forensics_app.gui.widgets.layout import column, form, row
from forensics_app.gui.widgets.plain import Label, button
from forensics_app.jobs.output import check_target
from forensics_app.records.errors import ForensicsError
from forensics_app.records.plan import Disclosed
from forensics_app.records.progress import Progress

Export = Literal["report", "bundle"]

_WITHHELD = "Withheld"
_LEAST_WIDTH = 520


class FormDialog(QDialog):
    """A form that opens at once, and stays open if `act` raises `ForensicsError`."""

    def __init__(
        self,
        parent: QWidget,
        title: str,
        preamble: str,
        fields: Mapping[str, QWidget],
        verb: str,
        act: Callable[[], object],
    ) -> None:
        super().__init__(parent)
        self._act = act
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.fault = Label(look="warning", wrap=True)
        self.buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.buttons.addButton(verb, QDialogButtonBox.ButtonRole.AcceptRole).setDefault(True)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        introduction = Label(preamble, wrap=True)
        self.setLayout(column(introduction, form(fields), self.fault, self.buttons, margin=16))
        self.fault.hide()
        width = max(self.sizeHint().width(), _LEAST_WIDTH)
        self.setMinimumWidth(max(self.minimumSizeHint().width(), _LEAST_WIDTH))
        self.resize(width, self.heightForWidth(width))
        self.open()
        if not fields:  # it confirms a loss, which a stray Enter must not do
            self.buttons.button(QDialogButtonBox.StandardButton.Cancel).setFocus()

    def accept(self) -> None:
        try:
            self._act()
        except ForensicsError as fault:
            self.fault.say(str(fault))
            self.resize(self.width(), max(self.height(), self.heightForWidth(self.width())))
        else:
            super().accept()


def show_sheet(parent: QWidget, title: str, heading: str, content: QWidget) -> None:
    """Something to look at, nearly as large as the window."""
    dialog = QDialog(parent)
    dialog.setWindowTitle(title)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    top = row((Label(heading, "strong", wrap=True), 1), button("Close", dialog.accept))
    dialog.setLayout(column(top, (content, 1), margin=8))
    dialog.resize(parent.window().size() * 0.8)
    offer_copying(dialog, lambda view: copy_view(view, heading))
    dialog.open()


def choose_files(
    parent: QWidget, title: str, act: Callable[[list[Path]], object], kinds: str = ""
) -> None:
    """Several files of any kind, or one of `kinds`, such as "Cases (*.case)"."""
    mode = QFileDialog.FileMode.ExistingFile if kinds else QFileDialog.FileMode.ExistingFiles
    _file_dialog(parent, title, mode, act, kinds).open()


def choose_folder(parent: QWidget, title: str, act: Callable[[Path], object]) -> None:
    dialog = _file_dialog(parent, title, QFileDialog.FileMode.Directory, lambda p: act(p[0]), "")
    dialog.setOption(QFileDialog.Option.ShowDirsOnly)
    dialog.open()


def choose_target(
    parent: QWidget, title: str, suggestion: Path, act: Callable[[Path], object]
) -> None:
    """Asks for a path to write. The caller deals with a file that is there already."""
    suffix = suggestion.suffix
    kinds = f"{suffix[1:].upper()} files (*{suffix})"
    dialog = _file_dialog(parent, title, QFileDialog.FileMode.AnyFile, lambda p: act(p[0]), kinds)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
    dialog.setDefaultSuffix(suffix[1:])
    dialog.selectFile(str(suggestion))
    dialog.open()


def _file_dialog(
    parent: QWidget,
    title: str,
    mode: QFileDialog.FileMode,
    act: Callable[[list[Path]], object],
    kinds: str,
) -> QFileDialog:
    dialog = QFileDialog(parent, title, "", kinds)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setFileMode(mode)
    dialog.accepted.connect(lambda: act([Path(name) for name in dialog.selectedFiles()]))
    return dialog


def export_file(
    parent: QWidget,
    bench: Workbench,
    title: str,
    suggestion: Path,
    write: Callable[[Path, bool, Progress], tuple[str, ...]],
) -> None:
    """Asks for a path, and exports to it in a job.

    `write` is told whether the user agreed to replace a file, and returns its warnings.
    """

    def announce(path: Path, warnings: tuple[str, ...]) -> None:
        is_bundle = suggestion.suffix == ".zip"
        verb, to_open = ("Open its folder", path.parent) if is_bundle else ("Open it", path)
        words = " ".join((f"Wrote {path}.", *warnings))
        bench.tell(words, verb, lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(to_open)))

    def start(path: Path, force: bool) -> None:
        work = partial(write, path, force)
        bench.jobs.submit(f"Export {path.name}", work, partial(announce, path))

    def confirm(path: Path, _checked: None) -> None:
        words = f"{path} exists already. If you replace it, what it holds now is lost."
        FormDialog(parent, "Replace the file?", words, {}, "Replace", partial(start, path, True))

    def chosen(path: Path) -> None:
        if path.exists():
            check = partial(check_target, path, bench.case, force=True)
            bench.jobs.fetch("target", check, partial(confirm, path))
        else:
            start(path, False)

    choose_target(parent, title, suggestion, chosen)


def edit_matter(parent: QWidget, bench: Workbench) -> None:
    fields = {name: QLineEdit(text) for name, text in asdict(bench.case.matter.get()).items()}

    def save() -> None:
        bench.case.matter.edit(**{name: field.text().strip() for name, field in fields.items()})
        bench.case_changed.emit()

    labelled = {name.capitalize(): field for name, field in fields.items()}
    words = "These appear on the report’s cover. An empty field is left off."
    FormDialog(parent, "Matter details", words, labelled, "Save", save)


class DisclosureTable(QTableWidget):
    def __init__(self, *exports: Export) -> None:
        super().__init__(0, 2 + len(exports))
        self._exports = exports
        self.setAccessibleName("Disclosure preview")
        self.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setTabKeyNavigation(False)
        self.setAlternatingRowColors(True)
        self.setShowGrid(False)
        headings = (f"In the {export}" for export in exports)
        self.setHorizontalHeaderLabels(["What the case holds", "Number", *headings])
        self.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.horizontalHeader().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)

    def show_disclosed(self, disclosed: Sequence[Disclosed]) -> None:
        self.setRowCount(len(disclosed))
        bold = self.font()
        bold.setBold(True)
        for number, each in enumerate(disclosed):
            fates = (getattr(each, export) for export in self._exports)
            for place, text in enumerate((each.what, f"{each.count:,}", *fates)):
                item = QTableWidgetItem(text or _WITHHELD)
                if not text:
                    item.setFont(bold)
                self.setItem(number, place, item)
