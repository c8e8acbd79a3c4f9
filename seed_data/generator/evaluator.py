"""Stands in for a team's own faithfulness evaluator, which often mistakes "I don't know" for an unsupported claim."""

from random import Random

from .model import Reply
from .results import Result

_HIGH = (1.0, 1.0, 1.0, 1.0, 0.97, 0.94, 0.91, 0.88, 0.83, 0.78)
_MIDDLING = (0.33, 0.5, 0.5, 0.6, 0.67)
_LOW = (0.0, 0.0, 0.0, 0.1, 0.25, 0.33, 0.5)


def faithfulness_scores(results: list[Result], misjudged: tuple[int, int], rng: Random) -> list[float]:
    """A score for each result. `misjudged` is how many correct refusals and hedges wrongly score under 0.7."""
    refusals = rng.sample([result for result in results if result.outcome == "correct_refusal"], misjudged[0])
    hedges = rng.sample([result for result in results if result.reply is Reply.HEDGE], misjudged[1])

    def choices(result: Result) -> tuple[float, ...]:
        if result in refusals:
            return _LOW
        if result in hedges or result.reply is Reply.EMBELLISHED:
            return _MIDDLING
        if result.outcome in ("hallucination", "incorrect_refusal"):
            # It also misses some real faults: the digits of a misread table are all in the context.
            return _LOW + _HIGH[-4:]
        return _HIGH

    return [rng.choice(choices(result)) for result in results]
