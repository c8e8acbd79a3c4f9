"""A run's tests, each in its category, under one set of labels or before and after the audit."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from audit.formats.source import Progress, silent
from audit.metrics.arrays import Mask
from audit.metrics.scorecard import Rules
from audit.taxonomy.classify import Answers, Codes, Facts, Tests, classify
from audit.workflows.database import Dataset
from audit.workflows.live import live
from audit.workflows.reviewing import context_scores
from audit.workflows.reviewing.answer_book import AnswerBook, answer_book
from audit.workflows.states import Which


@dataclass(frozen=True)
class Diagnosis:
    run: str
    k: int
    facts: Facts
    tests: Tests
    severity: Codes  # from 1, in the order of SEVERITIES
    hedges: Mask


class Rate(NamedTuple):
    """Before and now on the same queries. With nothing to compare, `before` is None."""

    before: float | None
    now: float | None
    among: Mask

    @property
    def queries(self) -> int:
        return int(np.count_nonzero(self.among))


class Audit(NamedTuple):
    """Before is the original labels with the machine's verdicts, or the version that the settings name."""

    before: Diagnosis
    now: Diagnosis

    def rates(self) -> dict[str, Rate]:
        before, now = self.before.tests.measures(), self.now.tests.measures()
        return {name: _rate(*before[name], *now[name]) for name in now}

    @property
    def false_passes(self) -> Mask:
        return self.before.tests.hit & self.now.tests.miss

    @property
    def flipped(self) -> Mask:
        """From passing to failing or back, into or out of the scores, or from a hit to a miss."""
        before, now = self.before.tests, self.now.tests
        flipped: Mask = (before.passes != now.passes) | (before.tested != now.tested) | self.false_passes
        return flipped


def _rate(passed: Mask, counted: Mask, passes: Mask, counts: Mask) -> Rate:
    if (shared := counted & counts).any():
        return Rate(float(passed[shared].mean()), float(passes[shared].mean()), shared)
    return Rate(None, float(passes[counts].mean()) if counts.any() else None, counts)


def diagnose(
    dataset: Dataset,
    run: str | None,
    which: Which = "current",
    *,
    heard: Mask | None = None,
    progress: Progress = silent,
) -> Diagnosis:
    """People's verdicts on answers count only on the queries in `heard`, by default all."""
    while True:
        with answer_book(dataset, run, which, progress) as book:
            answers, severity, hedges = (
                _answers(book, heard),
                book.facts["severity"].copy(),
                book.facts["hedges"].copy(),
            )
        with live(dataset) as now:
            if len(now.query_ids) != len(severity):  # an import got in between
                continue
            k, min_grade = now.tx.settings.k, now.tx.settings.min_grade
            earlier = now.before if which == "current" else which
            card, before = (now.scorecard(book.run, each, Rules((k,), min_grade)) for each in (which, earlier))
            in_context = answers.answered
            if in_context.any():
                in_context = context_scores.card(now, book.run, which, min_grade).enough_at() > 0
            facts = Facts.of(card, k, in_context, now.statuses(which), answers)
            return Diagnosis(book.run, k, facts, classify(facts, before.misses(k)), severity, hedges)


def _answers(book: AnswerBook, heard: Mask | None) -> Answers:
    facts = book.facts
    counts = np.ones(len(facts["answered"]), bool)
    if heard is not None:
        counts[: len(heard)], counts[len(heard) :] = heard[: len(counts)], False
    return Answers(
        facts["answered"].copy(),
        np.where(counts, facts["outcome"], facts["machine_outcome"]),
        np.where(counts, facts["wrong"], facts["machine_wrong"]),
        counts & facts["reviewed"],
    )


def audit(dataset: Dataset, run: str | None, progress: Progress = silent) -> Audit:
    while True:
        now = diagnose(dataset, run, progress=progress)
        before = diagnose(dataset, now.run, dataset.settings().before, progress=progress)
        if len(before.hedges) == len(now.hedges):  # else an import got in between
            return Audit(before, now)
