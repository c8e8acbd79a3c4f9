"""Matching files to what is stored, and storing the queries and chunks that they bring."""

from collections.abc import Container, Sequence
from typing import Any

from audit.merging.batch import Batch, all_mentions
from audit.merging.chunks import MADE_ID, ChunkBook, StoredChunk, lookups
from audit.merging.queries import QueryBook, StoredQuery
from audit.metrics.arrays import unpack
from audit.records import Contents
from audit.workflows.database import Transaction
from db import chunks, queries, runs, versions
from db.bulk import Row


def match(tx: Transaction, files: Sequence[Contents], protected: Container[int] = (), *, learn: bool = True) -> Batch:
    known_queries = [StoredQuery(*row[1:]) for row in queries.read(tx.connection, tx.id)]
    rows: list[Row] = []
    if next_no := chunks.next_number(tx.connection, tx.id):
        ids, digests = lookups(all_mentions(files))
        alike = chunks.read(tx.connection, tx.id, "digest", digests) + chunks.with_id_prefix(
            tx.connection, tx.id, MADE_ID
        )
        rows = chunks.read(tx.connection, tx.id, "chunk_id", sorted(ids | {row.chunk_id for row in alike}))
    known_chunks = (StoredChunk(*row[1:]) for row in rows)
    batch = Batch(files, QueryBook(known_queries, protected), ChunkBook(known_chunks, next_no), learn=learn)
    if batch.chunks.has_editions:
        labelled = {query.query_no for _, record, query in batch.records if record.labels}
        for run_id in runs.ids_by_name(tx.connection, tx.id).values():
            for query_no, ranking in runs.results(tx.connection, run_id, "ranking", numbers=labelled):
                batch.retrieved.setdefault(query_no, set()).update(unpack(ranking))
    return batch


def is_news(batch: Batch) -> bool:
    return bool(batch.queries.added or batch.chunks.added or batch.queries.changed or batch.chunks.changed)


def save(tx: Transaction, batch: Batch) -> None:
    def rows(items: Sequence[object]) -> list[dict[str, Any]]:
        return [vars(item) for item in items]

    if batch.queries.changed and versions.listed(tx.connection, tx.id):
        versions.keep_queries(tx.connection, tx.id, tx.generation, [query.query_no for query in batch.queries.changed])
    queries.update(tx.connection, tx.id, rows(batch.queries.changed))
    queries.add(tx.connection, tx.id, rows(batch.queries.added))
    chunks.update(tx.connection, tx.id, rows(batch.chunks.changed))
    chunks.add(tx.connection, tx.id, rows(batch.chunks.added))
    tx.start_generation()
