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
from forensics_app.gui.widgets.plain import Choice, Label, column, panel
from forensics_app.jobs.bundle import export_bundle
from forensics_app.jobs.disclosure import disclosure
from forensics_app.jobs.output import check_target
from forensics_app.records.errors import ForensicsError
from forensics_app.records.plan import Disclosed

_SCOPES = {True: "The whole case", False: "Only the runs that I tick"}
_NARROWER = (
    "A bundle of ticked runs holds less than the table says: those runs, the originals that they "
    "used, and a final report only if it cites nothing else. The rest is still listed."
)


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
    narrower = panel(column(ticks, Label(_NARROWER, "quiet", wrap=True)))
    narrower.setEnabled(False)
    scope.activated.connect(lambda: narrower.setEnabled(not scope.value))
    preview.show_disclosed(disclosed)
    preview.setMinimumSize(640, 280)

    def choose() -> None:
        ticked = (ticks.item(n).checkState() == Qt.CheckState.Checked for n in range(len(runs)))
        ids = [run.id for run, is_ticked in zip(runs, ticked, strict=True) if is_ticked]
        if not (scope.value or ids):
            raise ForensicsError("No run is ticked; tick at least one.")
        write = partial(export, None if scope.value else ids)
        choose_export(parent, bench, "Export a bundle", case.path.with_suffix(".zip"), write)

    def export(ids: list[int] | None, path: Path, force: bool) -> None:
        then = partial(announce, bench, path, "Open its folder", path.parent)
        write = partial(export_bundle, case, path, ids, force=force)
        bench.jobs.submit(f"Export {path.name}", write, then)

    words = "A bundle lets an opposing expert recompute your results. The case is verified first."
    fields = {"Contents": panel(column(scope, narrower)), "Disclosure": preview}
    Question(parent, "Export a bundle", words, fields, "Export…", choose)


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

    choose_target(parent, title, suggestion, chosen, ask=False)


def announce(
    bench: Workbench, written: Path, verb: str, to_open: Path, warnings: tuple[str, ...]
) -> None:
    words = " ".join((f"Wrote {written}.", *warnings))
    bench.tell(words, verb, lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(to_open)))
