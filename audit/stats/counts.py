"""How many of a finite population pass, from a stratified sample in which some members may be left open."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import lru_cache
from math import ceil, floor, hypot
from typing import NamedTuple

import numpy as np

# With 2.5% in each tail, small samples of some populations fall short of 93% coverage.
TAIL = 0.02
_DUST = 1e-6


class Tally(NamedTuple):
    """One stratum."""

    size: int
    seen: int
    passes: int  # of those seen
    open: int  # seen, and neither a pass nor a miss
    most: int  # the passes that it would have, if all that are not known to fail passed
    hits: bool  # under the original labels


class Interval(NamedTuple):
    value: float
    low: float
    high: float


def passes(strata: Sequence[Tally]) -> Interval:
    """The strata's own limits, joined as in MOVER and rounded outwards. Each must have a member seen.

    Open members count as misses for the lower limit, as passes for the upper one, and for the value as the original
    labels had them.
    """
    value = sum(_stratum(each, each.passes + each.open * each.hits, TAIL).value for each in strata)
    low, _ = _joined(strata, [each.passes for each in strata])
    _, high = _joined(strata, [each.passes + each.open for each in strata])
    return Interval(value, floor(low + _DUST), ceil(high - _DUST))


def _joined(strata: Sequence[Tally], found: Sequence[int]) -> tuple[float, float]:
    """MOVER alone misses the case of a rare failure turning up in every stratum at once."""
    alone, together = (
        [_stratum(each, count, tail) for each, count in zip(strata, found, strict=True)]
        for tail in (TAIL, TAIL ** (1 / max(len(strata), 1)))
    )
    value = sum(each.value for each in alone)
    return (
        min(value - hypot(*(each.value - each.low for each in alone)), sum(each.low for each in together)),
        max(value + hypot(*(each.high - each.value for each in alone)), sum(each.high for each in together)),
    )


def _stratum(tally: Tally, found: int, tail: float) -> Interval:
    size, seen = tally.size, tally.seen
    value = size * found / seen
    low, high = fewest(size, seen, found, tail), size - fewest(size, seen, seen - found, tail)
    return Interval(*(min(each, tally.most) for each in (value, min(low, value), max(high, value))))


@lru_cache(maxsize=4096)
def fewest(size: int, seen: int, found: int, tail: float) -> int:
    """The fewest passes in `size` that make `found` in `seen` plausible: the hypergeometric mid-p limit."""
    possible = range(found, size - (seen - found) + 1)
    place = bisect_left(possible, True, key=lambda total: _upper_tail(size, total, seen, found) > tail)
    return possible[min(place, len(possible) - 1)]


def _upper_tail(size: int, total: int, seen: int, found: int) -> float:
    """P(X > found) + P(X = found) / 2. SciPy has the distribution, but would add a second to the app's first page."""
    first = max(0, seen - (size - total))
    x = np.arange(first, min(seen, total), dtype=float)
    ratios = (total - x) * (seen - x) / ((x + 1) * (size - total - seen + x + 1))
    logs = np.append(0, np.log(ratios).cumsum())
    weights = np.exp(logs - logs.max())
    return float((weights[found - first :].sum() - weights[found - first] / 2) / weights.sum())
