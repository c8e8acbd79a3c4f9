"""The full-text index of chunks: FTS5 on SQLite, and on PostgreSQL an expression index that keeps itself."""

from collections.abc import Sequence

from sqlalchemy import Connection, select, text

from db.tables import CHUNK

# One FTS5 table serves all datasets: a row's id is its dataset in the high half and its number in the low half.
_HALF = 32

_SQLITE = text(
    "SELECT rowid - :first FROM chunk_search WHERE chunk_search MATCH :words AND rowid >= :first AND rowid < :end"
    " ORDER BY rank LIMIT :limit"
)
_VECTOR = "to_tsvector('english', left(text, 200000))"  # as in the index; a tsvector holds at most 1 MB
_POSTGRES = text(
    f"SELECT chunk_no FROM chunk, websearch_to_tsquery('english', :words) AS wanted"
    f" WHERE dataset_id = :dataset AND {_VECTOR} @@ wanted"
    f" ORDER BY ts_rank({_VECTOR}, wanted) DESC, chunk_no LIMIT :limit"
)


def index(connection: Connection, dataset_id: int, texts: Sequence[tuple[int, str | None]]) -> None:
    _keep(connection, "INSERT INTO chunk_search (rowid, text) VALUES (?, ?)", dataset_id, texts)


def unindex(connection: Connection, dataset_id: int, texts: Sequence[tuple[int, str | None]]) -> None:
    _keep(connection, "INSERT INTO chunk_search (chunk_search, rowid, text) VALUES ('delete', ?, ?)", dataset_id, texts)


def _keep(connection: Connection, sql: str, dataset_id: int, texts: Sequence[tuple[int, str | None]]) -> None:
    rows = [((dataset_id << _HALF) + number, body) for number, body in texts if body]
    if rows and connection.dialect.name == "sqlite":
        connection.exec_driver_sql(sql, rows)


def by_words(connection: Connection, dataset_id: int, words: Sequence[str], limit: int, *, every: bool) -> list[int]:
    """Numbers of the chunks that hold every word, or any, best match first. No word is read as an operator."""
    phrases = (" " if every else " OR ").join('"{}"'.format(word.replace('"', " ")) for word in words)
    if connection.dialect.name == "sqlite":
        bounds = {"first": dataset_id << _HALF, "end": (dataset_id + 1) << _HALF}
        return list(connection.scalars(_SQLITE, {"words": phrases, "limit": limit, **bounds}))
    return list(connection.scalars(_POSTGRES, {"words": phrases, "limit": limit, "dataset": dataset_id}))


def by_substrings(connection: Connection, dataset_id: int, parts: Sequence[str], limit: int) -> list[int]:
    """A scan, for scripts that put no spaces between words and so defeat the index."""
    holds_all = [CHUNK.c.text.icontains(part, autoescape=True) for part in parts]
    statement = select(CHUNK.c.chunk_no).where(CHUNK.c.dataset_id == dataset_id, *holds_all)
    return list(connection.scalars(statement.order_by(CHUNK.c.chunk_no).limit(limit)))
