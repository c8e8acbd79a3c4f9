"""JSON Lines, a JSON array, or objects spread over several lines."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from audit import limits
from audit.errors import Place, RegradeError, quoted
from audit.formats import names, values
from audit.formats.source import Progress, Source

_SPACE = re.compile(r"\s*")
_GAP = re.compile(r"\s*,?\s*")
_CURE = "A file holds one JSON object a line, or one array of objects."


def _object(pairs: list[tuple[str, Any]]) -> names.Fields:
    found = dict(pairs)
    if len(found) < len(pairs):
        for key, value in pairs:
            if value is not found[key] and value != found[key]:
                raise RegradeError(f"{quoted(key)} is in one object twice, with different values.", "Keep one.")
    return found


# Python writes NaN for a missing score, and people leave tabs and line breaks inside strings.
DECODER = json.JSONDecoder(
    object_pairs_hook=_object, parse_float=values.Numeral, parse_constant=lambda _: None, strict=False
)


def objects(source: Source, progress: Progress) -> Iterator[tuple[int, Any]]:
    """A line at a time while that works; from the first line that is no whole object, the rest as one text."""
    lines = source.lines(progress)
    streamed = False
    for number, line in lines:
        if not (bare := line.strip()):
            continue
        try:
            item = DECODER.decode(bare.removesuffix(",")) if bare[0] == "{" else None
        except (ValueError, RecursionError, RegradeError) as error:
            if streamed:
                raise _invalid(error, Place(source.name, number), number) from None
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
        except (ValueError, RecursionError, RegradeError) as error:
            found = first_line + error.lineno - 1 if isinstance(error, json.JSONDecodeError) else line
            raise _invalid(error, Place(source.name, found), line) from None
        yield line, item
        at = _skip(_GAP, text, at)
    if in_array:
        raise RegradeError(
            "The array has no closing ].", "The file is cut short: save it again.", Place(source.name, line)
        )


def _skip(gap: re.Pattern[str], text: str, at: int) -> int:
    match = gap.match(text, at)
    return match.end() if match else at


def _invalid(error: Exception, place: Place, start: int) -> RegradeError:
    if isinstance(error, RegradeError | RecursionError):
        return (error if isinstance(error, RegradeError) else values.too_deep()).at(place)
    detail = "a number is too long"
    if isinstance(error, json.JSONDecodeError):
        detail = f"{error.msg.removesuffix(' at')} at column {error.colno}"
    if start != place.line:  # a missing quote or bracket shows only further down
        detail += f", in the object that begins on line {start}"
    return RegradeError(
        f"This is not valid JSON ({detail}).", f"Correct it, and check that it is whole. {_CURE}", place
    )
