"""Tables with a header: a row for each query, for each query and chunk, or for each chunk."""

import ast
import csv
import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

from audit import limits
from audit.errors import Place, RegradeError, quoted
from audit.formats import fields, trec, values
from audit.formats.json_records import DECODER
from audit.records import Contents

csv.field_size_limit(limits.CELL_CHARACTERS)

SEPARATORS = ("\t", ",", ";", "|", " ")
# What Regrade's own CSV says about a label, for people to read. Importing goes by `grade` alone.
COMMENTARY = ("original_grade", "graded_by", "disputed", "notes")
_IGNORED = {*COMMENTARY, "iter", "iteration", "q0", "0", ""}
_LISTS = ("relevant_chunk_ids", "judgments", "retrieved", "context", "required_facts", "expected_elements")
_FORMULA = re.compile(r"'*[=+\-@\t\r\n]")


class Header(NamedTuple):
    line: int
    separator: str
    names: list[str]


def guard(cell: str) -> str:
    """Keep a spreadsheet from running a cell as a formula. `unguard` undoes it exactly."""
    return f"'{cell}" if _FORMULA.match(cell) else cell


def unguard(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def find_header(sample: list[tuple[int, str]]) -> Header | None:
    """The first line that names two known columns, one of them a query or a chunk. Titles may stand above it."""
    for number, line in sample:
        for separator in SEPARATORS:
            names = _cells(line.strip("\r\n").lstrip("# "), separator)
            query, rest = fields.split(dict.fromkeys(names), fields.QUERY)
            known = query.keys() | fields.split(rest, fields.PAIR)[0].keys()
            is_corpus = fields.split(dict.fromkeys(names), fields.CHUNK)[0].keys() >= {"chunk_id", "text"}
            # A sentence is also words with spaces between them, but most of its words are not column names.
            enough = min(max(len(names) - 1, 3), 4) if separator == " " else 2
            with_id = "query" in known and "id" in map(values.field_name, names)
            if (known & {"query_id", "query"} and len(known) + with_id >= enough) or (is_corpus and separator != " "):
                return Header(number, separator, names)
    return None


def _cells(line: str, separator: str) -> list[str]:
    if separator == " ":
        return line.split()
    return [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])]


def read(name: str, lines: trec.Lines, header: Header, grade_map: values.GradeMap) -> Contents:
    columns = _columns(name, header)
    rows = _rows(name, lines, header, columns)
    if {"query_id", "chunk_id"} <= set(columns) and "grade" not in columns:
        return _run(name, rows)
    builder = fields.Builder(name, grade_map)
    for number, row in rows:
        builder.add(row, number)
    return builder.finish("table")


def _columns(name: str, header: Header) -> list[str]:
    """Known columns under their own names, ignored ones as ""."""
    place = Place(name, header.line)
    named = [column for column in header.names if column]
    if len(set(named)) < len(named):
        raise RegradeError("Two columns have the same name.", "Rename or remove one.", place)
    query, rest = fields.split({column: column for column in header.names}, fields.QUERY)
    if not query.keys() & {"query_id", "query"}:
        return header.names
    pair, rest = fields.split(rest, fields.PAIR)
    if "chunk_id" not in pair and "text" in pair and "query" not in query and "grade" not in pair:
        query["query"] = pair["text"]
    if "query_id" not in query and (own := [column for column in rest if values.field_name(column) == "id"]):
        query["query_id"] = own[0]
    if "chunk_id" in pair and "score" in pair and not pair.keys() & {"grade", "rank"}:
        pair["grade"] = pair.pop("score")  # as BEIR names it
    if "chunk_id" in pair and "grade" not in pair and not ("rank" in pair and "query_id" in query):
        raise RegradeError(
            f"The table names chunks, but none of {quoted(', '.join(named))} is a grade.",
            "Name the column of grades `grade`. A run needs query_id, chunk_id and rank.",
            place,
        )
    is_pairs = "chunk_id" in pair or pair.keys() >= {"text", "grade"}
    own_names = {column: field for field, column in ((pair if is_pairs else {}) | query).items()}
    ignored = _IGNORED if is_pairs else {""}
    return [own_names.get(column, "" if values.field_name(column) in ignored else column) for column in header.names]


def _rows(name: str, lines: trec.Lines, header: Header, columns: list[str]) -> Iterator[tuple[int, fields.Fields]]:
    body = (line for _, line in islice(lines, header.line, None))
    if header.separator == " ":
        body = (" ".join(line.split()) for line in body)
    reader = csv.reader(body, delimiter=header.separator, skipinitialspace=True, strict=True)
    number = header.line + 1
    try:
        for cells in reader:
            filled = [cell for cell in cells if cell.strip()]
            is_comment = len(filled) > 0 and cells[0].startswith("#") and len(cells) != len(columns)
            if filled and not is_comment and [cell.strip() for cell in cells] != header.names:
                if any(cell.strip() for cell in cells[len(columns) :]) or (len(cells) == 1 < len(columns)):
                    raise RegradeError(
                        f"The row has {len(cells)} cells, and the header has {len(columns)}.",
                        "Put quotes around a cell that holds the separator or a line break, or remove the row.",
                    )
                cells += [""] * (len(columns) - len(cells))
                yield number, {c: _value(c, unguard(cell)) for c, cell in zip(columns, cells, strict=False) if c}
            number = header.line + reader.line_num + 1
    except csv.Error as error:
        cure = 'Close every quote, and write a quote inside a cell as "".'
        raise RegradeError(f"The row cannot be read ({error}).", cure, Place(name, number)) from None
    except RegradeError as error:
        raise error.at(Place(name, number)) from None


def _value(column: str, cell: str) -> Any:
    bare = cell.strip()
    if not bare:
        return None
    if column not in (*_LISTS, "metadata", "scores") or bare[0] not in "[{":
        return cell
    try:
        try:
            return DECODER.decode(bare)
        except json.JSONDecodeError:
            return DECODER.decode(json.dumps(ast.literal_eval(bare)))  # as pandas writes a list
    except (ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
        raise RegradeError(f"{column} is {quoted(bare)}.", 'Write it as JSON, such as ["a", "b"].') from None


def _run(name: str, rows: Iterator[tuple[int, fields.Fields]]) -> Contents:
    """A row for each retrieved chunk, in the order of the ranks."""
    grouped: dict[str | None, tuple[int, fields.Fields, list[tuple[float, fields.Fields]]]] = {}
    for number, row in rows:
        item: fields.Fields = {
            field: row.pop(field) for field in ("chunk_id", "text", "parent_id", "score") if field in row
        }
        try:
            rank = values.number(row.pop("rank"), "The rank")
            if rank is None:
                raise RegradeError("The rank is empty.", "Fill it in, or remove the row.")
        except RegradeError as error:
            raise error.at(Place(name, number)) from None
        grouped.setdefault(row["query_id"], (number, row, []))[2].append((rank, item))
    builder = fields.Builder(name, {})
    for number, row, items in grouped.values():
        builder.add({**row, "retrieved": [item for _, item in sorted(items, key=lambda each: each[0])]}, number)
    return builder.finish("table")
