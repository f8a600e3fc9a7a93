"""What the analyst has written and chosen for the report, and what follows from it."""

from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Signal

from forensics_app.gui.shell.jobs import Job
from forensics_app.gui.shell.workbench import History, Workbench
from forensics_app.jobs.disclosure import disclosure
from forensics_app.jobs.finalise import blockers
from forensics_app.jobs.scope import Scope
from forensics_app.records.case import WorkEntry
from forensics_app.records.plan import Blocker, Disclosed, Plan, Version
from forensics_app.records.review import Opinions, Profile
from forensics_app.records.search import SearchEntry
from forensics_app.store.case import Case


@dataclass(frozen=True)
class Draft:
    plan: Plan = field(default_factory=Plan)
    opinions: Opinions = field(default_factory=Opinions)
    profile: Profile = field(default_factory=Profile)
    analyst: str = ""


@dataclass(frozen=True)
class Status:
    head: str = ""  # of the custody chain, which moves with every change to the case
    blockers: tuple[Blocker, ...] = ()
    disclosed: tuple[Disclosed, ...] = ()
    versions: tuple[Version, ...] = ()
    searches: tuple[SearchEntry, ...] = ()
    unused: tuple[WorkEntry, ...] = ()  # works that are withheld unless the plan adds them


class Writing(QObject):
    changed = Signal()  # the draft, or whether it can be edited
    status_changed = Signal()

    def __init__(self, bench: Workbench, parent: QObject) -> None:
        super().__init__(parent)
        self.bench = bench
        self.history = History(bench, self)
        self.draft, self.status = Draft(), Status()
        self.before_edit = self.draft  # the latest edit, undo or redo
        self.finalising: Job | None = None
        self._watched = False
        for signal in bench.case_changed, bench.review_changed, bench.purged:
            signal.connect(self._read)
        for signal in bench.jobs.changed, bench.runs_changed:
            signal.connect(self._survey)

    @property
    def editable(self) -> bool:
        """An edit made while the report is being finalised would spoil that."""
        return self.bench.writable and not (self.finalising and self.finalising.active)

    def watch(self, wanted: bool) -> None:
        """The status is worked out only while someone is looking at it."""
        self._watched = wanted
        self._survey()

    def plan(self, **choices: Any) -> bool:
        return self.put(replace(self.draft, plan=replace(self.draft.plan, **choices)))

    def write(self, part: str, name: str, text: str) -> bool:
        """Sets a field of the opinions or of the profile."""
        edited = {part: replace(getattr(self.draft, part), **{name: text})}
        return self.put(replace(self.draft, **edited), typing_in=(part, name))

    def put(self, draft: Draft, typing_in: object = None) -> bool:
        parts = [part for part, value in vars(draft).items() if value != getattr(self.draft, part)]
        return self.history.make(partial(self._save, parts), self.draft, draft, typing_in)

    def _save(self, parts: list[str], draft: Draft) -> None:
        """Saves only the parts that the edit changed, since the name can be set elsewhere too."""
        case = self.bench.case
        with case.transaction():
            for part in parts:
                if part == "analyst":
                    case.matter.edit(analyst=draft.analyst)
                else:
                    getattr(case.review, f"save_{part}")(getattr(draft, part))
        self.before_edit = self.draft
        self.bench.review_changed.emit()

    def _read(self) -> None:
        self.draft = Draft()
        if self.bench.is_open:
            with self.bench.faults_shown():
                self.draft = read_draft(self.bench.case)
        else:
            self._arrive(Status())
        self._survey()

    def _survey(self) -> None:
        self.changed.emit()
        if self._watched and self.bench.is_open:
            self.bench.jobs.fetch(self, partial(_status, self.bench.case), self._arrive)

    def _arrive(self, status: Status) -> None:
        self.status = status
        self.changed.emit()
        self.status_changed.emit()


def read_draft(case: Case) -> Draft:
    review = case.review
    return Draft(review.plan(), review.opinions(), review.profile(), case.matter.get().analyst)


def _status(case: Case) -> Status:
    used = Scope(case, Plan()).used
    return Status(
        case.log.head(),
        tuple(blockers(case)),
        tuple(disclosure(case)),
        tuple(case.versions.select()),
        tuple(case.searches.select()),
        tuple(work for work in case.works.select() if work.id not in used),
    )
