"""The golden set, query by query, under any labels."""

from collections import Counter
from collections.abc import Collection, Iterator

from audit.errors import Place
from audit.labels import Kind, QueryState
from audit.records import Chunk, GoldenLabel, GoldenQuery, Record, Status
from audit.workflows.database import Transaction
from audit.workflows.states import Cut, read_queries, read_states
from db import chunks, queries
from db.bulk import Row, batches


def golden_set(
    tx: Transaction, cut: Cut, tally: Counter[str] | None = None, only: Collection[int] | None = None
) -> Iterator[GoldenQuery]:
    """In order of import, with each query's labels in order of id. `tally` counts what a file may need a note on."""
    tally = Counter() if tally is None else tally
    every = range(queries.count(tx.connection, tx.id) if cut.queries is None else cut.queries)
    for numbers in batches(every if only is None else sorted(number for number in only if number in every)):
        states = read_states(tx, numbers, cut)
        wanted = {chunk_no for state in states.values() for chunk_no in state.pairs}
        stored = {row.chunk_no: row for row in chunks.read(tx.connection, tx.id, "chunk_no", wanted)}
        for row in read_queries(tx, numbers, cut):
            state = states[row.query_no]
            query = GoldenQuery(_record(row, state), _labels(state, stored))
            tally["set aside"] += query.record.status != Status.OK
            tally["older texts"] += len(state.grades()) - len(query.labels)
            tally["disputed"] += sum(label.disputed for label in query.labels)
            tally["unconfirmed"] += state.awaits_confirmation(row.status)
            yield query


def _record(row: Row, state: QueryState) -> Record:
    return Record(
        Place("", 0),
        row.query_id,
        row.text,
        state.edited(Kind.QUERY_TYPE, row.query_type),
        state.edited(Kind.REFERENCE_ANSWER, row.reference_answer),
        row.required_facts,
        row.expected_elements,
        state.status(row.status),
        row.meta,
        row.extra,
    )


def _labels(state: QueryState, stored: dict[int, Row]) -> list[GoldenLabel]:
    by_id, groups = {}, state.groups()
    for chunk_no, grade in sorted(state.grades().items()):  # a newer text's label takes the place of an older one's
        row, pair = stored[chunk_no], state.pairs[chunk_no]
        by_id[row.chunk_id] = GoldenLabel(
            Chunk(row.chunk_id, row.text, row.parent_id, row.meta),
            grade,
            pair.original.extra if pair.original else None,
            pair.original.grade if pair.original else None,
            [entry.person for entry in pair.deciding],
            pair.disputed,
            [f"{person}: {note}" for (number, person), note in state.notes.items() if number == chunk_no and note],
            groups.get(chunk_no, 0),
        )
    return [by_id[chunk_id] for chunk_id in sorted(by_id)]
