"""Where a run's audit stands, what is left of it, and the most useful thing to do next."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from audit.formats.source import Progress, silent
from audit.metrics.scorecard import Rules
from audit.workflows.carrying import suggestions
from audit.workflows.database import Dataset
from audit.workflows.explaining import health, taxonomy
from audit.workflows.explaining.diagnosis import Rate
from audit.workflows.explaining.failures import Failures
from audit.workflows.explaining.taxonomy import Tallies
from audit.workflows.grading import sample
from audit.workflows.live import live
from audit.workflows.queueing import queue
from audit.workflows.reviewing import review
from audit.workflows.scoring import scores


class Task(StrEnum):
    CORPUS = "corpus"
    SUGGESTIONS = "suggestions"
    GRADE = "grade"
    HALLUCINATIONS = "hallucinations"
    REFUSALS = "refusals"
    REVIEWER = "reviewer"
    SAMPLE = "sample"
    EXPORT = "export"


@dataclass(frozen=True)
class Overview:
    failures: Failures
    tallies: Tallies
    rates: dict[str, Rate]
    targets: dict[str, float | None]
    estimate: sample.Estimate
    outlook: queue.Outlook
    left: dict[Task, int]
    health: list[health.Finding]
    mismatch: str | None  # why every score is 0, when the run's ids and the labels' cannot meet
    lacks_text: bool  # some chunks cannot be read

    @property
    def ceiling(self) -> float | None:
        """Of the retrieval pass rate, were every unjudged chunk in the top k relevant."""
        now, among = self.failures.audit.now, self.rates["retrieval"].among
        return float((now.tests.hit | ~now.facts.top_labelled)[among].mean()) if among.any() else None

    @property
    def next_task(self) -> Task:
        """Grading comes first while it is likely to clear a failure, and else after the other work."""
        expected = self.outlook.false_failures[0] + self.outlook.false_passes
        promising = expected >= 1 or self.tallies.suspected_labels or self.tallies.counts["unlabelled"]
        order = [task for task in self.left if promising or task != Task.GRADE] + [Task.GRADE]
        unreadable = self.lacks_text and self.outlook.pairs_waiting
        return next((task for task in order if self.left[task]), Task.CORPUS if unreadable else Task.EXPORT)


def overview(dataset: Dataset, run: str | None, progress: Progress = silent) -> Overview:
    found = Failures.of(dataset, run, progress)
    run, rates = found.audit.now.run, found.audit.rates()
    flags, suggested = review.unsettled(dataset, run), suggestions.open_count(dataset)
    with live(dataset) as now:
        settings = now.tx.settings
        card = now.scorecard(run, "current", Rules((settings.k,), settings.min_grade))
        estimate, scope = sample.estimate(now, run), queue.Scope((run,))
        left = {
            Task.SUGGESTIONS: suggested,
            Task.GRADE: int(np.count_nonzero(queue.waiting(now, queue.Scope()))),
            Task.HALLUCINATIONS: flags["hallucinations"],
            Task.REFUSALS: flags["refusals"],
            Task.REVIEWER: int(np.count_nonzero(now.for_reviewer)),
            Task.SAMPLE: len(sample.left(now, [run])),
        }
        return Overview(
            found,
            taxonomy.tallies(found),
            rates,
            {name: getattr(settings, f"target_{name}") for name in rates},
            estimate,
            queue.outlook(now, scope),
            left,
            [finding for finding in health.findings(now) if finding.queries],
            scores.mismatch(now, card, "current")[0],
            len(now.textless) > 0,
        )
