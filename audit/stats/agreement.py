"""Agreement beyond chance between people who grade 0, 1 or 2."""

from collections.abc import Iterable, Sequence

import numpy as np

from audit.metrics.arrays import Floats, Ints

_GRADES = np.arange(3)
_SQUARED = (_GRADES[:, None] - _GRADES) ** 2.0


def kappa(confusion: Ints, *, weighted: bool = False) -> float | None:
    """Cohen's: 1 - observed / expected disagreement. Weighted, a 0 against a 2 counts four times a step of one."""
    weights = _SQUARED if weighted else np.sign(_SQUARED)
    expected = np.outer(confusion.sum(axis=1), confusion.sum(axis=0)) / max(int(confusion.sum()), 1)
    return _beyond_chance(confusion * weights, expected * weights)


def coincidences(pairs: Iterable[Sequence[int]]) -> Floats:
    """From the grades that each pair was given by two or more people."""
    counts = np.array([[grades.count(grade) for grade in range(3)] for grades in pairs], float).reshape(-1, 3)
    shares = counts / (counts.sum(axis=1, keepdims=True) - 1)
    found: Floats = np.einsum("ni,nj->ij", shares, counts) - np.diag(shares.sum(axis=0))
    return found


def alpha(coinciding: Floats) -> float | None:
    """Krippendorff's, for ordinal grades: two are as far apart as the number of grades given between them."""
    totals = coinciding.sum(axis=1)
    middles = totals.cumsum() - totals / 2
    distances = (middles[:, None] - middles) ** 2
    return _beyond_chance(coinciding * distances, np.outer(totals, totals) / max(totals.sum() - 1, 1) * distances)


def _beyond_chance(observed: Floats, expected: Floats) -> float | None:
    """None where chance would never disagree: everybody has given one and the same grade."""
    return 1 - float(observed.sum() / expected.sum()) if expected.sum() > 1e-9 else None
