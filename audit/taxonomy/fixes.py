"""What would fix the failing tests, and the most that each fix could gain."""

from typing import NamedTuple

import numpy as np

from audit.metrics.arrays import Mask
from audit.taxonomy.categories import CATEGORIES, REASONS, Category, Meaning, Reason
from audit.taxonomy.classify import Tests


class Fix(NamedTuple):
    problem: str
    fix: str
    tests: int
    confirmed: int
    gain: float  # in the overall pass rate, if every one of those tests then passed


def problems(tests: Tests) -> dict[Meaning, Mask]:
    """They overlap, but retrieval is not blamed for a test that is probably the labels' fault."""
    the_labels = tests.category == Category.GROUND_TRUTH_WRONG
    found = {meaning: tests.category == category for category, meaning in CATEGORIES.items() if meaning.fix}
    for reason, meaning in REASONS.items():
        reasons = tests.reason if reason == Reason.NOT_YET_CHECKED else tests.shortfall
        found[meaning] = (reasons == reason) & ~the_labels
    found[CATEGORIES[Category.GROUND_TRUTH_WRONG]] &= ~tests.confirmed
    return found


def fixes(tests: Tests) -> list[Fix]:
    """The largest gain first."""
    tested = np.count_nonzero(tests.tested)
    found = [
        Fix(meaning.title, str(meaning.fix), count, int(np.count_nonzero(has & tests.confirmed)), float(count / tested))
        for meaning, has in problems(tests).items()
        if (count := int(np.count_nonzero(has)))
    ]
    return sorted(found, key=lambda fix: -fix.tests)
