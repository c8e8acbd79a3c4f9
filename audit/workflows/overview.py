"""Where a run's audit stands, what is left of it, and the most useful thing to do next."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from audit.formats.source import Progress, silent
from audit.metrics.ranges import ceilings
from audit.metrics.scorecard import Rules
from audit.workflows import health, queue, review, sample, scores, taxonomy
from audit.workflows.database import Dataset
from audit.workflows.diagnosis import Rate
from audit.workflows.failures import Failures
from audit.workflows.live import live
from audit.workflows.taxonomy import Tallies
from db import chunks


class Task(StrEnum):
    CORPUS = "corpus"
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
    ceiling: float | None  # of the retrieval pass rate, were every unjudged chunk in the top k relevant
    estimate: sample.Estimate
    outlook: queue.Outlook
    left: dict[Task, int]
    health: list[health.Finding]
    mismatch: str | None  # why every score is 0, when the run's ids and the labels' cannot meet
    has_text: bool

    @property
    def next_task(self) -> Task:
        """Grading comes first while it is likely to clear a failure, and else after the other work."""
        expected = self.outlook.false_failures[0] + self.outlook.false_passes
        promising = expected >= 1 or self.tallies.suspected_labels or self.tallies.counts["unlabelled"]
        order = [task for task in self.left if promising or task != Task.GRADE] + [Task.GRADE]
        return next((task for task in order if self.left[task]), Task.EXPORT if self.has_text else Task.CORPUS)


def overview(dataset: Dataset, run: str | None, progress: Progress = silent) -> Overview:
    found = Failures.of(dataset, run, progress)
    run, rates = found.audit.now.run, found.audit.rates()
    flags = review.unsettled(dataset, run)
    with live(dataset) as now:
        settings = now.tx.settings
        card = now.scorecard(run, "current", Rules((settings.k,), settings.min_grade))
        among = np.pad(rates["retrieval"].among, (0, len(now.query_ids) - len(found.answered)))
        estimate, scope = sample.estimate(now, run), queue.Scope((run,))
        left = {
            Task.GRADE: int(np.count_nonzero(queue.waiting(now, scope))),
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
            ceilings(card, among).get(f"hit_rate@{settings.k}"),
            estimate,
            queue.outlook(now, scope),
            left,
            [finding for finding in health.findings(now) if finding.queries],
            scores.mismatch(now, card, "current")[0],
            chunks.any_text(now.tx.connection, now.tx.id),
        )
