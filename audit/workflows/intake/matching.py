"""Matching files to what is stored, and storing the queries and chunks that they bring."""

from collections.abc import Container, Sequence
from itertools import chain
from typing import Any

from audit.merging.batch import Batch, all_mentions, bare_ids
from audit.merging.chunks import MADE_ID, ChunkBook, StoredChunk, lookups
from audit.merging.queries import QueryBook, StoredQuery
from audit.metrics.arrays import unpack
from audit.records import Contents
from audit.workflows.database import Transaction
from db import chunks, datasets, queries, runs, versions


def match(tx: Transaction, files: Sequence[Contents], protected: Container[int] = (), *, learn: bool = True) -> Batch:
    known_queries = [StoredQuery(*row[1:]) for row in queries.read(tx.connection, tx.id)]
    batch = Batch(files, QueryBook(known_queries, protected), _chunk_book(tx, files), learn=learn)
    if batch.chunks.has_editions:
        labelled = {query.query_no for _, record, query in batch.records if record.labels}
        for run_id in runs.ids_by_name(tx.connection, tx.id).values():
            for query_no, ranking in runs.results(tx.connection, run_id, "ranking", numbers=labelled):
                batch.retrieved.setdefault(query_no, set()).update(unpack(ranking))
    return batch


def _chunk_book(tx: Transaction, files: Sequence[Contents]) -> ChunkBook:
    """Whole rows are read only of the chunks that the files may change, or of which they must choose an edition."""
    if not (next_no := chunks.next_number(tx.connection, tx.id)):
        return ChunkBook((), {}, 0)
    ranked, plain = bare_ids(files), dict[str, int]()
    ids, digests = lookups(chain(all_mentions(files), (key for key in ranked if key.startswith(MADE_ID))))
    alike = chunks.read(tx.connection, tx.id, "digest", digests) + chunks.with_id_prefix(tx.connection, tx.id, MADE_ID)
    ids |= {row.chunk_id for row in alike}
    for chunk_id, chunk_no in chunks.numbers(tx.connection, tx.id, sorted(ranked - ids)):
        if plain.setdefault(chunk_id, chunk_no) != chunk_no:
            ids.add(chunk_id)
    for chunk_id in ids & plain.keys():
        del plain[chunk_id]
    rows = chunks.read(tx.connection, tx.id, "chunk_id", sorted(ids))
    return ChunkBook((StoredChunk(*row[1:]) for row in rows), plain, next_no)


def is_news(batch: Batch) -> bool:
    return bool(batch.queries.added or batch.chunks.added or batch.queries.changed or batch.chunks.changed)


def save(tx: Transaction, batch: Batch, staged_by: str | None = None) -> None:
    """`staged_by` is the mark under which the new chunks were staged, if they were."""

    def rows(items: Sequence[object]) -> list[dict[str, Any]]:
        return [vars(item) for item in items]

    if batch.queries.changed and versions.listed(tx.connection, tx.id):
        versions.keep_queries(tx.connection, tx.id, tx.generation, [query.query_no for query in batch.queries.changed])
    queries.update(tx.connection, tx.id, rows(batch.queries.changed))
    queries.add(tx.connection, tx.id, rows(batch.queries.added))
    chunks.update(tx.connection, tx.id, rows(batch.chunks.changed))
    if staged_by is None or staged_by != datasets.staged_by(tx.connection, tx.id):
        chunks.discard_staged(tx.connection, tx.id)
        chunks.add(tx.connection, tx.id, rows(batch.chunks.added))
        chunks.add_bare(tx.connection, tx.id, batch.chunks.added_bare)
    datasets.update(tx.connection, tx.id, chunks=batch.chunks.next_number, staged_by=None)
    tx.start_generation()
