"""Finding the records in a user's own file."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from audit.errors import Place, RegradeError, quoted
from audit.formats import names, values
from audit.formats.patching.changes import Change
from audit.formats.patching.document import Document
from audit.formats.patching.nodes import MERGE, Key, Member, Node

RELEVANT, JUDGMENTS, GROUPS = "relevant_chunk_ids", "judgments", "evidence_groups"
LABEL_FIELDS = frozenset({RELEVANT, JUDGMENTS, GROUPS})

_HOLDERS = ("queries", "records", "data", "tests")
_CORPORA = ("chunks", "corpus")
_NAMES = {name: others for name, others in names.QUERY.items() if name != "metadata"}
_DEPTH = 6  # of suites within suites
_TEXT_FIELDS = ("reference_contexts", "ground_truth_context")


class Naming(NamedTuple):
    """What the file calls two fields, where an import would not know."""

    relevant: str | None = None
    query_id: str | None = None


class Case(NamedTuple):
    """One record."""

    path: tuple[Key, ...]  # of the object that holds its fields
    node: Node  # that object
    place: Place
    query_id: str | None
    text: str | None
    keys: dict[str, str]  # for each field that it has, the file's name for it
    is_bare: bool = False  # only a list under the query's id, so `node` is shared with other records

    def get(self, name: str) -> Any:
        return self.node.value[self.keys[name]] if name in self.keys else None


class Fixture:
    def __init__(self, document: Document, naming: Naming) -> None:
        self.document, self._naming = document, naming
        self.cases = [case for root in document.roots for case in self._cases(root, ())]
        self._models: dict[Key, Member | None] = {}
        self._spellings = {name: key for case in reversed(self.cases) for name, key in case.keys.items()}
        self._check()

    def key(self, case: Case, name: str) -> str:
        """What the record calls a field, or would if it had it."""
        return case.keys.get(name) or self._spellings.get(name) or self._in_house_style(name)

    def changed(self, case: Case, change: Change) -> Case:
        """The record's labels as a change leaves them."""
        keys = {name: self.key(case, name) for name in LABEL_FIELDS}
        value = change.applied({key: case.node.value[key] for name, key in case.keys.items() if name in keys})
        return case._replace(node=Node(0, 0, value), keys={name: key for name, key in keys.items() if key in value})

    def model(self, key: Key) -> Member | None:
        """The first place where the field is filled in."""
        key = RELEVANT if self.cases[0].is_bare else key
        if key not in self._models:
            filled = ((case, case.keys[RELEVANT] if case.is_bare else key) for case in self.cases)
            fields = (self._field(case, own) for case, own in filled if case.node.value.get(own))
            self._models[key] = next((field for field in fields if field and not field.node.target), None)
        return self._models[key]

    def _field(self, case: Case, key: Key) -> Member | None:
        return next((field for field in self.document.members(case.node) if field.key == key), None)

    def _in_house_style(self, name: str) -> str:
        first, *others = name.split("_")
        is_camel = any(key[:1].islower() and key.isalpha() and not key.islower() for key in self._spellings.values())
        return first + "".join(map(str.title, others)) if is_camel else name

    def _cases(self, member: Member, above: tuple[Key, ...]) -> Iterator[Case]:
        node, path = member.node, (*above, member.key)
        if not isinstance(node.value, list | dict) or len(path) > _DEPTH:
            return
        holders = []
        if isinstance(node.value, dict):
            keys = _keys(tuple(node.value), self._naming)
            holders = [key for key in _HOLDERS if _holds_objects(node.value.get(key))]
            if not holders or keys.keys() & LABEL_FIELDS or self._is_named(node.value):
                if case := self._case(member, path, keys):
                    yield case
                    return
                if all(map(_is_id_list, node.value.values())):
                    yield from self._bare_cases(node, path)
                    return
        for inner in self.document.members(node):
            if inner.key in holders if holders else inner.key not in (*_CORPORA, MERGE):
                yield from self._cases(inner, path)

    def _is_named(self, value: dict[str, Any]) -> bool:
        return bool(names.find(value, _NAMES).keys() & {"query_id", "query"})

    def _case(self, member: Member, path: tuple[Key, ...], keys: dict[str, str]) -> Case | None:
        value, place = member.node.value, self.document.place(member.start)
        is_keyed = isinstance(member.key, str)
        is_named = any(not isinstance(value[keys[name]], list | dict) for name in keys.keys() & {"query_id", "query"})
        has_labels = keys.keys() & LABEL_FIELDS or RELEVANT in _suspects(tuple(value))
        if not (is_named or (is_keyed and has_labels)):
            return None
        try:
            self._check_fields(value, keys)
            own_id = value[keys["query_id"]] if "query_id" in keys else member.key if is_keyed else None
            text = values.words(value[keys["query"]], "query") if "query" in keys else None
            query_id = values.identifier(own_id, "query_id")
        except RegradeError as error:
            raise error.at(place) from None
        return Case(path, member.node, place, query_id, text, keys) if query_id or text else None

    def _bare_cases(self, node: Node, path: tuple[Key, ...]) -> Iterator[Case]:
        for key, start, _ in self.document.members(node):
            if query_id := values.identifier(key, "query_id"):
                yield Case(path, node, self.document.place(start), query_id, None, {RELEVANT: str(key)}, is_bare=True)

    def _check_fields(self, value: dict[str, Any], keys: dict[str, str]) -> None:
        if keys.get(RELEVANT) == "reference_context_ids" and value.get("reference_contexts"):
            raise RegradeError(
                "The ids pair up with reference_contexts, and would no longer do so.",
                "Export the corrected golden set for Ragas instead.",
            )
        listing = keys.get(RELEVANT) or ("" if keys.keys() & LABEL_FIELDS else _suspects(tuple(value)).get(RELEVANT))
        listed = value[listing] if listing and isinstance(value[listing], list) else []
        if listing in _TEXT_FIELDS or (
            listing != RELEVANT and any(isinstance(item, str) and values.is_sentence(item) for item in listed)
        ):
            raise RegradeError(
                f"{quoted(listing)} lists texts, and a patch writes ids.",
                "Export the corrected golden set in that tool's format instead.",
            )
        if keys.keys() & LABEL_FIELDS:
            return
        if not self._naming.relevant and (key := _suspects(tuple(value)).get(RELEVANT)) and value[key]:
            raise RegradeError(
                f"The field {quoted(key)} is unknown, and there is no {RELEVANT}.",
                "If it lists the relevant chunks, name it with --field.",
            )
        if "chunk_id" in names.find(value, names.PAIR):
            raise RegradeError(
                "The file has an object for each chunk, where a fixture has one for each query.",
                "Export the corrected golden set instead.",
            )

    def _check(self) -> None:
        name = self.document.name
        if not self.cases:
            cure = "Give a JSON, JSON Lines or YAML fixture. If its ids have another name, name it with --id-field."
            raise RegradeError("The file holds no records with a query_id or a query.", cure, name)
        for field, key in zip((RELEVANT, "query_id"), self._naming, strict=True):
            if key and field not in self._spellings:
                known = ", ".join(map(str, self.cases[0].node.value))
                raise RegradeError(f"No record has the field {quoted(key)}.", f"The first has {quoted(known)}.", name)
        if not self._spellings.keys() & LABEL_FIELDS:
            cure = "If they list their relevant chunks under another name, name it with --field."
            raise RegradeError(f"None of the records has {RELEVANT}.", cure, name)


@lru_cache(maxsize=256)
def _keys(keys: tuple[str, ...], naming: Naming) -> dict[str, str]:
    found = names.find(keys, {"query_id": ("id", "_id"), "query": ("text", "user_input", "input")}) | names.find(
        keys, _NAMES
    )
    for name, key in zip((RELEVANT, "query_id"), naming, strict=True):
        if key:
            found = {field: own for field, own in found.items() if field != name and own != key}
            found |= {name: key} if key in keys else {}
    return found


@lru_cache(maxsize=256)
def _suspects(keys: tuple[str, ...]) -> dict[str, str]:
    return names.suspects(keys) if len(keys) < 100 else {}  # more keys than that are ids


def _holds_objects(value: Any) -> bool:
    items = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return any(isinstance(item, list | dict) for item in items)


def _is_id_list(value: Any) -> bool:
    return isinstance(value, list) and not _holds_objects(value)
