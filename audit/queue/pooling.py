"""Filling the pool evenly: always the highest unjudged place of the least judged run."""

from collections.abc import Iterator

import numpy as np

from audit.metrics.arrays import Ints
from audit.queue.candidates import Candidates


def fill(found: Candidates, judged: Ints, places: Ints, *, whole_queries: bool) -> Iterator[list[int]]:
    """Rows, one or a query's at a time. `judged` and `places` count each run's pool."""
    ranks, left = found.table.ranks, found.stakes.queued
    pooled = (ranks < found.terms.depth) & np.array(found.terms.chosen, bool)
    shared, judged, places = pooled.sum(axis=1), judged.copy(), np.maximum(places, 1)
    waiting: dict[int, Iterator[int]] = {}
    for run in range(ranks.shape[1]):
        rows = (left & pooled[:, run]).nonzero()[0]
        waiting[run] = iter(rows[np.lexsort((-shared[rows], ranks[rows, run]))].tolist())
    while waiting:
        run = min(waiting, key=lambda each: float(judged[each] / places[each]))
        row = next((row for row in waiting[run] if left[row]), None)
        if row is None:
            del waiting[run]
            continue
        taken = found.rows_of(found.queries[row]) if whole_queries else np.array([row])
        left[taken] = False
        judged += pooled[taken].sum(axis=0)
        yield taken[np.argsort(-found.chances[taken], kind="stable")].tolist()
