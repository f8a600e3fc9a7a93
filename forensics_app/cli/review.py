"""`forensics review`."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Annotated, Any

import typer

from forensics_app.cli.cross import print_rows
from forensics_app.cli.options import (
    AsJson,
    CasePath,
    argument,
    is_number,
    listed,
    open_case,
    option,
    run_id,
    search_id,
)
from forensics_app.cli.terminal import heading, paragraph, print_json, say, table
from forensics_app.records.case import Run
from forensics_app.records.codec import to_plain
from forensics_app.records.errors import ForensicsError
from forensics_app.records.review import Check, Flag
from forensics_app.reporting.wording import count, finding_label, series

if TYPE_CHECKING:
    from forensics_app.store.case import Case


Decisions = Mapping[Any, list[str] | None]
"""What was typed for each verdict or mark. None takes one back."""

_FLAGS: dict[Flag, str] = {
    "name": "may name an artist or a title",
    "style": "makes a claim about style",
}


def _decision(panel: str, text: str, metavar: str) -> Any:
    return option(panel, f"{text} May be repeated.", metavar=metavar)


def review(
    path: CasePath,
    subject: Annotated[str | None, argument("[RUN|SEARCH]", "Such as R2 or S1.")] = None,
    confirm: Annotated[
        list[str] | None,
        _decision("Descriptions", "True of the works: C1,C2 or “rest”, the unflagged.", "IDS"),
    ] = None,
    reject: Annotated[
        list[str] | None, _decision("Descriptions", "As in A2=“It is a dog.”", "IDS=REASON")
    ] = None,
    overrule: Annotated[
        list[str] | None,
        _decision("Descriptions", "The prior art does not show it: C2=REASON.", "IDS=REASON"),
    ] = None,
    each: Annotated[
        bool, option("Descriptions", "Ask about each one that awaits a verdict.", "--each")
    ] = False,
    relevant: Annotated[
        list[str] | None, _decision("Hits", "Mark hits by rank: 1,2 or 1=REASON.", "RANKS")
    ] = None,
    irrelevant: Annotated[list[str] | None, _decision("Hits", "Likewise.", "RANKS")] = None,
    unsure: Annotated[list[str] | None, _decision("Hits", "Likewise.", "RANKS")] = None,
    clear: Annotated[
        list[str] | None, typer.Option(metavar="IDS", help="Take back verdicts or marks.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Confirm or reject the descriptions that a run cites, or mark hits or a schedule's rows."""
    is_search = subject is not None and subject.strip().upper().startswith("S")
    if (confirm or reject or overrule or each) and (subject is None or is_search):
        raise typer.BadParameter("name the run whose descriptions you are judging, such as R2.")
    if ((relevant or irrelevant or unsure) and not is_search) or (clear and subject is None):
        raise typer.BadParameter("name the search or run that you are marking, such as S1.")
    if each and as_json:
        raise typer.BadParameter("--each asks questions, so it cannot go with --json.")
    number = 0 if subject is None else (search_id if is_search else run_id)(subject)

    from forensics_app.jobs.review import checks

    is_edit = any((confirm, reject, overrule, each, relevant, irrelevant, unsure, clear))
    with open_case(path, write=is_edit) as case:
        if subject is None:
            _show_progress(case, as_json)
        elif is_search:
            marks = {None: clear, "relevant": relevant, "irrelevant": irrelevant, "unsure": unsure}
            if is_edit:
                _mark_hits(case, number, marks)
            _show_hits(case, number, as_json)
        else:
            if clear or reject or confirm or overrule:
                verdicts = {None: clear, "rejected": reject, "confirmed": confirm}
                _judge_all(case, number, verdicts | {"overruled": overrule})
            if each:
                _ask_each(case, number)
            _show_checks(case.runs.get(number), checks(case, number), as_json)


def _judge_all(case: "Case", run_id: int, decisions: Decisions) -> None:
    """Keeps every verdict or none. "rest" comes last, and passes over what is flagged."""
    from forensics_app.jobs.review import checks, judge, overrule_claim

    typed = sorted(_each_one(decisions), key=lambda one: one[0].lower() == "rest")
    with case.transaction():
        for check_id, verdict, reason in typed:
            ids = [check_id]
            if check_id.lower() == "rest" and verdict == "confirmed":
                ids = [c.id for c in checks(case, run_id) if not (c.verdict or c.flags)]
            for one in ids:
                if verdict == "overruled":
                    overrule_claim(case, run_id, one, reason)
                else:
                    judge(case, run_id, one, verdict, reason)


def _mark_hits(case: "Case", search_id: int, decisions: Decisions) -> None:
    with case.transaction():
        for rank, relevance, reason in _each_one(decisions):
            if not is_number(rank):
                raise ForensicsError(f"{rank} is not a hit’s rank; give a number such as 1.")
            case.review.mark_hit(search_id, int(rank), relevance, reason)


