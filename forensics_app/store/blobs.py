"""Bytes by their SHA-256, in parts: SQLite holds at most a gigabyte in one value."""

from collections.abc import Iterator
from itertools import count

from sqlalchemy import Connection, LargeBinary, cast, exists, select

from forensics_app.store.database import Database
from forensics_app.store.tables import blobs, forms, versions, works

PART_BYTES = 4 * 1024**2


def put(connection: Connection, sha256: str, data: bytes) -> None:
    if connection.scalar(select(blobs.c.part).where(blobs.c.sha256 == sha256).limit(1)) is None:
        for part, start in enumerate(range(0, len(data), PART_BYTES)):
            row = {"sha256": sha256, "part": part, "data": data[start : start + PART_BYTES]}
            connection.execute(blobs.insert(), row)


def parts(database: Database, sha256: str) -> Iterator[bytes]:
    """Unchecked: the caller hashes what it reads. Writers get a turn between parts."""
    query = select(cast(blobs.c.data, LargeBinary)).where(blobs.c.sha256 == sha256)
    for part in count():
        data = database.scalar(query.where(blobs.c.part == part))
        if data is None:
            return
        yield data


def delete_unused(connection: Connection) -> None:
    originals = exists().where(works.c.sha256 == blobs.c.sha256, works.c.link.is_(None))
    analysed = blobs.c.sha256.in_(select(forms.c.sha256))
    reports = (blobs.c.sha256.not_in(select(versions.c[f"{f}_sha256"])) for f in ("pdf", "docx"))
    connection.execute(blobs.delete().where(~originals, ~analysed, *reports))
