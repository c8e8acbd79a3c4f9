"""The schema. A change here needs a migration in `db/migrations/versions`.

Queries, chunks and judgments are numbered 0, 1, 2, … within their dataset, under the dataset's write lock. So a
query's number is also its position in the metric arrays, and the log has no gaps on any database.
`query_id` and `chunk_id` are always the user's own ids; `query_no` and `chunk_no` are ours.
"""

from datetime import UTC, datetime
from typing import Any

from sqlalchemy import (
    JSON,
    DateTime,
    ForeignKeyConstraint,
    Index,
    LargeBinary,
    Table,
    Text,
    UniqueConstraint,
    false,
    text,
)
from sqlmodel import Field, SQLModel

# SQLite can only alter a constraint that has a name.
SQLModel.metadata.naming_convention = {
    "pk": "pk_%(table_name)s",
    "fk": "fk_%(table_name)s_%(column_0_N_name)s",
    "uq": "uq_%(table_name)s_%(column_0_N_name)s",
    "ix": "ix_%(table_name)s_%(column_0_N_name)s",
}

_UTC: Any = DateTime(timezone=True)
_JSON: Any = JSON(none_as_null=True)


def utc(moment: datetime) -> datetime:
    return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)  # SQLite keeps no zone


def _belongs_to(table: str, column: str) -> ForeignKeyConstraint:
    """Each needs an index, or deleting a dataset scans the table once for every row that it refers to."""
    return ForeignKeyConstraint(["dataset_id", column], [f"{table}.dataset_id", f"{table}.{column}"])


def _sparse_index(column: str) -> Index:
    given = text(f"{column} IS NOT NULL")
    return Index(None, "dataset_id", column, sqlite_where=given, postgresql_where=given)


class Secret(SQLModel, table=True):
    """A signing key that outlives the server, so that unsent grades are still accepted after a restart."""

    name: str = Field(primary_key=True)
    value: str


class Person(SQLModel, table=True):
    __table_args__ = (UniqueConstraint("folded_name"),)

    id: int | None = Field(default=None, primary_key=True)
    name: str
    folded_name: str


class Dataset(SQLModel, table=True):
    __table_args__ = (UniqueConstraint("name"),)

    id: int | None = Field(default=None, primary_key=True)
    name: str
    uid: str  # random: tells this dataset from a namesake in another database
    settings: dict[str, Any] = Field(sa_type=_JSON)
    generation: int  # rises whenever queries, chunks, runs or original labels change
    revision: int  # entries in the judgment log
    created_at: datetime = Field(sa_type=_UTC)
    # Or archived; staging, until its first import is whole; or deleting, in the transaction that deletes its log too.
    state: str = Field(sa_column_kwargs={"server_default": "active"})
    chunks: int = Field(sa_column_kwargs={"server_default": "0"})  # those numbered from here on are only staged
    staged_by: str | None  # the import that staged them


class Import(SQLModel, table=True):
    id: int | None = Field(default=None, primary_key=True)
    dataset_id: int = Field(foreign_key="dataset.id")
    revision: int  # the dataset's revision at the time: places the import among the judgments
    summary: dict[str, Any] = Field(sa_type=_JSON)
    created_at: datetime = Field(sa_type=_UTC)


class Query(SQLModel, table=True):
    """A query as imported. Edits made in the app are entries in the judgment log."""

    __table_args__ = (UniqueConstraint("dataset_id", "query_id"),)

    dataset_id: int = Field(foreign_key="dataset.id", primary_key=True)
    query_no: int = Field(primary_key=True)
    query_id: str
    text: str | None = Field(sa_type=Text)
    query_type: str | None
    reference_answer: str | None = Field(sa_type=Text)
    required_facts: list[str] | None = Field(sa_type=_JSON)
    expected_elements: list[str] | None = Field(sa_type=_JSON)
    status: str
    meta: dict[str, Any] | None = Field(sa_type=_JSON)
    extra: dict[str, Any] | None = Field(sa_type=_JSON)  # the record's unknown fields


