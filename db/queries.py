"""The queries of a golden set, as imported."""

from collections.abc import Iterable, Mapping
from typing import Any

from sqlalchemy import Connection, bindparam, func, or_, select

from db import bulk
from db.bulk import Row
from db.tables import QUERY


def count(connection: Connection, dataset_id: int) -> int:
    return connection.execute(select(func.count()).where(QUERY.c.dataset_id == dataset_id)).scalar_one()


def read(connection: Connection, dataset_id: int, numbers: Iterable[int] | None = None) -> list[Row]:
    statement = select(QUERY).where(QUERY.c.dataset_id == dataset_id).order_by(QUERY.c.query_no)
    return list(bulk.select_in(connection, statement, QUERY.c.query_no, numbers))


def columns(connection: Connection, dataset_id: int, *names: str) -> list[Row]:
    """Some columns of every query, in order of number."""
    statement = select(*QUERY.c[names]).where(QUERY.c.dataset_id == dataset_id).order_by(QUERY.c.query_no)
    return list(connection.execute(statement))


def matching(connection: Connection, dataset_id: int, search: str) -> list[int]:
    found = or_(QUERY.c.query_id == search, QUERY.c.text.icontains(search, autoescape=True))
    return list(connection.scalars(select(QUERY.c.query_no).where(QUERY.c.dataset_id == dataset_id, found)))


def add(connection: Connection, dataset_id: int, rows: Iterable[Mapping[str, Any]]) -> None:
    bulk.insert(connection, QUERY, rows, dataset_id=dataset_id)


def update(connection: Connection, dataset_id: int, rows: Iterable[Mapping[str, Any]]) -> None:
    statement = QUERY.update().where(QUERY.c.dataset_id == dataset_id, QUERY.c.query_no == bindparam("number"))
    for batch in bulk.batches(rows):
        connection.execute(statement, [{**row, "number": row["query_no"]} for row in batch])
