"""Whether two runs differ, from their differences query by query. docs/comparing.md explains the methods."""

import math
from collections.abc import Sequence

import numpy as np

from audit.metrics.arrays import Floats, Ints, weighted_sum

TIE = 1e-9
RESAMPLES = 19_999
_SEED = 0
_ENUMERATED = 1 << 17
# From this many differences of equal weight, the normal curve is nearer the truth than resampling is.
_NORMAL_FROM = 1000
_SIZES_DRAWN = 32


def interval(differences: Floats) -> tuple[float, float] | None:
    """Student's 95% interval for the mean. None where the differences give no measure of their spread."""
    from scipy.special import stdtrit

    count = len(differences)
    if count < 2:
        return None
    mean, spread = float(differences.mean()), float(differences.std(ddof=1))
    if spread < TIE:
        return (0.0, 0.0) if abs(mean) < TIE else None
    margin = float(stdtrit(count - 1, 0.975)) * spread / math.sqrt(count)
    return max(mean - margin, -1.0), min(mean + margin, 1.0)


def p_value(differences: Floats) -> float:
    """Fisher's two-sided randomization test: how often random signs give a sum as far from 0.

    Differences of one size are interchangeable, so only how many of them are positive matters, and that is binomial.
    """
    moved = differences[np.abs(differences) > TIE]
    observed = abs(float(moved.sum())) - TIE * max(len(moved), 1)
    if observed <= 0:
        return 1.0
    sizes, counts = np.unique(np.abs(moved).round(12), return_counts=True)
    if np.log(counts + 1).sum() <= math.log(_ENUMERATED):
        return _exact(sizes, counts, observed)
    variance = float((counts * sizes**2).sum())
    if variance**2 >= _NORMAL_FROM * (counts * sizes**4).sum():
        return math.erfc(observed / math.sqrt(2 * variance))
    return _resampled(sizes, counts, observed)


def _exact(sizes: Floats, counts: Ints, observed: float) -> float:
    from scipy.special import gammaln

    sums, chances = np.zeros(1), np.ones(1)
    for size, count in zip(sizes, counts, strict=True):
        positive = np.arange(count + 1)
        ways = gammaln(count + 1) - gammaln(positive + 1) - gammaln(count - positive + 1)
        sums = np.add.outer(sums, size * (2 * positive - count)).ravel()
        chances = np.multiply.outer(chances, np.exp(ways - count * math.log(2))).ravel()
    return min(float(chances[np.abs(sums) >= observed].sum()), 1.0)


def _resampled(sizes: Floats, counts: Ints, observed: float) -> float:
    """The sizes that weigh most are drawn. The many small ones add up to a normal draw."""
    rng, variances = np.random.default_rng(_SEED), counts * sizes**2
    drawn, rest = np.split((-variances).argsort(kind="stable"), [_SIZES_DRAWN])
    positive = rng.binomial(counts[drawn, None], 0.5, (len(drawn), RESAMPLES)).T
    sums = weighted_sum(2.0 * positive - counts[drawn], sizes[drawn])
    sums += rng.normal(0, math.sqrt(variances[rest].sum()), RESAMPLES)
    return (int(np.count_nonzero(np.abs(sums) >= observed)) + 1) / (RESAMPLES + 1)


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's step-down correction, in the order given."""
    corrected, so_far = [0.0] * len(p_values), 0.0
    for step, place in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        corrected[place] = so_far = min(max(so_far, (len(p_values) - step) * p_values[place]), 1.0)
    return corrected
