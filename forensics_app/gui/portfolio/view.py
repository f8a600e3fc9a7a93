"""The Portfolio page: a search's ranking, the chosen hit, and the files left out."""

import math
from collections.abc import Iterator
from functools import partial
from itertools import zip_longest

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QWidget

from forensics_app.gui.portfolio.dialogs import new_search
from forensics_app.gui.portfolio.state import Searches, Shown
from forensics_app.gui.shell.pairing import SIDES, Loaded, Pairing
from forensics_app.gui.widgets.layout import column, empty_state, panel, row, split, stack, tabbed
from forensics_app.gui.widgets.marking import MARK_HINT, Marking, mark_cell
from forensics_app.gui.widgets.picture import Shape
from forensics_app.gui.widgets.plain import Label, button, reader
from forensics_app.gui.widgets.searching import export_result, load_place, show_names
from forensics_app.gui.widgets.tables import Cell, LongTable
from forensics_app.gui.widgets.text import stretches
from forensics_app.gui.widgets.work import WorkPane
from forensics_app.jobs.places import places_of
from forensics_app.records.regions import WorkMarks
from forensics_app.records.search import Hit, Search
from forensics_app.reporting import search_wording as words
from forensics_app.reporting import wording
from forensics_app.reporting.wording import count, percent, series
from forensics_app.validation.published import published_results

_THUMBNAIL = QSize(70, 55)

_RANKING = {
    "Rank": 52,
    "Work": 300,
    "Mark": 76,
    "Finding": 216,
    "Of A": 54,
    "Of B": 54,
    "Distance": 78,
    "Screen": 60,
}
_HINTS = {
    "Rank": words.ORDER,
    "Mark": MARK_HINT,
    "Of A": "The share of A’s area or words that matched",
    "Of B": "The share of B’s area or words that matched",
    "Distance": "The mean of (Δ B→A + Δ A→B) / 2 over capacities 0 to c_max",
    "Screen": "The screen’s score: agreeing points, or shared phrases",
}
_LEFT_OUT = {"File": 300, "Outcome": 110, "Why": 400}

_NEEDS_ATTENTION = ("failed", "duplicate", "screened_out")


