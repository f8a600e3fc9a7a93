"""The two works on the bench: their marks, the run that is shown, and starting another."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Literal

from PIL import Image
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QImage

from forensics_app.gui.shell.jobs import Job
from forensics_app.gui.shell.workbench import History, Workbench
from forensics_app.jobs.analyse import analyse
from forensics_app.jobs.compare import store_run
from forensics_app.jobs.load import analysed_work, load_work
from forensics_app.jobs.review import checks
from forensics_app.records.alignment import Alignment
from forensics_app.records.case import Run
from forensics_app.records.containment import Containment, MatchedPart
from forensics_app.records.errors import Cancelled, ForensicsError
from forensics_app.records.filtration import Filtration
from forensics_app.records.ladder import Level
from forensics_app.records.progress import Progress, Step
from forensics_app.records.references import References
from forensics_app.records.regions import Box, Marks, Outline, Span, WorkMarks
from forensics_app.records.request import Request
from forensics_app.records.result import Comparison
from forensics_app.records.review import Check
from forensics_app.records.work import Work
from forensics_app.store.case import Case

_SMALLEST_SIDE = 256

Ids = tuple[int | None, int | None]

Side = Literal["a", "b"]
SIDES: tuple[Side, Side] = "a", "b"

_Inputs = tuple[Work, Work, Request, References]


def to_qimage(picture: Image.Image) -> QImage:
    pixels = picture.convert("RGBA").tobytes()
    view = QImage(pixels, *picture.size, 4 * picture.width, QImage.Format.Format_RGBA8888)
    return view.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)


class Pyramid:
    """May be built on any thread."""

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
    """With a `digest`, the very form that a run analysed. `held` saves reading it again."""
    if held is not None and (not digest or digest == held.work.digest):
        return held
    work = analysed_work(case, work_id, digest) if digest else load_work(case, work_id)
    return Loaded(work_id, work, None if work.picture is None else Pyramid(work.picture))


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
        works, earlier = (
            self.bench.catalogue.works,
            self.filtration.earlier if self.filtration else (),
        )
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

    def set_complexity(self, nats: float) -> None:
        gaps = [abs(level.complexity - nats) for level in self.ladder]
        if gaps:
            self.set_level(gaps.index(min(gaps)))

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


@dataclass(frozen=True)
class Listed:
    """One mark in words, with its work's marks as they would be without it."""

    side: Side
    words: str
    without: WorkMarks


class Marking(QObject):
    """Each pair of works has its own marks. Undo reaches back to when the pair was chosen."""

    changed = Signal()

    def __init__(self, pairing: Pairing) -> None:
        super().__init__(pairing)
        self._pairing = pairing
        self._pair: tuple[int, int] | None = None
        self.marks = Marks()
        self.history = History(pairing.bench, self)
        self.history.changed.connect(self.changed)
        pairing.changed.connect(self._follow_pair)

    def of(self, side: Side) -> WorkMarks:
        return self.marks.a if side == "a" else self.marks.b

    def set_region(self, side: Side, box: Box) -> None:
        self.put(side, replace(self.of(side), region=box))

    def add_mask(self, side: Side, box: Box) -> None:
        self.put(side, replace(self.of(side), masks=(*self.of(side).masks, box)))

    def set_outline(self, side: Side, outline: Outline) -> None:
        self.put(side, replace(self.of(side), outline=outline))

    def exclude(self, side: Side, span: Span) -> None:
        self.put(side, replace(self.of(side), excluded=(*self.of(side).excluded, span)))

    def put(self, side: Side, marks: WorkMarks) -> None:
        self.put_all(replace(self.marks, **{side: marks}))

    def put_all(self, marks: Marks) -> None:
        self.history.make(self._save, self.marks, marks)

    def listed(self) -> list[Listed]:
        return [
            Listed(side, f"{side.upper()}: {words}", without)
            for side, loaded in zip(SIDES, self._pairing.works, strict=True)
            for words, without in _each_mark(self.of(side), (loaded and loaded.work.text) or "")
        ]

    def _save(self, marks: Marks) -> None:
        """Saves first, so that a mark which could not be saved is never shown."""
        if self._pair is not None:
            self._pairing.bench.case.drafts.save_marks(*self._pair, marks)
            self.marks = marks

    def _follow_pair(self) -> None:
        if (pair := self._pairing.both) != self._pair:
            self.marks = self._pairing.bench.case.drafts.marks(*pair) if pair else Marks()
            self._pair = pair
            self.history.clear()


def _each_mark(marks: WorkMarks, text: str) -> list[tuple[str, WorkMarks]]:
    found = []
    if marks.region:
        found.append(("region", replace(marks, region=None)))
    if marks.outline:
        found.append(("corrected outline", replace(marks, outline=None)))
    for n, mask in enumerate(marks.masks):
        others = marks.masks[:n] + marks.masks[n + 1 :]
        found.append((f"mask {mask.label}".strip(), replace(marks, masks=others)))
    for n, span in enumerate(marks.excluded):
        opening = " ".join(text[span.start : span.end][:80].split()[:6])
        rest = marks.excluded[:n] + marks.excluded[n + 1 :]
        found.append((f"excluded “{opening}…”", replace(marks, excluded=rest)))
    return found


def compare(
    pairing: Pairing,
    a_id: int,
    b_id: int,
    request: Request,
    references: Callable[[Case, int, int], References] | None = None,
) -> None:
    """Against the prior art and controls that are chosen now, unless `references` gives others."""
    case, others = pairing.bench.case, references or pairing.bench.others.references

    def gather() -> _Inputs:
        return load_work(case, a_id), load_work(case, b_id), request, others(case, a_id, b_id)

    title = f"{case.works.get(a_id).label} against {case.works.get(b_id).label}"
    start_run(pairing, title, a_id, b_id, gather)


def start_run(
    pairing: Pairing, title: str, a_id: int, b_id: int, gather: Callable[[], _Inputs]
) -> None:
    """The result is shown if its pair is still on the bench, and is offered otherwise."""
    bench, case = pairing.bench, pairing.bench.case

    def work(progress: Progress) -> Run:
        progress(Step("Reading the works"))
        a, b, request, references = gather()
        try:
            if request.only != "distance":  # which needs one model alone
                bench.worker.fetch_models(request.settings.model, progress)
            result = bench.worker.call(
                analyse, a, b, request, progress=progress, references=references
            )
        except (Cancelled, ForensicsError) as fault:
            # A report lists every run that was tried, finished or not.
            stopped = isinstance(fault, Cancelled)
            case.runs.add_unfinished(a_id, b_id, request, "cancelled" if stopped else "failed")
            raise
        return store_run(case, a_id, b_id, a, b, result, references)

    def finish(run: Run) -> None:
        if pairing.both == (a_id, b_id):
            pairing.show(run)
        else:
            bench.tell(f"{title} is finished.", "Show", lambda: pairing.reveal(run))

    pairing.started[bench.jobs.submit(title, work, finish, "model")] = a_id, b_id
    bench.jobs.changed.emit()
