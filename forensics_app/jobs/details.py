"""Editing a work's details, as a user types them."""

from typing import Any

from forensics_app.intake.dates import parse_date
from forensics_app.records.case import WorkEntry
from forensics_app.records.errors import ForensicsError
from forensics_app.store.case import Case

DATES = ("created", "published", "obtained")


def edit_work(case: Case, work_id: int, **details: Any) -> WorkEntry:
    """Dates are stored as ISO, to the year, month or day. An empty text clears a field."""
    dates = {name: parse_date(details[name]) for name in DATES if details.get(name, "").strip()}
    return case.works.edit(work_id, **details | dates)


def named_work(case: Case, label_or_name: str) -> WorkEntry:
    if (work := case.works.find(label_or_name)) is None:
        raise ForensicsError(
            f"{case.path} has no work labelled or named {label_or_name}; "
            "`forensics works` lists them."
        )
    return work
