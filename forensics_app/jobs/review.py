"""The descriptions that a report cites, and the analyst's verdicts on them."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import astuple, replace

from forensics_app.analysis.descriptions import lexicon
from forensics_app.analysis.descriptions.phrases import is_style
from forensics_app.records.errors import ForensicsError
from forensics_app.records.ladder import Claim
from forensics_app.records.regions import Marks
from forensics_app.records.result import Comparison
from forensics_app.records.review import Check, Flag, Verdict
from forensics_app.store.case import Case

SUBJECTS: dict[Claim, str] = {"common": "both works", "only_a": "A alone", "only_b": "B alone"}
_LETTERS: dict[str, Claim] = {"C": "common", "A": "only_a", "B": "only_b"}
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
        found.setdefault(key, replace(check, flags=_flags(check.text, names)))
    return found


def checks(case: Case, run_id: int) -> tuple[Check, ...]:
    """Of the ladder, the filtered ladder and the explained passages, with their verdicts."""
    verdicts = case.review.verdicts(run_id)
    return tuple(
        replace(check, verdict=given.verdict, reason=given.reason)
        if (given := verdicts.get(key))
        else check
        for key, check in _cited(case, run_id).items()
    )


def judge(
    case: Case, run_id: int, check_id: str, verdict: Verdict | None, reason: str = ""
) -> None:
    """None takes the verdict back."""
    for key, check in _cited(case, run_id).items():
        if check.id == check_id.strip().upper():
            if verdict == "rejected" and not reason.strip():
                raise ForensicsError(
                    f"The report prints why {check.id} was rejected; give a reason."
                )
            judged = replace(check, verdict=verdict, reason=reason.strip())
            case.review.save_verdict(run_id, key, judged)
            return
    raise ForensicsError(
        f"R{run_id} cites no description {check_id}; `forensics review` lists those that it does."
    )


def _cited(case: Case, run_id: int) -> dict[str, Check]:
    run = case.runs.get(run_id)
    names = [name for work in (run.a, run.b) for name in (work.author, work.title)]
    return cited_descriptions(case.runs.result(run_id), names)


def _claims(result: Comparison) -> Iterator[tuple[Check, object]]:
    described, scope = result.cited(), _shown_parts(result.provenance.request.marks)
    for letter, claim in _LETTERS.items():
        column = (description for description in described if description.id[0] == letter)
        for description in sorted(column, key=lambda d: (len(d.id), d.id)):
            yield Check(description.id, description.text, claim), scope
    alignment = result.containment.alignment if result.containment else None
    for pair in alignment.pairs if alignment else ():
        spans = [(side.span.start, side.span.end) for side in (pair.a, pair.b)]
        for letter, claim in _LETTERS.items():
            if text := getattr(pair.explanation, claim, None):
                yield Check(f"{pair.id}.{letter}", text, claim, pair.id), spans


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


def _flags(text: str, names: Sequence[str]) -> tuple[Flag, ...]:
    """A description goes on from a sentence's opening, so a capital in it marks a name."""
    words = re.findall(r"[^\W\d_]+(?:-[^\W\d_]+)*", text)
    capital = any(w[0].isupper() and len(w) > 1 and w.lower() not in lexicon.STYLE for w in words)
    known = (re.escape(name.casefold()) for name in names if name)
    named = any(re.search(rf"(?<!\w){name}(?!\w)", text.casefold()) for name in known)
    raised: dict[Flag, object] = {
        "name": capital or named or _ATTRIBUTING.search(text),
        "style": is_style(text),
    }
    return tuple(flag for flag, is_raised in raised.items() if is_raised)
