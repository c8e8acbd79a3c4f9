"""Runs and their results."""

from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Connection, select

from db import bulk
from db.bulk import Row
from db.tables import RESULT, RUN


def ids_by_name(connection: Connection, dataset_id: int) -> dict[str, int]:
    """In order of import."""
    statement = select(RUN.c.name, RUN.c.id).where(RUN.c.dataset_id == dataset_id).order_by(RUN.c.id)
    return {row.name: row.id for row in connection.execute(statement)}


def add(connection: Connection, dataset_id: int, name: str) -> int:
    row = {"dataset_id": dataset_id, "name": name, "created_at": datetime.now(UTC)}
    return int(connection.execute(RUN.insert().returning(RUN.c.id), row).scalar_one())


def results(connection: Connection, run_id: int, *names: str, numbers: Iterable[int] | None = None) -> list[Row]:
    """`query_no` and the named columns, in order of query."""
    statement = select(*RESULT.c[("query_no", *names)]).where(RESULT.c.run_id == run_id).order_by(RESULT.c.query_no)
    return list(bulk.select_in(connection, statement, RESULT.c.query_no, numbers))


def add_results(connection: Connection, dataset_id: int, run_id: int, rows: Iterable[Mapping[str, Any]]) -> None:
    bulk.insert(connection, RESULT, rows, dataset_id=dataset_id, run_id=run_id)


def clear(connection: Connection, run_id: int) -> None:
    connection.execute(RESULT.delete().where(RESULT.c.run_id == run_id))
