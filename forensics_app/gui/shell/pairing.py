"""The two works on the bench: their marks, the run that is shown, and starting another."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Literal, NamedTuple

from PIL import Image
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QImage

from forensics_app.gui.shell.jobs import Job
from forensics_app.gui.shell.workbench import History, Workbench
from forensics_app.jobs.analyse import analyse
from forensics_app.jobs.compare import best_parts, case_side, entered, store_run, stored_survey
from forensics_app.jobs.load import analysed_work, load_work
from forensics_app.jobs.references import rerun_of
from forensics_app.jobs.review import checks
from forensics_app.records.alignment import Alignment
from forensics_app.records.case import Run
from forensics_app.records.containment import Containment, MatchedPart
from forensics_app.records.errors import Cancelled, ForensicsError
from forensics_app.records.filtration import Filtration
from forensics_app.records.ladder import Level
from forensics_app.records.progress import Progress, Step
from forensics_app.records.references import References
from forensics_app.records.regions import Marks
from forensics_app.records.request import Request
from forensics_app.records.result import Comparison
from forensics_app.records.review import Check
from forensics_app.records.survey import Survey
from forensics_app.records.work import Picture, Work
from forensics_app.store.case import Case

_SMALLEST_SIDE = 256

Ids = tuple[int | None, int | None]

Side = Literal["a", "b"]
SIDES: tuple[Side, Side] = "a", "b"


class _Inputs(NamedTuple):
    ids: tuple[int, int]  # a page or picture of a file is a work of its own
    works: tuple[Work, Work]
    references: References
    survey: Survey | None


def to_qimage(picture: Image.Image) -> QImage:
    pixels = picture.convert("RGBA").tobytes()
    view = QImage(pixels, *picture.size, 4 * picture.width, QImage.Format.Format_RGBA8888)
    return view.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)


class Pyramid:
    """A picture at several sizes, to paint well at any zoom. Any thread may build it."""

    def __init__(self, picture: Image.Image) -> None:
        self.width, self.height = picture.size
        self._levels = [to_qimage(picture)]
        while max(picture.size) > 2 * _SMALLEST_SIDE:
            picture = picture.reduce(2)
            self._levels.append(to_qimage(picture))

    def at_width(self, pixels: float) -> QImage:
        """The smallest level that need not be enlarged, or else the largest."""
        enough = [level for level in self._levels if level.width() >= pixels]
        return enough[-1] if enough else self._levels[0]


@dataclass(frozen=True, eq=False)
class Loaded:
    """A work, ready to paint."""

    id: int
    work: Work
    pyramid: Pyramid | None


def load(case: Case, work_id: int, digest: str = "", held: Loaded | None = None) -> Loaded:
    """Reads a work, unless `held` is it. With a `digest`, the very form that a run analysed."""
    if held is not None and (not digest or digest == held.work.digest):
        return held
    work = analysed_work(case, work_id, digest) if digest else load_work(case, work_id)
    return Loaded(work_id, work, Pyramid(work.picture) if isinstance(work, Picture) else None)


@dataclass(frozen=True)
class _Read:
    works: tuple[Loaded | None, Loaded | None]
    result: Comparison | None = None
    others: dict[str, int] = field(default_factory=dict)
    checks: dict[str, Check] = field(default_factory=dict)


class Pairing(QObject):
    """A result is only ever held together with the works that it is about."""

    changed = Signal()
    level_changed = Signal()
    verdicts_changed = Signal()
    place_chosen = Signal(float)  # a fraction of the way through A's text
    revealed = Signal()  # the user asked to see the pair, from wherever they are

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.bench = bench
        self.ids: Ids = None, None
        self.works: tuple[Loaded | None, Loaded | None] = None, None
        self.run: Run | None = None
        self.result: Comparison | None = None
        self.others: dict[str, int] = {}  # the run's prior art and controls: work, by digest
        self.checks: dict[str, Check] = {}  # the analyst's verdicts, by identifier
        self.level_number = 0
        self.started: dict[Job, tuple[int, int]] = {}
        self.marks = Marks()  # the analyst's, on this pair
        self.history = History(bench, self)  # of the marks, since the pair was chosen
        self._marked: tuple[int, int] | None = None
        self.changed.connect(self._read_marks)
        bench.case_closing.connect(self.clear)
        bench.purged.connect(self.clear)
        bench.runs_changed.connect(self._resume)
        bench.review_changed.connect(self._read_verdicts)

    @property
    def both(self) -> tuple[int, int] | None:
        a, b = self.ids
        return None if a is None or b is None else (a, b)

    @property
    def comparing(self) -> bool:
        """Whether a run of this pair is under way, or waiting its turn."""
        return any(job.active and pair == self.both for job, pair in self.started.items())

    @property
    def request(self) -> Request:
        """The present settings, with this pair's marks."""
        return replace(self.bench.request, marks=self.marks)

    @property
    def containment(self) -> Containment | None:
        return self.result.containment if self.result else None

    @property
    def parts(self) -> tuple[MatchedPart, ...]:
        return self.containment.parts if self.containment else ()

    @property
    def alignment(self) -> Alignment | None:
        return self.containment.alignment if self.containment else None

    @property
    def filtration(self) -> Filtration | None:
        return self.result.filtration if self.result else None

    @property
    def earlier_names(self) -> list[str]:
        """The labels of `filtration.earlier`."""
        works = self.bench.catalogue.works
        earlier = self.filtration.earlier if self.filtration else ()
        held = (works.get(self.others.get(one.ref.digest, 0)) for one in earlier)
        return [
            work.label if work else one.ref.name for one, work in zip(earlier, held, strict=True)
        ]

    @property
    def rejected(self) -> set[str]:
        return {check.id for check in self.checks.values() if check.verdict == "rejected"}

    @property
    def run_marks(self) -> Marks:
        return self.result.provenance.request.marks if self.result else Marks()

    @property
    def ladder(self) -> tuple[Level, ...]:
        return (self.result and self.result.ladder) or ()

    @property
    def level(self) -> Level | None:
        return self.ladder[self.level_number] if self.ladder else None

    def clear(self) -> None:
        self.bench.jobs.void(self)
        self.bench.jobs.void("verdicts")
        self.started.clear()
        self.ids, self.works, self.run, self.result = (None, None), (None, None), None, None
        self.changed.emit()

    def choose(self, a: int | None, b: int | None) -> None:
        """Shows the latest finished run of the pair, if it has one."""
        runs = [run for run in self.bench.finished_runs if (run.a.id, run.b.id) == (a, b)]
        self._load((a, b), runs[-1] if runs else None)

    def show(self, run: Run) -> None:
        self._load((run.a.id, run.b.id), run)

    def reveal(self, run: Run) -> None:
        self.show(run)
        self.revealed.emit()

    def set_level(self, number: int) -> None:
        if number != self.level_number and 0 <= number < len(self.ladder):
            self.level_number = number
            self.level_changed.emit()

    def mark(self, side: Side, **changes: Any) -> None:
        """Changes fields of one work's marks, as an edit that can be undone."""
        edited = {side: replace(getattr(self.marks, side), **changes)}
        self.history.make(self._save_marks, self.marks, replace(self.marks, **edited))

    def _save_marks(self, marks: Marks) -> None:
        """Saves first, so that a mark which could not be saved is never shown."""
        if self._marked is not None:
            self.bench.case.drafts.save_marks(*self._marked, marks)
            self.marks = marks

    def _read_marks(self) -> None:
        if (pair := self.both) != self._marked:
            self.marks = self.bench.case.drafts.marks(*pair) if pair else Marks()
            self._marked = pair
            self.history.clear()

    def _resume(self) -> None:
        """An empty bench takes up the case's latest run."""
        if self.ids == (None, None) and (runs := self.bench.finished_runs):
            self.show(runs[-1])

    def _load(self, ids: Ids, run: Run | None) -> None:
        case = self.bench.case
        held: dict[int | None, Loaded] = {work.id: work for work in self.works if work}

        def read() -> _Read:
            result = case.runs.result(run.id) if run and not run.status else None
            digests = (
                (result.provenance.a.digest, result.provenance.b.digest) if result else ("", "")
            )
            a, b = (
                None if id is None else load(case, id, digest, held.get(id))
                for id, digest in zip(ids, digests, strict=True)
            )
            if run is None or result is None:
                return _Read((a, b))
            others = {digest: id for id, digest in case.runs.others(run.id).items()}
            return _Read((a, b), result, others, _verdicts(case, run.id))

        self.bench.jobs.void("verdicts")
        self.ids, self.run, self.result = ids, run, None
        self.works = held.get(ids[0]), held.get(ids[1])
        self.changed.emit()
        self.bench.jobs.fetch(self, read, self._arrive)

    def _arrive(self, read: _Read) -> None:
        self.works, self.result = read.works, read.result
        self.others, self.checks = read.others, read.checks
        self.level_number = len(self.ladder) // 2
        self.changed.emit()

    def _read_verdicts(self) -> None:
        def arrive(found: dict[str, Check]) -> None:
            if found != self.checks:
                self.checks = found
                self.verdicts_changed.emit()

        if self.run is not None and not self.run.status and self.bench.is_open:
            read = partial(_verdicts, self.bench.case, self.run.id)
            self.bench.jobs.fetch("verdicts", read, arrive)


