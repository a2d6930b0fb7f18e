"""Runs the migrations inside the transaction that the store hands over."""

from alembic import context

from phil_migrations import VERSION_TABLE

context.configure(
    connection=context.config.attributes["connection"],
    version_table=VERSION_TABLE,
    transactional_ddl=True,
)
context.run_migrations()
