"""The queue: the pairs most worth judging next. Text is read only for a shortlist of queries."""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import islice

import numpy as np

from audit.metrics.arrays import Ints, Mask
from audit.queue import pooling
from audit.queue.candidates import Candidates
from audit.queue.items import Item, Kind, Scope
from audit.queue.reasons import item
from audit.workflows.database import Dataset
from audit.workflows.live import Live, live
from audit.workflows.queueing.queue_cache import Cache
from audit.workflows.queueing.queue_outlook import Outlook, outlook
from db import chunks, queries

__all__ = ["Batch", "Item", "Kind", "Outlook", "Scope", "next_pairs", "next_queries", "outlook", "waiting"]

_ROWS_READ = 6000


@dataclass(frozen=True)
class NamedItem:
    query_id: str
    chunk_id: str
    reason: str
    kind: Kind
    chance: float
    clears: tuple[str, ...]
    query: str | None
    text: str | None


@dataclass(frozen=True)
class Batch:
    pairs: list[NamedItem]
    outlook: Outlook


def waiting(now: Live, scope: Scope, *, needs_text: bool = True) -> Mask:
    """The queries with something to grade in the browser, less those that only their text can raise."""
    cache = Cache(now, scope, needs_text=needs_text)
    mask: Mask = cache.in_scope & (cache.survey.waiting > 0)
    return mask


def next_queries(
    now: Live, scope: Scope, count: int, skip: Collection[int] = (), only: Collection[int] | None = None
) -> list[list[Item]]:
    """The best queries, each with all its worthwhile pairs that have a text, best first."""
    cache = Cache(now, scope, needs_text=True)
    among = cache.in_scope & ~_mask(now, skip) & (True if only is None else _mask(now, only))
    if scope.mode == "pool":
        found, groups = _pooled(cache, among, count, whole_queries=True)
    else:
        found = _shortlisted(cache, among, count, len(skip))
        groups = [[step.row for step in found.steps(query)] for query in found.best_queries(count, len(skip))]
    return [[item(found, row) for row in rows] for rows in groups]


def next_pairs(dataset: Dataset, scope: Scope, limit: int) -> Batch:
    """The best pairs to judge with no feedback in between, whether or not their text is known."""
    with live(dataset) as now:
        cache = Cache(now, scope, by_id=True)
        if scope.mode == "pool":
            found, groups = _pooled(cache, cache.in_scope, limit, whole_queries=False)
            rows = [row for (row,) in groups]
        else:
            found = _shortlisted(cache, cache.in_scope, limit, 0)
            rows = found.best_rows(limit, now.revision)
        return Batch(_named(now, [item(found, row) for row in rows]), outlook(now, scope))


def _mask(now: Live, numbers: Collection[int]) -> Mask:
    return np.isin(np.arange(len(now.query_ids)), np.array(list(numbers), np.int64))


def _shortlisted(cache: Cache, among: Mask, count: int, skipped: int) -> Candidates:
    """The most promising queries, and a share of those that only their text can raise, which moves on with the work."""
    survey = cache.survey
    promising = (among & (survey.waiting > 0)).nonzero()[0]
    promising = promising[np.argsort(-survey.promise[promising], kind="stable")]
    watched = (among & survey.watched).nonzero()[0]
    watched = np.roll(watched, -(skipped + cache.now.revision))
    stale = promising[survey.stale[promising]][:count]
    shortlist = np.concatenate(
        [cache.affordable(promising, _ROWS_READ, count), stale, cache.affordable(watched, _ROWS_READ)]
    )
    found = cache.candidates(shortlist)
    unread = watched[~np.isin(watched, shortlist) & ~cache.quiet[watched]] if len(promising) < count else watched[:0]
    while len(unread) and len(raised := found.raised()) < count:
        further = cache.affordable(unread, _ROWS_READ)
        found, unread = cache.candidates(np.append(np.array(raised, np.int64), further)), unread[len(further) :]
        cache.quiet[np.setdiff1d(further, found.raised())] = True
    return found


def _pooled(cache: Cache, among: Mask, count: int, *, whole_queries: bool) -> tuple[Candidates, list[list[int]]]:
    survey = cache.survey
    unfilled: Ints = (among & (survey.waiting > 0)).nonzero()[0]
    firsts = [unfilled[np.argsort(highest[unfilled], kind="stable")[:count]] for highest in survey.highest]
    found = cache.candidates(np.concatenate([unfilled[:0], *firsts]))
    judged, places = (each.sum(axis=1, where=cache.in_scope) for each in (survey.judged, survey.places))
    return found, list(islice(pooling.fill(found, judged, places, whole_queries=whole_queries), count))


def _named(now: Live, items: list[Item]) -> list[NamedItem]:
    tx = now.tx
    asked = {row.query_no: row for row in queries.read(tx.connection, tx.id, {each.query_no for each in items})}
    stored = {row.chunk_no: row for row in chunks.read(tx.connection, tx.id, "chunk_no", {i.chunk_no for i in items})}
    named = []
    for query_no, chunk_no, kind, reason, clears, chance in items:
        query, chunk = asked[query_no], stored[chunk_no]
        named.append(
            NamedItem(query.query_id, chunk.chunk_id, reason, kind, round(chance, 3), clears, query.text, chunk.text)
        )
    return named
