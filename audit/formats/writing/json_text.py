"""Large JSON values, an item a line, so that a diff shows the items that changed.

All is ASCII, since some of the loaders read in the locale's encoding.
"""

import json
from collections.abc import Callable, Iterable, Iterator
from typing import Any


def array(items: Iterable[Any], if_empty: Callable[[], Exception]) -> Iterator[str]:
    opening = "["
    for item in items:
        yield f"{opening}\n{json.dumps(item)}"
        opening = ","
    if opening == "[":
        raise if_empty()
    yield "\n]"


def mapping(items: Iterable[tuple[str | None, Any]]) -> Iterator[str]:
    yield "{"
    for place, (key, value) in enumerate(items):
        yield f"{',' if place else ''}\n{json.dumps(key)}: {json.dumps(value)}"
    yield "\n}"
