"""Whether an earlier work is indeed earlier, from dates as people type them."""

import re
from contextlib import suppress

from forensics_app.intake.dates import parse_date
from forensics_app.records.errors import ForensicsError
from forensics_app.records.filtration import Timing

_YEARS = re.compile(
    r"(?P<about>(?:c|ca|circa|about)\.?\s*)?(?P<first>\d{4})"
    r"(?:\s*(?:-|–|to)\s*(?P<last>\d{4}|\d\d))?"
)
_ABOUT = 5  # years either way


def timing(date: str, claimant_date: str) -> Timing:
    """ "before" and "after" hold only if they hold on every reading of both dates."""
    own, claimed = period(date), period(claimant_date)
    if own is None:
        return "undated"
    if claimed is None:
        return "unclear"
    if own[1] < claimed[0]:
        return "before"
    return "after" if own[0] > claimed[1] else "unclear"


def period(date: str) -> tuple[str, str] | None:
    """Bounds on the days that a date may mean, which sort as text. None if it cannot be read."""
    readings = []
    for day_first in (True, False):
        with suppress(ForensicsError):
            readings.append(parse_date(date, day_first))
    if not readings and (years := _YEARS.fullmatch(date.strip().lower())):
        first, last = years["first"], years["last"] or ""
        slack = _ABOUT if years["about"] else 0
        low, high = int(first), int(first[: 4 - len(last)] + last)
        if low <= high:
            readings = [f"{max(low - slack, 0):04}", f"{min(high + slack, 9999):04}"]
    if not readings:
        return None
    return (
        min(iso + "-01-01"[len(iso) - 4 :] for iso in readings),
        max(iso + "-12-31"[len(iso) - 4 :] for iso in readings),
    )
