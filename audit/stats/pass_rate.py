"""A pass rate from a sample that may be only partly graded. docs/sample.md explains the method."""

from collections.abc import Mapping, Sequence
from enum import Enum, auto
from itertools import takewhile

from audit.metrics.arrays import Ints, Mask
from audit.stats import counts
from audit.stats.counts import Interval, Tally
from audit.stats.drawing import LEAST, Stratum

ENOUGH = 10


class Finding(Enum):
    """What is known of a member."""

    PASS = auto()
    MISS = auto()
    BEGUN = auto()  # no relevant chunk so far, and some that are ungraded, unsure or without text
    WAITING = auto()
    UNREADABLE = auto()  # none of its chunks has text
    DROPPED = auto()


SETTLED = (Finding.PASS, Finding.MISS)
_TOUCHED = (*SETTLED, Finding.BEGUN)
_FAILED = (Finding.MISS, Finding.DROPPED)


def estimate(strata: Sequence[Stratum], findings: Mapping[int, Finding], turn: Ints, among: Mask) -> Interval | None:
    """The share of `among` that passes; those in no stratum are known misses. None until enough is settled.

    A dropped member stays in the sample, as a query that adds no pass. Replacing it would flatter the run: graders
    drop the hopeless queries that they see, and the unseen ones remain.
    """
    settled = sum(finding in SETTLED for finding in findings.values())
    if not among.any() or settled < min(ENOUGH, sum(finding != Finding.DROPPED for finding in findings.values())):
        return None
    intervals = []
    for seen in (_reached(strata, findings, turn), _heads(strata, findings)):
        if all(seen):
            tallies = [_tally(each, [findings[q] for q in own], among) for each, own in zip(strata, seen, strict=True)]
            intervals.append(counts.passes(tallies))
    if not intervals:
        return None
    narrowest, queries = min(intervals, key=lambda each: each.high - each.low), int(among.sum())
    return Interval(*(max(each / queries, 0.0) for each in narrowest))


def _reached(strata: Sequence[Stratum], findings: Mapping[int, Finding], turn: Ints) -> list[list[int]]:
    """The members whose turn has come. Those that were passed over count too, since people skip the hard ones."""
    queue = sorted(findings, key=turn.__getitem__)
    end = max((place + 1 for place, query in enumerate(queue) if findings[query] in _TOUCHED), default=0)
    reached = {*queue[:end], *takewhile(lambda query: findings[query] != Finding.WAITING, queue[end:])}
    return [[query for query in stratum.members.tolist() if query in reached] for stratum in strata]


def _heads(strata: Sequence[Stratum], findings: Mapping[int, Finding]) -> list[list[int]]:
    """A smaller sample that is finished, as there is when the size has been raised. A short head is mere luck."""
    heads = [list(takewhile(lambda q: findings[q] != Finding.WAITING, each.members.tolist())) for each in strata]
    return [
        head if len(head) >= min(LEAST, len(each.members)) else [] for each, head in zip(strata, heads, strict=True)
    ]


def _tally(stratum: Stratum, seen: Sequence[Finding], among: Mask) -> Tally:
    passes, failed = seen.count(Finding.PASS), sum(finding in _FAILED for finding in seen)
    most = int((stratum.queries & among).sum()) - seen.count(Finding.MISS)
    return Tally(int(stratum.queries.sum()), len(seen), passes, len(seen) - passes - failed, most, stratum.hits)
