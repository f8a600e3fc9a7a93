"""The Custody page: the log, the checks that can be made of a case, and the bundle."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QTreeWidgetItem, QWidget

from forensics_app.gui.shell.catalogue import run_caption
from forensics_app.gui.shell.workbench import Workbench
from forensics_app.gui.widgets.dialogs import DisclosureTable, FormDialog, announce, choose_export
from forensics_app.gui.widgets.plain import (
    Choice,
    Label,
    button,
    column,
    panel,
    reader,
    row,
    split,
    tip,
)
from forensics_app.gui.widgets.tables import table
from forensics_app.jobs.bundle import export_bundle
from forensics_app.jobs.disclosure import disclosure
from forensics_app.jobs.load import cited_run
from forensics_app.jobs.references import run_references
from forensics_app.jobs.replay import replay
from forensics_app.jobs.verify import verify_case
from forensics_app.records.case import Replayed, Verification
from forensics_app.records.errors import ForensicsError
from forensics_app.records.plan import Disclosed
from forensics_app.records.progress import Progress
from forensics_app.records.report import CustodyLine
from forensics_app.reporting.wording import count
from forensics_app.store.case import Case

_PAGE = 500
_COLUMNS = {"Entry": 60, "Time (UTC)": 150, "User": 100, "Action": 90, "Chain": 110, "Detail": 400}

_SCOPES = {True: "The whole case", False: "Only the runs that I tick"}


class CustodyView(QWidget):
    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self._bench = bench
        self._page = 0  # counted back from the newest entries
        hint = "Hash the originals, the results and the log again, and name whatever has changed"
        self.verify = button("Verify", self._verify, hint, primary=True)
        hint = "Score the stored descriptions again, and compare with the stored scores"
        self.replay = button("Replay", lambda: replay_runs(bench, self._show_replays), hint)
        hint = "All that an opposing expert needs to recompute your results"
        self.bundle = button("Export a bundle…", lambda: bundle(self, bench), hint)
        self.newer = button("Newer", partial(self._turn, -1))
        self.older = button("Older", partial(self._turn, 1))
        self._extent = Label(look="quiet")
        self.log = table("Custody log, newest first", _COLUMNS)
        self.outcome = reader("Outcome", "Verify or replay the case, and the outcome appears here.")
        tools = row(
            self.verify, self.replay, self.bundle, None, self._extent, self.newer, self.older
        )
        body = split("custody", (self.outcome, 1), (self.log, 4), upright=True)
        self.setLayout(column(tools, (body, 1), margin=8))
        for signal in bench.jobs.changed, bench.runs_changed, bench.case_changed:
            signal.connect(self._refresh)
        bench.case_closing.connect(self._forget)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _forget(self) -> None:
        self._page = 0
        self.log.clear()
        self.outcome.clear()

    def _turn(self, pages: int) -> None:
        self._page += pages
        self._refresh()

    def _refresh(self) -> None:
        self.replay.setEnabled(bool(self._bench.finished_runs))
        self.bundle.setEnabled(self._bench.can_export)
        if self._bench.is_open and self.isVisible():
            read = partial(_read_page, self._bench.case, self._page)
            self._bench.jobs.fetch(self, read, lambda page: self._show_log(*page))

    def _show_log(self, lines: list[CustodyLine], first: int, total: int) -> None:
        self.log.clear()
        for line in reversed(lines):
            when = f"{line.at:%Y-%m-%d %H:%M:%S}"
            cells = [str(line.number), when, line.user, line.action, line.digest[:12], line.detail]
            item = QTreeWidgetItem(self.log, cells)
            item.setToolTip(4, line.digest)
            item.setToolTip(5, tip(line.detail))
        self._extent.setText(f"Entries {first + 1:,} to {first + len(lines):,} of {total:,}")
        self.newer.setEnabled(self._page > 0)
        self.older.setEnabled(first > 0)

    def _verify(self) -> None:
        work = partial(verify_case, self._bench.case)
        self._bench.jobs.submit("Verify the case", work, self._show_verification)

    def _show_verification(self, found: Verification) -> None:
        verdict = "The case fails verification." if found.changed else "No change was found."
        if found.unreachable:
            verdict += f" {count(len(found.unreachable), 'linked file')} could not be checked."
        checked = (
            f"Checked {count(found.works, 'work')}, {count(found.runs, 'run')} and the log up to "
            f"entry {found.entries:,}, where the chain’s digest is {found.head}."
        )
        self._conclude(verdict, [*found.changed, *found.unreachable, checked], bool(found.changed))

    def _show_replays(self, replays: list[Replayed]) -> None:
        agreeing = sum(replay.outcome == "agrees" for replay in replays)
        lines = [" ".join((f"{each.run}:", each.summary, *each.differences)) for each in replays]
        verdict = f"Replay agrees with {agreeing:,} of {count(len(replays), 'run')}."
        self._conclude(verdict, lines, any(replay.outcome == "differs" for replay in replays))

    def _conclude(self, verdict: str, lines: list[str], mismatch: bool) -> None:
        self.outcome.setPlainText("\n".join((verdict, *lines)))
        if mismatch:
            self._bench.complain(f"{verdict} The Custody page names what differs.")
        elif not self.isVisible():
            self._bench.tell(verdict)


def _read_page(case: Case, page: int) -> tuple[list[CustodyLine], int, int]:
    total = case.log.count()
    end = max(total - page * _PAGE, 0)
    first = max(end - _PAGE, 0)
    return case.log.lines(first, end - first), first, total


def replay_runs(bench: Workbench, then: Callable[[list[Replayed]], object]) -> None:
    case, runs, device = bench.case, bench.finished_runs, bench.request.settings.device

    def work(progress: Progress) -> list[Replayed]:
        return [
            bench.worker.call(
                replay,
                cited_run(case, run.id),
                progress=progress,
                device=device,
                references=run_references(case, run.id),
            )
            for run in runs
        ]

    bench.jobs.submit("Replay the runs", work, then, "model")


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
    dialog = FormDialog(parent, "Export a bundle", words, fields, "Export…", choose)
    scope.activated.connect(refresh)
    ticks.itemChanged.connect(refresh)
    dialog.finished.connect(lambda: bench.jobs.void("bundle"))
