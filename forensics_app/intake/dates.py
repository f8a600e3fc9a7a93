"""Dates as people type them, to ISO form. Who published first can decide a case: no guesses."""

import re
from datetime import date

from forensics_app.intake.faults import Refusal, naming

_MONTHS = (
    *("january", "february", "march", "april", "may", "june", "july", "august"),
    *("september", "october", "november", "december"),
)
_WEEKDAY = re.compile(r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*\b")
_TIME = re.compile(
    r"(?:t|\s+)\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?\s*(?:[ap]m)?\s*(?:z|utc|gmt)?[-+\d:]*$"
)


def parse_date(text: str, day_first: bool | None = None) -> str:
    """ "1857", "1857-11" or "1857-11-03". Raises `ForensicsError` for what could be two dates."""
    with naming(f"The date “{text}”"):
        return iso_date(text, day_first)


def iso_date(text: str, day_first: bool | None) -> str:
    readings = _readings(text)
    if re.fullmatch(r"\d{5}(\.\d+)?", text):  # its first day depends on the spreadsheet
        raise Refusal("is no date but may be a spreadsheet's day number; format the cell as a date")
    if not readings:
        raise Refusal("is no date with a four-digit year; write it as 1857, 1857-11 or 1857-11-03")
    if day_first is None or None in readings:
        if len(set(readings.values())) > 1:
            raise Refusal(
                f"could be {readings[True]} or {readings[False]}; "
                "write it in that form, or say whether the day or the month comes first"
            )
        return next(iter(readings.values()))
    if day_first not in readings:
        first = "day" if day_first else "month"
        raise Refusal(f"is no date with the {first} first; write it in the form 1857-11-03")
    return readings[day_first]


def shown_order(text: str) -> bool | None:
    """True if the text can only be read day first, False if only month first, else None."""
    readings = _readings(text)
    return next(iter(readings)) if len(readings) == 1 else None


def _readings(text: str) -> dict[bool | None, str]:
    """Each valid reading, under whether it takes the day first; under None if that is no issue."""
    bare = _TIME.sub("", _WEEKDAY.sub("", text[:80].strip().lower()))
    bare = re.sub(r"(?<=\d)(st|nd|rd|th)\b|\bof\b", "", bare)
    if re.search(r"[^\w\s,./:'-]|_", bare):
        return {}
    if re.fullmatch(r"\d{8}", bare):
        bare = f"{bare[:4]}-{bare[4:6]}-{bare[6:]}"
    parts = re.findall(r"\d+|[^\W\d]+", bare)
    years = [part for part in parts if len(part) == 4 and part.isdecimal()]
    numbers = [int(part) for part in parts if len(part) <= 2 and part.isdecimal()]
    months = [n for p in parts for n, m in enumerate(_MONTHS, 1) if p[2:] and m.startswith(p)]
    if len(years) != 1 or len(months) > 1 or not 1 + len(numbers + months) == len(parts) <= 3:
        return {}
    year = int(years[0])
    orders: dict[bool | None, list[int]] = {None: months + numbers}
    if len(numbers) == 2 and parts[0] != years[0]:
        orders = {True: numbers[::-1], False: numbers}
    return {order: iso for order, rest in orders.items() if (iso := _valid(year, *rest))}


def _valid(year: int, month: int | None = None, day: int | None = None) -> str | None:
    try:
        whole = date(year, 1 if month is None else month, 1 if day is None else day)
    except ValueError:
        return None
    return whole.isoformat()[: 10 if day else 7 if month else 4]
