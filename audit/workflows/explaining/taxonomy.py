"""A run's categories and tallies, counted."""

from dataclasses import dataclass

import numpy as np

from audit.answers.outcome import Outcome
from audit.metrics.arrays import Mask
from audit.taxonomy import evaluator
from audit.taxonomy.categories import REASONS, Category, Reason
from audit.taxonomy.fixes import Fix, fixes
from audit.workflows.explaining.failures import Failures
from audit.workflows.live import live


@dataclass(frozen=True)
class Tallies:
    run: str
    k: int
    tests: int
    failing: int
    counts: dict[str, int]
    confirmed_counts: dict[str, int]
    gap_reasons: dict[str, int]
    not_recorded: int
    by_outcome: bool  # most answers have no labels, so the fixes are those of the answers
    outcomes: dict[str, int]
    answers_checked: int
    answers_failing: int
    answers_unchecked: int
    passes_with_unchecked_answer: int
    cleared: int  # failed before, and pass now
    false_passes: int
    evaluator_false_positives: int
    evaluator_false_positive_kinds: dict[str, int]
    evaluator_scored: int
    fixes: list[Fix]

    @property
    def suspected_labels(self) -> int:
        key = Category.GROUND_TRUTH_WRONG.key
        return self.counts[key] - self.confirmed_counts[key]


def _count(mask: Mask) -> int:
    return int(np.count_nonzero(mask))


def tallies(found: Failures) -> Tallies:
    now, tests = found.audit.now, found.tests
    marked_down = evaluator.false_positives(found.imported, now.facts, tests, now.hedges)
    kinds = {kind: _count(mask) for kind, mask in marked_down.items()}
    return Tallies(
        now.run,
        now.k,
        _count(tests.tested),
        _count(tests.fails),
        {category.key: _count(tests.category == category) for category in Category},
        {category.key: _count((tests.category == category) & tests.confirmed) for category in Category},
        {reason.key: _count(tests.reason == reason) for reason in REASONS},
        _count(now.facts.unrecorded & ~now.facts.dropped),
        found.by_outcome,
        {outcome: _count(now.facts.ended(outcome) & found.answered) for outcome in Outcome},
        _count(tests.answer_checked),
        _count(tests.answer_checked & ~tests.answer_passes),
        _count(found.answered & ~tests.answer_checked),
        _count(tests.passes & now.facts.ended(Outcome.UNCHECKED)),
        _count(found.audit.before.tests.fails & tests.passes),
        _count(found.audit.false_passes),
        sum(kinds.values()),
        kinds,
        _count(~np.isnan(found.imported.faithfulness) & found.answered),
        fixes(found.problems),
    )


def per_query(found: Failures) -> dict[str, dict[str, object]]:
    with live(found.dataset) as now:
        query_ids = now.query_ids
    tests, categories = found.tests, [category.key for category in Category]
    reasons = [None if reason == Reason.NONE else reason.key for reason in Reason]
    columns = tests.category, tests.confirmed, tests.reason, tests.passes, found.audit.before.tests.category
    return {
        query_id: {
            "category": categories[category],
            "confirmed": confirmed,
            "reason": reasons[reason],
            "passes": passes if category < Category.UNLABELLED else None,
            "original_category": categories[original],
        }
        for query_id, category, confirmed, reason, passes, original in zip(
            query_ids, *(column.tolist() for column in columns), strict=False
        )
    }
