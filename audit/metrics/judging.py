"""Laying labels over a run."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from audit.metrics.arrays import CHUNK_BITS, SHIFT, Ints, Labels, Rankings, find
from audit.records import UNJUDGED


@dataclass(frozen=True)
class Units:
    """Which chunks count as one thing: the editions of a chunk id, or when scoring by parent, a whole document."""

    members: Ints
    heads: Ints
    by_parent: bool = False

    @classmethod
    def of(cls, head_of: Mapping[int, int], by_parent: bool = False) -> Self:
        members = sorted(head_of)
        return cls(np.array(members, np.int64), np.array([head_of[m] for m in members], np.int64), by_parent)

    @classmethod
    def of_parents(cls, chunks: Iterable[tuple[int, str, str | None]]) -> Self:
        """From each chunk's number, id and parent id."""
        first: dict[str, int] = {}
        heads = ((number, first.setdefault(parent or own, number)) for number, own, parent in chunks)
        return cls.of({number: head for number, head in heads if number != head}, by_parent=True)

    def head(self, chunk_no: int) -> int:
        return int(self.merge(np.array([chunk_no]))[0]) if len(self.members) else chunk_no

    def merge(self, pairs: Ints) -> Ints:
        """The pairs, with each chunk exchanged for the head of its unit."""
        if not len(self.members):
            return pairs
        places, members = find(self.members, pairs & CHUNK_BITS)
        merged = pairs.copy()
        merged[places] += self.heads[members] - self.members[members]
        return merged


class IndexedRun:
    """A run made ready for any labels: its distinct pairs in order, so that labels can be looked up in one sweep."""

    def __init__(self, rankings: Rankings, units: Units) -> None:
        self.rankings, self.units = rankings, units
        merged = units.merge(rankings.pairs)
        self.pairs, self.places, inverse = np.unique(merged, return_index=True, return_inverse=True)
        self.repeats = (self.places[inverse] != np.arange(len(merged))).nonzero()[0]
        self.repeated = self.places[inverse[self.repeats]]


class Judged(NamedTuple):
    """The retrieved chunks that have a label, in rank order query by query, and each query's totals."""

    queries: Ints
    ranks: Ints  # from 0
    grades: NDArray[np.int8]
    returned: Ints  # for each query, the length of its ranking
    totals: Ints  # for each query, how many of its pairs are stale, graded 0, graded 1 and graded 2


def judge(run: IndexedRun, labels: Labels) -> Judged:
    rankings, units = run.rankings, run.units
    labelled, grades = labels.pairs, labels.grades
    if len(units.members):
        labelled = units.merge(labelled)
        # A unit has the best grade of its parts, or the grade of its newest edition.
        order = np.lexsort((grades if units.by_parent else labels.pairs, labelled))
        last = order[np.diff(labelled[order], append=-1) != 0]
        labelled, grades = labelled[last], grades[last]

    retrieved, matches = find(run.pairs, labelled)
    places = run.places[matches]
    if len(units.members) and not units.by_parent:
        # A label speaks only of the text that was read. Where the run has another, the pair is stale.
        same_text, own = find(labels.pairs, rankings.pairs[places])
        grades[retrieved] = UNJUDGED
        grades[retrieved[same_text]] = labels.grades[own]

    ranked = np.full(len(rankings.pairs), UNJUDGED, np.int8)
    ranked[places] = grades[retrieved]
    ranked[run.repeats] = np.minimum(ranked[run.repeated], 0)  # a repeat keeps its place and earns nothing

    places = (ranked != UNJUDGED).nonzero()[0]
    queries, count = rankings.pairs[places] >> SHIFT, len(rankings.present)
    totals = np.bincount((grades + 1) * count + (labelled >> SHIFT), minlength=4 * count).reshape(4, count)
    return Judged(queries, places - rankings.starts[queries], ranked[places], rankings.lengths, totals)
