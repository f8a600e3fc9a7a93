"""The review of the run on the bench: verdicts on its descriptions, and its pair's chart."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Signal

from forensics_app.gui.shell.pairing import SIDES, Pairing, Side
from forensics_app.gui.shell.workbench import History
from forensics_app.jobs import elements
from forensics_app.jobs.elements import proposals
from forensics_app.jobs.review import checks, judge, overrule_claim
from forensics_app.records.case import Run
from forensics_app.records.elements import FoundElement
from forensics_app.records.origins import found_for
from forensics_app.records.regions import Place
from forensics_app.records.review import Chart, Check, Element, Proposal, Verdict
from forensics_app.store.case import Case

_NEW = Element("New element", "shared")


@dataclass(frozen=True)
class Review:
    run: Run
    checks: tuple[Check, ...]
    chart: Chart
    proposals: tuple[Proposal, ...]


@dataclass(frozen=True)
class _ChartAt:
    """A chart, and the row to show with it."""

    chart: Chart
    row: int


class Reviewing(QObject):
    """One history covers every run, and an undo brings up what it changed."""

    changed = Signal()

    def __init__(self, pairing: Pairing) -> None:
        super().__init__(pairing)
        self.pairing, self.bench = pairing, pairing.bench
        self.history = History(self.bench, self)
        self.review: Review | None = None
        self.check_id = ""  # the chosen description; by default, the first without a verdict
        self.row = -1  # the chosen row of the chart, in which proposals follow the elements
        self.chart_edited_last = self._is_saving = False
        self._run: Run | None = None
        self.bench.review_changed.connect(self._read_again)
        pairing.changed.connect(self._follow_run)

    @property
    def editable(self) -> bool:
        """Whether anything can be decided, which needs the works in view."""
        return bool(self.review and self.pairing.result and self.bench.writable)

    @property
    def checks(self) -> tuple[Check, ...]:
        """Less the lists, which their claims decide."""
        return tuple(c for c in self.review.checks if not c.parts) if self.review else ()

    @property
    def chart(self) -> Chart:
        return self.review.chart if self.review else Chart()

    @property
    def proposals(self) -> tuple[Proposal, ...]:
        return self.review.proposals if self.review else ()

    @property
    def check(self) -> Check | None:
        return next((check for check in self.checks if check.id == self.check_id), None)

    def choose_check(self, check_id: str) -> None:
        self.history.settling.emit()
        self.check_id = check_id
        self.changed.emit()

    def choose_unchecked(self) -> None:
        """The next description without a verdict, if there is one."""
        ids = [check.id for check in self.checks]
        start = ids.index(self.check_id) if self.check_id in ids else 0
        waiting = (c.id for c in self.checks[start:] + self.checks[:start] if c.verdict is None)
        self.choose_check(next(waiting, ids[start] if ids else ""))

    def choose_row(self, row: int) -> None:
        self.history.settling.emit()
        self.row = row
        self.changed.emit()

    def judge(self, verdict: Verdict | None, reason: str = "") -> bool:
        """Gives the chosen description a verdict, and says whether that was saved."""
        if self.review is None or (check := self.check) is None:
            return False
        judged = replace(check, verdict=verdict, reason=reason.strip())
        return self.history.make(partial(self._save_checks, self.review.run), (check,), (judged,))

    def waiting_beside(self) -> tuple[Check, ...]:
        """The chosen description's fellows that await a verdict. A flagged one needs its own."""
        elements = self.check.elements if self.check else ()
        alike = (check for check in self.checks if elements and check.elements == elements)
        return tuple(check for check in alike if not (check.verdict or check.flags))

    def confirm_element(self) -> bool:
        """As one edit."""
        if self.review is None or not (waiting := self.waiting_beside()):
            return False
        confirmed = tuple(replace(check, verdict="confirmed") for check in waiting)
        return self.history.make(partial(self._save_checks, self.review.run), waiting, confirmed)

    @property
    def rows(self) -> tuple[Element | Proposal, ...]:
        return *self.chart.elements, *self.proposals

    @property
    def chosen(self) -> Element | Proposal | None:
        return self.rows[self.row] if 0 <= self.row < len(self.rows) else None

    def tags(self) -> list[str]:
        """The analyst's elements are numbered. A proposal keeps its "E1", or else is lettered."""
        proposed = (found.id if (found := self.found(p)) else p.letter for p in self.proposals)
        return [*map(str, range(1, len(self.chart.elements) + 1)), *proposed]

    def has_room(self, *sides: Side) -> bool:
        """Whether the chosen row awaits a place in those works. A found element never does."""
        if self.chosen is None or self.found(self.chosen):
            return False
        return not any(getattr(self.chosen, side) for side in sides)

    def add(self, **fields: Any) -> bool:
        return self._append(replace(_NEW, **fields))

    def place(self, places: dict[Side, Place]) -> bool:
        """Gives places to the chosen row if it has room for them, and else to a new element.

        Where the pictures are aligned, a box on one gives the place on the other too.
        """
        fields: dict[str, Any] = {str(side): place for side, place in places.items()}
        has_room = self.has_room(*places)
        for side, other in zip(SIDES, reversed(SIDES), strict=True):
            drawn = places[side].outline if side in places else ()
            is_open = drawn and (not has_room or self.has_room(other))
            if is_open and (outline := elements.counterpart(self.pairing.containment, side, drawn)):
                fields[other] = Place(outline)
        return self.edit(**fields) if has_room else self.add(**fields)

    def accept(self) -> None:
        """Takes the chosen proposal, and goes on to the next."""
        self.history.settling.emit()
        if isinstance(chosen := self.chosen, Proposal):
            chart = elements.added(self.chart, chosen.accepted())
            is_last = self.row == len(self.rows) - 1
            self._edit_chart(chart, len(chart.elements) - 1 if is_last else self.row + 1)

    def accept_all(self) -> None:
        self.history.settling.emit()
        accepted = (proposal.accepted() for proposal in self.proposals)
        self._edit_chart(replace(self.chart, elements=(*self.chart.elements, *accepted)), 0)

    def found(self, chart_row: Element | Proposal | None) -> FoundElement | None:
        """What the run found where a row began."""
        if chart_row is None or self.pairing.result is None:
            return None
        origin = chart_row.key if isinstance(chart_row, Proposal) else chart_row.origin
        return found_for(origin, self.pairing.result.elements)

    def edit(self, **fields: Any) -> bool:
        """Changes the chosen row. To edit a proposal is to take it."""
        if (chosen := self.chosen) is None:
            return False
        with self.bench.faults_shown():
            edited = replace(
                chosen.accepted() if isinstance(chosen, Proposal) else chosen, **fields
            )
            if self.pairing.result is not None:
                edited = elements.decided(self.pairing.result, edited)
            if isinstance(chosen, Proposal):
                return self._append(edited)
            return self._edit_chart(elements.changed(self.chart, self.row + 1, edited), self.row)
        return False

    def strike(self) -> None:
        """Turns a proposal down, or takes an element off the chart."""
        self.history.settling.emit()
        chosen = self.chosen
        if isinstance(chosen, Proposal):
            chart = elements.struck(self.chart, chosen)
        elif chosen is not None:
            chart = elements.removed(self.chart, self.row + 1)
        else:
            return
        self._edit_chart(chart, min(self.row, len(self.rows) - 2))

    def restore(self) -> None:
        self.history.settling.emit()
        self._edit_chart(replace(self.chart, struck=()), -1)

    def can_move(self, step: int) -> bool:
        count = len(self.chart.elements)
        return isinstance(self.chosen, Element) and 0 <= self.row + step < count

    def move(self, step: int) -> None:
        self.history.settling.emit()
        if self.can_move(step):
            number = self.row + 1
            chart = elements.moved(self.chart, number, number + step)
            self._edit_chart(chart, self.row + step)

    def _append(self, element: Element) -> bool:
        chart = elements.added(self.chart, element)
        return self._edit_chart(chart, len(chart.elements) - 1)

    def _edit_chart(self, chart: Chart, row: int) -> bool:
        if self.review is None:
            return False
        before, after = _ChartAt(self.chart, self.row), _ChartAt(chart, row)
        return self.history.make(partial(self._save_chart, self.review.run), before, after)

    def _save_checks(self, run: Run, judged: tuple[Check, ...]) -> None:
        case = self.bench.case
        with case.transaction():
            for check in judged:
                judge(case, run.id, check.id, check.verdict, check.reason)
                if check.overruled and check.verdict == "confirmed":  # an undo brings it back
                    overrule_claim(case, run.id, check.id, check.overruled)
        self._bring_up(run)
        self.check_id, self.chart_edited_last = judged[0].id, False
        self._show_edit(_read(case, run))

    def _save_chart(self, run: Run, edited: _ChartAt) -> None:
        case = self.bench.case
        case.review.save_chart(run.id, edited.chart)
        self._bring_up(run)
        self.row, self.chart_edited_last = edited.row, True
        self._show_edit(_read(case, run))

    def _bring_up(self, run: Run) -> None:
        if self.review is None or self.review.run.id != run.id:
            self.pairing.show(run)
            self.bench.jobs.void(self)

    def _show_edit(self, review: Review) -> None:
        self.review = review
        self.changed.emit()
        self._is_saving = True
        self.bench.review_changed.emit()
        self._is_saving = False

    def _read_again(self) -> None:
        """Another page may have overruled a strike, which an undo here must not wipe out."""

        def arrive(review: Review) -> None:
            if self.review is held and review != held:
                self.history.clear()
                self._arrive(review)

        if (held := self.review) is not None and self.bench.is_open and not self._is_saving:
            self.bench.jobs.fetch(self, partial(_read, self.bench.case, held.run), arrive)

    def _follow_run(self) -> None:
        run = self.pairing.run if self.pairing.run and not self.pairing.run.status else None
        if (run and run.id) == (self._run and self._run.id):
            self.changed.emit()  # its works may have arrived
            return
        if self.bench.is_open:
            self.history.settling.emit()
        self._run, self.review, self.check_id, self.row = run, None, "", -1
        self.bench.jobs.void(self)
        if run is not None:
            self.bench.jobs.fetch(self, partial(_read, self.bench.case, run), self._arrive)
        self.changed.emit()

    def _arrive(self, review: Review) -> None:
        self.review = review
        if self.row < 0 and any(check.elements for check in review.checks):
            self.row = 0
        if self.check is None:
            self.choose_unchecked()
        else:
            self.changed.emit()


def _read(case: Case, run: Run) -> Review:
    return Review(run, checks(case, run.id), case.review.chart(run.id), proposals(case, run.id))
