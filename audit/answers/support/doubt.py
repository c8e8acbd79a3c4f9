"""From signals to a doubt between 0 and 1."""

from collections.abc import Iterable, Mapping
from math import exp

from audit.answers.support.signals import Cue, Signal

# A logistic model, printed by `python -m tests.benchmarks.hallucinations FOLDER --fit`. The bias is raised from the
# fitted one to put the best F1 at a doubt of 0.5. MISPLACED and NEGATION are too rare there to fit, and are set.
BIAS = -3.1
WEIGHTS = {
    Cue.NEW_SHARE: 3.75,
    Cue.SCATTER: 1.96,
    Cue.NEW_NAME: 2.56,
    Cue.NEW_FIGURE: 3.38,
    Cue.MISPLACED: 1.0,
    Cue.NEGATION: 1.0,
    Cue.FIELD: 3.91,
    Cue.ANSWER_NOVELTY: 1.69,
    Cue.PROMINENCE: 0.82,
    Cue.ABOUT_SOURCE: 0.16,
    Cue.RECORD: -0.92,
}
# A decisive signal lifts the scale's floor to this, so that such claims still rank among themselves.
FLOOR = 0.5


def strengths(signals: Iterable[Signal]) -> dict[Cue, float]:
    strongest: dict[Cue, float] = {}
    for signal in signals:
        strongest[signal.cue] = max(signal.strength, strongest.get(signal.cue, 0))
    return strongest


def doubt(signals: list[Signal], bias: float = BIAS, weights: Mapping[Cue, float] = WEIGHTS) -> float:
    odds = exp(bias + sum(weights[cue] * strength for cue, strength in strengths(signals).items()))
    chance = odds / (1 + odds)
    return round(FLOOR + (1 - FLOOR) * chance if any(signal.decisive for signal in signals) else chance, 4)
