"""Matching records to the queries that a dataset knows."""

from collections.abc import Container, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from audit.errors import Place, RegradeError, quoted
from audit.records import Record, Status
from audit.text.identity import digest, same_wording

MADE_QUERY_ID = "query-"
_FIELDS = ("text", "query_type", "reference_answer", "required_facts", "expected_elements", "status")


@dataclass
class StoredQuery:
    query_no: int
    query_id: str
    text: str | None = None
    query_type: str | None = None
    reference_answer: str | None = None
    required_facts: list[str] | None = None
    expected_elements: list[str] | None = None
    status: str = Status.OK
    meta: dict[str, Any] | None = None
    extra: dict[str, Any] | None = None


def is_golden(record: Record) -> bool:
    """A golden set may change what is known of a query. A run only fills in blanks."""
    return record.result is None or record.labels is not None


class QueryBook:
    def __init__(self, known: Sequence[StoredQuery], protected: Container[int]) -> None:
        """The wording of `protected` queries cannot change: people have judged them."""
        self.all = [replace(query) for query in known]
        self.reworded_by_runs: dict[str, Place] = {}
        self._known = known
        self._protected = protected
        self._by_id = {query.query_id: query for query in self.all}
        self._stated: dict[tuple[int, str], Place] = {}
        self._has_made_ids = any(key.startswith(MADE_QUERY_ID) for key in self._by_id)

    @property
    def added(self) -> list[StoredQuery]:
        return self.all[len(self._known) :]

    @property
    def changed(self) -> list[StoredQuery]:
        return [query for query, before in zip(self.all, self._known, strict=False) if query != before]

    @property
    def reworded(self) -> list[tuple[StoredQuery, str]]:
        """With the text that each had before."""
        pairs = zip(self.all, self._known, strict=False)
        return [(query, before.text) for query, before in pairs if before.text and query.text != before.text]

    def knows(self, query: StoredQuery) -> bool:
        return query.query_no < len(self._known)

    def states(self, query: StoredQuery, field: str) -> bool:
        """Whether a golden record of this import gave the field."""
        return (query.query_no, field) in self._stated

    def match(self, records: Sequence[Record], *, learn: bool = True) -> list[StoredQuery]:
        """Each record's query. Without `learn`, known queries are left as they are."""
        found = {}
        # Those with ids go first, so that the others can join them whatever the order of the files.
        for place in sorted(range(len(records)), key=lambda i: (_lacks_id(records[i]), not is_golden(records[i]))):
            record = records[place]
            found[place] = query = self._by_text(record) if _lacks_id(record) else self._by_own_id(record)
            if learn or not self.knows(query):
                self._learn(query, record)
        return [found[place] for place in range(len(records))]

    def _by_own_id(self, record: Record) -> StoredQuery:
        key = str(record.query_id)
        if key not in self._by_id and self._has_made_ids and record.text:
            namesake = self._by_id.pop(MADE_QUERY_ID + digest(record.text), None)
            if namesake:  # it came without an id before, and now gets its real one
                namesake.query_id = key
                self._by_id[key] = namesake
        return self._by_id.get(key) or self._new(key)

    def _by_text(self, record: Record) -> StoredQuery:
        key = record.query_id or MADE_QUERY_ID + digest(str(record.text))
        if key in self._by_id:
            return self._by_id[key]
        alike = self._by_made_id.get(key, [])
        if len(alike) > 1:
            raise RegradeError(
                f"The query has no id, and {' and '.join(quoted(each.query_id) for each in alike[:2])} have its text.",
                "Give it a query_id.",
                record.place,
            )
        return alike[0] if alike else self._new(key)

    @cached_property
    def _by_made_id(self) -> dict[str, list[StoredQuery]]:
        index: dict[str, list[StoredQuery]] = {}
        for query in self.all:
            if query.text:
                index.setdefault(MADE_QUERY_ID + digest(query.text), []).append(query)
        return index

    def _new(self, key: str) -> StoredQuery:
        self._by_id[key] = query = StoredQuery(len(self.all), key)
        self.all.append(query)
        return query

    def _learn(self, query: StoredQuery, record: Record) -> None:
        golden = is_golden(record)
        for field in _FIELDS:
            new, old = getattr(record, field), getattr(query, field)
            if new is None:
                continue
            differs = old is not None and new != old and not _same(field, new, old)
            if golden:
                earlier = self._stated.setdefault((query.query_no, field), record.place)
                if differs:
                    self._check_change(query, record, field, earlier)
            elif differs and field == "text":
                self.reworded_by_runs.setdefault(query.query_id, record.place)
            blank = old is None or (field == "status" and not (self.knows(query) or self.states(query, field)))
            if blank or (differs and golden):
                setattr(query, field, new)
        for field in ("meta", "extra"):
            if new := getattr(record, field):
                old = getattr(query, field) or {}
                setattr(query, field, old | new if golden else old | (new | old))

    def _check_change(self, query: StoredQuery, record: Record, field: str, earlier: Place) -> None:
        if earlier is not record.place:
            name = "wording" if field == "text" else field
            raise RegradeError(
                f"The query {quoted(query.query_id)} has another {name} in {earlier}.",
                "Make them agree, or give them different ids.",
                record.place,
            )
        if field == "text" and query.query_no in self._protected:
            raise RegradeError(
                f"People have judged the query {quoted(query.query_id)} as {quoted(query.text)}, and here it reads "
                f"{quoted(record.text)}.",
                "If it is another question, give it another id. To reword it and keep the judgments, use --replace.",
                record.place,
            )


def _lacks_id(record: Record) -> bool:
    return record.query_id is None or record.query_id.startswith(MADE_QUERY_ID)


def _same(field: str, new: Any, old: Any) -> bool:
    return same_wording(new, old) if field == "text" else isinstance(new, str) and digest(new) == digest(old)
