"""Dialogs that call back, so that the event loop is never nested."""

from collections.abc import Callable, Mapping
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFileDialog, QFormLayout, QWidget

from forensics_app.gui.widgets.plain import Label, button, column, row
from forensics_app.records.errors import ForensicsError


def form(fields: Mapping[str, QWidget]) -> QFormLayout:
    """Each field takes its label as its accessible name."""
    layout = QFormLayout()
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for name, field in fields.items():
        field.setAccessibleName(name)
        label = Label(name)
        label.setBuddy(field)
        layout.addRow(label, field)
    return layout


class Question(QDialog):
    """Opens at once. If `act` raises `ForensicsError`, it stays open with what was typed."""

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
        self.setMinimumWidth(520)
        self.fault = Label(look="warning", wrap=True)
        self.buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.buttons.addButton(verb, QDialogButtonBox.ButtonRole.AcceptRole).setDefault(True)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        introduction = Label(preamble, wrap=True)
        self.setLayout(column(introduction, form(fields), self.fault, self.buttons, margin=16))
        self.fault.hide()
        self.open()

    def accept(self) -> None:
        try:
            self._act()
        except ForensicsError as fault:
            self.fault.say(str(fault))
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
    """The caller deals with a file that is there already."""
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
