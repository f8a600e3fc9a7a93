"""What the alignment alone finds, before the directed curves are asked."""

from dataclasses import dataclass

import numpy as np

from forensics_app.analysis.texts.align import Aligned
from forensics_app.analysis.texts.links import Matches, cover, share
from forensics_app.ccdae.containment import finding_from_shares
from forensics_app.records.alignment import Likeness
from forensics_app.records.containment import Finding
from forensics_app.records.work import UNREAD_SCANS

WHOLE = 0.85  # a text counts as matched throughout from this share
_TELLING_BITS = 30.0  # of wording, beyond what listing it takes
_TELLING_PARAPHRASES = 3
_MOST_LOOSE_LETTERS = 0.1
_ENOUGH_WORDS = 25  # below this, finding nothing says nothing

NAMES: dict[Likeness, str] = {
    "wording": "the same words",
    "paraphrase": "close paraphrase",
    "translation": "a translation",
    "events": "the same events in the same order",
}


@dataclass(frozen=True)
class Located:
    finding: Finding
    clause: str  # why, as a sentence without its full stop
    match: Likeness | None
    covered_a: np.ndarray  # by `match` or a closer likeness
    covered_b: np.ndarray
    share_of_a: float
    share_of_b: float


def locate(aligned: Aligned) -> Located:
    """Short of a finding, the shares are those of whatever was listed."""
    match = _leading_likeness(aligned)
    found = aligned.found
    counted = found[: [m.likeness for m in found].index(match) + 1] if match else found
    covered_a, covered_b = _covered(aligned, counted)
    shares = share(aligned.a, covered_a), share(aligned.b, covered_b)
    if match:
        finding, clause = finding_from_shares(*shares, WHOLE), _what_was_found(aligned)
    else:
        finding, clause = _why_not(aligned)
    return Located(finding, clause, match, covered_a, covered_b, *shares)


def _leading_likeness(aligned: Aligned) -> Likeness | None:
    """The likeness that best names the whole match, of those that go beyond chance.

    Events come with any long copy or paraphrase, so they lead only where the closer likenesses
    are a small part of the match.
    """
    worded = aligned.wording.surplus >= _TELLING_BITS
    loose = aligned.paraphrase
    enough = _TELLING_PARAPHRASES if aligned.english else 1  # the other search weighs its own rows
    paraphrased = loose and not loose.doubtful and len(loose.links) >= enough
    words, close, everything = (
        _extent(aligned, [m for m in aligned.found if m.likeness in kinds])
        for kinds in (["wording"], ["wording", "paraphrase", "translation"], list(NAMES))
    )
    if aligned.events and aligned.events.links:
        weighty = words >= everything / 4 or close >= everything * 2 / 3
        if not (weighty and (worded or paraphrased)):
            return "events"
    if worded and (words >= close / 2 or not paraphrased):
        return "wording"
    return loose.likeness if loose and paraphrased else None


def _covered(aligned: Aligned, stages: list[Matches]) -> tuple[np.ndarray, np.ndarray]:
    return (
        np.any([cover(aligned.a, []), *(matches.covered_a for matches in stages)], axis=0),
        np.any([cover(aligned.b, []), *(matches.covered_b for matches in stages)], axis=0),
    )


def _extent(aligned: Aligned, stages: list[Matches]) -> float:
    covered_a, covered_b = _covered(aligned, stages)
    return max(share(aligned.a, covered_a), share(aligned.b, covered_b))


def _what_was_found(aligned: Aligned) -> str:
    parts: list[str] = []
    for matches in aligned.found:
        count = len(matches.links)
        noun = "" if parts else " of passages"
        parts.append(f"{NAMES[matches.likeness]} in {count:,} pair{'s' * (count > 1)}{noun}")
    *others, last = parts
    return "The alignment finds " + (f"{', '.join(others)} and {last}" if others else last)


def _why_not(aligned: Aligned) -> tuple[Finding, str]:
    a, b = aligned.a, aligned.b
    side, shorter = min(("A", a), ("B", b), key=lambda named: named[1].words.count)
    left = " once what is set aside is left out" if shorter.asides else ""
    if not len(shorter.words):
        return "indeterminate", f"{side} has no words to compare{left}"
    if (count := max(shorter.words.count, 1)) < _ENOUGH_WORDS:
        return "indeterminate", (
            f"{side} has only {count} word{'s' * (count > 1)}{left}, too few to tell a match "
            "from chance"
        )
    for name, text in (("A", a), ("B", b)):
        if any(UNREAD_SCANS in note for note in text.work.notes):
            return "indeterminate", (
                f"Some pages of {name} may be scans, and were not read; install Tesseract, and "
                "add or compare its file again"
            )
        if text.words.loose_share > _MOST_LOOSE_LETTERS:
            return "indeterminate", f"The letters of {name} are spaced so that its words are lost"
        if not text.language.covered:
            return "indeterminate", (
                f"{name} appears to be in a language that the sentence models do not cover, so a "
                "translation or a paraphrase cannot be detected"
            )
    if _extent(aligned, aligned.found) >= 0.5:
        return "indeterminate", (
            f"{_what_was_found(aligned)}: much of one text, but too little to rule out chance"
        )
    if aligned.found:
        return "none", f"{_what_was_found(aligned)}, which is no more than different works share"
    if not aligned.english:
        sought = "close paraphrase" if a.language.code == b.language.code else "translation"
        return "none", f"The alignment finds no shared wording or {sought}, and sought no events"
    if aligned.order is None:
        return "none", (
            "The alignment finds no shared wording or close paraphrase, and the texts are too "
            "short to test the order of events"
        )
    return "none", "The alignment finds no shared wording, close paraphrase or order of events"
