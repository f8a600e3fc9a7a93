"""Alembic's entry point. `store.schema` supplies the connection, inside its own transaction."""

from alembic import context

from forensics_app.store.tables import metadata

context.configure(connection=context.config.attributes["connection"], target_metadata=metadata)
context.run_migrations()
