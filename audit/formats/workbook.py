"""The sheets of an xlsx workbook, with each cell as the text that a CSV file would hold."""

import re
from collections.abc import Iterator
from datetime import date, datetime, time
from typing import Any
from xml.parsers import expat

from audit import limits
from audit.errors import RegradeError
from audit.formats import archives, values
from audit.formats.source import Source, damaged

_REFERENCE = re.compile(r"([A-Za-z]{1,9})(\d{1,12})")
_CELL_BYTES = 32
_EXACT_BELOW = 1e15


def sheets(source: Source) -> dict[str, Iterator[list[str]]]:
    """The visible sheets, each from its first row."""
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    _measure(source)
    try:
        with source.seekable() as raw, CalamineWorkbook.from_filelike(raw) as book:
            shown = [each for each in book.sheets_metadata if each.visible == SheetVisibleEnum.Visible]
            names = [each.name for each in shown if each.typ == SheetTypeEnum.WorkSheet]
            grids = {name: _grid(book.get_sheet_by_name(name, load_merged_cells=True)) for name in names}
    except (KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # a panic in the library is no Exception
        raise damaged(source.name, "workbook", error) from None
    return {name: ([*map(_text, row)] for row in grid) for name, grid in grids.items() if grid}


def _grid(sheet: Any) -> list[list[Any]]:
    """A cell that is merged over several rows, as a query is over its chunks, counts in each."""
    grid: list[list[Any]] = sheet.to_python(skip_empty_area=False)
    filled_to: dict[int, int] = {}  # so that ranges which overlap cost nothing more
    for (top, column), (bottom, _) in sorted(sheet.merged_cell_ranges or ()):
        if top < len(grid) and column < len(grid[top]) and top > filled_to.get(column, -1):
            filled_to[column] = bottom
            for row in grid[top + 1 : bottom + 1]:
                row[column] = grid[top][column]
    return grid


def _text(cell: Any) -> str:
    if isinstance(cell, bool):
        return str(cell).lower()
    if isinstance(cell, int | float) and abs(cell) >= _EXACT_BELOW:
        return values.Rounded(cell)
    if isinstance(cell, float):
        return str(int(cell)) if cell.is_integer() else repr(cell)
    if isinstance(cell, datetime) and cell.time() == time():
        return cell.date().isoformat()
    return cell.isoformat() if isinstance(cell, date | time) else str(cell)


def _measure(source: Source) -> None:
    """The library fills the whole rectangle of a sheet and copies a shared text into each cell, or aborts trying."""
    with archives.opened(source, "workbook") as archive:
        gauge = _Gauge(source)
        for member in sorted(archive.infolist(), key=lambda each: "sharedstrings" not in each.filename.lower()):
            parser = expat.ParserCreate()
            parser.buffer_text = True
            parser.StartElementHandler, parser.CharacterDataHandler = gauge.enter, gauge.read
            parser.EndElementHandler, parser.StartDoctypeDeclHandler = gauge.leave, gauge.refuse_doctype
            with archive.open(member) as file:
                try:
                    parser.ParseFile(file)
                except (expat.ExpatError, LookupError) as error:
                    if gauge.is_in_data or member.filename.endswith(".xml"):
                        raise damaged(source.name, "workbook", error) from None


class _Gauge:
    def __init__(self, source: Source) -> None:
        self.is_in_data = False
        self._source = source
        self._shared: list[int] = []  # the length of each shared text
        self._bytes = self._area_before = self._height = self._width = self._row = self._column = 0
        self._is_shared_cell = self._is_shared_text = False
        self._index: str | None = None

    def enter(self, tag: str, attributes: dict[str, str]) -> None:
        tag = tag.rpartition(":")[2]
        if tag == "c":
            self._is_shared_cell = attributes.get("t") == "s"
            self._move(attributes.get("r", ""))
        elif tag in ("v", "is", "f") and self.is_in_data:
            self._index = "" if tag == "v" and self._is_shared_cell else None
            if self._row > self._height or self._column > self._width:
                self._height, self._width = max(self._height, self._row), max(self._width, self._column)
                self._check()
        elif tag == "row":
            self._row, self._column = int(attributes.get("r", self._row + 1)), 0
        elif tag == "si":
            self._shared.append(0)
            self._is_shared_text = True
        elif tag == "sst":
            self._source.check_unpacked(int(attributes.get("uniqueCount") or 0) * _CELL_BYTES)
        elif tag == "sheetData":
            self._area_before += self._height * self._width
            self._height = self._width = self._row = 0
            self.is_in_data = True

    def read(self, text: str) -> None:
        if self._is_shared_text:
            self._shared[-1] += len(text)
        elif self._index is not None:
            self._index += text

    def leave(self, tag: str) -> None:
        if self._index:
            self._bytes += self._shared[int(self._index)]
            self._source.check_unpacked(self._bytes)
        self._index = None
        tag = tag.rpartition(":")[2]
        self._is_shared_text &= tag != "si"
        self.is_in_data &= tag != "sheetData"

    def refuse_doctype(self, *_: object) -> None:
        raise ValueError("it declares a document type")

    def _move(self, reference: str) -> None:
        self._column += 1
        if found := _REFERENCE.fullmatch(reference):
            self._row, self._column = int(found[2]), 0
            for letter in found[1].upper():
                self._column = self._column * 26 + ord(letter) - ord("A") + 1
        elif reference and self.is_in_data:
            raise ValueError("a cell has no valid address")

    def _check(self) -> None:
        if self._area_before + self._height * self._width > limits.WORKBOOK_CELLS:
            raise RegradeError(
                f"The workbook spans over {limits.WORKBOOK_CELLS:,} cells, up to row {self._height:,} and "
                f"column {self._width:,}.",
                "Delete stray cells far from the table, or save it as CSV.",
                self._source.name,
            )
