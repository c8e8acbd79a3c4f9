"""A sheet for grading outside the app: its columns, and what a cell shows."""

from codecs import BOM_UTF8
from collections.abc import Iterable
from typing import NamedTuple

from audit.formats import writers
from audit.text import tables

INSTRUCTIONS = """\
Read each question and the text beside it, and put 2, 1 or 0 in the grade column. If you cannot tell, put "unsure".
Leave the grade empty to pass a row by. The note column is yours.

You may sort, filter and delete whole rows. Leave the other columns as they are.
Where a text does not fit in its row, click it and read it in the formula bar.

Save the file, and send it back."""

_SHOWN_LENGTH = 32_000  # Excel holds 32,767 in a cell, and breaks a CSV file's rows at a longer one
_CUT = " […]"


class SheetRow(NamedTuple):
    query_id: str = ""
    query: str = ""
    chunk_id: str = ""
    text: str = ""
    grade: str = ""
    note: str = ""
    reference_answer: str = ""
    chunk_source: str = ""
    regrade_key: str = ""


def shown(text: str | None) -> str:
    units = (text or "").encode("utf-16-le")  # as Excel counts
    if len(units) <= 2 * _SHOWN_LENGTH:
        return text or ""
    return units[: 2 * _SHOWN_LENGTH].decode("utf-16-le", "ignore") + _CUT


def legible(text: str) -> str:
    """With its HTML tables as plain rows, as the workbook shows a chunk."""
    if "<tr" not in text.lower() or "rowspan" in text.lower():  # plain rows would shift the cells under such a span
        return text
    parts = (part if isinstance(part, str) else "\n".join(map(_plain_row, part)) for part in tables.blocks(text))
    return shown("\n\n".join(part.strip() for part in parts))


def _plain_row(cells: Iterable[tables.Cell]) -> str:
    """A cell that spans columns is followed by empty ones, so that a figure is counted off to the right heading."""
    return "  |  ".join(text for cell in cells for text in [cell.text, *[""] * (cell.columns - 1)])


def as_csv(rows: Iterable[SheetRow]) -> bytes:
    return writers.encoded(map(writers.csv_row, [SheetRow._fields, *rows]))


def for_excel(csv: bytes) -> bytes:
    """Excel takes a CSV file for UTF-8 only after a byte-order mark."""
    return BOM_UTF8 + csv