def _verdicts(case: Case, run_id: int) -> dict[str, Check]:
    return {check.id: check for check in checks(case, run_id)}


def compare(
    pairing: Pairing,
    a_id: int,
    b_id: int,
    request: Request,
    references: Callable[[Case, int, int], References] | None = None,
) -> None:
    """Starts a run against the prior art and controls now chosen, or else `references`."""
    case, others = pairing.bench.case, references or pairing.bench.others.references

    def gather(progress: Progress) -> _Inputs:
        files = case_side(case, a_id, progress), case_side(case, b_id, progress)
        a, b, survey = best_parts(*files, request, progress, pairing.bench.worker.call)
        ids = entered(case, a), entered(case, b)
        return _Inputs(ids, (a.work, b.work), others(case, *ids), survey)

    title = f"{case.works.get(a_id).label} against {case.works.get(b_id).label}"
    _start_run(pairing, title, a_id, b_id, request, gather)


def run_again(pairing: Pairing, run: Run, title: str, **changes: Any) -> None:
    """Repeats a run with the very works, marks, prior art and controls that it had."""
    case, ids = pairing.bench.case, (run.a.id, run.b.id)

    def gather(_: Progress) -> _Inputs:
        a, b, _request, references = rerun_of(case, run.id)
        return _Inputs(ids, (a, b), references, stored_survey(case, run.id))

    _start_run(pairing, title, *ids, replace(run.request, **changes), gather)


