"""Reading and writing many rows at a time."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import Any, TypeAlias, TypeVar

from sqlalchemy import ColumnElement, Connection, Select, Table

Row: TypeAlias = Any  # a named tuple with the selected columns
T = TypeVar("T")

_BATCH = 5000  # well under SQLite's and PostgreSQL's limits on parameters


def batches(items: Iterable[T]) -> Iterator[list[T]]:
    iterator = iter(items)
    while batch := list(islice(iterator, _BATCH)):
        yield batch


def select_in(
    connection: Connection, statement: Select[Any], column: ColumnElement[Any], values: Iterable[Any] | None
) -> Iterator[Row]:
    """The statement's rows where `column` is one of `values`; with None, all its rows."""
    if values is None:
        yield from connection.execute(statement).all()
    else:
        for batch in batches(values):
            yield from connection.execute(statement.where(column.in_(batch))).all()


def insert(connection: Connection, table: Table, rows: Iterable[Mapping[str, Any]], **shared: Any) -> None:
    for batch in batches(rows):
        connection.execute(table.insert(), [{**row, **shared} for row in batch])
