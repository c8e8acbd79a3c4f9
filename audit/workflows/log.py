"""The one way into the judgment log."""

import uuid
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any

from audit import evidence, limits
from audit.errors import RegradeError
from audit.labels import BLIND, Ballot, Entry, Kind, Pair
from audit.verdicts import CHOICES, NO, YES
from audit.workflows.database import Transaction, checked_name
from audit.workflows.states import read_states
from db import datasets, judgments, queries


class Pen:
    """Writes one person's entries about some queries, each with the value that it replaces."""

    def __init__(self, tx: Transaction, person: str, query_numbers: Collection[int]) -> None:
        self.person = person
        self.queries = {row.query_no: row for row in queries.read(tx.connection, tx.id, query_numbers)}
        self.states = read_states(tx, self.queries)
        self.rows: list[dict[str, Any]] = []
        self._first = tx.revision
        self._own: dict[int, dict[object, list[Entry]]] = {}  # by query and topic

    def write(self, query_no: int, entry: Entry, operation_id: str | None = None, note: str | None = None) -> Entry:
        entry = entry._replace(number=self._first + len(self.rows), person=self.person)
        before = self._value(query_no, entry)
        self.states[query_no].add(entry)
        self.rows.append(
            {
                "judgment_no": entry.number,
                "operation_id": operation_id or uuid.uuid4().hex,
                "query_no": query_no,
                "chunk_no": entry.chunk_no,
                "subject": entry.subject,
                "kind": entry.kind,
                "target": entry.target,
                "before": before,
                "value": entry.value if entry.reverts is None else self._value(query_no, entry),
                "reverts": entry.reverts,
                "adjudicates": entry.adjudicates,
                "source": entry.source,
                "note": note,
            }
        )
        return entry

    def repeats(self, query_no: int, entry: Entry) -> str | None:
        """Why an entry from a file adds nothing, if it does not. A repeated file must not undo later corrections."""
        if query_no not in self._own:
            self._own[query_no] = {}
            for each in self.states[query_no].in_force():
                if each.person == self.person:
                    self._own[query_no].setdefault(each.topic, []).append(each)
        own = self._own[query_no].get(entry.topic, [])
        if entry.source == BLIND:  # it counts in the sample, which the same grade given in the open does not
            own = [each for each in own if each.source == BLIND]
        if own and own[-1].value == entry.value:
            return "already recorded"
        # A grade can have come from a file before; a verdict also from the browser, by way of an export.
        replayed = any(each.value == entry.value and (each.source == "file" or each.subject) for each in own)
        return "since changed in the browser" if replayed and own[-1].source != "file" else None

    def _value(self, query_no: int, entry: Entry) -> str | None:
        state, query = self.states[query_no], self.queries[query_no]
        if entry.subject is not None:
            ballot = state.ballots.get(entry.subject, {}).get((entry.kind, entry.target), Ballot())
            own = ballot.votes.get(entry.person)
            return ballot.lower_median(CHOICES[entry.kind]) if entry.kind in CHOICES else own.value if own else None
        if entry.kind == Kind.GRADE:
            grade = state.pairs.get(entry.chunk_no, Pair()).grade if entry.chunk_no is not None else None
            return None if grade is None else str(grade)
        if entry.kind == Kind.NOTE:
            return state.notes.get((entry.chunk_no, entry.person))
        if entry.kind == Kind.STATUS:
            return state.status(query.status)
        if entry.kind == Kind.GROUPS and entry.chunk_no is not None:
            return evidence.spelled(state.groups_of(entry.chunk_no))
        if entry.kind == Kind.TAG:
            return YES if entry.target in state.tags else NO
        return state.edited(entry.kind, getattr(query, entry.kind))


@contextmanager
def writing(tx: Transaction, name: str, query_numbers: Collection[int]) -> Iterator[Pen]:
    person = datasets.ensure_person(tx.connection, checked_name(name, "person"))
    pen = Pen(tx, person.name, query_numbers)
    yield pen
    judgments.append(tx.connection, tx.id, pen.rows, person_id=person.id)


def check_length(text: str) -> None:
    if len(text) > limits.NOTE_CHARACTERS:
        raise RegradeError(f"The text is over {limits.NOTE_CHARACTERS:,} characters.", "Shorten it.")
