"""Taking the golden set, a run or the verdicts away."""

import io
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from audit.formats import verdict_files, writers
from audit.metrics.arrays import unpack
from audit.workflows import verdict_exchange
from audit.workflows.database import Dataset
from audit.workflows.golden import golden_set
from audit.workflows.live import live
from audit.workflows.states import Which, cut_of
from db import chunks, runs
from db.bulk import batches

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
        yield from writers.GOLDEN_WRITERS[format_name](golden_set(tx, cut_of(tx, which), tally), tx.settings.min_grade)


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
