"""The report's tabs: what it cites, what the analyst writes, and how it is filed."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QCheckBox, QFrame, QLineEdit, QPlainTextEdit, QScrollArea, QWidget

from forensics_app.gui.report.state import Writing, read_draft
from forensics_app.gui.shell.catalogue import caption, run_captions
from forensics_app.gui.widgets.dialogs import choose_files, choose_folder, edit_matter
from forensics_app.gui.widgets.layout import column, form, panel, row
from forensics_app.gui.widgets.plain import Autosave, Choice, Label, button, number
from forensics_app.gui.widgets.tables import TickList
from forensics_app.intake.read import load_bytes
from forensics_app.jobs.analyst import copy_profile
from forensics_app.jobs.planning import settled
from forensics_app.records.plan import Bates, Plan, ReportForm
from forensics_app.reporting.assets import read_logo
from forensics_app.reporting.templating import check_templates, copy_templates
from forensics_app.reporting.wording import count

FORMS: dict[ReportForm, str] = {
    "us": "Expert report, United States",
    "england-wales": "Expert report, England and Wales",
    "memo": "Memo for a first look",
    "portfolio": "Portfolio report",
}
_LISTED = (
    "A run or search that you leave out is still listed, with its settings and its outcome. "
    "A work that nothing has used is only counted, in the report and the bundle, "
    "unless you tick it."
)

_MARKDOWN = "Simple Markdown: *italics*, **bold**, # headings, - lists and > quotations."
_OPINIONS = {
    "summary": ("Summary of opinions", "A few sentences, for the first page."),
    "text": (
        "Opinions and their reasons",
        "Your own conclusions. Cite elements by number, and descriptions as C1, A1 or B1.",
    ),
}
_PROFILE = {
    "firm": ("Position, firm and address", "Optional."),
    "instructions": ("Instructions", "Who instructed you, and what you were asked to do."),
    "qualifications": ("Qualifications", "Your training and experience."),
    "publications": ("Publications", "Those of the last ten years, or “None.”"),
    "testimony": ("Earlier testimony", "Cases of the last four years, or “None.”"),
    "pay": ("Pay", "What you are paid for the study and for testimony."),
    "range_of_opinion": ("Range of opinion", "Where experts may differ, and why you hold yours."),
    "duty": ("Duty to the court", "Have counsel check this wording."),
    "truth": ("Statement of truth", "Have counsel check this wording."),
}
_ENGLAND_AND_WALES = "range_of_opinion", "duty", "truth"
_PROFILE_LINES = 4

_PICTURES = "Pictures (*.png *.jpg *.jpeg *.svg *.tif *.tiff *.webp *.pdf);;All files (*)"
_TEMPLATES = (
    "A file in your templates folder replaces the built-in one of its name. Have counsel check "
    "the legal wording of any template."
)


class Contents(QWidget):
    def __init__(self, writing: Writing) -> None:
        super().__init__()
        self._writing = writing
        self.form = Choice("Form", FORMS)
        self.form.activated.connect(lambda: writing.plan(form=self.form.value))
        hint = "The title, parties, court and reference"
        self.cover = button("Cover details…", lambda: edit_matter(self, writing.bench), hint)
        self.runs, self.searches = TickList("Comparisons to cite"), TickList("Searches to cite")
        self.unused = TickList("Unused works to disclose")
        self._parts = {"runs": self.runs, "searches": self.searches, "disclose": self.unused}
        self._headings = {part: Label(look="strong") for part in self._parts}
        self._note = Label(look="quiet", wrap=True)
        self._shown: object = None
        page = column(row((form({"Form": self.form}), 1), self.cover), margin=10)
        for (part, ticks), share in zip(self._parts.items(), (2, 1, 1), strict=True):
            self._headings[part].setText(ticks.accessibleName())
            ticks.setMinimumHeight(48)
            ticks.itemChanged.connect(partial(self._save, part))
            page.addWidget(self._headings[part])
            page.addWidget(ticks, share)
        page.addWidget(self._note, alignment=Qt.AlignmentFlag.AlignTop)
        self.setLayout(page)
        writing.changed.connect(self._refresh)

    def _save(self, part: str, _item: object) -> None:
        """Saves the ticks. With the usual ones ticked, the plan takes later ones too."""
        ticks = self._parts[part]
        is_all = ticks is not self.unused and set(ticks.ticked) == self._usual(part)
        self._writing.plan(**{part: None if is_all else tuple(ticks.ticked)})
        self._shown = None
        self._refresh()  # takes back a tick that could not be saved

    def _usual(self, part: str) -> set[int]:
        """Every run or search that no rerun has replaced."""
        bench = self._writing.bench
        return set(getattr(settled(bench.case, Plan()), part)) if bench.is_open else set()

    def _refresh(self) -> None:
        writing = self._writing
        self.form.set_value(writing.draft.plan.form)
        offered = (
            run_captions(writing.bench.finished_runs, writing.bench.others_counts),
            {s.id: f"{s.label} · {s.query} in {s.portfolio}" for s in writing.status.searches},
            {work.id: caption(work) for work in writing.status.unused},
        )
        if (offered, writing.draft.plan) != self._shown:  # each pause in typing comes here
            self._shown = offered, writing.draft.plan
            for (part, ticks), options in zip(self._parts.items(), offered, strict=True):
                chosen = getattr(writing.draft.plan, part)
                ticks.offer(options, self._usual(part) if chosen is None else set(chosen))
                for widget in ticks, self._headings[part]:
                    widget.setVisible(bool(options))
        nothing = "There is nothing to cite yet. Compare two works, or search a portfolio."
        self._note.setText(_LISTED if self.runs.count() or self.searches.count() else nothing)
        for control in self.form, self.cover, self.runs, self.searches, self.unused:
            control.setEnabled(writing.editable)


class _Prose(QWidget):
    """An editor under a heading for each field of one part of the draft."""

    def __init__(self, writing: Writing, part: str, fields: Mapping[str, tuple[str, str]]) -> None:
        super().__init__()
        self._writing, self._part = writing, part
        self._editors: dict[str, Autosave] = {}
        self.sections: dict[str, QWidget] = {}
        for name, (heading, prompt) in fields.items():
            editor = QPlainTextEdit(placeholderText=prompt)
            editor.setAccessibleName(heading)
            editor.setMinimumHeight(editor.fontMetrics().lineSpacing() * 3)
            self.sections[name] = panel(column(Label(heading, "strong"), (editor, 1)))
            self._editors[name] = Autosave(editor, writing.history, partial(self._save, name))
        writing.changed.connect(self._refresh)

    def field(self, name: str) -> QWidget:
        return self._editors[name].field

    def _refresh(self) -> None:
        record, bench = getattr(self._writing.draft, self._part), self._writing.bench
        for name, editor in self._editors.items():
            editor.show(getattr(record, name), bench.is_open and bench.case)
            editor.field.setReadOnly(not self._writing.editable)

    def _save(self, name: str, text: str) -> bool:
        return self._writing.write(self._part, name, text)


class OpinionsTab(_Prose):
    def __init__(self, writing: Writing) -> None:
        super().__init__(writing, "opinions", _OPINIONS)
        parts = (self.sections["summary"], 1), (self.sections["text"], 3)
        self.setLayout(column(*parts, Label(_MARKDOWN, "quiet", wrap=True), margin=10))


class ProfileTab(_Prose):
    def __init__(self, writing: Writing) -> None:
        super().__init__(writing, "profile", _PROFILE)
        self.name = QLineEdit(placeholderText="Who signs the report")
        self._name = Autosave(self.name, writing.history, self._save_name)
        hint = "Take your firm, qualifications, publications and testimony from another case"
        self.copy = button("Copy from a case…", self._choose_case, hint)
        for editor in self._editors.values():
            editor.field.setFixedHeight(self.fontMetrics().lineSpacing() * _PROFILE_LINES + 12)
        top = row((form({"Analyst": self.name}), 1), self.copy)
        note = Label(_MARKDOWN, "quiet", wrap=True)
        self.sheet = QScrollArea(widgetResizable=True)
        self.sheet.setFrameShape(QFrame.Shape.NoFrame)
        self.sheet.setAccessibleName("Profile")
        self.sheet.setWidget(panel(column(top, *self.sections.values(), note, None, margin=10)))
        self.setLayout(column(self.sheet))

    def field(self, name: str) -> QWidget:
        found = self.name if name == "analyst" else super().field(name)
        self.sheet.ensureWidgetVisible(self.sections.get(name, found))
        return found

    def _refresh(self) -> None:
        super()._refresh()
        writing, bench = self._writing, self._writing.bench
        self._name.show(writing.draft.analyst, bench.is_open and bench.case)
        self.name.setReadOnly(not writing.editable)
        self.copy.setEnabled(writing.editable)
        for name in _ENGLAND_AND_WALES:
            self.sections[name].setVisible(writing.draft.plan.form == "england-wales")

    def _save_name(self, name: str) -> bool:
        return self._writing.put(replace(self._writing.draft, analyst=name.strip()))

    def _choose_case(self) -> None:
        self._writing.history.settling.emit()
        choose_files(self, "Copy a profile", lambda paths: self._copy(paths[0]), "Cases (*.case)")

    def _copy(self, source: Path) -> None:
        """The copy is saved once more as an edit, so that it can be undone."""
        bench = self._writing.bench
        with bench.faults_shown():
            copy_profile(bench.case, source)
            self._writing.put(read_draft(bench.case))


class Filing(QWidget):
    def __init__(self, writing: Writing) -> None:
        super().__init__()
        self._writing, history = writing, writing.history
        self.paper = Choice("Paper", {"letter": "Letter", "a4": "A4"})
        self.legend = QLineEdit(placeholderText="Optional: printed on every page")
        self.bates, self.prefix = QCheckBox("On"), QLineEdit(placeholderText="Prefix")
        self.start, self.digits = number(1, 0, 999_999_999), number(Bates().width, 1, 12)
        self.start.setPrefix("from ")
        self.digits.setSuffix(" digits")
        self._stamp = {"prefix": self.prefix, "start": self.start, "width": self.digits}
        for name, field in self._stamp.items():
            field.setAccessibleName(f"Bates {name}")
        self.bates.setAccessibleName("Stamp Bates numbers")
        self._legend = Autosave(self.legend, history, self._save_legend)
        self._prefix = Autosave(self.prefix, history, lambda _: self._save_bates())
        self.logo = _PathField(writing, "logo", "None", self._choose_logo)
        self.templates = _PathField(writing, "templates", "The built-in ones", self._choose_folder)
        hint = "Put the built-in templates in a folder, to change them there"
        self.copy = button("Copy out the templates…", self._copy_templates, hint)
        fields = {
            "Paper": self.paper,
            "Confidentiality legend": self.legend,
            "Bates numbers": panel(row(self.bates, (self.prefix, 1), self.start, self.digits)),
            "Logo": self.logo,
            "Templates": self.templates,
        }
        note = Label(_TEMPLATES, "quiet", wrap=True)
        self.setLayout(column(form(fields), row((note, 1), self.copy), None, margin=10))

        self.paper.activated.connect(lambda: writing.plan(paper=self.paper.value))
        self.bates.clicked.connect(self._save_bates)
        for spinner in self.start, self.digits:
            spinner.setKeyboardTracking(False)
            spinner.valueChanged.connect(self._save_bates)
            history.settling.connect(spinner.interpretText)
        writing.changed.connect(self._refresh)

    def _refresh(self) -> None:
        plan, bench = self._writing.draft.plan, self._writing.bench
        bates, subject = plan.bates or Bates(), bench.is_open and bench.case
        self.paper.set_value(plan.paper)
        self._legend.show(plan.legend, subject)
        self._prefix.show(bates.prefix, subject)
        self.bates.setChecked(plan.bates is not None)
        for spinner, value in (self.start, bates.start), (self.digits, bates.width):
            if spinner.value() != value:  # or a number being typed would be wiped
                with QSignalBlocker(spinner):
                    spinner.setValue(value)
        for field in self._stamp.values():
            field.setEnabled(plan.bates is not None)
        self.setEnabled(self._writing.editable)

    def _save_legend(self, legend: str) -> bool:
        return self._writing.plan(legend=legend.strip())

    def _save_bates(self) -> bool:
        stamp = Bates(self.prefix.text().strip(), self.start.value(), self.digits.value())
        return self._writing.plan(bates=stamp if self.bates.isChecked() else None)

    def _choose_logo(self) -> None:
        def check(path: Path) -> object:
            return read_logo(load_bytes(path), path.name)

        choose_files(self, "Choose a logo", lambda at: self.logo.take(at[0], check), _PICTURES)

    def _choose_folder(self) -> None:
        choose_folder(
            self, "Choose the templates", partial(self.templates.take, check=check_templates)
        )

    def _copy_templates(self) -> None:
        bench = self._writing.bench

        def tell(folder: Path, copies: list[Path]) -> None:
            words = f"Copied {count(len(copies), 'template')} to {folder}. Keep those you change."
            bench.tell(words, "Use them", lambda: self.templates.take(folder, check_templates))

        def copy(folder: Path) -> None:
            bench.jobs.submit(
                "Copy the templates", lambda _: copy_templates(folder), partial(tell, folder)
            )

        choose_folder(self, "Copy the templates to", copy)


class _PathField(QWidget):
    def __init__(
        self, writing: Writing, part: str, absent: str, choose: Callable[[], None]
    ) -> None:
        super().__init__()
        self._writing, self._part = writing, part
        self.path = QLineEdit(readOnly=True, placeholderText=absent)
        self.path.setAccessibleName(f"Path of the {part}")
        self.choose = button("Choose…", choose)
        self.clear = button("Clear", lambda: writing.plan(**{part: ""}))
        for made in self.choose, self.clear:
            made.setAccessibleName(f"{made.text().rstrip('…')} the {part}")
        self.setLayout(row((self.path, 1), self.choose, self.clear))
        writing.changed.connect(self._refresh)

    def take(self, path: Path, check: Callable[[Path], object]) -> None:
        """Puts a path in the plan, once `check` has passed it off the window's thread."""
        chosen = {self._part: str(path.absolute())}
        self._writing.bench.jobs.submit(
            f"Check {path.name}",
            lambda _: check(path),
            lambda _: self._writing.plan(**chosen),
        )

    def _refresh(self) -> None:
        self.path.setText(getattr(self._writing.draft.plan, self._part))
        self.clear.setEnabled(bool(self.path.text()))
