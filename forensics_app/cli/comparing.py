"""The work of `forensics compare`, which is imported only when it runs."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from forensics_app.cli.choosing import Chosen
from forensics_app.cli.marks import TypedMarks
from forensics_app.cli.options import ask_password
from forensics_app.cli.references import TypedReferences
from forensics_app.cli.result import show_cautions, show_result
from forensics_app.cli.terminal import print_json, say, showing_progress, warn
from forensics_app.intake.pairs import Pair
from forensics_app.jobs.add import AddOptions
from forensics_app.jobs.analyse import analyse
from forensics_app.jobs.compare import Side, choose_side, cite_run, keep, keep_run, usual_references
from forensics_app.jobs.output import DRAFT, check_target, made_from
from forensics_app.jobs.planning import plan_for
from forensics_app.jobs.references import rerun_of
from forensics_app.jobs.report import export_report, export_without_case
from forensics_app.jobs.shapes import SCHEMA_VERSION, comparison_json
from forensics_app.records.case import Role, Run
from forensics_app.records.errors import ForensicsError
from forensics_app.records.progress import Progress
from forensics_app.records.references import References
from forensics_app.records.regions import Marks
from forensics_app.records.report import CitedComparison, ReportOptions
from forensics_app.records.request import Request
from forensics_app.records.work import ReadOptions
from forensics_app.store.case import Case


@dataclass(frozen=True)
class Comparing:
    request: Request
    marks: tuple[TypedMarks, TypedMarks]
    references: TypedReferences
    reading: ReadOptions
    as_json: bool
    pdf: Path | None
    layout: ReportOptions
    force: bool

    def run(self, case_path: Path | None, pairs: Sequence[Pair], table: Path | None = None) -> None:
        """From a `table`, a pair that cannot be read is skipped. A fault of the model ends all."""
        with opened_case(case_path) as case, showing_progress() as progress:
            works = [path for pair in pairs for path in (pair.a, pair.b)]
            inputs = [*works, *self.references.paths, *([table] if table else [])]
            what = DRAFT if case else made_from("report", works)
            if self.pdf is not None:
                check_target(self.pdf, case, inputs, what, self.force)
            chosen, finished, for_pdf, run_ids = None, 0, [], []
            for pair in pairs:
                try:
                    a = self._side(case, pair.a_text, pair.a, "claimant", progress)
                    b = self._side(case, pair.b_text, pair.b, "accused", progress)
                except ForensicsError as fault:
                    if table is None:
                        raise
                    self._skip(pair, fault)
                    continue
                marks = Marks(self.marks[0].on(a.work), self.marks[1].on(b.work))
                # After the first pair is read, so that a mistyped name adds no folder to the case.
                chosen = chosen or Chosen(case, self.references, self.reading, pairs, progress)
                references = chosen.instead_of(usual_references(case, a, b))
                request = replace(self.request, marks=marks)
                cited, run = self._compare(case, a, b, request, references, progress)
                self._show(cited, is_first=not finished)
                finished += 1
                if run is not None:
                    run_ids.append(run.id)
                elif self.pdf is not None:
                    for_pdf.append(cited)
            if not finished:
                raise ForensicsError(f"No pair of {table} could be read; fix those named above.")
            if case is not None:
                self._report(case, run_ids, progress)
            elif self.pdf is not None:
                arguments = self.pdf, self.layout, progress, inputs, what, self.force
                self._announce(export_without_case(for_pdf, *arguments))

    def rerun(self, case_path: Path, run_id: int) -> None:
        """The run's own prior art and controls serve, where no others were asked for."""
        with Case.open(case_path) as case, showing_progress() as progress:
            if self.pdf is not None:
                check_target(self.pdf, case, self.references.paths, DRAFT, self.force)
            run, (a, b, request, usual) = case.runs.get(run_id), rerun_of(case, run_id)
            settings = replace(request.settings, device=self.request.settings.device)
            request = replace(request, settings=settings, sensitivity=self.request.sensitivity)
            references = Chosen(case, self.references, self.reading, (), progress).instead_of(usual)
            sides = Side(a, run.a), Side(b, run.b)
            cited, again = self._compare(case, *sides, request, references, progress)
            self._show(cited, is_first=True)
            assert again is not None
            self._report(case, [again.id], progress)

    def _side(
        self, case: Case | None, typed: str, path: Path, role: Role, progress: Progress
    ) -> Side:
        options = AddOptions(role, reading=self.reading, ask_password=ask_password)
        return choose_side(case, typed, path, options, progress)

    def _skip(self, pair: Pair, fault: ForensicsError) -> None:
        warn(f"line {pair.line}: {fault}", "Skipped")
        if self.as_json:  # so that the lines still answer to the pairs
            print_json({"schema_version": SCHEMA_VERSION, "error": str(fault)})

    def _compare(
        self,
        case: Case | None,
        a: Side,
        b: Side,
        request: Request,
        references: References,
        progress: Progress,
    ) -> tuple[CitedComparison, Run | None]:
        result = analyse(a.work, b.work, request, progress, references)
        run = keep_run(case, a, b, result, references) if case else None
        cited = cite_run(run, a, b, result) if run else keep(None, a, b, result, references)
        if self.references.controls is not None and result.controls is None:
            warn("There is no distance, layout or order of events to rank among controls.", "Note")
        if self.references.prior_art is not None and result.filtration is None:
            warn("Prior art has no bearing on a distance, and was not used.", "Note")
        for side in (a, b):
            for note in (*side.work.notes, *side.notes):
                warn(f"{side.work.name}: {note}", "Note")
        if cited.a.role == "accused" and cited.b.role == "claimant":
            warn("A is the accused work here and B the claimant’s; the usual order is the reverse.")
        return cited, run

    def _show(self, cited: CitedComparison, is_first: bool) -> None:
        if self.as_json:
            print_json(comparison_json(cited.result, cited.run))
        else:
            if not is_first:
                say()
            show_result(cited.result, (cited.a.label, cited.b.label), cited.run)
        show_cautions(cited.result)

    def _report(self, case: Case, run_ids: list[int], progress: Progress) -> None:
        if self.pdf is not None:
            plan = plan_for(self.layout, run_ids)
            self._announce(export_report(case, self.pdf, plan, progress, self.force))

    def _announce(self, warnings: Sequence[str]) -> None:
        for sentence in warnings:
            warn(sentence)
        warn(str(self.pdf), "Report")


@contextmanager
def opened_case(path: Path | None) -> Iterator[Case | None]:
    """A case that is made here is removed again if no work comes to be stored in it."""
    if path is None:
        yield None
    elif path.exists():
        with Case.open(path) as case:
            yield case
    else:
        with Case.create(path) as case:
            try:
                yield case
            finally:
                is_empty = not case.works.count()
                case.close()
                if is_empty:
                    path.unlink()
                else:
                    warn(f"{path} did not exist, and was created.", "Note")
