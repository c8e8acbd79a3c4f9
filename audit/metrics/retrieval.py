"""The retrieval metrics, as `trec_eval -c` defines them. docs/metrics.md has the formulas."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from audit import limits
from audit.errors import RegradeError, quoted
from audit.metrics.arrays import Floats, Ints
from audit.metrics.judging import Judged

DEFAULT_CUTOFFS = (1, 3, 5, 10)


class Meaning(NamedTuple):
    title: str
    explanation: str


MEANINGS = {
    "hit_rate": Meaning("Found an answer", "Share of queries with a relevant chunk in the top k."),
    "ndcg": Meaning("Ranking quality", "1 when the top k holds the best chunks in the best order."),
    "recall": Meaning("Relevant chunks found", "Share of all relevant chunks, retrieved or not, in the top k."),
    "precision": Meaning("Top places well used", "Relevant chunks in the top k, divided by k."),
    "precision_returned": Meaning("Returned chunks of use", "The same, divided by the chunks returned if fewer."),
    "judged": Meaning("Graded", "Share of the top k that has a grade. The rest earns nothing, and may deserve to."),
    "mrr": Meaning("First answer's place", "1 divided by the rank of the first relevant chunk."),
    "map": Meaning("Average precision", "Precision at each relevant chunk, averaged over all relevant chunks."),
}
WHOLE_RANKING = ("mrr", "map")
AT_CUTOFF = tuple(family for family in MEANINGS if family not in WHOLE_RANKING)


def cutoffs(values: Iterable[int | str]) -> tuple[int, ...]:
    texts = [text for value in values if (text := str(value).strip())]
    for text in texts:
        if not (text.isdecimal() and len(text) < 10 and 1 <= int(text) <= limits.CUTOFF):
            raise RegradeError(f"k cannot be {quoted(text)}.", f"Use whole numbers from 1 to {limits.CUTOFF:,}.")
    ks = tuple(sorted(set(map(int, texts))))
    if not 1 <= len(ks) <= limits.CUTOFFS:
        raise RegradeError(f"There are {len(ks)} values of k.", f"Give from 1 to {limits.CUTOFFS}, such as 1,3,5,10.")
    return ks


def names(ks: tuple[int, ...]) -> list[str]:
    """The rows of `score`."""
    return [f"{family}@{k}" for family in AT_CUTOFF for k in ks] + list(WHOLE_RANKING)


def score(judged: Judged, ks: tuple[int, ...], min_grade: int) -> Floats:
    """A row for each metric and a column for each query. `ks` ascends.

    Where a divisor would be 0 so is the dividend, and trec_eval reports 0: so divisors are raised to 1.
    """
    queries, ranks, grades, returned, totals = judged
    count, depths = len(returned), len(ks)
    values = np.zeros((len(AT_CUTOFF) * depths + 2, count))
    at_cutoff = values[:-2].reshape(len(AT_CUTOFF), depths, count)
    hit_rate, ndcg, recall, precision, precision_returned, judged_share = at_cutoff
    k, band, discount, best_gain = _tables(ks)
    graded_2, graded_1_or_2 = totals[3], totals[2] + totals[3]
    all_relevant = np.maximum(graded_2 if min_grade == 2 else graded_1_or_2, 1.0)

    # Each chunk is added at the first cutoff that takes it in, and each cutoff then adds the one before it.
    top = (ranks < ks[-1]).nonzero()[0]
    top_ranks, top_grades = ranks[top], grades[top]
    cells = band[top_ranks] * count + queries[top]
    np.add.at(judged_share.reshape(-1), cells, 1.0)
    np.add.at(precision.reshape(-1), cells, (top_grades >= min_grade).astype(float))
    np.add.at(ndcg.reshape(-1), cells, top_grades * discount[top_ranks])
    sums = at_cutoff[1::2]  # ndcg, precision and judged_share
    for depth in range(1, depths):
        sums[:, depth] += sums[:, depth - 1]

    shown = np.minimum(k, np.maximum(returned, 1.0))
    np.minimum(precision, 1.0, out=hit_rate)
    np.divide(precision, all_relevant, out=recall)
    np.divide(precision, shown, out=precision_returned)
    precision /= k
    judged_share /= shown
    # The ideal ranking has the 2s first: one unit of gain for every relevant place, and one more for each 2.
    ideal = best_gain.take(graded_2, axis=1, mode="clip", out=shown)
    ideal += best_gain.take(graded_1_or_2, axis=1, mode="clip")
    ndcg /= np.maximum(ideal, 1.0, out=ideal)

    relevant = (grades >= min_grade).nonzero()[0]
    owners, reciprocal = queries[relevant], 1 / (ranks[relevant] + 1.0)
    each = np.bincount(owners, minlength=count)
    so_far = np.arange(1.0, len(owners) + 1) - (each.cumsum() - each)[owners]
    np.maximum.at(values[-2], owners, reciprocal)
    np.divide(np.bincount(owners, reciprocal * so_far, count), all_relevant, out=values[-1])
    return values


@lru_cache(maxsize=16)
def _tables(ks: tuple[int, ...]) -> tuple[Floats, Ints, Floats, Floats]:
    """The cutoffs as a column; each rank's first cutoff and discount; the most that n 1s can gain at each cutoff."""
    cutoff, ranks = np.array(ks), np.arange(ks[-1])
    discount = 1 / np.log2(ranks + 2)
    best_gain = np.append(0, discount.cumsum())[np.minimum(cutoff[:, None], np.arange(ks[-1] + 1))]
    return cutoff[:, None].astype(float), cutoff.searchsorted(ranks, "right"), discount, best_gain
