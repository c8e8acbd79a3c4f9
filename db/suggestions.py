"""Suggested grades, and orphans."""

from collections.abc import Iterable, Mapping
from typing import Any

from sqlalchemy import Connection, func, select

from db import bulk
from db.bulk import Row
from db.tables import CHUNK, SUGGESTION

_ROW = SUGGESTION.c


def outlines(connection: Connection, dataset_id: int, ids: Iterable[int] | None = None) -> list[Row]:
    """All that is needed to count and filter, without the texts."""
    statement = select(
        *_ROW["id", "query_no", "chunk_no", "kind", "grade"],
        _ROW.evidence["chunk_no"].as_integer().label("from_no"),
        _ROW.evidence["holds_answer"].as_boolean().label("holds_answer"),
    )
    statement = statement.where(_ROW.dataset_id == dataset_id, ~_ROW.dismissed).order_by(_ROW.query_no, _ROW.id)
    return list(bulk.select_in(connection, statement, _ROW.id, ids))


def read(connection: Connection, dataset_id: int, ids: Iterable[int] | None = None) -> list[Row]:
    return list(bulk.select_in(connection, select(SUGGESTION).where(_ROW.dataset_id == dataset_id), _ROW.id, ids))


def add(connection: Connection, dataset_id: int, source: str, rows: Iterable[Mapping[str, Any]]) -> None:
    bulk.insert(connection, SUGGESTION, rows, dataset_id=dataset_id, source=source, dismissed=False)


def dismiss(connection: Connection, dataset_id: int, ids: Iterable[int]) -> None:
    for batch in bulk.batches(ids):
        statement = SUGGESTION.update().where(_ROW.dataset_id == dataset_id, _ROW.id.in_(batch))
        connection.execute(statement.values(dismissed=True))


def count_dismissed(connection: Connection, dataset_id: int) -> int:
    return connection.execute(select(func.count()).where(_ROW.dataset_id == dataset_id, _ROW.dismissed)).scalar_one()


def restore(connection: Connection, dataset_id: int) -> int:
    statement = SUGGESTION.update().where(_ROW.dataset_id == dataset_id, _ROW.dismissed)
    return connection.execute(statement.values(dismissed=False)).rowcount


def remove(connection: Connection, dataset_id: int, ids: Iterable[int]) -> None:
    for batch in bulk.batches(ids):
        connection.execute(SUGGESTION.delete().where(_ROW.dataset_id == dataset_id, _ROW.id.in_(batch)))


def any_chunk_id_starts(connection: Connection, dataset_id: int, prefix: str) -> bool:
    # SQLite's LIKE ignores case, and so cannot use the index; PostgreSQL's ranges follow the locale.
    ids = CHUNK.c.chunk_id
    starts = ids.op("GLOB")(f"{prefix}*") if connection.dialect.name == "sqlite" else ids.startswith(prefix)
    return connection.execute(select(ids).where(CHUNK.c.dataset_id == dataset_id, starts).limit(1)).first() is not None
