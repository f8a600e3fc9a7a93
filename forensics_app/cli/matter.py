"""The matter and the analyst's words: `new`, `matter`, `notes`, `opinion` and `profile`."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated

import typer

from forensics_app.cli.options import (
    AsJson,
    CasePath,
    argument,
    expand,
    given_fields,
    open_case,
    option,
    path_option,
)
from forensics_app.cli.terminal import heading, paragraph, print_json, printable, say, table
from forensics_app.records.case import Cover
from forensics_app.records.review import Profile

_UK = "England and Wales"


def _matter_fields(
    title: Annotated[str | None, option("Matter", "The matter's title.")] = None,
    claimant: Annotated[str | None, option("Matter", "The claimant's name.")] = None,
    defendant: Annotated[str | None, option("Matter", "The defendant's name.")] = None,
    court: Annotated[str | None, option("Matter", "The court.")] = None,
    reference: Annotated[str | None, option("Matter", "A docket or file number.")] = None,
    analyst: Annotated[str | None, option("Matter", "Who signs the report.")] = None,
    notice: Annotated[str | None, option("Matter", "A notice for the report's cover.")] = None,
) -> dict[str, str]:
    return given_fields(locals())


@expand(fields=_matter_fields)
def new(path: CasePath, fields: dict[str, str]) -> None:
    """Create an empty case file."""
    from forensics_app.store.case import Case

    Case.create(path, Cover(**fields)).close()
    say(f"Created {path}.")


@expand(fields=_matter_fields)
def matter(path: CasePath, fields: dict[str, str], as_json: AsJson = False) -> None:
    """Show or change what the report's cover says of the matter."""

    with open_case(path, write=bool(fields)) as case:
        cover = asdict(case.matter.edit(**fields) if fields else case.matter.get())
    if as_json:
        print_json(cover)
    else:
        table((), [(name.capitalize(), value) for name, value in cover.items()])


def notes(
    path: CasePath,
    work: Annotated[str | None, argument("[WORK]", "The work that they are about.")] = None,
    add: Annotated[str | None, typer.Option(metavar="TEXT", help="Write a note.")] = None,
    remove: Annotated[
        int | None, typer.Option(metavar="NUMBER", help="Remove a note.", min=1, max=10**9)
    ] = None,
) -> None:
    """List, write or remove private notes. No report or bundle holds them."""
    from forensics_app.jobs.details import named_work

    is_edit = add is not None or remove is not None
    with open_case(path, write=is_edit) as case:
        work_id = None if work is None else named_work(case, work).id
        if is_edit:
            said = []
            with case.transaction():
                if remove is not None:
                    case.notes.remove(remove)
                    said.append(f"Removed note {remove}.")
                if add is not None:
                    said.append(f"Wrote note {case.notes.add(add, work_id).id}.")
            say(" ".join(said))
            return
        if not (listed := case.notes.select(work_id)):
            say("There are no notes.")
        for note in listed:
            about = "the matter" if note.work_id is None else case.works.get(note.work_id).label
            heading(f"Note {note.id}, on {about} ({note.user}, {note.at:%Y-%m-%d %H:%M} UTC)")
            for line in note.text.splitlines():
                paragraph(line)


def opinion(
    path: CasePath,
    text: Annotated[str | None, typer.Option(help="The opinions, in simple Markdown.")] = None,
    file: Annotated[Path | None, path_option("Read them from a file.")] = None,
    summary: Annotated[str | None, typer.Option(help="A few sentences, for page one.")] = None,
    as_json: AsJson = False,
) -> None:
    """Show or replace your opinions. An empty value clears a part."""
    if text is not None and file is not None:
        raise typer.BadParameter("give --text or --file, and not both.")

    from forensics_app.jobs.analyst import read_words

    typed = {"summary": summary, "text": text if file is None else read_words(file)}
    parts = {name: words.strip() for name, words in typed.items() if words is not None}
    with open_case(path, write=bool(parts)) as case:
        if parts:
            case.review.save_opinions(replace(case.review.opinions(), **parts))
        _show(asdict(case.review.opinions()), as_json)


def _profile_fields(
    name: Annotated[str | None, option("Profile", "Yours: the matter's analyst.")] = None,
    firm: Annotated[str | None, option("Profile", "Your position, firm and address.")] = None,
    qualifications: Annotated[str | None, option("Profile", "Your qualifications.")] = None,
    publications: Annotated[str | None, option("Profile", "Of the last ten years.")] = None,
    testimony: Annotated[str | None, option("Profile", "Of the last four years.")] = None,
    pay: Annotated[str | None, option("Profile", "For the study and testimony.")] = None,
    instructions: Annotated[str | None, option("Profile", "What you were asked to do.")] = None,
    range_of_opinion: Annotated[str | None, option(_UK, "Where experts may differ.")] = None,
    duty: Annotated[str | None, option(_UK, "Your statement of duty to the court.")] = None,
    truth: Annotated[str | None, option(_UK, "Your statement of truth.")] = None,
) -> dict[str, str]:
    return {field: value.strip() for field, value in locals().items() if value is not None}


@expand(fields=_profile_fields)
def profile(
    path: CasePath,
    fields: dict[str, str],
    files: Annotated[
        list[str] | None,
        typer.Option("--file", metavar="FIELD=FILE", help="Read a field. May be repeated."),
    ] = None,
    source: Annotated[
        Path | None, path_option("Reuse another case's.", "--from", metavar="CASE")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Show or change what the report says of you. An empty value puts a field back as it began."""
    usual, named = asdict(Profile()), {}
    for field, _, name in (one.partition("=") for one in files or ()):
        if field.replace("-", "_") not in usual or not name:
            needed = "FIELD=FILE, such as qualifications=cv.md"
            raise typer.BadParameter(f"“{printable(field)}” is not {needed}.", param_hint="--file")
        named[field.replace("-", "_")] = Path(name)

    from forensics_app.jobs.analyst import copy_profile, read_words

    fields |= {field: read_words(file) for field, file in named.items()}
    with open_case(path, write=bool(fields or source)) as case:
        if fields or source:
            with case.transaction():
                before = copy_profile(case, source) if source else case.review.profile()
                new = {field: fields[field] or usual[field] for field in usual if field in fields}
                case.review.save_profile(replace(before, **new))
                if "name" in fields:
                    case.matter.edit(analyst=fields["name"])
        parts = {"name": case.matter.get().analyst} | asdict(case.review.profile())
    _show(parts, as_json, () if source else tuple(name for name in parts if name in fields))


def _show(parts: dict[str, str], as_json: bool, only: tuple[str, ...] = ()) -> None:
    if as_json:
        print_json(parts)
        return
    for name in only or parts:
        heading(name.replace("_", " ").capitalize())
        for line in (parts[name] or "(Not written.)").expandtabs().splitlines():
            if line.strip():
                paragraph(line)
            else:
                say()
