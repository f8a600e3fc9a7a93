"""The Custody page: the log, the checks that can be made of a case, and the bundle."""

from functools import partial
from pathlib import Path

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QTreeWidgetItem, QWidget

from forensics_app.gui.shell.catalogue import run_captions
from forensics_app.gui.shell.pairing import Pairing, run_again
from forensics_app.gui.shell.workbench import Workbench
from forensics_app.gui.widgets.dialogs import DisclosureTable, FormDialog, export_file
from forensics_app.gui.widgets.layout import column, panel, row, split
from forensics_app.gui.widgets.plain import Choice, Label, button, reader, tip
from forensics_app.gui.widgets.tables import TickList, table
from forensics_app.jobs.bundle import export_bundle
from forensics_app.jobs.cross_replay import replay_schedule, schedule_ids
from forensics_app.jobs.disclosure import disclosure
from forensics_app.jobs.load import cited_run
from forensics_app.jobs.references import run_references
from forensics_app.jobs.replay import replay
from forensics_app.jobs.verify import verify_case
from forensics_app.records.case import Replayed, Run, Verification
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
    def __init__(self, pairing: Pairing) -> None:
        super().__init__()
        self._pairing = pairing
        self._bench = bench = pairing.bench
        self._outdated: list[Run] = []  # those that the last replay found of another method
        self._page = 0  # counted back from the newest entries
        hint = "Hash the originals, the results and the log again, and name whatever has changed"
        self.verify = button("Verify", self._verify, hint, primary=True)
        hint = "Score the stored descriptions again, and compare with the stored scores"
        self.replay = button("Replay", self._replay, hint)
        hint = "Compare the same works with the same settings. The earlier runs stay in the case"
        self.renew = button("Run again by today’s method", self._renew, hint)
        self.renew.hide()
        hint = "All that an opposing expert needs to recompute your results"
        self.bundle = button("Export a bundle…", lambda: bundle(self, bench), hint)
        self.newer = button("Newer", partial(self._turn, -1))
        self.older = button("Older", partial(self._turn, 1))
        self._extent = Label(look="quiet")
        self.log = table("Custody log, newest first", _COLUMNS)
        self.outcome = reader("Outcome", "Verify or replay the case, and the outcome appears here.")
        checks = self.verify, self.replay, self.renew, self.bundle
        tools = row(*checks, None, self._extent, self.newer, self.older)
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
        self.renew.hide()

    def _turn(self, pages: int) -> None:
        self._page += pages
        self._refresh()

    def _refresh(self) -> None:
        self.replay.setEnabled(bool(self._bench.finished_runs) or self._bench.has_searches)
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

    def _replay(self) -> None:
        runs = self._bench.finished_runs
        work = partial(_replays, self._bench, self._bench.case, runs)
        self._bench.jobs.submit("Replay the runs", work, partial(self._show_replays, runs), "model")

    def _renew(self) -> None:
        self.renew.hide()
        for run in self._outdated:
            if any(kept.id == run.id for kept in self._bench.runs):  # unless it was purged
                run_again(self._pairing, run, f"The new run of {run.label}")

    def _show_replays(self, runs: list[Run], replays: list[Replayed]) -> None:
        pairs = zip(runs, replays, strict=False)  # the schedules come after them
        self._outdated = [run for run, replay in pairs if replay.outcome == "other_method"]
        self.renew.setVisible(bool(self._outdated) and self._bench.writable)
        agreeing = sum(replay.outcome == "agrees" for replay in replays)
        lines = [" ".join((f"{each.run}:", each.summary, *each.differences)) for each in replays]
        verdict = f"Replay agrees with {agreeing:,} of {count(len(replays), 'run')}."
        if not replays:
            verdict = "The case has no run or schedule to replay."
        if self._outdated:
            verdict += f" It cannot check {count(len(self._outdated), 'run')} of another method."
        self._conclude(verdict, lines, any(replay.outcome == "differs" for replay in replays))

    def _conclude(self, verdict: str, lines: list[str], mismatch: bool) -> None:
        self.outcome.setPlainText("\n".join((verdict, *lines)))
        if mismatch:
            self._bench.complain(f"{verdict} The Custody page names what differs.")
        elif not self.isVisible():
            self._bench.tell(verdict)


def _replays(bench: Workbench, case: Case, runs: list[Run], progress: Progress) -> list[Replayed]:
    call = partial(bench.worker.call, progress=progress, device=bench.request.settings.device)
    return [
        *(
            call(replay, cited_run(case, run.id), references=run_references(case, run.id))
            for run in runs
        ),
        *(call(replay_schedule, case.path, search_id) for search_id in schedule_ids(case)),
    ]


def _read_page(case: Case, page: int) -> tuple[list[CustodyLine], int, int]:
    total = case.log.count()
    end = max(total - page * _PAGE, 0)
    first = max(end - _PAGE, 0)
    return case.log.lines(first, end - first), first, total


def bundle(parent: QWidget, bench: Workbench) -> None:
    read = partial(disclosure, bench.case)
    bench.jobs.fetch("bundle", read, partial(_ask_for_bundle, parent, bench))


def _ask_for_bundle(parent: QWidget, bench: Workbench, disclosed: list[Disclosed]) -> None:
    case, runs = bench.case, bench.finished_runs
    scope, ticks, preview = Choice("Holds", _SCOPES), TickList("Runs"), DisclosureTable("bundle")
    captions = run_captions(runs, bench.others_counts)
    ticks.offer(captions, captions)
    ticks.setMaximumHeight(80)
    ticks.setEnabled(False)
    preview.show_disclosed(disclosed)
    preview.setMinimumSize(640, 280)

    def ticked() -> list[int] | None:
        return None if scope.value else ticks.ticked

    def refresh() -> None:
        ticks.setEnabled(not scope.value)
        read = partial(disclosure, case, None, ticked())
        bench.jobs.fetch("bundle", read, preview.show_disclosed)

    def choose() -> None:
        if (ids := ticked()) == []:
            raise ForensicsError("No run is ticked; tick at least one.")

        def write(path: Path, force: bool, progress: Progress) -> tuple[str, ...]:
            return export_bundle(case, path, ids, progress, force=force)

        export_file(parent, bench, "Export a bundle", case.path.with_suffix(".zip"), write)

    words = "A bundle lets an opposing expert recompute your results. The case is verified first."
    fields = {"Contents": panel(column(scope, ticks)), "Disclosure": preview}
    dialog = FormDialog(parent, "Export a bundle", words, fields, "Export…", choose)
    scope.activated.connect(refresh)
    ticks.itemChanged.connect(refresh)
    dialog.finished.connect(lambda: bench.jobs.void("bundle"))
