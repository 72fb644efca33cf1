"""Run by Alembic, on the connection that `upgrade` was given."""

from alembic import context

from tieout.store.schema import metadata

context.configure(connection=context.config.attributes["connection"], target_metadata=metadata)
context.run_migrations()
