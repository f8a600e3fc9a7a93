"""Taking a work out of a case, so that nothing of it is left and the chain still holds."""

from sqlalchemy import Connection, or_, select

from forensics_app.store import blobs, forms, log, tables
from forensics_app.store.searches import involving
from forensics_app.store.tables import drafts, notes, paths, previews, runs, searches, works


def purge_work(connection: Connection, work_id: int, reason: str) -> list[str]:
    """Returns the runs and searches that went with it, by label.

    A table that refers to works must be cleared here.
    """
    compared = or_(runs.c.work_a == work_id, runs.c.work_b == work_id)
    run_ids = list(connection.scalars(select(runs.c.id).where(compared)))
    search_ids = list(connection.scalars(select(searches.c.id).where(involving(work_id))))
    note_ids = connection.scalars(select(notes.c.id).where(notes.c.work_id == work_id))
    subjects = [f"works/{work_id}", *(f"runs/{i}" for i in run_ids)]
    subjects += [f"notes/{i}" for i in note_ids] + [f"searches/{i}" for i in search_ids]

    connection.execute(runs.delete().where(compared))
    connection.execute(searches.delete().where(involving(work_id)))
    connection.execute(
        drafts.delete().where(or_(drafts.c.work_a == work_id, drafts.c.work_b == work_id))
    )
    for table in (notes, paths, previews):
        connection.execute(table.delete().where(table.c.work_id == work_id))
    connection.execute(works.delete().where(works.c.id == work_id))
    forms.delete_unused(connection)
    blobs.delete_unused(connection)

    about = tables.log.c.subject.in_(subjects)
    numbers = sorted(connection.scalars(select(tables.log.c.number).where(about)))
    connection.execute(tables.log.update().where(about).values(salt=None, content=None))
    labels = [*(f"R{i}" for i in run_ids), *(f"S{i}" for i in search_ids)]
    with_runs = f", with {', '.join(labels)}" if labels else ""
    summary = f"Purged work {work_id}{with_runs}. Reason: {reason}"
    log.append(connection, "purge", f"works/{work_id}", summary, purged=numbers)
    return labels
