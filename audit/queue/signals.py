"""The signs that a chunk is relevant, and what each is believed to be worth before anyone has judged."""

from enum import IntEnum

import numpy as np

from audit.metrics.arrays import Floats


class Signal(IntEnum):
    """Columns of the evidence. After them comes one for each run: how much higher it ranks the chunk than the rest."""

    BASE = 0
    CONSENSUS = 1
    MATCH = 2
    TYPICAL = 3
    LIKE_RELEVANT = 4
    LIKE_IRRELEVANT = 5
    REFERENCE = 6
    OUTDONE = 7
    ANSWER = 8
    REFUSED = 9
    ZEROS = 10
    FOUND = 11
    LABEL = 12


# Mean and standard deviation of each weight, in log odds. A signal is 0 where it knows nothing.
_PRIORS = {
    Signal.BASE: (-0.5, 1.0),
    Signal.CONSENSUS: (1.0, 0.5),  # log of the mean reciprocal rank
    Signal.MATCH: (2.0, 1.0),  # shares of words, from here to ANSWER
    Signal.TYPICAL: (4.0, 2.0),
    Signal.LIKE_RELEVANT: (4.0, 2.0),
    Signal.LIKE_IRRELEVANT: (-2.0, 2.0),
    Signal.REFERENCE: (4.0, 2.0),
    Signal.OUTDONE: (-3.0, 2.0),
    Signal.ANSWER: (2.0, 1.0),
    Signal.REFUSED: (-1.5, 1.0),
    Signal.ZEROS: (-1.0, 0.5),  # log(1 + n)
    Signal.FOUND: (0.5, 0.5),  # log(1 + n)
    Signal.LABEL: (4.0, 1.0),  # 1 if it was labelled relevant, -1 if not
}
_RUN_PRIOR = 0.0, 1.0


def priors(runs: int) -> tuple[Floats, Floats]:
    """The weights' means and standard deviations."""
    means, deviations = np.array([*(_PRIORS[signal] for signal in Signal), *[_RUN_PRIOR] * runs]).T
    return means, deviations
