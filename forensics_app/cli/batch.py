"""`forensics batch` and `forensics searches`."""

import os
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from forensics_app.cli.options import (
    AsJson,
    CasePath,
    Force,
    argument,
    ask_password,
    check_outside,
    expand,
    model_settings,
    open_case,
    open_or_create,
    path_option,
    read_options,
    report_options,
    search_id,
)
from forensics_app.cli.references import TypedReferences, read_references, typed_prior_art
from forensics_app.cli.runs import HOW_TO_ADMIT
from forensics_app.cli.terminal import (
    paragraph,
    print_json,
    say,
    showing_progress,
    table,
    warn,
    warn_each,
)
from forensics_app.jobs.output import RANKING, check_target, made_from
from forensics_app.records.errors import ForensicsError
from forensics_app.records.references import NO_REFERENCES, References
from forensics_app.records.report import ReportOptions
from forensics_app.records.request import Settings
from forensics_app.records.search import Form, Hit, QueryRole, Search, SearchRequest
from forensics_app.records.work import ReadOptions
from forensics_app.reporting.wording import percent

if TYPE_CHECKING:
    from forensics_app.store.case import Case


_USUAL = SearchRequest()
_Targets = dict[Form, Path]
_target = partial(path_option, panel="Export")
RayAddress = Annotated[
    str,
    typer.Option(
        "--ray",
        metavar="ADDRESS",
        help="Send the works to this Ray cluster of your own.",
        show_default=False,
    ),
]


def exports(
    pdf: Annotated[Path | None, _target("Write a PDF, with pictures.")] = None,
    csv: Annotated[Path | None, _target("Write CSV.")] = None,
    xlsx: Annotated[Path | None, _target("Write a workbook that lists every file.")] = None,
) -> _Targets:
    asked: dict[Form, Path | None] = {"csv": csv, "xlsx": xlsx, "pdf": pdf}
    targets = {form: path for form, path in asked.items() if path is not None}
    if len({path.resolve() for path in targets.values()}) < len(targets):
        raise typer.BadParameter("give each export a file of its own.")
    return targets


@expand(
    references=typed_prior_art,
    settings=model_settings,
    reading=read_options,
    targets=exports,
    layout=report_options,
)
def batch(
    work: Annotated[str, argument("WORK", "The work to look for.")],
    portfolio: Annotated[str, argument("PORTFOLIO", "The works to search.")],
    references: TypedReferences,
    settings: Settings,
    reading: ReadOptions,
    targets: _Targets,
    layout: ReportOptions,
    case_path: Annotated[
        Path | None, path_option("Keep the works and the search here.", "--case", metavar="CASE")
    ] = None,
    query_role: Annotated[
        QueryRole | None,
        typer.Option(help="Whose work WORK is. By default, its role in the case, or else accused."),
    ] = None,
    top: Annotated[
        int,
        typer.Option(min=1, metavar="K", help="Describe this many works. Every match is listed."),
    ] = _USUAL.top,
    exhaustive: Annotated[
        bool, typer.Option("--exhaustive", help="Analyse every work, however long that takes.")
    ] = False,
    baseline: Annotated[
        int,
        typer.Option(
            min=0, metavar="N", help="Measure N unmatched works, 19 or more, to judge distances by."
        ),
    ] = _USUAL.baseline,
    cluster: RayAddress = "",
    as_json: AsJson = False,
    force: Force = False,
) -> None:
    """Search a portfolio for one work. A search that was stopped goes on where it left off.

    WORK is a file and PORTFOLIO a folder. With --case, a label and a portfolio's name serve too,
    and the case's prior art is used unless you say otherwise.
    """
    from forensics_app.jobs import search as job
    from forensics_app.jobs.add import AddOptions
    from forensics_app.jobs.compare import choose_side, entered
    from forensics_app.jobs.search_export import export_unstored

    def prior_art(usual: References) -> References:
        chosen = read_references(case, references, reading, (), progress)(usual)
        for file in chosen.prior_art.unread if chosen.prior_art else ():
            warn(file.reason, "Not prior art")
        return chosen

    def with_hits(search: Search) -> Search:
        if not search.hits and search.counts["failed"] > 1:
            _name_failures(search)
        return job.require_hits(search)

    role = query_role or _USUAL.query_role
    request = SearchRequest(settings, role, top, exhaustive, baseline, cluster)
    options = AddOptions(request.query_role, reading=reading, ask_password=ask_password)
    folder, is_folder = Path(portfolio), os.path.isdir(portfolio)  # noqa: PTH112 (any name may come)
    inputs = [Path(work), folder, *references.paths]
    with open_or_create(case_path) as case, showing_progress() as progress:
        what = RANKING if case else made_from("ranking", [Path(work), folder])
        for target in targets.values():
            check_target(target, case, inputs, what, force)
            check_outside(target, [folder, *references.paths])
        query = choose_side(case, work, Path(work), options, progress)
        warn_each((*query.work.notes, *query.notes), "Note", query.work.name)
        if case is None:
            chosen = prior_art(NO_REFERENCES)
            found = job.search_folder(
                query.work, folder, request, reading, ask_password, progress, chosen, Path(work)
            )
            found = with_hits(replace(found, query=replace(found.query, path=work)))
            _show(found, "", as_json)
            for form, path in targets.items():
                warn_each(export_unstored(found, path, form, reading, layout, inputs, what, force))
                warn(str(path), "Wrote")
            return
        if not is_folder and not (works := case.works.select(portfolio=portfolio)):
            raise ForensicsError(
                f"{portfolio} is neither a folder nor a portfolio of {case.path}; "
                "check the name, or list the works with `forensics works`."
            )
        query_id = entered(case, query)
        if query_role is None and case.works.get(query_id).role == "claimant":
            request = replace(request, query_role="claimant")
        if is_folder:
            options = replace(options, role=job.opposite_role(request.query_role))
            selection = job.select_folder(case, folder, options, progress)
        else:
            selection = job.select_works(case, portfolio, works, query_id)
        selection = replace(selection, references=prior_art(job.search_references(case, query_id)))
        job.record_sending(case, query_id, selection, request)
        found = job.search_case(case.path, query.work, query_id, selection, request, progress)
        _present(case, case.searches.add(with_hits(found)).id, targets, layout, as_json, force)