def _start_run(
    pairing: Pairing,
    title: str,
    a_id: int,
    b_id: int,
    request: Request,
    gather: Callable[[Progress], _Inputs],
) -> None:
    """Queues a run. Its result is shown if the pair is still on the bench, and else offered."""
    bench, case = pairing.bench, pairing.bench.case

    def work(progress: Progress) -> Run:
        try:
            if request.only != "distance":  # which needs one model alone
                bench.worker.fetch_models(request.settings.model, progress)
            progress(Step("Reading the works"))
            ids, works, references, survey = gather(progress)
            result = bench.worker.call(
                analyse, *works, request, progress=progress, references=references, survey=survey
            )
        except (Cancelled, ForensicsError) as fault:
            # A report lists every run that was tried, finished or not.
            stopped = isinstance(fault, Cancelled)
            case.runs.add_unfinished(a_id, b_id, request, "cancelled" if stopped else "failed")
            raise
        if ids != (a_id, b_id) and request.marks != Marks():
            case.drafts.save_marks(*ids, request.marks)
        return store_run(case, *ids, *works, result, references)

    def finish(run: Run) -> None:
        if (run.a.id, run.b.id) != (a_id, b_id):
            bench.catalogue.put([run.a, run.b])
        if pairing.both == (a_id, b_id):
            pairing.show(run)
        else:
            bench.tell(f"{title} is finished.", "Show", lambda: pairing.reveal(run))

    pairing.started[bench.jobs.submit(title, work, finish, "model")] = a_id, b_id
    bench.jobs.changed.emit()
