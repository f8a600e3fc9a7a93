"""The published rates, counted from the trials."""

from collections.abc import Callable, Iterator, Sequence
from operator import attrgetter

from forensics_app.records.suite import Figure
from forensics_app.validation.containment.trials import Trial
from forensics_app.validation.statistics import rate

MATCHED = ("a_in_b", "b_in_a", "same", "partial")
SHARE_TOLERANCE = 0.1
RATES = {
    "found": "Crops and inserts: right direction",
    "unrelated": "Unrelated pairs: any containment",
    "same_subject:reproduction": "Same subject or series: called a reproduction",
    "same_subject:layout": "Same subject or series: called a similar layout",
}
_COPIES = ("crop", "insert")
_UNRELATED = ("unrelated", "one-artist")
_REPAINTED = ("copy-after", "version")
_SAME_SUBJECT = ("same-subject", "series")
_METHODS = {"": "both", ", locator alone": "locator", ", curves alone": "curves"}

Row = tuple[str, tuple[str, ...], Callable[[Trial], bool]]
"""A figure's name, the groups that it counts, and what it counts as a hit."""


def count_figures(trials: Sequence[Trial]) -> list[Figure]:
    """A row without cases is left out."""
    figures = []
    for name, groups, hit in _rows():
        counted = [trial for trial in trials if trial.group in groups]
        if name.endswith("curves alone"):
            counted = [trial for trial in counted if trial.in_curve_sample]
        if counted:
            figures.append(rate(name, sum(map(hit, counted)), len(counted)))
    return figures + _separation(trials)


def _rows() -> Iterator[Row]:
    for suffix, method in _METHODS.items():
        yield from _method_rows(suffix, attrgetter(method))
    yield "Crops and inserts: both shares within 10 points", _COPIES, _shares_right
    yield "Pairs by one artist: any containment", ("one-artist",), _matched
    yield "Shared frame, border, sky, watermark or logo: any containment", ("furnished",), _matched
    yield "Copies and versions: located", _REPAINTED, _located
    yield "Copies and versions: called a similar layout", _REPAINTED, _called("layout")
    yield RATES["same_subject:reproduction"], _SAME_SUBJECT, _called("reproduction")
    yield RATES["same_subject:layout"], _SAME_SUBJECT, _called("layout")
    yield "Same subject or series: located, locator alone", _SAME_SUBJECT, _located
    yield (
        "Two photographs of one work: called a reproduction",
        ("same-work",),
        _called("reproduction"),
    )
    yield "Look-alikes: located, locator alone", ("look-alike",), _located
    yield "Simulated repaintings: right direction, locator alone", ("repainted",), _located_rightly
    yield (
        "Simulated repaintings: called a reproduction, locator alone",
        ("repainted",),
        lambda trial: trial.match == "reproduction",
    )
    yield "PDQ copies: found", ("pdq-copy",), _matched
    yield "PDQ others: any containment", ("pdq-other",), _matched


def _method_rows(suffix: str, finding: Callable[[Trial], str]) -> Iterator[Row]:
    def right(trial: Trial) -> bool:
        return finding(trial) == trial.truth

    def reversed_(trial: Trial) -> bool:
        return finding(trial) in ("a_in_b", "b_in_a") and not right(trial)

    yield f"Crops: right direction{suffix}", ("crop",), right
    yield f"Inserts: right direction{suffix}", ("insert",), right
    yield RATES["found"] + suffix, _COPIES, right
    yield f"Crops and inserts: reversed{suffix}", _COPIES, reversed_
    yield RATES["unrelated"] + suffix, _UNRELATED, lambda trial: finding(trial) in MATCHED


def _matched(trial: Trial) -> bool:
    return trial.both in MATCHED


def _located(trial: Trial) -> bool:
    return trial.locator in MATCHED


def _located_rightly(trial: Trial) -> bool:
    return trial.locator == trial.truth


def _called(match: str) -> Callable[[Trial], bool]:
    return lambda trial: _matched(trial) and trial.match == match


def _shares_right(trial: Trial) -> bool:
    misses = [
        abs(found - true) for found, true in zip(trial.shares, trial.true_shares, strict=True)
    ]
    return max(misses) <= SHARE_TOLERANCE


def _separation(trials: Sequence[Trial]) -> list[Figure]:
    """How often a repainted copy has more of its detail in place than a same-subject pair has.

    This is the area under the ROC curve; 0.5 is chance. Only layout matches need telling apart.
    """
    copies, others = (
        [trial.agreement for trial in trials if trial.group in groups and trial.match == "layout"]
        for groups in (_REPAINTED, _SAME_SUBJECT)
    )
    if not (copies and others):
        return []
    wins = sum((copy > other) + (copy == other) / 2 for copy in copies for other in others)
    name = "Copies told from same-subject pairs by detail in place (area under ROC)"
    return [Figure(name, wins / (len(copies) * len(others)), len(copies) + len(others))]
