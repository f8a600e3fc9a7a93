"""Arranges a report's comparisons, searches and headings for its templates."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from string import ascii_uppercase

from forensics_app.records.errors import ForensicsError
from forensics_app.records.filtration import FilteredElement, FilteredPhrase
from forensics_app.records.ladder import Description
from forensics_app.records.regions import Marks, WorkMarks
from forensics_app.records.report import CitedSearch, Exhibit, ReportContent
from forensics_app.records.result import Comparison
from forensics_app.records.review import Check, HitMark, Verdict
from forensics_app.records.search import Hit, Member, Search, SearchContent
from forensics_app.records.work import Work, WorkRef, picture_work, text_work
from forensics_app.reporting import prose, reliability, wording
from forensics_app.reporting.chart import Row, rows_of
from forensics_app.reporting.materials import Materials, relabelled
from forensics_app.reporting.plates import Letter

_LONGEST_NAME = 40
_LEADING_HITS = 3  # always shown; a later one is shown if it is a match or the analyst marked it
_MOST_HITS = 40
_LINES_OF_CONTENTS = 18  # what the cover has room for


@dataclass(frozen=True)
class Side:
    """One work of a comparison."""

    letter: Letter
    name: str  # what the report calls it
    exhibit: Exhibit
    work: Work
    seen: Work  # what the description model was given
    marks: WorkMarks
    recorded: WorkRef

    @property
    def is_selection(self) -> bool:
        """Whether the model was given only some of a text."""
        return self.seen.text != self.work.text


@dataclass(frozen=True)
class Section:
    """One comparison."""

    number: int
    run: str
    a: Side
    b: Side
    result: Comparison
    materials: Materials
    checks: tuple[Check, ...] = ()
    rows: tuple[Row, ...] = ()
    charted_in: int = 0  # the first comparison with this very chart, which prints it
    _quoted: set[str] = field(default_factory=set)

    @property
    def title(self) -> str:
        return f"{self.a.name} and {self.b.name}"

    @property
    def marks(self) -> Marks:
        return self.result.provenance.request.marks

    @property
    def sides(self) -> tuple[Side, Side]:
        return self.a, self.b

    def say(self, sentences: str | Iterable[str]) -> str:
        """Sentences about A, B and files, with the works' labels in their place."""
        made, controls = self.result.provenance, self.result.controls
        refs = [*made.prior_art, *(control.ref for control in (controls.works if controls else ()))]
        refs += (
            [work.ref for work in self.result.filtration.earlier] if self.result.filtration else ()
        )
        files = [(ref.name, self.materials.name(ref)) for ref in refs]
        if made.a.name != made.b.name:
            files += [(side.recorded.name, side.name) for side in self.sides]
        words = sentences if isinstance(sentences, str) else " ".join(filter(None, sentences))
        return relabelled(words, self.a.name, self.b.name, files)

    def name_of(self, row: Row) -> str:
        """The analyst's words stand as typed. A proposal without an element speaks of A and B."""
        return self.say(row.name) if row.is_proposal and not row.found else row.name

    @property
    def cautions(self) -> list[str]:
        reread = [
            f"{side.letter} is read from its file differently today than when it was "
            "analysed, so what is shown here is not exactly what was measured."
            for side in self.sides
            if side.work.digest != side.recorded.digest
        ]
        return [*reread, *reliability.cautions(self.result)]

    @cached_property
    def descriptions(self) -> list[Description]:
        """Those that are cited, and those that were put to earlier works, by identifier."""
        phrases = self.result.filtration.phrases if self.result.filtration else ()
        every = {one.id: one for one in (*self.result.cited(), *(p.description for p in phrases))}
        return sorted(
            every.values(), key=lambda one: (one.id[0] != "C", one.id[0], len(one.id), one.id)
        )

    @property
    def scored(self) -> list[Description]:
        """Less the lists of elements' claims, whose scores the run's record holds."""
        return [one for one in self.descriptions if not (one.elements and one.atoms[1:])]

    @cached_property
    def rejected(self) -> set[str]:
        return {check.id for check in self.checks if check.verdict == "rejected"}

    @property
    def verdicts(self) -> list[Verdict | None]:
        """The verdict on each description that needs one."""
        return [check.verdict for check in self.checks] or [
            None for one in self.result.cited() if one in self.scored
        ]

    def check(self, identifier: str) -> Check | None:
        return next((check for check in self.checks if check.id == identifier), None)

    def quote(self, description: Description) -> list[tuple[str, bool]]:
        """Its words in pieces, each with whether the analyst rejected it. Notes it as printed."""
        self._quoted.add(description.id)
        false = self._false(description)
        pieces, rest = list[tuple[str, bool]](), description.text
        for atom in description.atoms if false else ():
            before, found, after = rest.partition(atom)
            if found:
                pieces, rest = [*pieces, (before, False), (atom, atom in false)], after
        return [*pieces, (rest, description.id in self.rejected)]

    def _false(self, description: Description) -> set[str]:
        """Those of its phrases that the analyst rejected."""
        wanted = ("rejected", description.claim)
        rejected = {check.text for check in self.checks if (check.verdict, check.claim) == wanted}
        return rejected & set(description.atoms)

    @property
    def unsound(self) -> set[str]:
        """The rejected descriptions, and those that list a rejected phrase."""
        return self.rejected | {one.id for one in self.descriptions if self._false(one)}

    def is_quoted(self, description: Description) -> bool:
        return description.id in self._quoted

    def unquoted(self) -> list[Description]:
        """Those that the report has not printed so far, and that were not rejected."""
        return [one for one in self.descriptions if one.id not in self._quoted | self.rejected]

    @property
    def has_claims(self) -> bool:
        return any(row.found and row.found.descriptions for row in self.rows)

    @property
    def has_style_claims(self) -> bool:
        return any(map(wording.is_style_claim, self.descriptions))

    def claims(self, row: Row, claim: str) -> list[Description]:
        """What the software says of a row's element, less what the analyst rejected."""
        found = row.found.descriptions if row.found else ()
        return [one for one in found if one.claim == claim and one.id not in self.rejected]

    @property
    def places(self) -> list[tuple[str, float, float]]:
        """Each charted element that was measured: its tag, and its two Δs."""
        return [
            (row.tag, found.delta_b_to_a, found.delta_a_to_b)
            for row in self.rows
            if (found := row.found)
            and found.delta_b_to_a is not None
            and found.delta_a_to_b is not None
        ]

    @property
    def filtered_rows(self) -> list[tuple[Row, FilteredElement]]:
        filtration = self.result.filtration
        fates = {fate.element: fate for fate in (filtration.elements if filtration else ())}
        return [
            (row, fates[row.found.id]) for row in self.rows if row.found and row.found.id in fates
        ]

    def phrases(self, row: Row | None) -> list[FilteredPhrase]:
        """The common phrases put to earlier works: a row's or, for None, those of no row."""
        filtration = self.result.filtration
        rows = [row] if row else [one for one, _ in self.filtered_rows]
        charted = {cited.id for one in rows for cited in self.claims(one, "common")}
        return [
            phrase
            for phrase in (filtration.phrases if filtration else ())
            if phrase.column == "common"
            and phrase.description.id not in self.rejected
            and (phrase.description.id in charted) == (row is not None)
        ]


