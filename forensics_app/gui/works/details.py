"""One work's details, what its file says of itself, and the analyst's private notes."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QLineEdit, QListWidget, QPlainTextEdit, QTabWidget, QWidget

from forensics_app.gui.shell.catalogue import ROLE_NAMES, is_comparable
from forensics_app.gui.shell.workbench import Workbench
from forensics_app.gui.widgets.dialogs import FormDialog
from forensics_app.gui.widgets.layout import card, column, form, row
from forensics_app.gui.widgets.plain import Choice, Label, button, reader
from forensics_app.gui.widgets.work import preview
from forensics_app.gui.works import dialogs
from forensics_app.jobs.details import edit_work
from forensics_app.records.case import Note, WorkEntry, WorkFacts

_DATES = "created", "published", "obtained"
_LISTS = "tags", "portfolios"
_FIELDS = "label", "title", "author", "source", *_DATES, *_LISTS
_NO_WORK = "Select one work to see its details."


class Details(QTabWidget):
    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self._bench = bench
        self._work: WorkEntry | None = None
        self.role = Choice("Role", ROLE_NAMES)
        self.role.activated.connect(lambda: self._save("role", self.role.value))
        self.fields = {name: QLineEdit() for name in _FIELDS}
        for name, field in self.fields.items():
            field.editingFinished.connect(partial(self._save_field, name))
        for name in _DATES:
            self.fields[name].setPlaceholderText("Year, or year-month-day")
        for name in _LISTS:
            self.fields[name].setPlaceholderText("Separated by commas")
        self._name = Label(_NO_WORK, "strong", wrap=True)
        self.preview = button("Show what is analysed", partial(self._ask, preview))
        self.read_again = button("Another page or reading…", partial(self._ask, dialogs.read_again))
        self.purge = button("Purge…", self._purge)
        self.facts = reader("What the file holds", _NO_WORK)
        self.notes = Notes(bench)
        fields = form({"Role": self.role, **{n.capitalize(): f for n, f in self.fields.items()}})
        page = column(
            self._name, fields, self.preview, self.read_again, None, self.purge, margin=10
        )
        self.addTab(card(page, "Details"), "Details")
        self.addTab(self.facts, "File")
        self.addTab(self.notes, "Notes")
        self.setAccessibleName("The selected work")
        self.setDocumentMode(True)
        self.setMinimumWidth(260)
        bench.case_closing.connect(lambda: self.show_work(None))
        bench.case_changed.connect(lambda: self.notes.show_notes(self._work))

    def show_work(self, work: WorkEntry | None) -> None:
        before, self._work = self._work, work
        editable = work is not None and self._bench.writable
        for widget in self.role, self.read_again, self.purge:
            widget.setEnabled(editable)
        self.preview.setEnabled(work is not None and is_comparable(work))
        self._name.setText(work.name if work else _NO_WORK)
        self.role.set_value(work.role if work else "unassigned")
        same = (work and work.id) == (before and before.id)
        for name, field in self.fields.items():
            field.setEnabled(work is not None)
            field.setReadOnly(not editable)
            if not (same and field.isModified()):  # leaves alone what is being typed
                field.setText(_typed(work, name) if work else "")
                field.setCursorPosition(0)
        if not same:
            self.notes.show_notes(work)
        if work != before:
            self.facts.setPlainText(
                _file(work, self._bench.case.works.facts(work.id)) if work else ""
            )

    def _ask(self, dialog: Callable[[QWidget, Workbench, WorkEntry], None]) -> None:
        if self._work is not None:
            dialog(self, self._bench, self._work)

    def _purge(self) -> None:
        if self._work is not None:
            dialogs.purge(self, self._bench, self._work.id)

    def _save_field(self, name: str) -> None:
        field = self.fields[name]
        if field.isModified():
            text = field.text().strip()
            items = tuple(filter(None, map(str.strip, text.split(","))))
            self._save(name, items if name in _LISTS else text)

    def _save(self, name: str, value: object) -> None:
        """Saves one detail. A refused value stays in its field, to be fixed."""
        with self._bench.faults_shown():
            if self._work is not None:
                self._bench.catalogue.put(
                    [edit_work(self._bench.case, self._work.id, **{name: value})]
                )
                if name in self.fields:
                    self.fields[name].setModified(False)


def _typed(work: WorkEntry, name: str) -> str:
    value = getattr(work, name)
    return ", ".join(value) if name in _LISTS else str(value)


def _file(work: WorkEntry, facts: WorkFacts) -> str:
    sections = {
        "Format": [", ".join(filter(None, (work.format, facts.extent, f"{work.size:,} bytes")))],
        "How it was read": facts.notes,
        "What the file claims (unchecked)": [
            f"{key}: {text}" for key, text in facts.claims.items()
        ],
        "Linked, and not held in the case": [work.link] if work.link else [],
        f"Added {work.added:%Y-%m-%d %H:%M} UTC from": facts.paths,
        "SHA-256": [work.sha256],
    }
    return "\n\n".join(
        "\n".join((f"{title}:", *lines)) for title, lines in sections.items() if lines
    )


class Notes(QWidget):
    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self._bench = bench
        self._work: WorkEntry | None = None
        self._notes: list[Note] = []
        self._heading = Label(look="quiet", wrap=True)
        self.list = QListWidget()
        self.list.setWordWrap(True)
        self.list.setAccessibleName("Private notes")
        self.list.setAlternatingRowColors(True)
        self.add = button("Add…", lambda: self._write(None))
        self.edit = button("Edit…", lambda: self._write(self._notes[self.list.currentRow()]))
        self.remove = button("Remove…", self._remove)
        self.list.currentRowChanged.connect(self._enable)
        buttons = row(self.add, self.edit, self.remove)
        self.setLayout(column(self._heading, self.list, buttons, margin=6))

    def show_notes(self, work: WorkEntry | None) -> None:
        self._work, bench = work, self._bench
        work_id = work.id if work else None
        notes = bench.case.notes.select(work_id) if bench.is_open else []
        self._notes = [note for note in notes if note.work_id == work_id]
        subject = work.label if work else "the case"
        self._heading.setText(f"Private notes on {subject}. No report or bundle holds them.")
        self.list.clear()
        self.list.addItems([f"{n.at:%Y-%m-%d} {n.user}\n{n.text}" for n in self._notes])
        self._enable()

    def _enable(self) -> None:
        self.add.setEnabled(self._bench.writable)
        for widget in self.edit, self.remove:
            widget.setEnabled(self._bench.writable and self.list.currentRow() >= 0)

    def _write(self, note: Note | None) -> None:
        text = QPlainTextEdit(note.text if note else "")
        notes, work = self._bench.case.notes, self._work
        text.setTabChangesFocus(True)

        def save() -> None:
            if note is None:
                notes.add(text.toPlainText(), work.id if work else None)
            else:
                notes.edit(note.id, text.toPlainText())
            self.show_notes(self._work)

        FormDialog(self, "Private note", self._heading.text(), {"Note": text}, "Save", save)

    def _remove(self) -> None:
        note = self._notes[self.list.currentRow()]

        def remove() -> None:
            self._bench.case.notes.remove(note.id)
            self.show_notes(self._work)

        FormDialog(self, "Remove a note", "This cannot be undone.", {}, "Remove", remove)
