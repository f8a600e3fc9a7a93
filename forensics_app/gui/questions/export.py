"""Exporting: where to, whether to replace a file, and what a bundle holds."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from forensics_app.gui.report.disclosure import DisclosureTable
from forensics_app.gui.state.catalogue import run_caption
from forensics_app.gui.state.workbench import Workbench
from forensics_app.gui.widgets.dialogs import Question, choose_target
from forensics_app.gui.widgets.plain import Choice, column, panel
from forensics_app.jobs.bundle import export_bundle
from forensics_app.jobs.disclosure import disclosure
from forensics_app.jobs.output import check_target
from forensics_app.records.errors import ForensicsError
from forensics_app.records.plan import Disclosed

_SCOPES = {True: "The whole case", False: "Only the runs that I tick"}


def bundle(parent: QWidget, bench: Workbench) -> None:
    read = partial(disclosure, bench.case)
    bench.jobs.fetch("bundle", read, partial(_ask_for_bundle, parent, bench))


def _ask_for_bundle(parent: QWidget, bench: Workbench, disclosed: list[Disclosed]) -> None:
    case, runs = bench.case, bench.finished_runs
    scope, ticks, preview = Choice("Holds", _SCOPES), QListWidget(), DisclosureTable("bundle")
    ticks.setAccessibleName("Runs")
    ticks.setMaximumHeight(80)
    for run in runs:
        QListWidgetItem(run_caption(run), ticks).setCheckState(Qt.CheckState.Checked)
    ticks.setEnabled(False)
    preview.show_disclosed(disclosed)
    preview.setMinimumSize(640, 280)

    def ticked() -> list[int] | None:
        states = (ticks.item(n).checkState() for n in range(len(runs)))
        pairs = zip(runs, states, strict=True)
        return None if scope.value else [r.id for r, on in pairs if on == Qt.CheckState.Checked]

    def refresh() -> None:
        ticks.setEnabled(not scope.value)
        read = partial(disclosure, case, None, ticked())
        bench.jobs.fetch("bundle", read, preview.show_disclosed)

    def choose() -> None:
        if (ids := ticked()) == []:
            raise ForensicsError("No run is ticked; tick at least one.")
        write = partial(export, ids)
        choose_export(parent, bench, "Export a bundle", case.path.with_suffix(".zip"), write)

    def export(ids: list[int] | None, path: Path, force: bool) -> None:
        then = partial(announce, bench, path, "Open its folder", path.parent)
        write = partial(export_bundle, case, path, ids, force=force)
        bench.jobs.submit(f"Export {path.name}", write, then)

    words = "A bundle lets an opposing expert recompute your results. The case is verified first."
    fields = {"Contents": panel(column(scope, ticks)), "Disclosure": preview}
    question = Question(parent, "Export a bundle", words, fields, "Export…", choose)
    scope.activated.connect(refresh)
    ticks.itemChanged.connect(refresh)
    question.finished.connect(lambda: bench.jobs.void("bundle"))


def choose_export(
    parent: QWidget,
    bench: Workbench,
    title: str,
    suggestion: Path,
    start: Callable[[Path, bool], object],
) -> None:
    """Calls `start` with the path, and whether the user agreed to replace a file that is there."""

    def confirm(path: Path, _checked: None) -> None:
        words = f"{path} exists already. If you replace it, what it holds now is lost."
        Question(parent, "Replace the file?", words, {}, "Replace", partial(start, path, True))

    def chosen(path: Path) -> None:
        if path.exists():
            check = partial(check_target, path, bench.case, force=True)
            bench.jobs.fetch("target", check, partial(confirm, path))
        else:
            start(path, False)

    choose_target(parent, title, suggestion, chosen)


def announce(
    bench: Workbench, written: Path, verb: str, to_open: Path, warnings: tuple[str, ...]
) -> None:
    words = " ".join((f"Wrote {written}.", *warnings))
    bench.tell(words, verb, lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(to_open)))
