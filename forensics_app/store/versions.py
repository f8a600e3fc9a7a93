"""Final reports. The case keeps their bytes, so no later edit or upgrade can change one."""

import hashlib
import json
from datetime import datetime
from typing import Any

from sqlalchemy import func, select, text

from forensics_app.records.errors import ForensicsError
from forensics_app.records.plan import Plan, Version
from forensics_app.store import blobs, changes, log
from forensics_app.store.changes import decoded, encoded, to_json
from forensics_app.store.database import Repository
from forensics_app.store.faults import CaseDamaged
from forensics_app.store.tables import versions, works


class Versions(Repository):
    def select(self) -> list[Version]:
        """Oldest first."""
        listed = (column for column in versions.c if column.name != "review")
        rows = self._database.rows(select(*listed).order_by(versions.c.id))
        return [
            Version(
                row.id,
                datetime.fromisoformat(row.at),
                row.user,
                decoded(Plan, row.plan, self._database, f"final report V{row.id}"),
                row.head,
                row.pdf_sha256,
                row.docx_sha256,
            )
            for row in rows
        ]

    def get(self, version_id: int) -> Version:
        for version in self.select():
            if version.id == version_id:
                return version
        raise ForensicsError(
            f"The case has no final report V{version_id}; `forensics plan` lists them."
        )

    def next_id(self) -> int:
        last = text("SELECT seq FROM sqlite_sequence WHERE name = 'versions'")
        return (self._database.scalar(last) or 0) + 1

    def document(self, version: Version, docx: bool = False) -> bytes:
        """The PDF or the DOCX, checked against its hash."""
        sha256 = version.docx_sha256 if docx else version.pdf_sha256
        data = b"".join(blobs.parts(self._database, sha256))
        if hashlib.sha256(data).hexdigest() != sha256:
            raise CaseDamaged(
                f"The final report {version.label} has been altered in the case file; "
                "go back to a good copy of the case."
            )
        return data

    def review(self, version: Version) -> Any:
        """The analyst's part of it, as plain JSON values."""
        with self._database.reading() as connection:
            return json.loads(
                connection.execute(select(versions.c.review).filter_by(id=version.id)).scalar_one()
            )

    def listed_works(self, version: Version) -> set[int] | None:
        """The works that it could name. None for one made when a report listed every work."""
        listed = self.review(version).get("works")
        return None if listed is None else set(listed)

    def add(
        self, at: datetime, head: str, plan: Plan, review: Any, pdf: bytes, docx: bytes
    ) -> Version:
        """`head` is where the chain ended when the report was gathered. It must still end there."""
        pdf_sha256, docx_sha256 = (hashlib.sha256(data).hexdigest() for data in (pdf, docx))
        with self._database.writing() as connection:
            if log.Log(self._database).head() != head:
                raise ForensicsError(
                    "The case changed while the report was being written, so nothing was "
                    "finalised; let other jobs finish, and finalise again."
                )
            blobs.put(connection, pdf_sha256, pdf)
            blobs.put(connection, docx_sha256, docx)
            change = changes.insert(
                connection,
                versions,
                at=at.strftime(log.TIME_FORMAT),
                user=log.current_user(),
                head=head,
                plan=encoded(plan),
                last_work=connection.scalar(select(func.max(works.c.id))),
                pdf_sha256=pdf_sha256,
                docx_sha256=docx_sha256,
                review=to_json(review),
            )
            summary = f"V{change['id']}: finalised a report, SHA-256 {pdf_sha256}."
            log.append(connection, "final", f"versions/{change['id']}", summary, [change])
            return self.get(change["id"])