def sections_of(content: ReportContent, materials: Materials, draft: bool) -> list[Section]:
    firsts: dict[object, int] = {}
    sections = []
    for number, cited in enumerate(content.comparisons, 1):
        made, rows = cited.result.provenance, tuple(rows_of(cited, draft))
        first = firsts.setdefault((made.a.digest, made.b.digest, rows), number)
        a = _side("A", cited.a, cited.seen_a, made.request.marks.a, made.a, materials)
        b = _side("B", cited.b, cited.seen_b, made.request.marks.b, made.b, materials)
        if a.name == b.name:  # two files of one name, in no case
            a, b = replace(a, name=f"{a.name} (first)"), replace(b, name=f"{b.name} (second)")
        # A list's verdict only follows from those on its claims.
        review = tuple(check for check in cited.checks if not check.parts), rows, first
        sections.append(Section(number, cited.run, a, b, cited.result, materials, *review))
    return sections


def _side(
    letter: Letter,
    exhibit: Exhibit,
    seen: Work | None,
    marks: WorkMarks,
    recorded: WorkRef,
    materials: Materials,
) -> Side:
    if exhibit.work is None or exhibit.work.sha256 != recorded.sha256:
        raise ForensicsError(
            f"{exhibit.name} is not the file that was compared as work {letter}; supply that "
            "file, or compare the works again."
        )
    name = materials.called(exhibit.label, exhibit.name)
    return Side(letter, name, exhibit, exhibit.work, seen or exhibit.work, marks, recorded)


