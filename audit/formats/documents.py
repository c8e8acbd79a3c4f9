"""Finding the records in JSON and YAML documents, which may wrap them or hold them as columns."""

from collections.abc import Iterable, Iterator
from copy import copy
from typing import Any

from audit.errors import Place, RegradeError, quoted
from audit.formats import names, paths, peers
from audit.formats.names import Fields
from audit.formats.peers import llama_index, spans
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
            yield from _numbered(place, _transposed(columns, place), "the columns")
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
    elif split := _split_frame(item):
        yield from _numbered(place, split, "data")
    elif lists := [key for key in item if key in _WRAPPERS and isinstance(item[key], list)]:
        into.skipped.update(f"fields named {quoted(key)} outside the records" for key in item if key not in lists)
        for key in lists:
            yield from _numbered(place, item[key], key)
    elif inner := list(_holders_of_queries("the file", item, _SEARCHED_DEPTH)):
        for key, records in inner:
            yield from _numbered(place, records, key)
    else:
        yield place, item


def _holders_of_queries(name: str, value: Any, depth: int) -> Iterator[tuple[str, list[Any]]]:
    """Lists of queries, and objects that have a query under each id."""
    if isinstance(value, list) and value and _is_query(value[0]):
        yield name, value
    elif isinstance(value, dict) and len(value) > 1 and all(map(_is_query, value.values())):
        yield name, [_with_id(key, each) for key, each in value.items()]
    elif isinstance(value, dict) and depth:
        for key, inner in value.items():
            yield from _holders_of_queries(key, inner, depth - 1)


def _is_query(item: Any) -> bool:
    return isinstance(item, dict) and bool(names.find(item, _NAMING).keys() & {"query_id", "query"} or peers.find(item))


def _with_id(key: str, item: Fields) -> Fields:
    named = copy(item)  # of the same kind, which may know its line
    if "query_id" not in names.find(item, _NAMING):
        named["query_id"] = key
    return named


def _columns(item: Fields) -> dict[str, Fields] | None:
    """A table as `datasets` and pandas write it: a list for each column, or an object by row number."""
    if not all(isinstance(value, list | dict) for value in item.values()):
        return None
    key = names.find(item, {"query": (*names.QUERY["query"], "user_input", "input", "query_id")}).get("query")
    first = item[key] if key else None
    if isinstance(first, list) and first and all(isinstance(each, str | int) for each in first):
        lists = {name: value for name, value in item.items() if isinstance(value, list)}
        is_table = len(lists) == len(item) and not (key == "input" and names.find(item, _NAMING))
        return (
            {name: {str(n): each for n, each in enumerate(value)} for name, value in lists.items()}
            if is_table
            else None
        )
    is_numbered = isinstance(first, dict) and first and all(map(str.isdecimal, first))
    return item if is_numbered and all(isinstance(value, dict) for value in item.values()) else None


def _transposed(columns: dict[str, Fields], place: Place) -> Iterator[Fields]:
    (first, numbers), *others = columns.items()
    for name, column in others:
        if column.keys() != numbers.keys():
            cause = f"The column {quoted(name)} has {len(column):,} rows, and {quoted(first)} has {len(numbers):,}."
            raise RegradeError(cause, "Give every column the same rows.", place)
    return ({name: column[number] for name, column in columns.items()} for number in numbers)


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
