"""Plain sentences for what is left once earlier works are taken into account.

What survives is only ever "not found in these works", never new or original. `names` are the
labels of `Filtration.earlier`, in its order, and `rejected` the identifiers that the analyst
rejected: no sentence relies on one of those.
"""

from collections.abc import Collection, Sequence

from forensics_app.records.filtration import (
    Combination,
    FilteredPhrase,
    Filtration,
    Sighting,
    Status,
    Timing,
)
from forensics_app.records.ladder import Aspect
from forensics_app.reporting.wording import citation, count, series

ASPECT_NAMES: dict[Aspect, str] = {
    "content": "Content",
    "style": "Style",
    "composition": "Composition",
}
STATUS_NAMES: dict[Status, str] = {
    "survives": "Not found earlier",
    "doubtful": "Doubtful",
    "struck": "Struck",
}
TIMING_NOTES: dict[Timing, str] = {
    "before": "",
    "after": "dated after A",
    "unclear": "not clearly before A",
    "undated": "undated",
}

_MOST_CITED = 3


def label(
    filtration: Filtration, names: Sequence[str] | None = None, rejected: Collection[str] = ()
) -> tuple[str, str]:
    """The outcome in a few words, and a few more to stand under them."""
    works = count(filtration.considered, "earlier work")
    if not filtration.considered:
        return "Not filtered", "since no earlier work could be used"
    if explaining := [one for one in filtration.precedents if one.explains]:
        first = names[explaining[0].earlier] if names else explaining[0].name
        return f"{first} has the match too", f"among {works}"
    if phrases := common_phrases(filtration, rejected):
        left = sum(phrase.status == "survives" for phrase in phrases)
        return f"{left:,} of {count(len(phrases), 'common phrase')}", f"not found in {works}"
    if filtration.ladder is None:
        return "No phrase was looked for", f"in {works}"
    return "No common phrase", f"to look for in {works}"


def grouped(filtration: Filtration) -> dict[str, list[FilteredPhrase]]:
    """Groups the common phrases by aspect, and then each work's own that did not survive."""
    groups: dict[str, list[FilteredPhrase]] = {
        f"Of both works: {aspect}": [
            phrase for status in STATUS_NAMES for phrase in filtration.common(aspect, status)
        ]
        for aspect in ASPECT_NAMES
    }
    gone = [phrase for phrase in filtration.phrases if phrase.status != "survives"]
    for column, heading in (("only_a", "Of A alone"), ("only_b", "Of B alone")):
        groups[heading] = [phrase for phrase in gone if phrase.column == column]
    return {heading: phrases for heading, phrases in groups.items() if phrases}


def most_shown(filtration: Filtration) -> dict[int, list[str]]:
    """Maps each earlier work's index to the common phrases that it shows, the fullest first."""
    shown: dict[int, list[str]] = {}
    for phrase in common_phrases(filtration):
        for sighting in phrase.shown_by:
            shown.setdefault(sighting.earlier, []).append(phrase.description.id)
    return dict(sorted(shown.items(), key=lambda item: -len(item[1])))


def summary(
    filtration: Filtration, names: Sequence[str] | None = None, rejected: Collection[str] = ()
) -> list[str]:
    if not filtration.considered:
        return ["No work that was offered as prior art could be used."]
    works = _these_works(filtration)
    sentences = []
    if filtration.ladder is not None:
        phrases = common_phrases(filtration, rejected)
        left = [phrase for phrase in phrases if phrase.status == "survives"]
        sentences.append(_tally(phrases, works))
        if omitted := len(common_phrases(filtration)) - len(phrases):
            sentences.append(f"That leaves out {omitted:,} that the analyst rejected.")
        if left:
            sentences.append(f"Not found there: {_cited(left, _MOST_CITED)}.")
        if pairs := combinations(filtration, rejected):
            sentences.append(_first_combination(pairs))
    return [*sentences, *arrangement_sentences(filtration, names)] or [
        f"The run has no descriptions and no matched arrangement to look for in {works}."
    ]


