"""Loading what holds now for some queries."""

from collections.abc import Collection

from audit.labels import Entry, Kind, Original, QueryState
from audit.workflows.database import Transaction
from db import judgments, originals
from db.bulk import Row


def entry_of(row: Row) -> Entry:
    return Entry._make(row[: len(Entry._fields)])


def read_states(tx: Transaction, query_numbers: Collection[int], *, judged: bool = True) -> dict[int, QueryState]:
    """Without `judged`, as the golden set had them."""
    labels: dict[int, dict[int, Original]] = {number: {} for number in query_numbers}
    entries: dict[int, list[Entry]] = {number: [] for number in query_numbers}
    for query_no, chunk_no, grade, extra, revision in originals.read(tx.connection, tx.id, query_numbers):
        labels[query_no][chunk_no] = Original(grade, revision, extra)
    for row in judgments.read(tx.connection, tx.id, "query_no", query_numbers) if judged else ():
        entries[row.query_no].append(entry_of(row))
    return {number: QueryState(labels[number], entries[number]) for number in labels}


def queries_judged(tx: Transaction, since: int) -> set[int]:
    """Those touched by an entry that can move a score, which a tag cannot."""
    return judgments.queries_touched(tx.connection, tx.id, since, but=Kind.TAG)
