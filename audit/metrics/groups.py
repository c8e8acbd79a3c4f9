"""How far down a ranking must be read for a relevant chunk of every evidence group."""

import numpy as np

from audit import evidence
from audit.metrics.arrays import SHIFT, Ints, Labels, find
from audit.metrics.judging import IndexedRun, judge

NO_GROUPS, NEVER = 0, np.iinfo(np.int32).max


def complete_at(run: IndexedRun, labels: Labels, groups: Labels, min_grade: int) -> Ints:
    """For each query, a rank from 1. `groups` holds each chunk's groups in place of a grade."""
    needed, ranks = np.zeros((2, len(run.rankings.present)), np.int64)
    if not len(groups.pairs):
        return ranks
    np.bitwise_or.at(needed, groups.pairs >> SHIFT, groups.grades)
    needed[np.bitwise_count(needed) < 2] = 0
    grouped, places = find(labels.pairs, groups.pairs)
    for number in evidence.numbers(int(np.bitwise_or.reduce(needed))):
        members = places[(groups.grades[grouped] >> number - 1) & 1 > 0]
        judged = judge(run, Labels(labels.pairs[members], labels.grades[members]))
        relevant, first = judged.grades >= min_grade, np.full(len(ranks), NEVER, np.int64)
        np.minimum.at(first, judged.queries[relevant], judged.ranks[relevant] + 1)
        np.maximum(ranks, first, where=(needed >> number - 1) & 1 > 0, out=ranks)
    return ranks
