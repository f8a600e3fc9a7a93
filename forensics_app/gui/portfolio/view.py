"""The Portfolio page: a search's ranking, its counts, and the files that were left out."""

from functools import partial

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QStackedWidget, QTabWidget, QWidget

from forensics_app.gui.portfolio import ranking
from forensics_app.gui.portfolio.hit import HitPanel
from forensics_app.gui.portfolio.questions import export_ranking, new_search
from forensics_app.gui.portfolio.state import Searches, Shown
from forensics_app.gui.state.pairing import Pairing
from forensics_app.gui.widgets.long_table import LongTable
from forensics_app.gui.widgets.plain import (
    Choice,
    Label,
    button,
    column,
    empty_state,
    panel,
    row,
    split,
)
from forensics_app.gui.widgets.rows import on_key
from forensics_app.records.review import Relevance
from forensics_app.reporting import search_wording as words
from forensics_app.reporting.wording import count, series

_THUMBNAIL = QSize(70, 55)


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
        self.ranking = LongTable("Ranking", ranking.RANKING, ranking.HINTS)
        self.ranking.setIconSize(_THUMBNAIL)
        self.left_out = LongTable("Files that were not analysed", ranking.LEFT_OUT, {})
        self.hit = HitPanel(searches)
        self._lay_out()

        keys: dict[str, Relevance | None] = {each[0]: each for each in ranking.RELEVANCES}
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
        self._tabs = QTabWidget(documentMode=True)
        self._tabs.setAccessibleName("The works of the search")
        self._tabs.addTab(self.ranking, "Ranking")
        self._tabs.addTab(self.left_out, "Not analysed")
        body = split("portfolio", (self._tabs, 13), (self.hit, 7))
        self._pages = QStackedWidget()
        advice = "Press New search to look for one work in a folder, or among this case’s works."
        self._pages.addWidget(empty_state("No search yet", advice))
        self._pages.addWidget(panel(column(self.counts, self.warnings, (body, 1))))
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
        self.ranking.put(number, ranking.MARK, ranking.mark_cell(shown.marks.get(number + 1)))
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
        self.ranking.fill(ranking.hit_rows(shown) if shown else ())
        self.left_out.fill(ranking.left_out_rows(shown.search) if shown else ())
        self.counts.setText(_funnel(shown) if shown else "")
        self.warnings.say(" ".join(shown.search.warnings) if shown else "")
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
