"""Plain sentences for what is left once earlier works are taken into account.

What survives is only ever "not found in these works", never new or original. `names` are the
labels of `Filtration.earlier`, in its order, and `rejected` the identifiers that the analyst
rejected: no sentence relies on one of those.
"""

from collections import Counter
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


def summary(
    filtration: Filtration, names: Sequence[str] | None = None, rejected: Collection[str] = ()
) -> list[str]:
    sentences = tally(filtration, rejected)
    if left := [p for p in common_phrases(filtration, rejected) if p.status == "survives"]:
        cited = [citation(phrase.description) for phrase in left[:_MOST_CITED]]
        more = [f"and {len(left) - len(cited):,} more"] if left[_MOST_CITED:] else []
        sentences.append(f"Not found there: {'; '.join([*cited, *more])}.")
    sentences += map(combination_sentence, combinations(filtration, rejected)[:1])
    return [*sentences, *arrangement_sentences(filtration, names)] or [
        f"The run has no description and no match to look for in {_works(filtration)}."
    ]


def tally(filtration: Filtration, rejected: Collection[str] = ()) -> list[str]:
    """Counts the common phrases by their outcome. Empty where none was to be looked for."""
    if not filtration.considered:
        return ["No work that was offered as prior art could be used."]
    if filtration.ladder is None:
        return []
    phrases, works = common_phrases(filtration, rejected), _works(filtration)
    omitted = len(common_phrases(filtration)) - len(phrases)
    notes = [f"That leaves out {omitted:,} that the analyst rejected."] if omitted else []
    if not phrases:
        return [f"No phrase is cited for both works, so none was looked for in {works}.", *notes]
    outcomes = Counter(phrase.status for phrase in phrases)
    unsure = f", {outcomes['doubtful']:,} doubtful" if outcomes["doubtful"] else ""
    return [
        f"The model looked for {count(len(phrases), 'phrase')} common to A and B in {works}: "
        f"{outcomes['struck']:,} found{unsure} and {outcomes['survives']:,} not found.",
        *notes,
    ]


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


def seen_in(phrase: FilteredPhrase, names: Sequence[str]) -> str:
    """`struck_by` in brief, in brackets. Empty for a phrase that was not found."""
    sightings = phrase.shown_by or phrase.maybe_shown_by
    works = series(dict.fromkeys(names[one.earlier] for one in sightings), _MOST_CITED)
    return f"({'' if phrase.shown_by else 'maybe '}{works})" if sightings else ""


def common_phrases(filtration: Filtration, rejected: Collection[str] = ()) -> list[FilteredPhrase]:
    common = (phrase for phrase in filtration.phrases if phrase.column == "common")
    return [phrase for phrase in common if phrase.description.id not in rejected]


def combinations(filtration: Filtration, rejected: Collection[str] = ()) -> list[Combination]:
    return [
        pair
        for pair in filtration.combinations
        if all(phrase.description.id not in rejected for phrase in (pair.first, pair.second))
    ]


def _works(filtration: Filtration) -> str:
    return count(filtration.considered, "earlier work")
