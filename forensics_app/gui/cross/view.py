"""The Schedule page: the grid, the rows beneath it, and the chosen row's two works."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtWidgets import QWidget

from forensics_app.gui.cross.dialogs import new_schedule
from forensics_app.gui.cross.grid import Grid
from forensics_app.gui.cross.state import Schedules, Shown
from forensics_app.gui.shell.pairing import SIDES, Loaded, Pairing
from forensics_app.gui.shell.workbench import Workbench
from forensics_app.gui.widgets.layout import column, empty_state, panel, row, split, stack, tabbed
from forensics_app.gui.widgets.marking import MARK_HINT, Marking, mark_cell
from forensics_app.gui.widgets.picture import PicturePane, Shape
from forensics_app.gui.widgets.plain import Label, button, check_box, reader
from forensics_app.gui.widgets.searching import export_result, load_place, show_names
from forensics_app.gui.widgets.tables import Cell, LongTable
from forensics_app.gui.widgets.text import stretches
from forensics_app.gui.widgets.work import WorkPane
from forensics_app.records.regions import WorkMarks, bounds
from forensics_app.records.schedule import Place, Schedule, Use
from forensics_app.reporting import schedule_wording as words
from forensics_app.reporting import search_wording, wording
from forensics_app.reporting.wording import count, percent
from forensics_app.validation.published import published_results

_ROWS = {
    "Row": 48,
    "A, the claimant’s": 210,
    "B, the accused": 210,
    "Place in B": 96,
    "Mark": 76,
    "Finding": 240,
    "Of A": 66,
    "Of B": 66,
}
_HINTS = {
    "Mark": MARK_HINT,
    "Of A": "The share of A’s area or words that matched",
    "Of B": "The share of B’s page, picture or words that matched",
}
_LEFT_OUT = {"File": 300, "Side": 80, "Outcome": 110, "Why": 400}
_LEAST_SPAN = 0.6  # of the pane, for a match that would be smaller


class CrossView(QWidget):
    def __init__(self, pairing: Pairing) -> None:
        super().__init__()
        self.schedules = schedules = Schedules(pairing)
        self._bench = pairing.bench
        self._listed: Shown | None = None
        self.start = button("New schedule…", lambda: new_schedule(self, schedules), primary=True)
        hint = "Compare the row’s two pages in full, with their descriptions (Enter)"
        self.open = button("Open as a comparison", self._open, hint)
        self.export = button("Export…", self._export)
        self.counts, self.warnings = Label(look="strong", wrap=True), Label("", "warning", True)
        self.grid, self.everything = Grid(), check_box("Show files that have no row", False)
        self.rows = LongTable("Rows of the schedule", _ROWS, _HINTS)
        self.left_out = LongTable("Files that were not analysed", _LEFT_OUT, {})
        for table in self.rows, self.left_out:
            show_names(table)
        self.marking = Marking(self._bench, self.rows, list(_ROWS).index("Mark"))
        self.history = self.marking.history
        self.pair = PairPanel(self._bench)
        self.detail = reader("About the chosen row and the schedule")
        self._lay_out()

        self.grid.picked.connect(self.rows.choose)
        self.everything.toggled.connect(self._fill_grid)
        self.rows.chosen.connect(self._describe)
        self.rows.activated.connect(self._open)
        schedules.changed.connect(self._refresh)
        self._bench.case_changed.connect(self._describe)
        self._refresh()

    def _lay_out(self) -> None:
        tables = {"Rows": self.rows, "Not analysed": self.left_out}
        self._tabs = tabbed("The rows and files of the schedule", tables)
        grid = panel(column((self.grid, 1), self.everything))
        above = split("schedule grid", (grid, 11), (self.pair, 9))
        beside = panel(column(self.marking, (self.detail, 1)))
        beneath = split("schedule rows", (self._tabs, 7), (beside, 3))
        body = split("schedule", (above, 4), (beneath, 3), upright=True)
        advice = "Press New schedule to look for many works on every page of many files."
        found = panel(column(self.counts, self.warnings, (body, 1)))
        self._pages = stack(empty_state("No schedule yet", advice), found)
        tools = row(self.start, (self.schedules.chosen, 1), self.open, self.export)
        self.setLayout(column(tools, self.schedules.queue, (self._pages, 1), margin=8))

    @property
    def _use(self) -> Use | None:
        shown, number = self._listed, self.rows.number
        return shown.schedule.uses[number] if shown and number is not None else None

    def _open(self) -> None:
        if self._listed and (use := self._use):
            self.schedules.open_pair((use.a, use.b), self._listed.schedule.request.settings)

    def _export(self) -> None:
        if self._listed and self._listed.entry:
            export_result(self, self._bench, self._listed.entry)

    def _describe(self) -> None:
        shown, use, writable = self._listed, self._use, self._bench.writable
        self.start.setEnabled(writable)
        self.export.setEnabled(writable and bool(shown and shown.entry))
        self.open.setEnabled(use is not None)
        self.grid.point_out(self.rows.number)
        self.pair.show_use(use)
        self.detail.setPlainText(_description(use, shown) if shown else "")

    def _fill_grid(self) -> None:
        schedule = self._listed.schedule if self._listed else None
        self.grid.show_schedule(schedule, self.everything.isChecked())
        self.grid.point_out(self.rows.number)

    def _refresh(self) -> None:
        looked_at = self._use
        shown = self._listed = self.schedules.shown
        entry = shown.entry if shown else None
        self._pages.setCurrentIndex(shown is not None)
        self.rows.fill(_rows(shown) if shown else ())
        self.marking.show_marks(entry.id if entry else None, shown.marks if shown else {})
        left_out = _left_out_rows(shown.schedule) if shown else []
        self.left_out.fill(left_out)
        self._tabs.setTabText(1, f"Not analysed ({len(left_out):,})")
        self._tabs.setTabVisible(1, entry is not None)
        self._fill_grid()
        self.counts.setText(_headline(shown) if shown else "")
        self.warnings.say(" ".join(shown.schedule.cautions) if shown else "")
        if keys := [use.key for use in shown.schedule.uses] if shown else []:
            self.rows.choose(
                keys.index(looked_at.key) if looked_at and looked_at.key in keys else 0
            )
        self._describe()


class PairPanel(QWidget):
    """A row's two parts, with the match outlined or marked on each."""

    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self._bench = bench
        self._use: Use | None = None
        self._held: dict[str, Loaded] = {}  # by digest
        self.panes = [WorkPane(f"Work {side.upper()}") for side in SIDES]
        self.names = [Label(look=side, wrap=True) for side in SIDES]
        sides = zip(self.panes, self.names, strict=True)
        self.setLayout(row(*((column((pane, 1), name), 1) for pane, name in sides)))

    def show_use(self, use: Use | None) -> None:
        if use == self._use:
            return
        self._use = use
        self._bench.jobs.void(self)
        for pane, name in zip(self.panes, self.names, strict=True):
            pane.show_work(None)
            name.clear()
        if use is None:
            self._held = {}
            return
        case, held = self._bench.case, self._held
        self._bench.jobs.fetch(
            self,
            lambda: [held.get(place.digest) or load_place(case, place) for place in (use.a, use.b)],
            partial(self._show_works, use),
        )

    def _show_works(self, use: Use, works: list[Loaded]) -> None:
        self._held = {use.a.digest: works[0], use.b.digest: works[1]}
        tag, alignment = "" if words.is_match(use) else "lead", words.containment(use).alignment
        for side, pane, name, work in zip(SIDES, self.panes, self.names, works, strict=True):
            place: Place = getattr(use, side)
            shapes = [Shape("match", outline, tag) for outline in place.outlines]
            pane.show_work(work, shapes, stretches(side, alignment, WorkMarks()))
            cited = search_wording.shortened(place.work, 70), place.citation
            name.setText(f"{side.upper()}  {', '.join(filter(None, cited))}")
            if use.passages:
                pane.text.point_out(getattr(use.passages[0], side).span)
            if place.outlines:
                _look_at(pane.picture, place)