def _ask_each(case: "Case", run_id: int) -> None:
    """Asks about each description that awaits a verdict, and keeps each answer at once."""
    from forensics_app.jobs.review import checks, judge

    waiting = [check for check in checks(case, run_id) if check.verdict is None]
    passages = _passages(case, run_id)
    for done, check in enumerate(waiting, 1):
        heading(f"{check.id}, {done} of {len(waiting)}: said of {_subject(check)}")
        for line in (*passages.get(check.passages, ()), f"“{check.text}”", _cautions(check)):
            paragraph(line)
        answer = ""
        while answer not in ("y", "n", "s", "q"):
            answer = typer.prompt("Is that true? (y)es, (n)o, (s)kip, (q)uit").strip().lower()[:1]
        if answer == "q":
            return
        if answer == "y":
            judge(case, run_id, check.id, "confirmed")
        elif answer == "n":
            while not (reason := typer.prompt("Why not? The report prints this").strip()):
                pass
            judge(case, run_id, check.id, "rejected", reason)


def _show_progress(case: "Case", as_json: bool) -> None:
    from forensics_app.jobs.load import finished_runs
    from forensics_app.jobs.review import checks

    rows: list[dict[str, Any]] = []
    for run in map(case.runs.get, finished_runs(case)):
        verdicts = [check.verdict or "waiting" for check in checks(case, run.id) if not check.parts]
        counts = {name: verdicts.count(name) for name in ("confirmed", "rejected", "waiting")}
        elements = {"elements": len(case.review.chart(run.id).elements)}
        rows.append({"run": run.label, "a": run.a.label, "b": run.b.label} | counts | elements)
    if as_json:
        print_json(rows)
    elif rows:
        table([key.capitalize() for key in rows[0]], ([*map(str, row.values())] for row in rows))
    else:
        say("The case has no runs to review yet.")


def _show_checks(run: Run, found: Sequence[Check], as_json: bool) -> None:
    if as_json:
        print_json([to_plain(check) for check in found])
        return
    heading(f"{run.label}: A is {run.a.label} ({run.a.name}), B is {run.b.label} ({run.b.name})")
    if not found:
        say("It cites no description.")
        return
    rows = (
        (
            check.id,
            _subject(check),
            check.text,
            ", ".join(check.flags),
            ": ".join(filter(None, (check.verdict or "WAITING", check.reason)))
            + (check.overruled and f"; strike overruled: {check.overruled}"),
        )
        for check in found
        if not check.parts
    )
    table(("", "Said of", "Machine-written description", "Flags", "Verdict"), rows, wrap=True)
    for flag in (flag for flag in _FLAGS if any(flag in check.flags for check in found)):
        say(f"The flag “{flag}”: it {_FLAGS[flag]}.")
    if waiting := sum(check.verdict is None for check in found):
        say(f"{count(waiting, 'description')} to review, with --each, or --confirm and --reject.")


def _show_hits(case: "Case", search_id: int, as_json: bool) -> None:
    marks = case.review.hit_marks(search_id)
    if as_json:
        print_json([to_plain(mark) for mark in marks.values()])
        return
    if case.searches.is_schedule(search_id):
        print_rows(case.searches.schedule(search_id), marks)
        return
    hits = case.searches.result(search_id).hits
    words = {n: ": ".join(filter(None, (m.relevance, m.reason))) for n, m in marks.items()}
    rows = (
        (str(rank), hit.work.name, finding_label(hit.containment), words.get(rank, ""))
        for rank, hit in enumerate(hits, 1)
    )
    table(("Rank", "Work", "Finding", "Your mark"), rows)


def _each_one(decisions: Decisions) -> Iterator[tuple[str, Any, str]]:
    given: dict[str, Any] = {}
    for decision, typed in decisions.items():
        for ids, _, reason in (one.partition("=") for one in typed or ()):
            for one in listed([ids]):
                if given.setdefault(one.upper(), decision) != decision:
                    raise ForensicsError(f"{one} is given two decisions; name it once.")
                yield one, decision, reason


def _subject(check: Check) -> str:
    from forensics_app.jobs.review import SUBJECTS

    subject = SUBJECTS[check.claim]
    where = check.passages or series(check.elements)
    return f"{subject}, in {where}" if where else subject


def _cautions(check: Check) -> str:
    return f"It {series(_FLAGS[flag] for flag in check.flags)}." if check.flags else ""


def _passages(case: "Case", run_id: int) -> dict[str, list[str]]:
    found = case.runs.result(run_id).containment
    return {
        pair.id: [
            f"{letter}, {passage.citation}: {' '.join(passage.text.split())}"
            for letter, passage in (("A", pair.a), ("B", pair.b))
        ]
        for pair in (found.alignment.pairs if found and found.alignment else ())
    }
