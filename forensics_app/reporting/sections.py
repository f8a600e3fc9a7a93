"""Arranges a report's comparisons, searches, exhibits and headings for its templates."""

from dataclasses import dataclass
from string import ascii_uppercase

from forensics_app.records.errors import ForensicsError
from forensics_app.records.filtration import Filtration
from forensics_app.records.ladder import Description
from forensics_app.records.regions import Marks, WorkMarks
from forensics_app.records.report import CitedSearch, Exhibit, ReportContent
from forensics_app.records.result import Comparison
from forensics_app.records.review import Check, Element, HitMark, Proposal, Verdict
from forensics_app.records.search import Hit, Member, Search, SearchContent
from forensics_app.records.work import Work, WorkRef, picture_work, text_work
from forensics_app.reporting import prose, reliability, wording
from forensics_app.reporting.plates import Callout, Letter, mark_callouts

_LONGEST_TITLE = 60  # in a heading; the list of materials has the whole of it
_LONGEST_NAME = 40  # where a name stands in a sentence
_LEADING_HITS = 10  # always shown; a later one is shown if it is a match or the analyst marked it
_MOST_HITS = 40
MOST_REFERENCES = 200  # of prior art, controls and supporting exhibits
MOST_OTHERS = 40  # more than these are a portfolio, which is counted and not listed
_REFERENCES = ("prior-art", "control", "supporting")
_LINES_A_PAGE = 47
_PART_LINES = 1.35  # with the space above it


@dataclass(frozen=True)
class Side:
    """One work of a comparison."""

    letter: Letter
    exhibit: Exhibit
    work: Work
    seen: Work  # what the description model was given
    marks: WorkMarks
    recorded: WorkRef

    @property
    def name(self) -> str:
        return self.exhibit.label or self.exhibit.name

    @property
    def is_selection(self) -> bool:
        """Whether the model was given only some of a text."""
        return self.seen.text != self.work.text

    @property
    def drawn_marks(self) -> list[Callout]:
        return mark_callouts(self.marks)


@dataclass(frozen=True)
class Section:
    """One comparison."""

    number: int
    run: str
    a: Side
    b: Side
    result: Comparison
    checks: tuple[Check, ...] = ()
    elements: tuple[Element, ...] = ()
    proposals: tuple[Proposal, ...] = ()
    charted_in: int = 0  # the first comparison of these two works, which prints their elements

    @property
    def title(self) -> str:
        return " and ".join(prose.opening(side.name, _LONGEST_TITLE) for side in self.sides)

    @property
    def marks(self) -> Marks:
        return self.result.provenance.request.marks

    @property
    def sides(self) -> tuple[Side, Side]:
        return self.a, self.b

    @property
    def cautions(self) -> list[str]:
        reread = [
            f"Work {side.letter} is read from its file differently today than when it was "
            "analysed, so what is shown here is not exactly what was measured."
            for side in self.sides
            if side.work.digest != side.recorded.digest
        ]
        return [*reread, *reliability.cautions(self.result)]

    @property
    def descriptions(self) -> list[Description]:
        return wording.described(self.result.ladder)

    @property
    def filtered_descriptions(self) -> list[Description]:
        """The descriptions that are cited only once earlier works are taken into account."""
        known, filtration = {cited.id for cited in self.descriptions}, self.result.filtration
        return (
            [cited for cited in filtration.cited() if cited.id not in known] if filtration else []
        )

    @property
    def has_style_claims(self) -> bool:
        return any(map(wording.is_style_claim, self.descriptions))

    @property
    def rejected(self) -> set[str]:
        return {check.id for check in self.checks if check.verdict == "rejected"}

    @property
    def verdicts(self) -> list[Verdict | None]:
        """The verdict on each cited description, of the works or of their passages."""
        cited = (*self.descriptions, *self.filtered_descriptions)
        given = {check.id: check.verdict for check in self.checks}
        return list((dict.fromkeys(description.id for description in cited) | given).values())

    def check(self, identifier: str) -> Check | None:
        return next((check for check in self.checks if check.id == identifier), None)


def sections_of(content: ReportContent) -> list[Section]:
    firsts: dict[object, int] = {}
    sections = []
    for number, cited in enumerate(content.comparisons, 1):
        recorded = cited.result.provenance
        first = firsts.setdefault((recorded.a.digest, recorded.b.digest, cited.elements), number)
        a = _side("A", cited.a, cited.seen_a, recorded.request.marks.a, recorded.a)
        b = _side("B", cited.b, cited.seen_b, recorded.request.marks.b, recorded.b)
        review = cited.checks, cited.elements, cited.proposals
        sections.append(Section(number, cited.run, a, b, cited.result, *review, first))
    return sections


