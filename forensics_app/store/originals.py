"""A work's bytes, held or linked, and its analysed form."""

import hashlib
import json
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePath
from typing import Any

from sqlalchemy import Row, select

from forensics_app.records.errors import ForensicsError
from forensics_app.records.work import ReadOptions, Work
from forensics_app.store import blobs, changes, forms, log
from forensics_app.store.database import Repository
from forensics_app.store.faults import CaseDamaged, damaged, gone
from forensics_app.store.tables import paths, works
from forensics_app.store.works import is_part_of


class Unreachable(ForensicsError):
    """A linked file cannot be read. That is no sign that it has changed."""


def link_columns(case: Path, file: Path) -> dict[str, str | None]:
    from_case = None
    with suppress(ValueError):  # on another drive
        from_case = PurePath(os.path.relpath(file, case.absolute().parent)).as_posix()
    return {"link": str(file), "link_from_case": from_case}


def sha256_of(file: Path) -> str | None:
    """None where the file cannot be read."""
    with suppress(OSError, ValueError):
        if file.is_file():
            with file.open("rb") as stream:
                return hashlib.file_digest(stream, "sha256").hexdigest()
    return None


class Originals(Repository):
    def parts(self, work_id: int) -> Iterator[bytes]:
        """The original, a few megabytes at a time. It raises at the end if they have changed."""
        row = self._row(work_id)
        hasher = hashlib.sha256()
        held = row.link is None
        for part in blobs.parts(self._database, row.sha256) if held else self._linked_parts(row):
            hasher.update(part)
            yield part
        if hasher.hexdigest() != row.sha256:
            raise _altered(row)

    def check(self, work_id: int) -> None:
        """Raises `CaseDamaged` or `Unreachable`."""
        row = self._row(work_id)
        if row.link is not None:
            self._locate(row)
        else:
            for _ in self.parts(work_id):
                pass

    def choices(self, work_id: int) -> ReadOptions:
        stored = json.loads(self._row(work_id).choices)
        return ReadOptions(**stored | {"member": tuple(stored.get("member", ()))})

    def digest(self, work_id: int) -> str | None:
        """Of the work as it was read when it was added."""
        return self._row(work_id).digest

    def analysed(self, work_id: int, digest: str) -> Work | None:
        """None where the case keeps no such form, and the original must be read."""
        row = self._row(work_id)
        try:
            reading = json.loads(row.reading)
            is_page = row.kind == "image" and (row.format == "PDF" or reading.get("in_part"))
            page = reading.get("page", reading["first_page"] if is_page else None)
            details = {
                "name": row.name,
                "sha256": row.sha256,
                "page_starts": tuple(reading["page_starts"]),
                "first_page": reading["first_page"],
                "in_part": reading.get("in_part", False),
                "inside": tuple(reading.get("inside", ())),
                "place": reading.get("place", f"page {page}" if page else ""),
                "page": page,
                "format": row.format,
                "notes": tuple(reading["notes"]),
                "claims": reading["claims"],
            }
        except (ValueError, KeyError, TypeError) as error:
            raise damaged(self._database.path, f"has a damaged entry for {row.label}") from error
        return forms.fill(self._database, digest, **details)

    def relink(self, work_id: int, file: Path) -> None:
        """The caller has found that `file` has the work's hash."""
        with self._database.writing() as connection:
            columns = link_columns(self._database.path, file)
            linked_parts = select(works.c.id).where(is_part_of(work_id), works.c.link.is_not(None))
            moved = [work_id, *connection.scalars(linked_parts)]
            made = [
                *(changes.update(connection, works, one, **columns) for one in moved),
                changes.insert(connection, paths, work_id=work_id, name=file.name, path=str(file)),
            ]
            summary = f"Relinked {self._row(work_id).label} to {file.name}, with the same SHA-256."
            log.append(connection, "relink", f"works/{work_id}", summary, made)

    def _row(self, work_id: int) -> Row[Any]:
        with self._database.reading() as connection:
            row = connection.execute(select(works).where(works.c.id == work_id)).first()
        if row is None:
            raise gone(work_id)
        return row

    def _linked_parts(self, row: Row[Any]) -> Iterator[bytes]:
        try:
            with self._locate(row).open("rb") as stream:
                while part := stream.read(blobs.PART_BYTES):
                    yield part
        except OSError as error:
            raise _unreachable(row) from error

    def _locate(self, row: Row[Any]) -> Path:
        """Only a readable file at the recorded path can count as altered."""
        found = sha256_of(Path(row.link))
        if found == row.sha256:
            return Path(row.link)
        if row.link_from_case is not None:
            moved = self._database.path.parent / row.link_from_case
            if sha256_of(moved) == row.sha256:
                return moved
        raise _unreachable(row) if found is None else _altered(row)


def _unreachable(row: Row[Any]) -> Unreachable:
    return Unreachable(
        f"{row.label} ({row.name}) is unreachable at {row.link}; connect its drive, or relink it."
    )


def _altered(row: Row[Any]) -> CaseDamaged:
    if row.link is None:
        return CaseDamaged(
            f"The original of {row.label} ({row.name}) has been altered in the case file; "
            "go back to a good copy of the case."
        )
    return CaseDamaged(
        f"The original of {row.label} ({row.name}) has been altered at {row.link}; "
        "restore it, or relink it to a good copy."
    )
