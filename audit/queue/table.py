"""The pairs that the queue considers, a row each, with their ranks and labels."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from audit.metrics.arrays import CHUNK_BITS, SHIFT, Ints, Mask, Rankings, find
from audit.metrics.judging import Units
from audit.records import UNJUDGED

UNRANKED = 1 << 30
NEVER = -1


class Marks(NamedTuple):
    """Pairs that have a label or an "unsure", in order."""

    pairs: Ints
    grades: Ints
    originals: Ints
    graded_at: Ints  # the place in the log of a person's grade, or NEVER
    unsure: Ints


class Table(NamedTuple):
    """In order of pair. `ranks` and `hits` have a column for each run."""

    pairs: Ints
    ranks: NDArray[np.int32]  # from 0; when scoring by parent, the parent's
    hits: NDArray[np.int32]  # relevant chunks in the top k of the row's query; 0 while it lacks an evidence group
    grades: Ints  # the pair's own
    originals: Ints
    graded_at: Ints
    earlier: Ints  # on a stale pair, the grade of the other text
    unjudged: Mask  # the metrics have no grade for it
    unsure: Mask
    labelled: Mask  # the row's query has a label
    has_text: Mask
    superseded: Mask  # a person has graded a later text of the same chunk id

    @property
    def queries(self) -> Ints:
        return self.pairs >> SHIFT

    @property
    def chunks(self) -> Ints:
        return self.pairs & CHUNK_BITS

    def rows(self, which: slice | Mask | Ints) -> "Table":
        return Table._make(column[which] for column in self)


def joined(tables: Sequence[Table]) -> Table:
    return Table._make(map(np.concatenate, zip(*tables, strict=True)))


def spans(starts: Ints, ends: Ints) -> tuple[Ints, Ints]:
    """Every place in these ranges, and how far into its range each is."""
    lengths = ends - starts
    offsets = np.arange(lengths.sum()) - np.repeat(lengths.cumsum() - lengths, lengths)
    return np.repeat(starts, lengths) + offsets, offsets


class Layout(NamedTuple):
    """All that a table is made from, but for the labels."""

    runs: Sequence[Rankings]
    incomplete: Sequence[Mask]  # for each run, where an evidence group is lacking
    units: Units
    textless: Ints  # chunk numbers, in order
    k: int
    depth: int
    min_grade: int

    def table(self, queries: Ints, marks: Marks) -> Table:
        """The marked and stale pairs of these queries, and those within any run's depth. `queries` ascends."""
        graded = marks.grades != UNJUDGED
        heads, head_grades = self._unit_grades(marks.pairs[graded], marks.grades[graded])
        ranked = [self._ranked(run, queries) for run in self.runs]
        pairs = _distinct(np.concatenate([marks.pairs, *(self._considered(*each, heads) for each in ranked)]))
        merged, owners = self.units.merge(pairs), queries.searchsorted(pairs >> SHIFT)
        grades = _looked_up(marks.pairs, marks.grades, pairs, UNJUDGED)
        of_unit = _looked_up(heads, head_grades, merged, UNJUDGED)
        counting, keys = (of_unit, merged) if self.units.by_parent else (grades, pairs)
        ranks, hits = np.empty((2, len(pairs), len(ranked)), np.int32)
        leads = np.zeros(len(pairs), bool)
        leads[np.unique(keys, return_index=True)[1]] = True
        for column, each in enumerate(ranked):
            ranks[:, column] = _looked_up(*self._first_ranks(*each), keys, UNRANKED)
            found = leads & (ranks[:, column] < self.k) & (counting >= self.min_grade)
            hits[:, column] = np.bincount(owners[found], minlength=len(queries))[owners]
        for column, incomplete in enumerate(self.incomplete):
            hits[incomplete[pairs >> SHIFT], column] = 0
        return Table(
            pairs,
            ranks,
            hits,
            grades,
            originals=_looked_up(marks.pairs, marks.originals, pairs, UNJUDGED),
            graded_at=_looked_up(marks.pairs, marks.graded_at, pairs, NEVER),
            earlier=np.where(counting == UNJUDGED, of_unit, UNJUDGED),
            unjudged=counting == UNJUDGED,
            unsure=_looked_up(marks.pairs, marks.unsure, pairs, 0) > 0,
            labelled=np.bincount(owners[grades != UNJUDGED], minlength=len(queries))[owners] > 0,
            has_text=_looked_up(self.textless, self.textless, pairs & CHUNK_BITS, -1) < 0,
            superseded=self._superseded(pairs, marks.pairs[marks.graded_at != NEVER]),
        )

    @staticmethod
    def _ranked(run: Rankings, queries: Ints) -> tuple[Ints, Ints]:
        places, ranks = spans(run.starts[queries], run.starts[queries + 1])
        return run.pairs[places], ranks

    def _considered(self, pairs: Ints, ranks: Ints, labelled_heads: Ints) -> Ints:
        wanted = ranks < max(self.k, self.depth)
        if len(self.units.members) and not self.units.by_parent:
            wanted[find(labelled_heads, self.units.merge(pairs))[0]] = True
        return pairs[wanted]

    def _first_ranks(self, pairs: Ints, ranks: Ints) -> tuple[Ints, Ints]:
        """A repeat of a chunk, in whatever edition, earns nothing."""
        heads, first = np.unique(self.units.merge(pairs), return_index=True)
        if self.units.by_parent:
            return heads, ranks[first]
        first = first[pairs[first].argsort(kind="stable")]
        return pairs[first], ranks[first]

    def _superseded(self, pairs: Ints, graded: Ints) -> Mask:
        if self.units.by_parent or not len(self.units.members):
            return np.zeros(len(pairs), bool)
        return _looked_up(*self._unit_grades(graded, graded), self.units.merge(pairs), 0) > pairs

    def _unit_grades(self, pairs: Ints, grades: Ints) -> tuple[Ints, Ints]:
        """As in the metrics: the best grade of a parent's chunks, or the grade of the newest edition."""
        merged = self.units.merge(pairs)
        order = np.lexsort((grades if self.units.by_parent else pairs, merged))
        last = order[np.diff(merged[order], append=-1) != 0]
        return merged[last], grades[last]


def _distinct(pairs: Ints) -> Ints:
    ordered = np.sort(pairs)
    distinct: Ints = ordered[np.diff(ordered, prepend=-1) != 0]
    return distinct


def _looked_up(keys: Ints, values: Ints, wanted: Ints, default: int) -> Ints:
    result = np.full(len(wanted), default, np.int64)
    found, places = find(keys, wanted)
    result[found] = values[places]
    return result
