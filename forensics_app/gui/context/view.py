"""The Prior art page: a run against earlier works, controls and its own reruns."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QWidget

from forensics_app.gui.context.elements import StruckElements
from forensics_app.gui.context.prior_art import Arrangement, Phrases
from forensics_app.gui.shell.pairing import Pairing, compare, run_again
from forensics_app.gui.widgets.dialogs import FormDialog
from forensics_app.gui.widgets.layout import (
    card,
    column,
    empty_state,
    panel,
    row,
    split,
    stack,
    tabbed,
)
from forensics_app.gui.widgets.pair_bar import RunChoice, admission_field, others_fields
from forensics_app.gui.widgets.plain import Label, button, tip
from forensics_app.gui.widgets.results import Chart, Curves, rank_sentences
from forensics_app.gui.widgets.tables import Cell, LongTable
from forensics_app.gui.widgets.work import Gallery, Tile
from forensics_app.jobs.references import near_copies
from forensics_app.records.controls import LEAST_CONTROLS, ControlRank
from forensics_app.records.result import Comparison
from forensics_app.records.sensitivity import Rerun, Sensitivity
from forensics_app.reporting import controls_wording, figures, sensitivity_wording
from forensics_app.reporting.wording import MATCH_NAMES

_AGAIN, _TEST = "Prior art and controls…", "Test stability"
_NO_PRIOR_ART = (
    "No prior art in this run",
    f"On the Works page, give earlier works the role Prior art. Then press “{_AGAIN}” above.",
)
_NO_CONTROLS = (
    "No controls in this run",
    "Add 19 or more independent works like B, with the role Control or as a portfolio. "
    f"Then press “{_AGAIN}” above.",
)
_NOT_TESTED = (
    "Stability has not been tested",
    f"“{_TEST}” repeats this run with other seeds and prompts, and shows what held.",
)

_MOST_EXCLUDED = 10
_RATE = (
    "Each control takes B’s place against A. The rate is the share of controls that are at least "
    "as close as B, with its Clopper–Pearson interval. p = (1 + that number) / (1 + controls)."
)

_RERUNS = {"Seed": 56, "Prompt": 190, "Distance": 76, "Finding": 170, "Rank": 90}
_HELD = {"Description": 380, "Outcome": 110, "Wordings": 80}
_NO_INTERVAL = "Ranges and bands are what these few runs gave. They are not confidence intervals."
_HINTS = {
    "Finding": "Only the seed bears on it, so other prompts do not test it",
    "Rank": "Whether B is closer to A than chance allows among the controls, at 5%",
    "Wordings": "How many other wordings of the check gave the answers that the citation rests on",
}


class ContextView(QWidget):
    def __init__(self, pairing: Pairing) -> None:
        super().__init__()
        self._pairing = pairing
        self.runs = RunChoice(pairing)
        hint = "Compare this pair again, against the earlier works and controls that you choose"
        self.again = button(_AGAIN, lambda: compare_again(self, pairing), hint)
        hint = "Repeat this run with other seeds and prompts. The result is a new, listed run"
        self.test = button(_TEST, self._test, hint, primary=True)
        self.warnings = Label(look="warning", wrap=True)
        self.phrases, self.arrangement = Phrases(pairing), Arrangement(pairing)
        self.controls, self.stability = Controls(pairing), Stability(pairing)
        self.elements = StruckElements(pairing)
        self._sheets = {
            "Elements": stack(empty_state(*_NO_PRIOR_ART), self.elements),
            "Descriptions": stack(empty_state(*_NO_PRIOR_ART), self.phrases),
            "Arrangement": stack(empty_state(*_NO_PRIOR_ART), self.arrangement),
            "Controls": stack(empty_state(*_NO_CONTROLS), self.controls),
            "Stability": stack(empty_state(*_NOT_TESTED), self.stability),
        }
        for sheet in self._sheets.values():
            sheet.setContentsMargins(0, 6, 0, 0)
        self.tabs = tabbed("What the run is set against", self._sheets)
        advice = "Compare two works on the Compare page, or choose a finished run above."
        self._pages = stack(empty_state("No result yet", advice), self.tabs)
        tools = row((self.runs, 1), self.again, self.test)
        self.setLayout(column(tools, self.warnings, (self._pages, 1), margin=8))
        for signal in pairing.changed, pairing.bench.jobs.changed, pairing.bench.case_changed:
            signal.connect(self._refresh)
        pairing.changed.connect(self._open_elements)
        self._refresh()

    def _open_elements(self) -> None:
        """Unless the analyst is following the controls or the stability from run to run."""
        if self.tabs.isTabVisible(0) and self.tabs.currentIndex() == 1:
            self.tabs.setCurrentIndex(0)

    def _test(self) -> None:
        if (run := self._pairing.run) is not None:
            run_again(self._pairing, run, f"The stability test of {run.label}", sensitivity=True)

    def _refresh(self) -> None:
        pairing, result = self._pairing, self._pairing.result
        may_run = pairing.bench.writable and result is not None and not pairing.comparing
        self.again.setEnabled(may_run)
        self.test.setEnabled(may_run and result is not None and result.sensitivity is None)
        self._pages.setCurrentIndex(result is not None)
        filtration = result.filtration if result else None
        warnings = filtration.warnings if filtration else ()
        notice = result.provenance.method.notice if result else ""
        more = f"And {len(warnings) - 2:,} more." if len(warnings) > 2 else ""
        self.warnings.say(" ".join(filter(None, (notice, *warnings[:2], more))))
        self.warnings.setToolTip(tip("\n".join(warnings)))
        tests = result and result.controls, result and result.sensitivity
        parts = filtration, filtration, filtration, *tests
        self.tabs.setTabVisible(0, bool(filtration and filtration.elements))
        for sheet, part in zip(self._sheets.values(), parts, strict=True):
            sheet.setCurrentIndex(part is not None)


def compare_again(parent: QWidget, pairing: Pairing) -> None:
    """Asks for prior art and controls, and repeats the shown run against them."""
    bench, run, result = pairing.bench, pairing.run, pairing.result
    assert run is not None and result is not None
    note = bench.others.note or (result.controls.note if result.controls else "")
    fields, chosen = others_fields(bench, replace(bench.others, note=note))

    copies, admitted = admission_field(near_copies(result))

    def start() -> None:
        bench.others = chosen()
        references = partial(bench.others.references, admitted=admitted.ticked)

        compare(pairing, run.a.id, run.b.id, replace(run.request, sensitivity=False), references)

    words = (
        f"This repeats {run.label} as a new, listed run. Only works of the pair’s kind count, and "
        f"a rate needs {LEAST_CONTROLS} controls. Choose them before you see how they score."
    )
    FormDialog(parent, "Prior art and controls", words, fields | copies, "Compare", start)


class Controls(QWidget):
    def __init__(self, pairing: Pairing) -> None:
        super().__init__()
        self._pairing = pairing
        self.heading, self.words = Label(look="heading", wrap=True), Label(wrap=True)
        self.choice = Label(wrap=True)
        labels = self.heading, self.words, Label("\nHow they were chosen", "strong"), self.choice
        sheet = card(column(*labels, None, margin=10), "The rank")
        self.chart = Chart(pairing.bench.jobs, "B among the controls, by distance", _RATE)
        self.match_chart = Chart(pairing.bench.jobs, "B among the controls, by match", _RATE)
        charts = panel(row((self.chart, 1), (self.match_chart, 1)))
        self.works = Gallery(pairing.bench, "B and the controls, the closest to A first")
        works = panel(column(Label(self.works.accessibleName(), "strong"), (self.works, 1)))
        evidence = split("controls-works", (charts, 2), (works, 4), upright=True)
        self.setLayout(column(split("controls", (evidence, 11), (sheet, 5))))
        pairing.changed.connect(self._refresh)

    def _refresh(self) -> None:
        result = self._pairing.result
        controls = result.controls if result else None
        heading, basis = controls_wording.label(controls) if controls else ("", "")
        self.heading.setText(heading and f"{heading}\n{basis}")
        self.words.setText("\n\n".join(rank_sentences(controls)) if controls else "")
        self.choice.setText("\n\n".join(_choice(controls)) if controls else "")
        ranks = (controls.distance, controls.match) if controls and controls.works else (None, None)
        for chart, rank in zip((self.chart, self.match_chart), ranks, strict=True):
            draw = figures.given(figures.draw_controls, by_match=chart is self.match_chart)
            chart.show_chart(draw, rank and result, "Nothing was ranked.")
        self.chart.setVisible(ranks[0] is not None or ranks[1] is None)
        self.match_chart.setVisible(ranks[1] is not None)
        self.works.show_tiles(self._tiles(controls) if controls else ())

    def _tiles(self, controls: ControlRank) -> list[Tile]:
        pairing = self._pairing

        def ranked(matched: float | None, whole: float | None) -> str:
            is_matched = controls.ranked_by == "matched_distance"
            name, value = ("matched distance", matched) if is_matched else ("distance", whole)
            return "" if value is None else f"{name} {value:.2f}"

        tiles = [
            Tile(
                pairing.others.get(control.ref.digest),
                control.ref.name,
                (
                    ranked(control.matched_distance, control.distance),
                    MATCH_NAMES[control.match] if control.match else "",
                ),
            )
            for control in controls.works
        ]
        if (run := pairing.run) and (rank := controls.distance):
            own = ranked(pairing.result.matched_distance if pairing.result else None, run.distance)
            accused = Tile(run.b.id, run.b.name, (own, "B"), stands_out=True)
            tiles.insert(rank.total - rank.beaten, accused)
        return tiles


def _choice(controls: ControlRank) -> list[str]:
    more = len(controls.excluded) - _MOST_EXCLUDED
    return [
        f"They are {controls.source}. The set’s digest begins {controls.digest[:12]}.",
        f"Your account: {controls.note}" if controls.note else "You gave no account of the choice.",
        *(one.reason for one in controls.excluded[:_MOST_EXCLUDED]),
        *([f"{more:,} more were left out."] if more > 0 else []),
    ]


class Stability(QWidget):
    def __init__(self, pairing: Pairing) -> None:
        super().__init__()
        self._pairing = pairing
        self.heading, self.words = Label(look="heading", wrap=True), Label(wrap=True)
        self.curves = Curves(pairing, ("Distance", "Containment"))
        self.reruns = LongTable("Reruns", _RERUNS, _HINTS)
        self.descriptions = LongTable("Descriptions that held", _HELD, _HINTS)
        sheet = card(column(self.heading, self.words, None, margin=10), "What held")
        above = split("stability-above", (self.curves, 11), (sheet, 5))
        beneath = split("stability-beneath", (self.reruns, 1), (self.descriptions, 1))
        self.setLayout(column(split("stability", (above, 3), (beneath, 2), upright=True)))
        for signal in pairing.changed, pairing.verdicts_changed:
            signal.connect(self._refresh)

    def _refresh(self) -> None:
        result = self._pairing.result
        tested = result.sensitivity if result else None
        if result is None or tested is None:
            self.words.clear()
            self.reruns.fill(())
            self.descriptions.fill(())
            return
        self.heading.setText(sensitivity_wording.label(result))
        said = sensitivity_wording.summary(result, self._pairing.rejected)
        self.words.setText("\n\n".join((*said, _NO_INTERVAL)))
        self.reruns.fill(_rerun(result, rerun) for rerun in tested.reruns)
        self.descriptions.fill(_rechecks(tested))


def _rerun(result: Comparison, rerun: Rerun) -> list[Cell]:
    distance = rerun.measurement.distance if rerun.measurement else None
    return [
        Cell(str(rerun.seed), rerun.seed),
        Cell(rerun.prompt if rerun.wording else "The run’s own", hint=rerun.prompt),
        Cell("" if distance is None else f"{distance:.2f}", distance),
        Cell(sensitivity_wording.rerun_finding(result, rerun)),
        Cell("" if rerun.flagged is None else "Stands out" if rerun.flagged else "Within chance"),
    ]


def _rechecks(tested: Sensitivity) -> Iterator[list[Cell]]:
    for one in sorted(tested.descriptions, key=lambda one: one.held):
        yield [
            Cell(f"{one.id}, “{one.text}”", hint=one.text),
            Cell("Held" if one.held else "Did not hold"),
            Cell(f"{one.agreed} of {len(tested.checks)}", one.agreed),
        ]
