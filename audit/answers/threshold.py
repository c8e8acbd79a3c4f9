"""How well the checks' flags agree with people's verdicts, and a threshold fitted to those."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from audit.metrics.arrays import Floats, Mask

ENOUGH_OF_EACH = 15
_FOLDS = 5


class Agreement(NamedTuple):
    verdicts: int
    precision: float | None
    recall: float | None
    f1: float | None

    @classmethod
    def of(cls, flags: Sequence[bool] | Mask, truths: Sequence[bool] | Mask) -> "Agreement":
        flagged, true = np.asarray(flags, bool), np.asarray(truths, bool)
        both, raised, real = int((flagged & true).sum()), int(flagged.sum()), int(true.sum())
        return cls(
            len(true),
            both / raised if raised else None,
            both / real if real else None,
            2 * both / (raised + real) if raised + real else None,
        )


class Refit(NamedTuple):
    threshold: float  # fitted to all the verdicts
    held_out: Agreement  # each verdict predicted by a fit that did not see it


def refit(scores: Floats, truths: Mask) -> Refit | None:
    """None until there are enough verdicts of both kinds."""
    if min(truths.sum(), (~truths).sum()) < ENOUGH_OF_EACH:
        return None
    # Dealt out kind by kind, so that each fold has its share of both.
    shuffled = np.random.default_rng(0).permutation(len(truths))
    folds = np.empty(len(truths), int)
    folds[shuffled[truths[shuffled].argsort(kind="stable")]] = np.arange(len(truths)) % _FOLDS
    thresholds = np.array([_best(scores[folds != fold], truths[folds != fold]) for fold in range(_FOLDS)])
    return Refit(_best(scores, truths), Agreement.of(scores >= thresholds[folds], truths))


def _best(scores: Floats, truths: Mask) -> float:
    """The threshold of the highest F1, midway between the scores on either side of it."""
    levels, level_of = np.unique(scores, return_inverse=True)
    flagged = np.bincount(level_of)[::-1].cumsum()[::-1]
    caught = np.bincount(level_of, truths)[::-1].cumsum()[::-1]
    best = int((2 * caught / (flagged + truths.sum())).argmax())
    return max(float(levels[best] + (levels[best - 1] if best else 0)) / 2, 1e-6)
