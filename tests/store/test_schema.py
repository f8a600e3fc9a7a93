import sqlite3
from contextlib import closing

import pytest
from sqlalchemy import create_engine

from forensics_app.jobs.purge import purge
from forensics_app.records.errors import ForensicsError
from forensics_app.store import schema, tables
from forensics_app.store.case import Case
from tests.cases import add, filled_case, picture_file, tamper, verified
from tests.store.future import future_migrations


def definitions(path):
    query = "SELECT name, sql FROM sqlite_master WHERE type != 'trigger' AND sql IS NOT NULL"
    with closing(sqlite3.connect(path)) as raw:
        return {
            name: sorted(line.strip(" \t,") for line in sql.splitlines())
            for name, sql in raw.execute(query)
            if name != "alembic_version"
        }


def test_the_migrations_build_the_tables_that_the_code_declares(tmp_path):
    Case.create(tmp_path / "a.case").close()
    engine = create_engine(f"sqlite:///{tmp_path / 'declared'}")
    tables.metadata.create_all(engine)
    engine.dispose()
    assert definitions(tmp_path / "a.case") == definitions(tmp_path / "declared")


def test_an_older_case_is_backed_up_then_upgraded_with_nothing_lost(tmp_path, monkeypatch):
    path = filled_case(tmp_path)
    with Case.open(path) as case:
        purge(case, 4, "privileged")
        works, head = case.works.select(), case.log.head()

    with monkeypatch.context() as patch:
        patch.setattr(schema, "MIGRATIONS", future_migrations(tmp_path))
        with Case.open(path) as case:
            assert case.works.select() == works
            assert case.log.lines()[-1].action == "upgrade"
            assert case.verify(earlier_head=head).changed == ()
            (added,) = add(case, picture_file(tmp_path / "new.png", 9))
            assert added.work.id == 5, "a purged work's number was given again"
            (backup,) = case.backups()
    with closing(sqlite3.connect(path)) as raw, pytest.raises(sqlite3.IntegrityError):
        raw.execute("DELETE FROM log")
    assert (verified(backup).changed, verified(backup).head) == ((), head)


def test_a_migration_that_fails_leaves_the_old_file(tmp_path, monkeypatch):
    path = filled_case(tmp_path)
    before = definitions(path)
    with monkeypatch.context() as patch:
        patch.setattr(schema, "MIGRATIONS", future_migrations(tmp_path, "raise MemoryError"))
        with pytest.raises(MemoryError):
            Case.open(path)
    assert definitions(path) == before
    assert verified(path).changed == ()


@pytest.mark.parametrize("write", [True, False])
def test_a_newer_case_is_refused_untouched(tmp_path, write):
    path = tmp_path / "a.case"
    Case.create(path).close()
    tamper(path, "UPDATE alembic_version SET version_num = '9999'")
    before = path.read_bytes()
    with pytest.raises(ForensicsError, match="newer version"):
        Case.open(path, write)
    assert path.read_bytes() == before
    assert list(tmp_path.iterdir()) == [path]
