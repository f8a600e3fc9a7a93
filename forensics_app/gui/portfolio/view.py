"""The Portfolio page: a search's ranking, the chosen hit, and the files left out."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtCore import QSize, Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from forensics_app.gui.portfolio.dialogs import export_ranking, new_search
from forensics_app.gui.portfolio.state import Searches, Shown
from forensics_app.gui.shell.pairing import SIDES, Loaded, Pairing, load
from forensics_app.gui.widgets.layout import column, empty_state, panel, row, split, stack, tabbed
from forensics_app.gui.widgets.picture import Shape
from forensics_app.gui.widgets.plain import Choice, Label, button, reader
from forensics_app.gui.widgets.tables import Cell, LongTable, on_key
from forensics_app.gui.widgets.text import stretches
from forensics_app.gui.widgets.work import WorkPane
from forensics_app.records.regions import WorkMarks
from forensics_app.records.review import HitMark, Relevance
from forensics_app.records.search import Hit, Search
from forensics_app.reporting import search_wording as words
from forensics_app.reporting import wording
from forensics_app.reporting.wording import count, percent, series
from forensics_app.validation.published import published_results

_THUMBNAIL = QSize(70, 55)

_RANKING = {
    "Rank": 52,
    "Work": 210,
    "Mark": 76,
    "Finding": 216,
    "Of A": 54,
    "Of B": 54,
    "Distance": 78,
    "Screen": 60,
}
_HINTS = {
    "Rank": words.ORDER,
    "Mark": "Yours. Keys: R relevant, I irrelevant, U unsure, Delete to clear",
    "Of A": "The share of A’s area or words that matched",
    "Of B": "The share of B’s area or words that matched",
    "Distance": "The mean of (Δ B→A + Δ A→B) / 2 over capacities 0 to c_max",
    "Screen": "The screen’s score: agreeing points, or shared phrases",
}
_MARK = list(_RANKING).index("Mark")
_RELEVANCES: tuple[Relevance, ...] = "relevant", "unsure", "irrelevant"
_LEFT_OUT = {"File": 300, "Outcome": 110, "Why": 400}

_NEEDS_ATTENTION = ("failed", "duplicate", "screened_out")


class PortfolioView(QWidget):
    def __init__(self, pairing: Pairing) -> None:
        super().__init__()
        self.searches = searches = Searches(pairing)
        self._listed: Shown | None = None
        self.start = button("New search…", lambda: new_search(self, searches), primary=True)
        self.chosen = Choice("Search", {}).shrinkable()
        hint = "Compare the pair in full, with its ladder and its matched parts (Enter)"
        self.open = button("Open as a comparison", self._open, hint)
        self.export = button("Export…", lambda: export_ranking(self, searches))
        self.counts, self.warnings = Label(look="strong", wrap=True), Label("", "warning", True)
        self.ranking = LongTable("Ranking", _RANKING, _HINTS)
        self.ranking.setIconSize(_THUMBNAIL)
        self.left_out = LongTable("Files that were not analysed", _LEFT_OUT, {})
        self.hit = HitPanel(searches)
        self._lay_out()

        keys: dict[str, Relevance | None] = {each[0]: each for each in _RELEVANCES}
        for key, relevance in (keys | {"Del": None, "Backspace": None}).items():
            on_key(self.ranking, key, partial(self._mark_and_go_on, relevance))
        self.hit.marked.connect(self._mark)
        self.hit.reason.editingFinished.connect(self._save_reason)
        self.chosen.activated.connect(self._choose_search)
        self.ranking.chosen.connect(self._describe)
        self.ranking.activated.connect(self._open)
        searches.changed.connect(self._refresh)
        pairing.bench.case_changed.connect(self._describe)
        self._refresh()

    def _lay_out(self) -> None:
        tables = {"Ranking": self.ranking, "Not analysed": self.left_out}
        self._tabs = tabbed("The works of the search", tables)
        body = split("portfolio", (self._tabs, 13), (self.hit, 7))
        advice = "Press New search to look for one work in a folder, or among this case’s works."
        found = panel(column(self.counts, self.warnings, (body, 1)))
        self._pages = stack(empty_state("No search yet", advice), found)
        tools = row(self.start, (self.chosen, 1), self.open, self.export)
        self.setLayout(column(tools, (self._pages, 1), margin=8))

    def _choose_search(self) -> None:
        if self.chosen.value is None:
            self.searches.show_running()
        else:
            self.searches.show(self.chosen.value)

    def _open(self) -> None:
        if self._listed and (number := self.ranking.number) is not None:
            self.searches.open_hit(self._listed.search.hits[number])

    def _mark(self, relevance: Relevance | None) -> bool:
        shown, number = self._listed, self.ranking.number
        if number is None or not (shown and shown.entry and self.searches.bench.writable):
            return False
        self.searches.mark(number + 1, relevance, self.hit.reason.text().strip())
        self.ranking.put(number, _MARK, _mark_cell(shown.marks.get(number + 1)))
        self.hit.show_mark(number)
        return True

    def _mark_and_go_on(self, relevance: Relevance | None) -> None:
        below = self.ranking.number_below()  # first, since a mark may move its row
        if self._mark(relevance) and relevance is not None and below is not None:
            self.ranking.choose(below)

    def _save_reason(self) -> None:
        shown, number = self._listed, self.ranking.number
        if shown and number is not None and (mark := shown.marks.get(number + 1)):
            self._mark(mark.relevance)

    def _describe(self) -> None:
        searches, shown = self.searches, self._listed
        self.start.setEnabled(searches.bench.writable and searches.running is None)
        self.export.setEnabled(searches.bench.writable and bool(shown and shown.entry))
        self.chosen.setEnabled(shown is not None)
        self.open.setEnabled(self.ranking.number is not None)
        self.hit.show_hit(self.ranking.number)

    def _refresh(self) -> None:
        before, number = self._listed, self.ranking.number
        shown = self._listed = self.searches.shown
        self.chosen.offer(_offered(self.searches))
        self._pages.setCurrentIndex(shown is not None)
        self.ranking.fill(_hit_rows(shown) if shown else ())
        self.left_out.fill(_left_out_rows(shown.search) if shown else ())
        self.counts.setText(_funnel(shown) if shown else "")
        self.warnings.say(" ".join(shown.search.cautions) if shown else "")
        if shown is not None:
            self.chosen.set_value(shown.entry and shown.entry.id)
            self._tabs.setTabText(1, f"Not analysed ({len(shown.search.left_out):,})")
            self._tabs.setTabVisible(1, shown.entry is not None)
            # The work that was being looked at stays chosen, while others arrive above it.
            looked_at = before.search.hits[number].work if before and number is not None else None
            works = [hit.work for hit in shown.search.hits]
            self.ranking.choose(works.index(looked_at) if looked_at in works else 0)
        self._describe()


def _offered(searches: Searches) -> dict[int | None, str]:
    offered: dict[int | None, str] = {
        entry.id: f"{entry.label} · {entry.query} in {entry.portfolio}"
        for entry in searches.entries
    }
    if searches.running is not None:
        search = searches.running.search
        offered[None] = f"Running · {search.query.label} in {search.portfolio}"
    return offered


def _funnel(shown: Shown) -> str:
    sides = words.sides_sentence(shown.search)
    if shown.entry is not None:
        earlier = words.prior_art_sentence(shown.search)
        return f"{words.counts_sentence(shown.search)} {sides} {earlier}".rstrip()
    if not shown.counts:
        return f"The ranking will fill in here once every work has been screened. {sides}"
    found, stages = shown.counts["found"], {**words.OUTCOMES, "analysed": "analysed"}
    done = {name: shown.counts.get(stage, 0) for stage, name in stages.items()}
    parts = (
        f"{n:,} {name}" for name, n in (done | {"waiting": found - sum(done.values())}).items()
    )
    return f"So far, of {count(found, 'file')}: {series(parts)}. Ranks may still change. {sides}"


class HitPanel(QWidget):
    marked = Signal(object)  # a relevance, or None

    def __init__(self, searches: Searches) -> None:
        super().__init__()
        self._searches = searches
        self._held: dict[int, Loaded] = {}
        self.panes = [WorkPane(f"Work {side.upper()}") for side in SIDES]
        self._buttons = [
            button(text, partial(self.marked.emit, relevance), f"In the ranking, press {key}")
            for relevance, text, key in (
                *((each, each.capitalize(), each[0].upper()) for each in _RELEVANCES),
                (None, "Clear", "Delete"),
            )
        ]
        self.reason = QLineEdit(placeholderText="Your reason for the mark (optional)")
        self.reason.setAccessibleName("Reason for the mark")
        self.detail = reader("About the chosen work and the search")
        sides = zip(SIDES, self.panes, strict=True)
        works = panel(row(*((column(Label(s.upper(), s), (pane, 1)), 1) for s, pane in sides)))
        beneath = panel(column(row(*self._buttons), self.reason, (self.detail, 1)))
        self.setLayout(column(split("hit", (works, 1), (beneath, 1), upright=True)))

    def show_hit(self, number: int | None) -> None:
        shown, bench = self._searches.shown, self._searches.bench
        hit = shown.search.hits[number] if shown and number is not None else None
        self.show_mark(number)
        self.detail.setPlainText(_description(hit, shown) if hit and shown else "")
        bench.jobs.void(self)
        ids = self._searches.pair_of(hit) if hit else (0, 0)
        held = self._held = {id: self._held[id] for id in ids if id in self._held}
        for pane, id in zip(self.panes, ids, strict=True):
            pane.show_work(held.get(id))
        if hit is not None:
            case = bench.case
            bench.jobs.fetch(
                self,
                lambda: [load(case, id, held=held.get(id)) for id in ids],
                partial(self._show_works, hit),
            )

    def show_mark(self, number: int | None) -> None:
        shown, writable = self._searches.shown, self._searches.bench.writable
        mark = shown.marks.get(number + 1) if shown and number is not None else None
        for each in self._buttons:
            each.setEnabled(writable and number is not None and bool(shown and shown.entry))
        self.reason.setText(mark.reason if mark else "")
        self.reason.setEnabled(writable and mark is not None)

    def _show_works(self, hit: Hit, works: list[Loaded]) -> None:
        self._held, found = {work.id: work for work in works}, hit.containment
        tag = "" if wording.is_match(found) else "located only"
        for side, pane, work in zip(SIDES, self.panes, works, strict=True):
            shapes = [Shape("match", getattr(part, f"outline_{side}"), tag) for part in found.parts]
            pane.show_work(work, shapes, stretches(side, found.alignment, WorkMarks()))
            if found.alignment and found.alignment.pairs:
                pane.text.point_out(getattr(found.alignment.pairs[0], side).span)


def _description(hit: Hit, shown: Shown) -> str:
    found, search = hit.containment, shown.search
    paragraphs = [
        [words.title(hit.work)],
        [wording.finding_sentence(found), found.reason, wording.match_sentence(found)],
        [words.group_sentence(hit), *hit.work.notes, *hit.result.warnings],
        [words.ORDER],
    ]
    if shown.entry is not None:  # the baseline comes last in a search
        paragraphs += [
            [words.against_baseline(hit, search.baseline), *words.baseline_sentences(search)],
            words.miss_sentences(search, published_results()),
        ]
    return "\n\n".join(filter(None, (" ".join(filter(None, each)) for each in paragraphs)))


def _hit_rows(shown: Shown) -> Iterator[list[Cell]]:
    for rank, hit in enumerate(shown.search.hits, 1):
        found, twins, score = hit.containment, len(hit.near_identical), hit.screen_score
        title = words.title(hit.work)
        if twins and hit.best_of_group:
            title += f" and {twins:,} like it"
        thumbnail = shown.thumbnails.get(hit.work.work_id or 0)
        yield [
            Cell(str(rank), rank),
            Cell(title, None, f"{title}\n{hit.work.path}", thumbnail),
            _mark_cell(shown.marks.get(rank)),
            Cell(words.finding(hit), hint=words.finding(hit)),
            *(Cell(percent(share), share) for share in (found.share_of_a, found.share_of_b)),
            Cell(f"{hit.distance:.2f}", hit.distance),
            Cell("", -1) if score is None else Cell(f"{score:,}", score),
        ]


def _mark_cell(mark: HitMark | None) -> Cell:
    if mark is None:
        return Cell("", len(_RELEVANCES))
    return Cell(mark.relevance.capitalize(), _RELEVANCES.index(mark.relevance), mark.reason)


def _left_out_rows(search: Search) -> Iterator[list[Cell]]:
    for one in sorted(search.left_out, key=lambda one: _NEEDS_ATTENTION.index(one.outcome)):
        outcome = Cell(words.OUTCOMES[one.outcome])
        yield [Cell(words.title(one.work)), outcome, Cell(one.reason, hint=one.reason)]
