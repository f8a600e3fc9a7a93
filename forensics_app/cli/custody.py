"""Custody: `log`, `purge` and `relink`; and `verify` and `replay`, which write nothing."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from forensics_app.cli.options import (
    AsJson,
    CasePath,
    Device,
    Runs,
    RunsModel,
    argument,
    listed,
    open_case,
    run_id,
    search_id,
)
from forensics_app.cli.terminal import print_json, say, showing_progress, warn
from forensics_app.records.case import Replayed, Verification
from forensics_app.records.codec import to_plain
from forensics_app.records.errors import ForensicsError
from forensics_app.reporting.wording import count

MISMATCH = 3


def log(path: CasePath, as_json: AsJson = False) -> None:
    """Show the custody log."""

    with open_case(path, write=False) as case:
        lines = case.log.lines()
    if as_json:
        print_json([to_plain(line) for line in lines])
        return
    for line in lines:
        when = f"{line.at:%Y-%m-%d %H:%M:%S} UTC"
        say(f"{line.number:>4}  {when}  {line.user}  {line.action:<7} {line.detail}")
    if lines:
        say(f"The chain ends at {lines[-1].digest}.")


def purge(
    path: CasePath,
    work: Annotated[
        str, argument("WORK", "A work's label or file name, or a file that could not be read.")
    ],
    reason: Annotated[
        str, typer.Option(metavar="TEXT", help="Why. It stays in the log, which is disclosed.")
    ],
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
) -> None:
    """Erase a work that was added by mistake, with all that names it. It cannot be undone."""
    from forensics_app.jobs import purge as job

    with open_case(path) as case:
        target = job.named_target(case, work)
        losses = job.losses(case, target)
        if not yes and (sys.stdin is None or not sys.stdin.isatty()):
            raise ForensicsError(f"{losses} A purge cannot be undone; add --yes to go ahead.")
        warn(losses, "Note")
        if not yes:
            typer.confirm("Erase for good?", abort=True, err=True)
        for sentence in job.purge(case, target, reason):
            say(sentence)


def relink(
    path: CasePath,
    folder: Annotated[Path, argument("FOLDER", "Where the files are now.")],
) -> None:
    """Find linked files that have moved, by their hashes."""
    from forensics_app.jobs.verify import relink as relink_works

    with open_case(path) as case, showing_progress() as progress:
        found, missing = relink_works(case, folder, progress)
    for work in missing:
        warn(f"{work.label} ({work.name})", "Not found")
    if missing and not found:
        raise ForensicsError(f"{folder} holds none of the missing files; try another folder.")
    say(f"Relinked {count(len(found), 'work')}." if found else "Every linked file is in its place.")


def verify(
    path: CasePath,
    head: Annotated[
        str | None,
        typer.Option(metavar="DIGEST", help="A digest noted earlier, which the chain must hold."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Check the originals, the results and the custody chain, and name what has changed."""
    from forensics_app.jobs.verify import verify_file

    with showing_progress() as progress:
        found = verify_file(path, progress, head)
    if as_json:
        print_json(to_plain(found))
    else:
        _show_verification(path, found)
    if found.changed:
        raise typer.Exit(MISMATCH)
    if found.unreachable:
        raise ForensicsError(
            f"{count(len(found.unreachable), 'linked file')} could not be reached to be checked; "
            "connect the drive, or run `forensics relink`."
        )


def _show_verification(path: Path, found: Verification) -> None:
    for sentence in (*found.changed, *found.unreachable):
        say(sentence)
    if found.changed:
        say(f"{path} fails its check.")
        return
    checked = count(found.works - len(found.unreachable), "original"), count(found.runs, "run")
    say(f"Intact: {checked[0]}, {checked[1]} and the log to entry {found.entries:,}.")
    say(f"The chain ends at {found.head}.")


def replay(
    path: CasePath,
    runs: Runs = None,
    model: RunsModel = None,
    device: Device = "auto",
    as_json: AsJson = False,
) -> None:
    """Measure each run and look for each schedule's rows again, and compare with what is stored."""
    from forensics_app.jobs.cross_replay import replay_schedule, schedule_ids
    from forensics_app.jobs.load import cited_run, finished_runs
    from forensics_app.jobs.references import run_references
    from forensics_app.jobs.replay import replay as replay_run

    def replayed() -> Iterator[Replayed]:
        for number in run_ids if runs else finished_runs(case):
            cited, references = cited_run(case, number), run_references(case, number)
            yield replay_run(cited, progress, model, device, references=references)
        for number in search_ids if runs else schedule_ids(case):
            yield replay_schedule(path, number, progress, device)

    named, outcomes = listed(runs) or runs or [], list[Replayed]()
    search_ids = [search_id(one) for one in named if one.upper().startswith("S")]
    run_ids = [run_id(one) for one in named if not one.upper().startswith("S")]
    with open_case(path, write=False) as case, showing_progress() as progress:
        for outcome in replayed():
            outcomes.append(outcome)
            if not as_json:
                _show_replay(outcome)
    if as_json:
        print_json([to_plain(outcome) for outcome in outcomes])
    elif not outcomes:
        say("The case has no results to replay.")
    if any(outcome.outcome in ("differs", "other_model", "other_method") for outcome in outcomes):
        raise typer.Exit(MISMATCH)


def _show_replay(replayed: Replayed) -> None:
    verdict = {"agrees": "agrees", "differs": "differs"}.get(replayed.outcome, "was not replayed")
    say(f"{replayed.run} {verdict}. {replayed.summary}")
    for difference in replayed.differences:
        say(f"  {difference}")
