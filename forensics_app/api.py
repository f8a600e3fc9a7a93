"""The functions that `forensics_app` exports."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from os import PathLike, fspath
from pathlib import Path

from forensics_app.intake.read import load_bytes
from forensics_app.jobs.add import AddOptions
from forensics_app.jobs.analyse import analyse
from forensics_app.jobs.read import read_with_origin
from forensics_app.jobs.references import admit_named, named_set
from forensics_app.records.errors import ForensicsError
from forensics_app.records.progress import silent
from forensics_app.records.references import Reference, References, ReferenceSet
from forensics_app.records.request import Only, Request, Settings
from forensics_app.records.result import Comparison
from forensics_app.records.work import Kind, ReadOptions, Work

Works = str | PathLike[str] | Iterable[Work]


def read_work(
    path: str | PathLike[str],
    *,
    kind: Kind | None = None,
    page: int | None = None,
    encoding: str | None = None,
    password: str | None = None,
) -> Work:
    """A picture or a text, in the form in which it is analysed. Raises `ForensicsError`."""
    file, options = Path(path), ReadOptions(kind, page, encoding, password)
    work, origin = read_with_origin(load_bytes(file), file, options, None, silent)
    return replace(work, origin=origin)


def compare(
    a: Work,
    b: Work,
    settings: Settings | None = None,
    *,
    only: Only | None = None,
    prior_art: Works | None = None,
    controls: Works | None = None,
    controls_note: str = "",
    sensitivity: bool = False,
    claimant_date: str = "",
    dates: Mapping[str, str] | None = None,
    admit: Iterable[str | PathLike[str] | Work] = (),
) -> Comparison:
    """A is the claimant's work and B the accused. The models stay loaded for the next call.

    Of a file with several pages or pictures, the part that matches best is compared.
    `prior_art` and `controls` are each a folder, whose pictures are read a few at a time, or works.
    `dates` gives them dates, by file name. Prior art dated after `claimant_date` is left out. So is
    a near-copy of A or B, unless it is dated before that or is in `admit`, by name, path or work.
    """
    from forensics_app.jobs.choosing import choose_parts

    request = Request(settings or Settings(), only, sensitivity=sensitivity)
    dates = dates or {}
    earlier, others = _gathered(prior_art, dates), _gathered(controls, dates, controls_note)
    references = References(earlier, others, claimant_date)
    if unknown := dates.keys() - {work.ref.name for work in references.works()}:
        raise ForensicsError(f"{min(unknown)} is given a date, but is no prior art or control.")
    admitted = [admit] if isinstance(admit, str) else list(admit)
    references = references.admitting({one.sha256 for one in admitted if isinstance(one, Work)})
    names = [fspath(one) for one in admitted if not isinstance(one, Work)]
    references = admit_named(references, names, None)
    works = replace(a, origin=None), replace(b, origin=None)
    choice = choose_parts(works, (a.origin, b.origin), request)
    return analyse(*choice.works, request, references=references, survey=choice.survey)


def _gathered(works: Works | None, dates: Mapping[str, str], note: str = "") -> ReferenceSet | None:
    if works is None:
        return None
    if isinstance(works, str | PathLike):
        found = named_set(None, fspath(works), AddOptions())
    else:
        found = ReferenceSet(tuple(map(Reference.of, works)), "a list that a script gave")
    dated = (replace(work, date=dates.get(work.ref.name, "")) for work in found.works)
    return replace(found, works=tuple(dated), note=note)
