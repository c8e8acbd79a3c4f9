"""Runs migrations inside the transaction that `db.schema` hands over."""

from alembic import context

from db.tables import DATASET

context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=DATASET.metadata,
    transactional_ddl=True,
    render_as_batch=True,
    # The full-text index differs by database, and so is written by hand.
    include_name=lambda name, kind, parents: "chunk_search" not in (name or ""),
)
context.run_migrations()
