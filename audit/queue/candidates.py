"""Some queries' pairs, weighed: their stakes and chances, and the best order for each query."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import count, islice
from typing import NamedTuple

import numpy as np

from audit.metrics.arrays import Ints, Mask, weighted_sum
from audit.queue.evidence import Evidence
from audit.queue.items import Terms
from audit.queue.model import Model, logistic, more_zeros
from audit.queue.signals import Signal
from audit.queue.stakes import stakes
from audit.queue.table import Table, joined

# Clearing failures can only raise a score, and there may be no end of them. So labels in doubt get turns of their own.
_CHECK_EVERY = 5


class Case(NamedTuple):
    """The rows of one query, or of several in order."""

    table: Table
    evidence: Evidence


def together(cases: Sequence[Case]) -> Case:
    found = zip(*(case.evidence for case in cases), strict=True)
    return Case(joined([case.table for case in cases]), Evidence._make(map(np.concatenate, found)))


class Step(NamedTuple):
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

    def _by_worth(self, among: Mask) -> Ints:
        rows = among.nonzero()[0]
        return rows[np.argsort(-self.worth[rows], kind="stable")]

    def raised(self) -> list[int]:
        """The queries with something queued, by the worth of their best pair."""
        return list(dict.fromkeys(self.queries[self._by_worth(self.stakes.queued)].tolist()))

    def best_queries(self, limit: int, turn: int) -> list[int]:
        checks = self.queries[self._by_worth(self.stakes.checks)].tolist()
        return list(islice(_interleaved(self.raised(), checks, turn), limit))

    def rows_of(self, query: int) -> Ints:
        start, end = self.queries.searchsorted([query, query + 1])
        rows: Ints = start + self.stakes.queued[start:end].nonzero()[0]
        return rows

    def steps(self, query: int, limit: int | None = None) -> list[Step]:
        """A query's pairs, best first. A pair only decides a test if those before it have not, by being 0s."""
        rows = self.rows_of(query)
        decides, signals = self.stakes.decides[rows], self.evidence.signals[rows]
        besides = self.worth[rows] - self.chances[rows] * decides.sum(axis=1)
        undecided, zeros = np.ones(decides.shape[1]), np.zeros(decides.shape[1])
        steps: list[Step] = []
        for _ in rows[:limit]:
            seen = (decides * zeros).sum(axis=1) / np.maximum(decides.sum(axis=1), 1e-9)
            chances = logistic(self.log_odds[rows] + self.model.weights[Signal.ZEROS] * more_zeros(signals, seen))
            worth = chances * weighted_sum(decides, undecided) + besides
            best = int(worth.argmax())
            steps.append(Step(int(rows[best]), min(float(worth[best]), steps[-1].worth if steps else np.inf)))
            undecided[decides[best] > 0] *= 1 - chances[best]
            zeros += decides[best] > 0
            besides[best] = -np.inf
        return steps

    def best_rows(self, limit: int, turn: int) -> list[int]:
        """For a batch that is judged with no feedback in between."""
        steps = [step for query in self.raised()[:limit] for step in self.steps(query, limit)]
        best = [step.row for step in sorted(steps, key=lambda step: -step.worth)]
        return list(islice(_interleaved(best, self._by_worth(self.stakes.checks).tolist(), turn), limit))


def _interleaved(best: Iterable[int], checks: Iterable[int], first_turn: int) -> Iterator[int]:
    """`best` in order, with some turns given to `checks`, and nothing twice."""
    given: set[int] = set()
    usual, checking = ((each for each in source if each not in given) for source in (best, checks))
    for turn in count(first_turn + 1):
        chosen = next(checking, None) if turn % _CHECK_EVERY == 0 else None
        if chosen is None and (chosen := next(usual, None)) is None:
            return
        given.add(chosen)
        yield chosen
