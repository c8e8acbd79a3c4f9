"""Parquet. Lists and objects are JSON text, since metadata has no fixed schema."""

import io
from itertools import islice

import pyarrow as pa
import pyarrow.parquet as pq

from audit.formats.writers import Table, as_cell

_TYPES = {str: pa.string(), int: pa.int64(), float: pa.float64(), bool: pa.bool_()}
_ROWS_A_GROUP = 20_000


def of_table(table: Table) -> bytes:
    schema = pa.schema([(name, _TYPES[kind]) for name, kind in table.columns.items()])
    buffer, rows = io.BytesIO(), iter(table.rows)
    with pq.ParquetWriter(buffer, schema) as writer:
        while group := list(islice(rows, _ROWS_A_GROUP)):
            columns = [
                [None if value is None else as_cell(value) for value in values] if kind is str else values
                for kind, values in zip(table.columns.values(), zip(*group, strict=True), strict=True)
            ]
            writer.write_table(pa.table(columns, schema=schema))
    return buffer.getvalue()
