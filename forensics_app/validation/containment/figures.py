"""The published rates, counted from the trials."""

from collections.abc import Callable, Iterator, Sequence

from forensics_app.records.suite import Figure
from forensics_app.validation.containment.trials import Trial
from forensics_app.validation.statistics import rate

MATCHED = ("a_in_b", "b_in_a", "same", "partial")
SHARE_TOLERANCE = 0.1
RATES = {
    "found": "Crops and inserts: right direction",
    "regenerated": "Regenerations: found",
    "unrelated": "Unrelated pairs: any containment",
    "same_subject:reproduction": "Look-alikes: called a reproduction",
    "same_subject:contours": "Look-alikes: matched by contours",
    "same_subject:layout": "Look-alikes: a similar layout",
    "same_subject:scene": "One object or landmark: called one scene",
    "same_scene": "One object or landmark: any containment",
}
_COPIES = ("crop", "insert")
_ALL_COPIES = (*_COPIES, "further")
_UNRELATED = ("unrelated", "one-artist")
_LOOK_ALIKES = ("lookalike", "nights")
_VIEWS = ("same-object", "landmark")

Count = tuple[str, tuple[str, ...], Callable[[Trial], bool]]
"""A figure's name, the groups that it counts, and what it counts as a hit."""


def count_figures(trials: Sequence[Trial]) -> list[Figure]:
    """A figure without cases is left out."""
    figures = []
    for name, groups, hit in _counts():
        if counted := [trial for trial in trials if trial.group in groups]:
            figures.append(rate(name, sum(map(hit, counted)), len(counted)))
    return figures


def _counts() -> Iterator[Count]:
    yield "Crops: right direction", ("crop",), _right
    yield "Inserts: right direction", ("insert",), _right
    yield RATES["found"], _COPIES, _right
    yield "Crops and inserts: right direction, locator alone", _ALL_COPIES, _located_rightly
    yield "Crops and inserts: reversed", _COPIES, _reversed
    yield "Crops and inserts: both shares within 10 points", _ALL_COPIES, _shares_right
    yield "PDQ copies: found", ("pdq-copy",), _matched
    yield RATES["regenerated"], ("regenerated",), _matched
    yield "SDEdit regenerations: found, locator alone", ("sdedit",), _located
    yield "Simulated repaintings: right direction, locator alone", ("repainted",), _located_rightly
    yield "Simulated repaintings: called a reproduction", ("repainted",), _called("reproduction")
    yield "Copies and versions: matched by contours", ("copy-after", "version"), _called("contours")
    yield "Two photographs of one work: found", ("same-work",), _matched
    yield "Cartons in a shop: found", ("same-product",), _matched
    yield "Cartons in a shop: called a reproduction", ("same-product",), _called("reproduction")

    yield RATES["unrelated"], _UNRELATED, _matched
    yield "Pairs by one artist: any containment", ("one-artist",), _matched
    yield "Shared frame, border, sky, watermark or logo: any containment", ("furnished",), _matched
    yield "PDQ others: any containment", ("pdq-other",), _matched
    yield "Cartons of other brands: any containment", ("other-brand",), _matched
    yield "Look-alikes: any containment", _LOOK_ALIKES, _matched
    for match in ("reproduction", "contours", "layout"):
        yield RATES[f"same_subject:{match}"], _LOOK_ALIKES, _called(match)
    yield (
        "Paintings on one subject: any containment",
        ("same-subject", "series"),
        _matched,
    )
    yield RATES["same_scene"], _VIEWS, _matched
    yield "One object or landmark: called a reproduction", _VIEWS, _called("reproduction")
    yield RATES["same_subject:scene"], _VIEWS, _called("scene")
    yield "Landmarks: any containment", ("landmark",), _matched


def _matched(trial: Trial) -> bool:
    return trial.both in MATCHED


def _right(trial: Trial) -> bool:
    return trial.both == trial.truth


def _reversed(trial: Trial) -> bool:
    return trial.both in ("a_in_b", "b_in_a") and not _right(trial)


def _located(trial: Trial) -> bool:
    return trial.locator in MATCHED


def _located_rightly(trial: Trial) -> bool:
    return trial.locator == trial.truth


def _called(match: str) -> Callable[[Trial], bool]:
    return lambda trial: trial.match == match


def _shares_right(trial: Trial) -> bool:
    shares = zip(trial.shares, trial.true_shares, strict=True)
    return all(abs(found - true) <= SHARE_TOLERANCE for found, true in shares)
