"""The analyst's private work product: notes, and marks not yet used in a run."""

import json
from datetime import datetime

from sqlalchemy import select

from forensics_app.records.case import Note
from forensics_app.records.codec import from_plain, to_plain
from forensics_app.records.errors import ForensicsError
from forensics_app.records.regions import Marks
from forensics_app.store import changes, log
from forensics_app.store.tables import drafts, notes
from forensics_app.store.works import OfWorks


class Notes(OfWorks):
    """The log says that a note was written, and holds its digest but never its text."""

    def select(self, work_id: int | None = None) -> list[Note]:
        """Those on one work, or else all, oldest first."""
        query = select(notes).order_by(notes.c.id)
        if work_id is not None:
            query = query.where(notes.c.work_id == work_id)
        with self._database.reading() as connection:
            return [
                Note(row.id, datetime.fromisoformat(row.at), row.user, row.text, row.work_id)
                for row in connection.execute(query)
            ]

    def add(self, text: str, work_id: int | None = None) -> Note:
        with self._database.writing() as connection:
            if work_id is not None:
                self._works.get(work_id)
            change = changes.insert(connection, notes, work_id=work_id, **_written(text))
            log.append(connection, "note", f"notes/{change['id']}", "Wrote a note.", [change])
            return self.select(work_id)[-1]

    def edit(self, note_id: int, text: str) -> None:
        with self._database.writing() as connection:
            if self._text(note_id) != text:
                change = changes.update(connection, notes, note_id, **_written(text))
                log.append(connection, "note", f"notes/{note_id}", "Changed a note.", [change])

    def remove(self, note_id: int) -> None:
        with self._database.writing() as connection:
            self._text(note_id)
            change = changes.delete(connection, notes, note_id)
            log.append(connection, "note", f"notes/{note_id}", "Removed a note.", [change])

    def _text(self, note_id: int) -> str:
        text = self._database.scalar(select(notes.c.text).where(notes.c.id == note_id))
        if text is None:
            raise ForensicsError(f"The case has no note {note_id}; `forensics notes` lists them.")
        return text


class Drafts(OfWorks):
    """Not logged: marks enter the record with the run that uses them."""

    def marks(self, a_id: int, b_id: int) -> Marks:
        query = select(drafts.c.marks).where(drafts.c.work_a == a_id, drafts.c.work_b == b_id)
        stored = self._database.scalar(query)
        return Marks() if stored is None else from_plain(Marks, json.loads(stored))

    def save_marks(self, a_id: int, b_id: int, marks: Marks) -> None:
        row = {"work_a": a_id, "work_b": b_id, "marks": changes.to_json(to_plain(marks))}
        with self._database.writing() as connection:
            for work_id in (a_id, b_id):
                self._works.get(work_id)
            connection.execute(drafts.insert().prefix_with("OR REPLACE"), row)


def _written(text: str) -> dict[str, str]:
    if not text.strip():
        raise ForensicsError("A note cannot be blank; type some text, or remove the note.")
    return {"text": text, "at": log.now(), "user": log.current_user()}