def _look_at(pane: PicturePane, place: Place) -> None:
    """Moves in on a small match, which would be lost on a page or in a long screenshot."""
    box = bounds(tuple(corner for outline in place.outlines for corner in outline))
    whole = pane.viewport.looking_at((0.5, 0.5), 1)
    spans = box.right - box.left, box.bottom - box.top
    span = max(spans[n] * whole.drawn[n] / whole.room[n] for n in (0, 1))
    middle = (box.left + box.right) / 2, (box.top + box.bottom) / 2
    pane.look(whole.looking_at(middle, _LEAST_SPAN / max(span, 1e-6)))


def _headline(shown: Shown) -> str:
    schedule = shown.schedule
    if shown.entry is None:
        return f"So far, {count(len(schedule.uses), 'row')}. They fill in as they are found."
    failed = schedule.claimant.counts["failed"] + schedule.accused.counts["failed"]
    unread = f" {count(failed, 'file')} could not be read." if failed else ""
    return words.found_sentence(schedule) + unread


def _description(use: Use | None, shown: Shown) -> str:
    paragraphs = []
    if use is not None:
        paragraphs += [
            [f"{words.finding(use)}.", words.extent_sentence(use), use.reason],
            [wording.match_sentence(words.containment(use)), words.BASIS],
        ]
    if shown.entry is not None:
        paragraphs += [
            words.counts_sentences(shown.schedule),
            words.rate_sentences(shown.schedule, published_results()),
        ]
    return "\n\n".join(" ".join(filter(None, each)) for each in paragraphs)


def _rows(shown: Shown) -> Iterator[list[Cell]]:
    uses = shown.schedule.uses
    names = search_wording.brief_names(place.work for use in uses for place in (use.a, use.b))
    for number, use in enumerate(uses, 1):
        a, b = (search_wording.title(one.work, names[one.work.name]) for one in (use.a, use.b))
        first = use.passages[0].b.citation if use.passages else ""
        yield [
            Cell(str(number), number),
            Cell(", ".join(filter(None, (a, use.a.citation))), hint=words.cited(use.a)),
            Cell(b, hint=words.cited(use.b)),
            Cell(
                use.b.citation or first, use.b.page or 0, use.b.citation or words.passages(use, "b")
            ),
            mark_cell(shown.marks.get(number)),
            Cell(words.finding(use), hint=words.finding(use)),
            *(Cell(percent(share), share) for share in (use.a.share, use.b.share)),
        ]


def _left_out_rows(schedule: Schedule) -> list[list[Cell]]:
    sides = ("Claimant", schedule.claimant), ("Accused", schedule.accused)
    files = [(one, name) for name, side in sides for one in side.left_out]
    return [
        [
            Cell(title := search_wording.title(one.work), hint=title),
            Cell(name),
            Cell(search_wording.OUTCOMES[one.outcome]),
            Cell(one.reason, hint=one.reason),
        ]
        for one, name in sorted(files, key=lambda file: file[0].outcome != "failed")
    ]
