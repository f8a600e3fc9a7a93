"""The analyst's private notes on a work, or on the case where no work is selected."""

from PySide6.QtWidgets import QListWidget, QPlainTextEdit, QWidget

from forensics_app.gui.state.workbench import Workbench
from forensics_app.gui.widgets.dialogs import Question
from forensics_app.gui.widgets.plain import Label, button, column, row
from forensics_app.records.case import Note, WorkEntry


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
        text, notes, work = (
            QPlainTextEdit(note.text if note else ""),
            self._bench.case.notes,
            self._work,
        )
        text.setTabChangesFocus(True)

        def save() -> None:
            if note is None:
                notes.add(text.toPlainText(), work.id if work else None)
            else:
                notes.edit(note.id, text.toPlainText())
            self.show_notes(self._work)

        Question(self, "Private note", self._heading.text(), {"Note": text}, "Save", save)

    def _remove(self) -> None:
        note = self._notes[self.list.currentRow()]

        def remove() -> None:
            self._bench.case.notes.remove(note.id)
            self.show_notes(self._work)

        Question(self, "Remove a note", "This cannot be undone.", {}, "Remove", remove)
