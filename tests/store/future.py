"""A later format, to migrate to. It rebuilds tables, the hardest thing that a migration does."""

import shutil

from forensics_app.store import schema

_MIGRATION = """
import sqlalchemy as sa
from alembic import op

revision = "9000"
down_revision = "{latest}"


def upgrade():
    op.create_table("rulings", sa.Column("id", sa.Integer, primary_key=True))
    kept = {{"sqlite_autoincrement": True}}
    with op.batch_alter_table("works", recreate="always", table_kwargs=kept) as works:
        works.add_column(sa.Column("genre", sa.Text, nullable=False, server_default="print"))
    for name in ("log", "blobs"):
        with op.batch_alter_table(name, recreate="always") as table:
            table.add_column(sa.Column("spare", sa.Text))
    {last_step}
"""


def future_migrations(folder, last_step="pass"):
    """A folder to put in the place of `schema.MIGRATIONS`."""
    copy = shutil.copytree(schema.MIGRATIONS, folder / "future")
    script = _MIGRATION.format(latest=schema.revisions()[-1], last_step=last_step)
    (copy / "versions" / "9000_future.py").write_text(script, encoding="utf-8")
    return copy
