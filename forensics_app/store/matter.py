"""The matter that a case is about."""

from sqlalchemy import select

from forensics_app.records.report import Cover
from forensics_app.store import changes, log
from forensics_app.store.database import Database
from forensics_app.store.faults import damaged
from forensics_app.store.tables import matter


class Matter:
    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self) -> Cover:
        fields = (column for column in matter.c if column.name != "id")
        with self._database.reading() as connection:
            row = connection.execute(select(*fields)).first()
        if row is None:
            raise damaged(self._database.path)
        return Cover(**row._asdict())

    def edit(self, **fields: str) -> Cover:
        """Sets the named fields of `Cover`. What does not change is not logged."""
        with self._database.writing() as connection:
            before = self.get()
            new = {name: v for name, v in fields.items() if v != getattr(before, name)}
            if new:
                change = changes.update(connection, matter, 1, **new)
                said = "; ".join(f"{name} to “{value}”" for name, value in new.items())
                log.append(connection, "edit", "case", f"The matter: set {said}.", [change])
            return self.get()
