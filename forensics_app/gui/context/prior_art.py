"""What earlier works show of the pair: phrase by phrase, and as an arrangement."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTreeWidgetItem, QWidget

from forensics_app.gui.shell.pairing import Loaded, Pairing, load
from forensics_app.gui.widgets.layout import column, panel, row, split
from forensics_app.gui.widgets.picture import Shape
from forensics_app.gui.widgets.plain import Choice, Label, Line, Look, tip
from forensics_app.gui.widgets.results import Chart, LevelPanel, follow_level
from forensics_app.gui.widgets.tables import table
from forensics_app.gui.widgets.text import Stretch
from forensics_app.gui.widgets.work import Gallery, Tile, WorkPane
from forensics_app.records.filtration import EarlierWork, FilteredPhrase, Filtration, Precedent
from forensics_app.records.regions import Span
from forensics_app.reporting import figures, filtration_wording, wording
from forensics_app.reporting.wording import MATCH_NAMES, count

_COLUMNS = {"Description": 320, "Outcome": 135, "Earlier works": 100}
_ALONE = {"only_a": "In A alone", "only_b": "In B alone"}
_UNFOUND = "Not found in these works; that does not make it new."
_CHECK = "Check = log p(yes) − log p(no), when the model is asked whether the work shows it."

_SIDES: dict[str, Look] = {"A": "a", "B": "b", "Earlier": "strong"}


@dataclass(frozen=True)
class _Outcome:
    """One phrase, or the two of a combination."""

    phrases: tuple[FilteredPhrase, ...]
    outcome: str
    sentence: str


class Phrases(QWidget):
    def __init__(self, pairing: Pairing) -> None:
        super().__init__()
        self._pairing = pairing
        self._rows: list[_Outcome] = []
        self.list = table("Descriptions, and what the earlier works make of them", _COLUMNS)
        self.list.setIndentation(12)
        self.summary, self.about = Label(wrap=True), Label(look="strong", wrap=True)
        self.works = Gallery(pairing.bench, "Earlier works")
        hint = "The ladder, composed again without what earlier works show. Drag along it."
        self.chart = Chart(pairing.bench.jobs, "Descriptions that are left", hint)
        follow_level(self.chart, pairing)
        self.level = LevelPanel(pairing, filtered=True)
        above = split("phrases", (self.list, 1), (panel(column(self.about, (self.works, 1))), 1))
        title = Label("The ladder without what the earlier works show", "strong")
        title.setMinimumHeight(22)
        chart = panel(column(title, (self.chart, 1)))
        self._ladder = split("phrases-ladder", (chart, 11), (self.level, 5))
        body = split("filtration", (above, 6), (self._ladder, 5), upright=True)
        self.setLayout(column(self.summary, (body, 1)))
        self.list.currentItemChanged.connect(self._show_works)
        for signal in pairing.changed, pairing.verdicts_changed, pairing.bench.catalogue.edited:
            signal.connect(self._refresh)

    def _refresh(self) -> None:
        filtration = self._pairing.filtration
        names, rejected = self._pairing.earlier_names, self._pairing.rejected
        said = filtration_wording.summary(filtration, names, rejected) if filtration else ()
        self.summary.setText(" ".join(said))
        self.list.clear()
        self._rows = []
        for heading, rows in _groups(filtration, names) if filtration else ():
            self._add_group(heading, rows)
        self.list.expandAll()
        groups = map(self.list.topLevelItem, range(self.list.topLevelItemCount()))
        if first := next(
            (group.child(0) for group in groups if group and group.childCount()), None
        ):
            self.list.setCurrentItem(first)
        self._show_works()
        ladder = filtration.ladder if filtration else None
        self.chart.show_chart(figures.draw_ladder, ladder or None, "")
        self._ladder.setVisible(bool(ladder))

    def _add_group(self, heading: str, rows: list[_Outcome]) -> None:
        group, font = QTreeWidgetItem(self.list, [heading, "" if rows else "Nothing"]), self.font()
        group.setFlags(Qt.ItemFlag.ItemIsEnabled)
        font.setBold(True)
        group.setFont(0, font)
        labels, rejected = self._pairing.earlier_names, self._pairing.rejected
        for listed in rows:
            words = " with ".join(wording.citation(each.description) for each in listed.phrases)
            seen = {one.earlier for p in listed.phrases for one in (*p.shown_by, *p.maybe_shown_by)}
            names = ", ".join(labels[number] for number in sorted(seen))
            if not names and any(phrase.known_parts for phrase in listed.phrases):
                names = "Only parts of it"
            void = any(phrase.description.id in rejected for phrase in listed.phrases)
            outcome = "Rejected by you" if void else listed.outcome
            check = self._pairing.checks.get(listed.phrases[0].description.id)
            if check and check.overruled and len(listed.phrases) == 1:
                outcome = "Overruled by you"
            item, font = QTreeWidgetItem(group, [words, outcome, names]), self.font()
            font.setStrikeOut(void)
            item.setFont(0, font)
            item.setToolTip(0, tip(words))
            item.setData(0, Qt.ItemDataRole.UserRole, len(self._rows))
            self._rows.append(listed)

    def _show_works(self) -> None:
        item, filtration = self.list.currentItem(), self._pairing.filtration
        number = item.data(0, Qt.ItemDataRole.UserRole) if item else None
        listed = None if number is None else self._rows[number]
        self.about.say(listed.sentence if listed else "")
        self.works.show_tiles(self._tiles(filtration, listed) if filtration else ())

    def _tiles(self, filtration: Filtration, listed: _Outcome | None) -> list[Tile]:
        """Every earlier work, those that show the phrase first."""
        said: dict[int, tuple[str, bool]] = {}
        for phrase in listed.phrases if listed else ():
            what = phrase.description.id if listed and len(listed.phrases) > 1 else "it"
            for one in phrase.shown_by:
                how = "word for word" if one.verbatim else f"check {one.margin:.1f}"
                said.setdefault(one.earlier, (f"Shows {what} ({how})", True))
            for one in phrase.maybe_shown_by:
                said.setdefault(one.earlier, (f"May show {what} (check {one.margin:.1f})", False))
        tiles = []
        for number in dict.fromkeys([*said, *range(len(filtration.earlier))]):
            work = filtration.earlier[number]
            unseen = "Left out" if work.left_out else "Not found in it" if listed else ""
            words, shows = said.get(number, (unseen, False))
            hint = f"{work.ref.name} {work.left_out}" if work.left_out else _CHECK
            work_id = self._pairing.others.get(work.ref.digest)
            tiles.append(Tile(work_id, work.ref.name, (_dated(work), words), hint, shows))
        return tiles


def _groups(filtration: Filtration, names: list[str]) -> Iterator[tuple[str, list[_Outcome]]]:
    if filtration.ladder is None:
        return
    for aspect, name in filtration_wording.ASPECT_NAMES.items():
        phrases = [
            p
            for status in filtration_wording.STATUS_NAMES
            for p in filtration.common(aspect, status)
        ]
        yield f"{name}, in both works", [_outcome(phrase, names) for phrase in phrases]
    combinations = [
        _Outcome(
            (pair.first, pair.second),
            "Not found together",
            filtration_wording.combination_sentence(pair),
        )
        for pair in filtration.combinations
    ]
    yield "Combinations", combinations
    for side, name in _ALONE.items():
        if phrases := [phrase for phrase in filtration.phrases if phrase.column == side]:
            yield name, [_outcome(phrase, names) for phrase in phrases]


def _outcome(phrase: FilteredPhrase, names: list[str]) -> _Outcome:
    unfound = _UNFOUND if phrase.status == "survives" else ""
    struck = filtration_wording.struck_by(phrase, names)
    sentence = " ".join(filter(None, (f"{wording.citation(phrase.description)}:", unfound, struck)))
    return _Outcome((phrase,), filtration_wording.STATUS_NAMES[phrase.status], sentence)


class Arrangement(QWidget):
    def __init__(self, pairing: Pairing) -> None:
        super().__init__()
        self._pairing = pairing
        self._earlier: Loaded | None = None
        self.precedent = Choice("Earlier work", {}).shrinkable()
        self.passage = Choice("Passages", {})
        self.heading, self.reason = Label(look="heading", wrap=True), Label(wrap=True)
        self.panes = [WorkPane(f"{name}, side by side") for name in _SIDES]
        self._titles = [Line(look=look) for look in _SIDES.values()]
        sides = zip(self._titles, self.panes, strict=True)
        self._works = panel(row(*((column(title, (pane, 1)), 1) for title, pane in sides)))
        top = row((self.heading, 2), (self.precedent, 1), self.passage)
        self.setLayout(column(top, self.reason, (self._works, 1000), None))
        self.precedent.activated.connect(self._load)
        self.passage.activated.connect(self._show_works)
        pairing.changed.connect(self._refresh)

    def _refresh(self) -> None:
        filtration = self._pairing.filtration
        found = filtration.precedents if filtration else ()
        self.precedent.offer({one: self._title(one) for one in found})
        self.precedent.setVisible(len(found) > 1)
        self._works.setVisible(bool(found))
        self._load()

    def _title(self, precedent: Precedent) -> str:
        assert self._pairing.filtration is not None
        work = self._pairing.filtration.earlier[precedent.earlier]
        return f"{self._pairing.earlier_names[precedent.earlier]} ({_dated(work)})"

    def _load(self) -> None:
        pairing, filtration = self._pairing, self._pairing.filtration
        chosen: Precedent | None = self.precedent.value
        self._earlier = None
        pairing.bench.jobs.void(self)
        traced = chosen.passages if chosen else ()
        self.passage.offer(
            {n: f"{one.pair} · {one.passage.citation}" for n, one in enumerate(traced)}
        )
        self.passage.setVisible(bool(traced))
        heading, reason = self._verdict(filtration, chosen) if filtration else ("", "")
        self.heading.setText(heading)
        self.reason.setText(reason + self._set_aside())
        self._show_works()
        if filtration and chosen:
            digest = filtration.earlier[chosen.earlier].ref.digest
            if work_id := pairing.others.get(digest):
                read = partial(load, pairing.bench.case, work_id, digest)
                pairing.bench.jobs.fetch(self, read, self._receive)

    def _verdict(self, filtration: Filtration, chosen: Precedent | None) -> tuple[str, str]:
        if chosen is not None:
            verb = "explains the match" if chosen.explains else "has some of the arrangement"
            return f"{self._title(chosen)} {verb}", chosen.reason
        if filtration.aligned:
            return "No earlier work was found to have the arrangement", (
                f"Both works were aligned with {count(filtration.considered, 'earlier work')}. "
                "This says nothing of works that the case does not hold."
            )
        return "There is no arrangement to explain", "The earlier works were not searched for one."

    def _set_aside(self) -> str:
        aside = self._pairing.alignment.set_aside if self._pairing.alignment else ()
        if not (passages := sum(one.reason == "prior_art" for one in aside)):
            return ""
        return (
            f"\nThe prior art has the wording of {count(passages, 'passage')} of A and B. That is "
            "no part of the match, and the Compare page strikes it out."
        )

    def _receive(self, earlier: Loaded) -> None:
        self._earlier = earlier
        self._show_works()

    def _show_works(self) -> None:
        pairing = self._pairing
        chosen: Precedent | None = self.precedent.value
        if chosen is None or pairing.run is None:
            for title, pane in zip(self._titles, self.panes, strict=True):
                title.clear()
                pane.show_work(None)
            return
        works = *pairing.works, self._earlier
        names = pairing.run.a.label, pairing.run.b.label, self._title(chosen)
        outlines = chosen.outline_a, chosen.outline_b, chosen.outline_earlier
        for n, (side, pane) in enumerate(zip(_SIDES, self.panes, strict=True)):
            spans = [three[n] for three in self._spans(chosen)] if works[n] else []
            shapes = [Shape("match", outlines[n], MATCH_NAMES[chosen.match])] if outlines[n] else []
            self._titles[n].setText(f"{side}: {names[n]}")
            pane.show_work(works[n], shapes, [Stretch(span, "events") for span in spans])
            if spans:
                pane.text.point_out(spans[self.passage.value])

    def _spans(self, chosen: Precedent) -> list[tuple[Span, Span, Span]]:
        alignment = self._pairing.alignment
        pairs = {pair.id: pair for pair in alignment.pairs} if alignment else {}
        return [
            (pairs[one.pair].a.span, pairs[one.pair].b.span, one.passage.span)
            for one in chosen.passages
        ]


def _dated(work: EarlierWork) -> str:
    return ", ".join(filter(None, (work.date, filtration_wording.TIMING_NOTES[work.timing])))
