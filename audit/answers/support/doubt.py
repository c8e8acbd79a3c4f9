"""From signals to a doubt between 0 and 1."""

from collections.abc import Iterable
from math import exp

from audit.answers.support.signals import Cue, Signal

# A logistic model, fitted by `python -m tests.benchmarks.hallucinations FOLDER --fit`. The bias is 1.6 above the fitted
# one, which puts the best F1 at a doubt of 0.5. MISPLACED and NEGATION are too rare there to fit, and are set.
BIAS = -3.0
WEIGHTS = {
    Cue.NEW_SHARE: 3.5,
    Cue.SCATTER: 1.6,
    Cue.NEW_NAME: 2.5,
    Cue.NEW_FIGURE: 3.7,
    Cue.MISPLACED: 1.0,
    Cue.NEGATION: 1.0,
    Cue.FIELD: 4.0,
    Cue.ANSWER_NOVELTY: 2.2,
    Cue.PROMINENCE: 0.7,
    Cue.ABOUT_SOURCE: -1.4,
    Cue.RECORD: -0.8,
}
# A decisive signal lifts the scale's floor to this, so that such claims still rank among themselves.
FLOOR = 0.5


def strengths(signals: Iterable[Signal]) -> dict[Cue, float]:
    strongest: dict[Cue, float] = {}
    for signal in signals:
        strongest[signal.cue] = max(signal.strength, strongest.get(signal.cue, 0))
    return strongest


def doubt(signals: list[Signal]) -> float:
    odds = exp(BIAS + sum(WEIGHTS[cue] * strength for cue, strength in strengths(signals).items()))
    chance = odds / (1 + odds)
    return round(FLOOR + (1 - FLOOR) * chance if any(signal.decisive for signal in signals) else chance, 4)
