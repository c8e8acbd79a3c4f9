"""What can be told of every query without reading text, which decides whose text is read."""

import numpy as np

from audit.metrics.arrays import Floats, Ints, Mask
from audit.queue.items import Kind, Terms
from audit.queue.stakes import offerable, resting, stakes
from audit.queue.table import NEVER, UNRANKED, Table
from audit.records import UNJUDGED

_PER_ZERO = 0.75  # what each 0 on a query leaves of the promise of its other chunks


class Survey:
    """A value for each query."""

    def __init__(self, queries: int, terms: Terms) -> None:
        self.terms = terms
        self.rows, self.waiting, self.failures = np.zeros((3, queries), np.int64)
        self.promise: Floats = np.zeros(queries)
        self.stale: Mask = np.zeros(queries, bool)
        self.watched: Mask = np.zeros(queries, bool)  # its text may show doubtful gold or near-duplicates
        # For each run too, in the pool mode: its places, those of them that are judged, and the highest that waits.
        self.places, self.judged, self.highest = np.zeros((3, len(terms.runs), queries), np.int32)

    def update(self, queries: Ints, table: Table) -> None:
        terms, owners, count = self.terms, queries.searchsorted(table.queries), len(table.pairs)

        def total(values: Mask | Ints) -> Ints:
            return np.bincount(owners, values, len(queries)).astype(np.int64)

        at_stake = stakes(table, terms, np.zeros(count, bool), np.full(count, UNJUDGED))
        zeros = total((table.graded_at != NEVER) & (table.grades < terms.min_grade))
        best = np.zeros(len(queries))
        np.maximum.at(best, owners, at_stake.worth((2 / (4.0 + table.ranks)).sum(axis=1) / max(len(terms.runs), 1)))
        self.rows[queries] = np.bincount(owners, minlength=len(queries))
        self.waiting[queries] = total(at_stake.queued)
        self.promise[queries] = best * _PER_ZERO**zeros
        self.failures[queries] = sum(total(column) > 0 for column in at_stake.clears.T)
        if terms.mode == "impact":
            self.stale[queries] = total(at_stake.of_kind(Kind.STALE)) > 0
            unchecked = offerable(table, terms) & table.has_text & (table.grades != UNJUDGED)
            mixed = np.sum([total(table.has_text & (table.grades == grade)) > 0 for grade in range(3)], axis=0) > 1
            self.watched[queries] = total(unchecked & (resting(table, terms).any(axis=1) | mixed[owners])) > 0
        elif terms.mode == "pool":
            for run, ranks in enumerate(table.ranks.T):
                pooled, highest = (ranks < terms.depth) & terms.chosen[run], np.full(len(queries), UNRANKED, np.int32)
                np.minimum.at(highest, owners[pooled & at_stake.queued], ranks[pooled & at_stake.queued])
                self.places[run, queries], self.judged[run, queries] = total(pooled), total(pooled & ~table.unjudged)
                self.highest[run, queries] = highest