def aspect_sentences(
    filtration: Filtration, aspect: Aspect, rejected: Collection[str] = ()
) -> list[str]:
    """What became of the phrases of one aspect that describe both works."""
    phrases = [p for p in common_phrases(filtration, rejected) if p.aspect == aspect]
    if not phrases:
        return [f"No phrase about {aspect} is cited for both works, so there is none to look for."]
    openings: dict[Status, str] = {
        "survives": f"Not found in {_these_works(filtration)}",
        "doubtful": "Doubtful, as an earlier work may show it",
        "struck": "Struck, as also found in an earlier work",
    }
    sentences = [
        f"{opening}: {_cited(alike, None if status == 'survives' else _MOST_CITED)}."
        for status, opening in openings.items()
        if (alike := [phrase for phrase in phrases if phrase.status == status])
    ]
    if all(phrase.status != "survives" for phrase in phrases):
        sentences.insert(0, "No phrase is left.")
    return sentences


def arrangement_sentences(filtration: Filtration, names: Sequence[str] | None = None) -> list[str]:
    """Says whether an earlier work has the match too. Empty where the pair had no match."""
    if not filtration.aligned:
        return []
    explaining, partial = (
        [names[p.earlier] if names else p.name for p in filtration.precedents if p.explains == does]
        for does in (True, False)
    )
    if explaining:
        verb = "has" if len(explaining) == 1 else "have"
        return [f"Of the earlier works, {series(explaining, _MOST_CITED)} {verb} the match too."]
    if partial:
        return [
            f"No earlier work was found to explain the match, though a part or a looser likeness "
            f"of it is in {series(partial, _MOST_CITED)}."
        ]
    return ["No earlier work was found to explain the match."]


def combination_sentence(combination: Combination) -> str:
    first, second = (citation(p.description) for p in (combination.first, combination.second))
    return (
        f"{first}, and {second}, are each found in an earlier work, but no one earlier work was "
        "found to show both."
    )


def struck_by(phrase: FilteredPhrase, names: Sequence[str] | None = None, most: int = 12) -> str:
    """The earlier works that show a phrase, or may. Empty where there is nothing to say."""

    def named(sightings: Sequence[Sighting], most: int) -> str:
        return series((names[one.earlier] if names else one.name for one in sightings), most)

    sentences = [f"Shown by {named(phrase.shown_by, most)}."] if phrase.shown_by else []
    if phrase.maybe_shown_by:
        unsure = named(phrase.maybe_shown_by, _MOST_CITED if phrase.shown_by else most)
        sentences.append(f"May be shown by {unsure}.")
    if phrase.known_parts and not phrase.shown_by:
        parts = series(f"“{part}”" for part in phrase.known_parts)
        sentences.append(f"Of its parts, earlier works show {parts}.")
    return " ".join(sentences)


def common_phrases(filtration: Filtration, rejected: Collection[str] = ()) -> list[FilteredPhrase]:
    common = (phrase for phrase in filtration.phrases if phrase.column == "common")
    return [phrase for phrase in common if phrase.description.id not in rejected]


def combinations(filtration: Filtration, rejected: Collection[str] = ()) -> list[Combination]:
    return [
        pair
        for pair in filtration.combinations
        if all(phrase.description.id not in rejected for phrase in (pair.first, pair.second))
    ]


def _these_works(filtration: Filtration) -> str:
    n = filtration.considered
    return "the one earlier work" if n == 1 else f"these {n:,} earlier works"


def _first_combination(pairs: Sequence[Combination]) -> str:
    first, second = (citation(p.description) for p in (pairs[0].first, pairs[0].second))
    more = f"; nor {count(len(pairs) - 1, 'other pair')} of struck phrases" if pairs[1:] else ""
    return f"No one earlier work was found to show both {first}, and {second}{more}."


def _tally(phrases: Sequence[FilteredPhrase], works: str) -> str:
    if not phrases:
        return f"No phrase is cited for both works, so there is none to look for in {works}."
    struck, doubtful, left = (
        sum(phrase.status == status for phrase in phrases)
        for status in ("struck", "doubtful", "survives")
    )
    unsure = f", {doubtful:,} doubtful" if doubtful else ""
    return (
        f"The model looked for {count(len(phrases), 'phrase')} common to A and B in {works}: "
        f"{struck:,} found{unsure} and {left:,} not found."
    )


def _cited(phrases: Sequence[FilteredPhrase], most: int | None = None) -> str:
    cited = [citation(phrase.description) for phrase in phrases[:most]]
    more = [f"and {len(phrases) - len(cited):,} more"] if len(phrases) > len(cited) else []
    return "; ".join([*cited, *more])
