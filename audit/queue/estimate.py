"""How many wrong labels remain, from a sample of the queries that may have one."""

from math import ceil, hypot
from typing import NamedTuple

import numpy as np

from audit.metrics.arrays import Floats, Ints, weighted_sum
from audit.queue.candidates import Candidates
from audit.queue.items import Kind
from audit.queue.model import logistic, more_zeros
from audit.queue.signals import Signal
from audit.queue.table import NEVER, Table

_DRAWS = 40
_FEW = 30  # with fewer judgments, the weights' own uncertainty is the greater
_SPREAD = 2  # standard deviations either side


class Estimate(NamedTuple):
    expected: float = 0.0
    low: int = 0
    high: int = 0


def false_failures(found: Candidates, most: int, learned_from: int) -> Estimate:
    """Misses with a relevant chunk among the unjudged of their top k. `most` misses have such chunks at all."""
    rows, runs = found.stakes.clears.nonzero()
    if not len(rows):
        return Estimate()
    tests = found.queries[rows] * len(found.terms.runs) + runs
    order = np.lexsort((-found.chances[rows], tests))
    rows, (starts, places) = rows[order], _groups(tests[order])
    # Each chunk matters only if the likelier ones were 0s, and 0s come together.
    signals = found.evidence.signals[rows]
    signals[:, Signal.ZEROS] += more_zeros(signals, places.astype(float))
    log_odds = np.einsum("ns,ds->dn", signals, found.model.draws(_DRAWS))
    chances = 1 - np.multiply.reduceat(1 - logistic(log_odds), starts, axis=1)
    expected, margin = _total(chances, found.queries[rows[starts]], most)
    # The rule of three: a kind of wrong label that n judgments have not met may still be 3 in every n.
    unmet = most * 3 / max(learned_from, _FEW)
    return Estimate(expected, max(int(expected - margin), 0), min(ceil(expected + hypot(margin, unmet)), most))


def missing_labels(found: Candidates, share: float) -> float:
    """Relevant chunks with no label in the top k of a miss, given that this share of the misses was read."""
    return float(found.chances[found.stakes.clears.any(axis=1)].sum()) / share if share else 0.0


def false_passes(found: Candidates, share: float) -> float:
    doubted = found.stakes.of_kind(Kind.DOUBTFUL_GOLD) | found.stakes.of_kind(Kind.NEAR_DUPLICATE)
    return float(weighted_sum((1 - found.chances) * found.stakes.if_wrong, doubted)) / share if share else 0.0


def cleared_since(table: Table, since: int, k: int, min_grade: int, runs: Ints) -> int:
    """Misses that grades from that place in the log on have turned into hits."""
    recent = (table.graded_at != NEVER) & (table.graded_at >= since)
    before, now = np.where(recent, table.originals, table.grades) >= min_grade, table.grades >= min_grade
    tops = (table.ranks[:, runs] < k).T
    return sum(len(np.setdiff1d(table.queries[top & now], table.queries[top & before])) for top in tops)


def _groups(keys: Ints) -> tuple[Ints, Ints]:
    """Where each run of equal keys starts, and each key's place in its run."""
    starts = (np.diff(keys, prepend=-1) != 0).nonzero()[0]
    return starts, np.arange(len(keys)) - np.repeat(starts, np.diff(starts, append=len(keys)))


def _total(chances: Floats, queries: Ints, most: int) -> tuple[float, float]:
    """With its margin, from each sampled test's chance under each draw. A query's tests stand or fall together."""
    scale, means, starts = most / chances.shape[1], chances.mean(axis=0), _groups(queries)[0]
    luck = (np.add.reduceat(np.sqrt(means * (1 - means)), starts) ** 2).sum()
    sampling = (np.add.reduceat(means - means.mean(), starts) ** 2).sum()
    variance = scale**2 * chances.sum(axis=1).var() + scale * luck + scale * (scale - 1) * sampling
    return scale * float(means.sum()), _SPREAD * float(np.sqrt(variance))
