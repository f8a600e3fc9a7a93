"""Taking a file into a case, and into a portfolio, whose search must count every file."""

import io
import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from PIL import Image
from sqlalchemy import Connection, exists, select, text

from forensics_app.records.case import Added, PortfolioFile, Role, WorkEntry
from forensics_app.records.errors import ForensicsError
from forensics_app.records.work import UNREAD_SCANS, ReadOptions, Work
from forensics_app.store import blobs, changes, forms, log
from forensics_app.store.changes import Change, storable, to_json
from forensics_app.store.database import Repository
from forensics_app.store.originals import link_columns
from forensics_app.store.tables import paths, portfolio_files, previews, works
from forensics_app.store.works import (
    PART_OF,
    OfWorks,
    is_part_of,
    label_holder,
    part_details,
    stored_details,
)

THUMBNAIL_SIDE = 256
_NO_DETAILS = dict.fromkeys(("title", "author", "source", "created", "published", "obtained"), "")
_OF_THE_FILE = ("name", "sha256", "size", "link", "link_from_case")
_UNREAD = {"notes": [], "claims": {}, "extent": ""}


@dataclass(frozen=True)
class Reading:
    """What the case keeps of a work that was read. It lets go of the full picture."""

    columns: dict[str, Any]
    preview: dict[str, Any]
    form: forms.Form | None
    notes: tuple[str, ...]
    citation: str

    @classmethod
    def of(cls, work: Work, keep_form: bool) -> "Reading":
        shown = work.preview(THUMBNAIL_SIDE)
        preview = {"opening": shown} if isinstance(shown, str) else {"thumbnail": _jpeg(shown)}
        reported = {
            "notes": work.notes,
            "claims": work.claims,
            "extent": work.extent,
            "page_starts": work.page_starts,
            "first_page": work.first_page,
            "in_part": work.in_part,
            "inside": work.inside,
            "place": work.place,
            "page": work.page,
        }
        columns: dict[str, Any] = {"kind": work.kind, "format": work.format, "digest": work.digest}
        form = forms.Form.of(work) if keep_form else None
        columns["reading"] = to_json(reported)
        return cls(columns, preview, form, work.notes, work.citation)


@dataclass(frozen=True)
class Arrival:
    """A file on its way in. `reading` is None for a supporting exhibit, and may be None where
    `Arrivals.twin` has found that the case holds the work."""

    path: Path  # absolute
    sha256: str
    data: bytes = field(repr=False)
    role: Role = "unassigned"
    portfolio: str | None = None
    link: bool = False
    choices: ReadOptions = field(default_factory=ReadOptions)
    reading: Reading | None = None

    @property
    def stored_choices(self) -> str:
        return _stored(self.choices)


def _stored(choices: ReadOptions) -> str:
    usual = {name: getattr(choices, name) for name in ("kind", "page", "encoding")}
    of_part = {name: getattr(choices, name) for name in ("member", "detail")}
    return to_json(usual | {name: value for name, value in of_part.items() if value})


