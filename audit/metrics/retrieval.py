"""The retrieval metrics, as `trec_eval -c` defines them. docs/metrics.md has the formulas."""

from collections.abc import Iterable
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
    """A row for each metric and a column for each query. `ks` ascends."""
    queries, ranks, grades, returned, totals = judged
    count, depths = len(returned), len(ks)
    values = np.empty((len(AT_CUTOFF) * depths + 2, count))
    hit_rate, ndcg, recall, precision, precision_returned, judged_share = values[:-2].reshape(6, depths, count)

    cutoff = np.array(ks)
    cells = cutoff.searchsorted(ranks, "right") * count + queries
    k = cutoff[:, None]

    def sum_to_cutoffs(cells: Ints, weights: Floats | None, out: Floats) -> Floats:
        bands = np.bincount(cells, weights, (depths + 1) * count).reshape(depths + 1, count)
        out[0] = bands[0]
        for depth in range(1, depths):  # several times faster than cumsum down a short axis
            np.add(out[depth - 1], bands[depth], out=out[depth])
        return out

    # Where a divisor would be 0 so is the dividend, and trec_eval reports 0.
    shown = np.minimum(k, np.maximum(returned, 1.0))
    graded_2, graded_1_or_2 = totals[3], totals[2] + totals[3]
    all_relevant = np.maximum(graded_2 if min_grade == 2 else graded_1_or_2, 1.0)
    relevant = (grades >= min_grade).nonzero()[0]

    found = sum_to_cutoffs(cells[relevant], None, precision)
    np.minimum(found, 1, out=hit_rate)
    np.divide(found, all_relevant, out=recall)
    np.divide(found, shown, out=precision_returned)
    precision /= k
    np.divide(sum_to_cutoffs(cells, None, judged_share), shown, out=judged_share)

    # The ideal ranking has the 2s first: one unit of gain for every relevant place, and one more for each 2.
    longest = int(graded_1_or_2.max(initial=0))
    discounts = np.zeros(longest + 1)
    np.cumsum(1 / np.log2(np.arange(2, longest + 2)), out=discounts[1:])
    capped = discounts[np.minimum(k, np.arange(longest + 1))]
    ideal = capped.take(graded_2, axis=1) + capped.take(graded_1_or_2, axis=1)
    np.divide(sum_to_cutoffs(cells, grades / np.log2(ranks + 2), ndcg), np.maximum(ideal, 1, out=ideal), out=ndcg)

    owners, reciprocal = queries[relevant], 1 / (ranks[relevant] + 1)
    each = np.bincount(owners, minlength=count)
    so_far = np.arange(1, len(owners) + 1) - (each.cumsum() - each)[owners]
    values[-2] = np.bincount(owners, reciprocal * (so_far == 1), count)
    values[-1] = np.bincount(owners, reciprocal * so_far, count) / all_relevant
    return values
