"""A sheet as it comes back: sorted, thinned out, and saved again by any spreadsheet."""

import csv
import io
import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from audit import limits
from audit.errors import Place, RegradeError, quoted
from audit.formats import archives, names, table, values, workbook
from audit.formats.source import Source
from audit.formats.writing.sheet import SheetRow

Rows = Iterator[tuple[int, Sequence[str]]]

_HEADER_LINES = 30
_HEAD_BYTES = 64_000
_WITHOUT_KEY = {"query_id", "chunk_id", "grade", "reference_answer", "chunk_source"}


class Returned(NamedTuple):
    place: Place
    row: SheetRow


def read(source: Source) -> list[Returned] | None:
    """None if the file is not a sheet."""
    source = source.unpacked()
    tables = _worksheets(source) if archives.is_zip(source) else _text(source)
    found = [rows for lines in tables if (rows := _under_header(source.name, lines)) is not None]
    return [row for rows in found for row in rows] if found else None


def _is_header(cells: Iterable[str]) -> bool:
    spelled = {names.field_name(cell[:100]) for cell in cells}
    return "regrade_key" in spelled or spelled >= _WITHOUT_KEY


def _under_header(name: str, lines: Rows) -> list[Returned] | None:
    number, header = next((line for line in islice(lines, _HEADER_LINES) if _is_header(line[1])), (0, None))
    if header is None:
        return None
    columns = list(map(names.field_name, header))
    if twice := [column for column in SheetRow._fields if columns.count(column) > 1]:
        cure = "Keep one. Each person's grades need a file of their own."
        raise RegradeError(f"Two columns have the name {quoted(twice[0])}.", cure, Place(name, number))
    if "grade" not in columns:
        raise RegradeError("The sheet has no grade column.", "Name the grades `grade` again.", Place(name, number))
    return [
        Returned(Place(name, number), _row(columns, cells))
        for number, cells in lines
        if any(cell.strip() for cell in cells) and not _is_header(cells)
    ]


def _row(columns: Sequence[str], cells: Sequence[str]) -> SheetRow:
    given = zip(columns, cells, strict=False)
    return SheetRow(**{name: values.storable(cell).strip() for name, cell in given if name in SheetRow._fields})


def _text(source: Source) -> list[Rows]:
    lines = _decoded(source.start(_HEAD_BYTES)).splitlines()[:_HEADER_LINES]
    for separator in table.SEPARATORS[:-1] if lines and not lines[0].lstrip().startswith(("{", "[")) else ():
        if any(_is_header(cell.strip('" ') for cell in line.split(separator)) for line in lines):
            if source.size > limits.JSON_ARRAY_BYTES:
                raise RegradeError("The file is too large for a sheet.", "Split it.", source.name)
            return [_separated(source.name, _decoded(source.start(source.size)), separator)]
    return []


def _decoded(data: bytes) -> str:
    """Excel's plain CSV is in the system's code page. Keys and grades read the same in all of them."""
    encoding = json.detect_encoding(data)
    try:
        return data.decode(encoding, "strict" if encoding == "utf-8" else "replace")
    except UnicodeError:
        return data.decode("cp1252", "replace")


def _separated(name: str, text: str, separator: str) -> Rows:
    reader, number = csv.reader(io.StringIO(text, newline=""), delimiter=separator, strict=True), 1
    try:
        for cells in reader:
            yield number, list(map(table.unguard, cells))
            number = reader.line_num + 1
    except csv.Error as error:
        cure = "Save it again from the spreadsheet."
        raise RegradeError(f"The row cannot be read ({error}).", cure, Place(name, number)) from None


def _worksheets(source: Source) -> list[Rows]:
    return [enumerate(rows, 1) for rows in workbook.sheets(source).values()] if archives.is_workbook(source) else []
