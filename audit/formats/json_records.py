"""JSON Lines, a JSON array, or objects spread over several lines."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from audit import limits
from audit.errors import Place, RegradeError
from audit.formats import values
from audit.formats.fields import Builder
from audit.formats.source import Progress, Source
from audit.records import Contents

# Python writes NaN for a missing score, and people leave tabs and line breaks inside strings.
DECODER = json.JSONDecoder(parse_float=values.Numeral, parse_constant=lambda _: None, strict=False)
_SPACE = re.compile(r"[\s\ufeff]*")
_GAP = re.compile(r"[\s\ufeff]*,?[\s\ufeff]*")


def read(source: Source, grade_map: values.GradeMap, progress: Progress) -> Contents:
    builder = Builder(source.name, grade_map)
    for line, item in _objects(source, progress):
        for each in _unwrapped(item):
            builder.add(each, line)
    return builder.finish("records")


def _unwrapped(item: Any) -> list[Any]:
    """The records of {"queries": [...]} and its like."""
    if isinstance(item, dict):
        for key in ("queries", "records", "data", "tests", "chunks"):
            if isinstance(item.get(key), list) and not item.keys() & {"query", "query_id", "chunk_id", "text"}:
                return list(item[key])
    return [item]


def _objects(source: Source, progress: Progress) -> Iterator[tuple[int, Any]]:
    """A line at a time while that works; from the first line that is no whole object, the rest as one text."""
    lines = source.lines(progress)
    streamed = False
    for number, line in lines:
        if not (bare := line.strip().lstrip("\ufeff")):
            continue
        try:
            item = DECODER.decode(bare.removesuffix(",")) if bare[0] == "{" else None
        except (ValueError, RecursionError) as error:
            if streamed:
                raise _invalid(error, Place(source.name, number)) from None
            item = None
        if item is None:
            if streamed:
                raise RegradeError("The line is not an object.", _CURE, Place(source.name, number))
            yield from _document(source, number, chain([line], (rest for _, rest in lines)))
            return
        streamed = True
        yield number, item


def _document(source: Source, first_line: int, lines: Iterable[str]) -> Iterator[tuple[int, Any]]:
    if source.size > limits.JSON_ARRAY_BYTES:
        cause = f"A JSON document cannot be over {limits.JSON_ARRAY_BYTES // limits.MIB:,} MiB."
        raise RegradeError(cause, "Write it as JSON Lines: one object a line.", source.name)
    text = "".join(lines)
    line, counted = first_line, 0
    at = _skip(_SPACE, text, 0)
    in_array = text.startswith("[", at)
    at = _skip(_SPACE, text, at + in_array)
    while at < len(text):
        line, counted = line + text.count("\n", counted, at), at
        if in_array and text[at] == "]":
            if _skip(_SPACE, text, at + 1) < len(text):
                raise RegradeError("There is more after the closing ].", _CURE, Place(source.name, line))
            return
        try:
            item, at = DECODER.raw_decode(text, at)
        except (ValueError, RecursionError) as error:
            line = first_line + error.lineno - 1 if isinstance(error, json.JSONDecodeError) else line
            raise _invalid(error, Place(source.name, line)) from None
        yield line, item
        at = _skip(_GAP, text, at)
    if in_array:
        raise RegradeError(
            "The array has no closing ].", "The file is cut short: save it again.", Place(source.name, line)
        )


_CURE = "A file holds one JSON object a line, or one array of objects."


def _skip(gap: re.Pattern[str], text: str, at: int) -> int:
    match = gap.match(text, at)
    return match.end() if match else at


def _invalid(error: Exception, place: Place) -> RegradeError:
    if isinstance(error, RecursionError):
        return values.too_deep().at(place)
    detail = (
        f"{error.msg.removesuffix(' at')} at column {error.colno}"
        if isinstance(error, json.JSONDecodeError)
        else "a number is too long"
    )
    return RegradeError(f"This is not valid JSON ({detail}).", f"Correct it. {_CURE}", place)
