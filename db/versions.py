"""Versions, and the queries as they were before imports changed them."""

from collections.abc import Collection, Iterable
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Connection, select

from db import bulk, queries
from db.bulk import Row
from db.tables import PAST_QUERY, VERSION

_PAST = PAST_QUERY.c


def listed(connection: Connection, dataset_id: int) -> list[Row]:
    """Oldest first."""
    return list(connection.execute(select(VERSION).where(VERSION.c.dataset_id == dataset_id).order_by(VERSION.c.id)))


def add(connection: Connection, dataset_id: int, **row: Any) -> None:
    connection.execute(VERSION.insert(), {**row, "dataset_id": dataset_id, "created_at": datetime.now(UTC)})


def remove(connection: Connection, dataset_id: int, name: str) -> None:
    connection.execute(VERSION.delete().where(VERSION.c.dataset_id == dataset_id, VERSION.c.name == name))


def keep_queries(connection: Connection, dataset_id: int, generation: int, numbers: Collection[int]) -> None:
    """Copy some queries, as they stand at the end of this generation."""
    rows = (
        {"query_no": row.query_no, "fields": row._asdict()} for row in queries.read(connection, dataset_id, numbers)
    )
    bulk.insert(connection, PAST_QUERY, rows, dataset_id=dataset_id, generation=generation)


def past_queries(
    connection: Connection, dataset_id: int, generation: int, numbers: Iterable[int] | None
) -> dict[int, dict[str, Any]]:
    """Those that have changed since that generation, as they were in it."""
    statement = select(_PAST.query_no, _PAST.fields).where(
        _PAST.dataset_id == dataset_id, _PAST.generation >= generation
    )
    rows = bulk.select_in(connection, statement.order_by(_PAST.generation.desc()), _PAST.query_no, numbers)
    return {row.query_no: row.fields for row in rows}
