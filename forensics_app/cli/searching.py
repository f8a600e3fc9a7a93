"""The work of `forensics batch`, which is imported only when it runs."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from forensics_app.cli.choosing import Chosen
from forensics_app.cli.comparing import opened_case
from forensics_app.cli.options import ask_password
from forensics_app.cli.references import TypedReferences
from forensics_app.cli.result import HOW_TO_ADMIT
from forensics_app.cli.terminal import paragraph, print_json, say, showing_progress, table, warn
from forensics_app.jobs.add import AddOptions
from forensics_app.jobs.compare import Side, choose_side, entered
from forensics_app.jobs.output import RANKING, check_target, made_from
from forensics_app.jobs.search import (
    Selection,
    near_copies_among,
    opposite_role,
    require_hits,
    search_case,
    search_folder,
    search_references,
    select_folder,
    select_works,
)
from forensics_app.jobs.search_export import export_search, export_unstored, search_json
from forensics_app.records.errors import ForensicsError
from forensics_app.records.progress import Progress
from forensics_app.records.references import NO_REFERENCES, References
from forensics_app.records.report import ReportOptions
from forensics_app.records.search import Form, Search, SearchRequest
from forensics_app.records.work import ReadOptions
from forensics_app.reporting import search_wording as words
from forensics_app.reporting.reliability import cautions
from forensics_app.reporting.wording import percent
from forensics_app.store.case import Case
from forensics_app.validation.published import published_results


@dataclass(frozen=True)
class Searching:
    targets: Mapping[Form, Path]
    layout: ReportOptions
    as_json: bool
    force: bool

    def run(
        self,
        case_path: Path | None,
        work: str,
        portfolio: str,
        request: SearchRequest,
        reading: ReadOptions,
        typed: TypedReferences,
    ) -> None:
        options = AddOptions(request.query_role, reading=reading, ask_password=ask_password)
        with opened_case(case_path) as case, showing_progress() as progress:
            inputs = [Path(work), Path(portfolio)]
            what = RANKING if case else made_from("ranking", inputs)
            inputs += typed.paths
            for target in self.targets.values():
                check_target(target, case, inputs, what, self.force)
                _warn_if_inside(Path(portfolio), target)
            query = choose_side(case, work, Path(work), options, progress)
            for note in (*query.work.notes, *query.notes):
                warn(f"{query.work.name}: {note}", "Note")
            if case is not None:
                query_id, selection = _select(case, query, portfolio, options, progress)
                usual = search_references(case, query_id)
                references = _prior_art(case, typed, usual, reading, progress)
                selection = replace(selection, references=references)
                found = search_case(case.path, query.work, query_id, selection, request, progress)
                self.present_stored(case, case.searches.add(_with_hits(found)).id)
                return
            references = _prior_art(None, typed, NO_REFERENCES, reading, progress)
            found = search_folder(
                query.work, Path(portfolio), request, reading, ask_password, progress, references
            )
            found = _with_hits(replace(found, query=replace(found.query, path=work)))
            self._show(found, "")
            self._export(
                lambda path, form: export_unstored(
                    found, path, form, reading, self.layout, inputs, what, self.force
                )
            )

    def present_stored(self, case: Case, search_id: int) -> None:
        label = case.searches.get(search_id).label
        for target in self.targets.values():
            check_target(target, case, (), RANKING, self.force, [label])
        self._show(case.searches.result(search_id), label)
        self._export(partial(export_search, case, search_id, options=self.layout, force=self.force))

    def _show(self, search: Search, label: str) -> None:
        _name_failures(search)
        if self.as_json:
            print_json(search_json(search, label))
        else:
            _print_ranking(search, label)
        for hit in search.hits:
            for note in hit.work.notes:
                warn(f"{hit.work.name}: {note}", "Note")
        of_hits = (sentence for hit in search.hits for sentence in cautions(hit.result))
        for sentence in dict.fromkeys((*of_hits, *search.warnings)):
            warn(sentence)
        if not all(admitted for _, admitted in near_copies_among(search).values()):
            warn(HOW_TO_ADMIT, "Note")

    def _export(self, export: Callable[[Path, Form], tuple[str, ...]]) -> None:
        for form, path in self.targets.items():
            for sentence in export(path, form):
                warn(sentence)
            warn(str(path), "Wrote")


def _warn_if_inside(folder: Path, target: Path) -> None:
    if os.path.isdir(folder) and target.resolve().is_relative_to(folder.resolve()):  # noqa: PTH112
        warn(f"{target} is inside the portfolio, so a later search will find it there.")


def _select(
    case: Case, query: Side, portfolio: str, options: AddOptions, progress: Progress
) -> tuple[int, Selection]:
    if os.path.isdir(portfolio):  # noqa: PTH112 (a name need not be a valid path)
        query_id, options = entered(case, query), replace(options, role=opposite_role(options.role))
        return query_id, select_folder(case, Path(portfolio), options, progress)
    if not (works := case.works.select(portfolio=portfolio)):
        raise ForensicsError(
            f"{portfolio} is neither a folder nor a portfolio of {case.path}; "
            "check the name, or list the works with `forensics works`."
        )
    query_id = entered(case, query)
    return query_id, select_works(case, portfolio, works, query_id)


def _prior_art(
    case: Case | None,
    typed: TypedReferences,
    usual: References,
    reading: ReadOptions,
    progress: Progress,
) -> References:
    references = Chosen(case, typed, reading, (), progress).instead_of(usual)
    for file in references.prior_art.unread if references.prior_art else ():
        warn(file.reason, "Not prior art")
    return references


def _with_hits(search: Search) -> Search:
    if not search.hits and search.counts["failed"] > 1:
        _name_failures(search)
    return require_hits(search)


def _name_failures(search: Search) -> None:
    for one in search.left_out:
        if one.outcome == "failed":
            named = one.work.name in one.reason
            warn(one.reason if named else f"{one.work.name}: {one.reason}", "Skipped")


def _print_ranking(search: Search, label: str) -> None:
    rows = (
        (
            str(rank),
            words.title(hit.work),
            f"{hit.distance:.3f}",
            words.finding(hit),
            *(percent(s) for s in (hit.containment.share_of_a, hit.containment.share_of_b)),
            "-" if hit.screen_score is None else f"{hit.screen_score:,}",
        )
        for rank, hit in enumerate(search.hits, 1)
    )
    table(("Rank", "Work", "Distance", "Finding", "Of A", "Of B", "Screen score"), rows)
    say()
    paragraph(f"{words.counts_sentence(search)} {words.sides_sentence(search)}")
    if search.prior_art:
        paragraph(words.prior_art_sentence(search))
    for hit in search.hits:
        if hit.near_identical and hit.best_of_group:
            paragraph(f"{hit.work.name}: {words.group_sentence(hit)}")
    paragraph(words.ORDER)
    paragraph(" ".join(words.baseline_sentences(search)))
    paragraph(" ".join(words.miss_sentences(search, published_results())))
    if label:
        paragraph(f"Stored as search {label}.")