class Arrivals(OfWorks):
    def twin(self, arrival: Arrival) -> tuple[int, bool] | None:
        """The work that this file already is, and whether it came from this very path.

        The same bytes from elsewhere in another role are another work: an accused file may be an
        exact copy of the claimant's.
        """
        here = exists().where(
            paths.c.work_id == works.c.id, paths.c.path == storable(str(arrival.path))
        )
        query = select(*works.c["id", "role", "digest", "choices", "reading"], here.label("here"))
        rows = self._database.rows(query.where(works.c.sha256 == arrival.sha256, PART_OF.is_(None)))
        alike = [row for row in rows if _read_alike(row, arrival)]
        for row in sorted(alike, key=lambda row: (not row.here, row.role != arrival.role, row.id)):
            if row.here or arrival.role in (row.role, "unassigned"):
                return row.id, row.here
        return None

    def admit(self, arrival: Arrival) -> Added:
        with self._database.writing() as connection:
            if twin := self.twin(arrival):
                return self._join(connection, arrival, *twin)
            same_bytes = self._works.with_bytes(arrival.sha256)
            work = self._works.get(self._insert(connection, arrival))
        notes = arrival.reading.notes if arrival.reading else ()
        if same_bytes:
            notes += (f"It has the same bytes as {same_bytes[0].label}.",)
        return Added(arrival.path, "added", work, notes)

    def admit_part(
        self,
        file_id: int,
        choices: ReadOptions,
        citation: str,
        reading: Reading,
        saved: Arrival | None = None,
    ) -> WorkEntry:
        """A part shares its file's stored bytes, unless it was `saved` beside that as a file."""
        with self._database.writing() as connection:
            file = connection.execute(select(works).where(works.c.id == file_id)).one()
            source = {name: getattr(file, name) for name in _OF_THE_FILE}
            path = self._works.facts(file_id).paths[0]
            if saved:
                source = {"name": saved.path.name, "sha256": saved.sha256, "size": len(saved.data)}
                path = str(saved.path)
            alike = select(works.c.id).filter_by(sha256=source["sha256"], choices=_stored(choices))
            alike = alike.where(works.c.digest == reading.columns["digest"], is_part_of(file_id))
            if known := connection.scalar(alike):
                return self._works.get(known)
            label, where = _free_label(connection), citation.removeprefix(file.name)
            traced = json.loads(reading.columns["reading"]) | {"part_of": file_id, "where": where}
            details = part_details(self._works.get(file_id), where)
            work = changes.insert(
                connection,
                works,
                added=log.now(),
                choices=_stored(choices),
                **source,
                **stored_details(details | {"label": label, "tags": [], "portfolios": []}),
                **reading.columns | {"reading": to_json(traced)},
            )
            name = changes.insert(
                connection, paths, work_id=work["id"], name=source["name"], path=path
            )
            taken = "the words of " * (reading.columns["kind"] == "text") + citation
            summary = f"Took {taken} as {label}, from {file.label}, SHA-256 {file.sha256}."
            if saved:
                blobs.put(connection, saved.sha256, saved.data)
                summary += f" It was saved beside that file, with SHA-256 {saved.sha256}."
            _keep_reading(connection, work["id"], reading)
            log.append(connection, "import", f"works/{work['id']}", summary, [work, name])
            return self._works.get(work["id"])

    def _insert(self, connection: Connection, arrival: Arrival) -> int:
        reading, path = arrival.reading, arrival.path
        if reading is None and arrival.role != "supporting":
            raise ForensicsError(f"The case changed while {path.name} was read; add it again.")
        label = _free_label(connection)
        details = {"label": label, "role": arrival.role, "portfolios": [arrival.portfolio or ""]}
        work = changes.insert(
            connection,
            works,
            name=path.name,
            sha256=arrival.sha256,
            size=len(arrival.data),
            added=log.now(),
            choices=arrival.stored_choices,
            **stored_details(_NO_DETAILS | {"tags": []} | details),
            **(link_columns(self._database.path, path) if arrival.link else {}),
            **(reading.columns if reading else {"format": "", "reading": to_json(_UNREAD)}),
        )
        name = changes.insert(connection, paths, work_id=work["id"], name=path.name, path=str(path))
        if not arrival.link:
            blobs.put(connection, arrival.sha256, arrival.data)
        verb = "Linked" if arrival.link else "Added"
        summary = f"{verb} {path.name} as {label} ({arrival.role}), SHA-256 {arrival.sha256}."
        if reading:
            _keep_reading(connection, work["id"], reading)
            summary += f" It was read as {reading.citation}." * (reading.citation != path.name)
        entered = _enter_portfolio(connection, arrival.portfolio, path, work["id"])
        log.append(connection, "import", f"works/{work['id']}", summary, [work, name, *entered])
        return work["id"]

    def _join(self, connection: Connection, arrival: Arrival, work_id: int, known: bool) -> Added:
        work, path, subject, notes = self._works.get(work_id), arrival.path, f"works/{work_id}", []
        entered = _enter_portfolio(connection, arrival.portfolio, path, work_id)
        if not known:
            name = changes.insert(
                connection, paths, work_id=work_id, name=path.name, path=str(path)
            )
            summary = f"Added {path.name}, a duplicate of {work.label}."
            log.append(connection, "import", subject, summary, [name, *entered])
        elif entered:
            summary = f"Added {path.name}, which is {work.label}, to a portfolio."
            log.append(connection, "import", subject, summary, entered)
        if work.link is not None and not arrival.link:
            blobs.put(connection, arrival.sha256, arrival.data)
            held = changes.update(connection, works, work_id, link=None, link_from_case=None)
            notes.append(f"{work.label} was linked, and the case now holds its original.")
            log.append(connection, "import", subject, notes[-1], [held])
        if arrival.portfolio:
            self._works.edit(work_id, portfolios=[*work.portfolios, arrival.portfolio])
        if arrival.role not in (work.role, "unassigned"):
            notes.append(f"{work.label} keeps its role ({work.role}); edit the work to change it.")
        return Added(path, "known" if known else "duplicate", self._works.get(work_id), (*notes,))


