"""A run's tests seen from every side: the facets that the Failures page and the report chart, filter and list."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from audit.answers.meanings import OUTCOME_TITLES
from audit.formats.source import Progress, silent
from audit.metrics.arrays import Ints, Mask
from audit.taxonomy import evaluator, facets, fixes
from audit.taxonomy.categories import CATEGORIES, REASONS, Category
from audit.taxonomy.classify import Tests
from audit.taxonomy.evaluator import Imported
from audit.taxonomy.facets import STANDINGS, Bar, Facet
from audit.verdicts import SEVERITIES
from audit.workflows import groups
from audit.workflows.database import Dataset
from audit.workflows.explaining import diagnosis, health, tags, trail
from audit.workflows.explaining.diagnosis import Audit
from audit.workflows.live import live
from audit.workflows.reviewing.imported import imported
from db import queries

FIELD, SCORE = "field:", "score:"
MOST_BARS = 20

_TITLES = [CATEGORIES[category].title for category in Category]
_RANK_BANDS = (10, 20, 50, 100)


class Breakdown(NamedTuple):
    key: str
    title: str
    shade: str  # the facet that colours the bars: category or outcome
    bars: list[Bar]
    groups: int  # more than the bars show, where those are only the largest


@dataclass
class Failures:
    dataset: Dataset
    audit: Audit
    imported: Imported
    fields: list[str]
    progress: Progress
    _facets: dict[str, Facet] = field(default_factory=dict)

    @classmethod
    def of(cls, dataset: Dataset, run: str | None, progress: Progress = silent) -> "Failures":
        audit = diagnosis.audit(dataset, run, progress)
        size = len(audit.now.hedges)
        with live(dataset) as now:
            passed, scores = imported(now, audit.now.run)
            given = Imported(passed[:size], {name: values[:size] for name, values in scores.items()})
            return cls(dataset, audit, given, groups.fields(now, audit.now.run), progress)

    @property
    def tests(self) -> Tests:
        return self.audit.now.tests

    @cached_property
    def by_outcome(self) -> bool:
        """Most answers have no labels to be tested against, so their outcomes say more than their categories."""
        tests = self.tests
        return bool(np.count_nonzero(self.answered & ~tests.tested) > np.count_nonzero(tests.tested))

    @property
    def answered(self) -> Mask:
        return self.audit.now.facts.answered & ~self.audit.now.facts.dropped

    @property
    def failing(self) -> Mask:
        """Tests that fail, and failing answers to queries that cannot be tested."""
        return self.tests.fails | (self.tests.answer_checked & ~self.tests.answer_passes)

    @property
    def ever_failing(self) -> Mask:
        """With those that failed only through their labels."""
        failing: Mask = self.failing | (self.tests.category == Category.GROUND_TRUTH_WRONG)
        return failing

    @property
    def problems(self) -> fixes.Problems:
        return fixes.of_answers(self.audit.now.facts, self.tests) if self.by_outcome else fixes.of_tests(self.tests)

    def facet(self, key: str) -> Facet:
        """An unknown key gives a facet with no groups."""
        if key not in self._facets:
            self._facets[key] = self._make(key)
        return self._facets[key]

    def _make(self, key: str) -> Facet:
        if (name := key.removeprefix(SCORE)) != key and name in self.imported.scores:
            return Facet.of_scores(f"Your evaluator's {name}", self.imported.scores[name])
        if (name := key.removeprefix(FIELD)) != key and name in self.fields:
            with live(self.dataset) as now:
                return Facet.of_members(name, groups.members(now, self.audit.now.run, name))
        return _FACETS[key](self) if key in _FACETS else Facet.of_members(key, {})

    def breakdown(self, key: str, among: Mask | None = None) -> Breakdown:
        facet = self.facet(key)
        among = np.ones_like(self.answered) if among is None else among
        if key == "outcome" or (self.by_outcome and key not in ("category", "move", "reason")):
            shade, among = "outcome", among & self.answered
            shading = list(OUTCOME_TITLES.values()), self.audit.now.facts.outcome, self.audit.now.facts.reviewed
        else:
            shade, shading = "category", (_TITLES, self.tests.category, self.tests.confirmed)
        return Breakdown(key, facet.title, shade, *facets.bars(facet, *shading, among, MOST_BARS))

    def listed(self, filters: Mapping[str, str], otherwise: Mask, search: str = "") -> Ints:
        """The queries in every one of the named groups, or with none named, `otherwise`. Worst category first."""
        chosen = np.ones_like(otherwise) if filters else otherwise.copy()
        for key, name in filters.items():
            if key == "standing":
                by_outcome = "outcome" in filters or (self.by_outcome and "category" not in filters)
                confirmed = self.audit.now.facts.reviewed if by_outcome else self.tests.confirmed
                chosen &= confirmed == (name == STANDINGS[0])
                chosen &= otherwise if len(filters) == 1 else True
            else:
                chosen &= self.facet(key).mask(len(chosen), name)
        numbers = chosen.nonzero()[0]
        if search:
            with self.dataset.read() as tx:
                numbers = numbers[np.isin(numbers, queries.matching(tx.connection, tx.id, search))]
        return numbers[np.lexsort((self.tests.category[numbers], ~self.failing[numbers]))]

    def any_of(self, *keys: str) -> Mask:
        found: Mask = np.logical_or.reduce([self.facet(key).mask(len(self.answered)) for key in keys])
        return found


def _category(found: Failures) -> Facet:
    return Facet.of_codes("Category", _TITLES, found.tests.category, np.ones_like(found.answered))


def _outcome(found: Failures) -> Facet:
    return Facet.of_codes("Answer", list(OUTCOME_TITLES.values()), found.audit.now.facts.outcome, found.answered)


def _reason(found: Failures) -> Facet:
    return Facet.of_masks("Gap", {meaning.title: found.tests.reason == key for key, meaning in REASONS.items()})


def _fix(found: Failures) -> Facet:
    problems = sorted(found.problems.affected.items(), key=lambda each: -np.count_nonzero(each[1]))
    return Facet.of_masks("Problem", {meaning.title: has for meaning, has in problems})


def _rank(found: Failures) -> Facet:
    k, rank = found.audit.now.k, found.audit.now.facts.first_rank
    ends = sorted({*range(1, 6), k, *_RANK_BANDS})
    spans = zip([1, *(end + 1 for end in ends)], ends, strict=False)
    names = [str(end) if start == end else f"{start} to {end}" for start, end in spans]
    codes = np.where(rank > 0, np.searchsorted(ends, rank), len(ends) + 1)
    names += [f"below {ends[-1]}", "not retrieved"]
    return Facet.of_codes("First relevant chunk", names, codes, found.tests.hit | found.tests.miss)


def _severity(found: Failures) -> Facet:
    severity = found.audit.now.severity
    return Facet.of_codes("Severity", SEVERITIES, severity - 1, found.answered & (severity > 0))


def _move(found: Failures) -> Facet:
    """Labels that are suspected of being wrong fail a test, and confirmed ones pass it: that is a move too."""
    names = [f"{_TITLES[0]}?", *_TITLES[1:], f"{_TITLES[0]}, now passes"]
    before, now = (
        np.where(each.tests.passes & (each.tests.category == 0), len(_TITLES), each.tests.category).astype(np.int64)
        for each in found.audit
    )
    return Facet.of_codes(
        "Move", [f"{a} → {b}" for a in names for b in names], before * len(names) + now, before != now
    )


def _flip(found: Failures) -> Facet:
    before, now = (each.tests for each in found.audit)
    masks = {
        "Failed, now passes": before.fails & now.passes,
        "Passed, now fails": before.passes & now.fails,
        "False pass: a hit, now a miss": found.audit.false_passes,
        "Left the scores": before.tested & ~now.tested,
        "Joined the scores": ~before.tested & now.tested,
    }
    return Facet.of_masks("Flip", masks)


def _person(found: Failures) -> Facet:
    return Facet.of_members("Flipped by", trail.flipped_by(found.dataset, found.audit, found.progress))


def _passed(found: Failures) -> Facet:
    passed = found.imported.passed
    return Facet.of_codes("Your evaluator", ["failed", "passed"], passed, passed >= 0)


def _disagreement(found: Failures) -> Facet:
    now = found.audit.now
    masks = evaluator.disagreements(found.imported, now.facts, now.tests, now.hedges, found.audit.false_passes)
    return Facet.of_masks("Disagreement", masks)


def _tag(found: Failures) -> Facet:
    with live(found.dataset) as now:
        return Facet.of_members("Tag", tags.members(now))


def _health(found: Failures) -> Facet:
    return Facet.of_masks("Golden set", {finding.title: finding.affected for finding in health.check(found.dataset)})


_FACETS: dict[str, Callable[[Failures], Facet]] = {
    "category": _category,
    "outcome": _outcome,
    "reason": _reason,
    "fix": _fix,
    "rank": _rank,
    "severity": _severity,
    "move": _move,
    "flip": _flip,
    "person": _person,
    "passed": _passed,
    "disagreement": _disagreement,
    "tag": _tag,
    "health": _health,
}
