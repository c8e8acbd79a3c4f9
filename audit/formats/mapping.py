"""A user's own layout: which column or path holds each of Regrade's fields."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from itertools import zip_longest
from typing import Any

from audit.errors import RegradeError, quoted
from audit.formats import cells, names, paths, values
from audit.formats.names import Fields
from audit.formats.refusals import LayoutError
from audit.formats.rows import Items, Rows

RECORDS = "records"
_LISTS = {"retrieved": "retrieved", "context": "context", "relevant": "relevant_chunk_ids", "judgments": "judgments"}
_OF_A_CHUNK = ("chunk_id", "text", "parent_id")
_OBJECTS = ("scores.", "metadata.")
FIELDS = (
    RECORDS,
    *names.QUERY,
    *names.PAIR,
    *(f"{name}.{part}" for name in _LISTS for part in _OF_A_CHUNK),
    *("retrieved.score", "judgments.grade"),
)


@dataclass(frozen=True)
class FieldMap:
    fields: Mapping[str, str] = field(default_factory=dict)  # the path of each
    ignore: Sequence[str] = ()

    def __post_init__(self) -> None:
        for name in self.fields:
            if name not in FIELDS and not (name.startswith(_OBJECTS) and name.partition(".")[2]):
                close = get_close_matches(name, FIELDS, n=1)
                cure = f"Did you mean {close[0]}?" if close else f"The fields are {', '.join(FIELDS)}."
                raise RegradeError(f"There is no field {quoted(name)} to map.", cure)

    def __bool__(self) -> bool:
        return bool(self.fields or self.ignore)

    def __or__(self, other: "FieldMap") -> "FieldMap":
        return FieldMap({**self.fields, **other.fields}, list(dict.fromkeys([*self.ignore, *other.ignore])))

    @classmethod
    def of_flags(cls, pairs: Iterable[str], ignore: Iterable[str] = ()) -> "FieldMap":
        found: dict[str, str] = {}
        for pair in pairs:
            name, _, path = (each.strip() for each in pair.partition("="))
            if not path or found.setdefault(name, path) != path:
                cure = "Write FIELD=PATH, such as query=prompt, and give each field once."
                raise RegradeError(f"The mapping cannot use {quoted(pair)}.", cure)
        return cls(found, list(ignore))

    @classmethod
    def of_json(cls, given: Any) -> "FieldMap":
        if isinstance(given, dict) and given.keys() <= {"fields", "ignore"}:
            fields, ignore = given.get("fields", {}), given.get("ignore", [])
            is_shaped = isinstance(fields, dict) and isinstance(ignore, list)
            if is_shaped and all(isinstance(path, str) and path for path in [*fields.values(), *ignore]):
                return cls(fields, ignore)
        raise RegradeError("This is no mapping.", 'Write it as {"fields": {"query": "prompt"}, "ignore": ["debug"]}.')

    def as_json(self) -> dict[str, Any]:
        return {"fields": dict(self.fields), "ignore": list(self.ignore)}

    @property
    def of_a_record(self) -> dict[str, str]:
        return {name: path for name, path in self.fields.items() if name != RECORDS}

    def names_columns(self, columns: Sequence[str], _separator: str = "") -> bool:
        wanted = self.of_a_record.values() or self.ignore
        return bool(wanted) and all(paths.first_step(columns, path) for path in wanted)

    def fits(self, rows: Rows) -> bool:
        return bool(rows.sample()) and not self.missing(rows)

    def missing(self, rows: Rows) -> list[str]:
        """The paths that lead nowhere in the first rows."""
        keys, sample = rows.field_names(), [item for _, item in rows.sample()]
        return [path for path in self.of_a_record.values() or self.ignore if not _leads_somewhere(path, keys, sample)]

    def applied(self, rows: Rows) -> Rows:
        """Columns that the mapping does not name keep their usual meaning."""
        given = frozenset(_LISTS.get(outer := name.partition(".")[0], outer) for name in self.fields)
        mapped = replace(rows, items=self._items(rows.items), columns=[], mapped=rows.mapped | given)
        if "relevant_chunk_ids" in given:
            self._check_ungraded(mapped)
        if rows.columns or "rank" in self.fields:  # only a table can have a row for each rank
            mapped.columns = mapped.field_names()
        return mapped

    def _check_ungraded(self, rows: Rows) -> None:
        """Relevant chunks are all grade 2, which would overrule the zeros and blanks of a column of grades."""
        pair = names.find(rows.field_names(), names.PAIR)
        is_stray = "chunk_id" not in pair and names.field_name(pair.get("grade", "")) in ("grade", "relevance", "rel")
        if "grade" in self.fields or is_stray:
            column = quoted(self.fields.get("grade") or pair["grade"])
            raise LayoutError(
                f"Relevant chunks are all taken as grade 2, whatever the grades in {column} say.",
                "Where a row is one chunk, map only chunk_id and grade. Otherwise leave that column out.",
                rows.name,
            )

    def _items(self, items: Items) -> Items:
        wanted = self.of_a_record
        for place, item in items:
            try:
                yield place, self._object(item, wanted) if isinstance(item, dict) else item
            except RegradeError as error:
                raise error.at(place) from None

    def _object(self, item: Fields, wanted: Mapping[str, str]) -> Fields:
        found: Fields = {}
        parts: dict[str, Fields] = {}
        for name, path in wanted.items():
            outer, _, inner = name.partition(".")
            if inner:
                parts.setdefault(outer, {})[inner] = paths.follow(item, path)
            else:
                found[name] = _whole(name, paths.follow(item, path))
        used = {step[0] for path in wanted.values() if (step := paths.first_step(item, path))}
        if "metadata" not in wanted.values():
            used.discard("metadata")
        used |= {step[0] for path in self.ignore if (step := paths.first_step(item, path)) and not step[1]}
        rest = {key: value for key, value in item.items() if key not in used}
        for outer, given in parts.items():
            name = _LISTS.get(outer, outer)
            if outer in _LISTS:
                ids = {"chunk_id": found[name]} if name in found else {}
                found[name] = _chunks(outer, ids | given)
            else:
                found[name] = _joined(name, found.get(name, rest.get(name)), given)
        return found | {_out_of_the_way(key, found): value for key, value in rest.items() if key not in parts}


def _leads_somewhere(path: str, keys: list[str], sample: list[Any]) -> bool:
    step = paths.first_step(keys, path)
    if step is None or not step[1]:
        return step is not None
    found = [each for item in sample if (each := paths.follow(item, path)) is not None]
    listed = [inner for each in found for inner in (each if isinstance(each, list) else [each])]
    return bool(found) and (not listed or any(each is not None for each in listed))


def _out_of_the_way(key: str, mapped: Fields) -> str:
    return f"original_{key}" if names.field_name(key) in mapped else key


def _whole(name: str, value: Any) -> Any:
    if name in ("retrieved", "context", "relevant_chunk_ids"):
        if isinstance(value, str) and values.is_sentence(value) and (" " in value.replace(", ", "").replace("; ", "")):
            listed = cells.texts(value, name)
        else:
            listed = cells.ids(value, name)
        if listed and any(isinstance(each, str) and values.is_sentence(each) for each in listed):
            return [each if isinstance(each, dict) else {"text": each} for each in listed]
        return listed
    return cells.parsed(value, name) if name in ("judgments", "evidence_groups", "scores", "metadata") else value


def _chunks(name: str, given: Fields) -> list[Fields] | None:
    """From a list for each of a chunk's fields to a list of chunks."""
    lists = {
        part: listed
        for part, value in given.items()
        if (listed := (cells.texts if part == "text" else cells.ids)(value, f"{name}.{part}")) is not None
    }
    if len({len(each) for each in lists.values() if each}) > 1:
        lengths = " and ".join(f"{len(each)} of {part}" for part, each in lists.items())
        raise RegradeError(f"{name} has {lengths}.", "Map lists that have one item for each chunk.")
    return [dict(zip(lists, chunk, strict=True)) for chunk in zip_longest(*lists.values())] if lists else None


def _joined(name: str, known: Any, given: Fields) -> Fields | None:
    if name == "scores":
        given = {key: values.number(value, f"The score {quoted(key)}") for key, value in given.items()}
    filled = {key: value for key, value in given.items() if value is not None}
    return (values.mapping(cells.parsed(known, name), name) or {}) | filled or None
