"""Finding a table's header, and the rows under it, in delimited text or in a sheet."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice, pairwise
from typing import NamedTuple

from audit import limits
from audit.errors import Place, RegradeError
from audit.formats import names, trec
from audit.formats.names import Fields
from audit.formats.rows import Items, Row, Rows
from audit.formats.table_records import COMMENTARY as COMMENTARY
from audit.formats.table_records import cell_value

csv.field_size_limit(limits.CELL_CHARACTERS)

Accept = Callable[[list[str], str], bool]  # whether these cells, with that separator, are a header

SEPARATORS = ("\t", ",", ";", "|", " ")
HEADER_WITHIN = 30  # lines that are not empty
_QUEPID = ["query", "docid", "rating"]  # its export has a query with no rating alone on its line
_FORMULA = re.compile(r"'*[=+\-@\t\r\n]")
_RULE = re.compile(r":?-{3,}:?")  # under the header of a Markdown table


class Header(NamedTuple):
    line: int
    separator: str
    names: list[str]


def guard(cell: str) -> str:
    """Keep a spreadsheet from running a cell as a formula. `unguard` undoes it exactly."""
    return f"'{cell}" if _FORMULA.match(cell) else cell


def unguard(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def names_our_fields(cells: list[str], separator: str) -> bool:
    known = names.find(cells, {**names.QUERY, **names.PAIR, "id": ("_id",)}).keys()
    has_query = bool(known & {"query_id", "query"})
    if separator == " ":  # a title is also words with spaces between them
        return has_query and "chunk_id" in known and len(known) >= 3
    has_chunk = "text" in known and bool(known & {"chunk_id", "id"})
    return has_chunk or (has_query and len(known) + bool(names.suspects(cells)) >= 2)


def find_header(sample: Iterable[tuple[int, str]], accept: Accept = names_our_fields) -> Header | None:
    """The first line that names two known columns, one of them a query or a chunk. Titles may stand above it."""
    for number, line in sample:
        # The text of a topic can list anything between its commas and spaces.
        for separator in SEPARATORS[:1] if "\t" in line.strip() else SEPARATORS:
            cells = _cells(line.strip("\r\n").lstrip("# "), separator)
            if accept(cells, separator):
                return Header(number, separator, cells)
    return None


def _cells(line: str, separator: str) -> list[str]:
    if separator == " ":
        return line.split()
    return [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])]


def likely_header(sample: Sequence[tuple[int, str]]) -> Header | None:
    """The header of a table whose columns are all unknown."""
    split = [
        max((Header(number, mark, _cells(line.strip("\r\n"), mark)) for mark in SEPARATORS[:-1]), key=_width)
        for number, line in sample
        if trec.has_data(line)
    ]
    return _first_wide(split)


def _width(header: Header) -> int:
    return sum(map(bool, header.names))


def _first_wide(lines: list[Header]) -> Header | None:
    """A title is narrower than the line under it."""
    return next(
        (line for line, below in pairwise(lines) if _width(line) > 1 and len(line.names) >= _width(below)), None
    )


def rows(name: str, lines: trec.Lines, header: Header) -> Rows:
    skipped = _above(header.line - 1)
    items = _items(name, lines, header, skipped)
    return Rows(name, items, Place(name, header.line), list(filter(None, header.names)), skipped)


def sheet_rows(name: str, grid: Iterable[list[str]], accepts: Sequence[Accept], *, guess: bool) -> Rows | None:
    """None where no row is accepted as the header. With `guess`, the likeliest one is taken then."""
    filled = ((number, cells) for number, cells in enumerate(grid, 1) if any(map(str.strip, cells)))
    first = list(islice(filled, HEADER_WITHIN))
    lines = [Header(number, "\t", [cell.strip() for cell in cells]) for number, cells in first]
    accepted = (line for accept in accepts for line in lines if accept(line.names, line.separator))
    header = next(accepted, None) or (_first_wide(lines) if guess else None)
    if header is None:
        return None
    items = (
        (Row(name, number), _row(header.names, cells))
        for number, cells in chain(first, filled)
        if number > header.line and [cell.strip() for cell in cells] != header.names
    )
    return Rows(name, items, Row(name, header.line), list(filter(None, header.names)), _above(header.line - 1))


def named_rows(name: str, lines: trec.Lines, header: Header) -> Iterator[tuple[int, Fields]]:
    """The rows of a table that is not one of records."""
    for place, row in _items(name, lines, header, Counter()):
        try:
            yield place.line, {(key := names.field_name(c)): cell_value(key, cell) for c, cell in row.items()}
        except RegradeError as error:
            raise error.at(place) from None


def _above(count: int) -> Counter[str]:
    return +Counter({"lines above the header": count})


def _row(columns: list[str], cells: Iterable[str]) -> Fields:
    return {column: cell if cell.strip() else None for column, cell in zip(columns, cells, strict=False) if column}


def _items(name: str, lines: trec.Lines, header: Header, skipped: Counter[str]) -> Items:
    columns, is_named, is_ended = header.names, all(header.names), True

    def body() -> Iterator[str]:
        nonlocal is_ended
        for _, line in islice(lines, header.line, None):
            is_ended = line.endswith(("\n", "\r"))
            yield " ".join(line.split()) if header.separator == " " else line

    reader = csv.reader(body(), delimiter=header.separator, skipinitialspace=True, strict=True)
    number = header.line + 1
    try:
        for cells in reader:
            bare = list(map(str.strip, cells))
            if is_named and len(bare) == len(columns) and all(bare) and bare[0][0] not in "#:-" and bare != columns:
                given = map(unguard, cells) if "'" in "".join(cells) else cells  # a full row, as most are
                yield Place(name, number), dict(zip(columns, given, strict=False))
            elif _is_comment(bare, len(columns)):
                skipped["lines that begin with #"] += 1
            elif bare != header.names and not all(not cell or _RULE.fullmatch(cell) for cell in bare):
                if any(bare[len(columns) :]) or (len(cells) == 1 < len(columns) and columns != _QUEPID):
                    raise RegradeError(
                        f"The row has {len(cells)} cells, and the header has {len(columns)}.",
                        "Put quotes around a cell that holds the separator or a line break, or remove the row.",
                    )
                if len(cells) < len(columns) and not is_ended:
                    raise RegradeError(
                        f"The file ends after {len(cells)} of this row's {len(columns)} cells.",
                        "If it is cut short, save it again. If the row is whole, end it with a line break.",
                    )
                cells += [""] * (len(columns) - len(cells))
                yield Place(name, number), _row(columns, map(unguard, cells))
            number = header.line + reader.line_num + 1
    except csv.Error as error:
        cure = 'Close every quote, and write a quote inside a cell as "".'
        raise RegradeError(f"The row cannot be read ({error}).", cure, Place(name, number)) from None
    except RegradeError as error:
        raise error.at(Place(name, number)) from None


def _is_comment(cells: list[str], width: int) -> bool:
    """The id #7 and the query "# of employees" begin rows of data."""
    if not (cells and cells[0].startswith("#")):
        return False
    return len(cells) == 1 or (len(cells) != width and cells[0][:2] in ("#", "# "))
