"""`forensics elements`."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

import typer

from forensics_app.cli.marks import typed_outline, typed_span
from forensics_app.cli.options import (
    AsJson,
    CasePath,
    argument,
    given_fields,
    is_number,
    listed,
    open_case,
    option,
    run_id,
)
from forensics_app.cli.terminal import heading, print_json, say, table
from forensics_app.jobs.shapes import elements_json, proposal_json
from forensics_app.records.errors import ForensicsError
from forensics_app.records.regions import Place, bounds
from forensics_app.records.review import Chart, Element, Proposal, Standing
from forensics_app.records.work import Picture

if TYPE_CHECKING:
    from forensics_app.store.case import Case


_PLACE = "Where it is in {}: a box or an outline's corners, or lines or pages. Empty clears it."


def elements(
    path: CasePath,
    run: Annotated[str, argument("RUN", "A run of the two works, such as R2.")],
    accept: Annotated[
        list[str] | None, option("Edit", "Take up proposals, as in a,c.", metavar="LETTERS")
    ] = None,
    add: Annotated[str | None, option("Edit", "Add your own element.", metavar="NAME")] = None,
    edit: Annotated[int | None, option("Edit", "Change an element.", metavar="NUMBER")] = None,
    strike: Annotated[
        list[str] | None, option("Edit", "Strike elements or proposals: 2,b.", metavar="ITEMS")
    ] = None,
    restore: Annotated[bool, option("Edit", "Propose the struck ones again.", "--restore")] = False,
    name: Annotated[str | None, option("Element", "What it is, in a few words.")] = None,
    standing: Annotated[Standing | None, option("Element", "Your decision.")] = None,
    reason: Annotated[str | None, option("Element", "Why. The report prints it.")] = None,
    in_a: Annotated[str | None, option("Element", _PLACE.format("A"), metavar="PLACE")] = None,
    in_b: Annotated[str | None, option("Element", _PLACE.format("B"), metavar="PLACE")] = None,
    to: Annotated[int | None, option("Element", "Give it this number.", metavar="NUMBER")] = None,
    as_json: AsJson = False,
) -> None:
    """Show or edit the element chart of two works. Only what you accept or add is printed."""
    words = {"name": name, "standing": standing, "reason": reason}
    letters = listed(accept)
    chosen = sum(one is not None for one in (letters or None, add, edit))
    if chosen > 1:
        raise typer.BadParameter("give one of --accept, --add and --edit at a time.")
    if not chosen and any(one is not None for one in (*words.values(), in_a, in_b, to)):
        raise typer.BadParameter("say which element is meant, with --accept, --add or --edit.")
    if len(letters) > 1 and any(one is not None for one in (name, in_a, in_b, to)):
        raise typer.BadParameter("a name, a place or a number suits one proposal; accept it alone.")
    if add is not None and standing is None:
        raise typer.BadParameter("say whether it is shared, different or stock, with --standing.")
    number = run_id(run)

    from forensics_app.jobs import elements as job

    def take(letter: str) -> Proposal:
        if letter.lower() not in offered:
            label = case.runs.get(number).label
            raise ForensicsError(
                f"{label} has no open proposal {letter}; `forensics elements` lists them."
            )
        return offered.pop(letter.lower())

    def edited(before: Chart) -> Chart:
        """Applies the options. Their numbers are those that were last listed, but for `to`."""
        fields = {field: typed.strip() for field, typed in given_fields(words).items()}
        for side, typed in given_fields({"a": in_a, "b": in_b}).items():
            fields[side] = _place(case, number, side, typed) if typed.strip() else None
        result = case.runs.result(number)
        chart, new = before, [take(letter).accepted() for letter in letters]
        for element in new if add is None else [Element(add.strip(), fields["standing"])]:
            chart = job.added(chart, job.decided(result, replace(element, **fields)))
        if edit is not None:
            element = replace(job.numbered(chart, edit), **fields)
            chart = job.changed(chart, edit, job.decided(result, element))
        struck = {int(item) for item in listed(strike) if is_number(item)}
        if edit in struck:
            raise ForensicsError(f"Element {edit} cannot be both edited and struck; choose one.")
        for one in sorted(struck, reverse=True):
            job.numbered(before, one)
            chart = job.removed(chart, one)
        for letter in (item for item in listed(strike) if not is_number(item)):
            chart = job.struck(chart, take(letter))
        if to is not None:
            now = len(chart.elements) if edit is None else edit - sum(n < edit for n in struck)
            chart = job.moved(chart, now, to)
        return chart

    is_edit = bool(chosen or strike or restore)
    with open_case(path, write=is_edit) as case:
        if is_edit:
            with case.transaction():
                if restore:
                    case.review.save_chart(number, replace(case.review.chart(number), struck=()))
                offered = {proposal.letter: proposal for proposal in job.proposals(case, number)}
                case.review.save_chart(number, edited(case.review.chart(number)))
        _show_chart(case, number, job.proposals(case, number), as_json)


def _place(case: "Case", run_id: int, side: str, typed: str) -> Place:
    from forensics_app.jobs.elements import passage
    from forensics_app.jobs.load import analysed_work

    digest = getattr(case.runs.result(run_id).provenance, side).digest
    work = analysed_work(case, getattr(case.runs.get(run_id), side).id, digest)
    if isinstance(work, Picture):
        return Place(typed_outline(typed))
    return passage(work, typed_span(typed, work))


def _show_chart(case: "Case", run_id: int, proposals: Sequence[Proposal], as_json: bool) -> None:
    run, chart = case.runs.get(run_id), case.review.chart(run_id)
    if as_json:
        offered = [proposal_json(proposal) for proposal in proposals]
        print_json({"elements": elements_json(chart.elements), "proposals": offered})
        return
    heading(f"Your chart of {run.a.label} (A) and {run.b.label} (B)")
    if chart.elements:
        rows = (
            (str(number), one.name, _standing(one), _where(one), one.reason or "NO REASON YET")
            for number, one in enumerate(chart.elements, 1)
        )
        table(("", "Element", "Standing", "Where", "Reason"), rows, wrap=True)
    else:
        say("It is empty. Use --accept or --add, with --reason.")
    if proposals:
        heading("Proposed by the product, and not printed")
        rows = ((one.letter, one.name, one.standing, _where(one), one.basis) for one in proposals)
        table(("", "Element", "Standing", "Where", "Basis"), rows, wrap=True)


def _standing(element: Element) -> str:
    return "shared, overruling the prior art" if element.overruled else element.standing


def _where(item: Element | Proposal) -> str:
    places = (("A", item.a), ("B", item.b))
    return "; ".join(f"{letter} {_worded(place)}" for letter, place in places if place)


def _worded(place: Place) -> str:
    if not place.outline:
        return place.citation
    box = bounds(place.outline)
    return ",".join(f"{edge:.2f}" for edge in (box.left, box.top, box.right, box.bottom))
