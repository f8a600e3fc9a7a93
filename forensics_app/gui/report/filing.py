"""How the report's pages are dressed for filing."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from forensics_app.gui.report.state import Writing
from forensics_app.gui.widgets.dialogs import choose_files, choose_folder, form
from forensics_app.gui.widgets.editing import Autosave
from forensics_app.gui.widgets.plain import Choice, Label, button, column, number, panel, row
from forensics_app.intake.read import load_bytes
from forensics_app.records.report import Bates
from forensics_app.reporting.assets import read_logo
from forensics_app.reporting.templating import check_templates, copy_templates
from forensics_app.reporting.wording import count

_PICTURES = "Pictures (*.png *.jpg *.jpeg *.svg *.tif *.tiff *.webp *.pdf);;All files (*)"
_TEMPLATES = (
    "A file in your templates folder replaces the built-in one of its name. Have counsel check "
    "the legal wording of any template."
)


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
                spinner.blockSignals(True)
                spinner.setValue(value)
                spinner.blockSignals(False)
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
        """Unless `check` raises, which it does off the window's thread."""
        chosen = {self._part: str(path.absolute())}
        self._writing.bench.jobs.submit(
            f"Check {path.name}",
            lambda _: check(path),
            lambda _: self._writing.plan(**chosen),
        )

    def _refresh(self) -> None:
        self.path.setText(getattr(self._writing.draft.plan, self._part))
        self.clear.setEnabled(bool(self.path.text()))
