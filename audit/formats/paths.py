"""Dotted paths into a row or an object, such as `hits[].doc.id`."""

from collections.abc import Iterable, Iterator
from typing import Any

from audit.formats import cells
from audit.formats.names import field_name

_DEPTH = 6
_ITEMS_SEEN = 5
_KEYS_SEEN = 200


def first_step(keys: Iterable[str], path: str) -> tuple[str, str] | None:
    """The key that a path begins with, and the rest of the path. A key may itself have dots."""
    ends = [len(path), *(at for at in range(len(path) - 1, 0, -1) if path[at] == "." or path.startswith("[]", at))]
    keys = list(keys)
    for end in ends:
        head = path[:end]
        key = head if head in keys else next((key for key in keys if field_name(key) == field_name(head)), None)
        if key is not None:
            return key, path[end:]
    return None


def follow(value: Any, path: str) -> Any:
    """What is at the path, or None. `[]` gives a list, with a place for each item."""
    if not (path := path.removeprefix(".")):
        return value
    value = cells.parsed_or_text(value)
    if path.startswith("[]"):
        if not isinstance(value, list):
            return None
        found = [follow(item, path[2:]) for item in value]
        return [each for inner in found for each in inner or ()] if "[]" in path[2:] else found
    if isinstance(value, dict) and (step := first_step(value, path)):
        return follow(value[step[0]], step[1])
    index, _, rest = path.partition(".")
    is_index = isinstance(value, list) and index.isdecimal() and len(index) < 10 and int(index) < len(value)
    return follow(value[int(index)], rest) if is_index else None


def examples(items: Iterable[Any]) -> dict[str, Any]:
    """Each path in the items, with a value found there."""
    found: dict[str, Any] = {}
    for item in items:
        for path, value in _walk(item, "", 0):
            if path and found.get(path) is None and len(found) < 5 * _KEYS_SEEN:
                found[path] = value
    return found


def _walk(value: Any, path: str, depth: int) -> Iterator[tuple[str, Any]]:
    value = cells.parsed_or_text(value)
    if not path.endswith("[]"):
        yield path, value
    if depth < _DEPTH and isinstance(value, dict):
        for key in list(value)[:_KEYS_SEEN]:
            yield from _walk(value[key], f"{path}.{key}" if path else key, depth + 1)
    elif depth < _DEPTH and isinstance(value, list):
        for item in value[:_ITEMS_SEEN]:
            yield from _walk(item, f"{path}[]", depth + 1)
