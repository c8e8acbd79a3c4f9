"""Datasets, queries, chunks, runs, original labels and the judgment log."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    _tables()
    if op.get_bind().dialect.name == "sqlite":
        _sqlite_search_and_guards()
    else:
        _postgres_search_and_guards()


def _sqlite_search_and_guards() -> None:
    op.execute(
        "CREATE VIRTUAL TABLE chunk_search"
        " USING fts5(text, content='', tokenize='porter unicode61 remove_diacritics 2')"
    )
    for action in ("update", "delete"):
        op.execute(
            f"CREATE TRIGGER judgment_no_{action} BEFORE {action} ON judgment"
            " BEGIN SELECT RAISE(ABORT, 'the judgment log is append-only'); END"
        )


def _postgres_search_and_guards() -> None:
    op.execute("CREATE INDEX chunk_search ON chunk USING gin (to_tsvector('english', left(text, 200000)))")
    op.execute(
        "CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql"
        " AS $$ BEGIN RAISE EXCEPTION 'the judgment log is append-only'; END $$"
    )
    op.execute(
        "CREATE TRIGGER judgment_append_only BEFORE UPDATE OR DELETE ON judgment"
        " FOR EACH ROW EXECUTE FUNCTION refuse_change()"
    )


def _tables() -> None:
    op.create_table(
        "dataset",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("uid", sa.String(), nullable=False),
        sa.Column("settings", sa.JSON(), nullable=False),
        sa.Column("generation", sa.Integer(), nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_dataset")),
        sa.UniqueConstraint("name", name=op.f("uq_dataset_name")),
    )
    op.create_table(
        "person",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("folded_name", sa.String(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_person")),
        sa.UniqueConstraint("folded_name", name=op.f("uq_person_folded_name")),
    )
    op.create_table(
        "secret",
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("value", sa.String(), nullable=False),
        sa.PrimaryKeyConstraint("name", name=op.f("pk_secret")),
    )
    op.create_table(
        "chunk",
        sa.Column("dataset_id", sa.Integer(), nullable=False),
        sa.Column("chunk_no", sa.Integer(), nullable=False),
        sa.Column("chunk_id", sa.String(), nullable=False),
        sa.Column("first_no", sa.Integer(), nullable=True),
        sa.Column("in_corpus", sa.Boolean(), nullable=False),
        sa.Column("digest", sa.String(), nullable=True),
        sa.Column("parent_id", sa.String(), nullable=True),
        sa.Column("meta", sa.JSON(), nullable=True),
        sa.Column("text", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(["dataset_id"], ["dataset.id"], name=op.f("fk_chunk_dataset_id")),
        sa.PrimaryKeyConstraint("dataset_id", "chunk_no", name=op.f("pk_chunk")),
    )
    op.create_index(op.f("ix_chunk_dataset_id_chunk_id"), "chunk", ["dataset_id", "chunk_id"], unique=False)
    op.create_index(op.f("ix_chunk_dataset_id_digest"), "chunk", ["dataset_id", "digest"], unique=False)
    op.create_index(
        op.f("ix_chunk_dataset_id_first_no"),
        "chunk",
        ["dataset_id", "first_no"],
        unique=False,
        sqlite_where=sa.text("first_no IS NOT NULL"),
        postgresql_where=sa.text("first_no IS NOT NULL"),
    )
    op.create_table(
        "import",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("dataset_id", sa.Integer(), nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("summary", sa.JSON(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(["dataset_id"], ["dataset.id"], name=op.f("fk_import_dataset_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_import")),
    )
    op.create_table(
        "query",
        sa.Column("dataset_id", sa.Integer(), nullable=False),
        sa.Column("query_no", sa.Integer(), nullable=False),
        sa.Column("query_id", sa.String(), nullable=False),
        sa.Column("text", sa.Text(), nullable=True),
        sa.Column("query_type", sa.String(), nullable=True),
        sa.Column("reference_answer", sa.Text(), nullable=True),
        sa.Column("required_facts", sa.JSON(), nullable=True),
        sa.Column("expected_elements", sa.JSON(), nullable=True),
        sa.Column("status", sa.String(), nullable=False),
        sa.Column("meta", sa.JSON(), nullable=True),
        sa.Column("extra", sa.JSON(), nullable=True),
        sa.ForeignKeyConstraint(["dataset_id"], ["dataset.id"], name=op.f("fk_query_dataset_id")),
        sa.PrimaryKeyConstraint("dataset_id", "query_no", name=op.f("pk_query")),
        sa.UniqueConstraint("dataset_id", "query_id", name=op.f("uq_query_dataset_id_query_id")),
    )
    op.create_table(
        "run",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("dataset_id", sa.Integer(), nullable=False),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(["dataset_id"], ["dataset.id"], name=op.f("fk_run_dataset_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_run")),
        sa.UniqueConstraint("dataset_id", "name", name=op.f("uq_run_dataset_id_name")),
    )
    op.create_table(
        "answer_check",
        sa.Column("run_id", sa.Integer(), nullable=False),
        sa.Column("query_no", sa.Integer(), nullable=False),
        sa.Column("basis", sa.String(), nullable=False),
        sa.Column("findings", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["run_id"], ["run.id"], name=op.f("fk_answer_check_run_id")),
        sa.PrimaryKeyConstraint("run_id", "query_no", name=op.f("pk_answer_check")),
    )
    op.create_table(
        "judgment",
        sa.Column("dataset_id", sa.Integer(), nullable=False),
        sa.Column("judgment_no", sa.Integer(), nullable=False),
        sa.Column("operation_id", sa.String(), nullable=False),
        sa.Column("query_no", sa.Integer(), nullable=False),
        sa.Column("chunk_no", sa.Integer(), nullable=True),
        sa.Column("subject", sa.String(), nullable=True),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("target", sa.Text(), nullable=True),
        sa.Column("value", sa.Text(), nullable=True),
        sa.Column("before", sa.Text(), nullable=True),
        sa.Column("reverts", sa.Integer(), nullable=True),
        sa.Column("adjudicates", sa.Boolean(), nullable=False),
        sa.Column("person_id", sa.Integer(), nullable=False),
        sa.Column("source", sa.String(), nullable=False),
        sa.Column("note", sa.Text(), nullable=True),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(
            ["dataset_id", "chunk_no"],
            ["chunk.dataset_id", "chunk.chunk_no"],
            name=op.f("fk_judgment_dataset_id_chunk_no"),
        ),
        sa.ForeignKeyConstraint(
            ["dataset_id", "query_no"],
            ["query.dataset_id", "query.query_no"],
            name=op.f("fk_judgment_dataset_id_query_no"),
        ),
        sa.ForeignKeyConstraint(
            ["dataset_id", "reverts"],
            ["judgment.dataset_id", "judgment.judgment_no"],
            name=op.f("fk_judgment_dataset_id_reverts"),
        ),
        sa.ForeignKeyConstraint(["person_id"], ["person.id"], name=op.f("fk_judgment_person_id")),
        sa.PrimaryKeyConstraint("dataset_id", "judgment_no", name=op.f("pk_judgment")),
        sa.UniqueConstraint("dataset_id", "operation_id", name=op.f("uq_judgment_dataset_id_operation_id")),
    )
    op.create_index(op.f("ix_judgment_dataset_id_query_no"), "judgment", ["dataset_id", "query_no"], unique=False)
    op.create_table(
        "original_label",
        sa.Column("dataset_id", sa.Integer(), nullable=False),
        sa.Column("query_no", sa.Integer(), nullable=False),
        sa.Column("chunk_no", sa.Integer(), nullable=False),
        sa.Column("import_id", sa.Integer(), nullable=False),
        sa.Column("replaced_by", sa.Integer(), nullable=True),
        sa.Column("grade", sa.Integer(), nullable=False),
        sa.Column("extra", sa.JSON(), nullable=True),
        sa.ForeignKeyConstraint(
            ["dataset_id", "chunk_no"],
            ["chunk.dataset_id", "chunk.chunk_no"],
            name=op.f("fk_original_label_dataset_id_chunk_no"),
        ),
        sa.ForeignKeyConstraint(
            ["dataset_id", "query_no"],
            ["query.dataset_id", "query.query_no"],
            name=op.f("fk_original_label_dataset_id_query_no"),
        ),
        sa.ForeignKeyConstraint(["import_id"], ["import.id"], name=op.f("fk_original_label_import_id")),
        sa.ForeignKeyConstraint(["replaced_by"], ["import.id"], name=op.f("fk_original_label_replaced_by")),
        sa.PrimaryKeyConstraint("dataset_id", "query_no", "chunk_no", "import_id", name=op.f("pk_original_label")),
    )
    op.create_table(
        "result",
        sa.Column("run_id", sa.Integer(), nullable=False),
        sa.Column("query_no", sa.Integer(), nullable=False),
        sa.Column("dataset_id", sa.Integer(), nullable=False),
        sa.Column("digest", sa.String(), nullable=False),
        sa.Column("ranking", sa.LargeBinary(), nullable=True),
        sa.Column("scores", sa.LargeBinary(), nullable=True),
        sa.Column("context", sa.LargeBinary(), nullable=True),
        sa.Column("context_size", sa.Integer(), nullable=True),
        sa.Column("passed", sa.Boolean(), nullable=True),
        sa.Column("evaluations", sa.JSON(), nullable=True),
        sa.Column("meta", sa.JSON(), nullable=True),
        sa.Column("answer", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(
            ["dataset_id", "query_no"],
            ["query.dataset_id", "query.query_no"],
            name=op.f("fk_result_dataset_id_query_no"),
        ),
        sa.ForeignKeyConstraint(["run_id"], ["run.id"], name=op.f("fk_result_run_id")),
        sa.PrimaryKeyConstraint("run_id", "query_no", name=op.f("pk_result")),
    )
