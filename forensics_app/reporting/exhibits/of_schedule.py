"""The plates of a schedule: one for each use."""

from collections.abc import Iterator
from dataclasses import replace

from forensics_app.records.schedule import Place
from forensics_app.records.uses import PicturedUse
from forensics_app.reporting import plates, schedule_wording
from forensics_app.reporting.exhibits.of_run import passages_plate
from forensics_app.reporting.exhibits.plate import Mark, Panel, Plate
from forensics_app.reporting.schedule_rows import close_frame

_MOST_PAIRS = 3


def use_plates(row: PicturedUse, label: str) -> Iterator[Plate]:
    """A use of a text gets a plate for each of its strongest passages."""
    use, is_match = row.use, schedule_wording.is_match(row.use)
    title = f"Row {row.number}: {schedule_wording.finding(use)}"
    source = f"Schedule {label}, row {row.number} · A: {use.a.work.label} · B: {use.b.work.label}"
    headings = f"A: {_named(use.a)}", f"B: {_named(use.b)}"
    where = f"A is {schedule_wording.cited(use.a)}, and B is {schedule_wording.cited(use.b)}."
    caption = (
        where,
        schedule_wording.extent_sentence(use),
        "" if is_match else schedule_wording.LEAD,
    )
    name = f"row-{row.number}"
    strongest = sorted(use.passages, key=lambda pair: -pair.strength)[:_MOST_PAIRS]
    for n, pair in enumerate(strongest, 1):
        which = f"Pair {n} of {len(use.passages):,}, the strongest first."
        plate = passages_plate(pair, headings, (*caption, which), source)
        yield replace(plate, name=name, title=title)
    if strongest:
        return
    panels = []
    for heading, work, place in zip(headings, (row.a, row.b), (use.a, use.b), strict=True):
        marks = [Mark("match", outline) for outline in place.outlines if place.share < 0.95]
        panels.append(Panel(heading, place.citation, work.picture, marks))
    for letter, work, place in ("A", row.a, use.a), ("B", row.b, use.b):
        if work.picture and (frame := close_frame(place)):
            panels.append(Panel(f"{letter}, enlarged", "", plates.crop(work.picture, frame)))
    yield Plate(name, title, panels, caption, source)


def _named(place: Place) -> str:
    return f"{place.work.label}, {place.work.name}"
