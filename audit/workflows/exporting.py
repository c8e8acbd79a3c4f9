"""Taking the golden set, a run or the verdicts away."""

import io
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from audit.errors import Place
from audit.formats import verdict_files, writers
from audit.formats.writers import GoldenLabel, GoldenQuery
from audit.labels import Kind, QueryState
from audit.metrics.arrays import unpack
from audit.records import Chunk, Record, Status
from audit.workflows import verdict_exchange
from audit.workflows.database import Dataset, Transaction
from audit.workflows.live import Which, live
from audit.workflows.states import read_states
from db import chunks, queries, runs
from db.bulk import Row, batches

_VERDICT_WRITERS = {"verdicts": verdict_files.jsonl, "verdicts-csv": verdict_files.comma_separated}
_NOTES = {
    "set aside": "Unanswerable queries and bad questions, left out because qrels cannot mark them",
    "older texts": "Grades for an earlier text of a chunk, left out in favour of the newest graded text",
    "disputed": "Disputed pairs, exported with the lower median of their grades",
    "unconfirmed": "Queries marked unanswerable or bad that still wait for confirmation, exported as they were",
    "repeats": "Repeated chunks, written under made-up ids because trec_eval refuses repeats",
}


class Export(NamedTuple):
    data: bytes
    notes: list[str]  # what the file could not carry


def export(dataset: Dataset, format_name: str, which: Which = "current", run: str | None = None) -> Export:
    tally: Counter[str] = Counter()
    if format_name in _VERDICT_WRITERS:
        lines = _VERDICT_WRITERS[format_name](verdict_exchange.records(dataset, run))
    elif format_name == "trec-run":
        lines = _run(dataset, run, tally)
    else:
        lines = _golden_set(dataset, format_name, which, tally)
    buffer = io.BytesIO()
    buffer.writelines(line.encode() for line in lines)
    if format_name != "qrels":
        del tally["set aside"]
    return Export(buffer.getvalue(), [f"{_NOTES[name]}: {count:,}." for name, count in tally.items() if count])


def _golden_set(dataset: Dataset, format_name: str, which: Which, tally: Counter[str]) -> Iterator[str]:
    with dataset.read() as tx:
        yield from writers.GOLDEN_WRITERS[format_name](_golden(tx, which, tally), tx.settings.min_grade)


def _run(dataset: Dataset, name: str | None, tally: Counter[str]) -> Iterator[str]:
    with live(dataset) as now:
        name = now.run_name(name)
        results, query_ids = runs.results(now.tx.connection, now.runs[name], "ranking"), now.query_ids
    for rows in batches(results):
        rankings = {query_ids[row.query_no]: unpack(row.ranking) for row in rows}
        with dataset.read() as tx:
            wanted = {number for ranking in rankings.values() for number in ranking}
            ids = {row.chunk_no: row.chunk_id for row in chunks.ids(tx.connection, tx.id, wanted)}
        named = ((key, _distinct([ids[number] for number in ranking], tally)) for key, ranking in rankings.items())
        yield from writers.trec_run(name, named)


def _distinct(chunk_ids: list[str], tally: Counter[str]) -> list[str]:
    first = {chunk_id: rank for rank, chunk_id in reversed(list(enumerate(chunk_ids, 1)))}
    tally["repeats"] += len(chunk_ids) - len(first)
    return [key if first[key] == rank else f"{key}~repeat-at-{rank}" for rank, key in enumerate(chunk_ids, 1)]


def _golden(tx: Transaction, which: Which, tally: Counter[str]) -> Iterator[GoldenQuery]:
    for numbers in batches(range(queries.count(tx.connection, tx.id))):
        states = read_states(tx, numbers, judged=which == "current")
        wanted = {chunk_no for state in states.values() for chunk_no in state.pairs}
        stored = {row.chunk_no: row for row in chunks.read(tx.connection, tx.id, "chunk_no", wanted)}
        for row in queries.read(tx.connection, tx.id, numbers):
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
    by_id = {}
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
        )
    return [by_id[chunk_id] for chunk_id in sorted(by_id)]
