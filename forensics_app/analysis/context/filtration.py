"""Filters a comparison by earlier works: its descriptions, and its arrangement."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, replace
from itertools import combinations, permutations
from typing import get_args

from forensics_app.analysis.context.admission import Admission, selection_warning
from forensics_app.analysis.context.sightings import Sightings, find_sightings
from forensics_app.analysis.descriptions import lexicon
from forensics_app.analysis.descriptions.checker import Checker
from forensics_app.analysis.descriptions.compose import CITED, description_of, worth
from forensics_app.analysis.descriptions.ladder import Pool, checked_pool, ladder_from
from forensics_app.analysis.descriptions.phrases import content_words, topics
from forensics_app.analysis.medium import NO_CLOSE_UPS, CloseUps, close_ups_of, pairing_of
from forensics_app.analysis.prompts import gathering_questions
from forensics_app.models.toolkit import Toolkit
from forensics_app.records.filtration import (
    Column,
    Combination,
    FilteredPhrase,
    Filtration,
)
from forensics_app.records.ladder import Aspect, Description, Level
from forensics_app.records.progress import Progress, Step, holding, silent
from forensics_app.records.references import Reference
from forensics_app.records.request import Settings
from forensics_app.records.result import Comparison
from forensics_app.records.work import Work

COLUMNS: tuple[Column, ...] = get_args(Column)
_PLACED = re.compile(rf"\bthe ({'|'.join(sorted(lexicon.PLACES))})\b")
_NO_STYLE = lexicon.BARE_STYLE | {"technique", "colored"}
_MOST = 6
_MOST_USES = 2  # of one phrase: a rare thing is new beside almost anything

_Pair = tuple[FilteredPhrase, FilteredPhrase]


@dataclass(frozen=True)
class Candidate:
    """An atom whose fate is reported."""

    column: Column
    description: Description
    parts: tuple[str, ...]
    worth: float

    @property
    def text(self) -> str:
        return self.description.text

    @property
    def aspect(self) -> Aspect:
        """Stricter than the ladder, for which "a painted bridge" is a claim about the medium."""
        if content_words(self.text) & (lexicon.STYLE - {"painted"}):
            return "style"
        return "composition" if _PLACED.search(self.text) else "content"


def atoms_of(ladder: Sequence[Level]) -> set[str]:
    """Those that it cites."""
    cited = (getattr(level, column) for level in ladder for column in COLUMNS)
    return {atom for description in cited if description for atom in description.atoms}


def choose_candidates(
    pool: Pool, cited: Set[str], toolkit: Toolkit, settings: Settings, progress: Progress
) -> list[Candidate]:
    """The atoms to report on: by column, the most telling first.

    They are the differences that the ladder cites, and all that both works show, even of the
    aspects that the ladder passes over.
    """
    pools = [pool]
    for focused in _further(settings):
        step = holding(progress, Step(f"Finding what the works share in {focused.focus}"))
        pools.append(checked_pool(pool.works, toolkit, focused, step, to_strike=True))
    common = _ranked("common", pools)
    telling = [c for c in common if c.text in cited or not content_words(c.text) <= _NO_STYLE]
    return telling + [c for side in COLUMNS[1:] for c in _ranked(side, [pool]) if c.text in cited]


def further_prompts_in_words(works: tuple[Work, Work], settings: Settings) -> dict[str, str]:
    """The questions that filtration adds to the ladder's, for the run's record."""
    return {
        f"Filtration, {focused.focus}, {kind} {number}": f"{question.text} | {question.opening} …"
        for focused in _further(settings)
        for kind in dict.fromkeys(work.kind for work in works)
        for number, question in enumerate(gathering_questions(kind, focused), 1)
    }


def _further(settings: Settings) -> list[Settings]:
    has_content = settings.focus in (None, "content")
    aspects = (aspect for aspect in get_args(Aspect) if aspect != "content" or not has_content)
    return [replace(settings, focus=aspect, prompt=None) for aspect in aspects]


def worth_reporting(
    candidates: Sequence[Candidate], surviving: Set[str], cited: Set[str]
) -> list[Candidate]:
    """Each survivor is a claim for the claimant, so none is weak, and none is counted twice:
    where "a pond" survives, it goes without saying that "a pond with lilies" does."""
    left = [c for c in candidates if c.text in surviving and c.column == "common" and _sure(c)]

    def repeats(one: Candidate) -> bool:
        words = content_words(one.text)
        alike = (other for other in left if other.aspect == one.aspect)
        return any(
            (theirs := content_words(other.text)) < words
            or (theirs == words and left.index(other) < left.index(one))
            for other in alike
        )

    return [
        c
        for c in candidates
        if c.text in cited or c.text not in surviving or (c in left and not repeats(c))
    ]


def _sure(candidate: Candidate) -> bool:
    margin = min(candidate.description.margin_a, candidate.description.margin_b)
    return "style" not in candidate.description.aspects or Checker.is_sure_of_style(margin)


def _ranked(column: Column, pools: Sequence[Pool]) -> list[Candidate]:
    found: dict[str, Candidate] = {}
    for pool in pools:
        margins = pool.checker.margins()
        for atom in pool.usable[column]:
            both = margins[atom.text]
            candidate = Candidate(
                column, description_of(atom, both), pool.parts[atom.text], worth(column, atom, both)
            )
            found.setdefault(atom.text, candidate)
    return sorted(found.values(), key=lambda candidate: (-candidate.worth, candidate.text))


def filter_comparison(
    works: tuple[Work, Work],
    views: tuple[Work, Work],
    result: Comparison,
    admission: Admission,
    toolkit: Toolkit,
    progress: Progress = silent,
) -> Filtration:
    """Filters the result's ladder and its match, whichever it has.

    With no earlier work that can take part, nothing is said to survive.
    """
    filtration, used = admission.filtration, admission.used
    if not used:
        return filtration
    settings, marks = result.provenance.request.settings, result.provenance.request.marks
    if result.ladder is not None:
        close_ups = close_ups_of(works, marks, result.containment)
        ladder, phrases = filter_ladder(
            views, result.ladder, used, toolkit, settings, progress, works, close_ups
        )
        filtration = replace(filtration, ladder=ladder, phrases=phrases)
        combinations = new_combinations(filtration.common("content", "struck"))
        filtration = replace(filtration, combinations=combinations)
        if admission.long:
            warnings = (*filtration.warnings, selection_warning(admission.long))
            filtration = replace(filtration, warnings=warnings)
    precedents = None
    if found := result.containment:
        precedents = pairing_of(*works).precedents(works, marks, found, used, toolkit, progress)
    return replace(
        filtration,
        aligned=precedents is not None,
        precedents=tuple(sorted(precedents or (), key=lambda p: (not p.explains, -p.share))),
    )


def filter_ladder(
    views: tuple[Work, Work],
    plain: Sequence[Level],
    earlier: Mapping[int, Reference],
    toolkit: Toolkit,
    settings: Settings,
    progress: Progress = silent,
    whole: tuple[Work, Work] | None = None,
    close_ups: CloseUps = NO_CLOSE_UPS,
) -> tuple[tuple[Level, ...], tuple[FilteredPhrase, ...]]:
    """The ladder composed again from the atoms that survive, and the fate of each candidate."""
    # `plain` cached all this.
    pool = checked_pool(views, toolkit, settings, progress, whole=whole, close_ups=close_ups)
    candidates = choose_candidates(pool, atoms_of(plain), toolkit, settings, progress)
    listed = {candidate.text: candidate.parts for candidate in candidates}
    # Every other atom is tried too. Without each work's own, the Δs would fall towards 0.
    parts = {atom.text: pool.parts[atom.text] for some in pool.usable.values() for atom in some}
    once = parts.keys() - listed.keys()
    sightings = find_sightings(parts | listed, earlier, toolkit.describer, progress, once)
    left = {text for text, (shown, maybe) in sightings.items() if not (shown or maybe)}
    usable = {role: [a for a in atoms if a.text in left] for role, atoms in pool.usable.items()}
    names = _Identifiers(plain)
    ladder = tuple(map(names.level, ladder_from(replace(pool, usable=usable), toolkit, progress)))
    reported = worth_reporting(candidates, left, atoms_of([*plain, *ladder]))
    return ladder, tuple(_fate(candidate, sightings, names) for candidate in reported)


class _Identifiers:
    """A text keeps the identifier that the plain ladder gave it, and a new one takes the next."""

    def __init__(self, plain: Sequence[Level]) -> None:
        self._known: dict[tuple[Column, str], str] = {
            (column, cited.text): cited.id
            for level in plain
            for column in COLUMNS
            if (cited := getattr(level, column))
        }
        self._counts = Counter(column for column, _ in self._known)

    def named(self, column: Column, description: Description) -> Description:
        key = column, description.text
        if key not in self._known:
            self._counts[column] += 1
            self._known[key] = f"{CITED[column]}{self._counts[column]}"
        return replace(description, id=self._known[key])

    def level(self, level: Level) -> Level:
        return replace(
            level,
            common=level.common and self.named("common", level.common),
            only_a=level.only_a and self.named("only_a", level.only_a),
            only_b=level.only_b and self.named("only_b", level.only_b),
        )


def _fate(
    candidate: Candidate, sightings: Mapping[str, Sightings], names: _Identifiers
) -> FilteredPhrase:
    shown, maybe = sightings[candidate.text]
    return FilteredPhrase(
        names.named(candidate.column, candidate.description),
        candidate.column,
        candidate.aspect,
        "struck" if shown else "doubtful" if maybe else "survives",
        shown,
        maybe,
        tuple(part for part in candidate.parts if part in sightings and sightings[part][0]),
    )


def new_combinations(struck: Sequence[FilteredPhrase]) -> tuple[Combination, ...]:
    """Pairs of known things that no one earlier work has together.

    `struck` comes with the most telling first. A pair that only elaborates another is left out:
    if no work has a fox and a lantern, it goes without saying that none has a red fox and one.
    """
    rank = {phrase.description.text: number for number, phrase in enumerate(struck)}
    new = [pair for pair in combinations(struck, 2) if _differ(*pair) and not _meet(*pair)]
    plain = [pair for pair in new if not any(_elaborates(pair, other) for other in new)]
    plain.sort(key=lambda pair: sum(rank[phrase.description.text] for phrase in pair))
    chosen, uses = [], Counter[str]()
    for pair in plain:
        texts = [phrase.description.text for phrase in pair]
        if all(uses[text] < _MOST_USES for text in texts):
            chosen.append(Combination(*pair))
            uses.update(texts)
    return tuple(chosen[:_MOST])


def _differ(one: FilteredPhrase, other: FilteredPhrase) -> bool:
    return not topics(one.description.text) & topics(other.description.text)


def _meet(one: FilteredPhrase, other: FilteredPhrase) -> bool:
    """A work that only may show both is enough to deny that they are new together."""
    first, second = ({s.earlier for s in (*p.shown_by, *p.maybe_shown_by)} for p in (one, other))
    return bool(first & second)


def _elaborates(pair: _Pair, other: _Pair) -> bool:
    mine, theirs = ([content_words(p.description.text) for p in some] for some in (pair, other))
    return set(mine) != set(theirs) and any(
        first <= mine[0] and second <= mine[1] for first, second in permutations(theirs)
    )