@dataclass(frozen=True)
class SearchSection:
    number: int  # the case's own, so that a search has one
    content: SearchContent
    marks: dict[int, HitMark]  # by rank
    materials: Materials

    @property
    def search(self) -> Search:
        return self.content.search

    @property
    def title(self) -> str:
        query, portfolio = self.search.query, prose.opening(self.search.portfolio, _LONGEST_NAME)
        return f"{self.materials.called(query.label, query.name)} in {portfolio}"

    @property
    def shown(self) -> list[tuple[int, Hit]]:
        """The hits that a report prints, with their ranks."""
        return [
            (rank, hit)
            for rank, hit in enumerate(self.search.hits, 1)
            if rank <= _LEADING_HITS or rank in self.marks or wording.is_named(hit.containment)
        ][:_MOST_HITS]

    @property
    def results(self) -> list[Comparison]:
        return [hit.result for _, hit in self.shown]

    @cached_property
    def best(self) -> Section:
        """The first hit and the query, as a comparison of their previews."""
        hit, query = self.search.hits[0], self.search.query
        a, b = (
            (query, hit.work) if self.search.request.query_role == "claimant" else (hit.work, query)
        )
        recorded = hit.result.provenance
        sides = self._side("A", a, recorded.a), self._side("B", b, recorded.b)
        return Section(self.number, "", *sides, hit.result, self.materials)

    def _side(self, letter: Letter, member: Member, recorded: WorkRef) -> Side:
        seen = self.content.preview(member)
        work = text_work(seen) if isinstance(seen, str) else picture_work(seen)
        exhibit = Exhibit(member.name, recorded.kind, member.sha256, member.label)
        name = self.materials.called(member.label, member.name)
        return Side(letter, name, exhibit, work, work, WorkMarks(), recorded)


def search_sections(cited: tuple[CitedSearch, ...], materials: Materials) -> list[SearchSection]:
    return [
        SearchSection(
            int(one.content.label[1:] or place),
            one.content,
            {mark.rank: mark for mark in one.marks},
            materials,
        )
        for place, one in enumerate(cited, 1)
    ]


@dataclass(frozen=True)
class Heading:
    level: int
    number: str
    title: str
    anchor: str
    minor: bool = False  # left out of the contents


class Headings:
    """Numbers the headings as a template sets them, and keeps them for the contents."""

    def __init__(self) -> None:
        self.all: list[Heading] = []
        self._parts = self._appendices = self._subparts = 0

    def part(self, title: str, anchor: str) -> Heading:
        self._parts, self._subparts = self._parts + 1, 0
        return self._add(Heading(1, str(self._parts), title, anchor))

    def subpart(self, title: str, anchor: str, minor: bool = False) -> Heading:
        self._subparts += 1
        return self._add(Heading(2, f"{self._parts}.{self._subparts}", title, anchor, minor))

    def appendix(self, title: str, anchor: str) -> Heading:
        self._appendices += 1
        letter = ascii_uppercase[self._appendices - 1]
        return self._add(Heading(1, letter, f"Appendix: {title}", anchor))

    def listed(self) -> list[Heading]:
        """The contents: with subparts if they fit the cover, and else the parts alone."""
        major = [heading for heading in self.all if not heading.minor]
        fits = len(major) <= _LINES_OF_CONTENTS
        return [heading for heading in major if fits or heading.level == 1]

    def _add(self, heading: Heading) -> Heading:
        self.all.append(heading)
        return heading
