"""Laying labels over a run."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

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

    def merge(self, pairs: Ints) -> Ints:
        """The pairs, with each chunk exchanged for the head of its unit."""
        places, members = find(self.members, pairs & CHUNK_BITS)
        merged = pairs.copy()
        merged[places] += self.heads[members] - self.members[members]
        return merged


class Judged(NamedTuple):
    """The retrieved chunks that have a label, in rank order query by query, and each query's totals."""

    queries: Ints
    ranks: Ints  # from 0
    grades: Ints
    returned: Ints  # for each query, the length of its ranking
    totals: Ints  # for each query, how many of its pairs are stale, graded 0, graded 1 and graded 2


def judge(run: Rankings, labels: Labels, units: Units) -> Judged:
    retrieved, labelled, unit_grades = run.pairs, labels.pairs, labels.grades.copy()
    if len(units.members):
        retrieved, labelled = units.merge(retrieved), units.merge(labelled)
        # A unit has the best grade of its parts, or the grade of its newest edition.
        order = np.lexsort((unit_grades if units.by_parent else labels.pairs, labelled))
        last = order[np.diff(labelled[order], append=-1) != 0]
        labelled, unit_grades = labelled[last], unit_grades[last]

    places, matches = find(labelled, retrieved)
    grades = unit_grades[matches]
    first_place = np.full(len(labelled), len(retrieved))
    np.minimum.at(first_place, matches, places)
    first = first_place[matches] == places

    if len(units.members) and not units.by_parent:
        # A label speaks only of the text that was read. Where the run has another, the pair is stale.
        same_text, own = find(labels.pairs, run.pairs[places])
        grades[:] = UNJUDGED
        grades[same_text] = labels.grades[own]
        unit_grades[matches[first]] = grades[first]
        places, grades, first = places[same_text], grades[same_text], first[same_text]

    queries = retrieved[places] >> SHIFT
    count = len(run.present)
    totals = np.bincount((unit_grades + 1) * count + (labelled >> SHIFT), minlength=4 * count).reshape(4, count)
    return Judged(queries, places - run.starts[queries], grades * first, run.lengths, totals)  # a repeat earns nothing
