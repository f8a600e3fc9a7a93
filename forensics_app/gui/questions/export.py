"""Exporting the report and the bundle."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QWidget

from forensics_app.gui.state.catalogue import run_caption
from forensics_app.gui.state.workbench import Workbench
from forensics_app.gui.widgets.dialogs import Question, choose_target
from forensics_app.gui.widgets.plain import Choice, number, panel, row
from forensics_app.jobs.bundle import export_bundle
from forensics_app.jobs.report import export_report
from forensics_app.records.errors import ForensicsError
from forensics_app.records.report import Bates, ReportOptions


def report(parent: QWidget, bench: Workbench) -> None:
    case = bench.case
    runs, chosen = _run_list(bench)
    paper = Choice("Paper", {"letter": "Letter", "a4": "A4"}, bench.preferences.word("paper"))
    legend = QLineEdit(placeholderText="Optional: printed on every page")
    prefix = QLineEdit(placeholderText="Prefix, if wanted")
    start, width = number(1, 0, 999_999_999), number(Bates().width, 1, 12)
    start.setPrefix("from ")
    width.setSuffix(" digits")
    for field, name in (prefix, "prefix"), (start, "start"), (width, "width"):
        field.setAccessibleName(f"Bates {name}")

    def choose() -> None:
        ids, stamp = chosen(), prefix.text().strip()
        bates = Bates(stamp, start.value(), width.value()) if stamp else None
        options = ReportOptions(paper.value, legend=legend.text().strip(), bates=bates)
        bench.preferences.keep("paper", paper.value)

        def export(path: Path) -> None:
            bench.jobs.submit(
                f"Export {path.name}",
                lambda progress: export_report(case, path, ids, options, progress),
                partial(announce, bench, path, "Open it", path),
            )

        choose_target(parent, "Export the report", case.path.with_suffix(".pdf"), export)

    fields = {
        "Runs to cite": runs,
        "Paper": paper,
        "Confidentiality legend": legend,
        "Bates numbers": panel(row((prefix, 1), start, width)),
    }
    words = "The case is verified first. Runs that you do not cite are still listed in an appendix."
    Question(parent, "Export the report", words, fields, "Export…", choose)


def bundle(parent: QWidget, bench: Workbench) -> None:
    case = bench.case
    runs, chosen = _run_list(bench)

    def choose() -> None:
        ids = chosen()

        def export(path: Path) -> None:
            bench.jobs.submit(
                f"Export {path.name}",
                lambda progress: export_bundle(case, path, ids, progress),
                partial(announce, bench, path, "Open its folder", path.parent),
            )

        choose_target(parent, "Export a bundle", case.path.with_suffix(".zip"), export)

    words = (
        "A bundle lets an opposing expert recompute these runs. It holds their originals, samples, "
        "scores and settings, and none of your notes."
    )
    Question(parent, "Export a bundle", words, {"Runs": runs}, "Export…", choose)


def _run_list(bench: Workbench) -> tuple[QListWidget, Callable[[], list[int]]]:
    runs, view = bench.finished_runs, QListWidget()
    view.setMaximumHeight(150)
    for run in runs:
        QListWidgetItem(run_caption(run), view).setCheckState(Qt.CheckState.Checked)

    def chosen() -> list[int]:
        ticks = (view.item(n).checkState() == Qt.CheckState.Checked for n in range(len(runs)))
        if not (ids := [run.id for run, ticked in zip(runs, ticks, strict=True) if ticked]):
            raise ForensicsError("No run is ticked; tick at least one.")
        return ids

    return view, chosen


def announce(
    bench: Workbench, written: Path, verb: str, to_open: Path, warnings: tuple[str, ...]
) -> None:
    words = " ".join((f"Wrote {written}.", *warnings))
    bench.tell(words, verb, lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(to_open)))
