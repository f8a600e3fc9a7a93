"""Analysed forms: the exact pixels or characters, as PNG or UTF-8.

A later decoder may read an original a little differently, and an encrypted one needs its password.
"""

import hashlib
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, func, select, true

from forensics_app.records.work import Kind, Work, from_analysed
from forensics_app.store import blobs
from forensics_app.store.database import Database
from forensics_app.store.faults import damaged
from forensics_app.store.tables import forms, runs, works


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


def delete_unused(connection: Connection) -> None:
    users = (works.c.digest, runs.c.digest_a, runs.c.digest_b)
    unused = (forms.c.digest.not_in(select(user).where(user.is_not(None))) for user in users)
    other = func.json_each(runs.c.others).table_valued("value")
    set_against = select(other.c.value).select_from(runs).join(other, true())
    connection.execute(forms.delete().where(*unused, forms.c.digest.not_in(set_against)))
