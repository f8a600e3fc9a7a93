"""The Portfolio page: a search's ranking, its counts, and the files that were left out."""

from PySide6.QtCore import QSize
from PySide6.QtGui import QIcon, QPixmap
from PySide6.QtWidgets import QStackedWidget, QTabWidget, QTreeWidget, QTreeWidgetItem, QWidget

from forensics_app.gui.portfolio.questions import export_ranking, new_search
from forensics_app.gui.portfolio.state import Searches, Shown
from forensics_app.gui.state.pairing import Pairing
from forensics_app.gui.widgets.plain import (
    Choice,
    Label,
    as_table,
    button,
    column,
    empty_state,
    panel,
    reader,
    row,
    split,
    tip,
)
from forensics_app.records.search import Hit, Search
from forensics_app.reporting import search_wording as words
from forensics_app.reporting import wording
from forensics_app.validation.published import published_results

_RANKING = {"Rank": 45, "Work": 280, "Finding": 230, "Of A": 65, "Of B": 65, "Distance": 75}
_LEFT_OUT = {"File": 300, "Outcome": 110, "Why": 400}
_THUMBNAIL = QSize(72, 54)
_NEEDS_ATTENTION = ("failed", "duplicate", "screened_out")


class PortfolioView(QWidget):
    def __init__(self, pairing: Pairing) -> None:
        super().__init__()
        self.searches = searches = Searches(pairing)
        self.start = button("New search…", lambda: new_search(self, searches), primary=True)
        self.chosen = Choice("Search", {}).shrinkable()
        hint = "Compare the pair in full, with its ladder and its matched parts"
        self.open = button("Open as a comparison", self._open, hint)
        self.export = button("Export…", lambda: export_ranking(self, searches))
        self.counts, self.warnings = Label(look="strong", wrap=True), Label("", "warning", True)
        self.ranking = _table("Ranking", _RANKING | {"Screen score": 90})
        self.ranking.setIconSize(_THUMBNAIL)
        self.left_out = _table("Files that were not analysed", _LEFT_OUT)
        self.detail = reader("About the chosen work and the search")
        self._tabs = QTabWidget()
        self._tabs.addTab(self.ranking, "Ranking")
        self._tabs.addTab(self.left_out, "Not analysed")
        body = split("portfolio", (self._tabs, 7), (self.detail, 3))
        self._pages = QStackedWidget()
        advice = "Look for one work among a folder, or among the works of this case."
        self._pages.addWidget(empty_state("No search yet", advice))
        self._pages.addWidget(panel(column(self.counts, self.warnings, (body, 1))))
        tools = row(self.start, (self.chosen, 1), self.open, self.export)
        self.setLayout(column(tools, (self._pages, 1), margin=8))

        self.chosen.activated.connect(lambda: searches.show(self.chosen.value))
        self.ranking.currentItemChanged.connect(self._describe)
        self.ranking.itemActivated.connect(self._open)
        searches.changed.connect(self._refresh)
        pairing.bench.case_changed.connect(self._enable)
        self._refresh()

    def _hit(self) -> Hit | None:
        shown, number = self.searches.shown, self.ranking.currentIndex().row()
        return shown.search.hits[number] if shown and number >= 0 else None

    def _open(self) -> None:
        if hit := self._hit():
            self.searches.open_hit(hit)

    def _enable(self) -> None:
        writable, is_shown = self.searches.bench.writable, self.searches.shown is not None
        self.start.setEnabled(writable)
        self.export.setEnabled(writable and is_shown)
        for widget in self.chosen, self.open:
            widget.setEnabled(is_shown)

    def _refresh(self) -> None:
        shown, entries = self.searches.shown, self.searches.entries
        self._enable()
        self.chosen.offer({e.id: f"{e.label} · {e.query} in {e.portfolio}" for e in entries})
        self._pages.setCurrentIndex(shown is not None)
        self.ranking.blockSignals(True)  # its rows no longer answer to the search's hits
        self.ranking.clear()
        self.ranking.blockSignals(False)
        self.left_out.clear()
        for words_shown in self.counts, self.warnings, self.detail:
            words_shown.clear()
        if shown is not None:
            self.chosen.set_value(shown.entry.id)
            self._list(shown)

    def _list(self, shown: Shown) -> None:
        search = shown.search
        self.counts.setText(f"{words.counts_sentence(search)} {words.sides_sentence(search)}")
        self.warnings.say(" ".join(search.warnings))
        for rank, hit in enumerate(search.hits, 1):
            item = QTreeWidgetItem(self.ranking, [str(rank), *_cells(hit)])
            item.setToolTip(1, tip(hit.work.path))
            item.setSizeHint(0, _THUMBNAIL + QSize(0, 6))
            if jpeg := shown.thumbnails.get(hit.work.work_id):
                picture = QPixmap()
                picture.loadFromData(jpeg)
                item.setIcon(1, QIcon(picture))
        for one in sorted(search.left_out, key=lambda one: _NEEDS_ATTENTION.index(one.outcome)):
            cells = [words.title(one.work), words.OUTCOMES[one.outcome], one.reason]
            QTreeWidgetItem(self.left_out, cells).setToolTip(2, one.reason and tip(one.reason))
        self._tabs.setTabText(1, f"Not analysed ({len(search.left_out):,})")
        self.ranking.setCurrentIndex(self.ranking.model().index(0, 0))

    def _describe(self) -> None:
        if (hit := self._hit()) and self.searches.shown:
            self.detail.setPlainText(_description(hit, self.searches.shown.search))


def _table(name: str, columns: dict[str, int]) -> QTreeWidget:
    table = QTreeWidget()
    as_table(table, name)
    table.setHeaderLabels(list(columns))
    for number, width in enumerate(columns.values()):
        table.setColumnWidth(number, width)
    return table


def _cells(hit: Hit) -> tuple[str, ...]:
    found, twins = hit.containment, len(hit.near_identical)
    return (
        words.title(hit.work) + f" and {twins:,} like it" * (twins > 0 and hit.best_of_group),
        words.finding(hit),
        *(wording.percent(share) for share in (found.share_of_a, found.share_of_b)),
        f"{hit.distance:.2f}",
        "" if hit.screen_score is None else f"{hit.screen_score:,}",
    )


def _description(hit: Hit, search: Search) -> str:
    found = hit.containment
    paragraphs = (
        [words.title(hit.work)],
        [wording.finding_sentence(found), found.reason, wording.match_sentence(found)],
        [words.against_baseline(hit, search.baseline), words.group_sentence(hit)],
        [*hit.work.notes, *hit.result.warnings],
        [words.ORDER],
        words.baseline_sentences(search),
        words.miss_sentences(search, published_results()),
    )
    return "\n\n".join(filter(None, (" ".join(filter(None, each)) for each in paragraphs)))
