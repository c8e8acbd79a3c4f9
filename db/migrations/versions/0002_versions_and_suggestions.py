"""Versions, evidence groups, suggestions, saved mappings, and archiving and deleting."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("dataset", sa.Column("state", sa.String(), nullable=False, server_default="active"))
    op.add_column("dataset", sa.Column("chunks", sa.Integer(), nullable=False, server_default="0"))
    op.add_column("dataset", sa.Column("staged_by", sa.String(), nullable=True))
    op.execute("UPDATE dataset SET chunks = (SELECT count(*) FROM chunk WHERE dataset_id = dataset.id)")
    op.add_column("run", sa.Column("archived", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.add_column("original_label", sa.Column("groups", sa.Integer(), nullable=False, server_default="0"))
    op.add_column("original_label", sa.Column("implied", sa.Boolean(), nullable=False, server_default=sa.false()))
    _tables()
    _indexes()
    _let_a_dataset_take_its_log_along()


def _let_a_dataset_take_its_log_along() -> None:
    kept = "(SELECT state FROM dataset WHERE id = OLD.dataset_id) <> 'deleting'"
    if op.get_bind().dialect.name == "sqlite":
        op.execute("DROP TRIGGER judgment_no_delete")
        op.execute(
            f"CREATE TRIGGER judgment_no_delete BEFORE DELETE ON judgment WHEN {kept}"
            " BEGIN SELECT RAISE(ABORT, 'the judgment log is append-only'); END"
        )
    else:
        op.execute(
            "CREATE OR REPLACE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN"
            f" IF TG_OP = 'UPDATE' OR {kept} THEN RAISE EXCEPTION 'the judgment log is append-only'; END IF;"
            " RETURN OLD; END $$"
        )


def _indexes() -> None:
    for table, column in ("result", "query_no"), ("suggestion", "query_no"), ("original_label", "chunk_no"):
        op.create_index(op.f(f"ix_{table}_dataset_id_{column}"), table, ["dataset_id", column])
    sparse = ("chunk", "parent_id"), ("judgment", "chunk_no"), ("judgment", "reverts"), ("suggestion", "chunk_no")
    for table, column in sparse:
        name, given = op.f(f"ix_{table}_dataset_id_{column}"), sa.text(f"{column} IS NOT NULL")
        op.create_index(name, table, ["dataset_id", column], sqlite_where=given, postgresql_where=given)


def _of_query(table: str) -> sa.ForeignKeyConstraint:
    columns = ["dataset_id", "query_no"]
    return sa.ForeignKeyConstraint(
        columns, [f"query.{name}" for name in columns], name=op.f(f"fk_{table}_dataset_id_query_no")
    )


def _tables() -> None:
    op.create_table(
        "version",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("dataset_id", sa.Integer(), nullable=False),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("digest", sa.String(), nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("import_id", sa.Integer(), nullable=False),
        sa.Column("generation", sa.Integer(), nullable=False),
        sa.Column("queries", sa.Integer(), nullable=False),
        sa.Column("labels", sa.Integer(), nullable=False),
        sa.Column("note", sa.Text(), nullable=True),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(["dataset_id"], ["dataset.id"], name=op.f("fk_version_dataset_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_version")),
        sa.UniqueConstraint("dataset_id", "name", name=op.f("uq_version_dataset_id_name")),
    )
    op.create_table(
        "past_query",
        sa.Column("dataset_id", sa.Integer(), nullable=False),
        sa.Column("query_no", sa.Integer(), nullable=False),
        sa.Column("generation", sa.Integer(), nullable=False),
        sa.Column("fields", sa.JSON(), nullable=False),
        _of_query("past_query"),
        sa.PrimaryKeyConstraint("dataset_id", "query_no", "generation", name=op.f("pk_past_query")),
    )
    op.create_table(
        "suggestion",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("dataset_id", sa.Integer(), nullable=False),
        sa.Column("query_no", sa.Integer(), nullable=False),
        sa.Column("chunk_no", sa.Integer(), nullable=True),
        sa.Column("source", sa.String(), nullable=False),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("grade", sa.Integer(), nullable=False),
        sa.Column("evidence", sa.JSON(), nullable=True),
        sa.Column("dismissed", sa.Boolean(), nullable=False),
        _of_query("suggestion"),
        sa.ForeignKeyConstraint(
            ["dataset_id", "chunk_no"],
            ["chunk.dataset_id", "chunk.chunk_no"],
            name=op.f("fk_suggestion_dataset_id_chunk_no"),
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_suggestion")),
    )
    op.create_table(
        "answer_arrays",
        sa.Column("run_id", sa.Integer(), nullable=False),
        sa.Column("basis", sa.String(), nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("arrays", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["run_id"], ["run.id"], name=op.f("fk_answer_arrays_run_id")),
        sa.PrimaryKeyConstraint("run_id", name=op.f("pk_answer_arrays")),
    )
    op.create_table(
        "saved_mapping",
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("mapping", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("name", name=op.f("pk_saved_mapping")),
    )