def _side(
    letter: Letter, exhibit: Exhibit, seen: Work | None, marks: WorkMarks, recorded: WorkRef
) -> Side:
    if exhibit.work is None or exhibit.work.sha256 != recorded.sha256:
        raise ForensicsError(
            f"{exhibit.name} is not the file that was compared as work {letter}; supply that "
            "file, or compare the works again."
        )
    return Side(letter, exhibit, exhibit.work, seen or exhibit.work, marks, recorded)


@dataclass(frozen=True)
class SearchSection:
    number: int
    content: SearchContent
    marks: dict[int, HitMark]  # by rank

    @property
    def search(self) -> Search:
        return self.content.search

    @property
    def title(self) -> str:
        names = self.search.query.label or self.search.query.name, self.search.portfolio
        return " in ".join(prose.opening(name, _LONGEST_NAME) for name in names)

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

    @property
    def best(self) -> Section:
        """The first hit and the query, as a comparison of their previews."""
        hit, query = self.search.hits[0], self.search.query
        a, b = (
            (query, hit.work) if self.search.request.query_role == "claimant" else (hit.work, query)
        )
        recorded = hit.result.provenance
        sides = self._side("A", a, recorded.a), self._side("B", b, recorded.b)
        return Section(self.number, "", *sides, hit.result)

    def _side(self, letter: Letter, member: Member, recorded: WorkRef) -> Side:
        seen = self.content.preview(member)
        work = text_work(seen) if isinstance(seen, str) else picture_work(seen)
        exhibit = Exhibit(member.name, recorded.kind, member.sha256, member.label)
        return Side(letter, exhibit, work, work, WorkMarks(), recorded)


def search_sections(cited: tuple[CitedSearch, ...]) -> list[SearchSection]:
    return [
        SearchSection(number, one.content, {mark.rank: mark for mark in one.marks})
        for number, one in enumerate(cited, 1)
    ]


class Materials:
    """Sorts the exhibits: `compared` in the report, `listed` by digest, or only `counted`."""

    def __init__(self, content: ReportContent) -> None:
        cited = content.comparisons
        compared = {_identity(one): one for pair in cited for one in (pair.a, pair.b)}
        others = [one for one in content.exhibits if _identity(one) not in compared]
        references = [one for one in others if one.role in _REFERENCES][:MOST_REFERENCES]
        rest = [one for one in others if one.role not in _REFERENCES]
        if len(rest) > MOST_OTHERS:
            searches = (one.content.search for one in content.searches)
            queries = {search.query.sha256 for search in searches}
            rest = [one for one in rest if one.sha256 in queries]
        self.compared = list(compared.values())
        self.listed = [*rest, *sorted(references, key=lambda one: _REFERENCES.index(one.role))]
        self.counted = len(others) - len(self.listed)
        # A later one wins, and those that come with a comparison have the larger pictures.
        known = (*content.exhibits, *(one for pair in cited for one in pair.earlier))
        self._by_hash = {one.sha256: one for one in (*known, *self.compared)}

    def exhibit(self, ref: WorkRef) -> Exhibit:
        return self._by_hash.get(ref.sha256) or Exhibit(ref.name, ref.kind, ref.sha256)

    def name(self, ref: WorkRef) -> str:
        """The exhibit's label, or else the start of its file's name."""
        return prose.opening(self.exhibit(ref).label or ref.name, _LONGEST_NAME)

    def earlier_names(self, filtration: Filtration) -> list[str]:
        """Names the earlier works, and flags any that is dated after A."""
        return [
            self.name(work.ref) + (" (dated after A)" if work.timing == "after" else "")
            for work in filtration.earlier
        ]


def _identity(exhibit: Exhibit) -> tuple[str, str, str]:
    return exhibit.label, exhibit.name, exhibit.sha256


@dataclass(frozen=True)
class Heading:
    level: int
    number: str
    title: str
    anchor: str
    minor: bool = False  # the first to be left out of a long table of contents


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
        """The fullest table of contents that fits a page, or else the parts alone."""
        major = [heading for heading in self.all if not heading.minor]
        for headings in (self.all, major):
            if sum(_PART_LINES if one.level == 1 else 1 for one in headings) <= _LINES_A_PAGE:
                return headings
        return [one for one in major if one.level == 1 or one.number.startswith("1.")]

    def _add(self, heading: Heading) -> Heading:
        self.all.append(heading)
        return heading
