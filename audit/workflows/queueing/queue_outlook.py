"""How much is left to find, so that people know when to stop."""

from dataclasses import dataclass

import numpy as np

from audit.metrics.arrays import Ints, Mask
from audit.queue import estimate
from audit.queue.estimate import Estimate
from audit.queue.items import Kind, Scope
from audit.queue.table import NEVER
from audit.workflows.live import Live
from audit.workflows.queueing.queue_cache import Cache

_ROWS_SAMPLED = 6000
_RECENT = 50


@dataclass(frozen=True)
class Outlook:
    open_failures: int  # misses (a run and a query) that still have an unjudged chunk to offer in their top k
    false_failures: Estimate  # those of them that are the labels' fault
    missing_labels: float  # the relevant, unlabelled chunks expected in their top k
    false_passes: float  # the passes expected to fall when the doubted labels are graded
    pairs_waiting: int
    learned_from: int  # judgments; with few, the estimate is mostly the model's prior
    recent_judgments: int
    recent_cleared: int  # the misses that those cleared

    def sentences(self, *, with_estimate: bool = True) -> list[str]:
        expected, low, high = self.false_failures
        said = [f"Pairs waiting: {self.pairs_waiting:,}."]
        if self.open_failures and with_estimate:
            said += [
                f"Failing tests that are probably still the labels' fault: about {expected:,.0f} "
                f"(roughly {low:,} to {high:,}). Missing labels behind them: about {self.missing_labels:,.0f}.",
                f"Judgments that the estimate has learned from: {self.learned_from:,}."
                if self.learned_from
                else "That is a guess until people have judged some pairs.",
            ]
        if self.false_passes >= 0.5:
            said.append(f"Passes that probably rest on a wrong label: about {self.false_passes:,.0f}.")
        if self.recent_judgments:
            said.append(f"Failing tests cleared by the last {self.recent_judgments} judged: {self.recent_cleared:,}.")
        return said

    def brief(self, runs: int) -> str:
        """For somebody who is grading, and only needs to know when to stop."""
        expected, low, high = self.false_failures
        where = f" in the {runs} runs" if runs > 1 else ""
        said = [f"Wrongly failing{where}: about {expected:,.0f} ({low:,} to {high:,})."] * bool(self.open_failures)
        if self.recent_judgments:
            said.append(f"The last {self.recent_judgments} judged cleared {self.recent_cleared:,}.")
        return " ".join(said)


def outlook(now: Live, scope: Scope) -> Outlook:
    """Only `pairs_waiting` depends on the mode. It counts chunks with no text too."""
    cache = Cache(now, scope)
    key = cache.terms, scope.query_type, now.revision
    return cache.kept("outlook", key, lambda: _outlook(now, scope, int(cache.survey.waiting[cache.in_scope].sum())))


def _outlook(now: Live, scope: Scope, waiting: int) -> Outlook:
    cache = Cache(now, scope._replace(mode="impact"))
    failures, watched = cache.survey.failures * cache.in_scope, cache.survey.watched & cache.in_scope
    failing_sample, watched_sample = _sample(cache, failures > 0), _sample(cache, watched)
    failing, passing = cache.candidates(failing_sample), cache.candidates(watched_sample)
    learned_from = cache.learned()[1]
    most, watched_share = int(failures.sum()), len(watched_sample) / max(int(watched.sum()), 1)
    if scope.mode == "impact" and watched_share:
        from_text = passing.stakes.of_kind(Kind.DOUBTFUL_GOLD) | passing.stakes.of_kind(Kind.NEAR_DUPLICATE)
        waiting += round(int(from_text.sum()) / watched_share)
    return Outlook(
        most,
        estimate.false_failures(failing, most, learned_from),
        estimate.missing_labels(failing, int(failures[failing_sample].sum()) / max(most, 1)),
        estimate.false_passes(passing, watched_share),
        waiting,
        learned_from,
        *_recent_yield(cache),
    )


def _sample(cache: Cache, among: Mask) -> Ints:
    """In one fixed random order, so that a judgment changes little of what has to be read."""
    order = cache.now.remembered("shuffled queries", lambda: np.random.default_rng(0).permutation(len(among)))
    return cache.affordable(order[among[order]], _ROWS_SAMPLED)


def _recent_yield(cache: Cache) -> tuple[int, int]:
    table, terms = cache.case(cache.lately_graded(cache.in_scope)[:_RECENT]).table, cache.terms
    recent = np.sort(table.graded_at[table.graded_at != NEVER])[-_RECENT:]
    if not len(recent):
        return 0, 0
    return len(recent), estimate.cleared_since(table, recent[0], terms.k, terms.min_grade, np.flatnonzero(terms.chosen))
