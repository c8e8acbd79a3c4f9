"""Reading and writing many rows at a time."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import islice, repeat
from typing import Any, TypeAlias, TypeVar

from sqlalchemy import ColumnElement, Connection, Select, Table

Row: TypeAlias = Any  # a named tuple with the selected columns
T = TypeVar("T")

_BATCH = 5000  # well under SQLite's and PostgreSQL's limits on parameters


def batches(items: Iterable[T], size: int = _BATCH) -> Iterator[list[T]]:
    iterator = iter(items)
    while batch := list(islice(iterator, size)):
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
    """Every row has the same keys."""
    for batch in batches(rows):
        insert_columns(connection, table, {name: [row[name] for row in batch] for name in batch[0]}, **shared)


def insert_columns(connection: Connection, table: Table, columns: Mapping[str, Iterable[Any]], **shared: Any) -> None:
    """Straight to the driver: SQLAlchemy's own handling of each row takes longer than the database does."""
    dialect, names = connection.dialect, [*columns, *shared]
    values: list[Iterator[Any]] = []
    for name in names:
        convert = table.c[name].type.dialect_impl(dialect).bind_processor(dialect)
        if name in shared:
            values.append(repeat(convert(shared[name]) if convert else shared[name]))
        else:
            values.append(_converted(columns[name], convert) if convert else iter(columns[name]))
    quoted = ", ".join(map(dialect.identifier_preparer.quote, names))
    marks = ", ".join(["?" if dialect.paramstyle == "qmark" else "%s"] * len(names))
    statement = f"INSERT INTO {dialect.identifier_preparer.format_table(table)} ({quoted}) VALUES ({marks})"
    for batch in batches(zip(*values, strict=False)):
        connection.exec_driver_sql(statement, batch)


def _converted(values: Iterable[Any], convert: Callable[[Any], Any]) -> Iterator[Any]:
    return (None if value is None else convert(value) for value in values)
