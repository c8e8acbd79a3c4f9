"""Matching the labelled chunks that no run retrieved to those that were retrieved instead."""

from collections.abc import Iterator, Mapping
from typing import Any

from audit.formats.source import Progress, silent
from audit.labels import Kind, QueryState
from audit.metrics.arrays import unpack
from audit.records import Chunk
from audit.text import overlap_search
from audit.text.overlap import Match, Passage
from audit.workflows.carrying.suggesting import Basis, likeliest_first, suggest
from audit.workflows.database import Dataset, Transaction
from audit.workflows.states import read_states
from db import chunks, queries, runs, suggestions
from db.bulk import Row

_SOURCE = "retrieved"
_QUERIES_AT_ONCE = 200  # their retrieved texts are in memory together


def refresh(dataset: Dataset, progress: Progress = silent) -> None:
    found: dict[tuple[int, int], dict[str, Any]] = {}
    with dataset.read() as tx:
        uid, count = tx.uid, queries.count(tx.connection, tx.id)
        for first in range(0, count, _QUERIES_AT_ONCE):
            progress("Matching labelled text to retrieved chunks", first / count)
            rows = _of_queries(tx, range(first, min(first + _QUERIES_AT_ONCE, count)))
            found |= {(row["query_no"], row["chunk_no"]): row for row in rows}
        changes = any(_changes(tx, found))
    if changes:
        with dataset.change() as tx:
            if tx.uid == uid:
                new, outdated = _changes(tx, found)
                # Added first, or SQLite would give them the ids of removed ones that somebody has on screen.
                suggestions.add(tx.connection, tx.id, _SOURCE, new)
                suggestions.remove(tx.connection, tx.id, outdated)
    progress("Done", 1)


def _changes(
    tx: Transaction, found: Mapping[tuple[int, int], dict[str, Any]]
) -> tuple[list[dict[str, Any]], list[int]]:
    """The rows to add and the ids to remove. That of a judged pair stays, to open again if the grade is reverted."""
    stored = {(row.query_no, row.chunk_no): row for row in suggestions.read(tx.connection, tx.id)}
    own = {pair: row for pair, row in stored.items() if row.source == _SOURCE and not row.dismissed}
    differing = {pair: row for pair, row in own.items() if not _says(row, found.get(pair))}
    grades = {no: state.grades() for no, state in read_states(tx, {query_no for query_no, _ in differing}).items()}
    outdated = {pair: row.id for pair, row in differing.items() if row.chunk_no not in grades[row.query_no]}
    return [row for pair, row in found.items() if pair not in stored or pair in outdated], list(outdated.values())


def _says(row: Row, found: dict[str, Any] | None) -> bool:
    return found is not None and all(getattr(row, name) == value for name, value in found.items())


def _of_queries(tx: Transaction, numbers: range) -> Iterator[dict[str, Any]]:
    retrieved: dict[int, set[int]] = {number: set() for number in numbers}
    for run_id in runs.ids_by_name(tx.connection, tx.id).values():
        for query_no, *packed in runs.results(tx.connection, run_id, "ranking", "context", numbers=numbers):
            retrieved[query_no].update(*map(unpack, packed))
    states = read_states(tx, [number for number in numbers if retrieved[number]])
    missed = {number: state.grades().keys() - retrieved[number] for number, state in states.items()}
    wanted = [number for number in states if missed[number]]
    needed = {chunk_no for number in wanted for chunk_no in missed[number] | retrieved[number]}
    stored = {
        row.chunk_no: Chunk(row.chunk_id, row.text, row.parent_id, row.meta)
        for row in chunks.read(tx.connection, tx.id, "chunk_no", needed)
    }
    passages = {chunk_no: overlap_search.passage(chunk) for chunk_no, chunk in stored.items()}
    for query in queries.read(tx.connection, tx.id, wanted):
        state, number = states[query.query_no], query.query_no
        grades = state.grades()
        bases = [Basis(stored[no], grades[no], state.groups_of(no), no) for no in sorted(missed[number])]
        rows = _of_query(query, state, bases, {no: passages[no] for no in sorted(retrieved[number])})
        yield from sorted(rows, key=likeliest_first)


def _of_query(
    query: Row, state: QueryState, bases: list[Basis], retrieved: Mapping[int, Passage]
) -> Iterator[dict[str, Any]]:
    related: dict[int, list[tuple[Basis, Match]]] = {}
    for basis in bases:
        for chunk_no, match in overlap_search.among(overlap_search.passage(basis.chunk), retrieved).items():
            related.setdefault(chunk_no, []).append((basis, match))
    reference_answer = state.edited(Kind.REFERENCE_ANSWER, query.reference_answer)
    for chunk_no in sorted(related.keys() - state.grades().keys()):
        if row := suggest(retrieved[chunk_no].text, related[chunk_no], query.text, reference_answer):
            yield {"query_no": query.query_no, "chunk_no": chunk_no, **row}
