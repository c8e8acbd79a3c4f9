"""Some queries' pairs, weighed: their stakes and chances, and the best order for each query."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from audit.metrics.arrays import Ints, weighted_sum
from audit.queue.evidence import Evidence
from audit.queue.items import Terms
from audit.queue.model import Model, logistic, more_zeros
from audit.queue.signals import Signal
from audit.queue.stakes import stakes
from audit.queue.table import Table, joined


class Case(NamedTuple):
    """The rows of one query, or of several in order."""

    table: Table
    evidence: Evidence


def together(cases: Sequence[Case]) -> Case:
    found = zip(*(case.evidence for case in cases), strict=True)
    return Case(joined([case.table for case in cases]), Evidence._make(map(np.concatenate, found)))


class Turn(NamedTuple):
    row: int
    worth: float


class Candidates:
    def __init__(self, case: Case, terms: Terms, model: Model) -> None:
        self.table, self.evidence = case
        self.terms, self.model = terms, model
        self.queries = self.table.queries
        self.stakes = stakes(self.table, terms, self.evidence.doubted, self.evidence.twins)
        self.log_odds = weighted_sum(self.evidence.signals, model.weights)
        self.chances = logistic(self.log_odds)
        self.worth = self.stakes.worth(self.chances)

    def best_queries(self) -> list[int]:
        """Those with something queued, by the worth of their best pair."""
        rows = self.stakes.queued.nonzero()[0]
        return list(dict.fromkeys(self.queries[rows[np.argsort(-self.worth[rows], kind="stable")]].tolist()))

    def rows_of(self, query: int) -> Ints:
        start, end = self.queries.searchsorted([query, query + 1])
        rows: Ints = start + self.stakes.queued[start:end].nonzero()[0]
        return rows

    def turns(self, query: int) -> list[Turn]:
        """A query's pairs, best first. A pair only decides a test if those before it have not, by being 0s."""
        rows = self.rows_of(query)
        decides, signals = self.stakes.decides[rows], self.evidence.signals[rows]
        besides = self.worth[rows] - self.chances[rows] * decides.sum(axis=1)
        undecided, zeros = np.ones(decides.shape[1]), np.zeros(decides.shape[1])
        turns: list[Turn] = []
        for _ in rows:
            seen = (decides * zeros).sum(axis=1) / np.maximum(decides.sum(axis=1), 1e-9)
            chances = logistic(self.log_odds[rows] + self.model.weights[Signal.ZEROS] * more_zeros(signals, seen))
            worth = chances * weighted_sum(decides, undecided) + besides
            best = int(worth.argmax())
            turns.append(Turn(int(rows[best]), min([float(worth[best]), *(turn.worth for turn in turns[-1:])])))
            undecided[decides[best] > 0] *= 1 - chances[best]
            zeros += decides[best] > 0
            besides[best] = -np.inf
        return turns

    def best_rows(self, limit: int) -> list[int]:
        """For a batch that is judged with no feedback in between."""
        turns = [turn for query in self.best_queries()[:limit] for turn in self.turns(query)]
        return [turn.row for turn in sorted(turns, key=lambda turn: -turn.worth)[:limit]]
