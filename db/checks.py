"""The stored findings of the built-in answer checks."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from sqlalchemy import Connection, select

from db import bulk
from db.bulk import Row
from db.tables import ANSWER_ARRAYS, ANSWER_CHECK

_CHECK = ANSWER_CHECK.c


def read(connection: Connection, run_id: int, query_numbers: Iterable[int]) -> dict[int, Row]:
    statement = select(_CHECK.query_no, _CHECK.basis, _CHECK.findings).where(_CHECK.run_id == run_id)
    return {row.query_no: row for row in bulk.select_in(connection, statement, _CHECK.query_no, query_numbers)}


def put(connection: Connection, run_id: int, rows: Sequence[Mapping[str, Any]]) -> None:
    for batch in bulk.batches(rows):
        outdated = _CHECK.query_no.in_([row["query_no"] for row in batch])
        connection.execute(ANSWER_CHECK.delete().where(_CHECK.run_id == run_id, outdated))
        bulk.insert(connection, ANSWER_CHECK, batch, run_id=run_id)


def read_arrays(connection: Connection, run_id: int, basis: str) -> Row | None:
    statement = select(ANSWER_ARRAYS).where(ANSWER_ARRAYS.c.run_id == run_id, ANSWER_ARRAYS.c.basis == basis)
    return connection.execute(statement).first()


def put_arrays(connection: Connection, run_id: int, **row: Any) -> None:
    connection.execute(ANSWER_ARRAYS.delete().where(ANSWER_ARRAYS.c.run_id == run_id))
    connection.execute(ANSWER_ARRAYS.insert(), {"run_id": run_id, **row})
