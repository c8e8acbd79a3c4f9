"""The chance that a chunk is relevant: Bayesian logistic regression, by Laplace's approximation."""

from typing import NamedTuple, Self

import numpy as np

from audit.metrics.arrays import Floats, Mask, weighted_sum
from audit.queue.signals import Signal, priors

_STEPS = 30
_LONGEST_STEP = 2.0  # a full Newton step can overshoot when the judgments are far from the prior


def logistic(log_odds: Floats) -> Floats:
    chances: Floats = 0.5 + 0.5 * np.tanh(log_odds / 2)
    return chances


class Model(NamedTuple):
    weights: Floats
    precision: Floats

    @classmethod
    def prior(cls, runs: int) -> Self:
        means, deviations = priors(runs)
        return cls(means, np.diag(deviations**-2))

    def taught(self, signals: Floats, relevant: Mask) -> "Model":
        """With the weights that are most probable after these judgments."""
        weights, precision = self
        for _ in range(_STEPS):
            chances = logistic(weighted_sum(signals, weights))
            slope = weighted_sum(signals.T, relevant - chances) - weighted_sum(self.precision, weights - self.weights)
            precision = self.precision + np.einsum("ni,nj->ij", signals * (chances * (1 - chances))[:, None], signals)
            step = np.linalg.solve(precision, slope)
            length = float(np.abs(step).max())
            weights = weights + step / max(1, length / _LONGEST_STEP)
            if length < 1e-4:
                break
        return Model(weights, precision)

    def chances(self, signals: Floats) -> Floats:
        return logistic(weighted_sum(signals, self.weights))

    def draws(self, count: int) -> Floats:
        """Weights that the judgments leave plausible, a row each, always the same."""
        normal = np.random.default_rng(0).standard_normal((len(self.weights), count // 2))
        shifts = np.linalg.solve(np.linalg.cholesky(self.precision).T, normal).T
        return np.concatenate([self.weights + shifts, self.weights - shifts])


def more_zeros(signals: Floats, count: Floats | float) -> Floats:
    """How much the ZEROS signal would rise after that many more 0s on each row's query."""
    rise: Floats = np.log1p(count / np.exp(signals[:, Signal.ZEROS]))
    return rise
