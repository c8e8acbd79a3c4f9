"""A sheet as a workbook that is comfortable to grade in."""

import io
from collections.abc import Sequence
from typing import Any

from audit.formats.writing import workbook
from audit.formats.writing.sheet import INSTRUCTIONS, SheetRow, legible
from audit.labels import UNSURE
from audit.records import GRADES

# In this order, and in characters: as far as the note fits on a laptop's screen.
_WIDTHS = {
    "query": 28,
    "reference_answer": 26,
    "chunk_source": 15,
    "text": 74,
    "grade": 9,
    "note": 24,
    "query_id": 12,
    "chunk_id": 12,
    "regrade_key": 28,
}
_TO_FILL, _FOR_US = ("grade", "note"), ("query_id", "chunk_id", "regrade_key")
_LINE_POINTS, _MOST_POINTS = 15, 409
_GUIDELINE_WIDTH = 120
_RULE = "#D0D4DC"


def written(rows: Sequence[SheetRow], guideline: str) -> bytes:
    buffer = io.BytesIO()
    with workbook.book(buffer) as book:
        _grades(book, [row._replace(text=legible(row.text)) for row in rows])
        _guideline(book, guideline)
    return buffer.getvalue()


def _grades(book: Any, rows: Sequence[SheetRow]) -> None:
    sheet, names = book.add_worksheet("Grades"), list(_WIDTHS)
    header = book.add_format({"bold": True, "font_color": "#FFFFFF", "bg_color": "#33415C"})
    styles = {first: [book.add_format(_style(name, first)) for name in names] for first in (False, True)}
    for column, name in enumerate(names):
        unused = name in ("reference_answer", "chunk_source") and not any(getattr(row, name) for row in rows)
        sheet.set_column(column, column, _WIDTHS[name], None, {"hidden": unused})
    sheet.write_row(0, 0, names, header)
    for number, row in enumerate(rows, 1):
        sheet.set_row(number, max(_height(getattr(row, name), _WIDTHS[name]) for name in names if name not in _FOR_US))
        begins_query = number == 1 or rows[number - 2].query_id != row.query_id
        for column, (name, style) in enumerate(zip(names, styles[begins_query], strict=True)):
            if text := getattr(row, name):
                workbook.write_text(sheet, number, column, text, style)
            else:
                sheet.write_blank(number, column, None, style)
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, len(rows), len(names) - 1)  # so that a sort moves whole rows
    grade = names.index("grade")
    sheet.set_selection(1, grade, 1, grade)
    sheet.data_validation(1, grade, max(len(rows), 1), grade, _dropdown())


def _style(name: str, begins_query: bool) -> dict[str, Any]:
    style: dict[str, Any] = {"valign": "top", "text_wrap": name not in _FOR_US}
    style |= {"right": 1, "right_color": _RULE} | ({"top": 2} if begins_query else {"top": 1, "top_color": _RULE})
    if name in _TO_FILL:
        style["bg_color"] = "#FFF8DC"
    if name in _FOR_US:
        style["font_color"] = "#7A8190"
    if name in ("note", *_FOR_US):  # as text, or a note that begins with - would be a formula
        style["num_format"] = "@"
    return style | ({"align": "center", "bold": True} if name == "grade" else {})


def _dropdown() -> dict[str, Any]:
    return {
        "validate": "list",
        "source": [*map(str, GRADES), UNSURE],
        "input_message": "\n".join([*(f"{grade}: {title}" for grade, title in GRADES.items()), "See Guideline."]),
        "error_message": f"Put 0, 1, 2 or {UNSURE}, or leave it empty.",
    }


def _height(text: str, width: int) -> int:
    """Not every program fits a row to its wrapped text. Wide characters take two places."""
    lines = sum(1 + (len(line) + len(line.encode())) // 2 // width for line in text.splitlines())
    return min((lines + 1) * _LINE_POINTS, _MOST_POINTS)


def _guideline(book: Any, guideline: str) -> None:
    sheet = book.add_worksheet("Guideline")
    plain, bold = book.add_format({"text_wrap": True, "valign": "top"}), book.add_format({"bold": True})
    sheet.set_column(0, 0, _GUIDELINE_WIDTH)
    sheet.hide_gridlines(2)
    number = 0
    for title, text in {"What the grades mean": guideline, "How to fill this in": INSTRUCTIONS}.items():
        sheet.write_string(number, 0, title, bold)
        for line in [*text.splitlines(), ""]:
            number += 1
            sheet.set_row(number, max(_height(line, _GUIDELINE_WIDTH) - _LINE_POINTS, _LINE_POINTS))
            workbook.write_text(sheet, number, 0, line, plain)
        number += 1