class Chunk(SQLModel, table=True):
    """One text of a chunk. An id that arrives with another text gets another row, an *edition*."""

    __table_args__ = (
        Index(None, "dataset_id", "chunk_id"),
        Index(None, "dataset_id", "digest"),
        _sparse_index("first_no"),
        _sparse_index("parent_id"),
    )

    dataset_id: int = Field(foreign_key="dataset.id", primary_key=True)
    chunk_no: int = Field(primary_key=True)
    chunk_id: str
    first_no: int | None  # on later editions, the number of the first
    in_corpus: bool  # the edition that a corpus file gave last, which is what a bare id means
    digest: str | None
    parent_id: str | None
    meta: dict[str, Any] | None = Field(sa_type=_JSON)
    text: str | None = Field(sa_type=Text)


class Run(SQLModel, table=True):
    __table_args__ = (UniqueConstraint("dataset_id", "name"),)

    id: int | None = Field(default=None, primary_key=True)
    dataset_id: int = Field(foreign_key="dataset.id")
    name: str
    created_at: datetime = Field(sa_type=_UTC)
    archived: bool = Field(sa_column_kwargs={"server_default": false()})


class Result(SQLModel, table=True):
    """What one run returned for one query. Rankings are packed, since a row for each rank reads 100 times slower."""

    __table_args__ = (Index(None, "dataset_id", "query_no"), _belongs_to("query", "query_no"))

    run_id: int = Field(foreign_key="run.id", primary_key=True)
    query_no: int = Field(primary_key=True)
    dataset_id: int
    digest: str
    ranking: bytes | None = Field(sa_type=LargeBinary)  # little-endian int32 chunk numbers; null: not recorded
    scores: bytes | None = Field(sa_type=LargeBinary)  # little-endian float64, NaN where a chunk has none
    context: bytes | None = Field(sa_type=LargeBinary)
    context_size: int | None
    passed: bool | None
    evaluations: dict[str, Any] | None = Field(sa_type=_JSON)  # the user's own evaluator's scores
    meta: dict[str, Any] | None = Field(sa_type=_JSON)  # the record's metadata, where it may differ from the query's
    answer: str | None = Field(sa_type=Text)


class AnswerCheck(SQLModel, table=True):
    """What the built-in checks found in an answer. It can always be computed again."""

    __tablename__ = "answer_check"

    run_id: int = Field(foreign_key="run.id", primary_key=True)
    query_no: int = Field(primary_key=True)
    basis: str  # a digest of the texts that were checked, and of the checks' version
    findings: str = Field(sa_type=Text)


class AnswerArrays(SQLModel, table=True):
    """A large run's outcomes as arrays, which spares each process reading every finding. It too is only a cache."""

    __tablename__ = "answer_arrays"

    run_id: int = Field(foreign_key="run.id", primary_key=True)
    basis: str
    revision: int
    arrays: bytes = Field(sa_type=LargeBinary)


class OriginalLabel(SQLModel, table=True):
    """A grade that came with a golden set. A replaced one stays, marked with the import that replaced it."""

    __tablename__ = "original_label"
    __table_args__ = (
        Index(None, "dataset_id", "chunk_no"),
        _belongs_to("query", "query_no"),
        _belongs_to("chunk", "chunk_no"),
    )

    dataset_id: int = Field(primary_key=True)
    query_no: int = Field(primary_key=True)
    chunk_no: int = Field(primary_key=True)
    import_id: int = Field(foreign_key="import.id", primary_key=True)
    replaced_by: int | None = Field(foreign_key="import.id")
    grade: int
    extra: dict[str, Any] | None = Field(sa_type=_JSON)
    groups: int = Field(sa_column_kwargs={"server_default": "0"})  # a bit for each evidence group that it is in
    implied: bool = Field(sa_column_kwargs={"server_default": false()})  # listed as relevant, with no grade given


