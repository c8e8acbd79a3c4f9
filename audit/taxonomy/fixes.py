"""What would fix the failing tests, and the most that each fix could gain."""

from typing import NamedTuple

import numpy as np

from audit.answers.outcome import Outcome
from audit.metrics.arrays import Mask
from audit.taxonomy.categories import CATEGORIES, REASONS, Category, Meaning, Reason
from audit.taxonomy.classify import Facts, Tests


class Fix(NamedTuple):
    problem: str
    fix: str
    tests: int
    confirmed: int
    gain: float  # in the pass rate, if every one of those tests then passed


class Problems(NamedTuple):
    affected: dict[Meaning, Mask]
    confirmed: Mask
    among: Mask  # what the pass rate is over


def of_tests(tests: Tests) -> Problems:
    """They overlap, but retrieval is not blamed for a test that is probably the labels' fault."""
    the_labels = tests.category == Category.GROUND_TRUTH_WRONG
    found = {meaning: tests.category == category for category, meaning in CATEGORIES.items() if meaning.fix}
    for reason, meaning in REASONS.items():
        reasons = tests.reason if reason == Reason.NOT_YET_CHECKED else tests.shortfall
        found[meaning] = (reasons == reason) & ~the_labels
    found[CATEGORIES[Category.GROUND_TRUTH_WRONG]] &= ~tests.confirmed
    return Problems(found, tests.confirmed, tests.tested)


def of_answers(facts: Facts, tests: Tests) -> Problems:
    """For answers that have no labels to be tested against."""
    faults = {
        Category.HALLUCINATION: facts.ended(Outcome.HALLUCINATION),
        Category.INCORRECT_REFUSAL: facts.ended(Outcome.INCORRECT_REFUSAL),
        Category.WRONG_ANSWER: facts.wrong,
    }
    found = {CATEGORIES[category]: has & tests.answer_checked for category, has in faults.items()}
    return Problems(found, facts.reviewed, tests.answer_checked)


def fixes(problems: Problems) -> list[Fix]:
    """The largest gain first."""
    affected, confirmed, among = problems
    found = [
        Fix(meaning.title, str(meaning.fix), count, int((has & confirmed).sum()), count / int(among.sum()))
        for meaning, has in affected.items()
        if (count := int(np.count_nonzero(has)))
    ]
    return sorted(found, key=lambda fix: -fix.tests)
