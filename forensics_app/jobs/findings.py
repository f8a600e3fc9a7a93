"""A finding on two parts, as a finding on the files that they came from."""

from bisect import bisect_right
from dataclasses import replace

from forensics_app.records.containment import Containment
from forensics_app.records.survey import OtherMatch, Survey
from forensics_app.records.work import Work
from forensics_app.reporting.wording import count, series

_MOST_PLACES, _MOST_FAULTS = 8, 3


def on_files(found: Containment, works: tuple[Work, Work], survey: Survey | None) -> Containment:
    """Nothing is called absent from a file of which some part was not searched."""
    page_a, page_b = matched_pages(found, works)
    searched = survey or Survey(unsearched=_only_the_first(works))
    is_open = found.finding == "none" and bool(searched.unsearched)
    return replace(
        found,
        finding="indeterminate" if is_open else found.finding,
        reason=" ".join([found.reason, *survey_sentences(searched, works, found)]),
        page_a=page_a,
        page_b=page_b,
        survey=survey,
    )


def matched_pages(found: Containment, works: tuple[Work, Work]) -> tuple[int | None, int | None]:
    """Of a text, the page on which the strongest pair of passages starts."""
    a, b = works
    pairs = found.alignment.pairs if found.alignment else ()
    if not (leading := [pair for pair in pairs if pair.likeness == found.match]):
        return a.page, b.page
    best = max(leading, key=lambda pair: pair.strength)
    return _page_at(a, best.a.span.start), _page_at(b, best.b.span.start)


def survey_sentences(
    survey: Survey, works: tuple[Work, Work], found: Containment | None = None
) -> list[str]:
    said, closest = [], "best match" if found and found.match else "closest"
    for letter, work, parts in zip("AB", works, (survey.parts_a, survey.parts_b), strict=True):
        if parts > 1:
            said.append(f"{letter} is {work.citation}, the {closest} of {parts:,} parts searched.")
        elif work.in_part or work.inside:
            said.append(f"{letter} is {work.citation}.")
    if survey.elsewhere:
        places = dict.fromkeys(_place(one, works[0]) for one in survey.elsewhere)
        said.append(f"The search also matches {series(places, _MOST_PLACES)}.")
    said += survey.unsearched[:_MOST_FAULTS]
    if (more := len(survey.unsearched) - _MOST_FAULTS) > 0:
        said.append(f"The search missed {count(more, 'further part')} too.")
    return said


def _place(other: OtherMatch, a: Work) -> str:
    return f"“{other.b}”" if other.a == a.citation else f"“{other.a}” with “{other.b}”"


def _page_at(work: Work, offset: int) -> int | None:
    has_pages = len(work.page_starts) > 1 or work.format in ("PDF", "PPTX")
    if work.page or not has_pages:
        return work.page
    return work.first_page + bisect_right(work.page_starts, offset) - 1


def _only_the_first(works: tuple[Work, Work]) -> tuple[str, ...]:
    """For a run that is made again from one whose parts were never chosen."""
    unchosen = (work for work in works if work.picture and work.in_part and work.first_page == 1)
    return tuple(f"The rest of {work.name} was not searched; compare it anew." for work in unchosen)
