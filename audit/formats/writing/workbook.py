"""Excel workbooks in which text is always text: never a formula, a number, a date or a link."""

import io
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from tempfile import TemporaryDirectory
from typing import Any

import xlsxwriter

from audit.errors import RegradeError, quoted
from audit.formats.writers import Table, as_cell

CELL_LENGTH, ROWS = 32_767, 1_048_576
_CREATED = datetime(2000, 1, 1, tzinfo=UTC)  # the real time would make every export differ
_WIDE = {"query": 50, "text": 70, "reference_answer": 50}
_CURE = "Export as parquet, csv or jsonl."


def length(text: str) -> int:
    """As Excel counts it: an emoji is two."""
    return len(text) if text.isascii() else len(text.encode("utf-16-le")) // 2


@contextmanager
def book(target: io.BytesIO) -> Iterator[Any]:
    """Rows must be written in order."""
    with TemporaryDirectory() as scratch:
        options = {"constant_memory": True, "tmpdir": scratch, "use_zip64": True}
        with xlsxwriter.Workbook(target, options) as workbook:
            workbook.set_properties({"created": _CREATED})
            yield workbook


def write_text(sheet: Any, row: int, column: int, text: str, *style: Any) -> None:
    if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would take it for its own markup
        sheet.write_rich_string(row, column, text[:1], text[1:2], text[2:], *style)
    else:
        sheet.write_string(row, column, text, *style)


def of_table(table: Table, title: str) -> bytes:
    buffer, names = io.BytesIO(), list(table.columns)
    with book(buffer) as workbook:
        sheet, as_text = workbook.add_worksheet(title), workbook.add_format({"num_format": "@"})
        for column, (name, kind) in enumerate(table.columns.items()):
            is_id = kind is str and name.endswith("_id")  # so that 007 survives being edited, too
            sheet.set_column(column, column, _WIDE.get(name, max(len(name) + 4, 12)), as_text if is_id else None)
        sheet.write_row(0, 0, names, workbook.add_format({"bold": True}))
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, _fill(sheet, names, table.rows), len(names) - 1)
    return buffer.getvalue()


def _fill(sheet: Any, names: Sequence[str], rows: Iterable[Sequence[Any]]) -> int:
    row = 0
    for row, values in enumerate(rows, 1):
        if row >= ROWS:
            raise RegradeError(f"A worksheet cannot hold more than {ROWS:,} rows.", _CURE)
        for column, value in enumerate(values):
            if value is None:
                continue
            if isinstance(value, int | float):
                (sheet.write_boolean if isinstance(value, bool) else sheet.write_number)(row, column, value)
            elif length(text := as_cell(value)) > CELL_LENGTH:
                cause = f"In a row of the query {quoted(values[0])}, {names[column]} is too long for Excel"
                raise RegradeError(f"{cause}: over {CELL_LENGTH:,} characters.", _CURE)
            elif text:
                write_text(sheet, row, column, text)
    return row
