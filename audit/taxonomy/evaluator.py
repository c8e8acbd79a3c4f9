"""Where the user's own evaluator and Regrade disagree, and why."""

from typing import NamedTuple

import numpy as np

from audit.answers.outcome import Outcome
from audit.metrics.arrays import Floats, Mask
from audit.taxonomy.categories import Category
from audit.taxonomy.classify import Codes, Facts, Tests

FAITHFUL_FROM = 0.7


class Imported(NamedTuple):
    passed: Codes  # -1 where the evaluator did not say
    scores: dict[str, Floats]  # NaN likewise

    @property
    def faithfulness(self) -> Floats:
        named = (values for name, values in self.scores.items() if name.casefold() == "faithfulness")
        return next(named, np.full(len(self.passed), np.nan))


def false_positives(imported: Imported, facts: Facts, tests: Tests, hedges: Mask) -> dict[str, Mask]:
    """Answers that pass, and that the evaluator scored as unfaithful."""
    marked_down = (imported.faithfulness < FAITHFUL_FROM) & tests.answer_passes
    refusal = facts.ended(Outcome.CORRECT_REFUSAL)
    return {
        "refusal": marked_down & refusal,
        "hedge": marked_down & ~refusal & hedges,
        "other": marked_down & ~refusal & ~hedges,
    }


def disagreements(imported: Imported, facts: Facts, tests: Tests, hedges: Mask, false_passes: Mask) -> dict[str, Mask]:
    """Each query is under the first explanation that fits."""
    marked_down = false_positives(imported, facts, tests, hedges)
    # A query with no labels can be compared on its answer alone.
    passes = np.where(tests.tested, tests.passes, tests.answer_passes)
    fails = (tests.tested | tests.answer_checked) & ~passes
    too_strict, too_lenient = (imported.passed == 0) & passes, (imported.passed == 1) & fails
    on_scale = not (imported.faithfulness > 1).any()
    faithful = (imported.faithfulness >= FAITHFUL_FROM) & tests.answer_checked & on_scale
    explanations = {
        "It failed a test whose labels were wrong": too_strict & (tests.category == Category.GROUND_TRUTH_WRONG),
        "It marked down a correct refusal": marked_down["refusal"],
        "It marked down an honest hedge": marked_down["hedge"],
        "It marked down a grounded answer": marked_down["other"],
        "It failed a test in which Regrade finds no fault": too_strict,
        "It passed a test on a wrong label": too_lenient & false_passes,
        "It let a hallucination through": (faithful | too_lenient) & facts.ended(Outcome.HALLUCINATION),
        "It let an incorrect refusal through": (faithful | too_lenient) & facts.ended(Outcome.INCORRECT_REFUSAL),
        "It passed a wrong answer": too_lenient & facts.wrong,
        "It passed a retrieval gap": too_lenient & (tests.category == Category.RETRIEVAL_GAP),
        "It passed a test that the labels still fail": too_lenient,
    }
    taken = np.zeros(len(passes), bool)
    for name, fits in explanations.items():
        explanations[name], taken = fits & ~taken, taken | fits
    return explanations
