"""A report's works: which are listed, and what each is called."""

import re
from collections.abc import Iterable

from forensics_app.records.filtration import Filtration
from forensics_app.records.report import Exhibit, ReportContent
from forensics_app.records.work import WorkRef
from forensics_app.reporting import prose

MOST_REFERENCES = 200  # of prior art, controls and supporting exhibits
MOST_OTHERS = 40  # more than these are a portfolio, which is counted and not listed
_REFERENCES = ("prior-art", "control", "supporting")
_LONGEST_NAME = 40  # the list of materials has the whole of it

# A label that could be taken for an identifier, or for a number of the chart.
_CONFUSABLE = re.compile(r"[ABCEMPQRSTVW]?[\W_]?\d+|[A-Z]", re.IGNORECASE)
# "A" that opens a sentence is the article, unless one of these words follows.
_LETTER = (
    r"(?<![\w→-])(?:B|(?<=[^.!?:] )A|"
    r"A(?=’s| (?:alone|and|contains|does|has|holds|in|is|lies|matches|or|shows|was)\b))"
    r"(?![\w→-]|\.\w)"
)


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
            uses = (use for one in content.schedules for use in one.schedule.uses)
            used = queries | {place.work.sha256 for use in uses for place in (use.a, use.b)}
            rest = [one for one in rest if one.sha256 in used][:MOST_REFERENCES]
        self.compared = list(compared.values())
        self.listed = [*rest, *sorted(references, key=lambda one: _REFERENCES.index(one.role))]
        self.counted = len(others) - len(self.listed)
        # A later one wins, and those that come with a comparison have the larger pictures.
        known = (*content.exhibits, *(one for pair in cited for one in pair.earlier))
        self._by_hash = {one.sha256: one for one in (*known, *self.compared)}
        labels = (one.label for one in (*known, *self.compared))
        self._prefix = "Exhibit\xa0" if any(map(_CONFUSABLE.fullmatch, labels)) else ""

    def exhibit(self, ref: WorkRef) -> Exhibit:
        return self._by_hash.get(ref.sha256) or Exhibit(ref.name, ref.kind, ref.sha256)

    def called(self, label: str, name: str = "") -> str:
        """The label, which is told from an identifier, or else the start of the file's name."""
        if not label:
            return prose.opening(name, _LONGEST_NAME)
        prefix = "" if label.lower().startswith("exhibit") else self._prefix
        return prefix + prose.opening(label, _LONGEST_NAME)

    def name(self, ref: WorkRef) -> str:
        return self.called(self.exhibit(ref).label, ref.name)

    def earlier_names(self, filtration: Filtration) -> list[str]:
        """Names the earlier works, and flags any that is dated after A."""
        return [
            self.name(work.ref) + (" (dated after A)" if work.timing == "after" else "")
            for work in filtration.earlier
        ]


def relabelled(sentence: str, a: str, b: str, files: Iterable[tuple[str, str]]) -> str:
    """A sentence about A, B and files, with what the report calls each. Quotations are kept."""
    pairs = list(files)
    words = {called: called for _, called in pairs} | {a: a, b: b}
    words |= {name: called for name, called in pairs if "." in name}  # "art" is a word too
    known = "|".join(map(re.escape, sorted(words, key=len, reverse=True)))
    pattern = rf"“[^”]*”|(?<![\w.-])(?:{known})(?![\w-])|{_LETTER}"
    words |= {"A": a, "B": b}
    return re.sub(pattern, lambda found: words.get(found[0], found[0]), sentence)


def _identity(exhibit: Exhibit) -> tuple[str, str, str]:
    return exhibit.label, exhibit.name, exhibit.sha256
