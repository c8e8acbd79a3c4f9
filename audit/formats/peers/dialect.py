"""What the translations of other tools' files share."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from audit.errors import Place, RegradeError, quoted
from audit.formats import cells, values
from audit.formats.names import Fields, field_name
from audit.formats.rows import Items, Rows
from audit.formats.values import GradeMap
from audit.text.identity import digest

Note = Callable[[str], None]

RUN = "\0run"  # in a translated record: which of the file's runs it belongs to
_SAID_ONCE = {"reference answer": ("reference_answer",), "result": ("retrieved", "answer", "scores", "passed")}
QUESTION_KEYS = ("query", "question", "query_str", "input", "str_or_query_bundle", "messages", "content", "text")
ANSWER_KEYS = ("answer", "response", "result", "output", "output_text", "generation", "messages", "content", "text")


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

    def __init__(self, item: Any) -> None:
        if not isinstance(item, dict):
            raise RegradeError(f"{quoted(item)} is not an object.", "Write each record as {…}.")
        self._fields = {field_name(key): (key, value) for key, value in item.items()}
        self.drop("unnamed:_0")  # the row numbers that pandas saved and read back

    def take(self, *names: str) -> Any:
        """The first of these that has a value."""
        for name in names:
            if (value := self._fields.pop(name, (name, None))[1]) is not None:
                return value
        return None

    def peek(self, name: str) -> Any:
        return self._fields.get(name, (name, None))[1]

    def drop(self, *names: str) -> None:
        for name in names:
            self._fields.pop(name, None)

    def rest(self) -> Fields:
        return {key: value for key, value in self._fields.values() if value not in (None, [], {})}

    def record(self, **fields: Any) -> Fields:
        """These fields, with those of Regrade's own that the row also has, and the rest as metadata."""
        for name in ("relevant_chunk_ids", "evidence_groups", "judgments", "retrieved", "scores", "metadata"):
            own = cells.parsed_or_text(self.take(name)) if fields.get(name) is None else fields[name]
            fields[name] = {name: own} if name == "metadata" and not isinstance(own, dict | None) else own
        for name in ("required_facts", "expected_elements"):
            fields[name] = cells.texts(self.take(name), name)
        for name in ("query_type", "reference_answer", "answer", "unanswerable", "bad_question", "context_size"):
            fields[name] = self.take(name) if fields.get(name) is None else fields[name]
        if isinstance(context := self.peek("context"), list) and all(isinstance(each, dict) for each in context):
            fields["context"] = self.take("context") or None  # as a mapping gives it
        if fields.get("query_id") is None:
            fields["query_id"] = self.take("query_id", "qid", "question_id", "id")
        fields["metadata"] = self.rest() | (fields["metadata"] or {}) or None
        return {name: value for name, value in fields.items() if value is not None}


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
            record = translate(Given(item))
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
        for what, names in _SAID_ONCE.items() if "query_id" not in record else ():
            if not (said := {name: record[name] for name in names if name in record}):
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
    found = cells.parsed_or_text(value)
    for _ in range(4):
        if isinstance(found, dict):
            only = next(iter(found.values())) if len(found) == 1 else None
            found = next((found[key] for key in keys if found.get(key)), only)
        elif isinstance(found, list):
            found = found[-1] if found else None
    return found if isinstance(found, str) and found.strip() else None
