"""A run's scores under one set of labels, with what a reader must know to trust them."""

from dataclasses import dataclass

import numpy as np

from audit.errors import quoted
from audit.metrics.arrays import CHUNK_BITS, Mask
from audit.metrics.judging import Units
from audit.metrics.ranges import ceilings
from audit.metrics.retrieval import DEFAULT_CUTOFFS
from audit.metrics.scorecard import Means, Rules, Scorecard
from audit.records import Status
from audit.workflows import groups
from audit.workflows.database import Dataset
from audit.workflows.live import Live, live
from audit.workflows.states import Which
from db import chunks

_COUNT_NOTES = {
    "missing": "Labelled queries that the run lacks, each scored 0",
    "empty": "Labelled queries for which the run found nothing, each scored 0",
    "unlabelled": "Queries with no label, left out",
    "unanswerable": "Unanswerable queries, left out",
    "bad_question": "Bad questions, left out",
    "not_recorded": "Queries whose ranking was not recorded, left out",
    "stale": "Retrieved chunks whose text has changed since it was graded, counted as unjudged",
}


@dataclass(frozen=True)
class Selection:
    run: str | None = None
    ks: tuple[int, ...] = DEFAULT_CUTOFFS
    min_grade: int | None = None  # else the dataset's
    own_queries: bool = False  # leave out the queries that the run lacks
    by: str | None = None

    def rules(self, now: Live) -> Rules:
        return Rules(self.ks, self.min_grade or now.tx.settings.min_grade)

    def among(self, card: Scorecard) -> Mask:
        return card.counted & card.run.present if self.own_queries else card.counted


@dataclass(frozen=True)
class Group:
    queries: int
    metrics: Means


@dataclass(frozen=True)
class Report:
    run: str
    labels: Which
    min_grade: int
    queries: int
    metrics: Means
    ceilings: dict[str, float]  # were every unjudged chunk in the top k relevant
    undefined: str | None  # why the metrics are null
    counts: dict[str, int]
    notes: list[str]
    mismatch: str | None  # why every score is 0, when the run's ids and the labels' cannot meet
    parents_match: bool  # scoring by parent would mend that
    by: dict[str, Group] | None = None
    per_query: dict[str, dict[str, float]] | None = None


def report(dataset: Dataset, selection: Selection, which: Which = "current", *, per_query: bool = False) -> Report:
    with live(dataset) as now:
        return report_of(now, selection, which, per_query=per_query)


def report_of(now: Live, selection: Selection, which: Which, *, per_query: bool = False) -> Report:
    run = now.run_name(selection.run)
    card = now.scorecard(run, which, selection.rules(now))
    among = selection.among(card)
    counts = _counts(now, card, which)
    notes = [f"{_COUNT_NOTES[name]}: {count:,}." for name, count in counts.items() if count]
    if selection.own_queries:
        notes = [note.replace("run lacks, each scored 0", "run lacks, left out") for note in notes]
    why_zero, parents_match = mismatch(now, card, which)
    rows = {}
    if per_query:
        values = card.values[:, among].T.tolist()
        rows = {
            now.query_ids[q]: dict(zip(card.names, v, strict=True))
            for q, v in zip(among.nonzero()[0], values, strict=True)
        }
    return Report(
        run,
        which,
        card.rules.min_grade,
        int(among.sum()),
        card.means(among),
        ceilings(card, among),
        None if among.any() else "No query has both a label and a place in the means.",
        counts,
        notes + _precision_cap(card, among) + _pool_only(now, which),
        why_zero,
        parents_match,
        by_group(now, run, selection.by, card, among) if selection.by else None,
        rows if per_query else None,
    )


def by_group(now: Live, run: str, field: str, card: Scorecard, among: Mask) -> dict[str, Group]:
    counted = among.tolist()
    scored = {name: [q for q in members if counted[q]] for name, members in groups.members(now, run, field).items()}
    return {name: Group(len(members), card.means_of(members)) for name, members in scored.items() if members}


def _counts(now: Live, card: Scorecard, which: Which) -> dict[str, int]:
    statuses, run = now.statuses(which), card.run
    in_play, labelled = statuses == Status.OK, card.totals.any(axis=0)
    masks = {
        "missing": card.counted & ~run.present,
        "empty": card.counted & run.present & (run.lengths == 0),
        "unlabelled": in_play & ~labelled,
        "unanswerable": statuses == Status.UNANSWERABLE,
        "bad_question": statuses == Status.BAD,
        "not_recorded": in_play & labelled & run.unrecorded,
        "stale": card.totals[0],
    }
    return {name: int(mask.sum()) for name, mask in masks.items()}


def mismatch(now: Live, card: Scorecard, which: Which) -> tuple[str | None, bool]:
    """Scores of 0 that come from ids that cannot meet, not from bad retrieval."""
    if card["mrr"].any() or not len(card.run.pairs) or not card.totals.any():
        return None, False
    if not card.totals[:, card.run.present].any():
        return "The run and the labels have no query in common. Check that they use the same query ids.", False
    labelled, retrieved = now.labels(which).pairs & CHUNK_BITS, card.run.pairs & CHUNK_BITS

    def meet(units: Units) -> bool:
        return bool(np.isin(units.merge(labelled), units.merge(retrieved)).any())

    by_parent = now.tx.settings.score_by == "parent"
    if meet(now.units):
        return None, False
    names = {
        row.chunk_no: row for row in chunks.ids(now.tx.connection, now.tx.id, [int(labelled[0]), int(retrieved[0])])
    }
    gold, found = names[labelled[0]].chunk_id, names[retrieved[0]].chunk_id
    note = (
        f"The labels and the run have no chunk id in common: the labels name {quoted(gold)}, the run {quoted(found)}. "
        "One may name documents and the other chunks."
    )
    if not by_parent and meet(now.parents):
        return f"{note} Their parent ids do match, so you can score by parent: regrade settings score_by=parent", True
    return f"{note} If so, give each chunk a parent_id, and score by parent.", False


def _precision_cap(card: Scorecard, among: Mask) -> list[str]:
    """Precision cannot reach 1 with fewer relevant chunks than k, and looks alarming to those who forget it."""
    relevant = card.totals[card.rules.min_grade + 1 :, among].sum(axis=0)
    if not relevant.any():
        return []
    best = {k: float(np.minimum(relevant, k).mean() / k) for k in card.rules.ks}
    capped = [f"precision@{k} cannot pass {value:.3g}" for k, value in best.items() if value < 0.9]
    each = "one relevant chunk a query" if (relevant == 1).all() else f"{relevant.mean():.1f} relevant chunks a query"
    return [f"With {each}, {', '.join(capped)}."] if capped else []


def _pool_only(now: Live, which: Which) -> list[str]:
    if which == "current" and now.revision and not len(now.labels("original").pairs):
        return ["There is no golden set, so recall counts only the chunks that people have graded."]
    return []
