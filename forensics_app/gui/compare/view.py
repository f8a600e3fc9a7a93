"""The Compare page: the works, the finding beside them, and elements and curves beneath."""

from collections import Counter
from collections.abc import Iterator
from itertools import zip_longest

from PySide6.QtWidgets import QWidget

from forensics_app.gui.compare.elements import ElementList, ElementPanel, Pointer
from forensics_app.gui.compare.evidence import Evidence
from forensics_app.gui.shell.catalogue import departures
from forensics_app.gui.shell.pairing import Pairing
from forensics_app.gui.widgets.exhibits import export_plates
from forensics_app.gui.widgets.layout import card, column, empty_state, row, split, stack
from forensics_app.gui.widgets.pair_bar import PairBar, RunChoice
from forensics_app.gui.widgets.plain import Label, button
from forensics_app.gui.widgets.results import Curves, LevelPanel, rank_sentences
from forensics_app.records.case import Run
from forensics_app.records.containment import Containment
from forensics_app.records.result import Comparison
from forensics_app.reporting import filtration_wording, reliability, sensitivity_wording, wording
from forensics_app.reporting.element_names import differences
from forensics_app.validation.published import published_results

_PARAGRAPHS = 7
_MOST_SET_ASIDE = 20
_SET_ASIDE = {
    "analyst": "excluded by you",
    "running_head": "a running head",
    "filler": "stock filler",
    "boilerplate": "boilerplate",
    "prior_art": "found in the prior art",
}


class CompareView(QWidget):
    def __init__(self, pairing: Pairing) -> None:
        super().__init__()
        self.bar = PairBar(pairing)
        self.pointer = Pointer(pairing)
        self.evidence, self.finding = Evidence(pairing, self.pointer), FindingPanel(pairing)
        self.elements = ElementList(pairing, self.pointer)
        self.element = ElementPanel(pairing, self.pointer)
        self.curves, self.level = Curves(pairing), LevelPanel(pairing)
        above = split("compare-above", (self.evidence, 11), (self.finding, 5))
        self.curves.insertTab(0, self.elements, "Elements")
        self._said = stack(self.level, self.element)
        beneath = split("compare-beneath", (self.curves, 11), (self._said, 5))
        above.splitterMoved.connect(lambda: beneath.setSizes(above.sizes()))
        beneath.splitterMoved.connect(lambda: above.setSizes(beneath.sizes()))
        advice = "Choose the claimant’s work as A and the accused work as B, then press Compare."
        body = split("compare", (above, 8), (beneath, 5), upright=True)
        pages = stack(empty_state("Choose two works", advice), body)
        self.setLayout(column(self.bar, (pages, 1), margin=8))
        pairing.changed.connect(lambda: pages.setCurrentIndex(pairing.ids != (None, None)))
        pairing.changed.connect(self._open_elements)
        self.evidence.element_clicked.connect(self._open_elements)
        self.level.pointed.connect(self.pointer.choose)
        self.curves.places.dragged.connect(self._choose_bar)
        of_elements = self.elements, self.curves.places
        self.curves.currentChanged.connect(
            lambda: self._said.setCurrentIndex(self.curves.currentWidget() in of_elements)
        )
        self._open_elements()

    def _choose_bar(self, place: float) -> None:
        if 0 <= round(place) < len(self.curves.measured):
            self.pointer.choose(self.curves.measured[round(place)][:1])

    def _open_elements(self) -> None:
        has_elements = self.pointer.element is not None
        if has_elements:
            self.curves.setTabVisible(0, True)
            self.curves.setCurrentWidget(self.elements)
        elif self.curves.currentWidget() is self.elements:
            self.curves.show_first_chart()
        self.curves.setTabVisible(0, has_elements)


