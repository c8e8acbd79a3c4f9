"""Tests as rows of a table, each with why it is in its category."""

from collections.abc import Sequence
from dataclasses import dataclass

from audit.answers.meanings import OUTCOME_TITLES
from audit.answers.outcome import OUTCOMES
from audit.taxonomy.categories import CATEGORIES, REASONS, Category, Reason
from audit.workflows.explaining.failures import Failures
from audit.workflows.live import live
from audit.workflows.reviewing.answer_book import answer_book
from db import queries

_ON_THE_ANSWER = Category.HALLUCINATION, Category.INCORRECT_REFUSAL, Category.WRONG_ANSWER


@dataclass(frozen=True)
class Row:
    number: int
    query_id: str
    query: str | None
    query_type: str | None
    category: str
    why: str
    first_rank: int | None
    outcome: str | None
    tags: list[str]
    for_review: bool  # what is open about it is the answer, not the grades


def rows(found: Failures, numbers: Sequence[int]) -> list[Row]:
    facts, tests = found.audit.now.facts, found.tests
    faulty = [number for number in numbers if tests.answer_checked[number] and not tests.answer_passes[number]]
    with answer_book(found.dataset, found.audit.now.run) as book:
        faults = {number: each.assessment.reason for number, each in book.assess(found.dataset, faulty)}
    with live(found.dataset) as now:
        texts = {row.query_no: row.text for row in queries.read(now.tx.connection, now.tx.id, numbers)}
        about = {n: (now.query_ids[n], texts[n], now.types[n], sorted(now.tags.get(n, ()))) for n in numbers}

    def row(n: int) -> Row:
        category = Category(tests.category[n])
        standing = "" if not tests.tested[n] else ", confirmed" if tests.confirmed[n] else ", suspected"
        outcome = OUTCOME_TITLES[OUTCOMES[facts.outcome[n]]] if facts.answered[n] else None
        graded = facts.top_labelled[n] or not tests.miss[n]
        return Row(
            n,
            *about[n][:3],
            CATEGORIES[category].title + standing,
            faults.get(n) or _why(category, Reason(tests.reason[n]), tests.confirmed[n]),
            int(facts.first_rank[n]) or None,
            "Wrong" if facts.wrong[n] else outcome,
            about[n][3],
            category in _ON_THE_ANSWER or bool(n in faults and graded),
        )

    return [row(number) for number in numbers]


def _why(category: Category, reason: Reason, confirmed: bool) -> str:
    if reason != Reason.NONE:
        return f"{REASONS[reason].title}. {REASONS[reason].explanation}"
    if category == Category.GROUND_TRUTH_WRONG and not confirmed:
        return "The answer is grounded in chunks that nobody has graded."
    return CATEGORIES[category].explanation
