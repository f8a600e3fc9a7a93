"""A case's works: `add`, `works`, `edit`, `sheet` and `extract`."""

import glob
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from forensics_app.cli.options import (
    AsJson,
    CasePath,
    Encoding,
    Force,
    Output,
    WorkName,
    argument,
    ask_password,
    expand,
    given_fields,
    open_case,
    read_options,
)
from forensics_app.cli.terminal import (
    heading,
    paragraph,
    print_json,
    say,
    showing_progress,
    table,
    warn,
    warn_each,
)
from forensics_app.records.case import Added, Role, WorkEntry, WorkFacts
from forensics_app.records.errors import ForensicsError
from forensics_app.records.work import WORK_TYPES, ReadOptions
from forensics_app.reporting.wording import count

_OUTCOMES = {
    "added": "added",
    "duplicate": "duplicate",
    "known": "already in the case",
    "failed": "skipped",
}
_KINDS = {"image": "picture", "text": "text", None: "not read"}
Date = Annotated[
    str | None, typer.Option(metavar="DATE", help="Such as 1857, 1857-11 or 1857-11-03.")
]


@expand(reading=read_options)
def add(
    path: CasePath,
    files: Annotated[list[Path], argument("PATH...", "Files and folders.")],
    reading: ReadOptions,
    role: Annotated[
        Role, typer.Option(help="A supporting exhibit may be any file, and is never analysed.")
    ] = "unassigned",
    portfolio: Annotated[
        str | None, typer.Option(metavar="NAME", help="Put the works in this portfolio.")
    ] = None,
    link: Annotated[
        bool, typer.Option("--link", help="Keep each file's path and hash, but not its bytes.")
    ] = False,
) -> None:
    """Add works to a case. Folders are read with all that they hold."""
    from forensics_app.jobs.add import AddOptions, add_works

    options, counts = AddOptions(role, portfolio, link, reading, ask_password), Counter[str]()
    with open_case(path) as case, showing_progress() as progress:
        for added in add_works(case, _with_wildcards(files), options, progress):
            if added.work is None and files == [added.path]:
                raise ForensicsError(added.notes[0])
            _tell(added)
            counts[added.outcome] += 1
    if not counts:
        raise ForensicsError("No files were found there; name a folder that holds the works.")
    if counts["failed"] == counts.total():
        raise ForensicsError("No file could be read, so nothing was added; fix those named above.")
    tally = ", ".join(f"{counts[key]:,} {words}" for key, words in _OUTCOMES.items() if counts[key])
    say(f"{count(counts.total(), 'file')}: {tally}.")


def _with_wildcards(files: list[Path]) -> list[Path]:
    """Expands patterns such as *.jpg, which Windows leaves to us. Brackets are part of a name."""
    found: list[Path] = []
    for file in files:
        is_pattern = {"*", "?"} & set(str(file)) and not file.exists()
        matches = glob.glob(str(file).replace("[", "[[]")) if is_pattern else []  # noqa: PTH207
        found += map(Path, sorted(matches)) if matches else [file]
    return found


def _tell(added: Added) -> None:
    if added.work is None:
        folder = added.path.parent
        where = "" if str(folder) in added.notes[0] or folder == Path() else f" (in {folder})"
        warn(added.notes[0] + where, "Skipped")
        return
    if added.outcome == "added":
        say(f"Added {added.path.name} as {added.work.label}.")
    elif added.outcome == "duplicate":
        say(f"Kept the name {added.path.name}: it is a duplicate of {added.work.label}.")
    warn_each(added.notes, "Note", added.path.name)


def works(
    path: CasePath,
    work: Annotated[str | None, argument("[WORK]", "Show all that is known of this one.")] = None,
    role: Annotated[Role | None, typer.Option(help="List this role alone.")] = None,
    portfolio: Annotated[
        str | None, typer.Option(metavar="NAME", help="List this portfolio alone.")
    ] = None,
    search: Annotated[
        str, typer.Option(metavar="WORDS", help="List works whose names or details hold these.")
    ] = "",
    as_json: AsJson = False,
) -> None:
    """List a case's works, or show one."""
    from forensics_app.jobs.details import named_work
    from forensics_app.jobs.shapes import work_json

    with open_case(path, write=False) as case:
        listed = [named_work(case, work)] if work else case.works.select(role, portfolio, search)
        if as_json:
            print_json([work_json(entry, case.works.facts(entry.id)) for entry in listed])
        elif work:
            _show_work(listed[0], case.works.facts(listed[0].id))
        elif listed:
            places = case.works.places()
            rows = (_row(entry, places.get(entry.id, "")) for entry in listed)
            table(("Label", "Name", "Role", "Kind", "SHA-256"), rows)
        else:
            say("No work matches." if case.works.count() else "The case has no works yet.")