class FindingPanel(QWidget):
    def __init__(self, pairing: Pairing) -> None:
        super().__init__()
        self._pairing, bench = pairing, pairing.bench
        self.runs = RunChoice(pairing)
        self.export = button("Report…", bench.report_wanted.emit, "Go to the Report page")
        self.plates = button("Plates…", self._export_plates, "For a hearing: slides or pictures")
        self.early = Label(look="strong", wrap=True)
        self.heading = Label(look="heading", wrap=True)
        self.lead, self.changes = Label(wrap=True), Label(wrap=True)
        self.distance = Label(wrap=True)
        self.body = [Label(wrap=True) for _ in range(_PARAGRAPHS)]
        self.warnings = Label(look="warning", wrap=True)
        self._provenance = Label(look="quiet", wrap=True)
        labels = self.heading, self.early, self.lead, self.warnings, self.changes, self.distance
        sheet = card(column(*labels, *self.body, self._provenance, None, margin=10), "The finding")
        self.setLayout(column(row((self.runs, 1), self.plates, self.export), (sheet, 1)))
        for signal in (
            pairing.changed,
            pairing.verdicts_changed,
            pairing.history.changed,
            bench.jobs.changed,
        ):
            signal.connect(self._refresh)

    def _refresh(self) -> None:
        run, result = self._pairing.run, self._pairing.result
        heading, lead = _headline(result) if result else self._absence()
        warnings = reliability.cautions(result) if result else []
        filtration = self._pairing.filtration
        if filtration and any(precedent.explains for precedent in filtration.precedents):
            warnings += filtration_wording.arrangement_sentences(
                filtration, self._pairing.earlier_names
            )
        if result and self._pairing.marks != self._pairing.run_marks:
            warnings.append("Your marks differ from this run’s; compare again to use them.")
        self.heading.setText(heading)
        self.lead.say(lead)
        early = self._early_finding()
        self.early.say(f"Of the run under way: {early}" if early and result else early)
        self.changes.say("\n".join(_changes(self._pairing)))
        self.distance.say(wording.distances_sentence(result) if result else "")
        self.plates.setEnabled(self._pairing.bench.writable and result is not None)
        self.warnings.say("\n".join(warnings))
        for label, words in zip_longest(
            self.body, _paragraphs(self._pairing, result) if result else ()
        ):
            label.say(words or "")
        self._provenance.say(_provenance(run, result) if run and result else "")

    def _export_plates(self) -> None:
        run = self._pairing.run
        export_plates(self, self._pairing.bench, run.label if run else "")

    def _early_finding(self) -> str:
        started = self._pairing.started.items()
        jobs = (job for job, pair in started if job.active and pair == self._pairing.both)
        return next((job.finding for job in jobs if job.finding), "")

    def _absence(self) -> tuple[str, str]:
        pairing = self._pairing
        if self._early_finding():
            return "The finding is known", "The elements and their descriptions are still to come."
        if pairing.comparing:
            return "Comparing…", "The result will appear here. You can go on working meanwhile."
        if pairing.run is None:
            choose = "" if pairing.both else "Choose the other work. "
            return "Not compared yet", f"{choose}Press Compare to measure this pair."
        if pairing.run.status:
            return f"{pairing.run.label} {pairing.run.status}", "This run has no result."
        return pairing.run.label, ""


def _headline(result: Comparison) -> tuple[str, str]:
    if (found := result.containment) is None:
        return "Distance only", "This run did not look for containment."
    marks = result.provenance.request.marks
    sentences = wording.finding_sentence(found, marks), wording.share_sentence(found, marks)
    return sensitivity_wording.finding_label(result), " ".join(filter(None, sentences))


def _changes(pairing: Pairing) -> Iterator[str]:
    if found := pairing.containment:
        pages = (("A", found.page_a), ("B", found.page_b)) if wording.is_named(found) else ()
        if where := wording.series(f"page {page} of {side}" for side, page in pages if page):
            yield f"The match is on {where}."
    for n, part in enumerate(pairing.parts, 1):
        yield f"{f'Part {n}, as' if pairing.parts[1:] else 'As'} B has it: {part.transform}."
    if pairing.result and pairing.result.elements:
        yield from differences(pairing.result.elements, pairing.rejected)
    elif areas := Counter(change.kind for part in pairing.parts for change in part.changes):
        counted = (f"{wording.count(n, 'area')} {kind}" for kind, n in areas.items())
        yield f"The overlay outlines {wording.series(counted)}."


def _paragraphs(pairing: Pairing, result: Comparison) -> tuple[str, ...]:
    """`_PARAGRAPHS` of them, some empty."""
    found, filtration, rejected = result.containment, result.filtration, pairing.rejected
    earlier = (
        filtration_wording.summary(filtration, pairing.earlier_names, rejected)
        if filtration
        else ()
    )
    return (
        found.reason if found else "",
        wording.match_sentence(found) if found else "",
        " ".join(reliability.rate_sentences(result, published_results())),
        " ".join(earlier),
        " ".join(rank_sentences(result.controls)) if result.controls else "",
        " ".join(sensitivity_wording.summary(result, rejected)),
        "\n".join(_particulars(found)) if found else "",
    )


def _particulars(found: Containment) -> Iterator[str]:
    if (alignment := found.alignment) is None:
        return
    for cover in alignment.coverage:
        shares = (
            f"{wording.percent(cover.share_of_a)} of A, {wording.percent(cover.share_of_b)} of B"
        )
        yield f"{wording.MATCH_NAMES[cover.likeness].capitalize()}: {shares}."
    for aside in alignment.set_aside[:_MOST_SET_ASIDE]:
        why = " ".join(
            filter(None, (_SET_ASIDE[aside.reason], aside.source and f"({aside.source})"))
        )
        yield f"Set aside in {aside.side.upper()}, {aside.citation}: {why}."
    if (more := len(alignment.set_aside) - _MOST_SET_ASIDE) > 0:
        yield f"{more:,} more are set aside, and struck out in the texts."


def _provenance(run: Run, result: Comparison) -> str:
    model = result.provenance.model
    ran = f" {model.name} on {model.device}." if model else ""
    settings = ", ".join(departures(run.request)) or "the usual"
    return f"{run.label}, by {run.user}, {run.at:%Y-%m-%d %H:%M} UTC.{ran} Settings: {settings}."
