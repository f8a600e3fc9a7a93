"""Which version of the format a file has, and bringing it up to date."""

from pathlib import Path

from sqlalchemy import Connection

from forensics_app import __version__
from forensics_app.records.errors import ForensicsError
from forensics_app.store import log
from forensics_app.store.database import Database
from forensics_app.store.faults import damaged, not_a_case

APPLICATION_ID = int.from_bytes(b"CDAE")
MIGRATIONS = Path(__file__).parent / "migrations"


def revisions() -> list[str]:
    """Oldest first. They are read from the file names, since Alembic is slow to import."""
    return sorted(path.name[:4] for path in (MIGRATIONS / "versions").glob("[0-9]*.py"))


def revision_of(path: Path) -> str:
    """Refuses what is not a case, or is newer than this version, without touching it."""
    database = Database(path, writable=False)
    try:
        with database.reading() as connection:
            if connection.exec_driver_sql("PRAGMA application_id").scalar() != APPLICATION_ID:
                raise not_a_case(path)
            found = connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()
    finally:
        database.close()
    if found is None:
        raise damaged(path)
    if found not in revisions():
        raise ForensicsError(
            f"{path} was saved by a newer version of CC:DAE Forensics than this one "
            f"({__version__}); upgrade the program to open it."
        )
    return str(found)


def create_tables(connection: Connection) -> None:
    connection.exec_driver_sql(f"PRAGMA application_id = {APPLICATION_ID}")
    _run_migrations(connection)


def backups_of(path: Path) -> list[Path]:
    named = (_backup_path(path, revision) for revision in revisions())
    return [backup for backup in named if backup.exists()]


def upgrade(path: Path) -> None:
    """Back up, then migrate in one transaction. The caller holds the writer's lock."""
    if (revision := revision_of(path)) == revisions()[-1]:
        return  # another process got there first
    # With foreign keys on, rebuilding a table would count as deleting its rows.
    database = Database(path, writable=True, foreign_keys=False)
    backup = _backup_path(path, revision)
    partial = backup.with_name(f"{backup.name}.part")
    try:
        partial.unlink(missing_ok=True)
        database.copy_to(partial)
        partial.replace(backup)
        with database.writing() as connection:
            last_ids = connection.exec_driver_sql("SELECT seq, name FROM sqlite_sequence").all()
            _run_migrations(connection)
            # A rebuilt table forgets the identifiers of purged rows, and would give them again.
            for last_id, table in last_ids:
                connection.exec_driver_sql("DELETE FROM sqlite_sequence WHERE name = ?", (table,))
                connection.exec_driver_sql(
                    "INSERT INTO sqlite_sequence (seq, name) VALUES (?, ?)", (last_id, table)
                )
            if connection.exec_driver_sql("PRAGMA foreign_key_check").first():
                raise damaged(path)
            summary = f"Upgraded the file from format {revision} to {revisions()[-1]}."
            log.append(connection, "upgrade", "case", summary, version=__version__)
    finally:
        database.close()
        partial.unlink(missing_ok=True)


def _backup_path(path: Path, revision: str) -> Path:
    return path.with_name(f"{path.name}.{revision}.bak")


def _run_migrations(connection: Connection) -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, "head")
    for guard in log.GUARDS:
        connection.exec_driver_sql(guard)
