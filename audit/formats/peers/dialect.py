"""What the translations of other tools' files share."""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from audit.errors import Place, RegradeError, quoted
from audit.formats import cells, names, values
from audit.formats.names import Fields, field_name
from audit.formats.peers import precedence
from audit.formats.rows import Items, Rows
from audit.formats.values import GradeMap
from audit.text.identity import digest

Note = Callable[[str], None]

RUN = "\0run"  # in a translated record: which of the file's runs it belongs to
_SAID_ONCE = {"reference answer": ("reference_answer",), "result": ("retrieved", "answer", "scores", "passed")}
QUESTION_KEYS = ("query", "question", "query_str", "input", "str_or_query_bundle", "messages", "content", "text")
ANSWER_KEYS = ("answer", "response", "result", "output", "output_text", "generation", "messages", "content", "text")
OWN_LISTS = ("relevant_chunk_ids", "judgments", "retrieved")  # beside these, `context` is Regrade's too
_ROLES = ("user", "human", "ai", "assistant")
_PLAIN = ("query_type", "reference_answer", "answer", "unanswerable", "bad_question", "context_size", "passed")


class Dialect(NamedTuple):
    name: str
    fits: Callable[[set[str]], bool]
    translate: Callable[[Rows, GradeMap, Note], Items]
    maps_grades: bool = False

    def grade_map(self, given: GradeMap) -> GradeMap:
        """What is left for the Builder to map."""
        return {} if self.maps_grades else given


class Given:
    """A row whose fields are taken one by one, in any spelling. Those that are left become metadata."""

    def __init__(self, item: Any, rows: Rows | None = None) -> None:
        if not isinstance(item, dict):
            raise RegradeError(f"{quoted(item)} is not an object.", "Write each record as {…}.")
        self.mapped = {name: item[name] for name in rows.mapped if name in item and name in names.QUERY} if rows else {}
        self._skipped = rows.skipped if rows else Counter[str]()
        self._fields = {field_name(key): (key, value) for key, value in item.items() if key not in self.mapped}
        self.drop("unnamed:_0")  # the row numbers that pandas saved and read back

    def take(self, *keys: str) -> Any:
        """The first of these that has a value."""
        for name in keys:
            if (value := self._fields.pop(name, (name, None))[1]) is not None:
                return value
        return None

    def peek(self, name: str) -> Any:
        return self._fields.get(name, (name, None))[1]

    def drop(self, *keys: str) -> None:
        for name in keys:
            self._fields.pop(name, None)

    def rest(self) -> Fields:
        return {key: value for key, value in self._fields.values() if value not in (None, [], {})}

    def has(self, *keys: str) -> bool:
        return any(name in self._fields or name in self.mapped for name in keys)

    def record(self, **theirs: Any) -> Fields:
        """These fields, under those of Regrade's own that the row also has, and the rest as metadata."""
        if theirs.get("query_id") is None and "query_id" not in self.mapped:
            theirs["query_id"] = self.take("query_id", *names.QUERY["query_id"], "id", "_id")
        ours = {name: value for name, value in self._own().items() if value is not None}
        said = {name for name, value in theirs.items() if value}
        said |= precedence.LABELS if said & precedence.LABELS else set()
        ours = {name: value for name, value in ours.items() if value != [] or name not in said}
        record, rest = precedence.merged(theirs, ours | self.mapped, self._skipped), self.rest()
        precedence.check_left_over(record, rest)
        if metadata := rest | record.pop("metadata", {}):
            record["metadata"] = metadata
        return record

    def _own(self) -> Fields:
        own = {"context": self._context()} | {name: self.take(name) for name in _PLAIN}
        own["relevant_chunk_ids"] = cells.ids(self.take("relevant_chunk_ids"), "relevant_chunk_ids")
        own |= {name: cells.texts(self.take(name), name) for name in ("required_facts", "expected_elements")}
        for name in ("evidence_groups", "judgments", "retrieved", "scores", "metadata"):
            own[name] = cells.parsed_or_text(self.take(name, *names.QUERY[name]))
        if not isinstance(own["metadata"], dict | None):
            own["metadata"] = {"metadata": own["metadata"]}
        return own

    def _context(self) -> list[Any] | None:
        given = self.peek("context")
        if not (self.has(*OWN_LISTS) or (isinstance(given, list) and all(isinstance(each, dict) for each in given))):
            return None
        listed = cells.texts(self.take("context"), "context") or []
        are_texts = any(isinstance(each, str) and values.is_sentence(each) for each in listed)
        return (chunks(listed) if are_texts else listed) or None


