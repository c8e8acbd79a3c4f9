"""Faults of the golden set itself, whatever the runs do."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from audit.metrics.arrays import CHUNK_BITS, SHIFT, Ints, Mask
from audit.records import Status
from audit.text.identity import wording
from audit.workflows.database import Dataset
from audit.workflows.live import Live, live
from db import chunks, queries

THIN = 20  # a rate over fewer queries can be off by more than 20 points


@dataclass(frozen=True)
class Finding:
    name: str
    title: str
    advice: str
    affected: Mask

    @property
    def queries(self) -> int:
        return int(np.count_nonzero(self.affected))


def check(dataset: Dataset) -> list[Finding]:
    with live(dataset) as now:
        return findings(now)


def findings(now: Live) -> list[Finding]:
    """Over the queries that are not dropped. Without a corpus file no id can be called absent."""
    size, kept = len(now.query_ids), now.statuses("current") != Status.BAD
    answerable = now.statuses("current") == Status.OK
    labels = now.labels("current")
    gold = labels.pairs[labels.grades >= now.tx.settings.min_grade]
    twins = _wordings(now)
    counts = Counter(now.types[kept].tolist())
    thin = {name for name, count in counts.items() if name is not None and count < THIN}

    def owners(pairs: Ints) -> Mask:
        return np.bincount(pairs >> SHIFT, minlength=size) > 0

    return [
        Finding(
            "duplicate_queries",
            "Duplicate queries",
            "The same question counts more than once. Mark the copies as bad questions in Grade.",
            kept & (np.bincount(twins[kept], minlength=size)[twins] > 1),
        ),
        Finding(
            "gold_not_in_corpus",
            "Gold ids absent from the corpus",
            "No retriever can find such a chunk. Search for the right one in Grade, and grade the old one 0.",
            answerable & owners(_absent(now, gold)),
        ),
        Finding(
            "no_relevant_chunk",
            "Queries with no relevant chunk",
            "They cannot pass. Grade or search for a chunk in Grade, or mark them as not in the corpus.",
            answerable & ~owners(gold) & (owners(labels.pairs) | (len(now.labels("original").pairs) > 0)),
        ),
        Finding(
            "thin_query_types",
            "Queries of a thin type",
            f"A type with fewer than {THIN} queries has a rate too uncertain to act on. Add queries, or merge types.",
            kept & (np.fromiter((name in thin for name in now.types), bool, size) if thin else False),
        ),
    ]


def details(dataset: Dataset, numbers: list[int]) -> dict[int, list[str]]:
    """The copies and the absent ids of some queries."""
    with live(dataset) as now:
        return _details(now, numbers)


def _details(now: Live, numbers: list[int]) -> dict[int, list[str]]:
    labels, twins = now.labels("current"), _wordings(now)
    gold = labels.pairs[(labels.grades >= now.tx.settings.min_grade) & np.isin(labels.pairs >> SHIFT, numbers)]
    absent = _absent(now, gold).tolist()
    ids = {row[0]: row[1] for row in chunks.ids(now.tx.connection, now.tx.id, {pair & CHUNK_BITS for pair in absent})}
    found: dict[int, list[str]] = {number: [] for number in numbers}
    for number in numbers:
        if twins[number] != number:
            found[number].append(f"Same as {now.query_ids[twins[number]]}")
    for pair in absent:
        found[pair >> SHIFT].append(f"{ids[pair & CHUNK_BITS]} is not in the corpus")
    return found


def _wordings(now: Live) -> Ints:
    """For each query, the first that is worded as it is."""

    def read() -> Ints:
        first: dict[str, int] = {}
        texts = enumerate(text for (text,) in queries.columns(now.tx.connection, now.tx.id, "text"))
        return np.array([first.setdefault(wording(text), n) if text else n for n, text in texts], np.int64)

    return now.remembered("wordings", read)


def _absent(now: Live, gold: Ints) -> Ints:
    def read() -> Ints:
        return np.unique(now.units.merge(np.array(chunks.in_corpus(now.tx.connection, now.tx.id), np.int64)))

    corpus = now.remembered("in corpus", read)
    return gold[~np.isin(now.units.merge(gold) & CHUNK_BITS, corpus, kind="table")] if len(corpus) else gold[:0]
