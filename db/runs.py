"""Runs and their results."""

from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Connection, func, or_, select

from db import bulk
from db.bulk import Row
from db.tables import QUERY, RESULT, RUN


def ids_by_name(connection: Connection, dataset_id: int, *, archived: bool | None = False) -> dict[str, int]:
    """In order of import. With `archived` None, all of them."""
    statement = select(RUN.c.name, RUN.c.id).where(RUN.c.dataset_id == dataset_id).order_by(RUN.c.id)
    statement = statement if archived is None else statement.where(RUN.c.archived == archived)
    return {row.name: row.id for row in connection.execute(statement)}


def add(connection: Connection, dataset_id: int, name: str) -> int:
    row = {"dataset_id": dataset_id, "name": name, "created_at": datetime.now(UTC)}
    return int(connection.execute(RUN.insert().returning(RUN.c.id), row).scalar_one())


def update(connection: Connection, run_id: int, **values: Any) -> None:
    connection.execute(RUN.update().where(RUN.c.id == run_id), values)


def size(connection: Connection, run_id: int, *, answered: bool = False) -> int:
    statement = select(func.count()).where(RESULT.c.run_id == run_id)
    return connection.execute(statement.where(RESULT.c.answer.is_not(None)) if answered else statement).scalar_one()


def results(connection: Connection, run_id: int, *names: str, numbers: Iterable[int] | None = None) -> list[Row]:
    """`query_no` and the named columns, in order of query."""
    statement = select(*RESULT.c[("query_no", *names)]).where(RESULT.c.run_id == run_id).order_by(RESULT.c.query_no)
    return list(bulk.select_in(connection, statement, RESULT.c.query_no, numbers))


def has_answers(connection: Connection, run_id: int) -> bool:
    statement = select(RESULT.c.query_no).where(RESULT.c.run_id == run_id, RESULT.c.answer.is_not(None))
    return connection.execute(statement.limit(1)).first() is not None


def worth_checking(connection: Connection, run_id: int, numbers: Iterable[int] | None = None) -> list[int]:
    """Queries with an answer, required facts or a stated context: a bare ranking has nothing to check."""
    columns = RESULT.c.answer, QUERY.c.required_facts, RESULT.c.context, RESULT.c.context_size
    given = or_(*(column.is_not(None) for column in columns))
    statement = select(RESULT.c.query_no).join(QUERY).where(RESULT.c.run_id == run_id, given)
    return sorted(row.query_no for row in bulk.select_in(connection, statement, RESULT.c.query_no, numbers))


def add_results(connection: Connection, dataset_id: int, run_id: int, rows: Iterable[Mapping[str, Any]]) -> None:
    bulk.insert(connection, RESULT, rows, dataset_id=dataset_id, run_id=run_id)


def clear(connection: Connection, run_id: int) -> None:
    """The findings of checks stay: those of an unchanged answer still hold."""
    connection.execute(RESULT.delete().where(RESULT.c.run_id == run_id))
