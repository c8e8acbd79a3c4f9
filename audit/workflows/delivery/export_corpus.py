"""The whole corpus, for formats in which a chunk id has one text."""

from collections.abc import Iterator

from audit.formats.writing.losses import Golden
from audit.records import Chunk, GoldenQuery
from audit.workflows.database import Transaction
from audit.workflows.golden import golden_set
from audit.workflows.states import Which, cut_of
from db import chunks
from db.bulk import Row, batches


def with_corpus(tx: Transaction, which: Which, golden: Golden) -> tuple[Golden, Iterator[Chunk]]:
    """A grade stays with the text that was read, so one for a text that is not written is left out."""
    chosen = _chosen_editions(tx, which)

    def consistent(query: GoldenQuery) -> GoldenQuery:
        kept = [each for each in query.labels if chosen.get(each.chunk.chunk_id, each.chunk).text == each.chunk.text]
        golden.tally["other texts"] += len(query.labels) - len(kept)
        return GoldenQuery(query.record, kept)

    return golden._replace(queries=map(consistent, golden.queries)), _corpus(tx, chosen)


def as_chunk(row: Row) -> Chunk:
    return Chunk(row.chunk_id, row.text, row.parent_id, row.meta)


def _chosen_editions(tx: Transaction, which: Which) -> dict[str | None, Chunk]:
    """For each id with several texts: the newest graded one, else the corpus's, else the newest."""
    later = chunks.later_editions(tx.connection, tx.id)
    if not later:
        return {}
    editions = chunks.read(tx.connection, tx.id, "chunk_no", {*later, *later.values()})
    ids = {row.chunk_id for row in editions}
    labelled = (label.chunk for query in golden_set(tx, cut_of(tx, which)) for label in query.labels)
    graded = {(chunk.chunk_id, chunk.text) for chunk in labelled if chunk.chunk_id in ids}

    def preference(row: Row) -> tuple[bool, bool, int]:
        is_graded = (row.chunk_id, row.text) in graded
        return is_graded, row.in_corpus and not is_graded, row.chunk_no

    return {row.chunk_id: as_chunk(row) for row in sorted(editions, key=preference)}


def _corpus(tx: Transaction, chosen: dict[str | None, Chunk]) -> Iterator[Chunk]:
    for numbers in batches(range(chunks.next_number(tx.connection, tx.id))):
        for row in sorted(chunks.read(tx.connection, tx.id, "chunk_no", numbers), key=lambda row: row.chunk_no):
            if row.first_no is None:
                yield chosen.get(row.chunk_id) or as_chunk(row)