@expand(targets=exports, layout=report_options)
def searches(
    path: CasePath,
    targets: _Targets,
    layout: ReportOptions,
    search: Annotated[str | None, argument("[SEARCH]", "Show this one, such as S2.")] = None,
    as_json: AsJson = False,
    force: Force = False,
) -> None:
    """List the searches made in a case, or show or export one. No model is loaded."""
    if targets and search is None:
        raise typer.BadParameter("name the search to export, such as S1.")
    number = None if search is None else search_id(search)

    from forensics_app.cli import cross
    from forensics_app.jobs.search_export import entry_json, reruns

    with open_case(path, write=bool(targets)) as case:
        if number is not None:
            present = cross.present if case.searches.is_schedule(number) else _present
            present(case, number, targets, layout, as_json, force)
        elif as_json:
            print_json([entry_json(one) for one in case.searches.select()])
        elif listed := case.searches.select():
            again = reruns(case)
            rows = (
                (
                    s.label,
                    f"{s.at:%Y-%m-%d %H:%M}",
                    s.query,
                    s.portfolio,
                    f"{s.found:,}",
                    again.get(s.id, ""),
                )
                for s in listed
            )
            table(("Search", "Time (UTC)", "Query", "Portfolio", "Files", "Rerun"), rows)
        else:
            say("The case has no searches yet.")


def _present(
    case: "Case", number: int, targets: _Targets, layout: ReportOptions, as_json: bool, force: bool
) -> None:
    """Shows a stored search, and exports it."""
    from forensics_app.jobs.search_export import export_search

    label = case.searches.get(number).label
    for target in targets.values():
        check_target(target, case, (), RANKING, force, [label])
    _show(case.searches.result(number), label, as_json)
    for form, path in targets.items():
        warn_each(export_search(case, number, path, form, options=layout, force=force))
        warn(str(path), "Wrote")


def _show(search: Search, label: str, as_json: bool) -> None:
    from forensics_app.jobs.search import near_copies_among
    from forensics_app.jobs.search_export import search_json
    from forensics_app.reporting.reliability import cautions

    _name_failures(search)
    if as_json:
        print_json(search_json(search, label))
    else:
        _print_ranking(search, label)
    for hit in search.hits:
        warn_each(hit.work.notes, "Note", hit.work.name)
    of_hits = (sentence for hit in search.hits for sentence in cautions(hit.result))
    warn_each(dict.fromkeys((*of_hits, *search.cautions)))
    if not all(admitted for _, admitted in near_copies_among(search).values()):
        warn(HOW_TO_ADMIT, "Note")


def _name_failures(search: Search) -> None:
    for one in search.left_out:
        if one.outcome == "failed":
            named = one.work.name in one.reason
            warn(one.reason if named else f"{one.work.name}: {one.reason}", "Skipped")


def _pages(hit: Hit, search: Search) -> str:
    places = (use.b if search.request.query_role == "claimant" else use.a for use in hit.uses)
    return ", ".join(dict.fromkeys(str(place.page) for place in places if place.page)) or "-"


def _print_ranking(search: Search, label: str) -> None:
    from forensics_app.reporting import search_wording as words
    from forensics_app.validation.published import published_results

    rows = (
        (
            str(rank),
            words.title(hit.work),
            _pages(hit, search),
            "-" if hit.distance is None else f"{hit.distance:.3f}",
            words.finding(hit),
            *(percent(s) for s in (hit.containment.share_of_a, hit.containment.share_of_b)),
            "-" if hit.screen_score is None else f"{hit.screen_score:,}",
        )
        for rank, hit in enumerate(search.hits, 1)
    )
    table(("Rank", "Work", "Pages", "Distance", "Finding", "Of A", "Of B", "Screen score"), rows)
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
