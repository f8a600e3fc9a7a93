"""The page, picture or text that one side of a row or a hit is of. No model is loaded."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from forensics_app.intake.read import PasswordNeeded, load_bytes
from forensics_app.jobs.load import analysed_work, load_work
from forensics_app.jobs.read import AskPassword, read_unlocking
from forensics_app.records.errors import ForensicsError
from forensics_app.records.progress import silent
from forensics_app.records.schedule import Place
from forensics_app.records.search import Hit, Search
from forensics_app.records.work import Work
from forensics_app.store.arrivals import Reading
from forensics_app.store.case import Case
from forensics_app.store.originals import Unreachable


def places_of(search: Search, hit: Hit) -> tuple[Place, Place]:
    """A and B of the hit's comparison, on which its outlines lie."""
    sides = [(hit.work, hit.part), (search.query, hit.query_part)]
    if search.request.query_role == "claimant":
        sides.reverse()
    made, found = hit.result.provenance, hit.containment
    a, b = (
        Place(member, ref.kind, part, ref.digest, page, f"page {page}" if page else "")
        for (member, part), ref, page in zip(
            sides, (made.a, made.b), (found.page_a, found.page_b), strict=True
        )
    )
    return a, b


def stored_part(case: Case, place: Place) -> Work:
    """The very pixels or words that a schedule's row is of, though the file may have gone."""
    work = analysed_work(case, place.work.work_id or 0, place.digest)
    return replace(work, inside=(), place=place.citation, page=place.page, in_part=False)


def part_of(case: Case, place: Place, ask_password: AskPassword | None = None) -> Work:
    """As it was kept, or else from its file."""
    if case.runs.has_form(place.digest):
        return stored_part(case, place)
    if not place.part:  # a hit of the first method, which read one part of a file
        return load_work(case, place.work.work_id or 0)
    return _from_original(case, place, ask_password)


def file_part(place: Place, ask_password: AskPassword | None = None) -> Work | None:
    """Outside any case. None where the file has gone or changed."""
    with suppress(ForensicsError):
        return _read(load_bytes(Path(place.work.path)), place, ask_password)
    return None


def as_work(case: Case, place: Place) -> int:
    """The work of the case that is this part alone. It is taken from its file if need be."""
    work_id = place.work.work_id or 0
    if not place.part or (not place.citation and case.originals.digest(work_id) == place.digest):
        return work_id
    try:
        work = _from_original(case, place)  # which knows where a text's pages start
    except (Unreachable, PasswordNeeded):
        if not case.runs.has_form(place.digest):
            raise
        work = stored_part(case, place)
    reading = Reading.of(work, keep_form=False)
    return case.arrivals.admit_part(work_id, place.options, work.citation, reading).id


def _from_original(case: Case, place: Place, ask_password: AskPassword | None = None) -> Work:
    return _read(b"".join(case.originals.parts(place.work.work_id or 0)), place, ask_password)


def _read(data: bytes, place: Place, ask_password: AskPassword | None) -> Work:
    path = Path(place.work.path or place.work.name)
    work, _ = read_unlocking(data, path, place.options, ask_password, silent)
    if work.digest != place.digest:
        raise ForensicsError(f"{path.name} is not read now as it was when searched; search again.")
    return work