class Judgment(SQLModel, table=True):
    """The log of what people did. Triggers refuse updates and deletes."""

    __table_args__ = (
        UniqueConstraint("dataset_id", "operation_id"),
        Index(None, "dataset_id", "query_no"),
        _sparse_index("chunk_no"),
        _belongs_to("query", "query_no"),
        _belongs_to("chunk", "chunk_no"),
        _sparse_index("reverts"),
        ForeignKeyConstraint(["dataset_id", "reverts"], ["judgment.dataset_id", "judgment.judgment_no"]),
    )

    dataset_id: int = Field(primary_key=True)
    judgment_no: int = Field(primary_key=True)
    operation_id: str  # made by the sender, so that a resend is recognised
    query_no: int
    chunk_no: int | None
    subject: str | None  # on a verdict: a digest of the answer and context that were read
    kind: str
    target: str | None = Field(sa_type=Text)  # on a verdict: which span or fact
    value: str | None = Field(sa_type=Text)
    before: str | None = Field(sa_type=Text)
    reverts: int | None
    adjudicates: bool
    person_id: int = Field(foreign_key="person.id")
    source: str
    note: str | None = Field(sa_type=Text)
    created_at: datetime = Field(sa_type=_UTC)


class Version(SQLModel, table=True):
    """A name for a point in the dataset's past."""

    __table_args__ = (UniqueConstraint("dataset_id", "name"),)

    id: int | None = Field(default=None, primary_key=True)
    dataset_id: int = Field(foreign_key="dataset.id")
    name: str
    digest: str
    revision: int  # the entries of the log that count: 0 for a version of the original labels
    import_id: int  # the last import that counts
    generation: int
    queries: int
    labels: int
    note: str | None = Field(sa_type=Text)
    created_at: datetime = Field(sa_type=_UTC)


class PastQuery(SQLModel, table=True):
    """A query as it was until an import changed it, kept for the versions frozen before."""

    __tablename__ = "past_query"
    __table_args__ = (_belongs_to("query", "query_no"),)

    dataset_id: int = Field(primary_key=True)
    query_no: int = Field(primary_key=True)
    generation: int = Field(primary_key=True)  # the last in which it stood so
    fields: dict[str, Any] = Field(sa_type=_JSON)


class Suggestion(SQLModel, table=True):
    """A machine's grade for a pair. It counts for nothing until a person accepts it, which makes a judgment."""

    __table_args__ = (
        Index(None, "dataset_id", "query_no"),
        _sparse_index("chunk_no"),
        _belongs_to("query", "query_no"),
        _belongs_to("chunk", "chunk_no"),
    )

    id: int | None = Field(default=None, primary_key=True)
    dataset_id: int
    query_no: int
    chunk_no: int | None  # null on an orphan: a label for which no chunk was found
    source: str  # what made it
    kind: str
    grade: int
    evidence: dict[str, Any] | None = Field(sa_type=_JSON)
    dismissed: bool


class SavedMapping(SQLModel, table=True):
    """How to read files of some layout."""

    __tablename__ = "saved_mapping"

    name: str = Field(primary_key=True)
    mapping: dict[str, Any] = Field(sa_type=_JSON)


def _table(model: type[SQLModel]) -> Table:
    return SQLModel.metadata.tables[str(model.__tablename__)]


SECRET = _table(Secret)
PERSON = _table(Person)
DATASET = _table(Dataset)
IMPORT = _table(Import)
QUERY = _table(Query)
CHUNK = _table(Chunk)
RUN = _table(Run)
RESULT = _table(Result)
ANSWER_CHECK = _table(AnswerCheck)
ANSWER_ARRAYS = _table(AnswerArrays)
ORIGINAL_LABEL = _table(OriginalLabel)
JUDGMENT = _table(Judgment)
VERSION = _table(Version)
PAST_QUERY = _table(PastQuery)
SUGGESTION = _table(Suggestion)
SAVED_MAPPING = _table(SavedMapping)