@contextmanager
def at(place: Place) -> Iterator[None]:
    try:
        yield
    except RecursionError:
        raise values.too_deep().at(place) from None
    except RegradeError as error:
        raise error.at(place) from None


def each(rows: Rows, translate: Callable[[Given], Fields]) -> Items:
    for place, item in rows.items:
        with at(place):
            record = translate(Given(item, rows))
        yield place, record


def chunks(texts: Iterable[Any] | None) -> list[Fields] | None:
    return None if texts is None else [chunk(text) for text in texts]


def chunk(given: Any) -> Fields:
    """A text, or a document as LangChain and LlamaIndex save theirs."""
    if not isinstance(given, dict):
        return {"text": given}
    if isinstance(node := given.get("node"), dict):
        return {"chunk_id": node.get("id_"), "text": node.get("text"), "score": given.get("score")}
    return given


def first_of_repeats(items: Items, rows: Rows, note: Note) -> Items:
    """Generated test sets repeat questions, and have no ids to tell them apart. The gold of every row counts."""
    seen: dict[tuple[str, str], tuple[Place, Fields]] = {}
    for place, record in items:
        for what, fields in _SAID_ONCE.items() if "query_id" not in record else ():
            if not (said := {name: record[name] for name in fields if name in record}):
                continue
            earlier, first = seen.setdefault((what, _question(record)), (place, said))
            if earlier is not place:
                record = {name: value for name, value in record.items() if name not in said}
            if first != said:
                rows.skipped[reason := f"other {what}s of a repeated question"] += 1
                if rows.skipped[reason] == 1:
                    again = f"The question of {_short(earlier)} comes again in {_short(place)}, with another {what}."
                    note(f"{again} The first is kept; to keep both, give each a query_id.")
        yield place, record


def _question(record: Fields) -> str:
    return digest(values.storable(str(record.get("query"))))


def _short(place: Place) -> str:
    return str(place).removeprefix(f"{place.file}, ")


def latest(items: Items, rows: Rows) -> Items:
    """A log holds a question as often as it was asked, and a run holds it once. `items` come oldest first."""
    kept: dict[tuple[str, str], tuple[Place, Fields]] = {}
    for place, record in items:
        key = str(record.get(RUN)), _question(record)
        if key in kept:
            rows.skipped["earlier results of a repeated question"] += 1
        kept[key] = place, record
    return iter(kept.values())


def text_in(value: Any, keys: Iterable[str]) -> str | None:
    """A traced input or output: plain text, or JSON with the text under one of these keys."""
    found, is_chat = cells.parsed_or_text(value), False
    for depth in range(4):
        if isinstance(found, dict):
            key = next((key for key in keys if found.get(key)), next(iter(found)) if len(found) == 1 else None)
            found, is_chat = found.get(key), key == "messages"
        elif isinstance(found, list):
            if not is_chat and _is_listing(found):
                return value if depth == 0 and isinstance(value, str) else json.dumps(found, ensure_ascii=False)
            found = found[-1] if found else None
    return found if isinstance(found, str) and found.strip() else None


def _is_listing(items: list[Any]) -> bool:
    """An answer such as ["Oslo", "Bergen"], unlike messages, of which the last one counts."""
    return len(items) > 1 and items[0] not in _ROLES and not any(isinstance(each, list | dict) for each in items)
