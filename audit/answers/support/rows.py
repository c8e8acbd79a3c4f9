"""Table rows as evidence: each cell is read with its row's label and its column's heading."""

import html
import re
from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass

from audit.answers.support.figures import Figure, Sign, heading_sign, label, minus, quarter
from audit.answers.support.measures import PERCENT, SCALES
from audit.answers.support.quantities import Kind, quantities
from audit.answers.support.units import Unit, prose
from audit.answers.support.words import stems
from audit.text.tables import Cell, Table, blocks

_HTML_ROW = re.compile(r"<tr(?=[\s>])(?:[^<]++|<(?!/?tr[\s>]|/table))*+(?:</tr>)?", re.IGNORECASE)
_LINE = re.compile(r"\S[^\r\n]*+")
_TAG = re.compile(r"<[^<>]*+>")
_NOT_ALPHANUMERIC = re.compile(r"\W+")
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
_NUMERIC = re.compile(r"[-−–($€£ ]*+\d")
_SCALE = re.compile(
    r"(?:\bin |[$€£] ?|\()(?:[a-z$€£]{1,3} )?(thousand|million|billion)s\b|[$€£] ?(m|bn|000)s?\b(?!,)|\('?(000)s?\)"
)
_UNSCALED = re.compile(r"per (?:\w+ )?(?:share|unit)|\beps\b|employees|headcount|ratio\b", re.IGNORECASE)


@dataclass(eq=False)
class Row(Unit):
    cells: list[tuple[str, str]]  # each with its column's heading

    def read_figures(self) -> list[Figure]:
        name = " ".join([text for _, text in self.cells if not _NUMERIC.match(text) or _YEAR.fullmatch(text)][:3])
        return [figure for heading, text in self.cells for figure in _cell_figures(text, f"{name} {heading}")]


def stated_scale(text: str) -> float | None:
    """From a note such as "(in millions)"."""
    text = text.lower()
    if any(map(text.__contains__, ("illions", "thousands", "000", *"$€£"))) and (note := _SCALE.search(text)):
        word = note[1] or note[2] or note[3]
        return {"m": 1e6, "000": 1e3}.get(word) or SCALES[word]
    return None


def apply_scale(figure: Figure, scale: float | None, about: str) -> None:
    quantity = figure.quantity
    bare = quantity.kind is Kind.AMOUNT and quantity.scale == 1 and quantity.unit != PERCENT
    if scale and bare and not quantity.implied_scale and not _UNSCALED.search(about):
        quantity.scale, quantity.implied_scale = scale, True


def _cell_figures(text: str, about: str) -> Iterator[Figure]:
    found = quantities(text, spelled=not _NUMERIC.match(text))
    years = set(_YEAR.findall(about)) if found else set()
    for quantity in found:
        figure = Figure(quantity, text[quantity.start : quantity.end], label(about))
        if quantity.kind is Kind.AMOUNT:
            figure.year, figure.quarter = int(min(years)) if len(years) == 1 else None, quarter(about)
            negative = quantity.minus or (text.lstrip("$€£ ").startswith("(") and len(found) == 1)
            figure.sign = minus(figure.label) if negative else heading_sign(about)
            if figure.sign is Sign.UP and quantity.unit == PERCENT:  # "Gross profit, change" need not be a rise
                figure.sign = Sign.PLAIN
            if not quantity.unit and PERCENT in about:
                quantity.unit = PERCENT
            apply_scale(figure, stated_scale(about), about)
        yield figure


def with_tables(passage: int, text: str) -> list[Unit]:
    """The rows of the text's tables, and the sentences around them."""
    tables = [block for block in blocks(text) if not isinstance(block, str)]
    if not tables:
        return prose(passage, text)
    places = _places(text)
    units: list[Unit] = []
    at = 0
    for table in tables:
        for row, cells in _headed(table):
            plain = " | ".join(cell.text for cell in row)
            spans = places[_NOT_ALPHANUMERIC.sub("", plain)]
            while spans and spans[0][0] < at:
                spans.popleft()
            start, end = spans.popleft() if spans else (0, len(text))
            if start >= at and (start, end) != (0, len(text)):
                units += _between(passage, text, at, start)
                at = end
            headings = " ".join(dict.fromkeys(heading for heading, _ in cells))
            units.append(Row(passage, start, end, plain, stems(f"{plain} {headings}"), cells))
    return units + _between(passage, text, at, len(text))


def _between(passage: int, text: str, start: int, end: int) -> list[Unit]:
    gap = _TAG.sub(lambda tag: " " * len(tag[0]), text[start:end])
    return prose(passage, gap, start) if gap.strip(" \r\n|:-") else []


def _places(text: str) -> dict[str, deque[tuple[int, int]]]:
    """Where rows may stand in the raw text, by their letters and digits: `blocks` keeps no offsets."""
    places: dict[str, deque[tuple[int, int]]] = defaultdict(deque)
    for row in _HTML_ROW.finditer(text):
        places[_NOT_ALPHANUMERIC.sub("", html.unescape(_TAG.sub("", row[0])))].append(row.span())
    for line in _LINE.finditer(text):
        if "|" in line[0]:
            places[_NOT_ALPHANUMERIC.sub("", line[0])].append(line.span())
    return places


def _headed(table: Table) -> Iterator[tuple[list[Cell], list[tuple[str, str]]]]:
    headings: dict[int, str] = {}
    spanned: dict[int, int] = {}  # the last row that a cell from above reaches, by column
    in_head = False
    for number, row in enumerate(table):
        placed, column = [], 0
        for cell in row:
            while spanned.get(column, -1) >= number:
                column += 1
            if cell.text.strip("$€£)% "):
                placed.append((column, cell))
            if cell.rows > 1:
                spanned |= dict.fromkeys(range(column, column + cell.columns), number + cell.rows - 1)
            column += cell.columns
        if _is_head(row, number):
            headings = headings if in_head else {}
            for column, cell in placed:
                for each in range(column, column + cell.columns):
                    headings[each] = f"{headings.get(each, '')[-200:]} {cell.text[:200]}".strip()
            in_head = True
            yield row, [("", cell.text) for _, cell in placed]
        else:
            in_head = False
            yield row, _under(headings, placed)


def _is_head(row: list[Cell], number: int) -> bool:
    values = [cell.text for cell in row[1:] if cell.text]
    if all(cell.header for cell in row):
        return True
    if number == 0:
        return not any(_NUMERIC.match(text) and not _YEAR.search(text) for text in values)
    return len(values) > 1 and all(_YEAR.fullmatch(text) for text in values)


def _under(headings: dict[int, str], placed: list[tuple[int, Cell]]) -> list[tuple[str, str]]:
    dated = [heading for heading in dict.fromkeys(headings.values()) if _YEAR.search(heading)][:100]
    # Filings give "$" and ")" cells of their own, and leave out the corner cell, which shifts the columns.
    if dated and len(dated) == len(placed) - 1:
        return list(zip(["", *dated], (cell.text for _, cell in placed), strict=True))
    return [(headings.get(column, ""), cell.text) for column, cell in placed]
