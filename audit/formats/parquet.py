"""The rows of a Parquet file, with their values as JSON would hold them."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, time
from decimal import Decimal
from typing import Any

from audit import limits
from audit.formats import values
from audit.formats.rows import Items, Row, Rows
from audit.formats.source import Progress, Source, damaged

_BATCH_ROWS = 4096
_VALUE_BYTES = 16
_SINGLE_EXACT_BELOW, _DOUBLE_EXACT_BELOW = 2**24, 2**53


def is_parquet(source: Source) -> bool:
    return source.start(5) == b"PAR1\x15"


def rows(source: Source, progress: Progress) -> Rows:
    import pyarrow.parquet as pq

    with _explained(source), source.seekable() as raw:
        file = pq.ParquetFile(raw)
        _check_declared(source, file)
        columns = [name for name in file.schema_arrow.names if not name.startswith("__index_level_")]
        leaves = [file.schema.column(number).path for number in range(file.metadata.num_columns)]
    return Rows(source.name, _items(source, columns, leaves, progress), Row(source.name, 1), columns)


@contextmanager
def _explained(source: Source) -> Iterator[None]:
    import pyarrow as pa

    try:
        yield
    except (pa.ArrowException, OSError, ValueError, OverflowError, KeyError, MemoryError) as error:
        raise damaged(source.name, "Parquet file", error) from None


def _check_declared(source: Source, file: Any) -> None:
    groups = [file.metadata.row_group(number) for number in range(file.num_row_groups)]
    source.check_unpacked(sum(max(g.total_byte_size, g.num_rows * g.num_columns * _VALUE_BYTES) for g in groups))
    file.scan_contents()  # raises for a damaged column, where asking for its metadata would abort the process
    columns = [group.column(number) for group in groups for number in range(group.num_columns)]
    source.check_unpacked(sum(max(each.total_uncompressed_size, each.num_values * _VALUE_BYTES) for each in columns))
    if any(each.path_in_schema.count(".") > 2 * limits.NESTING for each in columns):
        raise values.too_deep().at(source.name)


def _items(source: Source, columns: list[str], leaves: list[str], progress: Progress) -> Items:
    import pyarrow.parquet as pq

    number = size = 0
    with _explained(source), source.seekable() as raw:
        # As dictionaries, so that a text which many rows repeat is measured before it is copied.
        file = pq.ParquetFile(raw, read_dictionary=leaves, pre_buffer=False)
        exact = {
            each.name: _SINGLE_EXACT_BELOW if "float" in str(each.type) else _DOUBLE_EXACT_BELOW
            for each in file.schema_arrow
        }
        for group in range(file.num_row_groups):
            for batch in file.iter_batches(_BATCH_ROWS, [group], use_threads=False):
                batch.validate(full=True)
                source.check_unpacked(size := size + sum(map(_text_bytes, batch.columns)))
                progress(f"Reading {source.name}", number / max(file.metadata.num_rows, 1))
                for row in batch.select(columns).to_pylist():
                    number += 1
                    yield Row(source.name, number), {name: _plain(cell, exact[name]) for name, cell in row.items()}


def _text_bytes(array: Any) -> int:
    import pyarrow as pa
    import pyarrow.compute as pc

    if pa.types.is_dictionary(array.type):
        return int(pc.sum(pc.take(pc.binary_length(array.dictionary), array.indices)).as_py() or 0)
    if pa.types.is_struct(array.type):
        return sum(map(_text_bytes, array.flatten()))
    if pa.types.is_map(array.type):
        return _text_bytes(array.values)
    return _text_bytes(array.flatten()) if pa.types.is_nested(array.type) else int(array.nbytes)


def _plain(value: Any, exact_below: int) -> Any:
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, float) and exact_below <= abs(value) < math.inf:
        return values.Inexact(value)
    if isinstance(value, float | Decimal):
        return values.Numeral(value) if math.isfinite(value) else None
    if isinstance(value, dict):
        return {key: _plain(each, exact_below) for key, each in value.items()}
    if isinstance(value, list):
        if value and isinstance(value[0], tuple):
            return {str(key): _plain(each, exact_below) for key, each in value}
        return [_plain(each, exact_below) for each in value]
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return value.isoformat() if isinstance(value, date | time) else str(value)