class PortfolioView(QWidget):
    def __init__(self, pairing: Pairing) -> None:
        super().__init__()
        self.searches = searches = Searches(pairing)
        self._listed: Shown | None = None
        self.start = button("New search…", lambda: new_search(self, searches), primary=True)
        self.chosen = searches.chosen
        hint = "Compare the pair in full, with its ladder and its matched parts (Enter)"
        self.open = button("Open as a comparison", self._open, hint)
        self.export = button("Export…", self._export)
        self.counts, self.warnings = Label(look="strong", wrap=True), Label("", "warning", True)
        self.ranking = LongTable("Ranking", _RANKING, _HINTS)
        self.ranking.setIconSize(_THUMBNAIL)
        self.left_out = LongTable("Files that were not analysed", _LEFT_OUT, {})
        for table in self.ranking, self.left_out:
            show_names(table)
        self.marking = Marking(pairing.bench, self.ranking, list(_RANKING).index("Mark"))
        self.history = self.marking.history
        self.hit = HitPanel(searches, self.marking)
        self._lay_out()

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
        self.setLayout(column(tools, self.searches.queue, (self._pages, 1), margin=8))

    def _export(self) -> None:
        if self._listed and self._listed.entry:
            export_result(self, self.searches.bench, self._listed.entry)

    def _open(self) -> None:
        if self._listed and (number := self.ranking.number) is not None:
            self.searches.open_hit(self._listed.search.hits[number])

    def _describe(self) -> None:
        searches, shown = self.searches, self._listed
        self.start.setEnabled(searches.bench.writable)
        self.export.setEnabled(searches.bench.writable and bool(shown and shown.entry))
        self.open.setEnabled(self.ranking.number is not None)
        self.hit.show_hit(self.ranking.number)

    def _refresh(self) -> None:
        before, number = self._listed, self.ranking.number
        shown = self._listed = self.searches.shown
        self._pages.setCurrentIndex(shown is not None)
        self.ranking.fill(_hit_rows(shown) if shown else ())
        entry = shown.entry if shown else None
        self.marking.show_marks(entry.id if entry else None, shown.marks if shown else {})
        self.left_out.fill(_left_out_rows(shown.search) if shown else ())
        self.counts.setText(_funnel(shown) if shown else "")
        self.warnings.say(" ".join(shown.search.cautions) if shown else "")
        if shown is not None:
            self._tabs.setTabText(1, f"Not analysed ({len(shown.search.left_out):,})")
            self._tabs.setTabVisible(1, shown.entry is not None)
            # The work that was being looked at stays chosen, while others arrive above it.
            looked_at = before.search.hits[number].work if before and number is not None else None
            works = [hit.work for hit in shown.search.hits]
            self.ranking.choose(works.index(looked_at) if looked_at in works else 0)
        self._describe()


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
    def __init__(self, searches: Searches, marking: Marking) -> None:
        super().__init__()
        self._searches = searches
        self._held: dict[str, Loaded] = {}  # by digest
        self.panes = [WorkPane(f"Work {side.upper()}") for side in SIDES]
        self.detail = reader("About the chosen work and the search")
        sides = zip(SIDES, self.panes, strict=True)
        works = panel(row(*((column(Label(s.upper(), s), (pane, 1)), 1) for s, pane in sides)))
        beneath = panel(column(marking, (self.detail, 1)))
        self.setLayout(column(split("hit", (works, 1), (beneath, 1), upright=True)))

    def show_hit(self, number: int | None) -> None:
        shown, bench = self._searches.shown, self._searches.bench
        hit = shown.search.hits[number] if shown and number is not None else None
        self.detail.setPlainText(_description(hit, shown) if hit and shown else "")
        bench.jobs.void(self)
        places = places_of(shown.search, hit) if shown and hit else ()
        held = self._held = {
            p.digest: self._held[p.digest] for p in places if p.digest in self._held
        }
        for pane, place in zip_longest(self.panes, places):
            pane.show_work(held.get(place.digest) if place else None)
        if hit is not None:
            case = bench.case
            bench.jobs.fetch(
                self,
                lambda: [held.get(place.digest) or load_place(case, place) for place in places],
                partial(self._show_works, hit),
            )

    def _show_works(self, hit: Hit, works: list[Loaded]) -> None:
        self._held, found = {one.work.digest: one for one in works}, hit.containment
        tag = "" if wording.is_match(found) else "located only"
        for side, pane, work in zip(SIDES, self.panes, works, strict=True):
            shapes = [Shape("match", getattr(part, f"outline_{side}"), tag) for part in found.parts]
            pane.show_work(work, shapes, stretches(side, found.alignment, WorkMarks()))
            if found.alignment and found.alignment.pairs:
                pane.text.point_out(getattr(found.alignment.pairs[0], side).span)


def _description(hit: Hit, shown: Shown) -> str:
    found, search = hit.containment, shown.search
    paragraphs = [
        [": ".join(filter(None, (words.title(hit.work), words.places(hit, search))))],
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
    names = words.brief_names(hit.work for hit in shown.search.hits)
    for rank, hit in enumerate(shown.search.hits, 1):
        found, twins, score = hit.containment, len(hit.near_identical), hit.screen_score
        title = words.title(hit.work, names[hit.work.name])
        if twins and hit.best_of_group:
            title += f" and {twins:,} like it"
        thumbnail = shown.thumbnails.get(hit.work.work_id or 0)
        yield [
            Cell(str(rank), rank),
            Cell(title, None, f"{words.title(hit.work)}\n{hit.work.path}", thumbnail),
            mark_cell(shown.marks.get(rank)),
            Cell(words.finding(hit), hint=words.finding(hit)),
            *(Cell(percent(share), share) for share in (found.share_of_a, found.share_of_b)),
            Cell(words.distance(hit), math.inf if hit.distance is None else hit.distance),
            Cell("", -1) if score is None else Cell(f"{score:,}", score),
        ]


def _left_out_rows(search: Search) -> Iterator[list[Cell]]:
    for one in sorted(search.left_out, key=lambda one: _NEEDS_ATTENTION.index(one.outcome)):
        outcome = Cell(words.OUTCOMES[one.outcome])
        yield [
            Cell(title := words.title(one.work), hint=title),
            outcome,
            Cell(one.reason, hint=one.reason),
        ]
