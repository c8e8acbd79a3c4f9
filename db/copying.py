"""Copying every row of one database into another of the same schema, whatever kind either is."""

from collections.abc import Callable
from typing import Any

from sqlalchemy import Connection, DateTime, Table, func, select

from db import bulk, search
from db.tables import CHUNK, DATASET, PERSON, SAVED_MAPPING, SECRET, utc

_ROWS = 2000


def holds_data(connection: Connection) -> bool:
    """A signing key alone is none: a server that was only started has made one."""
    return any(connection.execute(select(table).limit(1)).first() for table in (DATASET, PERSON, SAVED_MAPPING))


def copy(source: Connection, target: Connection, progress: Callable[[str, float], None]) -> dict[str, int]:
    """The source's signing key comes along, so that grades still waiting in browsers are accepted."""
    target.execute(SECRET.delete())
    tables = DATASET.metadata.sorted_tables
    sizes = {table.name: source.execute(select(func.count()).select_from(table)).scalar_one() for table in tables}
    done = 0
    for table in tables:
        # In order of key, an entry of the log comes after the one that it reverts.
        rows = source.execute(select(table).order_by(*table.primary_key).execution_options(yield_per=_ROWS))
        for batch in rows.partitions():
            columns = {column.name: values for column, values in zip(table.c, zip(*batch, strict=True), strict=True)}
            _insert(target, table, columns)
            progress(f"Copying {table.name}", (done := done + len(batch)) / sum(sizes.values()))
        if target.dialect.name == "postgresql" and table.autoincrement_column is not None and sizes[table.name]:
            key = table.autoincrement_column
            sequence = func.pg_get_serial_sequence(f'"{table.name}"', key.name)
            target.execute(select(func.setval(sequence, select(func.max(key)).scalar_subquery())))
    return sizes


def _insert(target: Connection, table: Table, columns: dict[str, Any]) -> None:
    moments = [column.name for column in table.c if isinstance(column.type, DateTime)]
    bulk.insert_columns(target, table, columns | {name: map(utc, columns[name]) for name in moments})
    if table is CHUNK:
        for dataset_id in set(columns["dataset_id"]):
            rows = zip(columns["dataset_id"], columns["chunk_no"], columns["text"], strict=True)
            search.index(target, dataset_id, [(number, text) for owner, number, text in rows if owner == dataset_id])
