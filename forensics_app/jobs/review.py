"""The descriptions that a report cites, and the analyst's verdicts on them."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import astuple, replace

from forensics_app.records.errors import ForensicsError
from forensics_app.records.ladder import Claim, Description
from forensics_app.records.origins import origin_of
from forensics_app.records.regions import Marks
from forensics_app.records.result import Comparison
from forensics_app.records.review import Check, Flag, Verdict
from forensics_app.reporting.wording import series
from forensics_app.store.case import Case

SUBJECTS: dict[Claim, str] = {"common": "both works", "only_a": "A alone", "only_b": "B alone"}
_LETTERS: dict[str, Claim] = {"C": "common", "A": "only_a", "B": "only_b"}
_QUOTED_OPENING = re.compile(r"“\w+(?= [a-z]+ [a-z]+)")  # a quoted sentence has its own capital
_ATTRIBUTING = re.compile(
    r"\b(?:(?:en)?titled|signed|signature of|(?:style|manner) of|painted by)\b"
)


def cited_descriptions(result: Comparison, names: Sequence[str] = ()) -> dict[str, Check]:
    """Without verdicts, by the keys that those are kept under: what is claimed, and of what.

    `names` are the works' authors and titles.
    """
    found: dict[str, Check] = {}
    for check, scope in _claims(result):
        key = json.dumps([check.claim, check.text, scope])
        found.setdefault(key, _flagged(check, names))
    return found


def checks(case: Case, run_id: int) -> tuple[Check, ...]:
    """Those that a run cites, with their verdicts.

    A list of claims has no verdict of its own. It comes last, and only once theirs decide it.
    """
    verdicts, cited = case.review.verdicts(run_id), _cited(case, run_id)
    claims = {
        check.id: _judged(check, verdicts.get(key))
        for key, check in cited.items()
        if not check.parts
    }
    lists = (_decided(check, claims) for check in cited.values() if check.parts)
    return *claims.values(), *(check for check in lists if check.verdict)


def judge(
    case: Case, run_id: int, check_id: str, verdict: Verdict | None, reason: str = ""
) -> None:
    """None takes the verdict back."""
    key, check = _find(case, run_id, check_id)
    if verdict == "rejected" and not reason.strip():
        raise ForensicsError(f"The report prints why {check.id} was rejected; give a reason.")
    if check.parts:
        if not any((c.id, c.verdict) == (check.id, verdict) for c in checks(case, run_id)):
            raise ForensicsError(
                f"{check.id} lists {series(check.parts)}, whose verdicts decide it; judge those."
            )
        return
    overruled = check.overruled if verdict == "confirmed" else ""
    judged = replace(check, verdict=verdict, reason=reason.strip(), overruled=overruled)
    case.review.save_verdict(run_id, key, judged)


def overrule_claim(case: Case, run_id: int, check_id: str, reason: str | None) -> None:
    """Sets the analyst's reason against the prior art's strike of a description, which also
    confirms it. None takes that back."""
    key, check = _find(case, run_id, check_id)
    if reason is not None:
        filtration = case.runs.result(run_id).filtration
        phrases = filtration.phrases if filtration else ()
        if not any((p.description.id, p.status) == (check.id, "struck") for p in phrases):
            raise ForensicsError(f"The prior art of R{run_id} does not strike {check.id}.")
        if check.verdict == "rejected":
            raise ForensicsError(f"You rejected {check.id}; take that verdict back first.")
        if not reason.strip():
            raise ForensicsError("The report prints why a strike is overruled; give a reason.")
        check = replace(check, verdict="confirmed")
    case.review.save_verdict(run_id, key, replace(check, overruled=(reason or "").strip()))


def _find(case: Case, run_id: int, check_id: str) -> tuple[str, Check]:
    for key, check in _cited(case, run_id).items():
        if check.id == check_id.strip().upper():
            return key, _judged(check, case.review.verdicts(run_id).get(key))
    raise ForensicsError(
        f"R{run_id} cites no description {check_id}; `forensics review` lists those that it does."
    )


def _judged(check: Check, given: Check | None) -> Check:
    if given is None:
        return check
    return replace(check, verdict=given.verdict, reason=given.reason, overruled=given.overruled)


def _decided(listing: Check, claims: dict[str, Check]) -> Check:
    verdicts = {part: claims[part].verdict for part in listing.parts if part in claims}
    if false := [part for part, verdict in verdicts.items() if verdict == "rejected"]:
        return replace(listing, verdict="rejected", reason=f"It lists {series(false)}.")
    return replace(listing, verdict="confirmed") if all(verdicts.values()) else listing


def _cited(case: Case, run_id: int) -> dict[str, Check]:
    run = case.runs.get(run_id)
    names = [name for work in (run.a, run.b) for name in (work.author, work.title)]
    return cited_descriptions(case.runs.result(run_id), names)


def _claims(result: Comparison) -> Iterator[tuple[Check, object]]:
    """Each with what it is claimed of: element by element, then the rest."""
    scope, cited = _shown_parts(result.provenance.request.marks), result.cited()
    origins = {element.id: origin_of(element) for element in result.elements}
    ranks = {element_id: rank for rank, element_id in enumerate(origins)}

    def order(one: Description) -> tuple[object, ...]:
        element = ranks.get(one.elements[0], 0) if one.facet and one.elements else len(ranks)
        return element, list(_LETTERS).index(one.id[0]), len(one.id), one.id

    for one in sorted(cited, key=order):
        flags: tuple[Flag, ...] = ("style",) if "style" in (one.facet, *one.aspects) else ()
        check = Check(one.id, one.text, _LETTERS[one.id[0]], flags=flags, elements=one.elements)
        places = sorted(origins[element] for element in one.elements if element in origins)
        if parts := _parts(one, cited):
            yield replace(check, parts=parts), one.id  # nothing is kept under this key
        else:
            yield check, [scope, places] if places else scope
    alignment = result.containment.alignment if result.containment else None
    for pair in alignment.pairs if alignment else ():
        spans = [(side.span.start, side.span.end) for side in (pair.a, pair.b)]
        for letter, claim in _LETTERS.items():
            if text := getattr(pair.explanation, claim, None):
                yield Check(f"{pair.id}.{letter}", text, claim, pair.id), spans


def _parts(listing: Description, cited: Sequence[Description]) -> tuple[str, ...]:
    """The claims that a description lists. Empty unless each of them is cited in its own right."""
    parts = {
        one.id: one.text
        for one in cited
        if one.facet and not listing.facet and one.text in listing.atoms
        if one.claim == listing.claim and set(one.elements) & set(listing.elements)
    }
    return tuple(parts) if set(parts.values()) == set(listing.atoms) else ()


def _shown_parts(marks: Marks) -> object:
    """What is true of a whole work need not be true of a region of it, or of what a mask leaves."""
    return [
        [
            side.region and [float(edge) for edge in astuple(side.region)[:4]],
            [[float(edge) for edge in astuple(mask)[:4]] for mask in side.masks],
            [(span.start, span.end) for span in side.excluded],
        ]
        for side in (marks.a, marks.b)
    ]


def _flagged(check: Check, names: Sequence[str]) -> Check:
    """A description goes on from a sentence's opening, so a capital in it marks a name."""
    words = re.findall(r"[^\W\d_]+(?:-[^\W\d_]+)*", _QUOTED_OPENING.sub("", check.text))
    capital = any(word[0].isupper() and len(word) > 1 for word in words)
    known = (re.escape(name.casefold()) for name in names if name)
    named = any(re.search(rf"(?<!\w){name}(?!\w)", check.text.casefold()) for name in known)
    is_name = capital or named or _ATTRIBUTING.search(check.text)
    return replace(check, flags=("name", *check.flags)) if is_name else check
