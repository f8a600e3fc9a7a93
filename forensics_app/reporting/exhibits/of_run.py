"""The plates of a comparison."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from PIL import Image, ImageOps

from forensics_app.records.alignment import PassagePair
from forensics_app.records.containment import MatchedPart
from forensics_app.records.elements import FoundElement
from forensics_app.records.origins import found_for
from forensics_app.records.regions import Marks, Place
from forensics_app.records.report import CitedComparison, Exhibit
from forensics_app.records.review import Element
from forensics_app.reporting import element_names, plates, prose, wording
from forensics_app.reporting.chart import passage_at
from forensics_app.reporting.exhibits.plate import Line, Mark, Panel, Plate

_LETTERS: tuple[plates.Letter, ...] = "A", "B"
_LONGEST_SIDE = 2400
_MOST_PAIRS = 20  # of each likeness
_MOST_KEYED = 14
_OPENING = 900  # characters
_LINES = "Solid outlines mark what is in both works, dashed ones differences, dotted ones stock."


@dataclass(frozen=True)
class _Row:
    tag: str
    name: str
    standing: str  # in words
    line: Line
    places: tuple[Place | None, Place | None]
    found: FoundElement | None
    overruled: bool = False


class RunPlates:
    """`earlier` holds the prior art that has a part like an element, by its number in the run."""

    def __init__(self, cited: CitedComparison, earlier: Mapping[int, Exhibit]) -> None:
        self._cited, self._earlier, self._result = cited, earlier, cited.result
        self._works = cited.a, cited.b
        self._verdicts = {check.id: check.verdict for check in cited.checks}
        self._rejected = {id for id, verdict in self._verdicts.items() if verdict == "rejected"}
        self._rows = list(map(self._charted, range(1, len(cited.elements) + 1), cited.elements))
        self._rows = self._rows or [
            self._proposed(one)
            for one in cited.result.elements
            if any(found_for(p.key, cited.result.elements) == one for p in cited.proposals)
        ]
        found = cited.result.containment
        self._parts = found.parts if found and wording.is_named(found) else ()
        self._alignment = found.alignment if found else None
        self._source = f"Run {cited.run} · A: {cited.a.label} · B: {cited.b.label}"

    def __iter__(self) -> Iterator[Plate]:
        yield self._plate("side-by-side", "Side by side", self._wholes(), self._finding())
        if any(place and place.outline for row in self._rows for place in row.places):
            yield self._overview()
        for number, part in enumerate(self._parts, 1):
            yield from self._overlays(part, f", part {number}" if self._parts[1:] else "")
        yield from (self._element(row) for row in self._rows if any(row.places))
        if alignment := self._alignment:
            for likeness in dict.fromkeys(pair.likeness for pair in alignment.pairs):
                best = sorted(alignment.best(likeness, _MOST_PAIRS), key=lambda p: p.a.span.start)
                total = sum(pair.likeness == likeness for pair in alignment.pairs)
                chosen = f"One of the {len(best)} strongest such pairs, of {total:,}."
                headings = self._heading(0), self._heading(1)
                for pair in best:
                    caption = (self._finding()[0], chosen if total > len(best) else "")
                    yield passages_plate(pair, headings, caption, self._source)

    def _plate(self, name: str, title: str, panels: list[Panel], caption: list[str]) -> Plate:
        return Plate(name, title, panels, caption, self._source)

    def _heading(self, side: int) -> str:
        return f"{_LETTERS[side]}: {_named(self._works[side])}"

    def _finding(self) -> list[str]:
        if (found := self._result.containment) is None:
            return ["This run did not look for containment."]
        marks, filtration = self._result.provenance.request.marks, self._result.filtration
        said = f"Finding: {wording.finding_label(found, marks)}."
        if filtration and any(precedent.explains for precedent in filtration.precedents):
            said += " An earlier work has the match too."
        if (tested := self._result.sensitivity) and tested.finding_held is False:
            said += " It did not hold when the run was repeated."
        if marks != Marks():
            said += " The analyst’s marks shaped this run."
        changed = "; ".join(dict.fromkeys(part.transform for part in self._parts))
        return [said, wording.share_sentence(found, marks), changed and f"In B: {changed}."]

    def _wholes(self, marks: tuple[list[Mark], ...] = ([], [])) -> list[Panel]:
        panels = []
        for side, exhibit in enumerate(self._works):
            assert exhibit.work is not None
            if picture := exhibit.work.picture:
                panels.append(Panel(self._heading(side), "", picture, marks[side]))
                continue
            text = exhibit.work.own_words
            opening = Place(text=prose.opening(text[: 2 * _OPENING], _OPENING))
            note = f"{exhibit.work.extent}{'; its opening' if text[_OPENING:] else ''}"
            panels.append(Panel(self._heading(side), note, passage=passage_at(opening, None, "A")))
        return panels

    def _overview(self) -> Plate:
        marks = tuple(
            [
                Mark(row.line, place.outline, row.tag)
                for row in self._rows
                if (place := row.places[side]) and place.outline
            ]
            for side in (0, 1)
        )
        named = [f"{row.tag} {prose.opening(row.name, 30)}" for row in self._rows[:_MOST_KEYED]]
        key = " · ".join([*named, *(["…"] if self._rows[_MOST_KEYED:] else [])])
        whose = "The analyst’s elements" if self._cited.elements else "The software’s elements"
        return self._plate("elements", whose, self._wholes(marks), [f"{key}.", _LINES])

    def _overlays(self, part: MatchedPart, which: str) -> Iterator[Plate]:
        a, b = map(_picture, self._works)
        assert a is not None and b is not None
        outlines = (
            [Mark("match", one) for one in (outline, *plates.repeats(part, letter))]
            for outline, letter in zip((part.outline_a, part.outline_b), _LETTERS, strict=True)
        )
        wholes = self._wholes(tuple(outlines))
        yield self._plate("match", f"Where they match{which}", wholes, self._finding())
        a = ImageOps.contain(a, (_LONGEST_SIDE, _LONGEST_SIDE))
        moved = plates.crop(plates.aligned(a, b, part), part.outline_a, upright=False)
        own = plates.crop(a, part.outline_a, upright=False)
        other = Image.new("RGB", moved.size, "white")
        other.paste(moved, mask=moved)
        how = f"B has been aligned with A by the software. As it stands in B: {part.transform}."
        labels = " and ".join(
            f"{n}: {one.label}" for n, one in zip(_LETTERS, self._works, strict=True)
        )
        for name, title, picture, key in (
            ("overlay", "Overlay", Image.blend(own, other, 0.5), "Each is at half strength."),
            ("line-overlay", "Line overlay", plates.line_overlay(own, moved), wording.LINE_KEY),
        ):
            caption = [self._finding()[0], how, key]
            yield self._plate(name, title + which, [Panel(labels, "", picture)], caption)

    def _element(self, row: _Row) -> Plate:
        found, panels = row.found, []
        for side, place in enumerate(row.places):
            note = ""
            if place is None and found and found.paired == "aligned" and found.compared_with:
                place, note = found.compared_with, "the corresponding place"
            elif place is None:
                place, note = Place(), "no place is marked in it"
            upright = found is not None and place in found.places
            panels.append(self._cut(self._heading(side), self._works[side], place, note, upright))
        caption = [element_names.CLOSEST] if found and element_names.is_unmatched(found) else []
        filtered = self._result.filtration.elements if self._result.filtration else ()
        for one in filtered:
            if found and one.element == found.id and one.status != "survives" and one.closest:
                earlier, place = (
                    self._earlier[one.closest[0].earlier],
                    one.closest[0].place or Place(),
                )
                panels.append(self._cut(f"Prior art: {_named(earlier)}", earlier, place, "", True))
                verb = "finds" if one.status == "struck" else "cannot rule out"
                caption.append(f"The software {verb} what they share in {earlier.label} too.")
                caption += ["The analyst overrules that."] if row.overruled else []
        title = f"Element {row.tag}: {prose.opening(row.name, 50)} ({row.standing})"
        caption += self._described(found) if found else []
        return self._plate(f"element-{row.tag}", title, panels, caption)

    def _cut(self, heading: str, exhibit: Exhibit, place: Place, note: str, upright: bool) -> Panel:
        """A passage, or a detail; or the whole picture, for a place with no outline."""
        if (picture := _picture(exhibit)) is None:
            letter: plates.Letter = "A" if exhibit is self._cited.a else "B"
            alignment = self._alignment if exhibit in self._works else None
            note = "; ".join(filter(None, (place.citation, note)))
            return Panel(heading, note, passage=passage_at(place, alignment, letter))
        if not place.outline:
            return Panel(heading, "; ".join(filter(None, ("the whole work", note))), picture)
        turned = (
            "turned or mirrored to match" if upright and plates.is_turned(place.outline) else ""
        )
        note = "; ".join(filter(None, ("detail", note, turned)))
        return Panel(heading, note, plates.crop(picture, place.outline, upright))

    def _described(self, found: FoundElement) -> list[str]:
        kept = [one for one in found.descriptions if one.id not in self._rejected]
        said = element_names.described(found, self._rejected)
        checked = "confirmed" if all(self._verdicts.get(d.id) for d in kept) else "not yet checked"
        return [*said, f"(Machine-written, and {checked} by the analyst.)"] if said else []

    def _charted(self, number: int, row: Element) -> _Row:
        found = found_for(row.origin, self._result.elements)
        places = row.a, row.b
        return _Row(str(number), row.name, row.standing, row.standing, places, found, row.overruled)

    def _proposed(self, found: FoundElement) -> _Row:
        name, is_shared = element_names.title_of(found, self._rejected), found.standing == "shared"
        line: Line = "shared" if is_shared and found.paired == "aligned" else "different"
        presence = element_names.presence_of(found)
        standing = f"proposed: {presence[0].lower()}{presence[1:]}"
        return _Row(found.id, name, standing, line, (found.a, found.b), found)


def passages_plate(
    pair: PassagePair, headings: tuple[str, str], caption: tuple[str, ...], source: str
) -> Plate:
    sides = zip(headings, (pair.a, pair.b), strict=True)
    panels = [Panel(heading, passage.citation, passage=passage) for heading, passage in sides]
    title = f"Passages {pair.id}: {wording.MATCH_NAMES[pair.likeness]}"
    key = "Marked words are in both passages." if pair.a.shared else ""
    return Plate(f"passages-{pair.id}", title, panels, (*caption, key), source)


def _picture(exhibit: Exhibit) -> Image.Image | None:
    return exhibit.work.picture if exhibit.work else None


def _named(exhibit: Exhibit) -> str:
    return f"{exhibit.label}, {prose.opening(exhibit.title or exhibit.name, 60)}"
