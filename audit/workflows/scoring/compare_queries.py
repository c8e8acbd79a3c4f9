"""The queries behind a comparison: which were won and lost, and what each run made of one of them."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from audit.metrics.arrays import Ints, Labels
from audit.metrics.judging import IndexedRun, judge
from audit.metrics.scorecard import Rules
from audit.stats.paired import TIE
from audit.workflows.database import Dataset
from audit.workflows.live import Live, live
from audit.workflows.scoring.compare import gains
from audit.workflows.scoring.compare_measures import Measures
from audit.workflows.states import cut_of, read_states
from db import chunks, queries, runs

MOST_RANKS = 20


@dataclass(frozen=True)
class Ranked:
    chunk_id: str
    text: str | None
    grade: int | None  # as it counts in this run's score


@dataclass(frozen=True)
class Side:
    run: str
    present: bool
    ranking: list[Ranked]
    answer: str | None


@dataclass(frozen=True)
class SideBySide:
    query_id: str
    query: str | None
    sides: list[Side]


def listed(found: Measures, metric: str, pair: tuple[str, str], show: str) -> Ints:
    """The `changed`, `wins`, `losses` or `all`: the largest differences first, and of those the losses."""
    baseline, run = (found.by_name[metric].values[found.request.runs.index(name)] for name in pair)
    gain, among = gains(metric, run - baseline), found.by_name[metric].among
    wanted = {"changed": np.abs(gain) > TIE, "wins": gain > TIE, "losses": gain < -TIE, "all": among}[show]
    numbers: Ints = (among & wanted).nonzero()[0]
    return numbers[(TIE * np.sign(gain) - np.abs(gain))[numbers].argsort(kind="stable")]


def rows(dataset: Dataset, found: Measures, metric: str, pair: tuple[str, str], numbers: Ints) -> list[dict[str, Any]]:
    baseline, run = (found.by_name[metric].values[found.request.runs.index(name), numbers] for name in pair)
    with dataset.read() as tx:
        texts = {row.query_no: row.text for row in queries.read(tx.connection, tx.id, numbers.tolist())}
    columns = (each.tolist() for each in (numbers, baseline, run, gains(metric, run - baseline)))
    return [
        {
            "query_id": found.query_ids[number],
            "query": texts[number],
            "result": "Win" if gain > TIE else "Loss" if gain < -TIE else "Tie",
            "baseline": before,
            "run": after,
            "difference": after - before,
        }
        for number, before, after, gain in zip(*columns, strict=True)
    ]


def side_by_side(dataset: Dataset, found: Measures, pair: tuple[str, str], query_id: str) -> SideBySide | None:
    with live(dataset) as now:
        if (number := now.query_numbers.get(query_id)) is None:
            return None
        grades = read_states(now.tx, [number], cut_of(now.tx, found.request.labels))[number].grades()
        labels = Labels.of((0, *label) for label in grades.items())
        text = queries.read(now.tx.connection, now.tx.id, [number])[0].text
        return SideBySide(query_id, text, [_side(now, run, number, labels, found.k) for run in pair])


def _side(now: Live, run: str, query: int, labels: Labels, k: int) -> Side:
    tx = now.tx
    alone = now.scorecard(run, "current", Rules((k,), tx.settings.min_grade)).run.only(query)
    judged = judge(IndexedRun(alone, now.units), labels)
    grades = dict(zip(judged.ranks.tolist(), judged.grades.tolist(), strict=True))
    top = alone.chunks(0)[: min(k, MOST_RANKS)].tolist()
    stored = {row.chunk_no: row for row in chunks.read(tx.connection, tx.id, "chunk_no", set(top))}
    ranking = [Ranked(stored[no].chunk_id, stored[no].text, grades.get(rank)) for rank, no in enumerate(top)]
    results = runs.results(tx.connection, now.runs[run], "answer", numbers=[query])
    return Side(run, bool(results), ranking, results[0].answer if results else None)