def _keep_reading(connection: Connection, work_id: int, reading: Reading) -> None:
    connection.execute(previews.insert(), {"work_id": work_id} | reading.preview)
    if reading.form:
        forms.put(connection, reading.form)


def _read_alike(row: Any, arrival: Arrival) -> bool:
    if arrival.role == "supporting":
        return True
    if row.digest is None:
        return arrival.role == "unassigned" and arrival.choices.kind is None
    same_form = arrival.reading is not None and row.digest == arrival.reading.columns["digest"]
    # Tesseract may have come since, and the fuller reading is then a work of its own.
    return same_form or (row.choices == arrival.stored_choices and UNREAD_SCANS not in row.reading)


def _free_label(connection: Connection) -> str:
    number = connection.scalar(text("SELECT seq FROM sqlite_sequence WHERE name = 'works'")) or 0
    while label_holder(connection, label := f"EX-{number + 1}") is not None:
        number += 1
    return label


def _jpeg(small: Image.Image) -> bytes:
    file = io.BytesIO()
    small.save(file, "JPEG", quality=80)
    return file.getvalue()


class Portfolios(Repository):
    def files(self, portfolio: str) -> list[PortfolioFile]:
        """In the order in which they came. A work that joined by an edit has none."""
        query = select(
            portfolio_files.c.path, portfolio_files.c.work_id, portfolio_files.c.fault
        ).order_by(portfolio_files.c.id)
        with self._database.reading() as connection:
            rows = connection.execute(query.where(portfolio_files.c.portfolio == _named(portfolio)))
            return [PortfolioFile(*row) for row in rows]

    def add_unread(self, portfolio: str, path: Path, fault: str) -> None:
        with self._database.writing() as connection:
            earlier = _faults(connection, portfolio, path)
            if storable(fault) not in earlier.values():
                _clear(connection, list(earlier))
                change = _insert_file(connection, portfolio, path, fault=fault)
                summary = "A file for a portfolio could not be read."
                log.append(
                    connection,
                    "import",
                    f"{portfolio_files.name}/{change['id']}",
                    summary,
                    [change],
                )


def _enter_portfolio(
    connection: Connection, portfolio: str | None, path: Path, work_id: int
) -> list[Change]:
    """The change, if there is one, for the caller to log with the work as its subject."""
    if not portfolio:
        return []
    _clear(connection, list(_faults(connection, portfolio, path)))
    known = select(portfolio_files.c.id).filter_by(work_id=work_id, **_place(portfolio, path))
    if connection.scalar(known) is not None:
        return []
    return [_insert_file(connection, portfolio, path, work_id=work_id)]


def _insert_file(connection: Connection, portfolio: str, path: Path, **outcome: object) -> Change:
    return changes.insert(connection, portfolio_files, **_place(portfolio, path), **outcome)


def _faults(connection: Connection, portfolio: str, path: Path) -> dict[int, str]:
    query = select(portfolio_files.c.id, portfolio_files.c.fault).filter_by(
        work_id=None, **_place(portfolio, path)
    )
    return {row.id: row.fault for row in connection.execute(query)}


def _clear(connection: Connection, row_ids: list[int]) -> None:
    for row_id in row_ids:
        summary = "Tried again a file that could not be read."
        change = changes.delete(connection, portfolio_files, row_id)
        log.append(connection, "import", f"{portfolio_files.name}/{row_id}", summary, [change])


def _place(portfolio: str, path: Path) -> dict[str, str]:
    return {"portfolio": _named(portfolio), "path": storable(str(path))}


def _named(portfolio: str) -> str:
    return storable(portfolio.strip())
