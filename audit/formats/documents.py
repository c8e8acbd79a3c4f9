"""Finding the records in JSON and YAML documents, which may wrap them or hold them as columns."""

from collections.abc import Iterable, Iterator
from copy import copy
from typing import Any

from audit.errors import Place, RegradeError, quoted
from audit.formats import names, paths, peers
from audit.formats.names import Fields
from audit.formats.peers import llama_index, quepid, spans
from audit.formats.rows import Items, Rows, Within

_WRAPPERS = ("queries", "records", "data", "tests", "chunks", "corpus")
_NAMING = {name: ({**names.QUERY, **names.PAIR})[name] for name in ("query_id", "query", "chunk_id", "text")}
_SEARCHED_DEPTH = 3


def rows(name: str, objects: Items, path: str | None = None) -> Rows:
    """`path` says where the records sit, where that cannot be found out."""
    found = Rows(name, iter(()))
    found.items = _found(objects, found) if path is None else _at_path(objects, path)
    return found


def _found(objects: Items, into: Rows) -> Items:
    is_record: dict[tuple[str, ...], bool] = {}
    for place, item in objects:
        if not isinstance(item, dict):
            yield place, item
            continue
        if columns := _columns(item):
            yield from _numbered(place, _indexed(*_transposed(columns, place), into), "the columns")
            continue
        if (keys := tuple(item)) not in is_record:
            is_record = {keys: _names_something(keys)}
        yield from [(place, item)] if is_record[keys] else _unwrapped(place, item, into)


def _names_something(keys: Iterable[str]) -> bool:
    return bool(names.find(keys, _NAMING) or peers.find(keys))


def _unwrapped(place: Place, item: Fields, into: Rows) -> Items:
    if llama_index.is_finetune_dataset(item):
        into.tool = llama_index.DIALECT.name
        yield from _numbered(place, llama_index.finetune_queries(item), "queries")
        yield from _numbered(place, llama_index.finetune_corpus(item), "corpus")
    elif spans.is_otlp(item):
        yield from _numbered(place, spans.in_otlp(item), "the spans")
    elif quepid.is_ratings_export(item):
        into.tool = quepid.RATERS.name
        yield from _numbered(place, quepid.rated_queries(item), "queries")
    elif split := _split_frame(item):
        yield from _numbered(place, _indexed(item.get("index"), split, into), "data")
    elif lists := [key for key in item if key in _WRAPPERS and isinstance(item[key], list)]:
        into.skipped.update(f"fields named {quoted(key)} outside the records" for key in item if key not in lists)
        for key in lists:
            yield from _numbered(place, item[key], key)
    elif inner := list(_holders_of_queries("the file", item, _SEARCHED_DEPTH, into)):
        for key, records in inner:
            yield from _numbered(place, records, key)
    else:
        yield place, item


def _holders_of_queries(name: str, value: Any, depth: int, into: Rows) -> Iterator[tuple[str, list[Any]]]:
    """Lists of queries, and objects that have a query under each id."""
    if isinstance(value, list) and value and _is_query(value[0]):
        yield name, value
    elif isinstance(value, dict) and (len(value) > 1 or "0" in value) and all(map(_is_query, value.values())):
        is_numbered = _are_row_numbers(list(value))
        yield name, [each if is_numbered else _with_id(key, each, into) for key, each in value.items()]
    elif isinstance(value, dict) and depth:
        for key, inner in value.items():
            yield from _holders_of_queries(key, inner, depth - 1, into)


def _is_query(item: Any) -> bool:
    return isinstance(item, dict) and bool(names.find(item, _NAMING).keys() & {"query_id", "query"} or peers.find(item))


def _with_id(key: Any, item: Fields, into: Rows) -> Fields:
    named = copy(item)  # of the same kind, which may know its line
    if "query_id" not in (known := names.find(item, _NAMING)):
        named["query_id"] = key
        if "query" not in known:  # the id alone must not make another tool's row read as Regrade's
            into.mapped |= {"query_id"}
    return named


def _are_row_numbers(index: list[Any]) -> bool:
    """0 to n-1 in any order. Frames that were joined repeat them."""
    labels = set(map(str, index))
    return labels == set(map(str, range(len(labels))))


def _indexed(index: Any, records: list[Fields], into: Rows) -> list[Fields]:
    """A frame's index holds the ids, where a row is a query that has none."""
    if not (records and isinstance(index, list) and len(index) == len(records)) or _are_row_numbers(index):
        return records
    known = names.find(records[0], {**names.PAIR, "id": ("_id",)}).keys()
    if known & {"id", "chunk_id"} or known >= {"text", "grade"} or not _is_query(records[0]):
        return records
    return [_with_id(key, record, into) for key, record in zip(index, records, strict=True)]


def _columns(item: Fields) -> dict[str, Fields] | None:
    """A table as `datasets` and pandas write it: a list for each column, or an object by index."""
    if not all(isinstance(value, list | dict) for value in item.values()):
        return None
    key = names.find(item, {"query": (*names.QUERY["query"], "user_input", "input", "query_id")}).get("query")
    if key is None and spans.fits(set(map(names.field_name, item))):
        key = names.find(item, {"span": ("context.span_id", "context.trace_id", "span_kind")}).get("span")
    first = item[key] if key else None
    if isinstance(first, list) and first and all(isinstance(each, str | int) for each in first):
        lists = {name: value for name, value in item.items() if isinstance(value, list)}
        is_table = len(lists) == len(item) and not (key == "input" and names.find(item, _NAMING))
        return (
            {name: {str(n): each for n, each in enumerate(value)} for name, value in lists.items()}
            if is_table
            else None
        )
    if not (isinstance(first, dict) and first and all(isinstance(value, dict) for value in item.values())):
        return None
    is_aligned = len(item) > 1 and all(column.keys() == first.keys() for column in item.values())
    is_indexed = is_aligned and _names_something(item) and not _names_something(first)
    return item if is_indexed or all(map(str.isdecimal, first)) else None


def _transposed(columns: dict[str, Fields], place: Place) -> tuple[list[str], list[Fields]]:
    """The index, and the rows."""
    (first, numbers), *others = columns.items()
    for name, column in others:
        if column.keys() != numbers.keys():
            cause = f"The column {quoted(name)} has {len(column):,} rows, and {quoted(first)} has {len(numbers):,}."
            raise RegradeError(cause, "Give every column the same rows.", place)
    return list(numbers), [{name: column[number] for name, column in columns.items()} for number in numbers]


def _split_frame(item: Fields) -> list[Fields] | None:
    """pandas' `orient="split"`."""
    columns, data = item.get("columns"), item.get("data")
    if not (isinstance(columns, list) and isinstance(data, list)):
        return None
    is_table = all(isinstance(row, list) and len(row) == len(columns) for row in data)
    return [dict(zip(map(str, columns), row, strict=True)) for row in data] if is_table else None


def _at_path(objects: Items, path: str) -> Items:
    for place, item in objects:
        found = paths.follow(item, path)
        if isinstance(found, dict):
            found = [{"key": key, "value": value} for key, value in found.items()]
        if isinstance(found, list):
            nested = path.count("[]") and all(isinstance(each, list) for each in found)
            yield from _numbered(place, [one for each in found for one in each] if nested else found, path)


def _numbered(outer: Place, items: Iterable[Any], of: str) -> Items:
    for number, item in enumerate(items, 1):
        line = getattr(item, "line", None)
        yield Place(outer.file, line) if line else Within.of(outer, f"item {number} of {of}"), item
