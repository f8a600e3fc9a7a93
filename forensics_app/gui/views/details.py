"""One work's details, which are saved as each field is left, and what its file says of itself."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QLineEdit, QTabWidget, QWidget

from forensics_app.gui.questions import works as questions
from forensics_app.gui.state.catalogue import ROLE_NAMES, is_comparable
from forensics_app.gui.state.workbench import Workbench
from forensics_app.gui.views.notes import Notes
from forensics_app.gui.widgets.dialogs import form
from forensics_app.gui.widgets.plain import Choice, Label, button, card, column, reader
from forensics_app.jobs.details import edit_work
from forensics_app.records.case import WorkEntry, WorkFacts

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
        self.preview = button("Show what is analysed", partial(self._ask, questions.preview))
        self.read_again = button(
            "Another page or reading…", partial(self._ask, questions.read_again)
        )
        self.purge = button("Purge…", partial(self._ask, questions.purge))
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

    def _ask(self, question: Callable[[QWidget, Workbench, WorkEntry], None]) -> None:
        if self._work is not None:
            question(self, self._bench, self._work)

    def _save_field(self, name: str) -> None:
        field = self.fields[name]
        if field.isModified():
            text = field.text().strip()
            items = tuple(filter(None, map(str.strip, text.split(","))))
            self._save(name, items if name in _LISTS else text)

    def _save(self, name: str, value: object) -> None:
        """A refused value stays in its field, to be mended."""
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
