"""A run's part of an export: its rankings, or its contexts and answers."""

from collections.abc import Iterator

from audit.errors import RegradeError, quoted
from audit.formats import writers
from audit.formats.writing.cases import Response
from audit.formats.writing.losses import Golden, Tally
from audit.metrics.arrays import unpack
from audit.records import GoldenQuery
from audit.workflows.contexts import CONTEXT_COLUMNS, packed_context
from audit.workflows.database import Dataset, Transaction
from audit.workflows.delivery.export_corpus import as_chunk
from audit.workflows.live import live
from db import chunks, queries, runs
from db.bulk import batches


def trec_lines(dataset: Dataset, name: str | None, tally: Tally) -> Iterator[str]:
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


def _distinct(chunk_ids: list[str], tally: Tally) -> list[str]:
    first = {chunk_id: rank for rank, chunk_id in reversed(list(enumerate(chunk_ids, 1)))}
    tally["repeats"] += len(chunk_ids) - len(first)
    return [key if first[key] == rank else f"{key}~repeat-at-{rank}" for rank, key in enumerate(chunk_ids, 1)]


def answered(
    tx: Transaction, name: str, golden: Golden, loses: tuple[str, ...]
) -> Iterator[tuple[GoldenQuery, Response]]:
    """The queries that the run has, each with what its generator saw and said."""
    known = runs.ids_by_name(tx.connection, tx.id)
    if name not in known:
        cure = f"Choose with --run: {', '.join(known)}." if known else "Import a file of retrieved chunks first."
        raise RegradeError(f"There is no run {quoted(name)}.", cure)
    query_ids = [row.query_id for row in queries.columns(tx.connection, tx.id, "query_id")]
    numbers = {query_ids[row.query_no]: row.query_no for row in runs.results(tx.connection, known[name])}
    present = golden.without("not in run", lambda query: query.record.query_id not in numbers)
    for batch in batches(present.losing(*loses)):
        wanted = [numbers[query.record.query_id] for query in batch]
        responses = _responses(tx, known[name], wanted)
        for query, number in zip(batch, wanted, strict=True):
            response = responses[number]
            golden.tally["no answer"] += response.answer is None
            golden.tally["no context"] += response.context is None
            yield query, response


def _responses(tx: Transaction, run_id: int, numbers: list[int]) -> dict[int, Response]:
    results = runs.results(tx.connection, run_id, "answer", *CONTEXT_COLUMNS, numbers=numbers)
    contexts = [None if (packed := packed_context(row)) is None else unpack(packed) for row in results]
    wanted = sorted({number for context in contexts for number in context or ()})
    stored = {row.chunk_no: as_chunk(row) for row in chunks.read(tx.connection, tx.id, "chunk_no", wanted)}
    return {
        row.query_no: Response(None if context is None else [stored[number] for number in context], row.answer)
        for row, context in zip(results, contexts, strict=True)
    }
