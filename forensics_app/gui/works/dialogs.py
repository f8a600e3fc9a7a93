"""Dialogs that add works, and change the ones that the case has."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from forensics_app.gui.shell.catalogue import ROLE_NAMES
from forensics_app.gui.shell.workbench import Workbench
from forensics_app.gui.widgets.dialogs import FormDialog, choose_files, choose_folder
from forensics_app.gui.widgets.plain import Choice, number
from forensics_app.gui.works import state
from forensics_app.jobs.add import AddOptions
from forensics_app.jobs.purge import losses
from forensics_app.records.case import WorkEntry
from forensics_app.records.errors import ForensicsError
from forensics_app.records.work import ReadOptions
from forensics_app.reporting.wording import count
from forensics_app.store.purge import Target


def add_files(parent: QWidget, bench: Workbench) -> None:
    choose_files(parent, "Add files", partial(add_paths, parent, bench))


def add_folder(parent: QWidget, bench: Workbench) -> None:
    choose_folder(parent, "Add a folder", lambda folder: add_paths(parent, bench, [folder]))


def add_paths(parent: QWidget, bench: Workbench, paths: Sequence[Path]) -> None:
    role = Choice("Role", ROLE_NAMES, "unassigned")
    portfolio = QLineEdit(placeholderText="Optional: a name for these works together")
    link = QCheckBox("Link by path and hash; do not copy into the case")
    reading_fields, reading = _reading()

    def add() -> None:
        options = AddOptions(
            role=role.value,
            portfolio=portfolio.text().strip() or None,
            link=link.isChecked(),
            reading=reading(),
        )
        state.add_files(bench, paths, options, partial(_unlock, parent, bench, options))

    what = paths[0].name if len(paths) == 1 else f"{count(len(paths), 'file')} or folders"
    fields = {"Role": role, "Portfolio": portfolio, "Originals": link, **reading_fields}
    FormDialog(parent, "Add works", f"Add {what} to the case.", fields, "Add", add)


def _unlock(parent: QWidget, bench: Workbench, options: AddOptions, locked: list[Path]) -> None:
    """One password is tried on every locked file; those that it does not open are asked again."""
    if not locked:
        return
    password = _password()

    def retry() -> None:
        keyed = replace(options, reading=replace(options.reading, password=password.text()))
        state.add_files(bench, locked, keyed, partial(_unlock, parent, bench, keyed))

    others = f" So do {count(len(locked) - 1, 'other file')}." if len(locked) > 1 else ""
    another = "a" if options.reading.password is None else "a different"
    words = f"{locked[0].name} needs {another} password.{others} Passwords are never stored."
    FormDialog(parent, "Password", words, {"Password": password}, "Open", retry)


def read_again(parent: QWidget, bench: Workbench, work: WorkEntry) -> None:
    fields, reading = _reading()
    password = _password()

    def read() -> None:
        state.read_again(bench, work, replace(reading(), password=password.text() or None))

    words = f"Another reading of {work.name} becomes a new work, since runs may cite this one."
    FormDialog(parent, "Read again", words, {**fields, "Password": password}, "Read", read)


def purge_unread(parent: QWidget, bench: Workbench) -> None:
    if not (files := bench.case.unread_files()):
        bench.tell("The case keeps the name of no file that could not be read.")
        return
    file = Choice("File", {path: path for path in files})
    words = "The case keeps the names of the files that a portfolio or a run could not read."
    title, fields = "Purge an unread file", {"File": file}
    FormDialog(parent, title, words, fields, "Next", lambda: purge(parent, bench, file.value))


def purge(parent: QWidget, bench: Workbench, target: Target) -> None:
    reason = QLineEdit(placeholderText="Goes in the custody log, so do not quote the file")

    def destroy() -> None:
        if not reason.text().strip():
            raise ForensicsError("A purge needs a reason for the custody log; type one.")
        if bench.jobs.active:
            raise ForensicsError("A job may be using this work; let it end, or cancel it, first.")
        state.purge_file(bench, target, reason.text().strip())

    words = (
        f"{losses(bench.case, target)} A purge cannot be undone. "
        "It is meant for a privileged file that was added by mistake."
    )
    FormDialog(parent, "Purge a file", words, {"Reason": reason}, "Purge", destroy)


def import_details(parent: QWidget, bench: Workbench) -> None:
    kinds = "Spreadsheets (*.csv *.tsv *.xlsx);;All files (*)"
    title = "Take details from a spreadsheet"
    choose_files(parent, title, lambda paths: state.import_details(bench, paths[0]), kinds)


def relink(parent: QWidget, bench: Workbench) -> None:
    title = "Choose the folder that now holds the linked files"
    choose_folder(parent, title, partial(state.relink_works, bench))


def _reading() -> tuple[dict[str, QWidget], Callable[[], ReadOptions]]:
    kind = Choice("Read as", {None: "Whatever it holds", "image": "A picture", "text": "A text"})
    page = number(0, 0, 99_999)
    page.setSpecialValueText("The first of a picture; all of a text")
    encoding = QLineEdit(placeholderText="Detected; or name one, such as cp1252")
    return (
        {"Read as": kind, "Page or frame": page, "Text encoding": encoding},
        lambda: ReadOptions(kind.value, page.value() or None, encoding.text().strip() or None),
    )


def _password() -> QLineEdit:
    return QLineEdit(echoMode=QLineEdit.EchoMode.Password)
