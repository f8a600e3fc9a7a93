"""Analysed forms: the exact pixels or characters, as PNG or UTF-8.

A later decoder may read an original a little differently, and an encrypted one needs its password.
"""

import hashlib
from dataclasses import dataclass
from typing import Any

from sqlalchemy import (
    CompoundSelect,
    Connection,
    Integer,
    case,
    cast,
    func,
    select,
    true,
    union,
    union_all,
)

from forensics_app.records.work import Kind, Work, from_analysed
from forensics_app.store import blobs
from forensics_app.store.database import Database
from forensics_app.store.faults import damaged
from forensics_app.store.tables import CLAIMANT_SIDE, forms, runs, searches, works


@dataclass(frozen=True)
class Form:
    digest: str
    kind: Kind
    data: bytes

    @classmethod
    def of(cls, work: Work) -> "Form":
        return cls(work.digest, work.kind, work.analysed_bytes())


def has(connection: Connection, digest: str) -> bool:
    return connection.scalar(select(forms.c.kind).where(forms.c.digest == digest)) is not None


def put(connection: Connection, form: Form) -> None:
    if not has(connection, form.digest):
        sha256 = hashlib.sha256(form.data).hexdigest()
        blobs.put(connection, sha256, form.data)
        row = {"digest": form.digest, "kind": form.kind, "sha256": sha256}
        connection.execute(forms.insert(), row)


def fill(database: Database, digest: str, **details: Any) -> Work | None:
    """The stored form, checked, as a work with these details. None if there is no such form."""
    with database.reading() as connection:
        row = connection.execute(select(forms).where(forms.c.digest == digest)).first()
    if row is None:
        return None
    data = b"".join(blobs.parts(database, row.sha256))
    fault = damaged(
        database.path, f"holds a changed copy of what was analysed of {details['name']}"
    )
    if hashlib.sha256(data).hexdigest() != row.sha256:
        raise fault
    try:
        work = from_analysed(row.kind, data, **details)
    except (OSError, ValueError, SyntaxError) as error:
        raise fault from error
    if work.digest != digest:
        raise fault
    return work


def views() -> CompoundSelect[Any]:
    """Each run's marked parts and selections, as `run_id`, `work_id` and `digest`."""
    sides = []
    for side, (work, whole) in enumerate(
        ((runs.c.work_a, runs.c.digest_a), (runs.c.work_b, runs.c.digest_b))
    ):
        view = func.json_extract(runs.c.result, f"$.provenance.views[{side}].digest")
        columns = runs.c.id.label("run_id"), work.label("work_id"), view.label("digest")
        sides.append(select(*columns).where(func.json_valid(runs.c.result), view != whole))
    return union_all(*sides)


def used_by_schedules() -> CompoundSelect[Any]:
    """The two parts of each row, as `search_id`, `work_id` and `digest`."""
    readable = CLAIMANT_SIDE.is_not(None) & func.json_valid(searches.c.result)
    use = func.json_each(case((readable, searches.c.result)), "$.uses").table_valued("value")
    return union(
        *(
            select(
                searches.c.id.label("search_id"),
                func.json_extract(use.c.value, f"$.{side}.work.work_id").label("work_id"),
                func.json_extract(use.c.value, f"$.{side}.digest").label("digest"),
            ).join(use, true())
            for side in "ab"
        )
    )


def used_by_runs() -> CompoundSelect[Any]:
    """Every form that a run or a schedule rests on, as `work_id` and `digest`."""
    given, other = views().subquery(), func.json_each(runs.c.others).table_valued("key", "value")
    in_rows = used_by_schedules().subquery()
    return union(
        select(given.c.work_id, given.c.digest),
        select(in_rows.c.work_id, in_rows.c.digest),
        select(runs.c.work_a, runs.c.digest_a).where(runs.c.digest_a.is_not(None)),
        select(runs.c.work_b, runs.c.digest_b).where(runs.c.digest_b.is_not(None)),
        select(cast(other.c.key, Integer), other.c.value).select_from(runs).join(other, true()),
    )


def delete_unused(connection: Connection) -> None:
    of_works = select(works.c.digest).where(works.c.digest.is_not(None))
    of_runs = select(used_by_runs().subquery().c.digest)
    connection.execute(forms.delete().where(*map(forms.c.digest.not_in, (of_works, of_runs))))
