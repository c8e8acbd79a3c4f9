"""One run's scores under one set of labels, kept current a query at a time."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from audit.metrics import retrieval
from audit.metrics.arrays import Floats, Ints, Labels, Mask, weighted_sum
from audit.metrics.groups import NEVER, NO_GROUPS, complete_at
from audit.metrics.judging import IndexedRun, judge

Means = dict[str, float | None]
_NONE = Labels.of(())


class Rules(NamedTuple):
    ks: tuple[int, ...]
    min_grade: int


class Scorecard:
    def __init__(self, run: IndexedRun, labels: Labels, set_aside: Mask, rules: Rules, groups: Labels = _NONE) -> None:
        """`set_aside` are the queries that are unanswerable or dropped."""
        self.run, self.rules, self.units = run.rankings, rules, run.units
        self.names = retrieval.names(rules.ks)
        judged = judge(run, labels)
        self.values = retrieval.score(judged, *rules)
        self.totals = judged.totals
        self.complete_at = complete_at(run, labels, groups, rules.min_grade)
        self.counted: Mask = self.totals.any(axis=0) & ~(set_aside | self.run.unrecorded)
        self._sums: Floats = weighted_sum(self.values, self.counted)

    def update(
        self, query: int, grades: Mapping[int, int], set_aside: bool, groups: Mapping[int, int] | None = None
    ) -> None:
        """Score one query again, given all its labels."""
        alone = IndexedRun(self.run.only(query), self.units)
        labels = Labels.of((0, *label) for label in grades.items())
        judged = judge(alone, labels)
        self.complete_at[query] = NO_GROUPS
        if groups:
            grouped = Labels.of((0, *member) for member in groups.items())
            self.complete_at[query] = complete_at(alone, labels, grouped, self.rules.min_grade)[0]
        values = retrieval.score(judged, *self.rules)[:, 0]
        counted = bool(grades) and not (set_aside or self.run.unrecorded[query])
        self._sums += values * counted - self.values[:, query] * self.counted[query]
        self.values[:, query], self.totals[:, query], self.counted[query] = values, judged.totals[:, 0], counted

    def __getitem__(self, name: str) -> Floats:
        """One metric, for every query."""
        row: Floats = self.values[self.names.index(name)]
        return row

    def of_query(self, query: int) -> dict[str, float]:
        return dict(zip(self.names, self.values[:, query].tolist(), strict=True))

    def misses(self, k: int) -> Mask:
        """The top k lacks a relevant chunk, or one of some evidence group."""
        missed: Mask = self.counted & ((self[f"hit_rate@{k}"] == 0) | (self.complete_at > k))
        return missed

    def passes(self, query: int, k: int) -> bool:
        return bool(self[f"hit_rate@{k}"][query] and self.complete_at[query] <= k)

    def enough_at(self) -> Ints:
        """The least k at which each query is no miss; 0 where there is none."""
        reciprocal = self["mrr"]
        first = np.divide(1, reciprocal, where=reciprocal > 0, out=np.zeros(len(reciprocal))).round().astype(np.int64)
        return np.where(self.complete_at == NEVER, 0, np.maximum(first, self.complete_at))

    def means(self, among: Mask | None = None) -> Means:
        """Over the counted queries, or over some of them. A mean of no queries is None."""
        whole = among is None or np.array_equal(among, self.counted)
        among = self.counted if among is None else among
        return self._means(self._sums if whole else weighted_sum(self.values, among), int(np.count_nonzero(among)))

    def means_of(self, queries: list[int]) -> Means:
        return self._means(self.values[:, queries].sum(axis=1), len(queries))

    def _means(self, sums: Floats, count: int) -> Means:
        if not count:
            return dict.fromkeys(self.names)
        # Rounding drops the dust that running sums gather, and abs the sign of a zero.
        return dict(zip(self.names, np.abs((sums / count).round(12)).tolist(), strict=True))
