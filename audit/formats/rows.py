"""The objects or table rows of a file, before their fields are understood."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import PurePath
from typing import Any

from audit.errors import Place, RegradeError, quoted
from audit.formats.names import field_name

Items = Iterator[tuple[Place, Any]]

_SAMPLE = 50


class Row(Place):
    """A place in a file that has no lines."""

    def __str__(self) -> str:
        return f"{self.file}, row {self.line}"


class Within(Place):
    """A place inside an object, which may be all on one line."""

    detail: str

    @classmethod
    def of(cls, outer: Place, detail: str) -> "Within":
        place = cls(*outer)
        place.detail = detail
        return place

    def __str__(self) -> str:
        return f"{self.file}, line {self.line}, {self.detail}"


@dataclass
class Rows:
    name: str
    items: Items
    header: Place | None = None  # only a table has one
    columns: list[str] = field(default_factory=list)
    skipped: Counter[str] = field(default_factory=Counter)
    tool: str | None = None  # whose document they were found in, where the rows themselves do not show it
    folder: str | None = None  # as in `Source`
    mapped: frozenset[str] = frozenset()  # the fields that a mapping or a frame's index gave

    def __post_init__(self) -> None:
        for column, count in Counter(map(field_name, self.columns)).items():
            if count > 1 and column != "context.span_id":  # Phoenix has it as the index and as a column
                raise RegradeError(f"Two columns have the name {quoted(column)}.", "Rename or remove one.", self.header)

    def sample(self) -> list[tuple[Place, Any]]:
        """The first items, which are still to come."""
        first = list(islice(self.items, _SAMPLE))
        self.items = chain(first, self.items)
        return first

    def field_names(self) -> list[str]:
        return self.columns or list({key: 0 for _, item in self.sample() if isinstance(item, dict) for key in item})

    def all_field_names(self) -> list[str]:
        """Also those that first appear late in the file, which is then held in memory."""
        items = list(self.items)
        self.items = iter(items)
        return self.columns or list({key: 0 for _, item in items if isinstance(item, dict) for key in item})


def part_name(file: str, part: str) -> str:
    """`runs (bm25).xlsx`, so that a run is named after both the file and the part."""
    suffix = PurePath(file).suffix
    return f"{file.removesuffix(suffix)} ({part.replace('/', '-')}){suffix}"