def _row(entry: WorkEntry, place: str) -> tuple[str, ...]:
    kind = _KINDS[entry.kind] + (", linked" if entry.link else "")
    return entry.label, entry.name + place, entry.role, kind, entry.sha256[:12]


def _show_work(entry: WorkEntry, facts: WorkFacts) -> None:
    read_as = ", ".join(filter(None, (_KINDS[entry.kind], entry.format, facts.extent)))
    typed = ("label", "name", "role", "title", "author", "source", "created", "published")
    rows = [
        *((name.capitalize(), getattr(entry, name)) for name in (*typed, "obtained")),
        ("Tags", ", ".join(entry.tags)),
        ("Portfolios", ", ".join(entry.portfolios)),
        ("Kind", read_as),
        ("Size", f"{entry.size:,} bytes"),
        ("SHA-256", entry.sha256),
        ("Added", f"{entry.added:%Y-%m-%d %H:%M:%S} UTC"),
        *(("From", path) for path in facts.paths),
        ("Linked to", entry.link or ""),
    ]
    table((), [row for row in rows if row[1]])
    if facts.notes:
        heading("How it was read")
        for note in facts.notes:
            paragraph(note)
    if facts.claims:
        heading("What the file claims (anyone can edit this)")
        table((), facts.claims.items())


def _details(
    label: Annotated[str | None, typer.Option(help="Its exhibit label.")] = None,
    role: Annotated[Role | None, typer.Option(help="Its part in the matter.")] = None,
    title: Annotated[str | None, typer.Option(help="The work's title.")] = None,
    author: Annotated[str | None, typer.Option(help="Who made it.")] = None,
    source: Annotated[str | None, typer.Option(help="Where the file came from.")] = None,
    created: Date = None,
    published: Date = None,
    obtained: Date = None,
    tags: Annotated[
        list[str] | None, typer.Option("--tag", help="Replaces its tags. May be repeated.")
    ] = None,
    portfolios: Annotated[
        list[str] | None,
        typer.Option("--portfolio", help="Replaces its portfolios. May be repeated."),
    ] = None,
) -> dict[str, Any]:
    return given_fields(locals())


@expand(details=_details)
def edit(path: CasePath, work: WorkName, details: dict[str, Any]) -> None:
    """Change a work's details. An empty value clears one."""
    if not details:
        raise typer.BadParameter("name a detail to change, such as --label or --role.")

    from forensics_app.jobs.details import edit_work, named_work

    with open_case(path) as case:
        entry = edit_work(case, named_work(case, work).id, **details)
        _show_work(entry, case.works.facts(entry.id))


def sheet(
    path: CasePath,
    file: Annotated[Path, argument("FILE", "A CSV, TSV or XLSX file.")],
    date_order: Annotated[
        Literal["dmy", "mdy"] | None, typer.Option(help="How to read a date such as 01/02/2024.")
    ] = None,
    encoding: Encoding = None,
) -> None:
    """Take the details of many works from a spreadsheet."""
    from forensics_app.jobs.details import import_sheet

    day_first = None if date_order is None else date_order == "dmy"
    with open_case(path) as case:
        edited, remarks = import_sheet(case, file, day_first, encoding)
    warn_each(remarks, "Note")
    say(f"Applied the sheet to {count(len(edited), 'work')}.")


@expand(reading=read_options)
def extract(
    file: Annotated[Path, argument("FILE", "The work.")],
    out: Output,
    reading: ReadOptions,
    force: Force = False,
) -> None:
    """Write exactly what is analysed: an upright sRGB .png, or a UTF-8 .txt."""
    from forensics_app.intake.read import load_bytes
    from forensics_app.jobs.output import made_from, replacing
    from forensics_app.jobs.read import read_unlocking

    kind = {type_.suffix: kind for kind, type_ in WORK_TYPES.items()}.get(out.suffix.lower())
    if kind is None or reading.kind not in (None, kind):
        raise ForensicsError(
            f"{out} has the wrong ending; end it in .png for a picture, or .txt for a text."
        )
    what = made_from(f"extract of page {reading.page or 1}", [file])
    with replacing(out, [file], what, force) as partial, showing_progress() as progress:
        reading = replace(reading, kind=kind)
        work, _ = read_unlocking(load_bytes(file), file, reading, ask_password, progress)
        partial.write_bytes(work.analysed_bytes())
    warn_each(work.notes, "Note")
    say(f"Wrote {out}, from {work.format}.")
