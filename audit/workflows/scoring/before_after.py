"""Scores under the original and the current labels, side by side and always on the same queries."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from audit.metrics.arrays import Ints, Mask
from audit.metrics.ranges import ceilings
from audit.metrics.scorecard import Means, Rules, Scorecard
from audit.workflows import groups
from audit.workflows.database import Dataset
from audit.workflows.live import Live, live
from audit.workflows.scoring import scores
from audit.workflows.scoring.scores import Group, Report, Selection
from db import queries


class Cards(NamedTuple):
    original: Scorecard
    current: Scorecard
    among: Mask  # the queries that both can score, or with no original labels, those that `current` can
    comparable: bool

    @classmethod
    def of(cls, now: Live, run: str, rules: Rules, own_queries: bool = False) -> "Cards":
        original, current = now.scorecard(run, now.before, rules), now.scorecard(run, "current", rules)
        among = current.counted & current.run.present if own_queries else current.counted
        shared = among & original.counted
        return cls(original, current, shared, True) if shared.any() else cls(original, current, among, False)

    def means(self) -> "BeforeAfter":
        original = self.original.means(self.among) if self.comparable else None
        return BeforeAfter(int(np.count_nonzero(self.among)), original, self.current.means(self.among))


@dataclass(frozen=True)
class BeforeAfter:
    queries: int
    original: Means | None
    current: Means


@dataclass(frozen=True)
class Comparison:
    overall: BeforeAfter
    ceilings: dict[str, float]  # of `overall`, were every unjudged chunk in the top k relevant
    everything: Report  # the current labels on every query that has any
    by: dict[str, BeforeAfter]


def compare(dataset: Dataset, selection: Selection) -> Comparison:
    with live(dataset) as now:
        run = now.run_name(selection.run)
        cards = Cards.of(now, run, selection.rules(now), selection.own_queries)
        before: dict[str, Group] = {}
        after: dict[str, Group] = {}
        if selection.by:
            after = scores.by_group(now, run, selection.by, cards.current, cards.among)
            before = scores.by_group(now, run, selection.by, cards.original, cards.among) if cards.comparable else {}
        return Comparison(
            cards.means(),
            ceilings(cards.current, cards.among),
            scores.report_of(now, replace(selection, by=None), "current"),
            {
                name: BeforeAfter(g.queries, before[name].metrics if before else None, g.metrics)
                for name, g in after.items()
            },
        )


def all_runs(dataset: Dataset, selection: Selection) -> dict[str, BeforeAfter]:
    with live(dataset) as now:
        return {run: Cards.of(now, run, selection.rules(now), selection.own_queries).means() for run in now.runs}


def group_fields(dataset: Dataset, run: str) -> list[str]:
    with live(dataset) as now:
        return groups.fields(now, run)


class Listing(NamedTuple):
    """Which queries to list, in which order."""

    metric: str
    k: int
    show: str = "all"  # or failures, changed
    order: str = "worst"  # or best, change, file
    search: str = ""


def listed_queries(dataset: Dataset, selection: Selection, listing: Listing) -> Ints:
    with live(dataset) as now:
        original, current, *_ = Cards.of(now, now.run_name(selection.run), selection.rules(now))
        score = current[listing.metric]
        change = np.abs(np.where(original.counted, score - original[listing.metric], 0))
        listed = {"all": current.counted, "failures": current.misses(listing.k), "changed": change > 1e-9}
        numbers = (selection.among(current) & listed[listing.show]).nonzero()[0]
        if listing.search:
            numbers = numbers[np.isin(numbers, queries.matching(now.tx.connection, now.tx.id, listing.search))]
        keys = {"worst": score, "best": -score, "change": -change}.get(listing.order)
        return numbers if keys is None else numbers[keys[numbers].argsort(kind="stable")]


def query_rows(dataset: Dataset, selection: Selection, metric: str, numbers: Ints) -> list[dict[str, Any]]:
    """Each query's current scores, and its original one on `metric`."""
    with live(dataset) as now:
        original, current, *_ = Cards.of(now, now.run_name(selection.run), selection.rules(now))
        texts = {row.query_no: row.text for row in queries.read(now.tx.connection, now.tx.id, numbers.tolist())}
        return [
            {
                "query_id": now.query_ids[number],
                "query": texts[number],
                "query_type": now.types[number],
                "original": float(original[metric][number]) if original.counted[number] else None,
                **current.of_query(number),
            }
            for number in numbers.tolist()
        ]
