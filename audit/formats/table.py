"""Tables with a header: a row for each query, for each query and chunk, or for each chunk."""

import ast
import csv
import io
import json
import re
import tokenize
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import islice, pairwise
from typing import Any, NamedTuple

from audit import limits
from audit.errors import Place, RegradeError, quoted
from audit.formats import fields, names, trec, values
from audit.formats.json_records import DECODER
from audit.formats.names import Fields
from audit.records import Contents

csv.field_size_limit(limits.CELL_CHARACTERS)

SEPARATORS = ("\t", ",", ";", "|", " ")
# What Regrade's own CSV says about a label, for people to read. Importing goes by `grade` alone.
COMMENTARY = ("original_grade", "graded_by", "disputed", "notes")
_ITERATION = {"iter", "iteration", "q0", "0"}
_LISTS = (
    "relevant_chunk_ids",
    "evidence_groups",
    "judgments",
    "retrieved",
    "context",
    "required_facts",
    "expected_elements",
)
_FORMULA = re.compile(r"'*[=+\-@\t\r\n]")
_RULE = re.compile(r":?-{3,}:?")  # under the header of a Markdown table
_QUOTE_GAP = re.compile(r"""['"]\s+['"]""")


class Header(NamedTuple):
    line: int
    separator: str
    names: list[str]


def guard(cell: str) -> str:
    """Keep a spreadsheet from running a cell as a formula. `unguard` undoes it exactly."""
    return f"'{cell}" if _FORMULA.match(cell) else cell


def unguard(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def _is_header(cells: list[str], separator: str) -> bool:
    known = names.find(cells, {**names.QUERY, **names.PAIR, "id": ("_id",)}).keys()
    has_query = bool(known & {"query_id", "query"})
    if separator == " ":  # a title is also words with spaces between them
        return has_query and "chunk_id" in known and len(known) >= 3
    has_chunk = "text" in known and bool(known & {"chunk_id", "id"})
    return has_chunk or (has_query and len(known) + bool(names.suspects(cells)) >= 2)


def find_header(
    sample: Iterable[tuple[int, str]], accept: Callable[[list[str], str], bool] = _is_header
) -> Header | None:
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


def read(name: str, lines: trec.Lines, header: Header, grade_map: values.GradeMap) -> Contents:
    body = islice(lines, header.line, None)
    try:
        layout = names.layout(tuple(filter(None, header.names)), names.file_holds(name))
        columns = _columns(header, layout)
    except RegradeError as error:
        raise error.at(Place(name, header.line)) from None
    if columns[:5] == ["query_id", "", "chunk_id", "rank", "score"] and len(columns) == 6 and header.names[1]:
        return trec.read_run(name, body, trec.Shape(6, header.separator.strip() or None))

    builder = fields.Builder(name, grade_map)
    if header.line > 1:
        builder.contents.skipped["lines above the header"] = header.line - 1
    rows = _rows(name, body, header, columns, builder.contents.skipped)
    for number, row in _ranked(name, rows) if layout.pair and "grade" not in layout.pair else rows:
        builder.add(row, number)
    return builder.finish("table")


def named_rows(name: str, lines: trec.Lines, header: Header) -> Iterator[tuple[int, Fields]]:
    """The rows of a table that is not one of records."""
    return _rows(name, islice(lines, header.line, None), header, list(map(names.field_name, header.names)), Counter())


def _columns(header: Header, layout: names.Layout) -> list[str]:
    """Known columns under their own names, ignored ones as ""."""
    for column, count in Counter(map(names.field_name, filter(None, header.names))).items():
        if count > 1:
            raise RegradeError(f"Two columns have the name {quoted(column)}.", "Rename or remove one.")
    spelled = set(map(names.field_name, header.names))
    ignored = (_ITERATION if layout.pair else set()) | (set(COMMENTARY) if spelled >= set(COMMENTARY[:3]) else set())
    known = layout.query | layout.pair if layout.query else names.find(header.names, {"metadata": ()})
    own_names = {column: field for field, column in known.items()}
    return ["" if names.field_name(column) in ignored else own_names.get(column, column) for column in header.names]


def _rows(
    name: str, lines: trec.Lines, header: Header, columns: list[str], skipped: Counter[str]
) -> Iterator[tuple[int, Fields]]:
    is_ended = True

    def body() -> Iterator[str]:
        nonlocal is_ended
        for _, line in lines:
            is_ended = line.endswith(("\n", "\r"))
            yield " ".join(line.split()) if header.separator == " " else line

    reader = csv.reader(body(), delimiter=header.separator, skipinitialspace=True, strict=True)
    number = header.line + 1
    try:
        for cells in reader:
            bare = [cell.strip() for cell in cells]
            if _is_comment(bare, len(columns)):
                skipped["lines that begin with #"] += 1
            elif bare != header.names and not all(not cell or _RULE.fullmatch(cell) for cell in bare):
                if any(bare[len(columns) :]) or len(cells) == 1:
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
                yield number, {c: _value(c, unguard(cell)) for c, cell in zip(columns, cells, strict=False) if c}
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


def _value(column: str, cell: str) -> Any:
    bare = cell.strip()
    if not bare:
        return None
    if column not in (*_LISTS, "metadata", "scores", "spans", "facts") or bare[0] not in "[{":
        return cell
    try:
        try:
            return DECODER.decode(bare)
        except json.JSONDecodeError:
            return DECODER.decode(json.dumps(_python_value(bare)))
    except (ValueError, TypeError, SyntaxError, RecursionError, MemoryError, tokenize.TokenError):
        raise RegradeError(f"{column} is {quoted(bare)}.", 'Write it as JSON, such as ["a", "b"].') from None


def _python_value(cell: str) -> Any:
    """A list as pandas writes it. NumPy leaves the commas out, and Python would join ['a' 'b'] into one text."""
    value = ast.literal_eval(cell)
    if _QUOTE_GAP.search(cell):
        tokens = [token for token in tokenize.generate_tokens(io.StringIO(cell).readline) if token.string.strip()]
        if any(one.type == other.type == tokenize.STRING for one, other in pairwise(tokens)):
            raise ValueError(cell)
    return value


def _ranked(name: str, rows: Iterator[tuple[int, Fields]]) -> Iterator[tuple[int, Fields]]:
    """From a row for each retrieved chunk to one for each query, with its chunks in the order of their ranks."""
    queries: dict[str, tuple[int, Fields, dict[float, tuple[int, Fields]]]] = {}
    for number, row in rows:
        item: Fields = {field: row.pop(field) for field in ("chunk_id", "text", "parent_id", "score") if field in row}
        key = (row.get("query_id") or row.get("query") or "").strip()
        _, query, items = queries.setdefault(key, (number, {}, {}))
        try:
            values.number(item.get("score"), "The score")  # here, where its line is known
            rank = values.number(row.pop("rank"), "The rank")
            if rank is None:
                raise RegradeError("The rank is empty.", "Fill it in, or remove the row.")
            earlier, other = items.setdefault(rank, (number, item))
            if other != item:
                raise RegradeError(
                    f"The query {quoted(key)} has rank {rank:g} here and on line {earlier}.",
                    "Give each rank once, and put each run in a file of its own.",
                )
        except RegradeError as error:
            raise error.at(Place(name, number)) from None
        query.update({field: value for field, value in row.items() if query.get(field) is None})
    for number, query, items in queries.values():
        yield number, {**query, "retrieved": [items[rank][1] for rank in sorted(items)]}
